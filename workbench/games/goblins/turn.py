"""A turn, from the declaration to the next decision."""

import workbench as wb
from workbench.games.goblins import checks, people, toughs, wilderness
from workbench.games.goblins.chronicle import record, tell_tribe_of_skill
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import TURNS_CHARTED, State
from workbench.games.goblins.tables import TOP_ROLL
from workbench.games.goblins.terms import (
    ACTIONS,
    LASTING,
    NOBODY,
    PHASES,
    TOP_RATING,
    Action,
    Ending,
    Event,
    Lurker,
    Role,
    Stage,
    action_in,
)
from workbench.parts import tracks

# The steps that follow the three phases. After them, the turn closes.
IDLENESS, MEAL, TEMPER, GROWTH = 3, 4, 5, 6
BLISS_LITTERS, BLISS_COST = 40, 4


def declarer(s: State, rules: Rules) -> int:
    return s.turn % rules.tribe_seats


def rise_of(rules: Rules, plan: int) -> int:
    """How much the opposition rises in a turn with this plan."""
    rises = rules.first_rise, rules.second_rise, rules.third_rise
    return sum(rises[n] for n in range(PHASES) if action_in(plan, n) == Action.OPPOSITION)


def is_blissful(s: State, rules: Rules) -> bool:
    """Whether the tribe is so happy that it only breeds."""
    return s.mood >= rules.mood_limit


