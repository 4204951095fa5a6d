"""Distance, sight and who stands where."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, State
from workbench.parts import squares

NOBODY = -1
FAR = 99
NEIGHBOURS, LEAPS = squares.AROUND, squares.KNIGHT


def is_on_board(x: int, y: int) -> bool:
    return squares.inside(x, y, SIZE, SIZE)


def sign(number: int) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0


def distance_to(band: Band, x: int, y: int) -> int:
    """A diagonal counts as one square."""
    return squares.distance(band.x, band.y, x, y, True)


def is_enemy(band: Band, other: Band) -> bool:
    return other.on_board() and other.seat != band.seat


def enemy_at(s: State, band: Band, x: int, y: int) -> bool:
    return any(is_enemy(band, other) and other.x == x and other.y == y for other in s.bands)


def nearest_enemy(s: State, band: Band, x: int, y: int, dice: wb.Dice) -> int:
    """Of those in view, the nearest to a square. Chance, not the roster's order, breaks ties."""
    best = NOBODY, FAR * FAR, 0
    for other in s.bands:
        if is_enemy(band, other) and other.seen:
            gap = (other.x - x) ** 2 + (other.y - y) ** 2
            best = squares.nearer(best, other.index, gap, dice)
    return best[0]


def can_shoot(s: State, rules: Rules, archer: Band, target: Band) -> bool:
    """Whether an archer has this target in range and in sight."""
    if not (archer.bows and is_enemy(archer, target) and target.seen):
        return False
    in_range = 1 <= distance_to(archer, target.x, target.y) <= rules.missile_range
    return in_range and rules.field.sight[archer.square()][target.square()]


def nearest_target(s: State, rules: Rules, archer: Band, dice: wb.Dice) -> int:
    best = NOBODY, FAR, 0
    for other in s.bands:
        if can_shoot(s, rules, archer, other):
            gap = distance_to(archer, other.x, other.y)
            best = squares.nearer(best, other.index, gap, dice)
    return best[0]


def can_see(rules: Rules, viewer: Band, other: Band) -> bool:
    """Whether one band has another in sight."""
    near = distance_to(viewer, other.x, other.y) <= rules.sight_range
    return near and rules.field.sight[viewer.square()][other.square()]


def is_watching(rules: Rules, viewer: Band, band: Band) -> bool:
    return is_enemy(band, viewer) and can_see(rules, viewer, band)


def look_around(s: State, rules: Rules) -> None:
    if rules.visibility:
        for band in s.bands:
            band.seen = not band.on_board() or any(is_watching(rules, o, band) for o in s.bands)
