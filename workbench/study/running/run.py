"""A simulation in the background, whose games can be read while they come in."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from workbench.bots.arena import Arena, Batch
from workbench.bots.backends import Stop
from workbench.bots.compiling import is_compiled, prepare
from workbench.bots.learning.training import Stopped
from workbench.engine.errors import BadInput, whole_number
from workbench.engine.game import Game
from workbench.study.results.ledger import Ledger
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.cluster import Cluster, RemoteTasks
from workbench.study.running.job import Job
from workbench.study.running.training import TrainingProgress

MOST_WORKERS = 1024
BATCH_SECONDS = 0.1
LARGEST_BATCH = 20_000
CLUSTER_SCALE = 10
"""A cluster's batches are this much larger, since each costs a few milliseconds to send."""
# Interpreted games and the compiler share the GIL, so the preview gives way after a while.
PREVIEW_SECONDS = 1.5


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(workers: int | None) -> int:
    wanted = (ambient.workers or usable_cores()) if workers is None else workers
    return whole_number("workers", wanted, 1, MOST_WORKERS)


class Run:
    """Plays a job on threads, or on a cluster, once its bots are trained. Only `wait` blocks.

    With `preview`, interpreted games come in while the code compiles; they are the same games.
    `resume` takes the results of an earlier run of the same games, and carries on from them.
    """

    def __init__(
        self,
        job: Job,
        workers: int | None = None,
        *,
        preview: bool = True,
        resume: Results | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        self._job, self.game = job, job.game
        self.games, self.about = job.unplayed.requested, job.unplayed.about
        self._workers, self._cluster, self._preview = thread_count(workers), cluster, preview
        self._ledger = Ledger(self.about, self.games)
        if resume is not None:
            self.about = self.about.with_bots_of(resume.about)
            if resume.about != self.about or resume.games > self.games:
                raise BadInput("Those results are not the first games of this run.")
            self._ledger.append(resume.outcomes)
        self._next_game = self._ledger.count
        self._lock = threading.Lock()
        self._stop = Stop()
        self._preview_stop = Stop()
        self._cancelled = False
        self._compiler_settled = threading.Event()
        self._finished = threading.Event()
        self.error: BaseException | None = None
        self.compiling = False
        self.training: TrainingProgress | None = None
        """While its bots train."""

    def start(self) -> Self:
        self.compiling = not (self._cluster or is_compiled(self.game, self._job.unplayed.bots))
        self._spawn(self._direct)
        return self

    def cancel(self) -> None:
        """Stop within a move, and keep the games so far."""
        self._cancelled = True
        self._stop.set()
        self._preview_stop.set()
        self._compiler_settled.set()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until the run is over, or for `timeout` seconds. Returns `done`."""
        return self._finished.wait(timeout)

    @property
    def done(self) -> bool:
        """Whether the run has finished, been cancelled, or failed with `error`."""
        return self._finished.is_set()

    @property
    def played(self) -> int:
        return self._ledger.count

    @property
    def activity(self) -> str:
        """What holds up its games, if anything."""
        training = self.training
        return training.text if training else "compiling the rules" * self.compiling

    def results(self) -> Results:
        """The games so far: always the first n, whichever of the later ones were quicker."""
        with self._lock:
            outcomes = self._ledger.outcomes()
        return replace(self._job.unplayed, about=self.about, outcomes=outcomes)

    def _spawn(self, job: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=self._guard, args=[job], name="workbench", daemon=True)
        thread.start()
        return thread

    def _guard(self, job: Callable[[], None]) -> None:
        try:
            job()
        except BaseException as error:  # noqa: BLE001 - handed to whoever reads the run
            self.error = self.error or error
            self.cancel()

    def _direct(self) -> None:
        try:
            self._guard(self._play_all)
        finally:
            self.compiling = False
            self._finished.set()

    def _train(self) -> None:
        def watch(_: TrainingProgress) -> None:
            if self._cancelled:
                raise Stopped

        training = TrainingProgress.of(self.game, self._job.unplayed.bots)
        self.training = training if training.trainings else None
        try:
            training.run(self._workers, watch)
        finally:
            self.training = None
        about = self._job.trained.about
        if self.played and about.bots != self.about.bots:
            raise BadInput("Those results were played by other weights than this run's.")
        self.about = about

    def _play_all(self) -> None:
        with suppress(Stopped):
            self._train()
        if self._cancelled:
            return
        if self._cluster is not None:
            self._play_remotely(self._cluster)
            return
        self.compiling = not is_compiled(self.game, self.about.bots)
        compiled = self._await_compiler() if self.compiling else True
        self.compiling = False
        self._next_game = self._ledger.count  # the preview may have left a batch unfinished
        count = min(self._workers, self.games) if compiled else 1
        threads = [self._spawn(lambda: self._play(compiled, self._stop)) for _ in range(count)]
        for thread in threads:
            thread.join()

    def _await_compiler(self) -> bool:
        """Whether the code compiled. The compiler cannot be stopped, so it has its own thread."""
        verdict: list[bool] = []

        def compile_code() -> None:
            verdict.append(prepare(self.game, self.about.bots))
            self._preview_stop.set()
            self._compiler_settled.set()

        self._spawn(compile_code)
        if self._preview:
            preview = self._spawn(lambda: self._play(False, self._preview_stop))
            preview.join(PREVIEW_SECONDS)
            self._preview_stop.set()
            preview.join()
        if self.played < self.games:
            self._compiler_settled.wait()
        return any(verdict)

    def _play(self, compiled: bool, stop: Stop) -> None:
        seating, size = self._job.seating, 1
        while not self._cancelled:
            first, count = self._claim(size)
            if not count:
                return
            began = time.perf_counter()
            batch = Arena(self.game, *seating, compiled=compiled, stop=stop).play(first, count)
            with self._lock:
                self._ledger.add(batch)
            if batch.count < count:
                return
            size = _next_size(count, time.perf_counter() - began)

    def _play_remotely(self, cluster: Cluster) -> None:
        seating, size = self._job.seating, 1
        tasks = RemoteTasks(cluster, _timed_batch, self.game)
        try:
            while self.played < self.games and not self._cancelled:
                self._workers = 2 * max(1, cluster.threads)
                while tasks.has_room and self._next_game < self.games:
                    tasks.send(seating, *self._claim(size))
                if back := tasks.receive():
                    batch, seconds, compiled = back[1]
                    with self._lock:
                        self._ledger.add(batch)
                    size = _next_size(batch.count, seconds, CLUSTER_SCALE)
                    if not compiled:
                        prepare(self.game, self.about.bots)  # for its warning, here
        finally:
            tasks.cancel()

    def _claim(self, size: int) -> tuple[int, int]:
        """The next games to play. Batches shrink near the end, so that workers finish together."""
        with self._lock:
            first = self._next_game
            count = min(size, -(-(self.games - first) // self._workers))
            self._next_game += count
        return first, count


def _next_size(count: int, seconds: float, scale: int = 1) -> int:
    fitting = count * scale * BATCH_SECONDS / max(seconds, 1e-6)
    return max(1, min(int(fitting), 16 * scale * count, scale * LARGEST_BATCH))


def _timed_batch(game: Game, seating: Any, first: int, count: int) -> tuple[Batch, float, bool]:
    """A worker's task: the games, the time that they took, and whether the code compiled."""
    compiled, began = prepare(game, seating[0]), time.perf_counter()
    return Arena(game, *seating).play(first, count), time.perf_counter() - began, compiled
