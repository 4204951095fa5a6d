"""How far a figure moved between two sets of games. docs/figures.md gives the method."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from workbench.study.estimate import Estimate
from workbench.study.results.ledger import Column
from workbench.study.stats.intervals import (
    ANYWHERE,
    Ends,
    Sample,
    covering,
    critical_t,
    hull,
    two_sided_p,
)
from workbench.study.stats.trainings import scatter_of_change


@dataclass(frozen=True)
class Difference:
    """A figure `before` and `after`. The change is `value`, known to lie in `low` to `high`."""

    before: Estimate
    after: Estimate
    low: float
    high: float
    p: float
    """How often chance alone gives such a change, corrected for the number of figures."""
    is_untried: bool = False
    """Whether the games never used the change, so that finding no difference says nothing."""

    @property
    def name(self) -> str:
        """Both names, if they differ: a variant may put another side in the same seat."""
        return " / ".join(dict.fromkeys(filter(None, [self.before.name, self.after.name])))

    @property
    def label(self) -> str:
        return " / ".join(dict.fromkeys(filter(None, [self.before.label, self.after.label])))

    @property
    def value(self) -> float:
        return self.after.value - self.before.value

    @property
    def clear(self) -> bool:
        """Whether the change is more than sampling noise."""
        return self.low > 0 or self.high < 0

    @property
    def verdict(self) -> str:
        if math.isnan(self.low):
            return "only after" if self.after.name else "only before"
        if not math.isfinite(self.high - self.low):
            return "too few games"
        if not self.clear:
            return "cannot judge" if self.is_untried else "no clear difference"
        return "higher" if self.value > 0 else "lower"

    @property
    def change_text(self) -> str:
        return Estimate(self.value, self.low, self.high, is_share=self.after.is_share).signed_text

    @property
    def values_text(self) -> list[str]:
        """The figure before and after, with the digits that it takes to show the change."""
        finer = min(
            self.before, self.after, key=lambda side: (not side.games, side.high - side.low)
        )
        return finer.show_apart(self.before.value, self.after.value)

    def __repr__(self) -> str:
        return f"{self.name}: {' to '.join(self.values_text)}, {self.change_text}, {self.verdict}"


def within_reach(low: float, high: float, *, is_share: bool) -> tuple[float, float]:
    """A change's interval, less what cannot happen: no share moves by over 100 points."""
    if is_share and math.isfinite(high - low) and low <= 1 and high >= -1:
        return max(low, -1.0), min(high, 1.0)
    return low, high


def paired_change(
    before: Column,
    after: Column,
    alpha: float,
    limits: Ends = ANYWHERE,
    trainings: tuple[int, int] = (1, 1),
) -> tuple[float, float, float]:
    """The interval of mean(after) - mean(before), and its p, with game i paired to game i.

    A game that is NaN or missing on one side still counts on the other. The interval holds both
    Student's, for small samples, and Gaffke's, for a change that comes from a few rare games.
    Where a side was played by several `trainings` in turn, it allows for their luck too.
    """
    sides = np.full((2, max(len(before), len(after)) + 2), np.nan)
    sides[0, : len(before)], sides[1, : len(after)] = before, after
    counts = (~np.isnan(sides)).sum(axis=1)
    if counts.min() < 2:
        return -math.inf, math.inf, 1.0
    least, most = float(np.nanmin(sides)), float(np.nanmax(sides))
    if limits != ANYWHERE:
        least, most = hull(limits, (least, most))
    elif math.isclose(least, most, rel_tol=1e-12):  # the games give no scale, so take the figure's
        most = least + max(abs(least), 1.0)
    # Where the games' own span is the only guide, one seldom goes from an end to the other.
    is_seen = limits == ANYWHERE and most == np.nanmax(sides)
    changes, unseen = _changes(sides[:, :-2], (most - least) / (2 if is_seen else 1))
    # Two made-up pairs, one at each extreme: for shares, that is Bonett and Price's interval.
    sides[:, -2:] = [[least, most], [most, least]]
    means = np.nanmean(sides, axis=1)
    sides -= means[:, None]
    sides /= np.sqrt((counts + 2.0) * (counts + 1.0))[:, None]
    np.nan_to_num(sides, copy=False)
    error = float(np.sqrt(np.square(sides[1] - sides[0]).sum()))
    gap, freedom = float(means[1] - means[0]), int(counts.min()) - 1
    reach = critical_t(alpha, freedom) * error
    ends = hull((gap - reach, gap + reach), changes.reweighted(unseen, alpha))
    p = max(two_sided_p(gap, error, freedom), changes.reweighted_p(unseen))
    if scatter := scatter_of_change(before, after, trainings):
        p = max(p, two_sided_p(changes.mean, *scatter))
    return *covering(ends, changes.mean, scatter, alpha), p


def _changes(sides: Column, span: float) -> tuple[Sample, Ends]:
    """What each pair adds to the change, and what an unseen one might: `span` either way."""
    present = ~np.isnan(sides)
    means, is_played = np.nanmean(sides, axis=1), present.any(axis=0)
    weights = is_played.sum() / present.sum(axis=1)
    before, after = np.nan_to_num((sides - means[:, None]) * weights[:, None], copy=False)
    sample = Sample.of((after - before)[is_played] + (means[1] - means[0]))
    far = span * float(weights.max())
    # However the games moved, an unseen one may have moved by more, or the other way.
    unseen = hull((-far, far), (sample.mean - far, sample.mean + far), (sample.least, sample.most))
    return sample, unseen
