"""What a seat can deduce: Bayes' rule over every group that could be the spies.

A *belief* has one chance for each of `rules.plan.spy_sets`. It is exact for the model of play
that the constants below and `rules.assumed_sabotage` describe. It reads only what the seat may
know, even from a state that holds more.
"""

import workbench as wb
from workbench.games.resistance.groups import (
    MOST_PLAYERS,
    NOBODY,
    everyone,
    group_of,
    has,
    only,
    size,
)
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import ALL_SEE, Event, Role, State

REBEL_SABOTAGES = 0.02  # where the rules allow it
REBEL_APPROVES, SPY_APPROVES_SPY, SPY_APPROVES_CLEAN = 0.55, 0.7, 0.35
REBEL_APPROVES_LAST, SPY_APPROVES_LAST = 0.97, 0.85
SPY_PREFERS_SPY = 3.0  # the odds of a team with a spy against one without, when a spy leads
REBEL_IS_RIGHT, SPY_IS_RIGHT = 0.6, 0.45  # in a claim
COUNTS = MOST_PLAYERS + 1


def deduce(s: State, rules: Rules, seat: int, belief: list[float]) -> None:
    """Fill in a seat's belief now; a spectator's for the seat -1."""
    first_belief(s, rules, seat, belief)
    for index in range(len(s.events)):
        weigh_event(s, rules, seat, index, belief)


def first_belief(s: State, rules: Rules, seat: int, belief: list[float]) -> None:
    shown = group_of(s.sees[seat])
    for number, spies in enumerate(rules.plan.spy_sets):
        belief[number] = 1.0 if seat < 0 or fits_briefing(s, rules, seat, shown, spies) else 0.0
    normalise(rules, belief)


def fits_briefing(s: State, rules: Rules, seat: int, shown: int, spies: int) -> bool:
    if has(spies, seat) != is_spy(s, seat):
        return False
    if s.roles[seat] == Role.PERCIVAL:
        return size(spies & shown) == int(rules.morgana)
    return shown & ~spies == NOBODY


def weigh_event(s: State, rules: Rules, seat: int, index: int, belief: list[float]) -> None:
    """Multiply each spy set's chance by that of the event, were they the spies."""
    event = s.events[index]
    match event.kind:
        case Event.MISSION:
            weigh_mission(s, rules, seat, index, belief)
        case Event.VOTE | Event.LAST_VOTE if rules.deduce_from_votes:
            weigh_vote(s, rules, seat, index, belief)
        case Event.PROPOSAL if rules.deduce_from_votes:
            weigh_proposal(rules, event.a, event.b, belief)
        case Event.ACCUSATION | Event.VOUCHING:
            weigh_claim(rules, event.a, event.b, event.kind == Event.ACCUSATION, belief)
        case Event.SIGHT if event.a in (seat, ALL_SEE):
            for number, spies in enumerate(rules.plan.spy_sets):
                if has(spies, event.b) != (event.c == 1):
                    belief[number] = 0.0
        case _:
            return
    normalise(rules, belief)


def weigh_mission(s: State, rules: Rules, seat: int, index: int, belief: list[float]) -> None:
    event, team = s.events[index], s.team_at(index)
    seen = team & s.cards_seen(event.a, seat)
    spy, rebel = rules.assumed_sabotage, REBEL_SABOTAGES if rules.rebels_may_sabotage else 0.0
    choices = (event.b & seen, seen & ~event.b, team & ~seen, event.c)
    weigh_choices(rules, belief, team, True, choices, spy, rebel)
    weigh_choices(rules, belief, team, False, choices, spy, rebel)


