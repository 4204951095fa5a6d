"""What a player notices about a move in Decoys, whichever piece makes it and on any layout."""

import workbench as wb
from workbench.games.decoys import tactics
from workbench.games.decoys.board import square_at
from workbench.games.decoys.play import piece_with
from workbench.games.decoys.rules import MOST_PIECES, Rules
from workbench.games.decoys.secrets import suspicion
from workbench.games.decoys.state import Kind, Piece, Role, State

FAR_ENOUGH = 7
"""Steps, beyond which one distance is as good as another."""


def features(s: State, rules: Rules, move: wb.Move, found: wb.Features) -> None:
    if move.kind not in (Kind.STEP, Kind.ATTACK, Kind.END_TURN):
        return
    side, enemy = s.sides[s.player], s.sides[1 - s.player]
    ours, theirs = wb.floats(MOST_PIECES), wb.floats(MOST_PIECES)
    suspicion(s, rules, s.player, ours)
    suspect = enemy.pieces[suspicion(s, rules, 1 - s.player, theirs)]
    index = piece_with(side, Role.SPY) if move.kind == Kind.END_TURN else move.a % MOST_PIECES
    piece, exposure, certainty = side.pieces[index], fifths(ours[index]), fifths(max(theirs))
    if move.kind == Kind.ATTACK:
        victim = move.b % MOST_PIECES
        found.add(int(10 * theirs[victim]))
        found.add(fifths(theirs[victim]), exposure, len(side.captured))
        found.add(sum(each.in_play for each in enemy.pieces), len(suspect.rested), piece.shown)
        return
    is_step, role, steps = move.kind == Kind.STEP, piece.role, rules.board.steps
    here = piece.square()
    there, left = square_at(move.b, move.c) if is_step else here, s.points - 1 if is_step else 0
    goal, gap = goal_of(s, rules, piece, index), min(FAR_ENOUGH, steps[suspect.square()][there])
    onward = steps[goal][here] - steps[goal][there]
    closing = steps[suspect.square()][here] - steps[suspect.square()][there]
    danger = fifths(chance_in_reach(s, rules, there, theirs))
    found.add(role, exposure, s.points)
    found.add(role, onward, min(FAR_ENOUGH, steps[goal][there] - left), goal == rules.board.exit)
    found.add(role, closing, gap - rules.move_points, left)
    found.add(role, danger, exposure, left)
    found.add(role, closing, certainty, gap - 1 <= left)


def fifths(chance: float) -> int:
    return int(5 * chance + 0.01)


def goal_of(s: State, rules: Rules, piece: Piece, index: int) -> int:
    """A decoy acts out the route of a Spy."""
    if piece.role == Role.SPY:
        return tactics.spy_goal(s, rules, piece)
    number = tactics.acted_number(s, piece, index)
    return tactics.next_goal(s, rules, piece.square(), number, piece.rested)


def chance_in_reach(s: State, rules: Rules, square: int, chances: list[float]) -> float:
    """That the enemy's Spy could walk up to this square and attack it next turn."""
    reach, chance = rules.move_points - rules.attack_cost + 1, 0.0
    for index in range(rules.pieces):
        if rules.board.steps[square][s.sides[1 - s.player].pieces[index].square()] <= reach:
            chance += chances[index]
    return chance
