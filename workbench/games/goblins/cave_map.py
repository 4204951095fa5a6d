"""The drawn lair, with its symbols and legend: on the sheet, and in the export."""

from collections.abc import Mapping
from dataclasses import dataclass

import workbench as wb
from workbench.games.goblins.state import State
from workbench.games.goblins.survey import TRAP, Cell, Survey, noise, survey
from workbench.games.goblins.terms import DICE, Feature, key_of, site_name, word

WATER, OCHRE = "#3f9bd1", "#b07c00"
_STROKES: dict[int, list[list[wb.Point]]] = {
    Feature.NARROWS: [[(-3, -3), (-1, 0), (-3, 3)], [(3, -3), (1, 0), (3, 3)]],
    Feature.ALCOVE: [[(-2.5, 3), (-2.5, -1), (0, -3), (2.5, -1), (2.5, 3)]],
    Feature.SLOPE: [[(-3, 2.5), (3, 2.5), (3, -2), (-3, 2.5)]],
    Feature.STEEP_SLOPE: [[(-3, 3), (-3, 1), (-1, 1), (-1, -1), (1, -1), (1, -3), (3, -3)]],
    Feature.FLOWSTONE: [[(-1, -3.5), (1.5, -1), (-1.5, 1), (1, 3.5)]],
    Feature.TWIST: [[(-3, 3), (3, 3), (3, -3), (-3, -3), (-3, 0.5), (0.5, 0.5)]],
}


@dataclass(frozen=True)
class Frame:
    """Where the grid lies in a picture."""

    left: float
    top: float
    square: float

    def at(self, x: float, y: float) -> wb.Point:
        """The middle of a cell."""
        return self.left + (x + 0.5) * self.square, self.top + (y + 0.5) * self.square


def mark_name(what: int) -> str:
    return "trap" if what == TRAP else word(Feature(what))


def symbol(picture: wb.Scene, at: wb.Point, size: float, what: int) -> None:
    (x, y), unit = at, size / 10
    if what in _STROKES:
        ink = OCHRE if what == Feature.FLOWSTONE else "ink"
        for stroke in _STROKES[what]:
            points = [(x + a * unit, y + b * unit) for a, b in stroke]
            picture.line(points, stroke=ink, stroke_width=1.4)
    elif what == Feature.BOULDERS:
        for a, b, radius in ((-2, 1.6, 1.6), (1.8, 1.8, 1.2), (0.3, -1.7, 1.8)):
            picture.circle(x + a * unit, y + b * unit, radius * unit, fill="wall")
    elif what == Feature.HOLE:
        picture.circle(x, y, 3.2 * unit, fill="ink")
    elif what == TRAP:
        picture.rect(x - 4 * unit, y - 4 * unit, 8 * unit, 8 * unit, fill="bad")
        picture.text(x, y, "T", size=7 * unit, bold=True, fill="paper")
    elif what == Feature.EXIT:
        corners = [(x - 4 * unit, y + 3 * unit), (x + 4 * unit, y + 3 * unit), (x, y - 4 * unit)]
        picture.polygon(corners, fill="good")
    elif what >= Feature.SMALL_WATER:
        picture.circle(x, y, (3 + what - Feature.SMALL_WATER) * unit, fill=WATER)
        wave = [(x + a * unit, y + (-1) ** a * unit) for a in (-2, -1, 0, 1, 2)]
        picture.line(wave, stroke="white", stroke_width=1, curved=True)


def rock(
    picture: wb.Scene, box: tuple[float, float, float, float], extent: tuple[int, int, int, int]
) -> Frame:
    """Fill a box with gridded rock, scaled so that the extent fits in its middle."""
    (x, y, width, height), (left, top, across, down) = box, extent
    square = min(width / across, height / down, width / 18)
    frame = Frame(
        x + (width - across * square) / 2 - left * square,
        y + (height - down * square) / 2 - top * square,
        square,
    )
    picture.rect(x, y, width, height, fill="shade", stroke="line", corner=4)
    faint: wb.Style = {"stroke": "line", "stroke_width": 0.5, "opacity": 0.7}
    for number in range(int(width / square) + 1):
        if (at := (frame.left - x) % square + number * square) < width:
            picture.line([(x + at, y), (x + at, y + height)], **faint)
    for number in range(int(height / square) + 1):
        if (at := (frame.top - y) % square + number * square) < height:
            picture.line([(x, y + at), (x + width, y + at)], **faint)
    return frame


