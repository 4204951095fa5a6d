"""A user's game and variants, whose results and playtests are stored beside this file."""

from pace import stride

import workbench as wb


class State(wb.State):
    at: list[int] = wb.array(2)


def setup(s, rules, dice):
    s.player = 0


def legal_moves(s, rules, moves):
    moves.add(0)


def apply(s, rules, move, dice):
    s.at[s.player] += stride(dice.roll(6), s.player)
    if s.at[s.player] >= 12:
        s.win(s.player)
    s.player = 1 - s.player


GAME = wb.define("race", state=State, setup=setup, legal_moves=legal_moves, apply=apply)
