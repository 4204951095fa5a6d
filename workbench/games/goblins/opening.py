"""The set-up: one throw of four dice gives the tribe, its Toughs and its lair."""

import workbench as wb
from workbench.games.goblins import lair, toughs
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import (
    CLASSES,
    DICE,
    NOBODY,
    ROLES,
    Role,
    Stage,
    corner_points,
)


def throw_dice(s: State, rules: Rules, dice: wb.Dice) -> None:
    faces, quarters = wb.ints(DICE), wb.ints(DICE)
    for number in range(DICE):
        given = rules.opening.faces[number]
        faces[number], quarters[number] = given if given > 0 else dice.roll(6), number
    faces.sort()
    dice.shuffle(quarters)
    for number, die in enumerate(s.throw):
        die.face, die.quarter = faces[DICE - 1 - number], quarters[number]
        die.across, die.down, die.corner = 4 + dice.below(3), 3 + dice.below(2), dice.below(4)
        in_doubt = dice.chance(rules.doubt)
        die.corners = 4 if rules.pick_corners else 2 if in_doubt else 1
        die.passage = rules.opening.passages[number]
        if die.passage == 0 and die.corners == 1:
            die.passage = corner_points(die.face, die.corner)
    s.males, s.females = s.throw[0].face, s.throw[1].face
    s.young[0], s.sick = s.throw[2].face, s.throw[3].face


def die_in_doubt(s: State) -> int:
    return next((number for number, die in enumerate(s.throw) if die.passage == 0), NOBODY)


def die_to_assign(s: State) -> int:
    return next((number for number, die in enumerate(s.throw) if die.role == NOBODY), NOBODY)


def may_assign(s: State, rules: Rules, role: int) -> bool:
    """Two dice go to Toughs, and two to different skills."""
    to_toughs = to_skills = 0
    for die in s.throw:
        if CLASSES <= die.role < Role.LEVEL:
            to_skills += 1
            if die.role == role:
                return False
        elif die.role != NOBODY:
            to_toughs += 1
    if role == Role.LEVEL:
        return to_toughs == 1 and rules.mode != "group"
    if role < CLASSES:
        return to_toughs < 2 and (to_toughs < s.males or rules.mode == "group")
    return to_skills < 2


def assign(s: State, rules: Rules, number: int, role: int) -> None:
    face = s.throw[number].face
    s.throw[number].role = role
    if role < CLASSES:
        join(s, rules, role, face)
    elif role == Role.LEVEL:
        toughs.add_level(s, rules, s.toughs[0], face)
    elif role == Role.DISCOVERIES:
        s.discoveries = face
    else:
        s.works.trees[role - Role.MINING] = s.spied.trees[role - Role.MINING] = face


def join(s: State, rules: Rules, calling: int, face: int) -> None:
    """In a group with too few males to go round, a player's Tough is an outsider."""
    toughs.add_tough(s, rules, calling, face, toughs.count_toughs(s) >= s.males)


def assign_unasked(s: State, rules: Rules, dice: wb.Dice) -> None:
    """As the rules give it, or by lot. A lone male takes both of the Toughs' dice."""
    first, second = dice.below(DICE), dice.below(DICE - 1)
    second += second >= first
    for number in range(DICE):
        role = rules.opening.roles[number]
        if role == NOBODY:
            for_tough = number in (first, second)
            role = dice.below(ROLES)
            while not may_assign(s, rules, role) or for_tough == (CLASSES <= role < Role.LEVEL):
                role = dice.below(ROLES)
        assign(s, rules, number, role if may_assign(s, rules, role) else int(Role.LEVEL))


def next_in_setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Go to the first part of the set-up that is still open."""
    if die_in_doubt(s) != NOBODY:
        s.stage = Stage.CORNERS
        return
    if s.throw[0].role == NOBODY and (rules.assign_by_lot or rules.opening.roles[0] != NOBODY):
        assign_unasked(s, rules, dice)
    waiting = toughs.seat_without_tough(s, rules)
    s.player = max(0, waiting)
    if die_to_assign(s) != NOBODY:
        s.stage = Stage.ASSIGNING
    elif waiting != NOBODY:
        s.stage = Stage.JOINING
    else:
        s.stage = Stage.BUILDING
        lair.open_lair(s, rules)
        wb.copy_into(s.spied, s.works)
