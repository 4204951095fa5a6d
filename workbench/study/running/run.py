"""A simulation in the background, whose games can be read while they come in."""

from __future__ import annotations

import numbers
import os
import threading
import time
from collections.abc import Callable
from typing import Self

from workbench.bots import arena
from workbench.bots.lineup import Bots
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.results.ledger import Ledger
from workbench.study.results.provenance import Provenance
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.cluster import Cluster, Errands

MOST_GAMES = 100_000_000
MOST_WORKERS = 1024
LARGEST_SEED = 2**63 - 1
BATCH_SECONDS = 0.1
LARGEST_BATCH = 20_000
CLUSTER_SCALE = 10
"""A cluster's batches are this much larger, since each costs a few milliseconds to send."""
# Interpreted games and the compiler share the GIL, so the preview gives way after a while.
PREVIEW_SECONDS = 1.5


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, or an error that names the argument. 1e6 counts as whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if not is_whole or not low <= (number := int(str(value))) <= high:
        raise BadInput(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return number


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(workers: int | None) -> int:
    wanted = (ambient.workers or usable_cores()) if workers is None else workers
    return whole_number("workers", wanted, 1, MOST_WORKERS)


class Run:
    """Plays games 0 to `games` - 1 on threads, or on a cluster. No method but `wait` blocks.

    With `preview`, interpreted games come in while the code compiles; they are the same games.
    `resume` takes the results of an earlier run with the same arguments, and carries on from them.
    """

    def __init__(
        self,
        game: Game,
        bots: Bots,
        games: int,
        seed: int,
        workers: int | None = None,
        start: Match | None = None,
        seen_by: int | None = None,
        *,
        preview: bool = True,
        resume: Results | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        game._check_unchanged()
        self.game = game
        self.games = whole_number("games", games, 1, MOST_GAMES)
        self._workers, self._cluster = thread_count(workers), cluster
        self._position = _checked_position(game, start, seen_by)
        seed = whole_number("seed", seed, 0, LARGEST_SEED)
        self.about = Provenance.of(game, tuple(arena.lineup(game, bots)), seed, start, seen_by)
        self._preview = preview
        self._ledger = Ledger(self.about, self.games)
        if resume is not None:
            if resume.about != self.about or resume.games > self.games:
                raise BadInput("Those results are not the first games of this run.")
            self._ledger.append(resume.outcomes)
        self._next_game = self._ledger.count
        self._lock = threading.Lock()
        self._stop = arena.Stop()
        self._preview_stop = arena.Stop()
        self._cancelled = False
        self._compiler_settled = threading.Event()
        self._finished = threading.Event()
        self.error: BaseException | None = None
        self.compiling = False

    def start(self) -> Self:
        self.compiling = not (self._cluster or arena.is_compiled(self.game, self.about.bots))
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

    def results(self) -> Results:
        """The games so far: always the first n, whichever of the later ones were quicker."""
        with self._lock:
            outcomes = self._ledger.outcomes()
        return Results(self.about, outcomes, self.games, self.game, self._position)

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

    def _play_all(self) -> None:
        if self._cluster is not None:
            self._play_remotely(self._cluster)
            return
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
            verdict.append(arena.prepare(self.game, self.about.bots))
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

    def _play(self, compiled: bool, stop: arena.Stop) -> None:
        about, size = self.about, 1
        while not self._cancelled:
            first, count = self._claim(size)
            if not count:
                return
            began = time.perf_counter()
            batch = arena.play_games(
                self.game,
                about.bots,
                about.seed,
                first,
                count,
                start=self._position,
                seen_by=about.seen_by,
                compiled=compiled,
                stop=stop,
            )
            with self._lock:
                self._ledger.add(batch)
            if batch.count < count:
                return
            size = _next_size(count, time.perf_counter() - began)

    def _play_remotely(self, cluster: Cluster) -> None:
        about, size = self.about, 1
        errands = Errands(cluster, _timed_batch, self.game)
        bots = arena.lineup(self.game, about.bots)  # these names bring a user's bots along
        try:
            while self.played < self.games and not self._cancelled:
                self._workers = 2 * max(1, cluster.threads)
                while errands.has_room and self._next_game < self.games:
                    games = self._claim(size)
                    errands.send(bots, about.seed, *games, self._position, about.seen_by)
                if back := errands.receive():
                    batch, seconds, is_compiled = back[1]
                    with self._lock:
                        self._ledger.add(batch)
                    size = _next_size(batch.count, seconds, CLUSTER_SCALE)
                    if not is_compiled:
                        arena.prepare(self.game, about.bots)  # for its warning, here
        finally:
            errands.recall()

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


def _timed_batch(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    count: int,
    start: Match | None,
    seen_by: int | None,
) -> tuple[arena.Batch, float, bool]:
    """A worker's task: the games, the time that they took, and whether the code compiled."""
    is_compiled, began = arena.prepare(game, bots), time.perf_counter()
    batch = arena.play_games(game, bots, seed, first, count, start=start, seen_by=seen_by)
    return batch, time.perf_counter() - began, is_compiled


def _checked_position(game: Game, start: Match | None, seen_by: int | None) -> Match | None:
    if start is None:
        if seen_by is not None:
            raise BadInput("seen_by needs a position to see: pass start=match as well.")
        return None
    if not isinstance(start, Match):
        raise BadInput(f"start must be a Match, not {type(start).__name__}.")
    if start.over:
        raise BadInput("That match is over. Play on from an earlier position: match.at(step).")
    if start.game.base_name != game.base_name:
        raise BadInput(f"That is a match of {start.game.title}, not of {game.title}.")
    if seen_by is not None:
        whole_number("seen_by", seen_by, 0, game.seats - 1)
    return start.copy()
