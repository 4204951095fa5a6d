"""The columns behind the charts of one set of results, or of two side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine.drawing.palette import SEAT_COLOURS, seat_mark
from workbench.study.results.outcome import Way, all_ways, seat_ways, ways, won_by_way
from workbench.study.results.results import Results
from workbench.study.stats.digits import percent_text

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


class Axes(NamedTuple):
    """The rows of the charts: those of every series, so that each one's shares add up."""

    ways: tuple[Way, ...]
    win_rows: tuple[str, ...]
    endings: tuple[str, ...]
    length_unit: str

    @classmethod
    def of(cls, series: Sequence[Results]) -> Axes:
        abouts = [results.about for results in series]
        rows = all_ways(abouts)
        seats = [way for about in abouts for way in seat_ways(about)]
        labels = []
        for row in rows:
            names = (way.name for about in abouts for way in ways(about) if way.key == row.key)
            mark = f"{seat_mark(row.place or 0)} " if row in seats else ""
            labels.append(mark + " / ".join(dict.fromkeys(names)))
        endings = dict.fromkeys(ending for about in abouts for ending in about.endings)
        return cls(tuple(rows), tuple(labels), tuple(endings), abouts[0].length_unit)

    @property
    def ending_rows(self) -> list[str]:
        return [ending.replace("_", " ") for ending in self.endings]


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
        self.axes = Axes.of(series)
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
        for row, way in enumerate(axes.ways):
            self.add_bar("wins", row, way.key, way_colour(way))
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
                text=percent_text(share.value),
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
                    tip=f"{span} {self.results.about.length_unit}: {percent_text(share)} of games",
                )

    def add_games(self) -> None:
        about, games = self.results.about, self.results.outcomes
        shown, every_way = notable_games(self.results), ways(about)
        came_out = np.column_stack(won_by_way(about, games.winners[shown], games.ending[shown]))
        for game, flags in zip(shown, came_out, strict=True):
            ending, length = about.endings[games.ending[game]], int(games.length[game])
            its_ways = [every_way[at] for at in np.flatnonzero(flags)]
            place, told = its_ways[0].place, " & ".join(way.name for way in its_ways)
            if about.outcome == "won-lost":
                told = told.lower()
            else:
                told = f"won by {'nobody' if place is None else told}"
            scatter = (game * 0.618034 % 1 - 0.5) * self.height * 0.85  # even, and never moving
            self.add(
                "games",
                length=length,
                row=self.axes.endings.index(ending) + self.offset + scatter,
                marker="circle_x" if place is None else MARKERS[place % len(MARKERS)],
                colour=way_colour(its_ways[0]),
                alpha=0 if self.index else 0.75,
                series=self.index,
                game=game,
                tip=f"Game {game}: {told} in {length} {about.length_unit}",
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


def way_colour(way: Way) -> str:
    return NEUTRAL if way.place is None else SEAT_COLOURS[way.place % len(SEAT_COLOURS)]
