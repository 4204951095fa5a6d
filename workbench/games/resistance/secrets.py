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
    has,
    only,
    size,
)
from workbench.games.resistance.powers import cards_seen
from workbench.games.resistance.roles import (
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
    Kind,
    Phase,
    Role,
    State,
    is_vote,
)


def is_secret(s: State, rules: Rules, move: wb.Move) -> bool:
    if move.kind in (Kind.APPROVE, Kind.REJECT):
        return not has(s.open_voters, s.player)
    return move.kind in (Kind.READY, Kind.SUCCESS, Kind.SABOTAGE)


def conceal(s: State, rules: Rules, seat: int) -> None:
    for other in range(rules.players):
        if other != seat:
            s.roles[other], s.sees[other] = Role.UNKNOWN, NOBODY
    s.spies &= only(seat)
    s.ayes &= only(seat) | s.open_voters
    s.saboteurs &= only(seat)
    if s.assassin != seat and s.phase != Phase.GUESSING:
        s.assassin = NO_SEAT
    for index in range(len(s.events)):
        kind, a, b, c = s.events[index]
        if kind == Event.MISSION:
            s.events[index] = wb.Move(kind, a, b & cards_seen(s, a, seat), c)
        elif kind in (Event.VOTE, Event.LAST_VOTE):
            s.events[index] = wb.Move(kind, a, b & (a | only(seat)), c)
        elif kind == Event.SIGHT and a not in (seat, ALL_SEE):
            s.events[index] = wb.Move(kind, a, b, UNSEEN)


def imagine(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    """Draw the spies from the seat's belief, and then all else to fit them."""
    belief = wb.floats(MOST_SPY_SETS)
    deduce(s, rules, seat, belief)
    s.spies = rules.plan.spy_sets[dice.weighted(belief)]
    imagine_roles(s, rules, seat, dice)
    brief(s, rules)
    if rules.merlin and s.assassin == NO_SEAT:
        s.assassin = any_member(s.spies & ~only(seat), dice)
    imagine_history(s, rules, seat, dice)
    others = everyone(rules.players) & ~only(seat)
    if s.phase == Phase.VOTING:
        s.ayes |= some_of(others & ~s.waiting & ~s.open_voters, REBEL_APPROVES, dice)
    elif s.phase in (Phase.PLAYING, Phase.WATCHING):
        played = s.team & ~s.waiting if s.phase == Phase.PLAYING else s.team
        s.saboteurs |= some_of(others & played & s.spies, rules.assumed_sabotage, dice)


def some_of(group: int, chance: float, dice: wb.Dice) -> int:
    for seat in range(MOST_PLAYERS):
        if has(group, seat) and not dice.chance(chance):
            group &= ~only(seat)
    return group


def imagine_roles(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    own, shown = (s.roles[seat], s.sees[seat]) if seat >= 0 else (Role.UNKNOWN, NOBODY)
    mark_sides(s, rules)
    if seat >= 0:
        s.roles[seat] = own
    if own == Role.PERCIVAL:  # what the seat was shown settles some roles
        name_role(s, shown & s.spies, Role.MORGANA, dice)
        name_role(s, shown & ~s.spies, Role.MERLIN, dice)
    elif own == Role.MERLIN:
        name_role(s, s.spies & ~shown, Role.MORDRED, dice)
    elif Role.SPY <= own < Role.OBERON:
        name_role(s, s.spies & ~shown, Role.OBERON, dice)
    for role in (Role.MERLIN, Role.PERCIVAL, Role.MORGANA, Role.MORDRED, Role.OBERON):
        if copies_of(rules, role) and holders(s, rules, role) == NOBODY:
            free = open_to(s, rules, role) & ~only(seat)
            if role == Role.MERLIN:
                odds = wb.floats(MOST_PLAYERS)
                merlin_odds(s, rules, s.spies, free, odds)
                free = only(dice.weighted(odds))
            name_role(s, free, role, dice)


def name_role(s: State, group: int, role: Role, dice: wb.Dice) -> None:
    if group != NOBODY:
        s.roles[any_member(group, dice)] = role


def imagine_history(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    for index in range(len(s.events)):
        kind, a, b, c = s.events[index]
        if kind == Event.MISSION:
            unseen = s.team_at(index) & ~cards_seen(s, a, seat)
            b = grown(grown(b, unseen & s.spies, c, dice), unseen, c, dice)
        elif kind in (Event.VOTE, Event.LAST_VOTE):
            b = grown(b, everyone(rules.players) & ~(a | only(seat)), c, dice)
        elif kind == Event.SIGHT:
            c = int(has(s.spies, b))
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
    assert all(has(s.spies, seat) == (s.roles[seat] >= Role.SPY) for seat in seats)
    assert all(s.sees[seat] == shown_to(s, rules, seat) for seat in seats)
    assert has(s.spies, s.assassin) == rules.merlin
    may_sabotage = everyone(rules.players) if rules.rebels_may_sabotage else s.spies
    assert s.saboteurs & ~(s.team & may_sabotage) == NOBODY
    for index, event in enumerate(s.events):
        if event.kind == Event.MISSION:
            assert event.b & ~(s.team_at(index) & may_sabotage) == NOBODY
        if event.kind == Event.MISSION or is_vote(event):
            assert size(event.b) == event.c
        if event.kind == Event.SIGHT:
            assert event.c == has(s.spies, event.b)
