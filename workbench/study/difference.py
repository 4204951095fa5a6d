"""How far a figure moved between two sets of games. docs/figures.md gives the method."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from workbench.study.estimate import Estimate, critical_t, two_sided_p
from workbench.study.ledger import Column


@dataclass(frozen=True)
class Difference:
    """A figure `before` and `after`. The change is `value`, known to lie in `low` to `high`."""

    before: Estimate
    after: Estimate
    low: float
    high: float
    p: float
    """How often chance alone gives such a change, corrected for the number of figures."""

    @property
    def name(self) -> str:
        return self.after.name

    @property
    def value(self) -> float:
        return self.after.value - self.before.value

    @property
    def clear(self) -> bool:
        """Whether the change is more than sampling noise."""
        return self.low > 0 or self.high < 0

    @property
    def verdict(self) -> str:
        if not math.isfinite(self.high - self.low):
            return "too few games"
        if not self.clear:
            return "no clear difference"
        return "higher" if self.value > 0 else "lower"

    @property
    def change_text(self) -> str:
        return Estimate(self.value, self.low, self.high, is_share=self.after.is_share).signed_text

    def __repr__(self) -> str:
        before, after = (side.show(side.value) for side in (self.before, self.after))
        return f"{self.name}: {before} to {after}, {self.change_text}, {self.verdict}"


def within_reach(low: float, high: float, *, is_share: bool) -> tuple[float, float]:
    """A change's interval, less what cannot happen: no share moves by over 100 points."""
    if is_share and math.isfinite(high - low) and low <= 1 and high >= -1:
        return max(low, -1.0), min(high, 1.0)
    return low, high


def paired_change(before: Column, after: Column, alpha: float) -> tuple[float, float, float]:
    """The interval of mean(after) - mean(before), and its p, with game i paired to game i.

    A game that is NaN or missing on one side still counts on the other. Two made-up pairs, one
    at each extreme, keep small samples honest: for yes-or-no figures that is Bonett and Price's
    interval when all games pair up, and close to Agresti and Caffo's when none do.
    """
    sides = np.full((2, max(len(before), len(after)) + 2), np.nan)
    sides[0, : len(before)], sides[1, : len(after)] = before, after
    present = ~np.isnan(sides)
    counts = present.sum(axis=1)
    if counts.min() < 2:
        return -math.inf, math.inf, 1.0
    observed = float(np.nanmean(sides[1]) - np.nanmean(sides[0]))
    least, most = float(np.nanmin(sides)), float(np.nanmax(sides))
    if least == most and least in (0, 1):
        least, most = 0, 1
    sides[:, -2:] = [[least, most], [most, least]]
    means = np.nanmean(sides, axis=1)
    sides -= means[:, None]
    sides /= np.sqrt((counts + 2.0) * (counts + 1.0))[:, None]
    np.nan_to_num(sides, copy=False)
    error = float(np.sqrt(np.square(sides[1] - sides[0]).sum()))
    gap, freedom = float(means[1] - means[0]), int(counts.min()) - 1
    reach = critical_t(alpha, freedom) * error
    low, high = min(gap - reach, observed), max(gap + reach, observed)
    return low, high, two_sided_p(gap, error, freedom)
