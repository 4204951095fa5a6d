import math
import sys

import pytest

import workbench as wb
from tests.study.audit.planted import DASH
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.tuning.targets import read_targets

LOPSIDED = DASH.variant(handicap=9, goal=40)
AIMS = "seats within 8 points, 12 to 15 moves, under 5% draws"


def tuned(targets=AIMS, fields=None, game=LOPSIDED, **options):
    return wb.tune(
        game, targets, fields, **{"games": 150, "trials": 60, "progress": False} | options
    )


def gap(results):
    return abs(results.win_rate(0).value - results.win_rate(1).value)


def test_the_answers_meet_the_targets_on_games_that_the_search_never_saw():
    tuning = tuned()
    assert tuning
    assert len(tuning.table) <= 60
    for variant, proof in zip(tuning.variants, tuning.results, strict=True):
        assert proof.seed != 0
        assert variant.changes.keys() <= {"goal", "handicap"}
        again = wb.simulate(variant, "bold", 40_000, seed=77, progress=False)
        assert gap(again) < 0.08
        assert 12 < again.mean("length").value < 15


def test_the_search_finds_the_same_nearest_variant_as_trying_everything():
    fields = {"goal": (18, 32), "handicap": range(8)}
    everything = tuned(fields=fields, trials=1_000)
    assert tuned(fields=fields, trials=50).best == everything.best
    confirmed = everything.table.query("outcome == 'confirmed'")
    assert everything.best.rules.goal == confirmed.sort_values("distance").goal.iloc[0]


def test_it_touches_only_what_it_must():
    tuning = tuned({"length": (None, 15)}, ["goal", "lucky_number"], DASH.variant(goal=40))
    assert list(tuning.best.changes) == ["goal"]
    longer = tuning.best.variant(goal=tuning.best.rules.goal + 1)
    assert wb.simulate(longer, "bold", 50_000, progress=False).mean("length").value > 14.9


def test_rules_that_already_meet_the_targets_are_left_alone():
    tuning = tuned("under 100 moves")
    assert tuning.variants == [LOPSIDED]
    assert tuning.verdict.startswith("The rules already meet the targets.")


def test_it_says_so_when_nothing_meets_the_targets():
    tuning = tuned("over 200 moves", {"goal": [50, 60]})
    assert (bool(tuning), tuning.best, tuning.variants) == (False, None, [])
    assert tuning.verdict.startswith("None of the 2 variants that these fields allow meets")
    assert "goal at 60 (was 40)" in tuning.verdict


def test_a_variant_that_never_ends_is_passed_over():
    tuning = tuned("under 100 moves", {"fault": ["stall", "none"]}, DASH.variant(fault="limit"))
    assert tuning.best == DASH
    assert "1 variant could not be played" in repr(tuning)


def test_a_fault_that_shows_only_in_the_confirming_games_loses_only_that_variant(monkeypatch):
    play = Runner.one

    def rarely_broken(runner, job):
        if job.seed != 0 and job.game.rules.goal == 21:
            raise wb.RuleError("A rare fault.")
        return play(runner, job)

    monkeypatch.setattr(Runner, "one", rarely_broken)
    tuning = tuned("under 100 moves", {"goal": [21, 22]}, DASH)
    assert tuning.best.rules.goal == 22
    assert "A rare fault." in repr(tuning)


def test_it_says_that_none_meets_the_targets_only_if_each_clearly_misses():
    length = wb.simulate(DASH, "bold", 150, progress=False).mean("length")
    just_beyond = length.value + 0.9 * (length.high - length.value)
    tuning = tuned({"length": (just_beyond, None)}, {"goal": [20]}, DASH)
    assert list(tuning.table.outcome) == ["missed"]
    assert tuning.verdict.endswith("More games might settle it.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Seats within 2 points", ("seat_gap", -math.inf, 0.02)),
        ("12 to 20 moves.", ("length", 12, 20)),
        ("length between 12 and 1,200", ("length", 12, 1200)),
        ("12–20 moves", ("length", 12, 20)),
        ("under 5% draws", ("draws", -math.inf, 0.05)),
        ("draws<=0.05", ("draws", -math.inf, 0.05)),
        ("Seat 0 wins 45% to 55%", ("won_0", 0.45, 0.55)),
        ("won_1 40-60 %", ("won_1", 0.4, 0.6)),
        ("at least 10 percent limit", ("ending_limit", 0.1, math.inf)),
        ("Seat 0 wins within 2 points of 50%", ("won_0", 0.48, 0.52)),
        ("length within 2 moves of 15", ("length", 13, 17)),
        ("no fewer than 12 moves", ("length", 12, math.inf)),
        ("over 5 moves and under 9 moves", ("length", 5, 9)),
    ],
)
def test_targets_are_read_as_designers_write_them(text, expected):
    [target] = read_targets(Job(DASH, "random", 1, 0).unplayed, text)
    assert (target.key, target.low, target.high) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("targets", "fields", "message"),
    [
        ("under 10 moves, over 20 moves", None, "contradict each other"),
        (
            "over 60% draws, won_0 over 50%, under 9 moves",
            None,
            "“Draws at least 60%” and “Seat 0 wins at least 50%” cannot",
        ),
        ("seats within 2 points, won_0 over 60%, won_1 under 40%", None, "contradict"),
        ("won_0 under 30%, won_1 under 30%, under 5% draws", None, "contradict"),
        ("over 60% limit, over 60% forfeit", None, "contradict"),
        ("won_0 over 60%, won_1 over 60%", None, "only one seat wins a game"),
        ({"length": (20, 12)}, None, "empty range"),
        ({"draws": (None, 5)}, None, "is a share"),
        ({"draws": 0.05}, None, "its least and its most"),
        ("under 5% drawz", None, "Did you mean 'draws'"),
        ("length over 12 but under 20", None, "Cannot read 'but under 20'"),
        ("won_0 within 2 points of 0.5", None, "both numbers as percentages"),
        ("more fun", None, "Cannot read the target 'more fun'"),
        ("", None, "Give targets such as"),
        (AIMS, ["gaol"], "Did you mean 'goal'"),
        (AIMS, {"goal": range(9, 3)}, "is empty"),
        (AIMS, {"goal": (9, 3)}, "empty range"),
        (AIMS, [], "Name the rules"),
    ],
)
def test_bad_input_is_refused(targets, fields, message):
    with pytest.raises(wb.BadInput, match=message):
        tuned(targets, fields)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(wb.WorkbenchError, match=r"tabletop-workbench\[tune\]"):
        tuned()
