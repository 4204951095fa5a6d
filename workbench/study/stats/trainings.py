"""How far a mean would move if its bots were trained again. docs/figures.md gives the method."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
PAIRING_GAIN = 0.5
"""Pairing trainings halves the freedom, so it must leave at most this much of the variance."""


class Scatter(NamedTuple):
    """A standard error, with the degrees of freedom on which it rests."""

    error: float
    freedom: float

    def plus(self, other: Self) -> "Scatter":
        """Of a sum or a difference of two separate figures (Welch)."""
        variance = self.error**2 + other.error**2
        doubt = sum((each.error**2 / (variance or 1)) ** 2 / each.freedom for each in (self, other))
        return Scatter(math.sqrt(variance), 1 / doubt if doubt else self.freedom + other.freedom)


def training_of(games: int, trainings: int) -> Column | None:
    """Which training played each of the first games. None if there was no more than one."""
    return np.arange(games) % trainings if trainings > 1 else None


def scatter_of(values: Column, training: Column | None) -> Scatter | None:
    """Of the mean, from how its trainings differ. None unless two of them have values."""
    return None if training is None else _jackknife(_shifts(values, training))


def scatter_of_change(before: Column, after: Column, trainings: tuple[int, int]) -> Scatter | None:
    """Of mean(after) - mean(before). None if neither side has several trainings.

    Whether trainings are paired depends on the games alone, so the choice cannot flatter.
    """
    sides = before, after
    if max(trainings) == 1:
        return None
    groups = [training_of(len(side), count) for side, count in zip(sides, trainings, strict=True)]
    if trainings[0] == trainings[1] and _pairing_pays(before, after):
        old, new = (_shifts(side, np.arange(len(side)) % trainings[0]) for side in sides)
        if len(old) == len(new) and (np.isnan(old) == np.isnan(new)).all():
            return _jackknife(new - old)
    one, other = (
        scatter_of(side, training) or _of_games(side)
        for side, training in zip(sides, groups, strict=True)
    )
    return one.plus(other)


def _shifts(values: Column, training: Column) -> Column:
    """How far the mean moves without each training; NaN for one with no values, or with all."""
    if values.dtype.kind == "f":
        is_known = ~np.isnan(values)
        values, training = values[is_known], training[is_known]
    counts = np.bincount(training)
    others = np.where((counts > 0) & (counts < len(values)), len(values) - counts, np.nan)
    return np.asarray(-np.bincount(training, values - values.mean()) / others)


def _jackknife(shifts: Column) -> Scatter | None:
    """With equal counts, this is Student's error of the trainings' own means."""
    shifts = shifts[~np.isnan(shifts)]
    if len(shifts) < 2:
        return None
    return Scatter(math.sqrt((1 - 1 / len(shifts)) * float(shifts @ shifts)), len(shifts) - 1)


def _of_games(values: Column) -> Scatter:
    values = values[~np.isnan(values)]
    return Scatter(float(values.std(ddof=1)) / math.sqrt(len(values)), len(values) - 1)


def _pairing_pays(before: Column, after: Column) -> bool:
    games = min(len(before), len(after))
    pairs = np.array([before[:games], after[:games]], float)
    old, new = pairs[:, ~np.isnan(pairs).any(axis=0)]
    return len(old) > 1 and bool(np.var(new - old) <= PAIRING_GAIN * (old.var() + new.var()))
