"""Dealing the roles, and what each is shown before play begins."""

import workbench as wb
from workbench.games.resistance.groups import NOBODY, any_member, everyone, only
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Role, State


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
        s.spies |= only(any_member(everyone(rules.players) & ~s.spies, dice))
    s.leader = dice.roll(rules.players) - 1
    mark_sides(s, rules)
    for role in (Role.MERLIN, Role.PERCIVAL, Role.MORGANA, Role.MORDRED, Role.OBERON):
        if copies_of(rules, role):
            s.roles[any_member(open_to(s, rules, role), dice)] = role
    if rules.merlin:
        s.assassin = any_member(s.spies, dice)


def mark_sides(s: State, rules: Rules) -> None:
    for seat in range(rules.players):
        s.roles[seat] = Role.SPY if s.spies & only(seat) else Role.REBEL


def open_to(s: State, rules: Rules, role: int) -> int:
    """The seats on a special role's side that have no special role yet."""
    return holders(s, rules, Role.SPY if role > Role.SPY else Role.REBEL)


def holders(s: State, rules: Rules, role: int) -> int:
    return sum(only(seat) for seat in range(rules.players) if s.roles[seat] == role)


def shown_to(s: State, rules: Rules, seat: int) -> int:
    """Whom a seat is shown: spies, or for Percival those who look like Merlin."""
    match s.roles[seat]:
        case Role.REBEL:
            return NOBODY
        case Role.MERLIN:
            return s.spies & ~holders(s, rules, Role.MORDRED)
        case Role.PERCIVAL:
            return holders(s, rules, Role.MERLIN) | holders(s, rules, Role.MORGANA)
        case Role.OBERON:
            return only(seat)
    return s.spies & ~holders(s, rules, Role.OBERON)


def brief(s: State, rules: Rules) -> None:
    for seat in range(rules.players):
        s.sees[seat] = shown_to(s, rules, seat)


def is_spy(s: State, seat: int) -> bool:
    return s.roles[seat] >= Role.SPY


def known_spies(s: State, seat: int) -> int:
    """The spies that a seat was shown, itself among them if it is one."""
    return NOBODY if s.roles[seat] == Role.PERCIVAL else s.sees[seat]
