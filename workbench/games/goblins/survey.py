"""Where the lair lies on a grid of ten-foot squares. Digging adds squares, and moves none."""

import zlib
from dataclasses import dataclass, field
from itertools import pairwise
from math import dist

from workbench.games.goblins import lair
from workbench.games.goblins.state import Die, State
from workbench.games.goblins.terms import DICE, FEATURES, SITES, Feature

Cell = tuple[int, int]
TRAP = FEATURES
"""A mark on the map, beside the features."""
SQUARES_A_SECTION = 3
_OUTWARD = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


@dataclass(frozen=True)
class Mark:
    site: int
    what: int
    count: int
    cell: Cell


@dataclass
class Survey:
    floors: list[list[Cell]] = field(default_factory=lambda: [[] for _ in range(SITES)])
    crawls: list[tuple[int, int, Cell, Cell]] = field(default_factory=list)
    """The caves that each joins, and its ends."""
    exits: dict[int, tuple[Cell, Cell]] = field(default_factory=dict)
    """By site: its last square, and the one beyond."""
    marks: list[Mark] = field(default_factory=list)

    def bounds(self, margin: int) -> tuple[int, int, int, int]:
        """Left, top, width and height."""
        cells = [cell for floor in self.floors for cell in floor] + [m.cell for m in self.marks]
        xs, ys = zip(*cells, *(beyond for _, beyond in self.exits.values()), strict=True)
        left, top = min(xs) - margin, min(ys) - margin
        return left, top, max(xs) + margin + 1 - left, max(ys) + margin + 1 - top


def noise(*numbers: float) -> float:
    """From 0 to 1, and the same on every machine."""
    return zlib.crc32(repr(numbers).encode()) % 1000 / 1000


def landing(die: Die) -> Cell:
    return _placed(die, (die.across, die.down))


def outward(die: Die) -> Cell:
    return _OUTWARD[die.quarter]


def _placed(die: Die, cell: Cell) -> Cell:
    """Each die's works are laid out in the bottom right quarter, and mirrored into its own."""
    across, down = outward(die)
    return cell[0] * across, cell[1] * down


def _cave(die: Die, cubes: int) -> list[Cell]:
    """It grows from the mouth of its passage, and leaves the rock beyond for that passage."""
    cells: list[Cell] = []
    edge = {(die.across, die.down)}
    heart = (die.across - 1.3, die.down + 0.4)
    for _ in range(cubes):
        cell = min(edge, key=lambda c: (dist(c, heart) + 1.3 * noise(*c, die.quarter), c))
        cells.append(cell)
        beside = {(cell[0] + x, cell[1] + y) for x, y in _STEPS}
        edge |= {(x, y) for x, y in beside if y > 0 and 0 < x <= die.across}
        edge -= set(cells)
    return cells


def _passage(die: Die, has: list[int]) -> tuple[list[Cell], list[Cell], Cell]:
    """Its squares, those of its branches, and the square beyond its end."""
    path, (x, y), step = [], (die.across, die.down), (1, 0)
    for section in range(has[Feature.SECTION]):
        ahead, aside = ((0, 1), (1, 0)) if section % 2 else ((1, 0), (0, 1))
        steps = [ahead] * SQUARES_A_SECTION
        if section < has[Feature.TWIST]:
            steps[1 if section else 2] = aside
        for step in steps:
            x, y = x + step[0], y + step[1]
            path.append((x, y))
    beyond = (x + step[0], y + step[1])
    # The first branch leaves the first section, and each further one goes on from it.
    x, y = die.across + 2, die.down - 2
    branches = [(x, y + 1), (x, y)] * bool(has[Feature.BRANCH])
    for number in range(has[Feature.BRANCH]):
        branches += [(x + 2 * number - 1, y), (x + 2 * number, y)] * bool(number)
    return path, branches, beyond


def trap_sites(s: State) -> list[int]:
    """Each trap's site: the holes, and then the ways in before the other passages."""
    has = s.works.lair
    holes = [site for site in range(SITES) for _ in range(has[site][Feature.HOLE])]
    passages = sorted(range(DICE, SITES), key=lambda site: -has[site][Feature.EXIT])
    count = min(lair.traps(s), len(holes) + 3 * DICE)
    return (holes + passages * count)[:count]


def survey(s: State) -> Survey:
    plan, traps = Survey(), trap_sites(s)
    for number, die in enumerate(s.throw):
        has = s.works.lair
        cave = _cave(die, max(1, has[number][Feature.CUBE]))
        path, branches, beyond = _passage(die, has[DICE + number])
        plan.floors[number] = [_placed(die, cell) for cell in cave]
        plan.floors[DICE + number] = [_placed(die, cell) for cell in path + branches]
        if has[DICE + number][Feature.EXIT]:
            plan.exits[DICE + number] = _placed(die, path[-1]), _placed(die, beyond)
    taken = {beyond for _, beyond in plan.exits.values()}
    for site in range(SITES):
        counts = dict(enumerate(s.works.lair[site])) | {TRAP: traps.count(site)}
        for what, count in counts.items():
            if count and what > Feature.CUBE and what != Feature.BRANCH:
                cell = _free_cell(plan.floors[site], taken)
                taken.add(cell)
                plan.marks.append(Mark(site, what, count, cell))
    ring = sorted(range(DICE), key=lambda number: s.throw[number].quarter)
    for one, other in pairwise(ring):
        ends = ((a, b) for a in plan.floors[one] for b in plan.floors[other])
        plan.crawls.append((one, other, *min(ends, key=lambda pair: dist(*pair))))
    return plan


def _free_cell(floor: list[Cell], taken: set[Cell]) -> Cell:
    """A site's first square bears its key. Marks that find no floor stand in the rock beside."""
    around = [(x + a * far, y + b * far) for far in (1, 2, 3) for x, y in floor for a, b in _STEPS]
    spread = floor[2::2] + floor[1::2]
    return next((c for c in spread + around if c not in taken and c != floor[0]), floor[0])
