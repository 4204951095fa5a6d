"""A race, sound as it stands, whose rules can each plant a fault. It compiles once.

No script makes the odd moves, which waste a turn unless they come in just the right order.
"""

from enum import IntEnum
from typing import Literal

import workbench as wb


class Charm(IntEnum):
    ASH, BONE, CLAY, DEW, ELM, FERN, GALL, HAY = range(8)


class Rules(wb.Rules):
    fault: Literal["none", "combination", "loop", "stall"] = wb.rule("none", "What is planted.")
    resale: int = wb.rule(3, "What a loaf sells for, with the loop.", low=0, high=4)
    goal: int = wb.rule(30, "The score that wins.", low=10, high=60)


class State(wb.State):
    scores: list[int] = wb.array(2)
    spell: list[wb.Int8] = wb.array(2)
    waits: list[wb.Int8] = wb.array(2)
    has_loaf: bool


def end_turn(s, rules):
    if s.scores[s.player] >= rules.goal:
        s.win(s.player)
    elif s.length > 250:
        s.end()
    s.player, s.has_loaf = 1 - s.player, False


@wb.move
def run(s, rules, dice, is_left: bool):
    """Only the lane that suits the score is open."""
    s.scores[s.player] += dice.roll(6) * (is_left == (s.scores[s.player] % 2 == 0))
    s.spell[s.player] = s.waits[s.player] = 0
    end_turn(s, rules)


@wb.move
def cast(s, rules, charm: Charm):
    is_next = charm == (Charm.FERN, Charm.BONE, Charm.GALL)[s.spell[s.player] % 3]
    s.spell[s.player] = (s.spell[s.player] + 1) % 4 if is_next else 0
    if rules.fault == "combination" and s.spell[s.player] == 3:
        s.win(s.player)
    s.waits[s.player] = 0
    end_turn(s, rules)


@wb.move
def buy(s, rules):
    wb.require(not s.has_loaf)
    s.scores[s.player] -= 2
    s.has_loaf = True


@wb.move
def sell(s, rules):
    wb.require(s.has_loaf)
    s.scores[s.player] += rules.resale if rules.fault == "loop" else 1
    s.has_loaf = False
    goes_again = rules.fault == "loop" and rules.resale > 2
    if not goes_again or s.scores[s.player] >= rules.goal or s.length > 250:
        end_turn(s, rules)


@wb.move
def wait(s, rules):
    s.waits[s.player] = min(s.waits[s.player] + 1, 20)
    if rules.fault != "stall":
        end_turn(s, rules)
    elif s.waits[s.player] == 20:
        s.end()


def steady(s, rules, moves, dice):
    return moves[1 - s.scores[s.player] % 2]


RACE = wb.define(
    "race", rules=Rules, state=State, moves=[run, cast, buy, sell, wait], bots={"steady": steady}
)
