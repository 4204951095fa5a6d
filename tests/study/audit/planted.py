"""One small game, sound as it stands, whose rules can each plant a fault. It compiles once."""

from typing import Literal

import workbench as wb

WALK, SPRINT, STUMBLE = range(3)
WIN, LIMIT, FORFEIT = range(3)


class Rules(wb.Rules):
    goal: int = wb.rule(20, "The score that wins.", low=2, high=60, origin="placeholder")
    handicap: int = wb.rule(1, "The second seat's start.", low=0, high=15, origin="placeholder")
    table: Literal["two", "solo", "teams", "together"] = wb.rule("two", "Who plays.")
    fault: Literal["none", "forced", "useless", "toss", "stall", "limit"] = wb.rule("none", "What.")
    trap: bool = wb.rule(False, "The first move may be a stumble that wins, or one that loses.")
    lucky_number: int = wb.rule(1, "Does nothing.", low=0, high=9)


class State(wb.State):
    scores: list[int] = wb.array(3)
    loner: int


def players(rules):
    return 1 if rules.table == "solo" else 2 if rules.table == "two" else 3


def setup(s, rules, dice):
    s.scores[1] = rules.handicap if rules.table == "two" else 0
    s.loner = dice.below(3)


def legal_moves(s, rules, moves):
    moves.add(WALK, 0)
    moves.add(WALK, 1)
    moves.add(SPRINT, 0)
    moves.add(SPRINT, 1)
    if rules.fault == "useless":
        moves.add(STUMBLE)
    if rules.trap and s.length == 0:
        moves.add(STUMBLE, 0)
        moves.add(STUMBLE, 1)


def gain(s, move, dice):
    """Walking gives 3 and sprinting a die, but only in the lane that suits the score."""
    if move.kind == STUMBLE:
        return -6
    if move.a != s.scores[s.player] % 2:
        return 0
    return 3 if move.kind == WALK else dice.roll(6) - 1 + dice.below(2)


def forfeit(s):
    s.end(FORFEIT)


def finish(s, rules, dice):
    if rules.fault == "toss":
        s.win(dice.below(2))
    elif rules.fault == "forced":
        s.win(0)
    elif players(rules) == 3:
        for seat in range(3):
            if rules.table == "together" or (seat == s.loner) == (s.player == s.loner):
                s.win(seat)
    else:
        s.win(s.player)


def apply(s, rules, move, dice):
    if rules.trap and move.kind == STUMBLE:
        s.win(move.a)
    if rules.fault != "stall" and rules.fault != "limit":
        s.scores[s.player] += gain(s, move, dice)
    alone = rules.table == "solo" or rules.table == "together"
    if s.scores[s.player] >= rules.goal:
        finish(s, rules, dice)
    elif s.length > 5_000 and rules.fault != "stall":
        forfeit(s)
    elif (alone and s.length >= 6 * players(rules) - 1) or (
        rules.fault == "limit" and s.length > 20
    ):
        s.end(LIMIT)
    s.player = (s.player + 1) % players(rules)


def steady(s, rules, moves, dice):
    return moves[s.scores[s.player] % 2]


def bold(s, rules, moves, dice):
    if rules.trap and s.length == 0:
        return moves[len(moves) - 1]
    return moves[min(len(moves) - 1, 2 + s.scores[s.player] % 2)]


DASH = wb.define(
    "dash",
    rules=Rules,
    state=State,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    seats=players,
    kinds=("walk", "sprint", "stumble"),
    endings=("win", "limit", "forfeit"),
    bots={"bold": bold, "steady": steady},
    search=wb.Search(budget=150, horizon=100),
    max_moves=600,
)
