"""Where a line lies in the drawing."""

from collections.abc import Callable

from workbench.games.subversion.maps.drawing import Canvas
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import Line, State
from workbench.games.subversion.tracks import next_step
from workbench.parts.hexes import Point, opposite


def point_on(canvas: Canvas, s: State, rules: Rules, line: Line) -> Callable[[float], Point]:
    """A function that gives the point so many units along a line from its source."""
    steps = []
    cell, edge = line.source, int(line.source_edge)
    for _ in range(line.span // rules.tile_length):
        entry = opposite(edge)
        cell, edge = next_step(s, rules, cell, edge)
        steps.append((rules.cells[cell], entry, edge))

    def point(units: float) -> Point:
        if not steps:
            return canvas.towards(rules.cells[line.source], line.source_edge)
        tile = min(int(units / rules.tile_length), len(steps) - 1)
        return canvas.along(*steps[tile], units / rules.tile_length - tile)

    return point
