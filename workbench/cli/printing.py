"""`workbench print`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options


def print_and_play(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    out: Annotated[Path | None, typer.Option(help="The .html or .pdf file to write.")] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a variant's rules sheet, board and pieces as pages to print."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.ui.pages import printing

    path = printing.print_and_play(variant, out, overwrite=overwrite)
    print(f"Open {path}, and print it.")
