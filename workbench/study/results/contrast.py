"""A weighted difference among several runs on the same seeds. docs/figures.md gives the method."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.study.estimate import ALPHA, Estimate
from workbench.study.results.difference import Difference, paired_change
from workbench.study.results.ledger import Column
from workbench.study.stats.intervals import ANYWHERE, SHARES, Ends

Terms = Sequence[tuple[float, Column]]
"""Weights that sum to zero, each with one number a game."""


def contrast(terms: Terms, among: int, *, is_share: bool, trainings: int = 1) -> Estimate:
    """The weighted sum of the means. Its interval holds together with those of `among` in all."""
    games = min(len(column) for _, column in terms)
    columns = [(weight, np.asarray(column[:games], float)) for weight, column in terms if weight]
    if any(np.count_nonzero(~np.isnan(column)) < 2 for _, column in columns):
        return Estimate(math.nan, -math.inf, math.inf, is_share=is_share)
    scale = sum(weight for weight, _ in columns if weight > 0)
    before, after = (
        np.sum([abs(w) / scale * _whole(column) for w, column in columns if w * sign > 0], axis=0)
        for sign in (-1, 1)
    )

    def interval(alpha: float) -> Ends:
        limits = SHARES if is_share else ANYWHERE
        low, high, _ = paired_change(before, after, alpha / among, limits, (trainings, trainings))
        return scale * low, scale * high

    changes = scale * (after - before)
    found = Estimate(float(changes.mean()), *interval(ALPHA), games, is_share=is_share)
    return replace(found, spread=float(changes.std(ddof=1)), basis=interval)


def _whole(column: Column) -> Column:
    """With the same mean and error, but a number for every game: a ratio's linear part."""
    mean, known = np.nanmean(column), ~np.isnan(column)
    return np.asarray(mean + np.where(known, column - mean, 0) / known.mean())


def is_clear(change: Estimate) -> bool:
    return change.low > 0 or change.high < 0


def as_estimate(change: Difference) -> Estimate:
    """For a chart."""
    return replace(change.after, value=change.value, low=change.low, high=change.high, source=None)
