"""The board as a designer types it: a grid of characters, with the Exit just outside its edge."""

import re
from dataclasses import dataclass
from functools import lru_cache

import networkx as nx

from workbench.parts import squares

SMALLEST, LARGEST = 5, 15
NUMBERS = 3
MOST_PER_NUMBER = 4
MOST_OBJECTIVES = NUMBERS * MOST_PER_NUMBER
_LONGEST_TEXT = 5000
_FILLER = "-"

Square = tuple[int, int]

STANDARD = """\
. . . . . . . . .
. 3 . . 1 . . 2 .
. . . . . . . . .
. 2 . . 3 . . 1 .
. . . . . . . . .
. 1 . . 2 . . 3 .
. . . . . . . . .
. . . . . . . . .
A A A . . . B B B
- - - - E - - - -
"""

OPPOSITE_SIDES = """\
. . . . 1 . . . .
. . 2 . . . 3 . .
. . . . . . . . .
A . . 3 . 2 . . B
A . . . 1 . . . B
A . . 2 . 3 . . B
. . . . 1 . . . .
. . . . . . . . .
. . . . . . . . .
- - - - E - - - -
"""


@dataclass(frozen=True)
class Layout:
    """Squares are (x, y), x across and y up from the bottom left."""

    width: int
    height: int
    cells: dict[Square, str]
    exit: Square

    def squares(self, marks: str) -> list[Square]:
        """Those that hold one of these characters, row by row from the bottom."""
        found = [square for square, mark in self.cells.items() if mark in marks]
        return sorted(found, key=lambda square: square[::-1])

    def graph(self, diagonal: bool) -> nx.Graph:
        """The open squares and the Exit, joined where one step leads from one to another."""
        places = {*self.squares(".AB123"), self.exit}
        steps = [(1, 0), (0, 1), *[(1, 1), (1, -1)] * diagonal]
        graph = nx.Graph()
        graph.add_nodes_from(sorted(places))
        for x, y in sorted(places):
            graph.add_edges_from(
                ((x, y), (x + dx, y + dy)) for dx, dy in steps if (x + dx, y + dy) in places
            )
        return graph

    def text(self) -> str:
        """The tidy form: one space between squares, and dashes in the Exit's row or column."""
        marks = self.cells | {self.exit: "E"}
        xs, ys = (sorted({square[axis] for square in marks}) for axis in (0, 1))
        return "".join(" ".join(marks.get((x, y), _FILLER) for x in xs) + "\n" for y in ys[::-1])


@lru_cache(maxsize=64)
def parse_layout(text: str) -> Layout:
    """Raises ValueError, naming the line or the square."""
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"a layout has at most {LARGEST} x {LARGEST} squares; this is far longer")
    lines = _marks_by_line(text)
    exits = [(n, at) for n, marks in lines.items() for at, mark in marks.items() if mark == "E"]
    if len(exits) != 1:
        raise ValueError(f"it needs exactly one Exit (E) outside the edge, and has {len(exits)}")
    rows = {n: {at: m for at, m in marks.items() if m not in "E-"} for n, marks in lines.items()}
    rows = {n: row for n, row in rows.items() if row}
    width, height = _size(rows)
    cells = {
        (x, y): mark
        for y, row in enumerate(reversed(rows.values()))
        for x, mark in enumerate(row.values())
    }
    layout = Layout(width, height, cells, _exit_square(*exits[0], rows, lines, width))
    _check_contents(layout)
    return layout


def _marks_by_line(text: str) -> dict[int, dict[int, str]]:
    """Each line's characters, by the column that they are typed in."""
    lines = {}
    for number, line in enumerate(text.expandtabs().upper().splitlines(), 1):
        bare = re.sub(r"^\s*Y=-?\d+|[,;\"]", lambda label: " " * len(label[0]), line)
        if marks := {at: mark for at, mark in enumerate(bare) if not mark.isspace()}:
            lines[number] = marks
        for mark in marks.values():
            if mark not in ".#AB123E-":
                raise ValueError(
                    f"line {number} has {mark!r}; use . (open), # (wall), A and B (starts), "
                    "1, 2 and 3 (objectives) and E (the Exit)"
                )
    return lines


def _size(rows: dict[int, dict[int, str]]) -> tuple[int, int]:
    widths = [len(row) for row in rows.values()]
    width = max(widths, key=widths.count, default=0)
    for number, row in rows.items():
        if len(row) != width:
            raise ValueError(
                f"line {number} has {len(row)} squares and the others have {width} "
                "(the Exit is not a square of the grid: it stands outside the edge)"
            )
    if not (SMALLEST <= width <= LARGEST and SMALLEST <= len(rows) <= LARGEST):
        raise ValueError(f"it is {width} x {len(rows)}; a side has {SMALLEST} to {LARGEST} squares")
    return width, len(rows)


def _exit_square(
    line: int,
    at: int,
    rows: dict[int, dict[int, str]],
    lines: dict[int, dict[int, str]],
    width: int,
) -> Square:
    numbers = list(rows)
    if line in rows:
        if min(rows[line]) < at < max(rows[line]):
            raise ValueError(f"the Exit on line {line} must stand outside the edge")
        return -1 if at < min(rows[line]) else width, numbers[::-1].index(line)
    if numbers[0] < line < numbers[-1]:
        raise ValueError(f"the Exit on line {line} must stand above, below or beside the grid")
    above = line < numbers[0]
    padded = len(lines[line]) == width
    columns = list(lines[line] if padded else rows[numbers[0 if above else -1]])
    if at not in columns:
        raise ValueError(f"the Exit on line {line} is not in line with a column of squares")
    return columns.index(at), len(rows) if above else -1


def _check_contents(layout: Layout) -> None:
    for seat in "AB":
        if not layout.squares(seat):
            raise ValueError(f"it has no start square {seat}")
    counts = [len(layout.squares(number)) for number in "123"]
    if len(set(counts)) > 1 or not 1 <= counts[0] <= MOST_PER_NUMBER:
        raise ValueError(
            f"it needs as many 1s as 2s and 3s, from 1 to {MOST_PER_NUMBER} of each, "
            f"and has {counts[0]}, {counts[1]} and {counts[2]}"
        )


def check_routes(layout: Layout, diagonal: bool) -> None:
    """Every start and objective must be joined to the Exit, and not only through the Exit."""
    graph = layout.graph(diagonal)
    doorsteps = set(graph[layout.exit])
    graph.remove_node(layout.exit)
    needed = layout.squares("AB123")
    for square in needed:
        if not doorsteps & nx.node_connected_component(graph, square):
            name = f"the {layout.cells[square]} on {squares.name(*square)}"
            raise ValueError(f"the layout has no way to the Exit from {name}")
        if not nx.has_path(graph, square, needed[0]):
            ends = squares.name(*needed[0]), squares.name(*square)
            raise ValueError("the layout has no way from {} to {}".format(*ends))
