"""Whole games: exact values, the ledger of programs, the bots, and the board."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings, strategies as st

import workbench as wb
from tests.games.subversion.table import (
    BASE,
    BLUE,
    EXAMPLE,
    RED,
    drawn,
    lines,
    nodes,
    row,
    turn,
    wait,
)
from workbench.bots.adviser import choose_move
from workbench.bots.arena import Arena
from workbench.games.subversion.invariants import invariants

DICE_ONLY = "random without connect without oppose without cut without leave"
GAMES = 20_000


def test_attacks_that_level_2_needs_to_take_20():
    match = wb.Match(EXAMPLE)
    turn(match, "connect Blue E")
    wait(match, 9)
    results = wb.simulate(match, DICE_ONLY, GAMES, 1)
    assert 3.349465 in results.estimate("Attacks", results.table.length - 5)


@cache
def first_to_fire_wins(own, other):
    """Worked out apart from the game's code."""
    rolls = list(map(sum, product(range(1, 7), repeat=-(-own // 10))))
    wins = (1 if roll >= other else 1 - first_to_fire_wins(other - roll, own) for roll in rolls)
    return Fraction(sum(wins), len(rolls))


@pytest.mark.parametrize(
    ("first", "second", "winner", "exact"),
    [(25, 15, BLUE, 0.999866), (15, 25, RED, 0.924703), (20, 20, BLUE, 0.768738)],
)
def test_opposed_lines_give_the_exact_odds(first, second, winner, exact):
    match = row((BLUE, first + 2), (RED, second + 2))
    turn(match, "connect A E")
    turn(match, "connect B W")
    assert (nodes(match), lines(match)) == ([first, second], [("opposed", 2, 2)])
    assert exact in wb.simulate(match, DICE_ONLY, GAMES, 1).win_rate(winner)
    assert round(float(abs(winner - first_to_fire_wins(first, second))), 6) == exact


@settings(max_examples=25)
@given(
    rules=st.fixed_dictionaries(
        {
            "map": st.sampled_from(["example", "ladder", "triad", "quadrants"]),
            "tile_length": st.integers(1, 3),
            "connect_speed": st.integers(1, 7),
            "disconnect_speed": st.integers(1, 7),
            "generation_period": st.integers(0, 2),
            "levels_per_connection": st.integers(1, 3),
            "hex_hand": st.booleans(),
        }
    ),
    bots=st.sampled_from(["random", "random without cut", "turtle", "tactician"]),
)
@pytest.mark.slow
def test_programs_come_and_go_only_by_the_ledger(rules, bots):
    game = BASE.variant(max_turns=16, **rules)
    for frame in wb.simulate(game, bots, 1, 1).replay(0)._frames:
        invariants(frame.state, game.rules)


def test_the_ledger_notices_a_leak():
    state = wb.Match(BASE)._state
    state.nodes[0].programs += 1
    with pytest.raises(AssertionError, match="ledger"):
        invariants(state, BASE.rules)


@pytest.mark.parametrize("bot", ["rusher", "expander", "turtle", "tactician"])
@pytest.mark.slow
def test_each_scripted_bot_beats_random(bot):
    assert wb.simulate(BASE, ["random", bot], 100, 1).win_rate(1).low > 0.8


def test_the_bots_have_their_characters():
    def mean(bot, metric):
        return wb.simulate(BASE, bot, 100, 1).mean(metric)

    assert mean("rusher", "length").high < mean("expander", "length").low
    assert mean("turtle", "links").low > mean("rusher", "links").high


@pytest.mark.parametrize("preset", ["hex-hand", "four-players"])
def test_the_board_offers_every_legal_move(preset):
    match = wb.simulate(BASE.preset(preset).variant(max_turns=8), "random", 1, 2).replay(0)
    for step in range(0, len(match.history), 2):
        position = match.at(step)
        assert position.scene(position.player).moves() == set(position.moves())


def test_bots_play_hexes_to_block_and_to_bridge():
    blocked = row((BLUE, 30), (RED, 30), tiles=3, hex_hand=True)
    for orders in (["connect A E"], []):
        turn(blocked, *orders)
        while blocked.player == RED:
            blocked.play(choose_move(blocked, "turtle"))
    turn(blocked)
    assert "blocked" in blocked.log(None)[-1].text

    apart = drawn({"A": ((0, 0), BLUE, 40), "B": ((2, 0), RED, 5)})
    game = BASE.variant(map=apart, hex_hand=True)
    assert wb.simulate(game, "tactician", 50, 1).win_rate(BLUE).low > 0.5


@pytest.mark.slow
def test_a_map_at_the_limits_plays():
    places = {f"N{n}": ((n % 8 * 14, n // 8 * 16), n % 4, 200) for n in range(64)}
    across = [[(0, r), (98, r)] for r in range(0, 128, 16)]
    down = [[(q, 0), (q, 112)] for q in range(0, 112, 14)]
    game = BASE.variant(map=drawn(places, *across, *down), tile_length=4, connect_speed=12)
    assert wb.simulate(game, "rusher", 2, 1).mean("captures").value > 0


def test_the_prompt_names_what_can_be_done_and_the_log_spells_directions_out():
    words = {"connect": "an arrow", "cut": "a ring", "oppose": "Oppose", "leave": "Leave"}
    game, seen = Arena(BASE.variant(max_turns=40), "random", 1).replay(0), set()
    for step in range(len(game.history)):
        match = game.at(step)
        if "end turn" in match.moves():
            prompt = match.scene(match.player).prompt
            kinds = {move.split()[0] for move in match.moves()} & words.keys()
            assert {kind for kind, word in words.items() if word in prompt} == kinds
            assert "End turn" in prompt
            seen |= kinds
    assert seen == words.keys()
    match = wb.Match(BASE.preset("example"))
    match.play("connect Blue E")
    assert match.log(None)[0].text == "connect from Blue to the east"
