"""Forces: placing the bands, and bringing on reinforcements."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.ground import FAR, NOBODY, distance_to, enemy_at, is_enemy
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, State, Status
from workbench.games.herotable.story import tell_arrival
from workbench.parts import squares

MIDDLE = 3, 4
SIDES = (0, -1), (-1, 0), (0, 1), (1, 0)
MOST_ON_A_SQUARE = 2


def next_to_place(s: State, rules: Rules) -> int:
    """The defender's bands go first."""
    for seat in (1 - rules.attacker_seat, rules.attacker_seat):
        for band in s.bands:
            if band.status == Status.UNPLACED and band.seat == seat:
                return band.index
    return NOBODY


def place_the_bands(s: State, rules: Rules) -> wb.Script:
    """The defender's bands take the middle. The attacker picks a side, and stands off from them."""
    while next_to_place(s, rules) != NOBODY:
        band = s.bands[next_to_place(s, rules)]
        is_first_attacker = band.seat == rules.attacker_seat and not (s.approach_x or s.approach_y)
        if is_first_attacker and approaches(s, rules, band):
            sides = approaches(s, rules, band)
            s.approach_x, s.approach_y = yield wb.ask(band.seat, sides, "approach")
        band.x, band.y = yield wb.ask(band.seat, starting_squares(s, rules, band), "place")
        band.status = Status.FIGHTING


def approaches(s: State, rules: Rules, band: Band) -> list[tuple[int, int]]:
    return [(across, up) for across, up in SIDES if attack_squares(s, rules, band, across, up)]


def starting_squares(s: State, rules: Rules, band: Band) -> list[tuple[int, int]]:
    """Where no square is at the right distance, an attacker may stand anywhere."""
    if band.seat != rules.attacker_seat:
        middle = [(x, y) for y in MIDDLE for x in MIDDLE]
        return [(x, y) for x, y in middle if allies_at(s, band, x, y) < MOST_ON_A_SQUARE]
    standing_off = attack_squares(s, rules, band, s.approach_x, s.approach_y)
    return standing_off or [(x, y) for y in range(SIZE) for x in range(SIZE)]


def allies_at(s: State, band: Band, x: int, y: int) -> int:
    return sum(o.on_board() and o.seat == band.seat and o.x == x and o.y == y for o in s.bands)


def attack_squares(
    s: State, rules: Rules, band: Band, across: int, up: int
) -> list[tuple[int, int]]:
    """At the starting distance from the nearest defender, on the line beyond their front."""
    front = max((o.x * across + o.y * up for o in s.bands if is_enemy(band, o)), default=-FAR)
    return [
        (x, y)
        for y in range(SIZE)
        for x in range(SIZE)
        if x * across + y * up == front + rules.distance
        and min(distance_to(o, x, y) for o in s.bands if is_enemy(band, o)) == rules.distance
    ]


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
