"""What is measured in each game of Decoys."""

import workbench as wb
from workbench.games.decoys import tactics
from workbench.games.decoys.bots import can_leave
from workbench.games.decoys.layout import LARGEST
from workbench.games.decoys.play import can_exit, piece_with
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import Ending, Kind, Role, State

BLOCK = 4, 6


class Metrics(wb.Record):
    out_of_nowhere: float = wb.metric(
        "Exit wins in which the loser had no turn after the Spy left its last objective.",
        share=True,
    )
    bunching: float = wb.metric("A game's piece-turns in its busiest 4 x 6 block.", share=True)
    misses: float = wb.metric("Attacks on a piece that was not the Spy.")
    miss_exposed: float = wb.metric(
        "First misses after which the opponent could win on the next turn.", share=True
    )
    miss_punished: float = wb.metric(
        "First misses after which the opponent did win on the next turn.", share=True
    )
    wins_with_1: float = wb.metric("Wins for number 1, against another number.", share=True)
    wins_with_2: float = wb.metric("Wins for number 2, against another number.", share=True)
    wins_with_3: float = wb.metric("Wins for number 3, against another number.", share=True)
    heat: list[list[list[wb.Int16]]] = wb.array(
        2, LARGEST, LARGEST, help="Turns that ended with a piece here, by seat, x and y."
    )
    _mover: wb.Int8
    _misses: wb.Int8
    _answering_miss: bool
    _seen_leaving: list[bool] = wb.array(2)


def observe(s: State, rules: Rules, move: wb.Move, metrics: Metrics) -> None:
    mover, metrics._mover = metrics._mover, s.player
    kind, _, target, _ = move
    if kind in (Kind.END_TURN, Kind.ATTACK):
        note_turn(s, rules, mover, metrics)
    if metrics._answering_miss and (s.over or s.player != mover):
        metrics.miss_punished = s.over and s.winners[mover]
        metrics._answering_miss = False
    if kind == Kind.ATTACK and s.sides[1 - mover].pieces[target].role != Role.SPY:
        metrics._misses += 1
        if metrics._misses == 1 and not s.over:
            metrics.miss_exposed = can_win_now(s, rules)
            metrics._answering_miss = True
    if s.over:
        note_ending(s, rules, mover, metrics)


def note_turn(s: State, rules: Rules, mover: int, metrics: Metrics) -> None:
    side = s.sides[mover]
    for piece in side.pieces:
        if piece.in_play:
            metrics.heat[mover][piece.x][piece.y] += 1
            at_rest = rules.board.objective_at[piece.square()] in side.captured
            if piece.role == Role.SPY and can_exit(rules, side) and not at_rest:
                metrics._seen_leaving[mover] = True


def can_win_now(s: State, rules: Rules) -> bool:
    """Whether the player could win this turn, knowing which enemy piece is the Spy."""
    attacker, enemy = tactics.own_attacker(s, rules), s.sides[1 - s.player]
    if can_leave(s, rules):
        return True
    spy = enemy.pieces[piece_with(enemy, Role.SPY)]
    own = s.sides[s.player].pieces[attacker]
    return attacker != tactics.NONE and tactics.can_strike(s, rules, own, spy, s.points)


def note_ending(s: State, rules: Rules, mover: int, metrics: Metrics) -> None:
    metrics.misses = metrics._misses
    if s.ending == Ending.EXIT:
        metrics.out_of_nowhere = not metrics._seen_leaving[mover]
    for seat in range(2):
        number, won = s.sides[seat].number, s.winners[seat]
        if number != s.sides[1 - seat].number:
            if number == 1:
                metrics.wins_with_1 = won
            elif number == 2:
                metrics.wins_with_2 = won
            else:
                metrics.wins_with_3 = won
    note_bunching(rules, metrics)


def note_bunching(rules: Rules, metrics: Metrics) -> None:
    width, height, stride = rules.board.width, rules.board.height, LARGEST + 1
    sums = wb.ints(256)  # sums[x * stride + y]: the turns left of x and below y
    for x in range(width):
        column = 0
        for y in range(height):
            column += metrics.heat[0][x][y] + metrics.heat[1][x][y]
            sums[(x + 1) * stride + y + 1] = sums[x * stride + y + 1] + column
    busiest = 0
    for across, up in (BLOCK, (BLOCK[1], BLOCK[0])):
        for x in range(min(across, width), width + 1):
            for y in range(min(up, height), height + 1):
                left, low = max(0, x - across) * stride, max(0, y - up)
                inside = sums[x * stride + y] - sums[x * stride + low] - sums[left + y]
                busiest = max(busiest, inside + sums[left + low])
    if busiest:
        metrics.bunching = busiest / sums[width * stride + height]
