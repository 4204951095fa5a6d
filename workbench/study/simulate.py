"""`wb.simulate`: have bots play many games."""

from __future__ import annotations

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study import ambient
from workbench.study.progress import Progress
from workbench.study.results import Results
from workbench.study.run import Bots, Run

DEFAULT_BOTS = "search"
DEFAULT_GAMES = 1_000
DEFAULT_SEED = 0


def simulate(
    game: Game | Match,
    bots: Bots = DEFAULT_BOTS,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    workers: int | None = None,
    start: Match | None = None,
    seen_by: int | None = None,
    progress: bool = True,
) -> Results:
    """Have bots play a game many times. Interrupt it, and it returns the games so far.

    Args:
        game: The rules to play, or a match to play onward from.
        bots: One bot for every seat, or one a seat. "search:500" sets the search's budget.
        games: How many games to play.
        seed: The same seed gives the same games, on any number of workers.
        workers: How many threads to use; by default, one for each core.
        start: A match to play onward from, under the rules of `game`.
        seen_by: A seat. What it cannot know of the position is imagined afresh in each game.
        progress: Whether to show a progress bar.
    """
    if isinstance(game, Match):
        if start is not None:
            raise BadInput("Give one position: simulate(match), or simulate(game, start=match).")
        start = game
        game = start.game
    run = Run(require_game(game), bots, games, seed, workers, start, seen_by, preview=False)
    with Progress(game.name, run.games, progress) as bar:
        bar.follow(run)
    if bar.interrupted and not run.played:
        raise KeyboardInterrupt
    return ambient.announce(run.results())


def require_game(game: object) -> Game:
    if isinstance(game, Game):
        return game
    example = f"wb.game({game!r})" if isinstance(game, str) else 'wb.game("decoys")'
    raise BadInput(f"Expected a game, such as {example}, but got a {type(game).__name__}.")
