"""Groups of seats as the game's history and the bots keep them: a number with a bit for each seat.

So `a & b` is those in both groups, `a | b` those in either, and `a & ~b` those in `a` alone. The
rules themselves use sets.
"""

from collections.abc import Iterable

import workbench as wb

FEWEST_PLAYERS, MOST_PLAYERS = 5, 10
NOBODY = 0
NO_SEAT = -1


def only(seat: int) -> int:
    """The group of this one seat. A spectator's is empty."""
    return NOBODY if seat < 0 else 1 << seat


def group_of(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def everyone(players: int) -> int:
    return (1 << players) - 1


def has(group: int, seat: int) -> bool:
    return group & only(seat) != NOBODY


def size(group: int) -> int:
    return wb.count_bits(group)


def first_from(group: int, seat: int) -> int:
    """The first member that one meets going left from this seat, itself included."""
    onward = group >> seat % MOST_PLAYERS << seat % MOST_PLAYERS or group
    return wb.count_bits((onward & -onward) - 1) if onward else NO_SEAT


def any_member(group: int, dice: wb.Dice) -> int:
    for _ in range(dice.below(size(group))):
        group &= ~only(first_from(group, 0))
    return first_from(group, 0)


def members(group: int) -> list[int]:
    return [seat for seat in range(MOST_PLAYERS) if has(group, seat)]
