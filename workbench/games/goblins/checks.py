"""Checks, and what comes of them: actions, reckonings, hunger and rebellion."""

import workbench as wb
from workbench.games.goblins import lair, people, toughs, wilderness
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State, Trouble
from workbench.games.goblins.terms import (
    LASTING,
    NOBODY,
    TOP_RATING,
    Action,
    Cause,
    Degree,
    Effect,
    Event,
    Feature,
    Role,
    Stage,
)
from workbench.parts import tracks

MOST_PERK = 999
MOST_SHELTER = 70
"""Percent of a reckoning's losses."""
THIRDS_LOST = (3, 2, 1)
"""Of a reckoning's toll, by degree."""


def action_score(s: State, rules: Rules, action: int) -> int:
    """What the tribe adds to its d20 when it attempts an action."""
    score = toughs.best_score(s, rules.book.tasks[action].ability)
    score += s.perks[action] + s.works.perks[action]
    if action == Action.BUILD:
        score += (s.works.trees[0] + lair.total(s, Feature.FLOWSTONE)) // 2
    elif action == Action.EXPLORE:
        score += lair.total(s, Feature.BRANCH)
    elif action == Action.HUNT:
        score += s.perk(Effect.WOLVES) + s.works.trees[1] // 3
    return score


def defence_score(s: State, rules: Rules, inside: bool) -> int:
    """What the tribe adds to its d20 in a reckoning. Spied traps count for half."""
    if not inside:
        return toughs.best_score(s, Role.HUNTER) + s.perk(Effect.WEAPONS) + s.perk(Effect.WOLVES)
    traps = 2 * lair.traps(s) - min(s.spied.perks[Effect.TRAPS], lair.traps(s))
    return (
        toughs.best_score(s, Role.SABOTEUR) + s.perk(Effect.WEAPONS) + lair.defence(s) // 3 + traps
    )


def shelter(s: State, inside: bool) -> int:
    """Percent of the losses that armour, the Shaman, warning and ways out prevent."""
    spared = 8 * (lair.UNARMOURED - lair.armour_class(s, inside)) + people.care(s)
    if inside:
        spared += lair.total(s, Feature.SECTION) + 5 * lair.escapes(s)
    return min(MOST_SHELTER, spared)


def losses(s: State, rules: Rules, row: int, effect: int) -> int:
    """What a reckoning takes if the tribe is routed."""
    inside = rules.book.rows[row].inside
    exposed = rules.bloodlust + (s.population() if inside else s.active())
    share = rules.book.rows[row].effects[effect] * rules.ferocity * (100 - shelter(s, inside))
    return (exposed * share + 999_999) // 1_000_000


def roll_check(s: State, rules: Rules, score: int, difficulty: int, dice: wb.Dice) -> None:
    trouble = s.trouble
    trouble.roll, trouble.score, trouble.difficulty = dice.roll(20), score, difficulty
    missed = difficulty - trouble.roll - score
    if missed <= rules.partial_margin:
        trouble.degree = Degree.SUCCESS if missed <= 0 else Degree.PARTIAL


def attempt(s: State, rules: Rules, action: int, dice: wb.Dice) -> wb.Script:
    """An action is a check, and then a row of its table."""
    s.trouble = Trouble(action=action)
    roll_check(s, rules, action_score(s, rules, action), rules.book.tasks[action].difficulty, dice)
    yield from offer_levels(s, rules)
    finish_action(s, rules, dice)


