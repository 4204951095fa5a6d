"""The options that choose a game and its rules, shared by every command that takes a game."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A game's name, or the path of your own game's file.")
]
Preset = Annotated[str | None, typer.Option("--preset", help="Start from one of its presets.")]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="Apply a TOML or JSON rules file.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="FIELD=VALUE", help="Change one rule. May be repeated."),
]
MapFile = Annotated[
    Path | None, typer.Option("--map", metavar="FILE", help="Play on this map or layout.")
]
CardsFile = Annotated[
    Path | None,
    typer.Option("--cards", metavar="FILE", help="Play with the cards in a CSV, XLSX or ODS file."),
]
Workers = Annotated[
    int | None, typer.Option("--workers", help="Threads to use.", show_default="all cores")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
]
Checkpoint = Annotated[
    Path | None,
    typer.Option(
        "--checkpoint",
        metavar="FOLDER",
        help="Keep games here, so that the same command carries on after a crash or Ctrl-C.",
    ),
]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Let --out replace what is not an earlier save of its kind."),
]
Seed = Annotated[int, typer.Option("--seed", help="The same seed gives the same games.")]


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    changes = {}
    for setting in settings or []:
        field, equals, value = setting.partition("=")
        if not equals or not field.strip():
            raise BadInput(f"--set takes FIELD=VALUE, such as move_points=4, not '{setting}'.")
        changes[field.strip()] = value.strip()
    return changes


def chosen_game(
    name: str,
    preset: str | None,
    rules: Path | None,
    settings: list[str] | None,
    map_file: Path | None,
    cards_file: Path | None,
) -> Game:
    """The variant that the options describe: preset, rules file, map, cards, and then --set."""
    changes = parse_settings(settings)
    game = registry.game(name)
    if preset is not None:
        game = game.preset(preset)
    if rules is not None:
        game = game.with_rules(rules)
    if map_file is not None:
        game = game.with_map(map_file)
    if cards_file is not None:
        game = game.with_cards(cards_file)
    return game.variant(**changes) if changes else game
