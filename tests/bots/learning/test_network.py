"""What the network reads, and that it is the same at both speeds."""

import numpy as np
import pytest

import workbench as wb
from tests.toys import State, coins, played
from workbench.bots import policy
from workbench.bots.adviser import decide, features_met
from workbench.bots.arena import Arena
from workbench.bots.network.inputs import bucket, level
from workbench.bots.network.records import FIXED_ROWS
from workbench.bots.network.weights import slots_for
from workbench.study.check import secrets


class Cluttered(State):
    spare: wb.Int64
    weather: float = 0.5
    trail: list[wb.Move] = wb.pile(40)
    faces: list[wb.Int8] = wb.pile(40)


def cluttering(s, rules, move, dice):
    """Piles that grow, shrink and change in the middle, and numbers of every kind."""
    s.spare, s.weather = -s.spare * 3 + 1 if s.length % 9 else 0, s.weather * -1.5
    s.trail.append(move)
    s.faces.append(dice.roll(4) - 2)
    s.faces[dice.below(len(s.faces))] = 3
    if dice.chance(0.3):
        s.faces.pop(0)
    s.player = 1 - s.player
    if s.length == 25:
        s.win(int(sum(s.faces) % 2))


CLUTTERED = coins(state=Cluttered, apply=cluttering)


@pytest.fixture(scope="module")
def bot():
    return wb.train(CLUTTERED, 0.02, progress=False)


def test_a_bot_plays_the_same_games_interpreted_and_compiled(bot):
    for name in (bot, f"expert@{bot.hash}:8"):
        games = 1 if isinstance(name, str) else 6
        slow, fast = (Arena(CLUTTERED, name, 3, compiled=c).play(0, games) for c in (False, True))
        assert slow.signature.tolist() == fast.signature.tolist()


def test_changes_add_up_to_the_position_however_it_was_reached(bot):
    """A board's bot sees each position afresh, and a simulation's only what has changed."""
    for index in range(4):
        match = Arena(CLUTTERED, bot, 5).replay(index)
        assert [decide(match.at(step), bot) for step in range(25)] == list(match.history)


def test_the_network_is_not_told_a_secret():
    game = coins()
    one, other, own = (
        features_met(played(game, *moves))
        for moves in (("hide 1", "hide 2"), ("hide 1", "hide 3"), ("hide 2", "hide 2"))
    )
    assert one == other != own


def test_check_notices_a_learner_that_could_see_a_secret(monkeypatch):
    assert wb.check(coins()).passed
    monkeypatch.setattr(secrets, "features_met", lambda match: match.state(1 - match.player).coins)
    assert "A learned bot sees a change" in str(wb.check(coins()))


def test_an_added_field_leaves_the_other_features_as_they_were():
    game = coins()
    wider = game.variant(mood=wb.state_field(0, 3))
    assert features_met(played(game, "hide 1")) == features_met(played(wider, "hide 1"))


def test_small_numbers_are_told_apart_and_large_ones_keep_their_order():
    numbers = range(-5000, 5000)
    assert len({bucket(n) for n in range(-127, 128)}) == 255
    assert [level(n) for n in numbers] == sorted(level(n) for n in numbers)
    assert len({bucket(n) for n in numbers}) < 350


def test_every_key_is_found_in_its_table():
    keys = np.unique(np.random.default_rng(0).integers(1, 1 << 20, 3000)) << 9
    slots = slots_for(keys).reshape(-1, 2)
    for row, key in enumerate(keys.tolist(), FIXED_ROWS):
        slot = key % len(slots)
        while slots[slot, 0] != key:
            assert slots[slot, 0]
            slot = (slot + 1) % len(slots)
        assert slots[slot, 1] == row


def test_our_own_exp_and_log_are_close_to_the_real_ones():
    for x in np.linspace(-12, 0, 50):
        assert policy.exp(x) == pytest.approx(np.exp(x), rel=1e-3)
    for x in np.geomspace(1, 4096, 50):
        assert policy.log(x) == pytest.approx(np.log(x), abs=1e-4)
