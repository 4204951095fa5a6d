"""The intervals of shares and means, at any level. docs/figures.md gives the methods."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import scipy  # its slow parts load on first use, which a board never makes
from numpy.typing import NDArray

from workbench.study.stats.trainings import Scatter, scatter_of

Ends = tuple[float, float]
ALPHA = 0.05
ANYWHERE: Ends = (-math.inf, math.inf)
SHARES: Ends = (0.0, 1.0)
NO_SKEW = 1e-4
WILSON_DOWN_TO = 0.03
"""Below this level, Wilson's interval misses far more often than it says."""


def hull(*intervals: Ends) -> Ends:
    """The shortest interval that holds them all."""
    return min(low for low, _ in intervals), max(high for _, high in intervals)


def clipped(ends: Ends, limits: Ends) -> Ends:
    return max(ends[0], limits[0]), min(ends[1], limits[1])


def covering(ends: Ends, centre: float, scatter: Scatter | None, alpha: float) -> Ends:
    """An interval from games, widened to hold Student's interval from their trainings."""
    if scatter is None:
        return ends
    reach = critical_t(alpha, scatter.freedom) * scatter.error
    return hull(ends, (centre - reach, centre + reach))


def sum_interval(terms: Iterable[tuple[float, float, Ends]], *, independent: bool = True) -> Ends:
    """Of a weighted sum, from each term's weight, value and interval (Newcombe's method)."""
    total, down, up = 0.0, [], []
    for weight, value, ends in terms:
        total += weight * value
        low, high = sorted(weight * (end - value) for end in ends)
        down.append(-low)
        up.append(high)
    if independent:
        return total - math.hypot(*down), total + math.hypot(*up)
    return total - sum(down), total + sum(up)


def exact_share_interval(yes: int, games: int, alpha: float) -> Ends:
    """The Clopper–Pearson interval. `binomtest` gives the same, but far more slowly."""
    low = scipy.special.betaincinv(yes, games - yes + 1, alpha / 2) if yes else 0.0
    high = scipy.special.betaincinv(yes + 1, games - yes, 1 - alpha / 2) if yes < games else 1.0
    return float(low), float(high)


