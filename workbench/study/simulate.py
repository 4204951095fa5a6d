"""`wb.simulate`: have bots play many games."""

from __future__ import annotations

from workbench.bots.lineup import Bots
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.precision import PreciseRun, Precision
from workbench.study.running.runner import Folder, Runner

DEFAULT_GAMES = 1_000
DEFAULT_SEED = 0


def simulate(
    game: Game | Match,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int = DEFAULT_SEED,
    *,
    precision: Precision | None = None,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    start: Match | None = None,
    seen_by: int | None = None,
    progress: bool = True,
) -> Results:
    """Have bots play a game many times. Interrupt it, and it returns the games so far.

    Args:
        game: The rules to play, or a match to play onward from.
        bots: One bot for every seat, or one a seat. By default, `game.default_bot`.
        games: How many games to play: by default 1,000. With `precision`, the most to play.
        seed: The same seed gives the same games, on any number of workers.
        precision: Play until every win rate is known this well: 0.01 is ±1 point.
            For other figures, give a dict such as {"length": 0.5}.
        workers: How many threads to use; by default, one for each core.
        scheduler: A Dask client, or a scheduler's address, whose workers play the games.
        checkpoint: A folder that keeps the games, so that the same call carries on after a crash.
        start: A match to play onward from, under the rules of `game`.
        seen_by: A seat. What it cannot know of the position is imagined afresh in each game.
        progress: Whether to show a progress bar.
    """
    if isinstance(game, Match):
        if start is not None:
            raise BadInput("Give one position: simulate(match), or simulate(game, start=match).")
        start = game
        game = start.game
    if games is None:
        games = DEFAULT_GAMES if precision is None else MOST_GAMES
    job = Job(require_game(game), bots_for(game, bots), games, seed, start, seen_by)
    total = job.unplayed.requested
    precise = None if precision is None else PreciseRun([job], precision)
    runner = Runner(game.name, workers, scheduler, checkpoint, progress, None if precise else total)
    with runner:
        if precise is None:
            runner.one(job)
        else:
            precise.play(runner)
    results = runner.so_far(job) if precise is None else precise.results(runner)[0]
    if not results.games:
        raise KeyboardInterrupt
    return ambient.announce(results)


def bots_for(game: Game, bots: Bots | None) -> Bots:
    return game.default_bot if bots is None else bots


def require_game(game: object) -> Game:
    if isinstance(game, Game):
        return game
    example = f"wb.game({game!r})" if isinstance(game, str) else "wb.game(NAME)"
    raise BadInput(f"Expected a game, such as {example}, but got a {type(game).__name__}.")
