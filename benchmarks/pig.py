"""Pig to 100, with and without the usual rule of thumb as a script."""

import workbench as wb

ROLL, BANK = 0, 1
GOAL = 100


class State(wb.State):
    scores: list[int] = wb.array(2)
    at_stake: int


def setup(s, rules, dice):
    s.player = 0


def legal_moves(s, rules, moves):
    moves.add(ROLL)
    if s.at_stake > 0:
        moves.add(BANK)


def apply(s, rules, move, dice):
    if move.kind == ROLL:
        face = dice.roll(6)
        s.at_stake = 0 if face == 1 else s.at_stake + face
    else:
        s.scores[s.player] += s.at_stake
        s.at_stake = 0
    if s.scores[s.player] >= GOAL:
        s.win(s.player)
    elif s.at_stake == 0:
        s.player = 1 - s.player


def hold_at_20(s, rules, moves, dice):
    is_enough = s.at_stake >= 20 or s.scores[s.player] + s.at_stake >= GOAL
    return moves[BANK if is_enough else ROLL]


PARTS = {"state": State, "setup": setup, "legal_moves": legal_moves, "apply": apply}
GAME = wb.define("pig", kinds=("roll", "bank"), **PARTS)
WITH_SCRIPT = wb.define("pig", kinds=("roll", "bank"), bots={"hold-at-20": hold_at_20}, **PARTS)
