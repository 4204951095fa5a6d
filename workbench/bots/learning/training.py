"""Training a game's bots: where they start, for how long, and keeping them between runs."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from workbench.bots import compiling
from workbench.bots.backends import Stop
from workbench.bots.learning.head_start import share_to_adapt
from workbench.bots.learning.progress import Progress
from workbench.bots.learning.recipe import ADAPTING, CARRYING_ON, FROM_NOTHING, Recipe, untrained
from workbench.bots.learning.shards import entries_for
from workbench.bots.learning.trainer import Trainer
from workbench.bots.lineup import TRAININGS, Bot, Bots, check_fit, lineup, name_of, read_bot
from workbench.bots.network import names
from workbench.bots.network.bot import LearnedBot, load_bot
from workbench.engine.code.digest import digest_of
from workbench.engine.definition import MOST_ADVISERS, has_memory
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.state.primitives import scramble
from workbench.engine.variants.entries import EntryPoint

DECISIONS_AN_EFFORT = 2_000_000
EFFORT_SHARES = {"from nothing": 2, "adapting": 12}
"""What an effort is divided by, for each of the trainings behind "learned"."""
CHECKPOINT_SECONDS = 4.0
POLL_SECONDS = 0.1

_trained: OrderedDict[str, LearnedBot] = OrderedDict()
_locks: dict[str, threading.Lock] = {}


class Stopped(KeyboardInterrupt):
    """Training was told to stop. The same call carries on from where it was."""


@cache
def _shipped(path: Path) -> LearnedBot:
    return load_bot(path)


def shipped_bot(game: Game) -> LearnedBot | None:
    """The bot that comes with the game, as trained on its standard rules."""
    path = game._definition.learning.weights
    return None if path is None else check_fit(_shipped(Path(path)), game)


def advisers_of(game: Game) -> tuple[str, ...]:
    """Those that the game names; or else its scripts that have no memory, the quick one first."""
    definition = game.base._definition  # or a variant's added bot would change what is learned
    if definition.learning.advisers is not None:
        return tuple(definition.learning.advisers)
    forgetful = [name for name, bot in definition.bots.items() if not has_memory(bot)]
    return tuple(sorted(forgetful, key=lambda name: name != game.quick_bot)[:MOST_ADVISERS])


@cache
def _learner_digest() -> str:
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return digest_of([path.read_bytes() for path in sources])


def learner_of(game: Game) -> str:
    """A hash of all that decides what "learned" becomes, other than the rules."""
    start = shipped_bot(game)
    return digest_of(_learner_digest(), start and start.hash)[:8]


class Training:
    """Some trainings of one game that differ only in their seeds, and the bot that they make."""

    def __init__(
        self,
        game: Game,
        decisions: int,
        seeds: Sequence[int],
        start: LearnedBot | None,
        curve_points: int = 1,
        also: Sequence[Game] = (),
        *,
        doubts_start: bool = False,
    ) -> None:
        self.game, self.decisions, self.seeds, self.start = game, decisions, seeds, start
        self.advisers = start.advisers if start else advisers_of(game)
        self.curve_points, self.also, self.stop = curve_points, also, Stop()
        self.doubts_start = doubts_start and start is not None
        """Whether some trainings begin from nothing, if one that does so is about as good."""
        began = start and (start.hash, start.decisions, doubts_start)
        settings = decisions, list(seeds), began, self.advisers, curve_points
        games = [each._cache_key for each in (game, *also)]
        self.key = digest_of("training", _learner_digest(), games, settings)
        self.trainers: list[Trainer] = []
        self._pilots: list[Trainer] = []
        self.is_interpreted = False

    @classmethod
    def behind_name(cls, game: Game, effort: float = 1, seed: int = 0) -> "Training":
        """What "learned" and "expert" stand for in this variant."""
        start = shipped_bot(game)
        decisions = round(
            effort * DECISIONS_AN_EFFORT / EFFORT_SHARES["adapting" if start else "from nothing"]
        )
        seeds = [scramble(seed, number) for number in range(TRAININGS)]
        return cls(game, decisions, seeds, start, doubts_start=True)

    @property
    def share_done(self) -> float:
        every = {*self._pilots, *self.trainers}
        done = sum(min(each.progress.decisions, self.decisions) for each in every)
        return done / (self.decisions * max(1, len(every)))

    def cached(self) -> LearnedBot | None:
        """The finished bot, if this very training has been done before."""
        from workbench.engine.native import disk_cache

        if self.key not in _trained and (name := disk_cache.load(self.key)):
            with suppress(BadInput):
                self._keep(names.bot_with(name))
        return _trained.get(self.key)

    def bot_so_far(self) -> LearnedBot:
        is_afresh = any(each.recipe is FROM_NOTHING for each in self.trainers)
        before = self.start.decisions if self.start and not is_afresh else 0
        is_finished = all(each.is_done for each in self.trainers)
        done = self.decisions if is_finished else round(self.share_done * self.decisions)
        trials = [trial for each in self.trainers for trial in each.progress.trials]
        return LearnedBot(
            game=self.game.base_name,
            trainings=tuple(each.progress.weights() for each in self.trainers),
            advisers=self.advisers,
            sharpness=self.trainers[0].shards.sharpness,
            decisions=before + done,
            trials=tuple(t._replace(decisions=before + t.decisions) for t in sorted(trials)),
            is_finished=is_finished,
        )

    def run(self, workers: int, watch: Callable[["Training"], None] = lambda _: None) -> LearnedBot:
        """Train, or wait for whoever already is. `watch` is called often, and may raise to stop."""
        lock = _locks.setdefault(self.key, threading.Lock())
        while not lock.acquire(timeout=POLL_SECONDS):
            watch(self)
        try:
            return self.cached() or self._train(workers, watch)
        finally:
            lock.release()

    def _keep(self, bot: LearnedBot) -> LearnedBot:
        _trained[self.key] = bot
        while len(_trained) > 16:
            _trained.popitem(last=False)
        return bot

    def _train(self, workers: int, watch: Callable[["Training"], None]) -> LearnedBot:
        from workbench.engine.native import disk_cache

        with ThreadPoolExecutor(workers, "workbench-training") as pool:

            def finish(*futures: Future[None]) -> None:
                while wait(futures, POLL_SECONDS, "FIRST_EXCEPTION").not_done:
                    for future in futures:
                        if future.done():
                            future.result()
                    watch(self)
                for future in futures:
                    future.result()

            def carry_on(*trainers: Trainer) -> None:
                spare = pool if workers >= 2 * len(trainers) else None
                finish(*(pool.submit(self._carry_on, each, spare) for each in trainers))

            try:
                finish(_unwaited(self._prepare))
                if self._pilots:
                    carry_on(*self._pilots)
                    finish(pool.submit(self._choose_starts, pool if workers > 1 else None))
                carry_on(*self.trainers)
            except BaseException:
                self.stop.set()
                raise
        if self.stop.is_set():
            raise Stopped
        bot = self.bot_so_far()
        names.remember(bot)
        disk_cache.store(self.key, bot.hash)
        for trainer in {*self._pilots, *self.trainers}:
            disk_cache.store(self._checkpoint_key(trainer.seed, trainer.recipe), None)
        return self._keep(bot)

    def _checkpoint_key(self, seed: int, recipe: Recipe) -> str:
        return digest_of(self.key, seed, repr(recipe))

    def _entries(self) -> list[EntryPoint]:
        return [entry for game in (self.game, *self.also) for entry in entries_for(game)]

    def _trainer(self, *plan: Any, **settings: Any) -> Trainer:
        return Trainer(*plan, **settings)

    def _prepare(self) -> None:
        if reason := compiling.obstacles_to(self._entries()):
            compiling.warn_once(self.game, reason)
        self.is_interpreted = bool(reason)
        trainers = [self._begun(number, self.start) for number in range(len(self.seeds))]
        if self.doubts_start:
            self._pilots = [trainers[0], self._begun(len(trainers) - 1, None)]
        self.trainers = trainers

    def _choose_starts(self, pool: Executor | None) -> None:
        (adapted, fresh), count = self._pilots, len(self.seeds)
        kept = round(count * share_to_adapt(adapted, fresh, pool))
        if kept < count:
            others = [self._begun(number, None) for number in range(kept, count - 1)]
            self.trainers = [*self.trainers[:kept], *others, fresh]

    def _begun(self, number: int, start: LearnedBot | None) -> Trainer:
        """One of the trainings: new, or as far as it got before."""
        from workbench.engine.native import disk_cache

        seed, is_brief = self.seeds[number], self.decisions < DECISIONS_AN_EFFORT
        recipe = FROM_NOTHING if not start else ADAPTING if is_brief else CARRYING_ON
        if saved := disk_cache.load(self._checkpoint_key(seed, recipe)):
            progress = saved.widened()
        else:
            starts = start.trainings if start else [untrained(seed, self.advisers)]
            progress = Progress(starts[number % len(starts)], len(self.game.kinds))
        plan = self.game, self.advisers, progress, recipe, seed, self.decisions
        settings = {"also": self.also, "curve_points": self.curve_points, "stop": self.stop}
        return self._trainer(*plan, **settings, compiled=not self.is_interpreted)

    def _carry_on(self, trainer: Trainer, pool: Executor | None) -> None:
        from workbench.engine.native import disk_cache

        saved = time.monotonic()
        while not (trainer.is_done or self.stop.is_set()):
            trainer.advance(pool)
            is_due = time.monotonic() - saved > CHECKPOINT_SECONDS
            if is_due or self.stop.is_set() or trainer.is_done:
                key = self._checkpoint_key(trainer.seed, trainer.recipe)
                disk_cache.store(key, trainer.progress.trimmed())
                saved = time.monotonic()


def _unwaited(job: Callable[[], None]) -> Future[None]:
    """The compiler cannot be stopped, so it runs where neither an interrupt nor an exit waits."""
    outcome: Future[None] = Future()

    def attempt() -> None:
        try:
            job()
            outcome.set_result(None)
        except BaseException as error:  # noqa: BLE001 - raised again on the thread that waits
            outcome.set_exception(error)

    threading.Thread(target=attempt, name="workbench-compile", daemon=True).start()
    return outcome


def trained(game: Game, bot: Bot, stop: Stop | None = None) -> Bot:
    """The bot with its weights, which are trained now if it is a plain "learned" or "expert"."""
    if not bot.needs_training:
        return bot

    def watch(_: Training) -> None:
        if stop is not None and stop.is_set():
            raise Stopped

    training = Training.behind_name(game, bot.effort, bot.seed)
    return bot._replace(learned=training.cached() or training.run(os.cpu_count() or 1, watch))


def as_shipped(game: Game, bots: Bots) -> tuple[str, ...]:
    """The line-up with the game's own weights, if it has any, in place of each training."""
    seated = []
    for name in lineup(game, bots):
        bot = read_bot(game, name)
        bot = bot._replace(learned=shipped_bot(game)) if bot.needs_training else bot
        seated.append(name_of(bot, numbered=":" in name))
    return tuple(seated)


def with_weights(game: Game, bots: Bots, stop: Stop | None = None) -> tuple[str, ...]:
    """The line-up with each "learned" and "expert" trained, and named by its weights."""
    names = lineup(game, bots)
    seated = {name: trained(game, read_bot(game, name), stop) for name in dict.fromkeys(names)}
    return tuple(name_of(seated[name], numbered=":" in name) for name in names)
