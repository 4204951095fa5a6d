"""Figures with their uncertainty. docs/figures.md gives the methods."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from workbench.study.stats.digits import MOST_DECIMALS, decimals_for, differ
from workbench.study.stats.intervals import (
    ALPHA as ALPHA,
    ANYWHERE,
    SHARES,
    Ends,
    Sample,
    clipped,
    critical_t,
)
from workbench.study.stats.trainings import Scatter, training_of

if TYPE_CHECKING:
    from workbench.study.provenance import Provenance


@dataclass(frozen=True)
class Estimate:
    """A figure measured from games: `value`, and the 95% interval from `low` to `high`."""

    value: float
    low: float
    high: float
    games: int = 0
    """How many games the figure rests on."""
    name: str = field(default="", compare=False)
    is_share: bool = field(default=False, compare=False)
    """Whether it reads as a percentage."""
    spread: float = field(default=math.nan, compare=False)
    """The standard deviation from game to game."""
    is_binary: bool = field(default=False, compare=False)
    """Whether every game gave a yes or a no."""
    source: Provenance | None = field(default=None, compare=False)
    alpha: float = field(default=ALPHA, compare=False, repr=False)
    """How often the interval may miss: under 5% where a run had several chances to stop."""
    key: str = field(default="", compare=False, repr=False)
    """Its key among `Results.figures`, which stays when its name is reworded."""
    basis: Sample | Callable[[float], Ends] | None = field(default=None, compare=False, repr=False)
    """What gives its interval at other levels: a mean's games, or else a function of the level."""

    def __float__(self) -> float:
        return self.value

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high

    def __repr__(self) -> str:
        if math.isnan(self.value):
            return "n/a (no games)"
        return f"{self.show(self.value)} ({self.interval_text})"

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    @property
    def label(self) -> str:
        """Its name for people who do not read code: a metric goes by its line of help."""
        if self.source and self.key and self.name in self.source.metrics:
            return self.source.metrics[self.name].rstrip(".") or self.name.replace("_", " ")
        return self.name.replace("_", " ") if self.key.startswith("ending_") else self.name

    def versus(self, number: float, among: int = 1) -> str:
        """In words: "above", "below" or "not clearly different from" the number.

        If you are looking for the odd one out `among` several figures, say how many.
        """
        low, high = self.interval(self.alpha / among)
        if low <= number <= high:
            return "not clearly different from"
        return "above" if self.value > number else "below"

    def interval(self, alpha: float) -> Ends:
        """The interval that misses the truth at most `alpha` of the time."""
        if math.isnan(self.value):
            return ANYWHERE
        if alpha == self.alpha:
            return self.low, self.high
        if isinstance(self.basis, Sample):
            return self.basis.interval(alpha)
        if self.basis is not None:
            return self.basis(alpha)
        stretch = critical_t(alpha, math.inf) / critical_t(self.alpha, math.inf)
        low, high = (self.value + stretch * (end - self.value) for end in (self.low, self.high))
        return clipped((low, high), SHARES if self.is_share else ANYWHERE)

    def wary_interval(self, alpha: float) -> Ends:
        """What a claim must lie outside to be called false."""
        if isinstance(self.basis, Sample):
            return self.basis.wary_interval(alpha)
        return self.interval(alpha)

    @property
    def scatter(self) -> Scatter | None:
        """Its standard error from training to training, if several played."""
        return self.basis.scatter if isinstance(self.basis, Sample) else None

    @property
    def varies_by_training(self) -> bool:
        """Whether trainings give over twice the games' own error, which chance seldom does."""
        return self.scatter is not None and self.scatter.error * self.games**0.5 > 2 * self.spread

    @property
    def brief(self) -> str:
        """The value alone, with as many digits as its interval supports."""
        return self.show(self.value)

    @property
    def interval_text(self) -> str:
        """The interval in words, such as `45% to 55%`."""
        if not math.isfinite(self.high - self.low):
            return "too few games for an interval"
        return f"{self._end_text(self.low)} to {self._end_text(self.high)}"

    @property
    def signed_text(self) -> str:
        """The figure as a change, such as "+4.1 points (+1.0 to +7.2)"."""
        value = self.show(self.value, signed=True)
        if not math.isfinite(self.high - self.low):
            return value
        low, high = (self._end_text(end, signed=True) for end in (self.low, self.high))
        return f"{value} ({low.removesuffix(' points')} to {high.removesuffix(' points')})"

    def show(self, number: float, *, signed: bool = False) -> str:
        """A number in this figure's units, which is never rounded to pass for none or for all."""
        return self._text(number, self._decimals(number, signed=signed), signed=signed)

    def show_apart(self, *numbers: float) -> list[str]:
        """Several numbers, to one number of decimals, at which their differences are true."""
        decimals = max(self._decimals(number, numbers) for number in numbers)
        while any(self._decimals(n, numbers, least=decimals) > decimals for n in numbers):
            decimals += 1
        return [self._text(number, decimals) for number in numbers]

    def show_exactly(self, number: float) -> str:
        """A number that someone stated, such as a limit, in this figure's units."""
        scaled = float(f"{number * self._scale:.7g}")
        tried = range(self._decimals(number), MOST_DECIMALS)
        decimals = next((d for d in tried if round(scaled, d) == scaled), MOST_DECIMALS)
        return self._text(number, decimals)

    @property
    def _scale(self) -> int:
        return 100 if self.is_share else 1

    def _decimals(
        self, number: float, others: Iterable[float] = (), *, signed: bool = False, least: int = 0
    ) -> int:
        width = (self.high - self.low) * self._scale
        supported = 1 if self.is_share else 2
        if 0 < width < math.inf:
            supported = min(8, max(1, 1 - math.floor(math.log10(width * 5))))
        marks = [0, *[1] * (self.is_share and not signed), *others]
        scaled = (mark * self._scale for mark in marks)
        return decimals_for(number * self._scale, scaled, max(least, supported))

    def _end_text(self, end: float, *, signed: bool = False) -> str:
        """With the value's decimals; a change's end keeps its sign, which is the verdict."""
        decimals = self._decimals(self.value, signed=signed)
        while signed and differ(end, 0) and not round(end * self._scale, decimals):
            decimals += 1
        return self._text(end, decimals, signed=signed)

    def _text(self, number: float, decimals: int, *, signed: bool = False) -> str:
        if math.isnan(number):
            return "n/a"
        sign = "+" * (signed and differ(number, 0))
        scaled = round(number * self._scale, MOST_DECIMALS)  # or a rise and its fall round apart
        text = f"{scaled:{sign}z,.{decimals}f}"
        if not self.is_share:
            return text
        return f"{text} points" if signed else f"{text}%"

    def to_dict(self) -> dict[str, float | None]:
        """The value and interval for JSON, which has no NaN or infinity: those are None."""
        ends = {"value": self.value, "low": self.low, "high": self.high}
        return {key: number if math.isfinite(number) else None for key, number in ends.items()}


def estimate_mean(
    values: NDArray[Any],
    name: str = "",
    *,
    is_share: bool = False,
    source: Provenance | None = None,
    alpha: float = ALPHA,
    key: str = "",
    limits: Ends = ANYWHERE,
    training: NDArray[Any] | None = None,
) -> Estimate:
    """The mean of one number a game, leaving out games where it is NaN.

    `training` says which training played each. By default they are the first games of `source`.
    """
    if training is None and source is not None:
        training = training_of(len(values), source.trainings)
    if values.dtype.kind == "f":
        is_known = ~np.isnan(values)
        values, training = values[is_known], None if training is None else training[is_known]
    if len(values) == 0:
        return Estimate(math.nan, math.nan, math.nan, 0, name, is_share, source=source, key=key)
    sample = Sample.of(values, SHARES if is_share else limits, training)
    low, high = sample.interval(alpha)
    figure = Estimate(sample.mean, low, high, sample.games, name, is_share, sample.spread)
    return replace(
        figure, is_binary=sample.is_binary, source=source, alpha=alpha, key=key, basis=sample
    )
