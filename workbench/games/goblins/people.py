"""Births, deaths, growing up and meals."""

import workbench as wb
from workbench.games.goblins import lair
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import MOST_TOUGHS, Cause, Effect, Event, Role
from workbench.games.goblins.toughs import best_level, best_score, count_toughs

TOP_MOOD = 10
OGRE_APPETITE = 3
MOST_CROWDING = 6
MOST_PUPS = 300
"""Conceived in one turn."""


def percent_of(count: int, percent: int) -> int:
    """Rounded up."""
    return (count * percent + 99) // 100


def shift_mood(s: State, change: int) -> None:
    s.mood = max(-TOP_MOOD, min(TOP_MOOD, s.mood + change))


def take_commoner(s: State) -> bool:
    """Remove an active goblin who is no Tough, of whichever sex has more to spare."""
    spare_males = s.males - count_toughs(s)
    if spare_males > 0 and spare_males >= s.females:
        s.males -= 1
    elif s.females > 0:
        s.females -= 1
    else:
        return False
    return True


def take_weak(s: State, eldest: bool) -> bool:
    """Remove one of the weak: the sick before the young."""
    if s.sick > 0:
        s.sick -= 1
        return True
    for place in range(len(s.young)):
        age = len(s.young) - 1 - place if eldest else place
        if s.young[age] > 0:
            s.young[age] -= 1
            return True
    return False


def take_tough(s: State, rules: Rules) -> bool:
    for slot in range(MOST_TOUGHS - 1, -1, -1):
        tough = s.toughs[slot]
        if tough.level() > 0 and not tough.outsider:
            record(s, rules, Event.TOUGH_DIES, tough.name)
            wb.reset(tough)
            s.males -= 1
            return True
    return False


def kill(s: State, rules: Rules, count: int, cause: int) -> int:
    """How many really die. Hunger takes the weak first, and Toughs die last."""
    only_weak = cause in (Cause.FRAILTY, Cause.FAMINE)
    for died in range(count):
        weak_first = cause == Cause.CANNIBALISM or (cause == Cause.INSIDE and died % 3 == 1)
        taken = (only_weak or weak_first) and take_weak(s, False)
        if not (taken or only_weak):
            taken = take_commoner(s) or take_weak(s, False) or take_tough(s, rules)
        if not taken:
            return died
        s.dead[cause] += 1
        s.last_cause = cause
    return count


def injure(s: State, count: int) -> int:
    for hurt in range(count):
        if not take_commoner(s):
            return hurt
        s.sick += 1
    return count


def add_adults(s: State, count: int, dice: wb.Dice) -> None:
    for _ in range(count):
        if dice.below(2) == 0:
            s.males += 1
        else:
            s.females += 1


def conceive(s: State, rules: Rules, pups: int, litters: int) -> int:
    """Start some pups, and give their number. `litters` is a percentage of the females."""
    if s.males == 0 or s.females == 0:
        return 0
    hundredths = (100 * pups + s.females * litters) * (40 + best_score(s, Role.LEADER)) // 40
    s.broodiness += hundredths // (1 + crowding_anger(s, rules) + (s.deficit > 0))
    conceived = min(s.broodiness // 100, MOST_PUPS - s.on_the_way[rules.gestation - 1])
    s.broodiness %= 100
    s.on_the_way[rules.gestation - 1] += conceived
    return conceived


def grow(s: State, rules: Rules, dice: wb.Dice) -> None:
    """A turn passes for the young, the unborn, the sick and the wounded."""
    oldest = len(s.young) - 1
    s.young[oldest] += s.young[oldest - 1]
    for age in range(oldest - 1, 0, -1):
        s.young[age] = s.young[age - 1]
    if rules.maturing > 0:
        grown = rules.maturing * rules.turns_per_cycle
        add_adults(s, s.young[grown], dice)
        s.young[grown] = 0
    s.young[0] = s.on_the_way[0]
    s.born += s.on_the_way[0]
    for wait in range(len(s.on_the_way) - 1):
        s.on_the_way[wait] = s.on_the_way[wait + 1]
    s.on_the_way[-1] = 0
    if s.deficit == 0:
        conceive(s, rules, 0, rules.fertility)
    cured = min(s.sick, care(s) // 4)
    s.sick -= cured
    add_adults(s, cured, dice)
    for tough in s.toughs:
        tough.wounds = max(0, tough.wounds - 1 - cured)


def care(s: State) -> int:
    return best_score(s, Role.SHAMAN) + s.perk(Effect.HEALTH)


def cycle_roll(s: State, rules: Rules, dice: wb.Dice) -> None:
    """End a cycle: of 2d6, the higher kills the weak, and the lower makes them active."""
    first, second = dice.roll(6), dice.roll(6)
    s.cycle_dice[0], s.cycle_dice[1] = max(first, second), min(first, second)
    dead = kill(s, rules, s.cycle_dice[0], Cause.FRAILTY)
    risen = min(s.weak(), s.cycle_dice[1] + best_level(s, Role.SHAMAN))
    for _ in range(risen):
        take_weak(s, True)
    add_adults(s, risen, dice)
    record(s, rules, Event.CYCLE, 0, risen, 0, dead)


def appetite(s: State) -> int:
    """The Nosh that the tribe eats each turn. The weak eat half."""
    guests = sum(OGRE_APPETITE if t.ogre else 1 for t in s.toughs if t.outsider and t.level() > 0)
    return s.active() + (s.weak() + 1) // 2 + guests


def forage(s: State) -> int:
    """The Nosh that the tribe finds each turn without hunting."""
    return lair.water(s) + s.perk(Effect.FORAGE)


def eat(s: State, rules: Rules) -> None:
    """Feed the tribe, fresh food first. What is left fills the store, and half of the rest rots."""
    left = s.nosh() + forage(s) - appetite(s)
    s.deficit = max(0, -left)
    s.stored = max(0, min(left, rules.larder + s.perk(Effect.STORE)))
    s.fresh = max(0, left - s.stored) // 2


def crowding_anger(s: State, rules: Rules) -> int:
    """The mood that an overfull lair costs each turn."""
    room = lair.room(s)
    return min(MOST_CROWDING, max(0, s.population() - room) * 100 // (room * rules.crowding))


def mood_drift(s: State, rules: Rules) -> int:
    """The change of mood each turn: hunger and crowding anger, and a full larder calms."""
    fed = -2 if s.deficit > 0 else 1 if s.mood < 0 and s.nosh() >= appetite(s) else 0
    return fed - crowding_anger(s, rules)
