"""Moves, leads, openings and typical games, in a game whose answers are known."""

from collections import Counter
from dataclasses import replace
from enum import IntEnum

import numpy as np
import pytest

import workbench as wb
from tests.learners import COINS
from workbench.study.audit.chances import Race, races_of
from workbench.study.questions.openings import ranked

EARLY, LATE = 2, 10


class Rules(wb.Rules):
    fateful: int = wb.rule(EARLY, "The move after which the winner is known.", low=2, high=11)


class State(wb.State):
    chance: float = 0.5
    fated: int = -1


class Gambit(IntEnum):
    SOUND, SHARP, SILLY = range(3)


@wb.move
def begin(s, gambit: Gambit):
    wb.require(s.length == 0)
    s.chance, s.player = (0.5, 0.55, 0.3)[gambit], 1


@wb.move
def walk(s, rules, dice, slowly: bool):
    wb.require(s.length > 0)
    if s.length == rules.fateful:
        s.fated = 0 if dice.chance(s.chance) else 1
    if s.length == 12:
        s.win(s.fated, 0 if s.fated == 0 else 1)
    s.player = 1 - s.player


@wb.move
def nap(s):
    wb.require(s.length == 11 and s.fated == 0)
    s.win(0)


@wb.move
def fly(s):
    wb.require(s.length < 0)


FATE = wb.define(
    "fate", rules=Rules, state=State, moves=[begin, walk, nap, fly], endings=("first", "second")
)
QUIET = {"bots": "random", "progress": False}


def test_moves_are_counted_in_the_games_that_simulate_plays():
    report = wb.move_report(FATE, games=60, **QUIET)
    results = wb.simulate(FATE, games=60, **QUIET)
    made = Counter(
        (name.split()[0], seat)
        for match in map(results.replay, range(60))
        for name, seat in zip(match.history, match.movers, strict=True)
    )
    for kind, use in report.kinds.items():
        assert [round(60 * each.value) for each in use.by_seat] == [made[kind, 0], made[kind, 1]]
    assert report["nap"].legal.value == pytest.approx(results.win_rate(0).value)
    assert 1 / 3 in report["nap"].chosen
    assert (report["begin"].when["1–2"].value, report["nap"].when["11–12"].value) == (1, 1)
    assert report["begin"].legal_when["1–2"].value == 0.5
    assert "Never legal: “fly”." in repr(report).replace("\n", " ")


def test_a_move_that_prolongs_the_game_is_chosen_as_often_as_any_other():
    report = wb.move_report(wb.game("kuhn-poker"), games=1000, **QUIET)
    assert [use.chosen.value for use in report.kinds.values()] == pytest.approx([0.5] * 4, abs=0.05)


def test_a_plain_python_bots_moves_are_counted_too():
    report = wb.move_report(FATE, lambda view, moves: moves[0], 4, progress=False)
    assert (report["walk"].played.value, report["nap"].played.value) == (11, 0)


def test_an_early_decision_is_a_runaway_and_a_late_one_is_not():
    early, late = (
        wb.lead_report(FATE.variant(fateful=n), games=200, **QUIET) for n in (EARLY, LATE)
    )
    assert (early.decided_at.value, late.decided_at.value) == pytest.approx((EARLY, LATE), abs=0.4)
    assert (early.runs_away, late.runs_away) == (True, False)
    assert "The leader runs away" in early.verdict
    assert "decided by then" in repr(late)


def test_a_learner_judges_its_own_games_as_the_audit_does(small_bot):
    report = wb.lead_report(COINS, small_bot, 200, progress=False)
    assert "chances from the learner" in repr(report)
    races = races_of(report._survey)
    first, last = (np.mean([race.chances[at, race.won] for race in races]) for at in (0, -1))
    assert first < 0.65 < 0.75 < last
    assert (
        wb.audit(COINS, small_bot, 200, progress=False).estimates["Comebacks"] == report.comebacks
    )


def test_a_games_own_comeback_metric_is_the_only_figure_of_that_name():
    trace = wb.lead_report(FATE, games=60, **QUIET)._races[0].trace
    chances, won = np.array([[0.1, 0.9], [0.9, 0.1]]), np.array([True, False])
    assert Race(trace, chances, won).is_comeback
    assert not Race(replace(trace, metrics={"comeback": 0.0}), chances, won).is_comeback


def test_each_opening_is_forced_though_the_bots_choose_their_own():
    report = wb.opening_report(FATE, games=4000, **QUIET)
    assert (report.best, report.worse) == ("begin sharp", ["begin sound", "begin silly"])
    worth = [figure.value for figure in report.estimates.values()]
    assert worth == pytest.approx([0.55, 0.5, 0.3], abs=0.03)
    assert "The best opening is “begin sharp”" in repr(report)
    replies = wb.opening_report(FATE, games=400, seat=1, **QUIET)
    assert (list(replies.gains), replies.worse) == (["walk no", "walk yes"], [])
    with pytest.raises(wb.BadInput, match="has that choice"):
        wb.opening_report(FATE, kind="fly", **QUIET)


def test_equal_openings_are_told_apart_in_at_most_one_try_of_twenty():
    random, alarms = np.random.default_rng(2), 0
    for _ in range(100):
        free, *forced = (random.random((5, 300)) < 0.5) * 1.0
        forced[0][::2] = np.nan
        gains, worse = ranked(free, dict(zip("abcd", forced, strict=True)), is_share=True)
        alarms += bool(worse) or any(0 not in gain for gain in gains.values())
    assert alarms <= 5


def test_a_typical_game_fits_and_turns_where_its_fate_is_sealed():
    game = FATE.variant(fateful=6)
    typical = wb.typical_game(game, games=100, ending="second", **QUIET)
    assert (typical.match.ending, typical.turning_point) == ("second", 5)
    assert "It turns at move 6" in repr(typical)
    assert wb.typical_game(game, games=100, move="nap", **QUIET).match.history[-1] == "nap"
    with pytest.raises(wb.BadInput, match="None of 100 games end by “second” and have “nap”"):
        wb.typical_game(game, games=100, ending="second", move="nap", **QUIET)
