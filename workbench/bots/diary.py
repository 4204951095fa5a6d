"""Games in which every move is noted, and in which seats may be given cards as they begin."""

import numpy as np
from numpy.typing import NDArray

from workbench.bots.arena import Arena
from workbench.bots.backends import Backend, Stop
from workbench.bots.context import DIARY_ROOM
from workbench.bots.lineup import Bots
from workbench.engine.game import Game

ENTRY = np.dtype([(name, "i8") for name in ("game", "seat", "length", "kind", "a", "b", "c")])


class _DiaryArena(Arena):
    def __init__(
        self,
        game: Game,
        bots: Bots,
        seed: int,
        stop: Stop | None,
        first: int,
        gifts: NDArray[np.int64],
        is_noted: bool,
    ) -> None:
        self.pages = np.zeros(DIARY_ROOM if is_noted else 1, np.int64)
        self._first, self._gifts = first, gifts
        super().__init__(game, bots, seed, stop=stop)

    def _use(self, backend: Backend) -> None:
        super()._use(backend)
        context = self.context
        context.diary, context.keeps_diary = backend.share(self.pages), len(self.pages) > 1
        context.gifts = backend.share(np.append(self._gifts.ravel(), 0))
        context.first_gifted, context.gifts_each = self._first, self._gifts.shape[2]


def play_noted(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    gifts: NDArray[np.int64],
    is_noted: bool,
    stop: Stop | None,
) -> tuple[NDArray[np.bool_], NDArray[np.void]]:
    """Each game's winners, and an `ENTRY` for each move. `gifts` is by game and seat."""
    arena = _DiaryArena(game, bots, seed, stop, first, gifts, is_noted)
    played = arena.outcomes(first, len(gifts))[0]
    if arena.fell_back:  # the game in which it did so was noted more than once
        arena.pages[0] = 0
        played = arena.outcomes(first, len(gifts))[0]
    entries = arena.pages[1 : 1 + arena.pages[0]].copy().view(ENTRY)
    return played["winners"][:, : game.seats].copy(), entries
