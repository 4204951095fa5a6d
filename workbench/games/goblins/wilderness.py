"""The land about the lair: the tribe's finds, and what an environment hides there."""

import workbench as wb
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import HOME, NOBODY, SPAN, SQUARES, Event, Lurker
from workbench.parts import squares

SITE_YIELD = 2
"""Menace a cycle."""
FINDERS_NOGGIN = 3


@wb.move(secret=True)
def place(s: State, rules: Rules, square: int, lurker: Lurker) -> None:
    """The environment spends menace to hide a site or a threat in the wilderness."""
    wb.require(lurker != Lurker.NOTHING and s.menace >= lurker_cost(rules, lurker))
    wb.require(square in range(SQUARES) and square != HOME and s.lurking[square] == Lurker.NOTHING)
    s.lurking[square] = lurker
    s.menace -= lurker_cost(rules, lurker)


@wb.move("spy on the lair")
def spy(s: State, rules: Rules) -> None:
    """The environment spends menace to see the tribe's works as they now are."""
    wb.require(s.menace >= rules.spy_cost)
    s.menace -= rules.spy_cost
    s.unexplained = max(0, s.unexplained - rules.spy_cost)
    s.spied = s.works
    record(s, rules, Event.SPIED)


@wb.move("wait")
def wait(s: State) -> None:
    """The environment keeps the rest of its menace."""


def distance(one: int, other: int) -> int:
    return squares.distance(one % SPAN, one // SPAN, other % SPAN, other // SPAN, True)


def lurker_cost(rules: Rules, lurker: int) -> int:
    return rules.site_cost if lurker == Lurker.SITE else rules.threat_cost


def threat_bonus(rules: Rules, square: int) -> int:
    return rules.threat_strength * (3 - distance(square, HOME))


def nearest_threat(s: State) -> int:
    return min(
        (square for square in range(SQUARES) if s.lurking[square] == Lurker.THREAT),
        key=lambda square: distance(square, HOME),
        default=NOBODY,
    )


def bring_to_light(s: State, rules: Rules, square: int) -> None:
    s.unexplained = max(0, s.unexplained - lurker_cost(rules, s.lurking[square]))
    s.lurking[square] = Lurker.NOTHING


def loose_threat(s: State, rules: Rules) -> int:
    """The nearest threat joins a reckoning. Gives what it adds to the row."""
    square = nearest_threat(s)
    bring_to_light(s, rules, square)
    record(s, rules, Event.THREAT_LOOSED, square)
    return threat_bonus(rules, square)


def search(s: State, rules: Rules, degree: int) -> None:
    """Even failing scouts see their square. Better ones see those beside it, then all around."""
    for square in range(SQUARES):
        across = abs(square % SPAN - s.scouting % SPAN)
        down = abs(square // SPAN - s.scouting // SPAN)
        if max(across, down) <= 1 and across + down <= degree and square != HOME:
            s.searched[square] = s.turn + 1
            if s.lurking[square] != Lurker.NOTHING:
                is_site = s.lurking[square] == Lurker.SITE
                nosh = s.active() if is_site else 0
                s.fresh += nosh
                s.works.noggin += FINDERS_NOGGIN
                bring_to_light(s, rules, square)
                record(
                    s, rules, Event.SITE_FOUND if is_site else Event.THREAT_FOUND, square, 0, nosh
                )


def place_find(s: State, rules: Rules, dice: wb.Dice) -> int:
    """Roll on the discoveries, and mark what is found on the map. Gives its row, or NOBODY."""
    roll = s.discoveries + dice.roll(6)
    while roll > 0 and rules.book.finds[roll] in s.finds:
        roll -= 1
    if roll == 0:
        return NOBODY
    square = s.scouting if s.scouting != NOBODY else dice.below(SQUARES)
    while square == HOME or square in s.find_squares:
        square = (square + 7) % SQUARES
    s.finds.append(rules.book.finds[roll])
    s.find_squares.append(square)
    return rules.book.finds[roll]
