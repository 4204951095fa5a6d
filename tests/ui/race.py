"""A small game with dice and secrets. Each seat hides a bonus, then rolls to reach the goal."""

from typing import Literal

import workbench as wb

HIDE, ROLL, FIDGET = range(3)


class Rules(wb.Rules):
    goal: int = wb.rule(12, "Points to win.", low=2, high=40, origin="stated")
    handicap: int = wb.rule(0, "The second seat's head start.", low=0, high=30)
    luck: float = wb.rule(0.5, "Does nothing.", low=0.0, high=1.0, origin="placeholder")
    start_roll: bool = wb.rule(False, "Roll for the first seat's head start.", origin="idea")
    mood: Literal["calm", "<wild>"] = wb.rule("calm", "Does <b>nothing</b>.")
    notes: list[int] = wb.rule([1, 2], "Does nothing.")


class State(wb.State):
    points: list[int] = wb.array(2)
    bonus: list[int] = wb.array(2)
    fidgets: list[int] = wb.array(2)


def setup(s, rules, dice):
    s.points[1] = rules.handicap
    if rules.start_roll:
        s.points[0] = dice.roll(4) + dice.roll(4)


def legal_moves(s, rules, moves):
    if s.bonus[s.player] == 0:
        for bonus in range(1, 4):
            moves.add(HIDE, bonus)
        return
    moves.add(ROLL)
    if s.fidgets[s.player] < 3:
        moves.add(FIDGET)


def stride(s, rules, dice):
    return dice.roll(6)


def apply(s, rules, move, dice):
    seat = s.player
    if move.kind == FIDGET:
        s.fidgets[seat] += 1
        return
    if move.kind == HIDE:
        s.bonus[seat] = move.a
    else:
        s.points[seat] += stride(s, rules, dice)
        if s.points[seat] + s.bonus[seat] >= rules.goal:
            s.win(seat)
    s.player = 1 - seat


def conceal(s, rules, seat):
    if not s.over:
        s.length = 0
    for other in range(2):
        if other != seat:
            s.bonus[other] = -1 if s.bonus[other] else 0
            s.fidgets[other] = 0


def imagine(s, rules, seat, dice):
    for other in range(2):
        if s.bonus[other] < 0:
            s.bonus[other] = dice.below(3) + 1


def is_secret(s, rules, move):
    return move.kind != ROLL


def secret_line(s, rules, move):
    return "hides a bonus" if move.kind == HIDE else ""


def first(s, rules, moves, dice):
    return moves[0]


def last(s, rules, moves, dice):
    return moves[len(moves) - 1]


RACE = wb.define(
    "race",
    rules=Rules,
    state=State,
    seat_names=("Blue", "Orange"),
    kinds=("hide", "roll", "fidget"),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    conceal=conceal,
    imagine=imagine,
    is_secret=is_secret,
    secret_line=secret_line,
    bots={"first": first, "last": last},
    search=wb.Search(budget=20),
    presets={"long": wb.Preset("A longer race.", goal=30)},
)