def share_interval(yes: int, games: int, alpha: float) -> Ends:
    """The Wilson interval, or the exact one at strict levels and when either answer is rare."""
    if alpha < WILSON_DOWN_TO:
        return exact_share_interval(yes, games, alpha)
    z = NormalDist().inv_cdf(1 - alpha / 2)  # not `binomtest`, whose import takes 60 MB
    centre, reach = yes + z * z / 2, z * math.sqrt(yes * (games - yes) / games + z * z / 4)
    low = (centre - reach) / (games + z * z) if yes else 0.0
    high = (centre + reach) / (games + z * z) if yes < games else 1.0
    few = max(2, min(10, games // 4))
    if 0 < yes <= few:
        low = exact_share_interval(yes, games, alpha)[0]
    if 0 < games - yes <= few:
        high = exact_share_interval(yes, games, alpha)[1]
    return low, high


@dataclass(frozen=True)
class Sample:
    """One number a game, summed up as far as the interval of their mean needs."""

    games: int
    mean: float
    squares: float
    """The sum of the squared distances from the mean."""
    cubes: float
    least: float
    most: float
    is_binary: bool = False
    limits: Ends = ANYWHERE
    """What no game can lie outside."""
    scatter: Scatter | None = None
    """From training to training, if several played."""

    @classmethod
    def of(
        cls, values: NDArray[Any], limits: Ends = ANYWHERE, training: NDArray[Any] | None = None
    ) -> Sample:
        mean, least, most = float(values.mean()), float(values.min()), float(values.max())
        is_binary = values.dtype.kind == "b" or bool(((values == 0) | (values == 1)).all())
        is_binary &= limits[0] <= 0  # a first place in every game is not a yes in every game
        away = np.subtract(values, mean, dtype=np.float64)
        squares = float(np.einsum("i,i", away, away))
        cubes = float(np.einsum("i,i,i", away, away, away))
        limits = hull(SHARES if values.dtype.kind == "b" else limits, (least, most))
        scatter = scatter_of(values, training)
        return cls(len(values), mean, squares, cubes, least, most, is_binary, limits, scatter)

    @property
    def spread(self) -> float:
        return math.sqrt(self.squares / (self.games - 1)) if self.games > 1 else math.nan

    @property
    def is_constant(self) -> bool:
        return math.isclose(self.least, self.most, rel_tol=1e-12)

    def interval(self, alpha: float) -> Ends:
        ends = covering(self._of_games(alpha), self.mean, self.scatter, alpha)
        return clipped(ends, SHARES if self.is_binary and self.scatter else self.limits)

    def _of_games(self, alpha: float) -> Ends:
        """It allows for one game unlike those seen, at a limit or out along the longer tail."""
        if self.is_binary and (self.games > 1 or self.limits != ANYWHERE):
            return share_interval(round(self.mean * self.games), self.games, alpha)
        if self.limits != ANYWHERE:
            return self._with_games_at(self.limits, alpha)
        if self.is_constant:
            return self._with_games_beyond(max(abs(self.mean), 1.0), alpha)
        lopsided = (self.most - self.mean) - (self.mean - self.least)
        more = (self.most - self.least) * self._unseen_span
        unseen = self.least + min(lopsided, 0) - more, self.most + max(lopsided, 0) + more
        return self._with_games_at(unseen, alpha)

    def wary_interval(self, alpha: float) -> Ends:
        """Wider, for calling a claim false: the unseen game may lie far out on either side."""
        if self.limits != ANYWHERE:
            return self.interval(alpha)
        if self.is_constant:
            return ANYWHERE
        far = max(self.most - self.least, abs(self.mean)) * (1 + 6 * self._unseen_span)
        return hull(self.interval(alpha), self._with_games_beyond(far, alpha))

    @property
    def _unseen_span(self) -> float:
        """How much of a figure's span a sample misses: half as much again in ten games."""
        return min(1.0, 5 / self.games)

    def _with_games_beyond(self, distance: float, alpha: float) -> Ends:
        return self._with_games_at((self.least - distance, self.most + distance), alpha)

    def _with_games_at(self, unseen: Ends, alpha: float) -> Ends:
        if self.games < 2:
            return self.limits
        reach = critical_t(alpha, self.games - 1) * self.spread / math.sqrt(self.games)
        students = self.mean - reach, self.mean + reach
        return clipped(hull(students, self.reweighted(unseen, alpha)), self.limits)

    def reweighted(self, unseen: Ends, alpha: float) -> Ends:
        """Gaffke's bounds: where the mean may lie if the games, and one unseen, weigh at random.

        Each end is a quantile of the gamma curve that has that mean's first three moments.
        """
        ends = []
        for side, extra in zip((-1, 1), unseen, strict=True):
            centre, error, skew = self._moments_with(extra)
            if abs(skew) < NO_SKEW:
                errors = NormalDist().inv_cdf(1 - alpha / 2)
            else:
                shape = 4 / skew**2
                tail = scipy.special.gammainccinv if skew * side > 0 else scipy.special.gammaincinv
                errors = abs(float(tail(shape, alpha / 2)) - shape) / math.sqrt(shape)
            ends.append(centre + side * errors * error)
        return clipped((ends[0], ends[1]), unseen)

    def reweighted_p(self, unseen: Ends) -> float:
        """The level at which `reweighted` just reaches zero."""
        centre, error, skew = self._moments_with(unseen[self.mean < 0])
        if centre * self.mean <= 0:
            return 1.0
        if abs(skew) < NO_SKEW:
            return two_sided_p(centre, error, math.inf)
        shape, is_long_tail = 4 / skew**2, skew * centre < 0
        distance = abs(centre) / error * math.sqrt(shape)
        if is_long_tail:
            return min(1.0, 2 * float(scipy.special.gammaincc(shape, shape + distance)))
        return min(1.0, 2 * float(scipy.special.gammainc(shape, max(0.0, shape - distance))))

    def _moments_with(self, extra: float) -> tuple[float, float, float]:
        count, away = self.games + 1, extra - self.mean
        shift = away / count
        squares = self.squares + self.games * shift**2 + (away - shift) ** 2
        cubes = self.cubes - 3 * shift * self.squares - self.games * shift**3 + (away - shift) ** 3
        error = math.sqrt(squares / count / (count + 1))
        third = 2 * cubes / count / (count + 1) / (count + 2)
        return self.mean + shift, error, third / error**3 if error**3 else 0.0


def critical_t(alpha: float, freedom: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    return float(-scipy.special.stdtrit(freedom, alpha / 2))


def two_sided_p(gap: float, error: float, freedom: float) -> float:
    """How often chance alone gives a gap at least this large."""
    if error == 0:
        return 1.0 if gap == 0 else 0.0
    return float(2 * scipy.special.stdtr(freedom, -abs(gap) / error))
