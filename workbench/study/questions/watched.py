"""Playing a job's games under a watcher, on threads or a cluster."""

import math
from dataclasses import dataclass, replace

import numpy as np

from workbench.bots.lineup import Bots
from workbench.bots.watching import PERIODS, Watched, Watcher, watch_games
from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.study.results.ledger import Column
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.simulate import bots_for, require_game

MOST_GAMES = 100_000
CHUNKS = 8
PILOT_GAMES = 16


def job_for(game: Game, bots: Bots | None, games: int, seed: int) -> Job:
    games = whole_number("games", games, 2, MOST_GAMES)
    return Job(game, bots_for(require_game(game), bots), games, seed)


def play_watched(runner: Runner, job: Job, watcher: Watcher, *, is_opening: bool) -> Watched:
    runner.one(replace(job, games=1))  # this trains the bots, and tries the rules with every check
    size, (bots, seed, *_) = -(-job.games // CHUNKS), job.seating
    calls = [
        (bots, seed, first, min(size, job.games - first), watcher, is_opening)
        for first in range(0, job.games, size)
    ]
    parts = runner.each(watch_games, job.game, calls, games_each=size)
    outcomes, notes = map(np.concatenate, zip(*parts, strict=True))
    return outcomes, notes


@dataclass(frozen=True)
class Census:
    """How often each kind of move was `LEGAL` and `PLAYED`, in each game of a job."""

    outcomes: Column
    by_seat: Column
    """By game, seat, kind, and those two."""
    by_period: Column
    period: int

    @classmethod
    def of(cls, runner: Runner, job: Job) -> "Census":
        lengths = runner.one(replace(job, games=min(job.games, PILOT_GAMES))).outcomes.length
        period, seats = max(1, math.ceil(np.quantile(lengths, 0.8) / PERIODS)), job.game.seats
        outcomes, notes = play_watched(runner, job, Watcher(period=period), is_opening=False)
        counts = notes.reshape(len(notes), seats + PERIODS, -1, 2)
        return cls(outcomes, counts[:, :seats], counts[:, seats:], period)