def is_doing(s: State, action: int) -> bool:
    return not s.blissful and action_in(s.plan, action // 2) == action


def fits_reckoning(s: State, action: int) -> bool:
    """A reckoning fits what the tribe is doing. If that is nothing, it comes to the lair."""
    if action < ACTIONS:
        return is_doing(s, action)
    return not any(is_doing(s, other) for other in range(ACTIONS))


def begin_turn(s: State, rules: Rules) -> None:
    if rules.mode == "solo":
        s.stage, s.player = Stage.DECLARING, 0
    else:
        s.stage, s.player = Stage.PLOTTING, rules.tribe_seats
    s.length = s.turn // rules.turns_per_cycle + 1


def declare(s: State, rules: Rules, plan: int, dice: wb.Dice) -> None:
    s.plan, s.rise, s.blissful = plan, rise_of(rules, plan), is_blissful(s, rules)
    s.opposition = tracks.advance(s.opposition, s.rise, TOP_RATING)
    if rules.mode != "solo":
        s.menace += s.rise
        s.unexplained += s.rise
    s.d20 = dice.roll(20)
    wb.log("The opposition rises to {}, and the d20 shows {}.", s.opposition, s.d20)
    s.stage, s.step, s.struck = Stage.PLAYING_OUT, 0, NOBODY
    if s.d20 <= s.opposition:
        s.severity = min(TOP_ROLL, s.opposition + notoriety(s, rules) + dice.roll(6))
        if s.first_reckoning == 0:
            s.first_reckoning = s.turn + 1
        if rules.mode == "solo":
            s.struck = pick_reckoning(s, rules, dice)
        else:
            s.stage, s.player = Stage.RECKONING, rules.tribe_seats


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


def play_out(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Take the turn's steps until someone must decide."""
    while s.stage == Stage.PLAYING_OUT and not has_ended(s, rules):
        s.step += 1
        if take_step(s, rules, s.step - 1, dice):
            offer_rescue(s, rules, dice)


def take_step(s: State, rules: Rules, step: int, dice: wb.Dice) -> bool:
    """Whether the step leaves a trouble to resolve."""
    if step < PHASES:
        return take_phase(s, rules, action_in(s.plan, step), dice)
    if step == IDLENESS:
        return idle(s, rules, dice)
    if step == MEAL:
        people.eat(s, rules)
        starving = s.deficit >= rules.hunger_limit * people.appetite(s)
        if starving:
            checks.face_crisis(s, Event.CANNIBALISM, 1 + s.deficit // (2 * rules.nosh_per_life))
        return starving
    if step == TEMPER:
        people.shift_mood(s, people.mood_drift(s, rules))
        rebelling = s.mood <= -rules.mood_limit
        if rebelling:
            checks.face_crisis(
                s, Event.REBELLION, people.percent_of(s.active(), rules.rebellion_toll)
            )
        return rebelling
    if step == GROWTH:
        study(s, rules)
        ends_cycle = (s.turn + 1) % rules.turns_per_cycle == 0
        people.grow(s, rules, dice)
        return ends_cycle and end_cycle(s, rules, dice)
    close_turn(s, rules)
    return False


def take_phase(s: State, rules: Rules, action: int, dice: wb.Dice) -> bool:
    if action == Action.OPPOSITION or s.blissful:
        return False
    if action == s.struck:
        checks.face_reckoning(s, rules, dice)
    elif action == Action.EXPLORE and rules.mode != "solo" and s.scouting == NOBODY:
        s.stage, s.player = Stage.SEARCHING, declarer(s, rules)
        s.step -= 1
        return False
    else:
        checks.attempt(s, rules, action, dice)
    return True


def idle(s: State, rules: Rules, dice: wb.Dice) -> bool:
    if s.blissful:
        people.conceive(s, rules, 0, BLISS_LITTERS)
        people.shift_mood(s, -BLISS_COST)
        record(s, rules, Event.BLISS)
    if s.struck == Action.OPPOSITION:
        checks.face_reckoning(s, rules, dice)
        return True
    if not s.blissful and fits_reckoning(s, ACTIONS):
        record(s, rules, Event.QUIET)
    return False


def offer_rescue(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Ask each player who has a Tough, from the declarer on; then let the outcome stand."""
    while checks.goes_badly(s) and s.trouble.asked < rules.tribe_seats:
        seat = (declarer(s, rules) + s.trouble.asked) % rules.tribe_seats
        if toughs.has_tough(s, seat):
            s.stage, s.player = Stage.TROUBLE, seat
            return
        s.trouble.asked += 1
    checks.resolve(s, rules, dice)
    s.stage = Stage.PLAYING_OUT


def study(s: State, rules: Rules) -> None:
    works = s.works
    if works.project != NOBODY:
        works.turns_left -= 1
        if works.turns_left == 0:
            master(s, rules, works.project)
            if rules.mode == "solo":
                record(s, rules, Event.LEARNED, works.project)
            else:
                tell_tribe_of_skill(rules, works.project, True)
            works.project = NOBODY


def master(s: State, rules: Rules, skill: int) -> None:
    s.works.learned[skill] = True
    for perk in range(LASTING):
        s.works.perks[perk] += rules.book.skills[skill].perks[perk]


def end_cycle(s: State, rules: Rules, dice: wb.Dice) -> bool:
    """Whether there is a famine."""
    people.cycle_roll(s, rules, dice)
    s.discoveries = min(TOP_RATING, s.discoveries + 1)
    s.menace += wilderness.SITE_YIELD * s.lurking.count(Lurker.SITE)
    starved = (s.deficit + rules.nosh_per_life - 1) // rules.nosh_per_life
    if starved > 0:
        checks.face_crisis(s, Event.FAMINE, min(s.weak(), starved))
    return starved > 0


def mark_charts(s: State) -> None:
    if len(s.past_mood) == TURNS_CHARTED:
        s.past_population.pop(0)
        s.past_nosh.pop(0)
        s.past_mood.pop(0)
        s.past_opposition.pop(0)
    s.past_population.append(s.population())
    s.past_nosh.append(s.nosh())
    s.past_mood.append(s.mood)
    s.past_opposition.append(s.opposition)


def close_turn(s: State, rules: Rules) -> None:
    if s.population() >= rules.target_population:
        finish(s, rules, Ending.SPLIT, Event.SPLIT)
    elif s.turn + 1 >= rules.max_cycles * rules.turns_per_cycle:
        finish(s, rules, Ending.STALLED, Event.STALLED)
    else:
        mark_charts(s)
        s.turn += 1
        begin_turn(s, rules)


def has_ended(s: State, rules: Rules) -> bool:
    """End the game if the tribe has died out, and say whether it is over."""
    if not s.over and s.population() == 0:
        finish(s, rules, Ending.DESTROYED, Event.DESTROYED)
    return s.over


def finish(s: State, rules: Rules, ending: Ending, event: Event) -> None:
    mark_charts(s)
    record(s, rules, event)
    s.end(ending)
    if ending == Ending.SPLIT:
        for seat in range(rules.tribe_seats):
            s.win(seat, ending)
    elif rules.mode != "solo":
        s.win(rules.tribe_seats, ending)
