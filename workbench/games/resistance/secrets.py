"""What each seat cannot know, and how to fill it in again."""

import workbench as wb
from workbench.games.resistance.assassin import merlin_odds
from workbench.games.resistance.deduction import REBEL_APPROVES, deduce
from workbench.games.resistance.groups import (
    MOST_PLAYERS,
    NO_SEAT,
    NOBODY,
    any_member,
    everyone,
    group_of,
    has,
    only,
    size,
)
from workbench.games.resistance.roles import (
    SPECIAL_ROLES,
    brief,
    copies_of,
    holders,
    mark_sides,
    open_to,
    shown_to,
)
from workbench.games.resistance.rules import MOST_SPY_SETS, Rules
from workbench.games.resistance.state import (
    ALL_SEE,
    UNSEEN,
    Event,
    Phase,
    Role,
    State,
    is_vote,
)


def conceal(s: State, rules: Rules, seat: int) -> None:
    """The history holds every vote, card and sight. The state declares the other secrets."""
    for index in range(len(s.events)):
        kind, a, b, c = s.events[index]
        if kind == Event.MISSION:
            s.events[index] = wb.Move(kind, a, b & s.cards_seen(a, seat), c)
        elif kind in (Event.VOTE, Event.LAST_VOTE):
            s.events[index] = wb.Move(kind, a, b & (a | only(seat)), c)
        elif kind == Event.SIGHT and a not in (seat, ALL_SEE):
            s.events[index] = wb.Move(kind, a, b, UNSEEN)


def imagine(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    """Draw the spies from the seat's belief, and then all else to fit them."""
    belief = wb.floats(MOST_SPY_SETS)
    deduce(s, rules, seat, belief)
    spies = rules.plan.spy_sets[dice.weighted(belief)]
    for other in rules.plan.seats:
        if has(spies, other):
            s.spies.add(other)
    imagine_roles(s, rules, seat, spies, dice)
    brief(s, rules)
    if rules.merlin and s.assassin == NO_SEAT:
        s.assassin = any_member(spies & ~only(seat), dice)
    imagine_history(s, rules, seat, spies, dice)
    is_voting = s.phase == Phase.VOTING and wb.is_waiting(s, s.player)
    is_on_mission = s.phase in (Phase.PLAYING, Phase.WATCHING)
    for other in rules.plan.seats:
        if other == seat or wb.is_waiting(s, other):
            continue
        if is_voting and other not in s.open_voters and dice.chance(REBEL_APPROVES):
            s.ayes.add(other)
        if is_on_mission and other in s.team & s.spies and dice.chance(rules.assumed_sabotage):
            s.saboteurs.add(other)


def imagine_roles(s: State, rules: Rules, seat: int, spies: int, dice: wb.Dice) -> None:
    own, shown = (s.roles[seat], group_of(s.sees[seat])) if seat >= 0 else (Role.UNKNOWN, NOBODY)
    mark_sides(s)
    if seat >= 0:
        s.roles[seat] = own
    if own == Role.PERCIVAL:  # what the seat was shown settles some roles
        name_role(s, shown & spies, Role.MORGANA, dice)
        name_role(s, shown & ~spies, Role.MERLIN, dice)
    elif own == Role.MERLIN:
        name_role(s, spies & ~shown, Role.MORDRED, dice)
    elif Role.SPY <= own < Role.OBERON:
        name_role(s, spies & ~shown, Role.OBERON, dice)
    for role in SPECIAL_ROLES:
        if copies_of(rules, role) and holders(s, rules, role) == NOBODY:
            free = open_to(s, rules, role) & ~only(seat)
            if role == Role.MERLIN:
                odds = wb.floats(MOST_PLAYERS)
                merlin_odds(s, rules, spies, free, odds)
                free = only(dice.weighted(odds))
            name_role(s, free, role, dice)


def name_role(s: State, group: int, role: Role, dice: wb.Dice) -> None:
    if group != NOBODY:
        s.roles[any_member(group, dice)] = role


def imagine_history(s: State, rules: Rules, seat: int, spies: int, dice: wb.Dice) -> None:
    for index in range(len(s.events)):
        kind, a, b, c = s.events[index]
        if kind == Event.MISSION:
            unseen = s.team_at(index) & ~s.cards_seen(a, seat)
            b = grown(grown(b, unseen & spies, c, dice), unseen, c, dice)
        elif kind in (Event.VOTE, Event.LAST_VOTE):
            b = grown(b, everyone(rules.players) & ~(a | only(seat)), c, dice)
        elif kind == Event.SIGHT:
            c = int(has(spies, b))
        s.events[index] = wb.Move(kind, a, b, c)


def grown(group: int, pool: int, wanted: int, dice: wb.Dice) -> int:
    """The group, with members of the pool added at random up to the wanted size."""
    while size(group) < wanted and pool & ~group:
        group |= only(any_member(pool & ~group, dice))
    return group


def invariants(s: State, rules: Rules) -> None:
    """What holds in every real or imagined position."""
    seats = range(rules.players)
    for role in range(Role.REBEL, Role.OBERON + 1):
        assert size(holders(s, rules, role)) == copies_of(rules, role)
    assert all((seat in s.spies) == (s.roles[seat] >= Role.SPY) for seat in seats)
    assert all(s.sees[seat] == shown_to(s, rules, seat) for seat in seats)
    assert (s.assassin in s.spies) == rules.merlin
    may_sabotage = rules.plan.seats if rules.rebels_may_sabotage else s.spies
    assert s.saboteurs <= s.team & may_sabotage
    for index, event in enumerate(s.events):
        if event.kind == Event.MISSION:
            assert event.b & ~(s.team_at(index) & group_of(may_sabotage)) == NOBODY
        if event.kind == Event.MISSION or is_vote(event):
            assert size(event.b) == event.c
        if event.kind == Event.SIGHT:
            assert event.c == (event.b in s.spies)
