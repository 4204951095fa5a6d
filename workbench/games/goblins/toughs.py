"""Toughs: their scores, and how they gain and give up levels."""

import workbench as wb
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State, Tough
from workbench.games.goblins.terms import (
    CLASSES,
    MOST_LEVELS,
    MOST_TOUGHS,
    NOBODY,
    Action,
    Cause,
    Degree,
    Event,
    Role,
)

BASE_HIT_POINTS, OGRE_HIT_POINTS = 3, 12


def full_hit_points(tough: Tough) -> int:
    return (OGRE_HIT_POINTS if tough.ogre else BASE_HIT_POINTS) + sum(tough.dice)


def hit_points(tough: Tough) -> int:
    return max(1, full_hit_points(tough) - tough.wounds)


def best_score(s: State, ability: int) -> int:
    """The best Tough's score. One who has lost half of his hit points adds half."""
    best = 0
    for tough in s.toughs:
        score = tough.score(ability)
        if score > best:
            best = max(best, score // 2 if 2 * tough.wounds >= full_hit_points(tough) else score)
    return best


def best_level(s: State, calling: int) -> int:
    return max(tough.level() if tough.calling == calling else 0 for tough in s.toughs)


def count_toughs(s: State, outsiders_too: bool = False) -> int:
    return sum(tough.level() > 0 and (outsiders_too or not tough.outsider) for tough in s.toughs)


def free_slot(s: State) -> int:
    return next((slot for slot, tough in enumerate(s.toughs) if tough.level() == 0), NOBODY)


def has_tough(s: State, seat: int) -> bool:
    return any(tough.level() > 0 and tough.owner == seat for tough in s.toughs)


def seat_without_tough(s: State, rules: Rules) -> int:
    return next((seat for seat in range(rules.tribe_seats) if not has_tough(s, seat)), NOBODY)


@wb.move("recruit a {calling}")
def recruit(s: State, rules: Rules, calling: Role, dice: wb.Dice) -> None:
    """Spend Noggin to make one of the males a Tough."""
    wb.require(s.works.noggin >= recruit_cost(s, rules))
    wb.require(count_toughs(s) < s.males and free_slot(s) != NOBODY)
    wb.require(calling in range(CLASSES))
    s.works.noggin -= recruit_cost(s, rules)
    record(s, rules, Event.RECRUIT, add_tough(s, rules, calling, dice.roll(6), False).name)


def recruit_cost(s: State, rules: Rules) -> int:
    """The Noggin that a new Tough costs."""
    return rules.tough_cost + count_toughs(s)


def add_tough(s: State, rules: Rules, calling: int, face: int, outsider: bool) -> Tough:
    """He goes to a player who has none, or else to whoever is declaring."""
    owner = seat_without_tough(s, rules)
    tough = s.toughs[free_slot(s)]
    wb.reset(tough)
    tough.owner = s.turn % rules.tribe_seats if owner == NOBODY else owner
    tough.name, tough.calling, tough.outsider = s.names_used, calling, outsider
    s.names_used += 1
    add_level(s, rules, tough, face)
    return tough


@wb.move
def promote(s: State, rules: Rules, tough: Tough, dice: wb.Dice) -> None:
    """Spend Noggin to give a Tough a level."""
    wb.require(tough in s.toughs and 0 < tough.level() < MOST_LEVELS)
    wb.require(s.works.noggin >= promotion_cost(rules, tough))
    s.works.noggin -= promotion_cost(rules, tough)
    add_level(s, rules, tough, dice.roll(6))


def promotion_cost(rules: Rules, tough: Tough) -> int:
    """The Noggin that a Tough's next level costs."""
    return rules.level_cost + tough.level()


def add_level(s: State, rules: Rules, tough: Tough, face: int) -> None:
    """Later dice go to the tribe's weakest other ability, and never lift it above the class's."""
    ability = tough.calling
    if tough.level() >= rules.class_dice:
        ability = (tough.calling + 1) % CLASSES
        for other in range(CLASSES):
            if other != tough.calling and best_score(s, other) < best_score(s, ability):
                ability = other
        face = min(face, tough.score(tough.calling) - tough.score(ability))
    tough.dice.append(face)
    tough.abilities.append(ability)


@wb.move
def give_up(s: State, rules: Rules, tough: Tough) -> None:
    """A Tough gives up a level, to turn the outcome a step; or more, in its own field."""
    wb.require(tough in s.toughs and tough.level() > 0 and tough.owner == s.player)
    s.trouble.degree = min(Degree.SUCCESS, s.trouble.degree + steps_turned(s, rules, tough))
    lose_level(s, rules, tough)


@wb.move("let it happen")
def accept(s: State) -> bool:
    """Let the outcome stand."""
    return True


def is_own_field(s: State, rules: Rules, calling: int) -> bool:
    trouble = s.trouble
    if trouble.event == Event.REBELLION:
        return calling == Role.LEADER
    if trouble.event != Event.ROW:
        return calling == Role.HUNTER
    if not trouble.reckoning:
        return calling == Role.GRUNT and trouble.action == Action.EXPLORE
    if rules.book.rows[trouble.row].inside:
        return calling == Role.SABOTEUR
    return calling in (Role.SCAVENGER, Role.SHAMAN)


def steps_turned(s: State, rules: Rules, tough: Tough) -> int:
    return rules.own_field_steps if is_own_field(s, rules, tough.calling) else 1


def lose_level(s: State, rules: Rules, tough: Tough) -> None:
    tough.dice.pop()
    tough.abilities.pop()
    tough.wounds = min(tough.wounds, full_hit_points(tough) - 1)
    record(s, rules, Event.LEVEL_GIVEN if tough.level() else Event.TOUGH_DIES, tough.name)
    if tough.level() == 0 and not tough.outsider:
        s.males -= 1
        s.dead[Cause.SACRIFICE] += 1
        s.last_cause = Cause.SACRIFICE


def wound_champion(s: State, ability: int, wounds: int) -> None:
    """Whoever led the fight is hurt in it, but Toughs die last."""
    tough = s.toughs[max(range(MOST_TOUGHS), key=lambda slot: s.toughs[slot].score(ability))]
    if tough.score(ability) > 0:
        tough.wounds = min(tough.wounds + wounds, full_hit_points(tough) - 1)
