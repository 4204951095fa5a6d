"""Training a best reply to one bot, or to a mix of several."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from workbench.bots.backends import Backend
from workbench.bots.context import Context
from workbench.bots.learning.practice import Practice
from workbench.bots.learning.shards import TAKE_STEP, UNOBSERVED, Shards, judging
from workbench.bots.learning.trainer import Trainer
from workbench.bots.learning.training import Training
from workbench.bots.lineup import Bot, read_bot
from workbench.bots.network.bot import LearnedBot
from workbench.bots.replies.duel import practise_against
from workbench.bots.replies.rivals import Side, draw_share
from workbench.bots.seating import SHARED, entries_needed
from workbench.engine.code.digest import digest_of
from workbench.engine.game import Game
from workbench.engine.state.layout import struct_of
from workbench.engine.variants.entries import EntryPoint

_ARGUMENTS = struct_of(Context), struct_of(Practice), struct_of(Context)
PRACTISE_AGAINST = EntryPoint(practise_against, _ARGUMENTS)  # type: ignore[arg-type]


class ReplyTraining(Training):
    """`rivals` has each bot's share of the games, by a name that carries any weights."""

    def __init__(
        self,
        game: Game,
        decisions: int,
        seed: int,
        start: LearnedBot | None,
        rivals: Mapping[str, float],
        patience: int,
    ) -> None:
        super().__init__(game, decisions, [seed], start)
        self.rivals = [read_bot(game, name) for name in rivals]
        self.shares, self.patience = list(rivals.values()), patience
        self.key = digest_of(self.key, [*map(str, rivals)], self.shares, patience)

    def _entries(self) -> list[EntryPoint]:
        bots = [*self.rivals, *(Bot(name, 0) for name in self.game.scripts)]
        shared = UNOBSERVED, SHARED["think learned"], PRACTISE_AGAINST, TAKE_STEP
        return [*entries_needed(self.game, bots).values(), *judging(self.game).values(), *shared]

    def _trainer(self, *plan: Any, **settings: Any) -> Trainer:
        return _ReplyTrainer(self, *plan, **settings)


class _ReplyTrainer(Trainer):
    is_self_play = False

    def __init__(self, training: ReplyTraining, *plan: Any, **settings: Any) -> None:
        self._training = training
        super().__init__(*plan, **settings)

    def _shards(self, *plan: Any, compiled: bool) -> Shards:
        return _ReplyShards(self._training, *plan, compiled=compiled)

    def _take_trials(self, pool: Executor | None) -> None:
        self.progress.points += 1


class _ReplyShards(Shards):
    """Each shard of a batch meets one rival, which its key picks."""

    def __init__(self, training: ReplyTraining, *plan: Any, compiled: bool) -> None:
        self._training = training
        super().__init__(*plan, compiled=compiled)

    def _use(self, backend: Backend) -> None:
        self._sides: list[list[Side]] = []
        super()._use(backend)
        self._rivals = [[side.hold() for side in sides] for sides in self._sides]

    def _seated(self, backend: Backend) -> tuple[Context, Practice]:
        context, practice = super()._seated(backend)
        context.draw_value, context.max_moves = draw_share(self.game), self._training.patience
        rivals = self._training.rivals
        self._sides.append([Side(self.game, bot, backend, self.stop, context) for bot in rivals])
        return context, practice

    def _call(self, entry: EntryPoint, arguments: list[Any]) -> bool:
        shard = next(at for at, (ours, _) in enumerate(self._parts) if ours is arguments)
        bounds = np.cumsum(self._training.shares)
        drawn = int(self._parts[shard][1].key) % 1_000_000 / 1_000_000 * bounds[-1]
        rival = self._rivals[shard][int(np.searchsorted(bounds, drawn, "right"))]
        return super()._call(PRACTISE_AGAINST, [*arguments, rival])
