"""The columns behind the charts of one set of results, or of two side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine.drawing.palette import SEAT_COLOURS, seat_mark
from workbench.engine.outcome import score_text
from workbench.study.provenance import WINNING_MARGIN, score_columns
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
BY_SEAT = ("scores", "margins", "places")

_BAR_COLUMNS = ("row", "value", "low", "high", "text_at", "height", "text", "tip")
_LOOK_COLUMNS = ("colour", "alpha", "hatch")
COLUMNS = {
    "wins": (*_BAR_COLUMNS, *_LOOK_COLUMNS),
    "endings": (*_BAR_COLUMNS, *_LOOK_COLUMNS),
    "lengths": ("left", "right", "share", "tip", *_LOOK_COLUMNS),
    **dict.fromkeys(BY_SEAT, (*_BAR_COLUMNS, *_LOOK_COLUMNS)),
    "spread": ("left", "right", "share", "tip", *_LOOK_COLUMNS),
    "games": ("length", "row", "marker", "colour", "alpha", "series", "game", "tip"),
}


class Axes(NamedTuple):
    """The rows of the charts: those of every series, so that each one's shares add up."""

    ways: tuple[Way, ...]
    win_rows: tuple[str, ...]
    endings: tuple[str, ...]
    length_unit: str
    best_score: str | None
    score_rows: tuple[str, ...]
    teams: int
    """The most that compete on score."""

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
        scored = [about for about in abouts if about.best_score]
        seat_names = zip_longest(*(about.seat_names for about in scored))
        return cls(
            tuple(rows),
            tuple(labels),
            tuple(endings),
            abouts[0].length_unit,
            best_score=scored[0].best_score if scored else None,
            score_rows=tuple(
                f"{seat_mark(seat)} {' / '.join(dict.fromkeys(filter(None, names)))}"
                for seat, names in enumerate(seat_names)
            ),
            teams=max((len(about.teams) for about in scored), default=0),
        )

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
    has_rivals = Axes.of(series).teams > 1
    spreads = [_spread(results, has_rivals=has_rivals) for results in series]
    spread_edges = _spread_edges(np.concatenate(spreads))
    for index, results in enumerate(series):
        if results.games:
            lane = _Lane(data, series, index)
            lane.add_shares()
            lane.add_lengths(edges)
            lane.add_games()
            lane.add_scores()
            lane.add_spread(spreads[index], spread_edges)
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
        if (figure := self.results.estimates.get(key)) is not None:
            has_ends = math.isfinite(figure.high - figure.low)
            self.add(
                source,
                row=row + self.offset,
                value=figure.value,
                low=figure.low if has_ends else figure.value,
                high=figure.high if has_ends else figure.value,
                text_at=max(figure.high if has_ends else figure.value, 0),
                height=self.height * 0.92,
                colour=colour,
                text=percent_text(figure.value) if figure.is_share else figure.brief,
                tip=f"{figure.name}: {figure}",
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

    def add_scores(self) -> None:
        about = self.results.about
        for group, (seat, way) in product(BY_SEAT, enumerate(seat_ways(about))):
            if (key := f"{group[:-1]}_{seat}") in score_columns(about):
                self.add_bar(group, seat, key, way_colour(way))

    def add_spread(self, values: NDArray[Any], edges: NDArray[Any]) -> None:
        bins = np.digitize(values, edges[1:-1])
        for at in np.unique(bins):
            inside = values[bins == at]
            share, ends = len(inside) / len(values), (inside.min(), inside.max())
            self.add(
                "spread",
                left=float(edges[at]),
                right=float(edges[at + 1]),
                share=share,
                colour=NEUTRAL if self.index else ACCENT,
                tip=f"{' to '.join(dict.fromkeys(map(score_text, ends)))}: {percent_text(share)}",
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


def _spread(results: Results, *, has_rivals: bool) -> NDArray[Any]:
    """Each game's winning margin, or where nobody has a rival, its mean score."""
    if WINNING_MARGIN in score_columns(results.about):
        return results.figures[WINNING_MARGIN].values
    is_shown = results.about.best_score and not has_rivals
    return results.outcomes.scores.mean(axis=1) if is_shown else np.empty(0)


def _spread_edges(values: NDArray[Any]) -> NDArray[Any]:
    if not len(values) or (values % 1).any():
        return np.histogram_bin_edges(values, MOST_BINS)
    low, high = values.min(), values.max()
    width = math.ceil((high - low + 1) / MOST_BINS)
    return np.asarray(low - 0.5 + width * np.arange((high - low) // width + 2))


def way_colour(way: Way) -> str:
    return NEUTRAL if way.place is None else SEAT_COLOURS[way.place % len(SEAT_COLOURS)]
