"""`workbench train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import INTERRUPTED
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import check_replaceable, check_writable, first_free, never


def train(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    effort: Annotated[float, typer.Option(help="How long: 1 is two million decisions.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bot.")] = 0,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A bot's file to carry on from, or 'nothing'.",
            show_default="the bot that the game comes with",
        ),
    ] = None,
    workers: options.Workers = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to save it.", show_default="a new GAME.bot"),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a bot by self-play, and save it as a file that --bots takes.

    Ctrl-C stops early, and still saves the bot so far.
    """
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.bots.network.bot_file import GUARD, SUFFIX
    from workbench.study import train as study
    from workbench.study.learning_curve import LearningCurve

    path = (out or first_free(Path(variant.base_name), SUFFIX, never)).expanduser()
    if path.suffix != SUFFIX:
        raise BadInput(f"A bot's file ends with {SUFFIX}, and {path} does not.")
    check_writable(path)
    check_replaceable(path, GUARD, overwrite)
    bot = study.train(variant, effort, seed, start, workers=workers)
    if not bot.is_finished and path.exists():  # which may hold a better bot
        path = first_free(path.with_name(f"{path.stem}-partial"), SUFFIX, never)
    bot.save(path, overwrite=overwrite)
    print(f"{LearningCurve.of(bot)}\n\nSaved {path}.")
    if not bot.is_finished:
        print("Interrupted. Run the same command to carry on.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
