"""Set-up: one throw of four dice gives the tribe, its Toughs and its lair."""

import workbench as wb
from workbench.games.goblins import lair, toughs
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import (
    CLASSES,
    DICE,
    NOBODY,
    ROLES,
    SITES,
    Event,
    Feature,
    Kind,
    Role,
    Stage,
    corner_points,
)
from workbench.games.goblins.wording import tell_tribe


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    throw_dice(s, rules, dice)
    for half in range(2):
        s.name[half] = dice.below(rules.book.name_counts[half])
    s.stored, s.length = rules.first_nosh, 1


def throw_dice(s: State, rules: Rules, dice: wb.Dice) -> None:
    """From the highest down, the four dice are the males, females, children and weak."""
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


def pick_corners(s: State) -> wb.Script:
    """Each die is a cave. If it lies in doubt, the player says which corner points outward."""
    s.stage = Stage.CORNERS
    for die in s.throw:
        if die.passage == 0:
            points = [corner_points(die.face, die.corner + turned) for turned in range(die.corners)]
            die.passage = yield wb.ask(0, points, "corner")


def assign_the_dice(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """In a group, the players take a die each until all have a Tough."""
    if rules.assign_by_lot or rules.opening.roles[0] != NOBODY:
        assign_unasked(s, rules, dice)
    s.stage = Stage.ASSIGNING
    for number, die in enumerate(s.throw):
        if die.role == NOBODY:
            seat = max(0, toughs.seat_without_tough(s, rules))
            role = yield wb.ask(seat, [use for use in Role if may_assign(s, rules, use)], "assign")
            assign(s, rules, number, role)
    s.stage = Stage.JOINING
    while toughs.seat_without_tough(s, rules) != NOBODY:
        calling: Role = yield wb.ask(toughs.seat_without_tough(s, rules), range(CLASSES), "join")
        join(s, rules, calling, dice.roll(6))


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


def buy_the_lair(s: State, rules: Rules) -> wb.Script:
    """Points that are left over are lost."""
    s.stage = Stage.BUILDING
    lair.open_lair(s, rules)
    s.spied = s.works
    if rules.opening.has_lair:
        s.works.lair = rules.opening.lair
    else:
        yield wb.turn(0, buy, furnish, until=move_in)
    wb.fill(s.works.points, 0)
    record(s, rules, Event.FOUNDING)
    s.mark_charts()


@wb.move(secret=True)
def buy(s: State, rules: Rules, site: int, feature: Feature) -> None:
    """Spend a cave's or a passage's points on a feature."""
    wb.require(site in range(SITES) and lair.can_buy(s, rules, site, feature))
    tell_tribe(s, rules, wb.Move(Kind.BUY, site, feature))
    lair.build(s, rules, site, feature)


@wb.move(secret=True)
def furnish(s: State, rules: Rules) -> None:
    """Let a bot spend the rest of the points."""
    wb.require(any(lair.can_buy(s, rules, site, one) for site in range(SITES) for one in Feature))
    tell_tribe(s, rules, wb.Move(Kind.FURNISH))
    lair.spend_the_rest(s, rules)


@wb.move("move in")
def move_in(s: State) -> None:
    """Stop buying."""
