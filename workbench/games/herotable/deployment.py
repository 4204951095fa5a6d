"""Placing the bands, and bringing on reinforcements."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.ground import FAR, NOBODY, distance_to, enemy_at, is_enemy
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, Kind, State, Status
from workbench.games.herotable.story import tell_arrival
from workbench.parts import squares

MIDDLE = 3, 4
MOST_ON_A_SQUARE = 2


def next_to_place(s: State, rules: Rules) -> int:
    """The defender's bands go first."""
    for seat in (1 - rules.attacker_seat, rules.attacker_seat):
        for band in s.bands:
            if band.status == Status.UNPLACED and band.seat == seat:
                return band.index
    return NOBODY


def offer_places(s: State, rules: Rules, moves: wb.Moves) -> None:
    band = s.bands[next_to_place(s, rules)]
    if band.seat != rules.attacker_seat:
        for y in MIDDLE:
            for x in MIDDLE:
                if allies_at(s, band, x, y) < MOST_ON_A_SQUARE:
                    moves.add(Kind.PLACE, x, y)
        return
    if s.approach_x == 0 and s.approach_y == 0:
        for across, up in ((0, -1), (-1, 0), (0, 1), (1, 0)):
            if has_attack_square(s, rules, band, across, up):
                moves.add(Kind.APPROACH, across, up)
        if len(moves) > 0:
            return
    for y in range(SIZE):
        for x in range(SIZE):
            if is_attack_square(s, rules, band, x, y, s.approach_x, s.approach_y):
                moves.add(Kind.PLACE, x, y)
    if len(moves) == 0:  # the defenders were put so that no square is at the right distance
        for square in range(SIZE * SIZE):
            moves.add(Kind.PLACE, square % SIZE, square // SIZE)


def allies_at(s: State, band: Band, x: int, y: int) -> int:
    return sum(o.on_board() and o.seat == band.seat and o.x == x and o.y == y for o in s.bands)


def is_attack_square(
    s: State, rules: Rules, band: Band, x: int, y: int, across: int, up: int
) -> bool:
    """At the starting distance from the nearest defender, on the line beyond their front."""
    nearest, front = FAR, -FAR
    for other in s.bands:
        if is_enemy(band, other):
            nearest = min(nearest, distance_to(other, x, y))
            front = max(front, other.x * across + other.y * up)
    return nearest == rules.distance and x * across + y * up == front + rules.distance


def has_attack_square(s: State, rules: Rules, band: Band, across: int, up: int) -> bool:
    every = range(SIZE * SIZE)
    return any(is_attack_square(s, rules, band, n % SIZE, n // SIZE, across, up) for n in every)


def bring_reinforcements(s: State, rules: Rules, dice: wb.Dice) -> None:
    # All are placed before any counts as there, so that the roster's order cannot matter.
    for band in s.bands:
        if band.status == Status.COMING and band.arrives <= s.length and band.x < 0:
            band.y, band.x = divmod(nearest_edge(s, band, dice), SIZE)
    for band in s.bands:
        if band.status == Status.COMING and band.arrives <= s.length:
            band.status = Status.FIGHTING
            tell_arrival(rules, band)


def nearest_edge(s: State, band: Band, dice: wb.Dice) -> int:
    """The free square on the board's edge that is nearest to the band's side."""
    best = 0, FAR * FAR, 0
    for square in range(SIZE * SIZE):
        y, x = divmod(square, SIZE)
        if (x % (SIZE - 1) == 0 or y % (SIZE - 1) == 0) and not enemy_at(s, band, x, y):
            gap = 0
            for ally in s.bands:
                if ally.on_board() and ally.seat == band.seat:
                    gap += (ally.x - x) ** 2 + (ally.y - y) ** 2
            best = squares.nearer(best, square, gap, dice)
    return best[0]
