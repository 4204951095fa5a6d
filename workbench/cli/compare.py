"""`workbench compare`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.cli import options
from workbench.cli.exits import INTERRUPTED
from workbench.engine import registry
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game


def compare(
    game: options.GameName,
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT...",
            help="Each is a preset, a rules file, a Python file, or FIELD=VALUE,FIELD=VALUE.",
        ),
    ],
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    bots: Annotated[str | None, typer.Option(metavar="A,B", help="Who plays.")] = None,
    games: Annotated[int, typer.Option(help="How many games to play of each.")] = 1000,
    seed: options.Seed = 0,
    by: Annotated[
        str | None, typer.Option(metavar="RULE", help="Give one variant's effect at each value.")
    ] = None,
    why: Annotated[
        bool, typer.Option("--why", help="Share one variant's effect among its changes.")
    ] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Play variants of a game on the same seeds, and say how each differs from the game."""
    first = options.chosen_game(game, preset, rules, settings, map_file, cards_file)
    others = [_variant(first, text) for text in variants]
    if (by or why) and (len(others) > 1 or (by and why)):
        raise BadInput("Give --by or --why, with one variant.")

    from workbench.study import compare as study

    means: Any = {"workers": workers, "scheduler": scheduler, "checkpoint": checkpoint}
    found: Any
    if by:
        found = study.compare(first, others[0], bots, games, seed, by=by, **means)
    else:
        found = study.compare([first, *others], bots=bots, games=games, seed=seed, **means)
    if why and found.complete:
        found = next(iter(found.comparisons.values())).why(**means)
    print(json.dumps(found.to_dict(), indent=2) if as_json else found)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)


def _variant(first: Game, text: str) -> Game:
    suffix = Path(text).suffix.lower()
    if suffix in (".toml", ".json"):
        return first.with_rules(text)
    if suffix == ".py":
        return registry.game(text)
    if "=" in text:
        return first.variant(text, **options.parse_settings(text.split(",")))
    if text not in first.presets:
        raise unknown("preset, file or FIELD=VALUE", text, first.presets)
    return first.preset(text)