def face_reckoning(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """A check cuts a reckoning's losses to two thirds, or to one."""
    row = rules.book.tasks[s.struck].reckonings[s.severity]
    toll = losses(s, rules, row, Effect.KILLED)
    s.trouble = Trouble(action=s.struck, reckoning=True, row=row, toll=toll)
    score = defence_score(s, rules, rules.book.rows[row].inside)
    roll_check(s, rules, score, rules.reckoning_difficulty + s.severity, dice)
    yield from offer_levels(s, rules)
    suffer_reckoning(s, rules, dice)


def face_crisis(s: State, rules: Rules, event: Event, cause: Cause, toll: int) -> wb.Script:
    """Hunger and anger allow no check: only a Tough can turn them."""
    s.trouble = Trouble(event=event, toll=toll)
    yield from offer_levels(s, rules)
    dead = people.kill(s, rules, toll_at(s, s.trouble.degree), cause)
    if dead > 0:
        record(s, rules, event, dead=dead)


def offer_levels(s: State, rules: Rules) -> wb.Script:
    """While it goes badly, each player from the declarer on may have Toughs give up levels."""
    for waited in range(rules.tribe_seats):
        seat = (s.turn + waited) % rules.tribe_seats
        while goes_badly(s) and toughs.has_tough(s, seat):
            s.stage = Stage.TROUBLE
            if (yield wb.turn(seat, toughs.accept, toughs.give_up)):
                break


def toll_at(s: State, degree: int) -> int:
    if s.trouble.reckoning:
        return (s.trouble.toll * THIRDS_LOST[degree] + 1) // 3
    return s.trouble.toll * (Degree.SUCCESS - degree) // 2


def goes_badly(s: State) -> bool:
    """A failed action, or anything else that a level would make less deadly."""
    trouble = s.trouble
    if trouble.event == Event.ROW and not trouble.reckoning:
        return trouble.degree == Degree.FAILURE
    return toll_at(s, trouble.degree) > toll_at(s, Degree.SUCCESS)


def finish_action(s: State, rules: Rules, dice: wb.Dice) -> None:
    trouble = s.trouble
    row = rules.book.tasks[trouble.action].outcomes[trouble.degree][dice.roll(6)]
    befall(s, rules, row, dice)
    if s.scouting != NOBODY:
        wilderness.search(s, rules, trouble.degree)
    for _ in range(rules.book.rows[row].effects[Effect.FINDS]):
        found = wilderness.place_find(s, rules, dice)
        if found != NOBODY:
            befall(s, rules, found, dice)
    s.scouting = NOBODY


def befall(s: State, rules: Rules, row: int, dice: wb.Dice) -> None:
    """An outcome or a find."""
    effects, active = rules.book.rows[row].effects, s.active()
    nosh, made = gain(s, rules, row, dice)
    dead = people.kill(s, rules, people.percent_of(active, effects[Effect.KILLED]), Cause.MISHAP)
    hurt = people.injure(s, people.percent_of(active, effects[Effect.HURT]))
    nosh -= spoil(s, effects[Effect.SPOILT])
    is_secret = rules.mode != "solo" and effects[Effect.DIG] > 0
    record(s, rules, Event.ROW, row, 0 if is_secret else made, nosh, dead, hurt)


def gain(s: State, rules: Rules, row: int, dice: wb.Dice) -> tuple[int, int]:
    """All of a row's effects but its losses. Gives the Nosh, and the cubes or else the pups."""
    effects = rules.book.rows[row].effects
    for perk in range(LASTING):
        s.perks[perk] = max(-MOST_PERK, min(MOST_PERK, s.perks[perk] + effects[perk]))
    nosh = people.percent_of(s.active(), effects[Effect.NOSH] * rules.harvest // 100)
    s.fresh += nosh
    s.works.noggin += effects[Effect.NOGGIN]
    s.loot = min(MOST_PERK, s.loot + effects[Effect.LOOT])
    s.discoveries = min(TOP_RATING, s.discoveries + effects[Effect.DISCOVERIES])
    s.opposition = tracks.advance(s.opposition, effects[Effect.OPPOSITION], TOP_RATING)
    people.shift_mood(s, effects[Effect.MOOD])
    people.add_adults(s, effects[Effect.RECRUITS], dice)
    s.joined += effects[Effect.RECRUITS]
    if effects[Effect.OGRE] > 0 and toughs.free_slot(s) != NOBODY:
        ogre = toughs.add_tough(s, rules, Role.GRUNT, dice.roll(6), True)
        ogre.ogre = True
        toughs.add_level(s, rules, ogre, dice.roll(6))
    made = people.conceive(s, rules, effects[Effect.PUPS], effects[Effect.LITTERS])
    if effects[Effect.DIG] > 0:
        made = effects[Effect.DIG] + extra_digging(s)
        lair.dig(s, made)
    return nosh, made


def extra_digging(s: State) -> int:
    return s.perk(Effect.DIGGING) + s.works.trees[0] // 3


def spoil(s: State, percent: int) -> int:
    fresh, stored = s.fresh * percent // 100, s.stored * percent // 100
    s.fresh -= fresh
    s.stored -= stored
    return fresh + stored


def suffer_reckoning(s: State, rules: Rules, dice: wb.Dice) -> None:
    trouble = s.trouble
    row, thirds = rules.book.rows[trouble.row], THIRDS_LOST[trouble.degree]
    wounded = losses(s, rules, trouble.row, Effect.HURT) * thirds // 3
    cause = Cause.INSIDE if row.inside else Cause.OUTSIDE
    dead = people.kill(s, rules, toll_at(s, trouble.degree), cause)
    hurt = people.injure(s, wounded)
    toughs.wound_champion(s, Role.SABOTEUR if row.inside else Role.HUNTER, dead + hurt)
    nosh = gain(s, rules, trouble.row, dice)[0]
    nosh -= spoil(s, row.effects[Effect.SPOILT] * thirds // 3)
    record(s, rules, Event.ROW, trouble.row, trouble.degree, nosh, dead, hurt)
    s.reckonings += 1
    s.opposition = opposition_after_reckoning(s, rules)


def opposition_after_reckoning(s: State, rules: Rules) -> int:
    """What the opposition falls to after a reckoning."""
    if rules.after_reckoning == "reset":
        return 0
    return s.opposition // 2 if rules.after_reckoning == "halve" else s.opposition
