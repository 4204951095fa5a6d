"""`wb.train`: have a bot learn a game."""

from numbers import Real

from workbench.bots.learning.training import DECISIONS_AN_EFFORT, Training, shipped_bot
from workbench.bots.lineup import MOST_EFFORT, Player, read_bot
from workbench.bots.network.bot import LearnedBot
from workbench.engine.errors import BadInput, shorten, whole_number
from workbench.engine.game import Game
from workbench.study.running.run import thread_count
from workbench.study.simulate import require_game

CURVE_POINTS = 10
LEAST_EFFORT = 0.001


def train(
    game: Game,
    effort: float = 1,
    seed: int = 0,
    start: Player | None = None,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> LearnedBot:
    """Train a bot by self-play. Interrupt it, and it returns the bot so far.

    Args:
        game: The rules to learn.
        effort: How long to train: 1 is two million decisions.
        seed: The same seed gives the same bot, on any number of workers.
        start: A trained bot, or its file, to carry on from. By default the bot that the game
            comes with, if it has one. "nothing" starts afresh.
        workers: How many threads to use. One training can keep two busy.
        progress: Whether to show the learning curve as it grows.
    """
    require_game(game)._check_unchanged()
    if not isinstance(effort, Real) or not LEAST_EFFORT <= float(effort) <= MOST_EFFORT:
        raise BadInput(
            f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {shorten(repr(effort))}."
        )
    decisions, seeds = round(effort * DECISIONS_AN_EFFORT), [whole_number("seed", seed)]
    training = Training(game, decisions, seeds, _starting_bot(game, start), CURVE_POINTS)
    try:
        return training.run(thread_count(workers))
    except KeyboardInterrupt:
        if not training.share_done:
            raise
        return training.bot_so_far()


def _starting_bot(game: Game, start: Player | None) -> LearnedBot | None:
    if start is None:
        return shipped_bot(game)
    if start == "nothing":
        return None
    if (bot := read_bot(game, start).learned) is None:
        raise BadInput(
            f"start must be a trained bot, its file or 'nothing', not {shorten(repr(start))}."
        )
    return bot
