"""Figures with their uncertainty. docs/figures.md gives the methods."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from workbench.study.provenance import Provenance

ALPHA = 0.05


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

    def versus(self, number: float, among: int = 1) -> str:
        """In words: "above", "below" or "not clearly different from" the number.

        If you are looking for the odd one out `among` several figures, say how many.
        """
        if self.games:
            alpha = self.alpha / among
            ends = interval(self.value, self.spread, self.games, binary=self.is_binary, alpha=alpha)
            if not ends[0] <= number <= ends[1]:
                return "above" if self.value > number else "below"
        return "not clearly different from"

    @property
    def brief(self) -> str:
        """The value alone, with as many digits as its interval supports."""
        return self.show(self.value)

    @property
    def interval_text(self) -> str:
        if not math.isfinite(self.high - self.low):
            return "too few games for an interval"
        return f"{self.show(self.low)} to {self.show(self.high)}"

    @property
    def signed_text(self) -> str:
        """The figure as a change, such as "+4.1 points (+1.0 to +7.2)"."""
        value, low, high = (self.show(x, signed=True) for x in (self.value, self.low, self.high))
        if not math.isfinite(self.high - self.low):
            return value
        return f"{value} ({low.removesuffix(' points')} to {high.removesuffix(' points')})"

    def show(self, number: float, *, signed: bool = False) -> str:
        """A number in this figure's units, with no more digits than its interval supports."""
        if math.isnan(number):
            return "n/a"
        scale = 100 if self.is_share else 1
        width = (self.high - self.low) * scale
        digits = 1 if self.is_share else 2
        if 0 < width < math.inf:
            digits = min(8, max(1, 1 - math.floor(math.log10(width * 5))))
        text = f"{number * scale:{'+' if signed else ''}z,.{digits}f}"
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
) -> Estimate:
    """The mean of one number a game, leaving out games where it is NaN."""
    if values.dtype.kind == "f":
        values = values[~np.isnan(values)]
    games = len(values)
    if games == 0:
        return Estimate(math.nan, math.nan, math.nan, 0, name, is_share, source=source)
    value = float(values.mean())
    spread = float(values.std(ddof=1)) if games > 1 else math.nan
    binary = values.dtype.kind == "b" or bool(((values == 0) | (values == 1)).all())
    low, high = interval(value, spread, games, binary=binary, alpha=alpha)
    if is_share:
        low, high = max(low, 0.0), min(high, 1.0)
    return Estimate(value, low, high, games, name, is_share, spread, binary, source, alpha)


def interval(
    value: float, spread: float, games: int, *, binary: bool, alpha: float = ALPHA
) -> tuple[float, float]:
    """Wilson's interval for yes-or-no outcomes, which holds up near 0 and 1; else Student's."""
    if binary:
        z = NormalDist().inv_cdf(1 - alpha / 2)
        pull = z * z / games
        centre = (value + pull / 2) / (1 + pull)
        reach = z * math.sqrt((value * (1 - value) + pull / 4) / games) / (1 + pull)
        return max(0.0, min(value, centre - reach)), min(1.0, max(value, centre + reach))
    if games < 2:
        return -math.inf, math.inf
    reach = critical_t(alpha, games - 1) * spread / math.sqrt(games)
    return value - reach, value + reach


def critical_t(alpha: float, freedom: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    from scipy.special import stdtrit  # SciPy is slow to import, and a board never needs it

    return float(-stdtrit(freedom, alpha / 2))


def two_sided_p(gap: float, error: float, freedom: float) -> float:
    """How often chance alone gives a gap at least this large."""
    from scipy.special import stdtr

    if error == 0:
        return 1.0 if gap == 0 else 0.0
    return float(2 * stdtr(freedom, -abs(gap) / error))
