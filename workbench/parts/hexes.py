"""Hexagons with a point at the top, in axial coordinates: q runs east and r runs south-east.

Edges are numbered clockwise from the east. In drawings, y runs down and a hex has radius 1.
"""

import math
from typing import Literal

Hex = tuple[int, int]
Point = tuple[float, float]
Axis = Literal["x", "y"]
Stagger = Literal["odd", "even"]

EDGE_NAMES = ("E", "SE", "SW", "W", "NW", "NE")
EDGE_WORDS = ("east", "south-east", "south-west", "west", "north-west", "north-east")
STEPS: tuple[Hex, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
ORIGIN: Hex = (0, 0)
WIDTH = math.sqrt(3)
"""From the centre of a hex to the centre of the next."""


def opposite(edge: int) -> int:
    """The edge by which the neighbour is entered. Compiled rules may call this."""
    return (edge + 3) % 6


def add(one: Hex, other: Hex) -> Hex:
    return one[0] + other[0], one[1] + other[1]


def subtract(one: Hex, other: Hex) -> Hex:
    return one[0] - other[0], one[1] - other[1]


def neighbour(at: Hex, edge: int) -> Hex:
    return add(at, STEPS[edge])


def edge_towards(at: Hex, adjacent: Hex) -> int:
    return STEPS.index(subtract(adjacent, at))


def distance(one: Hex, other: Hex = ORIGIN) -> int:
    q, r = subtract(one, other)
    return max(abs(q), abs(r), abs(q + r))


def within(radius: int) -> list[Hex]:
    """Every hex up to this far from the origin, row by row."""
    span = range(-radius, radius + 1)
    return [(q, r) for r in span for q in span if abs(q + r) <= radius]


def line(start: Hex, end: Hex) -> list[Hex]:
    """Adjacent hexes along a straight line, with both ends."""
    steps = distance(start, end)
    (x, y), (far_x, far_y) = centre(start), centre(end)
    shares = [step / max(1, steps) for step in range(steps + 1)]
    # The nudge settles a line that runs exactly between two hexes.
    return [nearest(x + (far_x - x) * t + 1e-6, y + (far_y - y) * t + 2e-6) for t in shares]


def turned(at: Hex, sixths: int, about: Hex = ORIGIN) -> Hex:
    """Turned clockwise. Edge e becomes edge (e + sixths) % 6."""
    q, r = subtract(at, about)
    for _ in range(sixths % 6):
        q, r = -r, q + r
    return add((q, r), about)


def mirrored(at: Hex) -> Hex:
    """With east and west exchanged. Edge e becomes edge (3 - e) % 6."""
    return -at[0] - at[1], at[1]


def centre(at: Hex) -> Point:
    return WIDTH * (at[0] + at[1] / 2), 1.5 * at[1]


def edge_middle(at: Hex, edge: int) -> Point:
    (x, y), (across, down) = centre(at), centre(STEPS[edge])
    return x + across / 2, y + down / 2


def nearest(x: float, y: float) -> Hex:
    """The hex that holds a point."""
    r = math.floor(y / 1.5)
    q = math.floor(x / WIDTH - r / 2)
    around = [(q + across, r + down) for down in (0, 1) for across in (-1, 0, 1)]
    return min(around, key=lambda at: math.dist(centre(at), (x, y)))


def from_offset(column: int, row: int, axis: Axis = "y", stagger: Stagger = "odd") -> Hex:
    """The hex in a staggered grid, in which the odd or the even rows are pushed right.

    With `axis` "x" the grid has flat tops and columns pushed down. It is then read as our grid
    turned 30° clockwise, so that its edge 0 faces down and to the right.
    """
    late = stagger == "even"
    if axis == "y":
        return column - (row + late) // 2, row
    return column, row - (column + late) // 2


def to_offset(at: Hex, axis: Axis = "y", stagger: Stagger = "odd") -> tuple[int, int]:
    """The column and row that `from_offset` reads as this hex."""
    (q, r), late = at, stagger == "even"
    return (q + (r + late) // 2, r) if axis == "y" else (q, r + (q + late) // 2)
