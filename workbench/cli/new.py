"""`workbench new`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from workbench.engine import registry
from workbench.engine.commands import command_text
from workbench.engine.errors import BadInput, shorten
from workbench.engine.storage.files import never, save

LONGEST_NAME = 60


def new(
    name: Annotated[str, typer.Argument(help="The game's name, which is also its new folder's.")],
    cards: Annotated[
        bool, typer.Option("--cards", help="Lay out a card game, with its cards in a spreadsheet.")
    ] = False,
) -> None:
    """Lay out a small working game with its notebook, scenario and test."""
    folder = Path(name.strip()).expanduser()
    game = "-".join(re.findall(r"[^\W_]+", folder.name.lower()))
    if not 0 < len(game) <= LONGEST_NAME:
        raise BadInput(
            f"{shorten(repr(name))} cannot name a game. Use 1 to {LONGEST_NAME} letters or digits, "
            "as in `workbench new river-race`."
        )
    if game in registry.names():
        raise BadInput(f"There is already a game called {game}. Choose another name.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput(f"{folder} already exists. Choose another name, or an empty folder.")

    from workbench.cli.starter.files import card_game_files, starter_files

    for relative, text in (card_game_files if cards else starter_files)(game).items():
        save(folder / relative, text, never)
    sheet = f", and its cards in {folder / 'cards.csv'}" * cards
    for_cards = (
        "  workbench cards game.py    # which cards are too strong, or never worth it\n"
        "  workbench deck game.py     # print the cards\n"
    )
    print(
        f"Your game's rules are in {folder / 'game.py'}{sheet}. Next:\n\n"
        f"  cd {command_text([str(folder)])}\n"
        "  workbench lab              # play and measure it, in design.ipynb\n"
        "  workbench check game.py    # after each edit\n"
        f"{for_cards * cards}"
        "  workbench scenario run     # rerun its experiments\n"
        "  python -m pytest           # its tests"
    )
