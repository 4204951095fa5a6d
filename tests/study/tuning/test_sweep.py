import sys

import numpy as np
import pytest

import workbench as wb
from tests.study.audit.planted import DASH
from workbench.study.running import ambient

QUICK = {"bots": "bold", "games": 200, "progress": False}


class Watcher(ambient.Observer):
    """Keeps what it is told, and asks to stop after so many games."""

    def __init__(self, patience=sys.maxsize):
        self.patience, self.drafts, self.remarks = patience, [], []

    def count(self, games, activity):
        self.games = games
        self.wants_stop = games >= self.patience

    def say(self, text):
        self.remarks.append((self.games, text))
        self.patience = 0
        return True

    def show(self, draft):
        self.drafts.append(draft())


@pytest.fixture
def watch():
    yield lambda watcher: ambient.observer.set(watcher) and watcher
    ambient.observer.set(None)


def test_each_point_is_that_variant_simulated():
    sweep = wb.sweep(DASH, goal=range(10, 31, 10), trap=[False, True], seed=3, **QUICK)
    alone = wb.simulate(DASH.variant(goal=30), seed=3, **QUICK)
    assert sweep[30, False].table.equals(alone.table)
    row = sweep.table.query("goal == 30 and not trap").iloc[0]
    assert (row.games, row.length, row.length_low) == (
        200,
        *list(alone.mean("length").to_dict().values())[:2],
    )
    assert sweep.figure("length")["goal=30, trap=off"] == alone.mean("length")
    assert len(sweep.table) == 6


def test_the_verdict_names_what_moved_and_only_that():
    verdict = wb.sweep(DASH, handicap=np.arange(0, 13, 4), **QUICK).verdict
    assert verdict.startswith("Seat 0 wins: from ")
    assert verdict.endswith("No clear change in: Draws.")
    assert wb.sweep(DASH, "lucky_number", **QUICK).verdict.startswith("No clear change")


def test_a_rule_that_changes_the_seats_can_be_swept():
    sweep = wb.sweep(DASH, "table", figures=["won_2", "seat_gap"], **QUICK)
    assert [figure.games for figure in sweep.figure("won_2").values()] == [0, 0, 200, 200]
    assert "table=teams" in repr(sweep)


def test_values_that_do_not_fit_together_are_left_out():
    game = wb.game("subversion")
    with pytest.raises(wb.BadInput, match="do not fit together"):
        wb.sweep(game, first_player=[2, 3], **QUICK | {"bots": "rusher"})
    sweep = wb.sweep(game, first_player=[1, 2], bots="tactician", games=2, progress=False)
    assert "1 variant left out" in repr(sweep)
    assert list(sweep.table.first_player) == [1]


def test_a_variant_that_never_ends_is_left_out_and_the_rest_are_kept():
    sweep = wb.sweep(DASH, fault=["stall", "none", "toss"], **QUICK)
    assert list(sweep.table.fault) == ["none", "toss"]
    assert "left out, as fault=stall. A game did not end" in repr(sweep)
    assert "never ended: fault none → stall" in repr(wb.rank_rules(DASH, "won_0", "fault", **QUICK))
    with pytest.raises(wb.RuleError, match="No variant"):
        wb.sweep(DASH, fault=["stall"], **QUICK)


def test_it_fills_in_everywhere_before_it_refines(watch):
    watcher = watch(Watcher())
    wb.sweep(DASH, goal=range(10, 20), **QUICK | {"games": 4_000})
    counts = [draft.table.games for draft in watcher.drafts]
    assert any(1 < len(games) < 10 for games in counts)
    assert any(len(games) == 10 and games.min() < 100 for games in counts)


def test_a_huge_sweep_says_how_long_it_will_take_before_it_starts(watch):
    watcher = watch(Watcher())
    sweep = wb.sweep(DASH, goal=range(2, 61), handicap=range(16), games=1_000_000, progress=False)
    [(played, text)] = watcher.remarks
    assert "944 variants: 944,000,000 games, which will take about" in text
    assert played < 1_000_000
    assert not sweep.complete
    assert "stopped early" in repr(sweep)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"goal": range(7, 2)}, r"goal has no values to try: range\(7, 2\) is empty"),
        ({"gaol": [1]}, "Unknown rule 'gaol'. Did you mean 'goal'"),
        ({"goal": range(58, 63)}, "goal must be a whole number from 2 to 60, not 61"),
        ({"goal": range(10**12)}, "over 10,000 values"),
        ({"goal": 5}, r"such as \[5\]"),
        ({}, "one rule or two"),
        ({"goal": [5], "handicap": [1], "trap": [True]}, "one rule or two"),
        ({"goal": [5], "figures": "lenght"}, "Did you mean 'length'"),
        ({"goal": [5], "games": 0}, "games must be"),
        ({"goal": [5], "bots": "blod"}, "Did you mean 'bold'"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(wb.BadInput, match=message):
        wb.sweep(DASH, **arguments)


def test_rules_are_ranked_by_their_effect_on_the_chosen_figure():
    fields = {"lucky_number": None, "goal": None, "handicap": [4]}
    assert wb.rank_rules(DASH, "length", fields, **QUICK).rules == ["goal", "handicap"]
    ranking = wb.rank_rules(DASH, "Seat 1 wins", fields, **QUICK | {"games": 1_000})
    assert ranking.rules[0] == "handicap"
    assert "lucky_number" not in ranking.rules
    top = ranking.table.iloc[0]
    after = wb.simulate(DASH.variant(handicap=4), "bold", 1_000, progress=False)
    assert (top.value, top.figure, top.verdict) == (4, after.win_rate(1).value, "higher")
    assert wb.rank_rules(DASH, "seat_gap", {"handicap": [12]}, **QUICK).rules == ["handicap"]


def test_a_seat_that_only_one_variant_has_is_not_called_unchanged():
    swept = wb.sweep(wb.game("crazy-eights"), players=[2, 3], bots="random", games=50)
    assert "Seat 1 wins" in swept.verdict
    assert "Seat 2 wins" not in swept.verdict
