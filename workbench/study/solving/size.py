"""Telling from a few random games that a game is far too large, and which rule would shrink it."""

import math
import time
from typing import Any

import numpy as np

from workbench.engine import frames
from workbench.engine.blame import blaming
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.state.dice import MOST_OUTCOMES, Dice
from workbench.engine.state.layout import struct_of
from workbench.engine.state.moves import Moves
from workbench.engine.state.packing import pack
from workbench.study.text import listed

UNLISTABLE = (
    "its rolls cannot be listed. Write `dice.chance(p)` or `dice.weighted(...)` in place of "
    "`dice.fraction()`, and roll fewer than 256 times in a move"
)
GAMES, MOVES, STATES = 12, 600, 60
MOST_BITS_OF_A_MOVE, MOST_BITS_OF_A_TREE, MOST_BITS_OF_A_STATE = 27, 50, 150
ADVICE_SECONDS, MOST_ADVICE, CLEARLY_SMALLER = 2.0, 3, 0.9


class TooLarge(Exception):
    """Its text finishes "It cannot be solved:"."""


class _CountedDice(Dice):
    """Adds up the bits of chance that it gives out."""

    _bits: float
    _is_unlistable: bool

    def below(self, limit: int) -> int:
        drawn = super().below(limit)
        self._bits += math.log2(limit) if limit < MOST_OUTCOMES else 0
        return drawn

    def fraction(self) -> float:
        self._is_unlistable = True
        return super().fraction()

    def chance(self, probability: float) -> bool:
        self._bits += 0 < probability < 1
        return super().fraction() < probability

    def weighted(self, weights: Any) -> int:
        self._bits += math.log2(max(1, sum(weight > 0 for weight in weights)))
        plain = Dice(_key=self._key, _drawn=self._drawn)
        self._drawn += 1
        return plain.weighted(weights)


class Size:
    """In bits. `tree` counts every way in which a game can go, and `state` what varies in one."""

    def __init__(self, game: Game) -> None:
        s, moves, dice, picks = game._logic.state(), Moves(), _CountedDice(), Dice(_key=1)
        trees, luck, states, s.over = list[float](), [0.0], [], True
        with blaming(game, 0, 0):
            for made in range(MOVES):
                dice._bits = 0.0
                if s.over and len(trees) == GAMES:
                    break
                if s.over:
                    trees.append(0.0)
                    frames.run(game, "setup", s, game.rules, dice)
                else:
                    frames.run(game, "legal_moves", s, game.rules, moves)
                    frames.run(game, "apply", s, game.rules, picks.choice(moves), dice)
                    trees[-1] += math.log2(len(moves))
                trees[-1] += dice._bits
                luck.append(dice._bits)
                if made % (MOVES // STATES) == 0 and not game.has_secrets:
                    states.append(pack(struct_of(game._logic.state), s).view(np.uint8))
        self.is_unlistable, self.move = dice._is_unlistable, max(luck)
        self.tree = max(1.0, float(np.mean(trees[:-1] or trees)))
        self.state = sum(math.log2(len(set(each))) for each in np.transpose(states).tolist())
        self.bits = self.tree if game.has_secrets else min(self.tree, 1 + self.state + self.move)


def refuse_if_vast(game: Game) -> None:
    """Before anything is compiled."""
    size = Size(game)
    if size.is_unlistable:
        raise TooLarge(UNLISTABLE)
    if size.move > MOST_BITS_OF_A_MOVE:
        raise TooLarge(f"one deal or move has about {_power(size.move)} outcomes")
    if size.bits > (MOST_BITS_OF_A_TREE if game.has_secrets else MOST_BITS_OF_A_STATE):
        raise TooLarge(f"a game can go about {_power(size.tree)} ways or more")


def _power(bits: float) -> str:
    return f"10^{bits * math.log10(2):.0f}"


def refusal(game: Game, reason: TooLarge, megabytes: int) -> BadInput:
    said = f"{game.name} cannot be solved: {reason}."
    if str(reason) == UNLISTABLE:
        return BadInput(said)
    advice = "Give it a smaller board, pack or goal."
    if smaller := _smaller(game):
        advice = f"These changes shrink it most: {listed(smaller)}."
    if game._logic.reads_length:
        advice += " Its rules read s.length, so a position never repeats."
    return BadInput(
        f"{said} The limit is {megabytes:,} MB, which memory= or --memory raises. {advice} "
        "For a game of any size, wb.exploit trains a best reply."
    )


def _smaller(game: Game) -> list[str]:
    sizes, whole, began = {}, Size(game), time.monotonic()
    for name, rule in game.fields.items():
        if rule.kind == "int" and rule.value > 1 and time.monotonic() - began < ADVICE_SECONDS:
            value = int(max(rule.value // 2, rule.low or 0))
            try:
                size = Size(game.variant(**{name: value}))
            except WorkbenchError:  # it does not fit the other rules
                continue
            sizes[f"{name}={value}"] = min(size.bits / whole.bits, size.tree / whole.tree)
    clear = [change for change, share in sizes.items() if share < CLEARLY_SMALLER]
    return sorted(clear, key=sizes.__getitem__)[:MOST_ADVICE]
