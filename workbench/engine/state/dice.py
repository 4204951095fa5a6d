"""Chance. A die's result depends only on its stream's key and how many came before it."""

from typing import Any

from workbench.engine.state.layout import Int64
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record

SETUP_STREAM, PLAY_STREAM, FIRST_BOT_STREAM = 1, 2, 3
MOST_OUTCOMES = 1 << 31


def game_key(seed: int, index: int) -> int:
    """What every stream of one game is derived from."""
    return scramble(scramble(seed, 1), index)


def decision_key(key: int, seat: int, decision: int) -> int:
    """A stream for each of a seat's own decisions, so that no bot disturbs another or the dice."""
    return scramble(scramble(key, FIRST_BOT_STREAM + seat), decision)


class Dice(Record):
    """The only source of chance for a game's rules and bots."""

    _key: Int64
    _drawn: Int64

    def roll(self, sides: int = 6) -> int:
        """A die rolled in the open, 1 to `sides`. On a board, players may type in a real one."""
        return self.below(sides) + 1

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1, drawn out of sight."""
        if not 0 < limit <= MOST_OUTCOMES:
            raise ValueError("dice need from 1 to 2,147,483,648 outcomes")
        self._drawn += 1
        return ((scramble(self._key, self._drawn) >> 31) * limit) >> 32

    def fraction(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.below(MOST_OUTCOMES) / MOST_OUTCOMES

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.fraction() < probability

    def choice(self, items: Any) -> Any:
        """Any one of the items."""
        return items[self.below(len(items))]

    def weighted(self, weights: Any) -> int:
        """The index of one weight, each as likely as it is large. One must be above zero."""
        total = 0.0
        for weight in weights:
            total += weight
        if not total > 0:
            raise ValueError("dice.weighted needs a weight above zero")
        left, chosen = self.fraction() * total, 0
        for index in range(len(weights)):
            if weights[index] > 0:
                chosen = index
                left -= weights[index]
                if left < 0:
                    break
        return chosen

    def shuffle(self, items: Any) -> None:
        """Shuffle a list of numbers in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def _restart(self, key: int) -> None:
        self._key = key
        self._drawn = 0
