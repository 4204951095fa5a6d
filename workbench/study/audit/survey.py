"""The games that an audit rests on, and how many of them about a minute allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.bots.backends import Stop
from workbench.bots.lineup import Bots, lineup, read_bot
from workbench.bots.trace import Trace, trace_games
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.page import Example
from workbench.study.results.ledger import Column
from workbench.study.results.outcome import Way, ways, won_by_way
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner

UNFINISHED = -1
SCOUTS = 16
PATIENCE_MOVES = 2_000
PATIENCE_FACTOR = 10
"""A game is given up at this many times the longest that the quick bot finished."""
SURVEY_SECONDS = 14
"""Of one core, as `_seconds_a_simulation` reckons them. The rest takes two or three times that."""
WANTED_GAMES, FEWEST_GAMES, MOST_GAMES = 200, 60, 1_000
LEAST_BUDGET = 24
STALLED_GAMES = 24
PLAYOUTS, POINTS = 48, 24
CHUNKS = 50
MOVES_OF_A_STALL = 100


@dataclass(frozen=True)
class Survey:
    job: Job
    traces: list[Trace]
    patience: int
    """The moves after which a game was given up."""

    @property
    def game(self) -> Game:
        return self.job.game

    @property
    def bots_text(self) -> str:
        return self.job.unplayed.about.bots_text

    @cached_property
    def finished(self) -> list[Trace]:
        return [trace for trace in self.traces if trace.ending != UNFINISHED]

    @property
    def has_stalls(self) -> bool:
        return len(self.finished) < len(self.traces)

    @cached_property
    def winners(self) -> Column:
        """A row for each finished game."""
        return np.array([t.winners for t in self.finished], bool).reshape(-1, self.game.seats)

    @property
    def is_one_sided(self) -> bool:
        """Whether everyone plays against the game: alone, or all winning and losing together."""
        if self.game.outcome != "seats":
            return self.game.outcome == "won-lost"
        won = self.winners.any(axis=1)
        return bool(won.any() and (won == self.winners.all(axis=1)).all())

    @cached_property
    def outcome(self) -> dict[Way, Column]:
        """For each way in which the game comes out, the finished games that did."""
        about, endings = self.job.unplayed.about, np.array([t.ending for t in self.finished])
        return dict(zip(ways(about), won_by_way(about, self.winners, endings), strict=True))

    def mean(
        self,
        name: str,
        values: ArrayLike,
        *,
        share: bool = False,
        alpha: float = ALPHA,
        key: str = "",
        of: Sequence[Trace] | None = None,
    ) -> Estimate:
        """There is a value for each game `of` those given, or else for all or all that finished."""
        column = np.asarray(values)
        is_share, about = share or column.dtype.kind == "b", self.job.trained.about
        if of is None:
            of = self.traces if len(column) == len(self.traces) else self.finished
        training = np.array([trace.index for trace in of], int) % about.trainings
        figure = estimate_mean(
            column, name, is_share=is_share, source=about, alpha=alpha, key=key, training=training
        )
        # An audit measures only counts and shares.
        return replace(figure, low=0.0) if -np.inf < figure.low < 0 else figure

    def example(self, caption: str, traces: Sequence[Trace]) -> Example | None:
        """Of those games, one of middling length."""
        if not traces:
            return None
        trace = sorted(traces, key=lambda each: len(each.kind))[(len(traces) - 1) // 2]
        replay = _opening if trace.ending == UNFINISHED else _whole
        setup = self.game, self.job.seating[0], self.job.seed, trace.index
        return Example(f"game {trace.index}, {caption}", partial(replay, *setup))


def take_survey(
    runner: Runner, game: Game, bots: Bots | None, games: int | None, seed: int
) -> Survey:
    """The sizes follow from counts, never from the clock, so an audit repeats on any machine."""
    scouting = Job(game, game.quick_bot, SCOUTS, seed)
    scouts = _traces(runner, scouting, game._definition.max_moves, points=0)
    ended = [len(trace.kind) for trace in scouts if trace.ending != UNFINISHED]
    patience = max(PATIENCE_MOVES, PATIENCE_FACTOR * max(ended, default=0))
    patience = min(patience, game._definition.max_moves)
    if len(ended) == SCOUTS:
        runner.one(replace(scouting, games=1))  # this tries a user's code with every check on
    cost = _seconds_a_simulation(game, scouts, patience)
    if bots is None and game.default_bot != "search":
        bots = game.default_bot
    elif bots is None:
        budget = max(LEAST_BUDGET, int(SURVEY_SECONDS / WANTED_GAMES / cost))
        bots = "search" if budget >= read_bot(game, "search").budget else f"search:{budget}"
    bots = lineup(game, bots)
    if games is None:
        budget = max(1, *(read_bot(game, bot).budget for bot in bots))
        games = min(max(int(SURVEY_SECONDS / (cost * budget)), FEWEST_GAMES), MOST_GAMES)
        games = round(games, -1)
    job = Job(game, bots, min(games, STALLED_GAMES), seed)
    traces = _traces(runner, job, patience, POINTS)
    if all(trace.ending != UNFINISHED for trace in traces):  # each stall costs many games' time
        job = replace(job, games=games)
        traces += _traces(runner, job, patience, POINTS, first=len(traces))
    return Survey(job, traces, patience)


def _seconds_a_simulation(game: Game, scouts: Sequence[Trace], patience: int) -> float:
    """What one more simulation a decision adds to a game: a rough fit to the shipped games."""
    moves = np.mean([min(patience, len(trace.kind)) for trace in scouts])
    decisions = np.mean([(trace.legal[:patience] > 1).sum() for trace in scouts])
    choices = np.mean([trace.legal.mean() for trace in scouts if len(trace.legal)] or [1])
    is_guided = game._definition.playout is not None
    nanoseconds = 100 + 8 * choices * min(choices, 16) if is_guided else 50 + 10 * choices
    playout = min(game._definition.search.horizon, moves / 2) + 3
    return float(max(1, decisions) * playout * nanoseconds * 1e-9)


def _traces(runner: Runner, job: Job, patience: int, points: int, first: int = 0) -> list[Trace]:
    runner.train(job)
    size, bots = -(-job.games // CHUNKS), job.seating[0]
    calls = [
        (bots, job.seed, start, min(size, job.games - start), patience, points)
        for start in range(first, job.games, size)
    ]
    chunks = runner.each(_trace_chunk, job.game, calls, games_each=size)
    return [trace for chunk in chunks for trace in chunk]


def _trace_chunk(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    count: int,
    patience: int,
    points: int,
    stop: Stop | None,
) -> list[Trace]:
    games = game, bots, seed, first, count
    return trace_games(*games, playouts=PLAYOUTS, points=points, max_moves=patience, stop=stop)


def _whole(game: Game, bots: Bots, seed: int, index: int) -> Match:
    return Arena(game, bots, seed).replay(index)


def _opening(game: Game, bots: Bots, seed: int, index: int) -> Match:
    """The first moves of a game that has no end."""
    match, seated = Match(game, seed, index), lineup(game, bots)
    for _ in range(MOVES_OF_A_STALL):
        if match.player is not None:
            match.play(decide(match, seated[match.player]))
    return match
