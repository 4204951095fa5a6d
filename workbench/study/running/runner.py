"""Playing the games of a study: on threads or a cluster, none twice, and none lost to Ctrl-C."""

from __future__ import annotations

import hashlib
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from workbench.bots.arena import Arena
from workbench.bots.backends import Stop
from workbench.bots.learning.training import Stopped, Training
from workbench.bots.loop import NEVER_ENDS
from workbench.bots.network.bot import LearnedBot
from workbench.engine.errors import LARGEST_SEED, BadInput, RuleError
from workbench.engine.game import Game
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.checkpoint import Checkpoint
from workbench.study.running.cluster import Cluster, RemoteTasks
from workbench.study.running.job import Job
from workbench.study.running.progress import (
    LONG_SECONDS,
    POLL_SECONDS,
    Progress,
    duration_text,
    say,
)
from workbench.study.running.run import Run, thread_count
from workbench.study.running.training import TrainingProgress

if TYPE_CHECKING:
    from workbench.study.page import Study

T = TypeVar("T")
Folder = str | os.PathLike[str] | None

GRACE_SECONDS = 3.0
PROBE_SECONDS = 0.25
MOST_RUNS_AT_ONCE = 32
FIRST_STAGE = 32


def other_seed(seed: int, purpose: object) -> int:
    """A seed whose games have nothing to do with those of `seed`, or of any that a user types."""
    digest = hashlib.sha256(f"{seed} {purpose}".encode()).digest()
    return (int.from_bytes(digest[:6]) | 1 << 48) & LARGEST_SEED


def never_ends(error: BaseException) -> bool:
    return isinstance(error, RuleError) and NEVER_ENDS in str(error)


