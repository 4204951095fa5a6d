"""The dice of a match: they note every result, and accept real rolls or a replay's."""

import operator
from collections.abc import Sequence

from workbench.engine.errors import BadInput, RollNeeded
from workbench.engine.state.dice import Dice


class WrongRoll(BadInput):
    pass


class TableDice(Dice):
    """Dice that note each result. Open rolls come from `typed`, or all from `replayed`."""

    def __init__(
        self,
        key: int,
        drawn: int = 0,
        typed: Sequence[int] | None = None,
        replayed: Sequence[int] | None = None,
    ) -> None:
        self._key, self._drawn = key, drawn
        self._replaying = replayed is not None
        given = replayed if replayed is not None else typed
        self._waiting = None if given is None else list(given)
        self.results: list[int] = []
        """Counted from 1, as a die shows them."""

    def roll(self, sides: int = 6) -> int:
        return self._next(sides, given=self._waiting is not None)

    def below(self, limit: int) -> int:
        return self._next(limit, given=self._replaying) - 1

    def _next(self, sides: int, *, given: bool) -> int:
        # Drawn even when it is not used, so that the stream goes on from the same place.
        result = super().below(operator.index(sides)) + 1
        if given:
            if not self._waiting:
                raise WrongRoll("a roll is missing") if self._replaying else RollNeeded(sides)
            result = self._waiting.pop(0)
            if type(result) is not int or not 1 <= result <= sides:
                raise WrongRoll(f"A d{sides} shows 1 to {sides}, not {result!r}.")
        self.results.append(result)
        return result

    def check_all_used(self) -> None:
        if self._waiting:
            raise WrongRoll(f"More rolls were given than needed: {self._waiting[:9]} left over.")
