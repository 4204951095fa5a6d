"""The columns behind the charts of one set of results, or of two side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.palette import SEAT_COLOURS, seat_mark
from workbench.study.provenance import Provenance
from workbench.study.results import Results

Columns = dict[str, list[Any]]

NEUTRAL = "#8a8f98"
ACCENT = "#8a68dc"
MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle", "plus", "hex", "star")
MOST_BINS = 30
FIRST_DOTS = 250
EXTREME_DOTS = 5

_BAR_COLUMNS = ("row", "value", "low", "high", "height", "text", "tip")
_LOOK_COLUMNS = ("colour", "alpha", "hatch")
COLUMNS = {
    "wins": (*_BAR_COLUMNS, *_LOOK_COLUMNS),
    "endings": (*_BAR_COLUMNS, *_LOOK_COLUMNS),
    "lengths": ("left", "right", "share", "tip", *_LOOK_COLUMNS),
    "games": ("length", "row", "marker", "colour", "alpha", "series", "game", "tip"),
}


def win_rows(about: Provenance) -> list[str]:
    return [f"{seat_mark(seat)} {name}" for seat, name in enumerate(about.seat_names)] + ["Draw"]


def ending_rows(about: Provenance) -> list[str]:
    return [ending.replace("_", " ") for ending in about.endings]


def chart_data(series: Sequence[Results]) -> dict[str, Columns]:
    """Columns by source name. The first series is drawn solid, and a second hatched beside it."""
    data: dict[str, Columns] = {
        name: {column: [] for column in columns} for name, columns in COLUMNS.items()
    }
    if not series or not series[0].games:
        return data
    edges = _bin_edges([results for results in series if results.games])
    for index, results in enumerate(series):
        if results.games:
            lane = _Lane(data, series, index)
            lane.add_shares()
            lane.add_lengths(edges)
            lane.add_games()
    return data


class _Lane:
    """Adds one series to the columns, in its own strip of each row."""

    def __init__(self, data: dict[str, Columns], series: Sequence[Results], index: int) -> None:
        self.data, self.index, self.results = data, index, series[index]
        self.axes = series[0].about
        self.height = 0.76 / len(series)
        self.offset = self.height * (index - (len(series) - 1) / 2)
        self.alpha = 0.08 if index else 0.9
        self.hatch = "/" if index else " "

    def add(self, source: str, **row: object) -> None:
        row = {"alpha": self.alpha, "hatch": self.hatch} | row
        for column, values in self.data[source].items():
            values.append(row[column])

    def add_shares(self) -> None:
        axes = self.axes
        for seat in range(len(axes.seat_names)):
            self.add_bar("wins", seat, f"won_{seat}", _colour(seat))
        self.add_bar("wins", len(axes.seat_names), "draws", NEUTRAL)
        for row, ending in enumerate(axes.endings):
            self.add_bar("endings", row, f"ending_{ending}", NEUTRAL if self.index else ACCENT)

    def add_bar(self, source: str, row: int, key: str, colour: str) -> None:
        if (share := self.results.estimates.get(key)) is not None:
            self.add(
                source,
                row=row + self.offset,
                value=share.value,
                low=share.low,
                high=share.high,
                height=self.height * 0.92,
                colour=colour,
                text=f"{share.value:.0%}",
                tip=f"{share.name}: {share}",
            )

    def add_lengths(self, edges: NDArray[np.int64]) -> None:
        counts, _ = np.histogram(self.results.outcomes.length, edges - 0.5)
        for low, high, count in zip(edges.tolist(), edges[1:].tolist(), counts, strict=False):
            share = float(count) / self.results.games
            span = str(low) if high == low + 1 else f"{low} to {high - 1}"
            if count:
                self.add(
                    "lengths",
                    left=low - 0.5,
                    right=high - 0.5,
                    share=share,
                    colour=NEUTRAL if self.index else ACCENT,
                    tip=f"{span} {self.results.about.length_unit}: {share:.1%} of games",
                )

    def add_games(self) -> None:
        about, games = self.results.about, self.results.outcomes
        for game in notable_games(self.results):
            ending, length = about.endings[games.ending[game]], int(games.length[game])
            if ending not in self.axes.endings:
                continue
            winners = np.flatnonzero(games.winners[game]).tolist()
            who = " & ".join(about.seat_names[seat] for seat in winners) or "nobody"
            scatter = (game * 0.618034 % 1 - 0.5) * self.height * 0.85  # even, and never moving
            self.add(
                "games",
                length=length,
                row=self.axes.endings.index(ending) + self.offset + scatter,
                marker=MARKERS[winners[0] % len(MARKERS)] if winners else "circle_x",
                colour=_colour(winners[0]) if winners else NEUTRAL,
                alpha=0 if self.index else 0.75,
                series=self.index,
                game=game,
                tip=f"Game {game}: won by {who} in {length} {about.length_unit}",
            )


def notable_games(results: Results) -> list[int]:
    """The first games, and the shortest and longest with each ending, however rare it is."""
    games = results.outcomes
    chosen = set(range(min(FIRST_DOTS, results.games)))
    for ending in range(len(results.about.endings)):
        members = np.flatnonzero(games.ending == ending)
        by_length = members[np.argsort(games.length[members], kind="stable")].tolist()
        chosen.update(by_length[:EXTREME_DOTS], by_length[-EXTREME_DOTS:])
    return sorted(chosen)


def _bin_edges(series: Sequence[Results]) -> NDArray[np.int64]:
    low = min(int(results.outcomes.length.min()) for results in series)
    high = max(int(results.outcomes.length.max()) for results in series)
    width = math.ceil((high - low + 1) / MOST_BINS)
    if width > 1:  # whole rounds, or bins would differ in how many turns of each seat they hold
        seats = len(series[0].about.seat_names)
        width = math.ceil(width / seats) * seats
    return np.arange(low, high + width + 1, width, dtype=np.int64)


def _colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]
