"""The value of every position of a game with no secrets. All of it compiles.

Positions that can follow one another in a circle are settled together, the last of them first.
Value iteration alone can stick at a hope that a waiting move keeps alive, so it only makes the
first guess for policy iteration (Hoffman and Karp).
"""

from workbench.engine.state.layout import Int64
from workbench.engine.state.records import Record
from workbench.study.solving.walk import Indexes, Walk

DISCOUNT = 1 - 1e-9
"""So that a seat which is ahead makes progress, and one which is behind prefers no end."""
SETTLED, BETTER = 1e-14, 1e-12
FIRST_SWEEPS = 30


class Settling(Record):
    order: Indexes
    bounds: Indexes
    """Where each group of positions begins in `order`."""
    groups: int
    done: int
    by_weights: int
    """A bit for each seat that moves as `walk.weights` say. The others follow `walk.choices`."""
    may_choose: bool
    discount: float
    endless: float
    scale: float
    work: Int64
    pause_at: Int64
    most_work: Int64


def settle(walk: Walk, how: Settling) -> int:
    while how.done < how.groups and how.work < how.pause_at:
        first, last = how.bounds[how.done], how.bounds[how.done + 1]
        if how.may_choose:
            forget(walk, how, first, last)
            for _ in range(FIRST_SWEEPS):
                if sweep(walk, how, first, last, True) <= SETTLED * how.scale:
                    break
        while how.work < how.most_work:
            forget(walk, how, first, last)
            while sweep(walk, how, first, last, False) > SETTLED * how.scale:
                if how.work >= how.most_work:
                    break
            if not (how.may_choose and improve(walk, how, first, last)):
                break
        how.done += 1
    return 0


def is_end(walk: Walk, position: int) -> bool:
    return walk.first_option[position] == walk.first_option[position + 1]  # type: ignore[no-any-return]


def forget(walk: Walk, how: Settling, first: int, last: int) -> None:
    for index in range(first, last):
        position = how.order[index]
        if not is_end(walk, position):
            for seat in range(walk.seats):
                walk.values[position * walk.seats + seat] = how.endless


def worth(walk: Walk, option: int, seat: int) -> float:
    total = 0.0
    for outcome in range(walk.first_outcome[option], walk.first_outcome[option + 1]):
        total += walk.odds[outcome] * walk.values[walk.targets[outcome] * walk.seats + seat]
    return total


def choose(walk: Walk, how: Settling, position: int) -> bool:
    """Whether the player has found a better option."""
    first, seat, held = walk.first_option[position], walk.players[position], walk.choices[position]
    if is_end(walk, position) or (position > 0 and how.by_weights >> seat & 1 == 1):
        return False
    best = worth(walk, first + held, seat) + BETTER * how.scale
    for option in range(first, walk.first_option[position + 1]):
        value = best if option == first + held else worth(walk, option, seat)
        if value > best:
            best, walk.choices[position] = value, option - first
    return walk.choices[position] != held  # type: ignore[no-any-return]


def improve(walk: Walk, how: Settling, first: int, last: int) -> bool:
    """The first seat changes its choices only once the others' are their best replies."""
    for is_first_seat in (False, True):
        has_changed = False
        for index in range(first, last):
            position = how.order[index]
            if (walk.players[position] == 0) == is_first_seat and choose(walk, how, position):
                has_changed = True
        if has_changed:
            return True
    return False


def sweep(walk: Walk, how: Settling, first: int, last: int, is_choosing: bool) -> float:
    """Bring each value up to date, and give the largest change."""
    change = 0.0
    how.work += last - first
    for index in range(first, last):
        position = how.order[index]
        if is_end(walk, position):
            continue
        if is_choosing:
            choose(walk, how, position)
        begin, end = walk.first_option[position], walk.first_option[position + 1]
        is_weighted = position > 0 and how.by_weights >> walk.players[position] & 1 == 1
        for seat in range(walk.seats):
            value = 0.0 if is_weighted else worth(walk, begin + walk.choices[position], seat)
            for option in range(begin, end if is_weighted else 0):
                value += walk.weights[option] * worth(walk, option, seat)
            value = how.endless + how.discount * (value - how.endless)
            change = max(change, abs(value - walk.values[position * walk.seats + seat]))
            walk.values[position * walk.seats + seat] = value
    return change
