"""The figures that a study can be asked about: those of `Results`, and the gap between seats."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from workbench.engine.errors import unknown
from workbench.study.difference import Difference, paired_change, within_reach
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.ledger import Column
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
        return largest_gap(results.outcomes.winners, "Gap between seats", results, alpha)
    if key not in results.figures:
        return Estimate(math.nan, math.nan, math.nan)
    _, label, is_share, values = results.figures[key]
    return estimate_mean(values, label, is_share=is_share, source=results.about, alpha=alpha)


def largest_gap(won: Column, name: str, results: Results, alpha: float) -> Estimate:
    """The best win rate less the worst. Every pair's interval holds at once, so this one does."""
    games, sides = won.shape
    if not games or sides < 2:
        return Estimate(math.nan, math.nan, math.nan, 0, name, True)
    pairs = list(combinations(range(sides), 2))
    ends = [paired_change(won[:, a], won[:, b], alpha / len(pairs))[:2] for a, b in pairs]
    low = max(max(least, -most, 0.0) for least, most in ends)
    high = min(1.0, max(max(-least, most) for least, most in ends))
    rates = won.mean(axis=0)
    lead = won[:, rates.argmax()].astype(float) - won[:, np.argsort(-rates, kind="stable")[-1]]
    gap, spread = float(lead.mean()), float(lead.std())
    return Estimate(gap, low, high, games, name, True, spread, False, results.about, alpha)


def change_in(before: Results, after: Results, key: str, alpha: float) -> Difference:
    """How far a figure moved between two sets of games on the same seeds."""
    sides = measure(before, key), measure(after, key)
    if key in before.figures:
        low, high, p = paired_change(before.figures[key].values, after.figures[key].values, alpha)
    else:  # a gap is no mean of games, so take the widest change that both intervals allow
        old, new = measure(before, key, alpha / 2), measure(after, key, alpha / 2)
        low, high, p = new.low - old.high, new.high - old.low, math.nan
    return Difference(*sides, *within_reach(low, high, is_share=sides[0].is_share), p)
