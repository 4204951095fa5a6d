"""The figures that a study can be asked about: those of `Results`, and the gaps in win rates."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from workbench.engine.errors import unknown
from workbench.study.estimate import Estimate
from workbench.study.page import Table
from workbench.study.provenance import Provenance, score_columns
from workbench.study.results.difference import Difference, paired_change, within_reach
from workbench.study.results.ledger import Column
from workbench.study.results.outcome import GROUPS, all_ways, seat_ways, ways
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_between
from workbench.study.stats.intervals import ANYWHERE, SHARES, Ends, Sample, clipped, covering
from workbench.study.stats.trainings import training_of

SEAT_GAP, SIDE_GAP = "seat_gap", "side_gap"
GAP_NAMES = {SEAT_GAP: "Gap between seats", SIDE_GAP: "Gap between sides"}


def gaps(about: Provenance) -> dict[str, list[str]]:
    """Each gap that the game has, with the keys of the win rates that it spans."""
    found = {SIDE_GAP: ways(about)[:-1]} if not isinstance(about.outcome, str) else {}
    found |= {SEAT_GAP: seat_ways(about)} if len(about.seat_names) > 1 else {}
    return {gap: [way.key for way in spanned] for gap, spanned in found.items()}


def figure_key(results: Results, name: object) -> str:
    """The key of a figure, from its key or from what a designer would call it."""
    about = results.about
    keys = [*results.figures, *gaps(about)]
    if name in keys:
        return str(name)
    known = {ending: f"ending_{ending}" for ending in about.endings}
    known |= {seat: f"won_{number}" for number, seat in enumerate(about.seat_names)}
    known |= {about.length_unit: "length"}
    *wins, nobody = ways(about)
    known |= {way.name: way.key for way in wins} | {"draws": nobody.key}
    if about.outcome == "won-lost":
        known |= dict.fromkeys(("wins", "win rate"), wins[0].key) | {"losses": nobody.key}
    if about.best_score and len(about.seat_names) == 1:
        known["score"] = "score_0"
    known |= {way.label: way.key for way in seat_ways(about)} | {key: key for key in keys}
    known |= {figure.label: key for key, figure in reversed(results.figures.items())}
    known = {label: key for key, label in labels_of([results]).items()} | known
    plain = {_plain(text): key for text, key in known.items()}
    if _plain(name) not in plain:
        raise unknown("figure", name, keys)
    return plain[_plain(name)]


def key_among(variants: Collection[Results], name: str) -> str:
    """Of a figure that any of the variants has."""
    if name in labels_of(variants):
        return name
    return figure_key(max(variants, key=lambda results: len(results.figures)), name)


def _plain(name: object) -> str:
    return " ".join(str(name).replace("_", " ").lower().split())


def labels_of(variants: Collection[Results]) -> dict[str, str]:
    """By key, every figure that any of them has, the outcome first."""
    keys = [way.key for way in all_ways(each.about for each in variants)]
    for group in GROUPS[1:]:
        keys += [key for each in variants for key, f in each.figures.items() if f.group == group]
    # Variants may put different sides in one seat.
    return {
        key: " / ".join(dict.fromkeys(_label(v, key) for v in variants if key in v.figures))
        for key in dict.fromkeys(keys)
    }


def _label(results: Results, key: str) -> str:
    nameless = Estimate(math.nan, math.nan, math.nan, source=results.about, key=key)
    return replace(nameless, name=results.figures[key].label).label


def main_keys(variants: Collection[Results]) -> list[str]:
    """What a brief account of them gives: the outcome, scores that are played for, the length."""
    outcome = [way.key for way in all_ways(each.about for each in variants)]
    scores = dict.fromkeys(key for each in variants for key in scores_played_for(each.about))
    return [*outcome, *scores, "length"]


def scores_played_for(about: Provenance) -> list[str]:
    """The keys of the scores, if they are what the players strive for."""
    return score_columns(about)[: len(about.seat_names)] if about.played_for == "score" else []


def outcome_table(
    title: str, rows: Sequence[tuple[Sequence[str], Results]], header: Sequence[str]
) -> Table:
    """A row for each variant: its own first cells, its outcome and its length."""
    variants = [results for _, results in rows]
    keys, labels = main_keys(variants), labels_of(variants)
    cells = [
        (*first, *(repr(measure(results, key)) if key in results.figures else "-" for key in keys))
        for first, results in rows
    ]
    return Table(title, (*header, *(labels[key] for key in keys)), cells)


def measure(results: Results, key: str, alpha: float | None = None) -> Estimate:
    """One figure. It has no games if this variant lacks it, as with a seat that is not there."""
    alpha = alpha or results.alpha
    if key not in results.figures and (spanned := gaps(results.about).get(key)):
        won = np.column_stack([results.figures[each].values for each in spanned])
        return replace(largest_gap(won, GAP_NAMES[key], alpha, results.about), key=key)
    if key not in results.figures:
        return Estimate(math.nan, math.nan, math.nan)
    return results._estimate(key, alpha)


def largest_gap(won: Column, name: str, alpha: float, source: Provenance | None = None) -> Estimate:
    """The best win rate less the worst. Every pair's interval holds at once, so this one does."""
    games, sides = won.shape
    if not games or sides < 2:
        return Estimate(math.nan, math.nan, math.nan, 0, name, True)
    training = training_of(games, source.trainings if source else 1)
    pairs = [
        Sample.of(won[:, a].astype(np.int8) - won[:, b], training=training)
        for a, b in combinations(range(sides), 2)
    ]
    widest, bounds = max(pairs, key=lambda pair: abs(pair.mean)), partial(_gap_interval, pairs)
    (low, high), spread = bounds(alpha), math.sqrt(widest.squares / games)
    gap = Estimate(abs(widest.mean), low, high, games, name, True, spread)
    return replace(gap, source=source, alpha=alpha, basis=bounds)


def _gap_interval(pairs: list[Sample], alpha: float) -> Ends:
    each = alpha / len(pairs)
    ends = [
        clipped(covering(pair.reweighted((-1, 1), each), pair.mean, pair.scatter, each), (-1, 1))
        for pair in pairs
    ]
    return max(max(low, -high, 0.0) for low, high in ends), max(
        max(-low, high) for low, high in ends
    )


def change_in(before: Results, after: Results, key: str, alpha: float) -> Difference:
    """How far a figure moved between two sets of games on the same seeds."""
    sides = measure(before, key), measure(after, key)
    if key in before.figures and key in after.figures:
        values = before.figures[key].values, after.figures[key].values
        limits = SHARES if sides[1].is_share else ANYWHERE
        trainings = before.about.trainings, after.about.trainings
        low, high, p = paired_change(*values, alpha, limits, trainings)
    else:  # a gap is no mean of games, so take the widest change that both intervals allow
        old, new = measure(before, key, alpha / 2), measure(after, key, alpha / 2)
        low, high, p = new.low - old.high, new.high - old.low, math.nan
    return Difference(
        *sides,
        *within_reach(low, high, is_share=sides[0].is_share),
        p,
        bool(untried_between(before, after)),
    )
