"""The lab's simulations: quick figures first, then the chosen bots', and never a stale one."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workbench.bots.learning.training import as_shipped
from workbench.bots.lineup import lineup
from workbench.engine.game import Game
from workbench.study.results.results import Results
from workbench.study.running.job import Job
from workbench.study.running.run import Run
from workbench.ui.kit.background import Background, wait_for

QUICK_GAMES = 2_000
QUICK_SECONDS = 1.0
ENOUGH_TO_SHOW = 20  # the first figures stay until the chosen bots have played this many
REMEMBERED_RUNS = 24


@dataclass(frozen=True)
class Question:
    """What the lab is to simulate."""

    game: Game
    against: Game
    bots: tuple[str, ...]
    games: int
    seed: int

    @property
    def sides(self) -> list[Game]:
        return [self.game] if self.game == self.against else [self.game, self.against]

    @property
    def unadapted(self) -> tuple[str, ...]:
        """The bots with the weights that the game comes with; none if they would not differ."""
        shipped = as_shipped(self.game, _seated(self.game, self.bots))
        return shipped if shipped != lineup(self.game, _seated(self.game, self.bots)) else ()


@dataclass(frozen=True)
class Reading:
    """The results so far. `series` is the variant's results, then those it is set against."""

    question: Question
    series: tuple[Results, ...] = ()
    is_quick: bool = True
    played: int = 0  # by the chosen bots, on the side that is behind
    activity: str = ""  # what holds up the games, if anything
    done: bool = False
    error: str = ""
    first: tuple[Results, ...] = ()  # the quick bot's series, once the chosen bots' replace them


class Measurer:
    """Runs the latest `Question` on a thread. `on_reading` is called with `lock` held."""

    def __init__(
        self,
        on_reading: Callable[[Reading], None],
        recall: Callable[[Job], Results | None],
        keep: Callable[[Sequence[Results], Callable[[], bool]], None],
    ) -> None:
        self._recall, self._keep = recall, keep
        self.lock = threading.RLock()
        self._on_reading = on_reading
        self._background = Background()
        self._runs: list[Run] = []
        self._known: dict[object, Results] = {}

    def ask(self, question: Question) -> None:
        def failed(error: str, stale: threading.Event) -> None:
            with self.lock:
                if not stale.is_set():
                    self._end_runs()
                    self._on_reading(Reading(question, done=True, error=error))

        with self.lock:
            self.cancel()
            self._background.start(partial(self._answer, question), failed)

    def cancel(self) -> None:
        with self.lock:
            self._background.cancel()
            self._end_runs()

    def _answer(self, question: Question, stale: threading.Event) -> None:
        reading, quick = Reading(question), question.unadapted or (question.game.quick_bot,)
        known = [self._whole(question, game) for game in question.sides]
        if series := tuple(each for each in known if each and all(known)):
            reading = Reading(question, series, is_quick=False, played=question.games, done=True)
            with self.lock:
                if not stale.is_set():
                    self._on_reading(reading)
            self._keep(series, lambda: not stale.is_set())
            return
        if question.bots != quick:
            reading = self._follow(reading, quick, QUICK_GAMES, stale, is_quick=True)
            reading = replace(reading, first=reading.series)
        reading = self._follow(reading, question.bots, question.games, stale, is_quick=False)
        if reading.done and {each.games for each in reading.series} == {question.games}:
            self._keep(reading.series, lambda: not stale.is_set())

    def _follow(
        self,
        reading: Reading,
        bots: tuple[str, ...],
        games: int,
        stale: threading.Event,
        *,
        is_quick: bool,
    ) -> Reading:
        """Play each side with these bots, and report as the games come in."""
        with self.lock:
            if stale.is_set():
                return reading
            self._end_runs()
            seed = reading.question.seed
            runs = self._runs = [self._run(g, bots, games, seed) for g in reading.question.sides]
        began, done = time.monotonic(), False
        while not done:
            done = wait_for(runs)
            activity = next((run.activity for run in runs if run.activity), "")
            played = min(run.played for run in runs)
            reading = replace(reading, activity=activity)
            if not is_quick:
                reading = replace(reading, played=played, done=done)
            if played and (is_quick or done or played >= ENOUGH_TO_SHOW or not reading.series):
                series = tuple(run.results() for run in runs)
                reading = replace(reading, series=series, is_quick=is_quick)
            with self.lock:
                if stale.is_set():
                    return reading
                self._on_reading(reading)
            began = time.monotonic() if activity else began
            done |= is_quick and played > 0 and time.monotonic() - began > QUICK_SECONDS
        return reading

    def _run(self, game: Game, bots: tuple[str, ...], games: int, seed: int) -> Run:
        """A started run, which carries on from any games that are already played."""
        seated = _seated(game, bots)
        known = self._known.get((game, seated, seed))
        job = Job(game, seated, games, seed)
        if known is None or known.games > games:
            return Run(job).start()
        about = job.unplayed.about.with_bots_of(known.about)
        return Run(job, resume=replace(known, about=about)).start()

    def _whole(self, question: Question, game: Game) -> Results | None:
        """A side's results, if all its games are remembered or were kept with its version."""
        job = Job(game, _seated(game, question.bots), question.games, question.seed)
        key = game, _seated(game, question.bots), question.seed
        known = self._known.get(key)
        if known is None or known.games != question.games:
            if (known := self._recall(job)) is None:
                return None
            with self.lock:
                self._known[key] = known
        about = job.unplayed.about.with_bots_of(known.about)
        return replace(known, about=about, game=game, requested=question.games)

    def _end_runs(self) -> None:
        for run in self._runs:
            run.cancel()
            key = run.game, run.about.plain_bots, run.about.seed
            self._known.pop(key, None)
            if run.error is None and run.played:
                self._known[key] = run.results()
        self._runs = []
        self._known = dict(list(self._known.items())[-REMEMBERED_RUNS:])


def _seated(game: Game, bots: tuple[str, ...]) -> tuple[str, ...]:
    """One bot a seat, even where a rule changes the number of seats."""
    return tuple(bots[seat % len(bots)] for seat in range(game.seats))
