"""The game from start to end, and the steps of a turn."""

import workbench as wb
from workbench.games.goblins import checks, opening, people, skills, toughs, wilderness
from workbench.games.goblins.chronicle import record
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import TOP_ROLL
from workbench.games.goblins.terms import (
    ACTIONS,
    HOME,
    NOBODY,
    PHASES,
    SQUARES,
    TOP_RATING,
    Action,
    Cause,
    Ending,
    Event,
    Lurker,
    Role,
    Stage,
    action_in,
)
from workbench.parts import tracks

BLISS_LITTERS, BLISS_COST = 40, 4


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    yield from opening.pick_corners(s)
    yield from opening.assign_the_dice(s, rules, dice)
    yield from opening.buy_the_lair(s, rules)
    while not s.over:
        yield from take_a_turn(s, rules, dice)


# A turn


def take_a_turn(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    s.length = s.turn // rules.turns_per_cycle + 1
    if rules.mode != "solo":
        s.stage = Stage.PLOTTING
        yield wb.turn(rules.tribe_seats, wilderness.spy, wilderness.place, until=wilderness.wait)
    s.stage = Stage.DECLARING
    yield wb.turn(s.turn % rules.tribe_seats, until=declare)
    yield from raise_the_opposition(s, rules, dice)
    yield from take_the_actions(s, rules, dice)
    if not has_ended(s, rules):
        yield from feed_the_tribe(s, rules)
    if not has_ended(s, rules):
        yield from settle_the_mood(s, rules)
    if not has_ended(s, rules):
        skills.study(s, rules)
        people.grow(s, rules, dice)
        if (s.turn + 1) % rules.turns_per_cycle == 0:
            yield from end_the_cycle(s, rules, dice)
    if not has_ended(s, rules):
        end_the_turn(s, rules)


@wb.move
def declare(s: State, rules: Rules, plan: int) -> None:
    """Declare the turn's three phases. At least one is opposition."""
    wb.require(plan in rules.opening.plans)
    s.plan, s.rise, s.blissful = plan, rise_of(rules, plan), is_blissful(s, rules)


# 1. The opposition rises


def raise_the_opposition(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """A d20 at or below it brings a reckoning."""
    s.opposition = tracks.advance(s.opposition, s.rise, TOP_RATING)
    if rules.mode != "solo":
        s.menace += s.rise
        s.unexplained += s.rise
    s.d20, s.struck = dice.roll(20), NOBODY
    wb.log("The opposition rises to {}, and the d20 shows {}.", s.opposition, s.d20)
    if s.d20 > s.opposition:
        return
    s.severity = min(TOP_ROLL, s.opposition + notoriety(s, rules) + dice.roll(6))
    s.first_reckoning = s.first_reckoning or s.turn + 1
    if rules.mode == "solo":
        s.struck = pick_reckoning(s, rules, dice)
    else:
        s.stage = Stage.RECKONING
        yield wb.turn(rules.tribe_seats, reckon)


def rise_of(rules: Rules, plan: int) -> int:
    """How much the opposition rises in a turn with this plan."""
    rises = rules.first_rise, rules.second_rise, rules.third_rise
    return sum(rises[n] for n in range(PHASES) if action_in(plan, n) == Action.OPPOSITION)


def notoriety(s: State, rules: Rules) -> int:
    """What is added to a reckoning's row as the tribe grows and ages. A Grunt lessens it."""
    fame = s.population() // rules.notoriety + (s.length - 1) * rules.rumour
    return max(0, fame - toughs.best_score(s, Role.GRUNT) // 6)


def pick_reckoning(s: State, rules: Rules, dice: wb.Dice) -> int:
    """The action that a reckoning strikes: the riskier, the likelier."""
    struck, risks = ACTIONS, 0
    for action in range(ACTIONS):
        if is_doing(s, action):
            risk = rules.book.tasks[action].risk
            risks += risk
            if dice.below(risks) < risk:
                struck = action
    return struck


@wb.move
def reckon(s: State, rules: Rules, action: Action, with_threat: bool) -> None:
    """The environment picks what a reckoning strikes. If the tribe does nothing, it is the lair."""
    wb.require(is_idle(s) if action == Action.OPPOSITION else is_doing(s, action))
    wb.require(not with_threat or Lurker.THREAT in s.lurking)
    s.struck = action
    if with_threat:
        s.severity = min(TOP_ROLL, s.severity + wilderness.loose_threat(s, rules))


def is_doing(s: State, action: int) -> bool:
    return not s.blissful and action_in(s.plan, action // 2) == action


def is_idle(s: State) -> bool:
    return not any(is_doing(s, action) for action in range(ACTIONS))


# 2. Each action is a check


def take_the_actions(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """A reckoning replaces the action that it strikes."""
    for phase in range(PHASES):
        action = action_in(s.plan, phase)
        if has_ended(s, rules) or action == Action.OPPOSITION or s.blissful:
            continue
        if action == s.struck:
            yield from checks.face_reckoning(s, rules, dice)
            continue
        if action == Action.EXPLORE and rules.mode != "solo":
            s.stage = Stage.SEARCHING
            away = [square for square in range(SQUARES) if square != HOME]
            s.scouting = yield wb.ask(s.turn % rules.tribe_seats, away, "search")
        yield from checks.attempt(s, rules, action, dice)
    if has_ended(s, rules):
        return
    if s.blissful:
        people.conceive(s, rules, 0, BLISS_LITTERS)
        people.shift_mood(s, -BLISS_COST)
        record(s, rules, Event.BLISS)
    if s.struck == Action.OPPOSITION:
        yield from checks.face_reckoning(s, rules, dice)
    elif is_idle(s) and not s.blissful:
        record(s, rules, Event.QUIET)


# 3. The tribe eats


def feed_the_tribe(s: State, rules: Rules) -> wb.Script:
    """Too many meals behind, they eat each other."""
    people.eat(s, rules)
    if s.deficit >= rules.hunger_limit * people.appetite(s):
        eaten = 1 + s.deficit // (2 * rules.nosh_per_life)
        yield from checks.face_crisis(s, rules, Event.CANNIBALISM, Cause.CANNIBALISM, eaten)
        s.deficit = max(0, s.deficit - eaten * rules.nosh_per_life)


# 4. Mood


def settle_the_mood(s: State, rules: Rules) -> wb.Script:
    """Too angry, they rebel."""
    people.shift_mood(s, people.mood_drift(s, rules))
    if s.mood <= -rules.mood_limit:
        toll = people.percent_of(s.active(), rules.rebellion_toll)
        yield from checks.face_crisis(s, rules, Event.REBELLION, Cause.REBELLION, toll)
        s.mood = 0


def is_blissful(s: State, rules: Rules) -> bool:
    """Whether the tribe is so happy that it only breeds."""
    return s.mood >= rules.mood_limit


# 5. Pups are in `people.grow`. 6. Every fifth turn ends a cycle


def end_the_cycle(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """After the cycle's roll, Nosh that is still owed starves the weak."""
    people.cycle_roll(s, rules, dice)
    s.discoveries = min(TOP_RATING, s.discoveries + 1)
    s.menace += wilderness.SITE_YIELD * s.lurking.count(Lurker.SITE)
    if s.deficit > 0:
        starved = min(s.weak(), (s.deficit + rules.nosh_per_life - 1) // rules.nosh_per_life)
        yield from checks.face_crisis(s, rules, Event.FAMINE, Cause.FAMINE, starved)
        s.deficit = 0


# The endings


def end_the_turn(s: State, rules: Rules) -> None:
    if s.population() >= rules.target_population:
        finish(s, rules, Ending.SPLIT, Event.SPLIT)
    elif s.turn + 1 >= rules.max_cycles * rules.turns_per_cycle:
        finish(s, rules, Ending.STALLED, Event.STALLED)
    else:
        s.mark_charts()
        s.turn += 1


def has_ended(s: State, rules: Rules) -> bool:
    """End the game if the tribe has died out, and say whether it is over."""
    if not s.over and s.population() == 0:
        finish(s, rules, Ending.DESTROYED, Event.DESTROYED)
    return s.over


def finish(s: State, rules: Rules, ending: Ending, event: Event) -> None:
    s.mark_charts()
    record(s, rules, event)
    s.end(ending)
    if ending == Ending.SPLIT:
        for seat in range(rules.tribe_seats):
            s.win(seat, ending)
    elif rules.mode != "solo":
        s.win(rules.tribe_seats, ending)
