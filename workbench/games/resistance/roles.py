"""Dealing the roles, and what each is shown before play begins."""

import workbench as wb
from workbench.games.resistance.groups import NOBODY, any_member, group_of, only
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Role, State

SPECIAL_ROLES = (Role.MERLIN, Role.PERCIVAL, Role.MORGANA, Role.MORDRED, Role.OBERON)
SEES = {
    Role.REBEL: (),
    Role.MERLIN: (Role.SPY, Role.MORGANA, Role.OBERON),
    Role.PERCIVAL: (Role.MERLIN, Role.MORGANA),
    Role.SPY: (Role.SPY, Role.MORGANA, Role.MORDRED),
    Role.MORGANA: (Role.SPY, Role.MORGANA, Role.MORDRED),
    Role.MORDRED: (Role.SPY, Role.MORGANA, Role.MORDRED),
    Role.OBERON: (Role.OBERON,),
}


def copies_of(rules: Rules, role: int) -> int:
    """How many cards of this role are dealt."""
    match role:
        case Role.MERLIN:
            return int(rules.merlin)
        case Role.PERCIVAL:
            return int(rules.percival)
        case Role.MORGANA:
            return int(rules.morgana)
        case Role.MORDRED:
            return int(rules.mordred)
        case Role.OBERON:
            return int(rules.oberon)
        case Role.SPY:
            return rules.plan.spies - int(rules.morgana) - int(rules.mordred) - int(rules.oberon)
    return rules.players - rules.plan.spies - int(rules.merlin) - int(rules.percival)


def deal_roles(s: State, rules: Rules, dice: wb.Dice) -> None:
    """The spies come first, so that variants with one seed have the same spies."""
    for _ in range(rules.plan.spies):
        s.spies.add(any_member(group_of(rules.plan.seats - s.spies), dice))
    s.leader = dice.roll(rules.players) - 1
    mark_sides(s)
    for role in SPECIAL_ROLES:
        if copies_of(rules, role):
            s.roles[any_member(open_to(s, rules, role), dice)] = role
    if rules.merlin:
        s.assassin = any_member(group_of(s.spies), dice)


def mark_sides(s: State) -> None:
    for seat in range(len(s.roles)):
        s.roles[seat] = Role.SPY if seat in s.spies else Role.REBEL


def open_to(s: State, rules: Rules, role: int) -> int:
    """The seats on a special role's side that have no special role yet."""
    return holders(s, rules, Role.SPY if role > Role.SPY else Role.REBEL)


def holders(s: State, rules: Rules, role: int) -> int:
    return sum(only(seat) for seat in range(rules.players) if s.roles[seat] == role)


def shown_to(s: State, rules: Rules, seat: int) -> set[int]:
    """Whom a seat is shown: spies, or for Percival those who look like Merlin."""
    return {other for other in range(rules.players) if sees(s.roles[seat], s.roles[other])}


def sees(role: Role, other: Role) -> bool:
    return other in SEES[role]


def brief(s: State, rules: Rules) -> None:
    for seat in range(rules.players):
        s.sees[seat] = shown_to(s, rules, seat)


def is_spy(s: State, seat: int) -> bool:
    return s.roles[seat] >= Role.SPY


def known_spies(s: State, seat: int) -> int:
    """The group of spies that a seat was shown, itself among them if it is one."""
    return NOBODY if s.roles[seat] == Role.PERCIVAL else group_of(s.sees[seat])
