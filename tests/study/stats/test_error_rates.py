"""A few seeded trials of everything that benchmarks/error_rates.py measures at length."""

import pytest
from scipy import stats

from benchmarks.error_rates import SOURCES, trials_of_means, trials_of_studies

HARDEST = [
    *("a share of 1 in 600", "a lopsided fraction", "log-normal", "a rare count"),
    *("10, +5 in 1 game of 500", "10, +5 in 1 game of 100", "10, +5 or -5 now and then"),
]
TRIALS = [*trials_of_means({name: SOURCES[name] for name in HARDEST}, (100,)), *trials_of_studies()]
RESAMPLED = ("bot's rating", "luck", "spread")


@pytest.mark.parametrize("kind", dict.fromkeys(trial.kind for trial in TRIALS))
def test_each_kind_of_figure_goes_wrong_no_more_than_it_says(kind):
    repeats = 12 if kind.startswith(RESAMPLED) else 60
    for trial in (trial for trial in TRIALS if trial.kind == kind):
        assert trial.count(repeats) <= stats.binom.isf(0.001, repeats, trial.promise), trial.case
