"""The stated error rates, on games whose truth is known and on made-up samples."""

import math

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from workbench.study.estimate import estimate_mean
from workbench.study.results.difference import Difference, paired_change
from workbench.study.stats.digits import percent_text
from workbench.study.stats.intervals import Sample

# Random tic-tac-toe, exactly.
FIRST_PLAYER_WINS = 737 / 1260
DRAWS = 8 / 63
MEAN_LENGTH = 3203 / 420


def random_games(seed, games):
    return wb.simulate(wb.game("tic-tac-toe"), "random", games, seed, workers=1, progress=False)


@pytest.mark.slow
def test_intervals_cover_the_truth_about_95_times_in_100():
    runs = [random_games(seed, 150) for seed in range(600)]
    for covered in (
        [FIRST_PLAYER_WINS in run.win_rate(0) for run in runs],
        [DRAWS in run.draw_rate() for run in runs],
        [MEAN_LENGTH in run.mean("length") for run in runs],
    ):
        assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize("games", [5, 200])
@pytest.mark.slow
def test_a_game_differs_from_itself_at_most_once_in_twenty(games):
    alarms = [
        bool(wb.compare(random_games(seed, games), random_games(seed + 1000, games)).changed)
        for seed in range(200)
    ]
    assert np.mean(alarms) <= 0.05


def test_a_share_never_moves_by_more_than_100_points():
    game = wb.game("connect-four")
    comparison = wb.compare(game, game.variant(connect=3), "random", 3, 1)
    change = comparison["won_0"]
    assert (change.low, change.high, change.verdict) == (-1, 1, "no clear difference")


def test_a_real_change_is_found_with_its_size():
    game = wb.game("connect-four")
    comparison = wb.compare(game, game.variant(connect=3), "random", 400, 1)
    length = comparison["length"]
    assert length.verdict == "lower"
    assert length.value == length.after.value - length.before.value
    assert length.low < length.value < length.high < 0
    assert comparison.rule_changes == ["connect: 4 → 3"]
    assert comparison.table.loc["length", "p"] < 1e-6


@pytest.mark.parametrize(("yes", "games"), [(0, 10), (3, 10), (10, 10), (517, 1000)])
def test_shares_have_wilsons_interval(yes, games):
    estimate = estimate_mean(np.arange(games) < yes, is_share=True)
    reference = stats.binomtest(yes, games).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(reference), abs=1e-12)


def test_a_mean_is_of_the_games_that_count_and_no_surer_than_student_says():
    estimate = estimate_mean(np.array([3, np.nan, 5, 4, 9, np.nan]))
    reference = stats.ttest_1samp([3, 5, 4, 9], 0).confidence_interval()
    assert (estimate.value, estimate.games) == (5.25, 4)
    assert estimate.low <= reference.low < reference.high <= estimate.high


def test_caution_costs_an_ordinary_mean_little():
    values = np.random.default_rng(0).normal(20, 5, 1000)
    estimate, reference = estimate_mean(values), stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate.high - estimate.low < 1.15 * (reference.high - reference.low)


@pytest.mark.parametrize("yes", [0, 1, 7, 150])
def test_gaffkes_bounds_agree_with_the_exact_interval_of_a_share(yes):
    sample = Sample.of(np.arange(300) < yes)
    exact = stats.binomtest(yes, 300).proportion_ci(0.999)
    assert sample.reweighted((0, 1), 0.001) == pytest.approx(tuple(exact), abs=0.002)


def test_a_change_is_clear_exactly_when_its_p_is_small():
    dice = np.random.default_rng(0)
    found = [paired_change(dice.poisson(0.1, 80), dice.poisson(0.25, 80), 0.05) for _ in range(300)]
    assert all((low > 0 or high < 0) == (p < 0.05) for low, high, p in found)
    assert 30 < sum(p < 0.05 for *_, p in found) < 270


def test_a_figure_that_never_varies_is_not_certain_but_can_clearly_change():
    before, after = np.full(50, 100.0), np.full(50, 101.0)
    assert 100.01 in estimate_mean(before)
    low, high, _ = paired_change(before, after, 0.005)
    assert 0 < low < 1 < high


def change(before, after, reach, **kind):
    sides = (wb.Estimate(x, x - reach, x + reach, 10, "It", **kind) for x in (before, after))
    return Difference(*sides, after - before - reach, after - before + reach, 1)


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (change(0.29, 0.24, 0.5), "It: 0.29 to 0.24, -0.05 (-0.55 to +0.45)"),
        (change(0.29, 0.29, 0.5), "It: 0.3 to 0.3, 0.0 (-0.5 to +0.5)"),
        (change(7.14, 7.16, 3), "It: 7.14 to 7.16, +0.02 (-2.98 to +3.02)"),
        (change(1, 4.001, 3), "It: 1.0 to 4.0, +3.0 (+0.001 to +6.0)"),
        (change(0.5, 0.5003, 0.1, is_share=True), "It: 50.00% to 50.03%, +0.03 points"),
        (change(0.9999, 1, 0.1, is_share=True), "It: 99.99% to 100.00%, +0.01 points"),
    ],
)
def test_rounding_neither_hides_a_change_nor_makes_one(figure, text):
    assert repr(figure).startswith(text)


def test_every_printed_change_is_within_a_tenth_of_the_truth():
    dice = np.random.default_rng(0)
    for before, shift, reach in dice.normal(size=(500, 3)) * 10.0 ** dice.integers(-5, 3, (500, 3)):
        figure = change(before, before + shift, abs(reach))
        old, new, moved = (
            float(text.split()[0].replace(",", ""))
            for text in (*figure.values_text, figure.change_text)
        )
        assert (new - old, moved) == pytest.approx((shift, shift), rel=0.101)


def test_a_rare_share_never_prints_as_none_or_all():
    assert [percent_text(x) for x in (0, 0.003, 0.456, 0.9991, 1)] == [
        *("0%", "0.3%", "46%", "99.91%", "100%")
    ]


def test_too_few_games_claim_nothing():
    assert repr(estimate_mean(np.array([7.0]))) == "7.00 (too few games for an interval)"
    nothing = estimate_mean(np.array([np.nan]))
    assert nothing.to_dict() == {"value": None, "low": None, "high": None}
    assert paired_change(np.array([1.0]), np.array([9.0]), 0.05) == (-math.inf, math.inf, 1.0)


@pytest.mark.parametrize("shared_luck", [0.0, 0.9])
@pytest.mark.parametrize("missing", [0.0, 0.4])
def test_the_interval_of_a_change_covers_it(shared_luck, missing):
    dice = np.random.default_rng(1)
    covered = []
    for _ in range(1000):
        before = dice.normal(size=400)
        after = 0.3 + shared_luck * before + math.sqrt(1 - shared_luck**2) * dice.normal(size=400)
        for side in (before, after):
            side[dice.random(400) < missing] = np.nan
        low, high, _ = paired_change(before, after, 0.05)
        covered.append(low <= 0.3 <= high)
    assert 0.93 <= np.mean(covered) <= 0.995


def test_pairing_finds_a_change_that_separate_intervals_would_miss():
    before = np.arange(1000) < 500
    after = np.arange(1000) < 520
    assert estimate_mean(after).low < estimate_mean(before).value
    assert paired_change(before, after, 0.05)[0] > 0
