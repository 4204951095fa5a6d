"""`workbench solve`."""

import json
from typing import Annotated, Any

import typer

from workbench.cli import options
from workbench.cli.exits import INTERRUPTED

AsJson = Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")]


def _print(found: Any, as_json: bool) -> None:
    print(json.dumps(found.to_dict(), indent=2) if as_json else found, flush=True)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)


def solve(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    gap: Annotated[
        float, typer.Option(help="With secrets: the most that a best reply may still gain.")
    ] = 1e-4,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The most memory for positions.")
    ] = 1_000,
    as_json: AsJson = False,
) -> None:
    """Work out perfect play in a small game, and what each seat can expect."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.solving import report

    _print(report.solve(variant, gap=gap, memory=memory), as_json)