def weigh_vote(s: State, rules: Rules, seat: int, index: int, belief: list[float]) -> None:
    event, team = s.events[index], s.team_at(index)
    seen = event.a | only(seat)
    choices = (event.b & seen, seen & ~event.b, everyone(rules.players) & ~seen, event.c)
    for has_spy in (True, False):
        spy, rebel = SPY_APPROVES_SPY if has_spy else SPY_APPROVES_CLEAN, REBEL_APPROVES
        if event.kind == Event.LAST_VOTE:
            spy, rebel = SPY_APPROVES_LAST, REBEL_APPROVES_LAST
        weigh_choices(rules, belief, team, has_spy, choices, spy, rebel)


def weigh_choices(
    rules: Rules,
    belief: list[float],
    team: int,
    has_spy: bool,
    choices: tuple[int, int, int, int],
    spy: float,
    rebel: float,
) -> None:
    """Weigh votes or cards, for the spy sets that are on the team, or for those that are not.

    `choices` are those seen to say yes, those seen to say no, those unseen, and the yeses in all.
    A spy says yes with the chance `spy`, and a rebel with the chance `rebel`.
    """
    yes, no, unseen, total = choices
    of_yes, of_no, of_unseen = wb.floats(COUNTS), wb.floats(COUNTS), wb.floats(COUNTS)
    for count in range(rules.plan.spies + 1):  # each group's chance, by how many of it are spies
        of_yes[count] = raised(spy, count) * raised(rebel, size(yes) - count)
        of_no[count] = raised(1 - spy, count) * raised(1 - rebel, size(no) - count)
        for by_spies in range(min(count, size(unseen)) + 1):
            by_rebels = total - size(yes) - by_spies
            of_rebels = binomial(size(unseen) - count, by_rebels, rebel)
            of_unseen[count] += binomial(count, by_spies, spy) * of_rebels
    for number, spies in enumerate(rules.plan.spy_sets):
        if (spies & team != NOBODY) == has_spy:
            of_seen = of_yes[size(spies & yes)] * of_no[size(spies & no)]
            belief[number] *= of_seen * of_unseen[size(spies & unseen)]


def weigh_proposal(rules: Rules, leader: int, team: int, belief: list[float]) -> None:
    """A rebel is taken to name any team alike, and a spy to prefer those with a spy."""
    rebels = rules.players - rules.plan.spies
    clean = ways(rebels, size(team)) / ways(rules.players, size(team))
    usual = clean + SPY_PREFERS_SPY * (1 - clean)
    for number, spies in enumerate(rules.plan.spy_sets):
        if has(spies, leader):
            belief[number] *= (SPY_PREFERS_SPY if spies & team else 1.0) / usual


def weigh_claim(
    rules: Rules, speaker: int, target: int, accuses: bool, belief: list[float]
) -> None:
    for number, spies in enumerate(rules.plan.spy_sets):
        right = SPY_IS_RIGHT if has(spies, speaker) else REBEL_IS_RIGHT
        belief[number] *= right if has(spies, target) == accuses else 1 - right


def normalise(rules: Rules, belief: list[float]) -> bool:
    """Make the chances add up to 1. False if no spy set is left."""
    total = 0.0
    for number in range(len(rules.plan.spy_sets)):
        total += belief[number]
    if total > 0:
        for number in range(len(rules.plan.spy_sets)):
            belief[number] /= total
    return total > 0


def spy_chances(rules: Rules, belief: list[float], chances: list[float]) -> None:
    """Fill in the chance that each seat is a spy."""
    for seat in range(rules.players):
        chance, group = 0.0, only(seat)
        for number, spies in enumerate(rules.plan.spy_sets):
            if spies & group:
                chance += belief[number]
        chances[seat] = chance


def raised(chance: float, times: int) -> float:
    """By multiplying, which unlike `**` gives the same last digit on every machine."""
    result = 1.0
    for _ in range(times):
        result *= chance
    return result


def ways(among: int, chosen: int) -> int:
    result = int(0 <= chosen <= among)
    for step in range(chosen):
        result = result * (among - step) // (step + 1)
    return result


def binomial(tries: int, hits: int, chance: float) -> float:
    return ways(tries, hits) * raised(chance, hits) * raised(1 - chance, tries - hits)
