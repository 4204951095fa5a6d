"""What a study has to say, as plain data: sentences, charts and example games.

A terminal shows it as text, and ui/pages/study_html.py draws it for notebooks, the lab and reports.
"""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.engine.match import Match
from workbench.study.estimate import Estimate
from workbench.study.text import text_table

Status = Literal["", "fine", "note", "problem"]
WIDTH = 100


class _Printable(ABC):
    title: str

    @abstractmethod
    def text(self) -> str:
        """Its figures as a table."""

    def __repr__(self) -> str:
        return f"{self.title}\n{self.text()}"


@dataclass(frozen=True, repr=False)
class Bars(_Printable):
    """Estimates side by side. Bars grow from `origin`; `band` shades a wanted range."""

    title: str
    estimates: Mapping[str, Estimate]
    origin: float = 0.0
    signed: bool = False
    band: tuple[float, float] | None = None

    def text(self) -> str:
        rows = [
            (label, figure.signed_text if self.signed else repr(figure))
            for label, figure in self.estimates.items()
        ]
        return text_table(rows, "<<") if rows else ""


@dataclass(frozen=True, repr=False)
class Curves(_Printable):
    """Figures along an axis. `marked` is the step at which the rules now stand."""

    title: str
    axis: str
    steps: Sequence[object]
    series: Mapping[str, Sequence[Estimate | None]]
    marked: int | None = None
    level: float | None = None
    even: bool = False
    """Whether steps are evenly spaced, whatever their numbers."""
    is_fan: bool = False
    """Whether the series are ranges of games around one median, and not intervals."""
    mark: str = "The rules as they are now are dashed."

    def text(self) -> str:
        rows = [(self.axis, *self.series)]
        for at, step in enumerate(self.steps):
            rows.append((value_text(step), *(cell_text(line[at]) for line in self.series.values())))
        return text_table(rows, "<" * len(rows[0]))


@dataclass(frozen=True, repr=False)
class Grid(_Printable):
    """A heat map. With a `centre`, its colours diverge from that value."""

    title: str
    row_axis: str
    column_axis: str
    rows: Sequence[object]
    columns: Sequence[object]
    cells: Sequence[Sequence[Estimate | None]]
    centre: float | None = None
    marked: tuple[int, int] | None = None

    def text(self) -> str:
        corner = " \\ ".join(filter(None, [self.row_axis, self.column_axis]))
        lines = [(corner, *map(value_text, self.columns))]
        for label, row in zip(self.rows, self.cells, strict=True):
            lines.append((value_text(label), *map(cell_text, row)))
        return text_table(lines, "<" * len(lines[0]))


@dataclass(frozen=True, repr=False)
class Scatter(_Printable):
    """Named figures against a number, about a line. `outliers` says what is odd about some."""

    title: str
    x_axis: str
    y_axis: str
    points: Mapping[str, tuple[float, Estimate]]
    outliers: Mapping[str, str]
    slope: float
    """Of the line, which runs through zero."""
    band: Callable[[float], tuple[float, float]]

    def text(self) -> str:
        rows = [("", self.x_axis, self.y_axis, "On the line")]
        for name in self.outliers:
            x, figure = self.points[name]
            usual = figure.show(self.slope * x, signed=True)
            rows.append((name, value_text(x), figure.signed_text, usual))
        return text_table(rows, "<<<<") if self.outliers else "No outliers."


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        return text_table([self.header, *self.rows], "<" * len(self.header))


Chart = Bars | Curves | Grid | Scatter | Table


@dataclass(frozen=True)
class Example:
    caption: str
    replay: Callable[[], Match]
    step: int | None = None
    """The moves after which it opens; by default, all."""


@dataclass(frozen=True)
class Section:
    heading: str = ""
    text: str = ""
    charts: Sequence[Chart] = ()
    status: Status = ""
    example: Example | None = None
    code: str = ""
    folded: bool = False
    """Whether it is detail, which a terminal leaves out and a page hides until it is asked for."""


@dataclass(frozen=True)
class Page:
    title: str
    basis: str
    """The games, bots and seed behind it."""
    sections: Sequence[Section]
    as_cards: bool = False
    """Whether its sections are many and small. A terminal then shows only their sentences."""
    notes: Sequence[str] = ()
    """What to bear in mind about the trained bots that played."""


class Study(ABC):
    """What every study returns. `wb.answer` takes its verdict, and `wb.expect` its estimates."""

    complete: bool
    """False if it was interrupted."""

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The main finding, in a sentence or a few."""

    @property
    @abstractmethod
    def estimates(self) -> dict[str, Estimate]:
        """Its figures, by label."""

    @abstractmethod
    def _page(self) -> Page: ...

    def __repr__(self) -> str:
        page = self._page()
        stopped = "" if self.complete else " (stopped early)"
        heading = "\n".join([page.title + stopped, page.basis, *page.notes])
        parts = [heading, textwrap.fill(self.verdict, WIDTH)]
        for section in page.sections:
            if section.folded:
                continue
            heading = section.heading + f" [{section.status}]" * bool(section.status)
            lines = [heading, textwrap.fill(section.text, WIDTH), section.code]
            for chart in () if page.as_cards else section.charts:
                lines += [f"{chart.title}:", textwrap.indent(chart.text(), "  ")]
            parts.append("\n".join(filter(None, lines)))
        return "\n\n".join(filter(None, parts))


def value_text(value: object) -> str:
    """A rule's value in a few characters."""
    if isinstance(value, bool):
        return "on" if value else "off"
    text = f"{value:g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= 30 else text[:29] + "…"


def cell_text(figure: Estimate | None) -> str:
    if figure is None or not figure.games:
        return "-"
    return figure.brief if figure.low == figure.high else repr(figure)
