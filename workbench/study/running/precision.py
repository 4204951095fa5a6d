"""Playing until some figures are known well enough. docs/figures.md gives the method."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.engine.errors import BadInput, unknown
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.results.difference import Difference
from workbench.study.results.figures import change_in, figure_key, measure
from workbench.study.results.outcome import seat_ways, ways
from workbench.study.results.results import Results
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.runner import Runner, other_seed
from workbench.study.stats.intervals import critical_t

Precision = float | Mapping[str, float]

FIRST_ALPHA = 0.04
"""Of the 5% of runs that may miss, those at the first look. Later looks share the rest."""
FEWEST_GAMES = 100
PILOT_GAMES = 100
SPREAD_MARGIN = 1.15
TRAINING_MARGIN = 2.5
"""More games do not even out trainings. It stops when games alone are this much too precise."""


class PreciseRun:
    """A pilot on another seed fixes when to look, so the games that count cannot bias that.

    With one job, the precision is that of its figures. With two, it is that of their changes.
    """

    def __init__(self, jobs: Sequence[Job], precision: Precision) -> None:
        self._most = jobs[0].unplayed.requested
        self.jobs, self._alpha = list(jobs), FIRST_ALPHA
        self._wanted = _read([job.unplayed for job in jobs], precision)
        self._margin = TRAINING_MARGIN if jobs[0].unplayed.about.trainings > 1 else 1

    def play(self, runner: Runner) -> None:
        seed, few = other_seed(self.jobs[0].unplayed.seed, "pilot"), min(PILOT_GAMES, self._most)
        pilot = runner.play([replace(job, games=few, seed=seed) for job in self.jobs])
        pilot = _games_alone(pilot)
        aims = ((key, reach / self._margin) for key, reach in self._wanted.items())
        games = max(FEWEST_GAMES, *(_enough(pilot, *aim) for aim in aims))
        if games > MOST_GAMES == self._most:
            raise BadInput(
                f"That precision would take about {games:.0e} games, and the limit is "
                f"{MOST_GAMES:,}. Ask for less: 0.01 means ±1 point."
            )
        spare = ALPHA - FIRST_ALPHA
        games = self._aim_for(games)
        runner.forecast("To reach that precision", self.jobs, games * len(self.jobs))
        while True:
            runner.play_in_turns(self.jobs)
            if games == self._most or self._has_enough(self.results(runner)):
                return
            self._alpha = spare = spare / 2
            games = self._aim_for(2 * games)

    def _aim_for(self, games: int) -> int:
        games = min(games, self._most)
        self.jobs = [replace(job, games=games) for job in self.jobs]
        return games

    def results(self, runner: Runner) -> list[Results]:
        sides = [replace(runner.so_far(job), alpha=self._alpha) for job in self.jobs]
        if any(side.games < side.requested for side in sides) or self._is_reached(sides):
            return sides
        why = "the bots' trainings differ too much" if self._has_enough(sides) else "too few"
        return [replace(side, remark=f"{why} for the precision that was asked") for side in sides]

    def _has_enough(self, sides: Sequence[Results]) -> bool:
        """By the games alone, so that trainings which agree by chance cannot end a run."""
        games = _games_alone(sides)
        return all(
            _reach(games, key, self._alpha) * self._margin <= most
            for key, most in self._wanted.items()
        )

    def _is_reached(self, sides: Sequence[Results]) -> bool:
        return all(_reach(sides, key, self._alpha) <= most for key, most in self._wanted.items())


def _games_alone(sides: Sequence[Results]) -> list[Results]:
    return [replace(s, about=s.about.model_copy(update={"trainings": 1})) for s in sides]


def _shared(sides: Sequence[Results]) -> list[str]:
    return [key for key in sides[0].figures if key in sides[-1].figures]


def _reach(sides: Sequence[Results], key: str, alpha: float) -> float:
    """The longer arm of the interval. Those of a comparison share `alpha` between them."""
    found: Estimate | Difference
    if len(sides) == 1:
        found = measure(sides[0], key, alpha)
    else:
        found = change_in(sides[0], sides[1], key, alpha / len(_shared(sides)))
    return max(found.high - found.value, found.value - found.low)


def _read(sides: Sequence[Results], precision: Precision) -> dict[str, float]:
    unplayed, shared = sides[0], _shared(sides)
    if not isinstance(precision, Mapping):
        wins = [*ways(unplayed.about)[:-1], *seat_ways(unplayed.about)]
        precision = {way.key: precision for way in wins if way.key in shared}
    if not precision:
        raise BadInput('precision names no figure. Give a number, or such as {"length": 0.5}.')
    wanted = {figure_key(unplayed, name): reach for name, reach in precision.items()}
    for key, reach in wanted.items():
        if len(sides) > 1 and key not in shared:
            raise unknown("figure", key, shared)
        if isinstance(reach, bool) or not isinstance(reach, numbers.Real) or not reach > 0:
            raise BadInput(f"A precision is a number above 0, such as 0.01, not {reach!r}.")
        if measure(unplayed, key).is_share and reach >= 0.5:
            raise BadInput(f"Shares run from 0 to 1: write {reach / 100:g} for ±{reach:g} points.")
    return wanted


def _enough(pilots: Sequence[Results], key: str, reach: float) -> int:
    """The games that the figure needs if it varies somewhat more than it did in the pilot."""
    pilot = min(pilots, key=lambda side: measure(side, key).games)
    figure = measure(pilot, key)
    if figure.games < 2:
        raise BadInput(
            f"{figure.name} applied to {figure.games} of {pilot.games} trial games, which is too "
            "few to plan for. Give a number of games instead of a precision."
        )
    if len(pilots) > 1:
        excess = min(_reach(pilots, key, FIRST_ALPHA) * SPREAD_MARGIN / reach, 1e100)
        return math.ceil(excess**2 * pilot.games)
    if figure.is_binary:
        share = min(max(0.5, figure.low - reach), figure.high + reach)
        spread = math.sqrt(share * (1 - share))
    else:
        spread = figure.spread * SPREAD_MARGIN
    errors = min(critical_t(FIRST_ALPHA, math.inf) * spread / reach, 1e100)
    return math.ceil(errors**2 * pilot.games / figure.games)
