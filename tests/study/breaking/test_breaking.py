"""Best replies and leagues, on planted faults and on a sound game."""

import json
import random

import numpy as np
import pytest

import workbench as wb
from tests.study.breaking.planted import RACE
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.study.breaking.league import equilibrium
from workbench.ui.pages.study_html import example_inline, study_html

pytestmark = pytest.mark.slow
KUHN = wb.game("kuhn-poker")


def league(game, seed=0):
    return wb.strategies(game, 1, 200, seed, effort=0.02, progress=False)


def test_a_reply_finds_the_combination_and_plays_it_on_a_board():
    game = RACE.variant(fault="combination")
    found = wb.exploit(game, "steady", 200, effort=0.03, progress=False)
    assert found.score.low > 0.95 > 0.6 > found.par.value
    assert found.routine == "“cast fern”, then “cast bone”, then “cast gall” at the first chance"
    match = wb.Match(game)
    while not match.over:
        match.play(decide(match, "steady" if match.player else found.bot))
    assert match.history[::2] == ["cast fern", "cast bone", "cast gall"]
    assert [each.winners for each in found.examples] == [(0,), (1,)]
    assert "cast fern" in study_html(found, example_inline)
    assert wb.simulate(game, ["steady", found.bot], 50).table.won_1.all()


def test_a_reply_gets_nearly_all_that_a_perfect_one_does(command):
    found = wb.exploit(KUHN, "random", 20_000, effort=0.1, progress=False)
    assert found.gain.value == pytest.approx(11 / 24, abs=0.05)
    assert any("are “bet”" in sentence for sentence in found.differences)
    arguments = "--against", "equilibrium", "--effort", 0.01, "--games", 20_000, "--json"
    assert json.loads(command("exploit", "kuhn-poker", *arguments).out)["score"]["low"] < 0


def test_a_bot_of_your_own_is_exploited_and_its_errors_are_named():
    def timid(view, moves):
        return moves[0] if random.random() < 0.95 else moves[1]

    assert wb.exploit(KUHN, timid, 100, effort=0.001, progress=False).score.value > 0.4
    with pytest.raises(wb.RuleError, match="returned 'dance'"):
        wb.exploit(KUHN, lambda view, moves: "dance", effort=0.001, progress=False)


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("combination", "dominant", "“cast fern”, then “cast bone”, then “cast gall”"),
        ("loop", "dominant", "“buy”, then “sell”"),
        ("stall", "stall", "A stall saves lost games: repeat “wait”"),
    ],
)
def test_a_planted_fault_that_no_script_meets_is_found(fault, kind, words):
    game = RACE.variant(fault=fault)
    as_sound = wb.simulate(RACE, "steady", 100).table
    assert wb.simulate(game, "steady", 100).table.equals(as_sound)
    found = league(game)
    assert [each.kind for each in found.faults] == [kind]
    assert words in found.verdict
    assert found.faults[0].example.replay().history


def test_none_is_invented_in_a_sound_game(command):
    found = league(RACE)
    assert (found.is_broken, found.dominant) == (False, None)
    assert sum(plan.share for plan in found.plans) == pytest.approx(1)
    assert "No dominant strategy was found" in study_html(found)
    arguments = "--rounds", 1, "--effort", 0.01, "--json", "--strict"
    done = command("strategies", "kuhn-poker", *arguments)
    assert (done.code, json.loads(done.out)["faults"]) == (0, [])


def test_a_circle_of_plans_is_a_mix():
    table = np.array([[0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]])
    assert equilibrium(table) == pytest.approx([0.25, 0.5, 0.25, 0])


def test_the_audit_finds_the_combination():
    audit = wb.audit(RACE.variant(fault="combination"), "steady", 100, progress=False)
    assert "strategies" in audit.problems
    assert audit["strategies"].example.history[::2] == ["cast fern", "cast bone", "cast gall"]


@pytest.fixture
def brief_aims(monkeypatch):
    for name, value in {"DECISIONS": 20_000, "GAMES": 200, "CONFIRMING": 2}.items():
        monkeypatch.setattr(f"workbench.study.tuning.aims.{name}", value)


def test_tuning_closes_the_loop(brief_aims):
    game = RACE.variant(fault="loop", resale=4)
    tuned = wb.tune(game, "no dominant strategy", {"resale": [0, 4]}, games=50, progress=False)
    assert tuned.best.rules.resale == 0
    assert "With freshly trained bots: No dominant strategy was found" in tuned.verdict


def test_tuning_tells_a_move_that_is_worth_using_from_one_that_is_not(brief_aims):
    def tuned(aim):
        return wb.tune(RACE, aim, {"goal": [30]}, games=50, progress=False)

    assert tuned("run is worth using, over 5 moves").best == RACE
    assert "by being allowed “wait”" in (useless := tuned("wait is worth using")).verdict
    assert not useless
    with pytest.raises(wb.BadInput, match="Unknown move 'walk'"):
        tuned("walk is worth using")


def test_a_routine_is_followed_in_order_and_then_left():
    game = Arena(RACE, ["steady with buy then sell 2 times", "steady"], 0, compiled=False).replay(0)
    own = [move for move, seat in zip(game.history, game.movers, strict=True) if seat == 0]
    assert own[:5] == ["buy", "sell", "buy", "sell", "run yes"]
    with pytest.raises(wb.BadInput, match="Only a learned bot knows when it is losing"):
        wb.simulate(RACE, "steady with wait forever when losing")
