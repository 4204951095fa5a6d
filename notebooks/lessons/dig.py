"""Dig: take turns to dig for gold, or to buy a spade. The first to a fortune wins."""

import workbench as wb
from workbench.parts import pools

DIG, BUY, REST = range(3)


class Rules(wb.Rules):
    fortune: int = wb.rule(30, "Gold that wins.", low=10, high=100)
    spade_cost: int = wb.rule(3, "Gold for a spade. Each spade digs with a die.", low=1, high=20)
    head_start: int = wb.rule(0, "Gold that the second player starts with.", low=0, high=9)


class State(wb.State):
    gold: list[int] = wb.array(2)
    spades: list[int] = wb.array(2, fill=1)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.gold[1] = rules.head_start


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    moves.add(DIG)
    if s.gold[s.player] >= rules.spade_cost:
        moves.add(BUY)
    moves.add(REST)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if move.kind == DIG:
        found = pools.total(s.spades[s.player], 6, dice)
        wb.log("It brings up {} gold.", found)
        s.gold[s.player] += found
    elif move.kind == BUY:
        s.gold[s.player] -= rules.spade_cost
        s.spades[s.player] += 1
    if s.gold[s.player] >= rules.fortune:
        s.win(s.player)
    elif s.length == 200:
        s.end()
    s.player = 1 - s.player


def investor(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Buys a spade if that brings the fortune sooner, on average."""
    short, spades = rules.fortune - s.gold[s.player], s.spades[s.player]
    pays = 1 + (short + rules.spade_cost) / (3.5 * (spades + 1)) < short / (3.5 * spades)
    return wb.Move(BUY if pays and s.gold[s.player] >= rules.spade_cost else DIG)


GAME = wb.define(
    "dig",
    rules=Rules,
    state=State,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    seat_names=("First", "Second"),
    kinds=("dig", "buy", "rest"),
    bots={"investor": investor},
    search=wb.Search(budget=100, guide="investor"),
)
