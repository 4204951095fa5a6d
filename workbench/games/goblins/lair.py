"""Buying the lair's features, digging, and what they all add up to."""

from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import DICE, SIDE_FACES, SITES, Effect, Feature, fits

UNARMOURED = 8
BEST_ARMOUR = 2
MOST_CUBES = 100
"""In one cave: the edge of the sheet."""
CAVE_WISHES = (Feature.ALCOVE, Feature.CUBE, Feature.FLOWSTONE, Feature.BOULDERS, Feature.CUBE)
PASSAGE_WISHES = (
    Feature.SECTION,
    Feature.TWIST,
    Feature.STEEP_SLOPE,
    Feature.BRANCH,
    Feature.SLOPE,
)


def open_lair(s: State, rules: Rules) -> None:
    """Deal out the points, and buy what must be bought: room, first sections and marked exits."""
    for number, die in enumerate(s.throw):
        passage = DICE + number
        s.works.points[number], s.works.points[passage] = SIDE_FACES - die.passage, die.passage
        for _ in range(die.face):
            build(s, rules, number, Feature.CUBE)
        build(s, rules, passage, Feature.SECTION)
        if die.face == s.throw[DICE - 1].face:
            build(s, rules, passage, Feature.EXIT)


def can_buy(s: State, rules: Rules, site: int, feature: int) -> bool:
    has = s.works.lair[site]
    if not fits(feature, site) or rules.opening.costs[feature] > s.works.points[site]:
        return False
    if feature == Feature.EXIT:
        return has[Feature.EXIT] + has[Feature.BIG_WATER] == 0
    if feature >= Feature.SMALL_WATER:
        dry = has[Feature.SMALL_WATER] + has[Feature.MEDIUM_WATER] + has[Feature.BIG_WATER] == 0
        return dry and not (feature == Feature.BIG_WATER and has[Feature.EXIT] > 0)
    if feature == Feature.BOULDERS:
        return has[feature] < has[Feature.SECTION] + (has[Feature.CUBE] + 2) // 3
    return True


def build(s: State, rules: Rules, site: int, feature: int) -> None:
    s.works.lair[site][feature] += 1
    s.works.points[site] = max(0, s.works.points[site] - rules.opening.costs[feature])


def spend_the_rest(s: State, rules: Rules) -> None:
    """Spend what is left, on a little of everything. Replays depend on it, so it is a rule."""
    for site in range(SITES):
        if site >= DICE:
            for water in (Feature.MEDIUM_WATER, Feature.SMALL_WATER):
                if can_buy(s, rules, site, water):
                    build(s, rules, site, water)
        elif total(s, Feature.HOLE) == 0 and can_buy(s, rules, site, Feature.HOLE):
            build(s, rules, site, Feature.HOLE)
        for attempt in range(2 * SIDE_FACES):
            wishes = CAVE_WISHES if site < DICE else PASSAGE_WISHES
            wish = wishes[(attempt + site // DICE * (site % 2) * 3) % len(wishes)]
            if can_buy(s, rules, site, wish):
                build(s, rules, site, wish)


def dig(s: State, cubes: int) -> None:
    """The caves grow in proportion to their dice, so the map keeps its character."""
    lair = s.works.lair
    for _ in range(cubes):
        cramped = 0
        for cave in range(1, DICE):
            here = lair[cave][Feature.CUBE] * (s.throw[cramped].face + 2)
            if here < lair[cramped][Feature.CUBE] * (s.throw[cave].face + 2):
                cramped = cave
        lair[cramped][Feature.CUBE] = min(MOST_CUBES, lair[cramped][Feature.CUBE] + 1)


def total(s: State, feature: int) -> int:
    return sum(has[feature] for has in s.works.lair)


def room(s: State) -> int:
    return total(s, Feature.CUBE)


def defence(s: State) -> int:
    cheap = total(s, Feature.ALCOVE) + total(s, Feature.SLOPE)
    dear = total(s, Feature.NARROWS) + total(s, Feature.TWIST)
    return cheap + 2 * dear + s.perk(Effect.DEFENCE)


def cover(s: State) -> int:
    return total(s, Feature.STEEP_SLOPE) + total(s, Feature.BOULDERS)


def escapes(s: State) -> int:
    return total(s, Feature.EXIT) + s.perk(Effect.TUNNELS)


def water(s: State) -> int:
    """Nosh a turn, in blind fish and slime."""
    larger = 2 * total(s, Feature.MEDIUM_WATER) + 3 * total(s, Feature.BIG_WATER)
    return total(s, Feature.SMALL_WATER) + larger


def traps(s: State) -> int:
    """Once the tribe can make any trap, every natural hole becomes one too."""
    made = s.perk(Effect.TRAPS)
    return made + total(s, Feature.HOLE) if made else 0


def armour_class(s: State, inside: bool) -> int:
    """Lower is better."""
    return max(BEST_ARMOUR, UNARMOURED - s.perk(Effect.ARMOUR) - (cover(s) // 3 if inside else 0))
