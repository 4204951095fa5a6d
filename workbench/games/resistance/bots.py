"""The scripted bots. Roles are dealt at random, so each has a way to play either side."""

from enum import IntEnum

import workbench as wb
from workbench.games.resistance import judgement
from workbench.games.resistance.assassin import likeliest_merlin
from workbench.games.resistance.groups import (
    NOBODY,
    any_member,
    everyone,
    first_from,
    group_of,
    has,
    only,
)
from workbench.games.resistance.judgement import Memory, can_be_failed, card, naming, recall, vote
from workbench.games.resistance.play import is_last_chance, sabotages_needed, team_size
from workbench.games.resistance.roles import is_spy, known_spies
from workbench.games.resistance.rules import MOST_SPY_SETS, Rules
from workbench.games.resistance.state import Event, Kind, Phase, Role, State


class Style(IntEnum):
    """When a spy sabotages."""

    MIXED = 0
    ALWAYS = 1
    LIE_LOW = 2
    CONVENTION = 3


def logician(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """Acts on its exact belief. As a spy, it sabotages at random until the game is at stake."""
    return reason(s, rules, moves, dice, memory, Style.MIXED)


def always(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """A logician that, as a spy, sabotages every mission."""
    return reason(s, rules, moves, dice, memory, Style.ALWAYS)


def lie_low(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """A logician that, as a spy, lets the first mission pass and sabotages every other."""
    return reason(s, rules, moves, dice, memory, Style.LIE_LOW)


def convention(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """A logician that, as a spy, leaves sabotage to the spies nearest the leader's left."""
    return reason(s, rules, moves, dice, memory, Style.CONVENTION)


def trusting(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """As a rebel, approves every team and takes anyone along. As a spy, it is `always`."""
    if is_spy(s, s.player):
        return reason(s, rules, moves, dice, memory, Style.ALWAYS)
    if s.phase == Phase.PICKING and s.player not in s.team:
        return naming(Kind.PICK, s.player)
    if s.phase in (Phase.PICKING, Phase.GIVING, Phase.USING):
        return moves[dice.below(len(moves))]
    return moves[0]  # approve, play success or pass


def reason(
    s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory, style: int
) -> wb.Move:
    spy = is_spy(s, s.player)
    if s.phase == Phase.PLAYING:
        return card(spy and sabotages(s, rules, style, dice))
    belief = wb.floats(MOST_SPY_SETS)
    covers = takes_cover(s, rules, dice)
    recall(s, rules, memory, covers, belief)
    match s.phase:
        case Phase.PICKING:
            return naming(Kind.PICK, next_member(s, rules, belief, dice))
        case Phase.VOTING if spy and not covers:
            return vote(can_be_failed(s, rules) or is_last_chance(s, rules))
        case Phase.VOTING:
            return vote(s.player == s.leader or judgement.likes_team(s, rules, belief))
        case Phase.GUESSING:
            spies = judgement.likeliest_spies(rules, belief, dice)
            return naming(Kind.ASSASSINATE, likeliest_merlin(s, rules, spies, dice))
    return judgement.side_move(s, rules, moves, dice, belief, spy and not covers)


def takes_cover(s: State, rules: Rules, dice: wb.Dice) -> bool:
    """Whether to act, this once, as a rebel who was shown nothing."""
    about_to_lose = s.failures == rules.missions_to_win - 1
    if s.roles[s.player] == Role.MERLIN:
        cover = rules.merlin_cover  # it saves its hints for when they are needed most
        return dice.chance(cover * cover if about_to_lose else cover)
    if not is_spy(s, s.player) or s.phase == Phase.GUESSING:
        return False
    return s.phase == Phase.PICKING or (not about_to_lose and dice.chance(rules.spy_cover))


def next_member(s: State, rules: Rules, belief: list[float], dice: wb.Dice) -> int:
    """The leader, then the safest. A spy makes sure of enough spies to fail the mission."""
    if s.player not in s.team:
        return s.player
    spare = known_spies(s, s.player) & ~group_of(s.team)
    last_place = len(s.team) == team_size(s, rules) - 1
    if is_spy(s, s.player) and spare and last_place and not can_be_failed(s, rules):
        return any_member(spare, dice)
    return judgement.safest_addition(rules, belief, group_of(s.team), dice)


def sabotages(s: State, rules: Rules, style: int, dice: wb.Dice) -> bool:
    if style == Style.ALWAYS:
        return True
    decisive = judgement.is_decisive(s, rules)
    if style == Style.LIE_LOW:
        return s.length > 0 or decisive
    if style == Style.CONVENTION:
        return is_my_turn_to_sabotage(s, rules)
    if not (can_be_failed(s, rules) or rules.oberon):
        return False
    unwatched = s.player not in s.face_up[s.length]
    return decisive or (unwatched and dice.chance(rules.assumed_sabotage))


def is_my_turn_to_sabotage(s: State, rules: Rules) -> bool:
    """As many spies as are needed sabotage, counting left from the leader."""
    aboard = group_of(s.team) & known_spies(s, s.player)
    for _ in range(sabotages_needed(rules, s.length)):
        aboard &= ~only(first_from(aboard, s.leader))
    return not has(aboard, s.player)


def instinct(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """For the search's playouts: shuns whoever was on a sabotaged mission, and deduces nothing.

    It is handed the whole imagined world, and reads only its own seat's part.
    """
    spy, known = is_spy(s, s.player), known_spies(s, s.player)
    if s.phase == Phase.PLAYING:
        return card(spy and is_my_turn_to_sabotage(s, rules))
    if s.phase == Phase.GUESSING:
        return naming(Kind.ASSASSINATE, likeliest_merlin(s, rules, known, dice))
    if s.phase not in (Phase.PICKING, Phase.VOTING):
        return moves[dice.below(len(moves))]
    shunned = known if not spy and not dice.chance(rules.merlin_cover) else tainted(s)
    shunned &= ~only(s.player)
    if s.phase == Phase.VOTING:
        unmasked = spy and s.failures == rules.missions_to_win - 1
        liked = can_be_failed(s, rules) if unmasked else group_of(s.team) & shunned == NOBODY
        return vote(liked or s.player == s.leader or is_last_chance(s, rules))
    if s.player not in s.team:
        return naming(Kind.PICK, s.player)
    free = everyone(rules.players) & ~group_of(s.team)
    return naming(Kind.PICK, any_member((free & ~shunned) or free, dice))


def tainted(s: State) -> int:
    """Those who joined or backed a sabotaged mission, and have not been on a clean one since."""
    group = team = backers = NOBODY
    for event in s.events:
        if event.kind == Event.PROPOSAL:
            team, backers = event.b, NOBODY
        elif event.kind == Event.VOTE:
            backers = event.a & event.b
        elif event.kind == Event.MISSION:
            group = group | team | backers if event.c else group & ~team
    return group
