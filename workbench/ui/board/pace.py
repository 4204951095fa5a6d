"""How long bots seem to think. A longer thought would mark a secret move, or a hard choice."""

import math
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from workbench.bots import compiling
from workbench.bots.backends import CHOOSE
from workbench.bots.learning.training import as_shipped
from workbench.bots.lineup import seated_bots
from workbench.engine.game import Game

T = TypeVar("T")


class Pace:
    """Each thought lasts as long as the longest so far: one beat, or two, or four..."""

    def __init__(self) -> None:
        self._beats: dict[object, int] = {}

    def timed(
        self, think: Callable[[], T], beat: float, game: Game, hiding: Iterable[str]
    ) -> tuple[T, float]:
        """The thought, and the pause to follow it. `hiding` has the bots that keep secrets."""
        key = game.name, *((name, _is_compiled(game, name)) for name in sorted(set(hiding)))
        began, worked = time.monotonic(), time.thread_time()
        thought = think()
        # Processor time, so that one busy moment does not slow the whole game.
        worked, beats = time.thread_time() - worked, self._beats.get(key, 1)
        while key[1:] and worked > beats * beat:
            beats = self._beats[key] = 2 * beats
        spent, period = time.monotonic() - began, beats * beat
        return thought, max(1, math.ceil(spent / period)) * period - spent


def _is_compiled(game: Game, name: str) -> bool:
    bots = seated_bots(game, as_shipped(game, name))
    return bots[0].is_heavy and compiling.is_ready(game, bots, CHOOSE)
