"""Bazaar's columns, values and pieces."""

from enum import IntEnum
from pathlib import Path
from typing import Literal

import workbench as wb

MOST_OWNED = 80
MOST_PLAYERS = 4


class Ware(wb.Row):
    kind: Literal["money", "trader", "holding"]
    cost: int = wb.rule(..., "Coins to buy it.", low=0, high=99)
    copies: int = wb.rule(8, "How many the market has.", low=0, high=99)
    start: int = wb.rule(0, "How many each player starts with.", low=0, high=10)
    basic: bool = False
    coins: int = 0
    draw: int = 0
    plays: int = 0
    buys: int = 0
    points: int = 0
    guards: bool = False
    effect: wb.Effect
    amount: int = 0
    other: wb.Card
    text: str = ""
    art: str = ""

    def wording(self) -> str:
        numbers = self.draw, self.plays, self.buys, self.coins, self.points
        icons = zip(numbers, ("card", "play", "buy", "coin", "point"), strict=True)
        gains = ", ".join(f"{number:+} {{{icon}}}" for number, icon in icons if number)
        guarding = "When you are attacked, you may discard this to be safe, and draw 1 {card}."
        return "\n".join(filter(None, [gains, self.text, guarding * self.guards]))

    def printed(self) -> int:
        return self.copies + MOST_PLAYERS * self.start


class Rules(wb.Rules):
    cards: wb.Sheet[Ware] = wb.rule(Path(__file__).with_name("cards.csv"), "The cards.")
    players: int = wb.rule(2, "Players at the table.", low=2, high=MOST_PLAYERS)
    hand_size: int = wb.rule(5, "Cards drawn at the end of a turn.", low=3, high=8)
    change: int = wb.rule(1, "Unspent coins that a player keeps for the next turn.", low=0, high=5)
    goal: int = wb.rule(40, "Points that make this round the last.", low=5, high=80)
    rounds: int = wb.rule(30, "Rounds in a game, at most.", low=5, high=50)


class Kind(IntEnum):
    PLAY, SHOP, BUY, DONE, GAIN, TRASH, DISCARD, GUARD, TAKE, KNOCK_OFF = range(10)


class Reward(IntEnum):
    COINS, CARDS = range(2)


class Player(wb.Record):
    deck: list[wb.Card] = wb.pile(MOST_OWNED, seen_by="nobody")
    hand: list[wb.Card] = wb.pile(MOST_OWNED, seen_by="owner")
    discard: list[wb.Card] = wb.pile(MOST_OWNED)
    owned: list[wb.Card] = wb.pile(MOST_OWNED)  # a list of them all, wherever they lie
    points: int
    purse: int


class State(wb.CardState):
    players: list[Player] = wb.array(MOST_PLAYERS)
    stock: list[wb.Int8] = wb.pile(wb.MOST_CARDS)  # of each card, how many the market has
    stall: list[wb.Card] = wb.pile(MOST_OWNED)  # the hand of the player whose turn it is
    played: list[wb.Card] = wb.pile(MOST_OWNED)
    coins: int
    plays: int
    buys: int
