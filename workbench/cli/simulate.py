"""`workbench simulate`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import INTERRUPTED
from workbench.engine.errors import FileTaken
from workbench.engine.storage.files import check_replaceable, first_free

if TYPE_CHECKING:
    from workbench.study.results.results import Results


def simulate(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="One bot for all seats, or one a seat: a name, or a trained bot's file.",
            show_default="learned if the game comes trained, or else search",
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="How many games to play.", show_default="1000")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(help="Play until every win rate is known this well: 0.01 is ±1 point."),
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save one row a game: .csv or .parquet.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Have bots play a game many times, and print win rates, endings, length and metrics.

    Ctrl-C stops early, and still prints and saves the games so far.
    """
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study import simulate as study
    from workbench.study.results.results_file import check_destination, earlier_results

    if out is not None:
        check_destination(out)
        check_replaceable(out, earlier_results(), overwrite)
    results = study.simulate(
        variant,
        bots,
        games,
        seed,
        precision=precision,
        workers=workers,
        scheduler=scheduler,
        checkpoint=checkpoint,
    )
    try:
        if out is not None:
            _save(results, out, overwrite)
    finally:  # a full disk must not cost the figures too, nor a closed pipe the file
        print(json.dumps(results.to_dict(), indent=2) if as_json else results)
    if results.games < results.requested:
        counts = f"{results.games:,} of {results.requested:,} games"
        advice = " Run the same command to carry on." * (checkpoint is not None)
        print(f"Interrupted after {counts}.{advice}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)


def _save(results: "Results", out: Path, overwrite: bool) -> None:
    """Games that have been played are kept, even if `out` turns out to hold better ones."""
    from workbench.study.results.results_file import earlier_results

    try:
        results.save(out, overwrite=overwrite)
    except FileTaken as error:
        guard = earlier_results(results.games, is_complete=False)
        beside = first_free(out.with_name(f"{out.stem}-partial"), out.suffix, guard)
        results.save(beside)
        print(f"{error.problem} These games are in {beside}.", file=sys.stderr)
