"""Made-up games, in which each training has a luck of its own."""

from dataclasses import replace

import numpy as np
import pytest
import scipy

import workbench as wb
from workbench.scenario.drift import judge_drift
from workbench.study.estimate import estimate_mean
from workbench.study.keeping.baseline import Recorded
from workbench.study.results.difference import paired_change
from workbench.study.results.figures import largest_gap
from workbench.study.running.job import Job

ABOUT = Job(wb.game("tic-tac-toe"), "learned", 1, 0).unplayed.about
TRAININGS, TRIES = ABOUT.trainings, 400


def lengths(chance, luck, deals=0.0, noise=1.0):
    """Of 100 games a training."""
    own = np.tile(chance.normal(0, luck, TRAININGS), 100)
    return 10 + own + deals + chance.normal(0, noise, len(own))


def test_a_mean_has_students_interval_of_its_trainings():
    values = lengths(np.random.default_rng(0), 2)
    means = values.reshape(-1, TRAININGS).mean(axis=0)
    figure = estimate_mean(values, source=ABOUT)
    wanted = scipy.stats.ttest_1samp(means, 0).confidence_interval()
    assert (figure.low, figure.high) == pytest.approx(tuple(wanted))
    assert figure.varies_by_training


def test_trainings_that_agree_leave_the_interval_of_the_games():
    values = np.repeat(np.arange(50) % 3 == 0, TRAININGS)
    assert estimate_mean(values, is_share=True, source=ABOUT) == estimate_mean(
        values, is_share=True
    )


def test_a_game_with_no_value_does_not_shift_the_others_trainings():
    values = np.tile(np.arange(TRAININGS, dtype=float), 100)
    whole = estimate_mean(values, source=ABOUT)
    values[::7] = np.nan
    assert estimate_mean(values, source=ABOUT).high == pytest.approx(whole.high, rel=0.02)


def test_one_training_with_values_leaves_the_interval_of_the_games():
    values = np.where(np.arange(80) % TRAININGS, np.nan, np.arange(80.0))
    assert estimate_mean(values, source=ABOUT) == estimate_mean(values)


@pytest.mark.parametrize("noise", [1, 0.1], ids=["apart", "paired by their deals"])
def test_training_luck_seldom_passes_for_a_change(noise):
    chance, alarms = np.random.default_rng(1), np.zeros(2)
    for _ in range(TRIES):
        deals = chance.normal(0, 0.15, 100 * TRAININGS)
        sides = [lengths(chance, 0.2 * noise, deals, noise) for _ in range(2)]
        for at, count in enumerate((TRAININGS, 1)):
            low, high, p = paired_change(*sides, 0.05, trainings=(count, count))
            assert (p < 0.05) == (low > 0 or high < 0)
            alarms[at] += p < 0.05
    assert alarms[0] / TRIES < 0.075
    assert alarms[1] / TRIES > 0.3


@pytest.mark.parametrize("trainings", [(TRAININGS, TRAININGS), (1, TRAININGS)])
def test_a_real_change_is_still_found(trainings):
    chance = np.random.default_rng(2)
    before, after = lengths(chance, 0.2 * (trainings[0] > 1)), lengths(chance, 0.2) + 1
    low, high, _ = paired_change(before, after, 0.05, trainings=trainings)
    assert 0 < low < 1 < high


def test_one_lopsided_training_is_no_gap_between_seats():
    first = (np.arange(4_000) % TRAININGS == 0) | (np.random.default_rng(3).random(4_000) < 0.5)
    won = np.column_stack([first, ~first])
    assert largest_gap(won, "", 0.05, ABOUT).low == 0 < largest_gap(won, "", 0.05).low


def test_a_baseline_allows_for_training_luck_and_does_not_blame_the_rules_for_a_new_learner():
    chance = np.random.default_rng(4)
    old, new = (estimate_mean(lengths(chance, 1) + shift, source=ABOUT) for shift in (0, 0.5))
    assert abs(old.value - new.value) > 0.4
    assert judge_drift("", new, Recorded.of(old), 0.001).status == "unsure"
    moved = estimate_mean(lengths(chance, 1) + 20, source=ABOUT)
    assert judge_drift("", moved, Recorded.of(old), 0.001).status == "failed"
    relearned = replace(moved, source=ABOUT.model_copy(update={"learner": "another"}))
    finding = judge_drift("", relearned, Recorded.of(old), 0.001)
    assert (finding.status, "learn differently" in finding.text) == ("unsure", True)
    assert finding.rule_changes == ["the learner, or the weights that the game comes with"]
