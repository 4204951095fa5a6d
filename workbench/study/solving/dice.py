"""Dice that give every outcome of a move in turn, each with its chance. All of it compiles."""

from typing import Any

from workbench.engine.state.dice import MOST_OUTCOMES, Dice
from workbench.engine.state.layout import array
from workbench.engine.state.primitives import scramble

MOST_DRAWS = 256
NEGLIGIBLE = 1e-13
"""A run of rolls that is less likely is finished at random, so that rerolls come to an end."""


class ListedDice(Dice):
    """Call `_begin`, and then make the move again for as long as `_advance` is true."""

    _taken: list[int] = array(MOST_DRAWS)
    _options: list[int] = array(MOST_DRAWS)
    _known: int
    """Draws that repeat those of the outcome before."""
    _used: int
    _odds: float
    _is_unlistable: bool

    def below(self, limit: int) -> int:
        if not 0 < limit <= MOST_OUTCOMES:
            raise ValueError("dice need from 1 to 2,147,483,648 outcomes")
        drawn = self._branch(limit)
        self._weigh(1 / limit)
        return drawn

    def fraction(self) -> float:
        self._is_unlistable = True
        return self._at_random(MOST_OUTCOMES) / MOST_OUTCOMES

    def chance(self, probability: float) -> bool:
        if not 0 < probability < 1:
            return probability >= 1
        happens = self._branch(2) == 0
        self._weigh(probability if happens else 1 - probability)
        return happens

    def weighted(self, weights: Any) -> int:
        total, possible = 0.0, 0
        for weight in weights:
            if weight > 0:
                total, possible = total + weight, possible + 1
        if possible == 0:
            raise ValueError("dice.weighted needs a weight above zero")
        left, chosen = self._branch(possible), 0
        for index in range(len(weights)):
            if weights[index] > 0 and left >= 0:
                left, chosen = left - 1, index
        self._weigh(weights[chosen] / total)
        return chosen

    def _begin(self) -> None:
        self._known, self._used, self._odds = 0, 0, 1.0

    def _advance(self) -> bool:
        last = self._used - 1
        while last >= 0 and self._taken[last] + 1 == self._options[last]:
            last -= 1
        if last < 0 or self._is_unlistable:
            return False
        self._taken[last] += 1
        self._known, self._used, self._odds = last + 1, 0, 1.0
        return True

    def _branch(self, options: int) -> int:
        at = self._used
        self._is_unlistable = self._is_unlistable or at == MOST_DRAWS
        if options == 1 or self._odds < NEGLIGIBLE or self._is_unlistable:
            return self._at_random(options)
        if at >= self._known:
            self._taken[at], self._options[at] = 0, options
        self._used += 1
        return self._taken[at]

    def _weigh(self, probability: float) -> None:
        if self._odds >= NEGLIGIBLE:
            self._odds *= probability

    def _at_random(self, options: int) -> int:
        self._drawn += 1
        return scramble(self._key, self._drawn) % options
