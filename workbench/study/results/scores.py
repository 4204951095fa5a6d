"""The figures of a game that ends with a score: each seat's score, margin and place."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from workbench.study.provenance import WINNING_MARGIN, Provenance, score_columns
from workbench.study.results.ledger import Column
from workbench.study.results.outcome import Figure, Group
from workbench.study.stats.intervals import ANYWHERE, Ends


def merit(about: Provenance, scores: Column) -> Column:
    """The scores, turned so that higher is better."""
    return 0.0 - scores if about.best_score == "lowest" else scores


def _against_rivals(about: Provenance, scores: Column) -> Iterator[tuple[Column, Column]]:
    """Each seat's margin and place. A team counts once, with the best score among its seats."""
    merits, teams = merit(about, scores), about.teams
    best = {team: merits[:, list(team)].max(axis=1) for team in teams}
    for seat, own in enumerate(merits.T):
        rivals = np.array([best[team] for team in teams if seat not in team])
        yield own - rivals.max(axis=0), 1 + (rivals > own).sum(axis=0, dtype=np.int8)


def score_figures(about: Provenance, scores: Column) -> dict[str, Figure]:
    """By key. Where nobody has a rival, there are no margins or places."""
    keys = score_columns(about)
    columns: dict[Group, list[Column]] = {"scores": list(scores.T)}
    if WINNING_MARGIN in keys:
        columns["margins"], columns["places"] = map(
            list, zip(*_against_rivals(about, scores), strict=True)
        )
    figures = {
        f"{group[:-1]}_{seat}": Figure(group, f"{group[:-1].title()}: {name}", False, values)
        for group, by_seat in columns.items()
        for seat, (name, values) in enumerate(zip(about.seat_names, by_seat, strict=False))
    }
    if WINNING_MARGIN in keys:
        widest = np.max(columns["margins"], axis=0)
        figures[WINNING_MARGIN] = Figure("closeness", "Winning margin", False, widest)
    return figures


def limits_of(about: Provenance, figure: Figure) -> Ends:
    return (1, len(about.teams)) if figure.group == "places" else ANYWHERE