class Runner:
    """Use it in a `with` block. An interrupt ends the block quietly, and sets `interrupted`."""

    def __init__(
        self,
        label: str,
        workers: int | None = None,
        scheduler: object = None,
        checkpoint: Folder = None,
        progress: bool = True,
        total: int | None = None,
    ) -> None:
        self.interrupted = False
        self.draft: Callable[[], Study] | None = None
        """Gives the findings so far, for whoever is watching."""
        self.passes_over_endless = False
        """Whether a job with a game that never ends is left unplayed, or ends the study."""
        self.variants = 1
        """The most that the study plays, each of which may need its bots trained."""
        self._has_warned = False
        self._endless: set[str] = set()
        self._workers = thread_count(workers)
        self._scheduler = ambient.scheduler if scheduler is None else scheduler
        checkpoint = ambient.checkpoint if checkpoint is None else checkpoint
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint)
        self._bar_settings = label, total, progress
        self._known: dict[str, Results] = {}
        self._played = 0

    def __enter__(self) -> Self:
        self._cluster = None if self._scheduler is None else Cluster(self._scheduler)
        self._observer = ambient.observer_of_study(is_shown=self._bar_settings[-1])
        self._bar = Progress(*self._bar_settings)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool | None:
        self._bar.close()
        self._observer.close()
        if self._cluster is not None:
            self._cluster.close()
        self.interrupted = kind is not None and issubclass(kind, KeyboardInterrupt)
        return self.interrupted and self._played > 0

    def is_endless(self, job: Job) -> bool:
        return job.key in self._endless

    def so_far(self, job: Job) -> Results:
        """As many of a job's games as have been played."""
        known = self._known.get(job.key)
        if known is None or self.is_endless(job):
            return job.unplayed
        unplayed = job.unplayed
        outcomes = known.outcomes.first(unplayed.requested)
        return replace(unplayed, about=unplayed.about.with_bots_of(known.about), outcomes=outcomes)

    def train(self, job: Job) -> None:
        """Train the job's bots, if they need it. Playing a job does so first."""
        TrainingProgress.of(job.game, job.unplayed.bots).run(self._workers, self._watch_training)

    def adapt(self, training: Training) -> LearnedBot:
        """Run a training that no bot's name stands for."""
        return TrainingProgress([training]).run(self._workers, self._watch_training)[0]

    def _watch_training(self, training: TrainingProgress) -> None:
        if not self._has_warned and (warning := training.warning(self.variants)):
            self._has_warned = True
            say(warning, self._observer)
        try:
            self._report(training.text)
        except KeyboardInterrupt:
            raise Stopped from None

    def one(self, job: Job) -> Results:
        return self.play([job])[0]

    def play(self, jobs: Sequence[Job]) -> list[Results]:
        """Play whatever these jobs still lack."""
        largest = {job.key: job for job in sorted(jobs, key=lambda job: job.unplayed.requested)}
        waiting = deque(largest.values())
        running: dict[Run, Job] = {}
        try:
            while waiting or running:
                while waiting and len(running) < self._runs_at_once:
                    self._begin(waiting.popleft(), running)
                if running:
                    next(iter(running)).wait(POLL_SECONDS)
                self._collect(running)
        finally:
            for run in running:
                run.cancel()
            for run, job in running.items():
                run.wait(GRACE_SECONDS)
                self._keep(job, run.results(), save=not isinstance(run.error, RuleError))
        return [self.so_far(job) for job in jobs]

    def play_in_turns(self, jobs: Sequence[Job]) -> None:
        """Play jobs of one size in doubling stages, so that an interrupt leaves games of each."""
        games = stage = max((job.unplayed.requested for job in jobs), default=0)
        stages = [games]
        for job in jobs:
            self.train(job)
        while len(jobs) > 1 and (stage := stage // 2) >= FIRST_STAGE:
            stages.append(stage)
        for stage in reversed(stages):
            self.play([replace(job, games=stage) for job in jobs])

    def each(
        self, function: Callable[..., T], game: Game, calls: Sequence[Any], games_each: int = 0
    ) -> list[T]:
        """`function(game, *arguments, stop)` for each of `calls`, in order."""
        found: dict[int, T] = {}
        if self._cluster is None:
            answers = _on_threads(self._workers, function, game, calls)
        else:
            answers = _on_cluster(self._cluster, function, game, calls)
        with closing(answers):
            for answer in answers:
                found |= answer
                self._played += games_each * len(answer)
                self._report()
        return [found[number] for number in range(len(calls))]

    def forecast(self, what: str, samples: Iterable[Job], games: int) -> None:
        """Time a few games of some typical jobs, and speak up if so many more will take long."""
        costs = [self._seconds_a_game(job) for job in samples]
        seconds = games * sum(costs) / max(1, len(costs))
        text = (
            f"{what}: {games:,} games, which will take about {duration_text(seconds)}. "
            "Stop it at any time to keep what it has found."
        )
        if seconds > LONG_SECONDS:
            say(text, self._observer)

    def _seconds_a_game(self, job: Job) -> float:
        """The games count towards the job, so timing them wastes nothing."""
        self._recall(job)
        done = max(self.so_far(job).games, self.one(replace(job, games=1)).games)  # it compiles
        step, cost = max(2, self._cluster.threads if self._cluster else self._workers), 0.0
        while done < job.games:
            step, began = min(step, job.games - done), time.perf_counter()
            self.one(replace(job, games=done + step))
            taken = time.perf_counter() - began
            cost, done, step = taken / step, done + step, 4 * step
            if taken > PROBE_SECONDS:
                break
        return cost

    @property
    def _runs_at_once(self) -> int:
        """One run keeps a machine busy, but a cluster would idle at the end of each."""
        return (
            1 if self._cluster is None else min(MOST_RUNS_AT_ONCE, 2 + self._cluster.threads // 4)
        )

    def _begin(self, job: Job, running: dict[Run, Job]) -> None:
        self._recall(job)
        known = self.so_far(job)
        if known.games < known.requested and not self.is_endless(job):
            self.train(job)
            run = Run(job, self._workers, preview=False, resume=known, cluster=self._cluster)
            running[run] = job
            run.start()

    def _recall(self, job: Job) -> None:
        """Take up a job's games from the checkpoint, once it is clear that they still repeat."""
        if self._checkpoint is None or job.key in self._known:
            return
        saved = self._checkpoint.load(job.game, job.key)
        if saved is None:
            return
        self.train(job)
        last = saved.games - 1
        calls = [(job.seating, index) for index in (0, last)]
        now = job.trained.bots, self.each(_signature, job.game, calls)
        if now != (saved.bots, saved.outcomes.signature[[0, last]].tolist()):
            raise BadInput(
                f"The bots now play differently from those that wrote "
                f"{self._checkpoint.path(job.game, job.key)}, so their games cannot be mixed. "
                "Delete that file, or choose another checkpoint folder."
            )
        self._keep(job, saved, save=False)

    def _collect(self, running: dict[Run, Job]) -> None:
        is_due = self._checkpoint is not None and self._checkpoint.is_due
        for run, job in list(running.items()):
            is_done, is_faulty = run.done, isinstance(run.error, RuleError)
            self._keep(job, run.results(), save=(is_done or is_due) and not is_faulty)
            if is_done:
                del running[run]
                if run.error and self.passes_over_endless and never_ends(run.error):
                    self._endless.add(job.key)
                elif run.error is not None:
                    raise run.error
        self._report(next((run.activity for run in running if run.activity), ""))

    def _keep(self, job: Job, results: Results, *, save: bool) -> None:
        known = self._known.get(job.key)
        self._played += results.games - (0 if known is None else known.games)
        self._known[job.key] = results
        if save and self._checkpoint is not None:
            self._checkpoint.save(job.game, job.key, results)

    def _report(self, activity: str = "") -> None:
        self._bar.count(self._played, activity)
        self._observer.count(self._played, activity)
        if self.draft is not None:
            self._observer.show(self.draft)
        if self._observer.wants_stop:
            raise KeyboardInterrupt


Answers = Generator[dict[int, Any], None, None]
"""Results by the number of their call as they come, with an empty dict now and then meanwhile."""


def _on_threads(workers: int, function: Any, game: Game, calls: Sequence[Any]) -> Answers:
    stop, pool = Stop(), ThreadPoolExecutor(workers, "workbench")
    try:
        futures = [pool.submit(function, game, *arguments, stop) for arguments in calls]
        for number, future in enumerate(futures):
            while wait([future], POLL_SECONDS).not_done:
                yield {}
            yield {number: future.result()}
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _on_cluster(cluster: Cluster, function: Any, game: Game, calls: Sequence[Any]) -> Answers:
    tasks = RemoteTasks(cluster, _numbered, game)
    try:
        for number, arguments in enumerate(calls):
            tasks.send(number, function, arguments)
        while len(tasks):
            back = tasks.receive()
            yield {back[0][0]: back[1]} if back else {}
    finally:
        tasks.cancel()


def _numbered(game: Game, _number: int, function: Callable[..., T], arguments: Any) -> T:
    return function(game, *arguments, None)


def _signature(game: Game, seating: Any, index: int, _stop: Stop | None) -> int:
    return int(Arena(game, *seating).play(index, 1).signature[0])
