"""The figures that every game has, led by what it counts as its outcome."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, get_args

import numpy as np

from workbench.study.estimate import Estimate
from workbench.study.provenance import Provenance
from workbench.study.results.ledger import Column

Group = Literal[
    "outcome", "seats", "scores", "margins", "places", "closeness", "endings", "length", "metrics"
]
GROUPS: tuple[Group, ...] = get_args(Group)
"""In the order in which they are shown."""


class Figure(NamedTuple):
    """One thing that is measured in every game. "seats" are win rates that are not the outcome."""

    group: Group
    label: str
    is_share: bool
    values: Column


class Way(NamedTuple):
    """One way in which a game comes out."""

    key: str
    name: str
    label: str
    place: int | None
    """Its place among the seats or the sides, which sets its colour. None if nobody wins."""


def ways(about: Provenance) -> list[Way]:
    """Between them they cover every game. The last is that nobody wins."""
    draws = Way("draws", "Draw", "Draws", None)
    if about.outcome == "seats":
        return [*seat_ways(about), draws]

    def free(key: str) -> str:
        return f"outcome_{key}" if key in about.metrics else key

    if about.outcome == "won-lost":
        won = "won_0" if len(about.seat_names) == 1 else free("won")
        return [Way(won, "Won", "Games won", 0), Way(free("lost"), "Lost", "Games lost", None)]
    sides = (
        Way(free(s.key), s.name, f"{s.name} {'win' if s.name.endswith('s') else 'wins'}", place)
        for place, s in enumerate(about.outcome)
    )
    return [*sides, draws]


def seat_ways(about: Provenance) -> list[Way]:
    return [Way(f"won_{n}", name, f"{name} wins", n) for n, name in enumerate(about.seat_names)]


def won_by_way(about: Provenance, winners: Column, ending: Column) -> list[Column]:
    """For each of `ways`, the games that came out so."""
    wins: list[Column]
    if about.outcome == "won-lost":
        wins = [np.asarray(winners.any(axis=1))]
    elif about.outcome == "seats":
        wins = list(winners.T)
    else:
        wins = [
            winners[:, list(side.seats)].any(axis=1)
            | np.isin(ending, [about.endings.index(name) for name in side.endings])
            for side in about.outcome
        ]
    return [*wins, ~np.logical_or.reduce(wins)]


def common_figures(
    about: Provenance, winners: Column, ending: Column, length: Column
) -> dict[str, Figure]:
    """The outcome, each seat's wins, the endings and the length, by key."""
    figures = {
        way.key: Figure("outcome", way.label, True, games)
        for way, games in zip(ways(about), won_by_way(about, winners, ending), strict=True)
    }
    for way, won in zip(seat_ways(about), winners.T, strict=True):
        figures.setdefault(way.key, Figure("seats", way.label, True, won))
    for index, name in enumerate(about.endings):
        figures[f"ending_{name}"] = Figure("endings", f"Ending: {name}", True, ending == index)
    return figures | {"length": Figure("length", f"Length ({about.length_unit})", False, length)}


def all_ways(abouts: Iterable[Provenance]) -> list[Way]:
    """Those of several variants together, such as of tables of two and of three."""
    found: dict[str, Way] = {}
    for about in abouts:
        for way in ways(about):
            found.setdefault(way.key, way)
    return sorted(found.values(), key=lambda way: way.place is None)


def outcome_text(about: Provenance, estimates: Mapping[str, Estimate]) -> str:
    """Such as "Rebels win 67% (64% to 70%); Spies win 33% (30% to 36%)"."""
    shown = (way for way in ways(about) if way.key != "draws" or estimates[way.key].value)
    return "; ".join(f"{way.label} {estimates[way.key]}" for way in shown)
