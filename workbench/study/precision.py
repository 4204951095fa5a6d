"""Playing until some figures are known well enough. docs/figures.md gives the method."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from dataclasses import replace

from workbench.engine.errors import BadInput
from workbench.study.estimate import ALPHA, Estimate, critical_t
from workbench.study.figures import figure_key, measure
from workbench.study.results import Results
from workbench.study.run import MOST_GAMES
from workbench.study.runner import Job, Runner, other_seed

Precision = float | Mapping[str, float]

FIRST_ALPHA = 0.04
"""Of the 5% of runs that may miss, those at the first look. Later looks share the rest."""
FEWEST_GAMES = 100
PILOT_GAMES = 100
SPREAD_MARGIN = 1.15


class PreciseRun:
    """A pilot on another seed fixes when to look, so the games that count cannot bias that."""

    def __init__(self, job: Job, precision: Precision) -> None:
        self._most = job.unplayed.requested
        self._job, self._alpha = job, FIRST_ALPHA
        self._wanted = _read(job.unplayed, precision)

    def play(self, runner: Runner) -> None:
        seed = other_seed(self._job.unplayed.seed, "pilot")
        pilot = runner.one(replace(self._job, games=min(PILOT_GAMES, self._most), seed=seed))
        games = max(
            FEWEST_GAMES,
            *(_enough(measure(pilot, key), reach, pilot) for key, reach in self._wanted.items()),
        )
        if games > MOST_GAMES == self._most:
            raise BadInput(
                f"That precision would take about {games:.0e} games, and the limit is "
                f"{MOST_GAMES:,}. Ask for less: 0.01 means ±1 point."
            )
        spare = ALPHA - FIRST_ALPHA
        self._job = replace(self._job, games=min(games, self._most))
        runner.forecast("To reach that precision", [self._job], self._job.games)
        while True:
            runner.one(self._job)
            if self._job.games == self._most or self._is_reached(self.results(runner)):
                return
            self._alpha = spare = spare / 2
            self._job = replace(self._job, games=min(2 * self._job.games, self._most))

    def results(self, runner: Runner) -> Results:
        results = replace(runner.so_far(self._job), alpha=self._alpha)
        if not results.games or results.games < results.requested or self._is_reached(results):
            return results
        return replace(results, remark="too few for the precision that was asked")

    def _is_reached(self, results: Results) -> bool:
        figures = ((measure(results, key), reach) for key, reach in self._wanted.items())
        return all(max(e.high - e.value, e.value - e.low) <= reach for e, reach in figures)


def _read(unplayed: Results, precision: Precision) -> dict[str, float]:
    about = unplayed.about
    if not isinstance(precision, Mapping):
        precision = {f"won_{seat}": precision for seat in range(len(about.seat_names))}
    if not precision:
        raise BadInput('precision names no figure. Give a number, or such as {"length": 0.5}.')
    wanted = {figure_key(unplayed, name): reach for name, reach in precision.items()}
    for key, reach in wanted.items():
        if isinstance(reach, bool) or not isinstance(reach, numbers.Real) or not reach > 0:
            raise BadInput(f"A precision is a number above 0, such as 0.01, not {reach!r}.")
        if measure(unplayed, key).is_share and reach >= 0.5:
            raise BadInput(f"Shares run from 0 to 1: write {reach / 100:g} for ±{reach:g} points.")
    return wanted


def _enough(figure: Estimate, reach: float, pilot: Results) -> int:
    """The games that the figure needs if it varies somewhat more than it did in the pilot."""
    if figure.games < 2:
        raise BadInput(
            f"{figure.name} applied to {figure.games} of {pilot.games} trial games, which is too "
            "few to plan for. Give a number of games instead of a precision."
        )
    if figure.is_binary:
        share = min(max(0.5, figure.low - reach), figure.high + reach)
        spread = math.sqrt(share * (1 - share))
    else:
        spread = figure.spread * SPREAD_MARGIN
    errors = min(critical_t(FIRST_ALPHA, math.inf) * spread / reach, 1e100)
    return math.ceil(errors**2 * pilot.games / figure.games)
