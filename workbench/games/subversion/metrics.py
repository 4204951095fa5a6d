"""What is measured in each game of Subversion."""

import workbench as wb
from workbench.games.subversion.bots import weigh
from workbench.games.subversion.maps.model import MOST_NODES, MOST_PLAYERS
from workbench.games.subversion.nodes import is_link
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, Kind, State

CLEAR_LEAD = 1.5
"""How many times a rival's strength counts as clearly ahead, once all have had their turn."""


class Metrics(wb.Record):
    comeback: float = wb.metric("Wins by a player who had been clearly behind.", share=True)
    first_leader_wins: float = wb.metric(
        "Wins by the first player to get clearly ahead, where there was one.", share=True
    )
    lead_changes: float = wb.metric("Times that a clear lead passed to another player.")
    captures: float = wb.metric("Nodes taken from another player.")
    cuts: float = wb.metric("Lines cut.")
    oppositions: float = wb.metric("Lines opposed.")
    leavings: float = wb.metric("Opposed lines left.")
    links: float = wb.metric("Friendly links on the board, in the average turn.")
    fighting: list[int] = wb.array(MOST_NODES, help="Programs destroyed in each node.")
    _orders: list[int] = wb.array(len(Kind))
    _turns: int
    _round: int = 1
    _link_turns: int
    _leader: wb.Int8 = NONE
    _first_leader: wb.Int8 = NONE
    _changes: int
    _was_behind: list[bool] = wb.array(MOST_PLAYERS)


def observe(s: State, rules: Rules, move: wb.Move, metrics: Metrics) -> None:
    if move.kind <= Kind.END_TURN:
        metrics._orders[move.kind] += 1
    if s.over:
        note_ending(s, rules, metrics)
    elif s.turns_taken > metrics._turns:
        metrics._turns = s.turns_taken
        if s.length > metrics._round:
            metrics._round = s.length
            note_lead(s, rules, metrics)
        metrics._link_turns += sum(is_link(s, line) for line in s.lines)


def note_lead(s: State, rules: Rules, metrics: Metrics) -> None:
    strength = wb.floats(MOST_PLAYERS)
    weigh(s, rules, strength)
    most, behind = max(strength), 0
    for seat in range(rules.board.players):
        if strength[seat] * CLEAR_LEAD <= most:
            metrics._was_behind[seat] = True
            behind += 1
    if behind == rules.board.players - 1:
        leader = strength.index(most)
        if metrics._leader == NONE:
            metrics._first_leader = leader
        elif leader != metrics._leader:
            metrics._changes += 1
        metrics._leader = leader


def note_ending(s: State, rules: Rules, metrics: Metrics) -> None:
    for seat in range(rules.board.players):
        if s.winners[seat]:
            metrics.comeback = metrics._was_behind[seat]
    if metrics._first_leader != NONE:
        metrics.first_leader_wins = s.winners[metrics._first_leader]
    metrics.lead_changes, metrics.captures = metrics._changes, s.captures
    metrics.cuts = metrics._orders[Kind.CUT]
    metrics.oppositions = metrics._orders[Kind.OPPOSE]
    metrics.leavings = metrics._orders[Kind.LEAVE]
    metrics.links = metrics._link_turns / max(1, metrics._turns)
    for number in range(rules.board.node_count):
        metrics.fighting[number] = min(s.nodes[number].harm, 1_000_000)
