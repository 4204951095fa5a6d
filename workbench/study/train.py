"""`wb.train`: have a bot learn a game."""

from collections.abc import Iterable
from contextlib import closing
from numbers import Real

from workbench.bots.learning.training import DECISIONS_AN_EFFORT, Stopped, Training, shipped_bot
from workbench.bots.lineup import MOST_EFFORT, Player, read_bot
from workbench.bots.network.bot import LearnedBot
from workbench.engine.errors import BadInput, shorten, whole_number
from workbench.engine.game import Game
from workbench.study.learning_curve import LearningCurve
from workbench.study.running import ambient
from workbench.study.running.progress import Progress, say
from workbench.study.running.run import thread_count
from workbench.study.running.training import TrainingProgress
from workbench.study.simulate import require_game

CURVE_POINTS, MOST_OTHERS = 10, 32
LEAST_EFFORT = 0.001


def train(
    game: Game,
    effort: float = 1,
    seed: int = 0,
    start: Player | None = None,
    *,
    also: Iterable[Game] = (),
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
        also: Variants of the game, such as its presets, which share half of the training.
        workers: How many threads to use. One training can keep two busy.
        progress: Whether to show the learning curve as it grows.
    """
    require_game(game)._check_unchanged()
    decisions, seeds = decisions_of(effort), [whole_number("seed", seed)]
    others = [_sibling(game, each) for each in ([also] if isinstance(also, Game) else also)]
    if len(others) > MOST_OTHERS:
        raise BadInput(f"`also` takes at most {MOST_OTHERS} variants, not {len(others):,}.")
    training = Training(game, decisions, seeds, _starting_bot(game, start), CURVE_POINTS, others)
    try:
        return _followed(training, thread_count(workers), is_shown=progress)
    except KeyboardInterrupt:
        if not training.share_done:
            raise
        return training.bot_so_far()


def _sibling(game: Game, other: Game) -> Game:
    require_game(other)._check_unchanged()
    if any(
        getattr(other, part) != getattr(game, part) for part in ("base_name", "kinds", "scripts")
    ):
        raise BadInput(
            f"`also` takes variants of {game.name} with the same kinds of move and the same "
            f"scripted bots, and {other.name} is not one."
        )
    return other


def decisions_of(effort: object) -> int:
    if not isinstance(effort, Real) or not LEAST_EFFORT <= float(effort) <= MOST_EFFORT:
        raise BadInput(
            f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {shorten(repr(effort))}."
        )
    return round(float(effort) * DECISIONS_AN_EFFORT)


def _followed(training: Training, workers: int, *, is_shown: bool) -> LearnedBot:
    game, progress, warning = training.game, TrainingProgress([training]), ""
    observer = ambient.observer_of_study(is_shown=is_shown)
    bar = Progress(f"Training for {game.name}", training.decisions, is_shown, "decisions")

    def curve() -> LearningCurve:
        before = training.start.decisions if training.start else 0
        trials = [trial for each in training.trainers for trial in each.progress.trials]
        trials = [trial._replace(decisions=before + trial.decisions) for trial in trials]
        basis = f"Learning from {training.decisions:,} decisions"
        return LearningCurve(f"A bot for {game.name}", basis, trials, game.played_for == "win")

    def watch(_: TrainingProgress) -> None:
        nonlocal warning
        if not warning and (warning := progress.warning()):
            say(warning, observer)
        done = round(training.share_done * training.decisions)
        bar.count(done, "compiling" * progress.is_compiling)
        observer.show(curve)
        if observer.wants_stop:
            raise Stopped

    with closing(bar), closing(observer):
        return progress.run(workers, watch)[0]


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
