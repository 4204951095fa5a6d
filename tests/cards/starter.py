"""The game that `workbench new --cards` lays out. Any sheet plays on its one compiled form."""

from pathlib import Path

import workbench as wb
from tests.paths import ROOT

FOLDER = ROOT / "workbench/cli/starter/cards"
GAME = wb.game(FOLDER / "game.py")
PLAIN = Path(__file__).with_name("plain.csv")


def with_more(*cards):
    return GAME.variant(cards=[*GAME.cards.table, *cards])
