"""The figures that a study can be asked about: those of `Results`, and the gap between seats."""

from __future__ import annotations

import math
from functools import partial
from itertools import combinations

import numpy as np

from workbench.engine.errors import unknown
from workbench.study.difference import Difference, paired_change, within_reach
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.intervals import ANYWHERE, SHARES, Ends, Sample
from workbench.study.ledger import Column
from workbench.study.provenance import Provenance
from workbench.study.results import Results

SEAT_GAP = "seat_gap"


def figure_key(results: Results, name: object) -> str:
    """The key of a figure, from its key or from what a designer would call it."""
    about = results.about
    keys = [*results.figures, *[SEAT_GAP] * (len(about.seat_names) > 1)]
    if name in keys:
        return str(name)
    known = {ending: f"ending_{ending}" for ending in about.endings}
    known |= {seat: f"won_{number}" for number, seat in enumerate(about.seat_names)}
    known |= {about.length_unit: "length"}
    known |= dict.fromkeys(("wins", "win rate") * (len(about.seat_names) == 1), "won_0")
    known |= {figure.label: key for key, figure in results.figures.items()}
    known |= {key: key for key in keys}
    plain = {_plain(text): key for text, key in known.items()}
    if _plain(name) not in plain:
        raise unknown("figure", name, keys)
    return plain[_plain(name)]


def _plain(name: object) -> str:
    return " ".join(str(name).replace("_", " ").lower().split())


def measure(results: Results, key: str, alpha: float | None = None) -> Estimate:
    """One figure. It has no games if this variant lacks it, as with a seat that is not there."""
    alpha = alpha or results.alpha
    if key == SEAT_GAP and key not in results.figures:
        return largest_gap(results.outcomes.winners, "Gap between seats", alpha, results.about)
    if key not in results.figures:
        return Estimate(math.nan, math.nan, math.nan)
    _, label, is_share, values = results.figures[key]
    return estimate_mean(
        values, label, is_share=is_share, source=results.about, alpha=alpha, key=key
    )


def largest_gap(won: Column, name: str, alpha: float, source: Provenance | None = None) -> Estimate:
    """The best win rate less the worst. Every pair's interval holds at once, so this one does."""
    games, sides = won.shape
    if not games or sides < 2:
        return Estimate(math.nan, math.nan, math.nan, 0, name, True)
    pairs = [
        Sample.of(won[:, a].astype(np.int8) - won[:, b]) for a, b in combinations(range(sides), 2)
    ]
    widest, bounds = max(pairs, key=lambda pair: abs(pair.mean)), partial(_gap_interval, pairs)
    about = name, True, math.sqrt(widest.squares / games), False, source, alpha
    return Estimate(abs(widest.mean), *bounds(alpha), games, *about, basis=bounds)


def _gap_interval(pairs: list[Sample], alpha: float) -> Ends:
    ends = [pair.reweighted((-1, 1), alpha / len(pairs)) for pair in pairs]
    return max(max(low, -high, 0.0) for low, high in ends), max(
        max(-low, high) for low, high in ends
    )


def change_in(before: Results, after: Results, key: str, alpha: float) -> Difference:
    """How far a figure moved between two sets of games on the same seeds."""
    sides = measure(before, key), measure(after, key)
    if key in before.figures:
        values = before.figures[key].values, after.figures[key].values
        low, high, p = paired_change(*values, alpha, SHARES if sides[1].is_share else ANYWHERE)
    else:  # a gap is no mean of games, so take the widest change that both intervals allow
        old, new = measure(before, key, alpha / 2), measure(after, key, alpha / 2)
        low, high, p = new.low - old.high, new.high - old.low, math.nan
    return Difference(*sides, *within_reach(low, high, is_share=sides[0].is_share), p)
