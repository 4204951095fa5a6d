"""Training bots before they play, and saying how long that will take."""

import time
from collections.abc import Callable

from workbench.bots.learning.training import Training
from workbench.bots.lineup import Bots, seated_bots
from workbench.bots.network.bot import LearnedBot
from workbench.engine.game import Game
from workbench.study.running.progress import LONG_SECONDS, duration_text

TIMING_SECONDS = 1.0


class TrainingProgress:
    """Follows some trainings that run one after another."""

    def __init__(self, trainings: list[Training]) -> None:
        self.trainings = trainings
        self.seconds: float | None = None
        """How long they will take in all, once their first moments have been timed."""
        self._first: tuple[float, float] | None = None

    @classmethod
    def of(cls, game: Game, bots: Bots) -> "TrainingProgress":
        """Those that these bots need, and that were not done before."""
        seated = seated_bots(game, bots)
        plans = dict.fromkeys((bot.effort, bot.seed) for bot in seated if bot.needs_training)
        trainings = (Training.behind_name(game, *plan) for plan in plans)
        return cls([each for each in trainings if each.cached() is None])

    def run(self, workers: int, watch: Callable[["TrainingProgress"], None]) -> list[LearnedBot]:
        """`watch` is called often, and may raise to stop."""

        def look(_: Training) -> None:
            self._time()
            watch(self)

        return [training.run(workers, look) for training in self.trainings]

    @property
    def share_done(self) -> float:
        done = sum(each.share_done * each.decisions for each in self.trainings)
        return done / sum(each.decisions for each in self.trainings)

    @property
    def is_compiling(self) -> bool:
        return not any(each.trainers for each in self.trainings)

    @property
    def text(self) -> str:
        """Such as "training the bots: 40%"."""
        if self.is_compiling:
            return "getting ready to train the bots"
        left = (self.seconds or 0) * (1 - self.share_done)
        wait = f", about {duration_text(left)} to go" if left > LONG_SECONDS else ""
        return f"training the bots: {self.share_done:.0%}{wait}"

    def warning(self, variants: int = 1) -> str:
        """How long it will take for so many variants, if that is known and worth saying."""
        is_interpreted = any(each.is_interpreted for each in self.trainings)
        if self.seconds is None or not (is_interpreted or self.seconds * variants > LONG_SECONDS):
            return ""
        whose = f" for up to {variants:,} variants" * (variants > 1)
        why = ", since these rules run interpreted" * is_interpreted
        return (
            f"Training{whose} will take about {duration_text(self.seconds * variants)}{why}. "
            "If you stop it, the same call carries on from there."
        )

    def _time(self) -> None:
        """From the end of the compiling, and from wherever an earlier training was stopped."""
        if self.is_compiling:
            return
        now, share = time.monotonic(), self.share_done
        began, first_share = self._first = self._first or (now, share)
        if share > first_share and now - began >= TIMING_SECONDS:
            self.seconds = (now - began) / (share - first_share)
