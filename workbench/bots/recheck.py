"""Checks that every run makes of its own games: a sample is played again, as a board would."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.blame import rule_error
from workbench.engine.errors import Misplay
from workbench.engine.game import Game
from workbench.engine.state.records import first_difference

NO_REPEAT = (
    "Played again, the game differs. Take all chance from `dice`, keep all that "
    "changes in the state, and change the state only in setup and apply."
)
SHARE_OF_THE_TIME = 0.02
FIRST_GAMES, FIRST_MOVES = 8, 200
"""A user's code is checked in each run's first games, until they have made about so many moves."""

Played = tuple[NDArray[Any], NDArray[Any]]
"""The outcomes of some games, and their metrics."""


class Allowance:
    """Time for checking, which playing earns. A race between threads only shifts the sample."""

    seconds = 0.0

    @contextmanager
    def earning(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds = min(1.0, self.seconds + SHARE_OF_THE_TIME * (time.perf_counter() - began))

    @contextmanager
    def spending(self) -> Iterator[None]:
        began, self.seconds = time.perf_counter(), self.seconds - 1  # or others would spend it too
        try:
            yield
        finally:
            self.seconds += 1 - (time.perf_counter() - began)


ALLOWANCE = Allowance()


def refusing_twins(legal_moves: Callable[..., int]) -> Callable[..., int]:
    def checked(s: Any, rules: Any, moves: Any) -> int:
        legal_moves(s, rules, moves)
        if len(set(moves)) < len(moves):
            raise Misplay(f"legal_moves offers {max(moves, key=moves.count)} twice.")
        return 0

    return checked


def difference(state: Any, played: Played, state_again: Any, again: Played) -> str:
    """Where the last of some games differs from its replay; empty if nowhere."""
    odd = [
        {"choices": "its legal moves", "signature": "its moves"}.get(name, name)
        for one, other in zip(played, again, strict=True)
        for name in one.dtype.names or ()
        if not np.array_equal(one[name][-1], other[name][0], one[name].dtype.kind == "f")
    ]
    return first_difference(state, state_again) or next(iter(odd), "")


def refuse_nonsense(game: Game, seed: int, first: int, played: Played) -> None:
    shares = game.shares
    for name in game.metrics:
        values = played[1][name]
        odd = np.abs(values - 0.5) > 0.5 + 1e-9 if name in shares else np.isinf(values)
        if odd.any():
            wanted = "a share, from 0 to 1" if name in shares else "a finite number"
            fault = Misplay(f"The metric {name} is {values[odd][0]:g}, but it must be {wanted}.")
            raise rule_error(fault, game, seed, first + int(odd.argmax()))