def _outline(cell: Cell, floor: set[Cell], frame: Frame) -> list[wb.Point]:
    """A square of floor. Its walls are rough, and its neighbours agree on where they run."""
    points = []
    for a, b in ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)):
        x, y = cell[0] + a / 2, cell[1] + b / 2
        sharing = {(cell[0] + i, cell[1] + j) for i in (0, a) for j in (0, b)}
        if rocks := sharing - floor:
            # Corners of rock are worn away, and corners of floor are rounded off.
            pull = {1: 0.1, 2: 0.03, 3: -0.08}[len(rocks)] + 0.1 * noise(x, y)
            x += pull * sum(2 * (i - x) for i, _ in rocks) + 0.1 * (noise(y, x) - 0.5)
            y += pull * sum(2 * (j - cell[1] - b / 2) for _, j in rocks)
        points.append(frame.at(x, y))
    return points


def draw_lair(
    picture: wb.Scene,
    s: State,
    box: tuple[float, float, float, float],
    clicks: Mapping[int, wb.Style] | None = None,
) -> Survey:
    plan = survey(s)
    frame = rock(picture, box, plan.bounds(1))
    floor = {cell for cells in plan.floors for cell in cells}
    outlines = {cell: _outline(cell, floor, frame) for cell in sorted(floor)}
    crawls = [[frame.at(*start), frame.at(*end)] for _, _, start, end in plan.crawls]
    for ends in crawls:
        picture.line(ends, stroke_width=0.4 * frame.square + 4)
    for outline in outlines.values():
        picture.polygon(outline, fill="ink", stroke="ink", stroke_width=4.5)
    for ends in crawls:
        picture.line(ends, stroke="paper", stroke_width=0.4 * frame.square)
    for site, cells in enumerate(plan.floors):
        has = s.works.lair[site]
        listed = ", ".join(f"{word(each)} × {has[each]}" for each in Feature if has[each])
        look: wb.Style = {"fill": "paper", "stroke": "line", "stroke_width": 0.6}
        look |= {"tip": f"{site_name(site)}: {listed}"}
        look |= (clicks or {}).get(site, {})
        for cell in cells:
            picture.polygon(outlines[cell], **look)
    for last, beyond in plan.exits.values():
        _exit(picture, frame, last, beyond)
    for mark in plan.marks:
        x, y = frame.at(*mark.cell)
        symbol(picture, (x, y), frame.square * 0.85, mark.what)
        if mark.count > 1:
            corner = frame.square * 0.4
            picture.circle(x + corner, y + corner, corner * 0.62, fill="paper")
            picture.text(x + corner, y + corner, mark.count, size=corner * 1.15, bold=True)
    for site, cells in enumerate(plan.floors):
        x, y = frame.at(*cells[0])
        fill, ink = ("ink", "paper") if site < DICE else ("gold", "black")
        picture.circle(x, y, frame.square * 0.42, fill=fill)
        picture.text(x, y, key_of(site), size=frame.square * 0.62, bold=True, fill=ink)
    return plan


def _exit(picture: wb.Scene, frame: Frame, last: Cell, beyond: Cell) -> None:
    a, b = beyond[0] - last[0], beyond[1] - last[1]
    x, y = last[0] + 0.5 * a, last[1] + 0.5 * b
    mouth = [frame.at(x - 0.3 * b, y - 0.3 * a), frame.at(x + 0.3 * b, y + 0.3 * a)]
    picture.line(mouth, stroke="paper", stroke_width=0.45 * frame.square)
    x, y = x + 0.3 * a, y + 0.3 * b
    arrow = [(x - 0.45 * b, y - 0.45 * a), (x + 0.45 * b, y + 0.45 * a), (x + 0.8 * a, y + 0.8 * b)]
    picture.polygon([frame.at(*point) for point in arrow], fill="good", tip="exit")


def legend(picture: wb.Scene, plan: Survey, x: float, y: float, width: float, size: float) -> None:
    """The symbols that this lair uses, in rows."""
    across = 0.0
    for what in [Feature.EXIT, *sorted({mark.what for mark in plan.marks})]:
        name = mark_name(what)
        needed = size * (2.4 + 0.58 * len(name))
        if across + needed > width:
            across, y = 0, y + 1.45 * size
        symbol(picture, (x + across + size * 0.6, y), size * 1.35, what)
        picture.text(x + across + size * 1.5, y, name, size=size, align="start", fill="muted")
        across += needed
