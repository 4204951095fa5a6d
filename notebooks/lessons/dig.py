"""Dig: take turns to dig for gold, or to buy a spade. The first to a fortune wins."""

import workbench as wb
from workbench.parts import pools

DIG, BUY = range(2)  # for the bot: their places in `moves=`


class Rules(wb.Rules):
    fortune: int = wb.rule(30, "Gold that wins.", low=10, high=100)
    spade_cost: int = wb.rule(3, "Gold for a spade. Each spade digs with a die.", low=1, high=20)
    head_start: int = wb.rule(0, "Gold that the second player starts with.", low=0, high=9)


class State(wb.State):
    gold: list[int] = wb.array(2)
    spades: list[int] = wb.array(2, fill=1)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.gold[1] = rules.head_start


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    for turn in range(200):
        yield wb.turn(turn % 2)
        if s.gold[s.player] >= rules.fortune:
            s.win(s.player)
            return
    s.end()


@wb.move
def dig(s: State, dice: wb.Dice) -> None:
    """Roll a die for each of your spades, and take that much gold."""
    found = pools.total(s.spades[s.player], 6, dice)
    wb.log("It brings up {} gold.", found)
    s.gold[s.player] += found


@wb.move
def buy(s: State, rules: Rules) -> None:
    """Buy a spade."""
    wb.require(s.gold[s.player] >= rules.spade_cost)
    s.gold[s.player] -= rules.spade_cost
    s.spades[s.player] += 1


@wb.move
def rest(s: State) -> None:
    """Do nothing."""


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
    play=play,
    moves=[dig, buy, rest],
    seat_names=("First", "Second"),
    bots={"investor": investor},
    search=wb.Search(budget=100, guide="investor"),
)
