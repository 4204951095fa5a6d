"""Herotable's tools for the role-playing table: `from workbench import herotable`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import workbench as wb
from workbench.games.herotable.battle import OPEN_FIELD, Battle, Heroband, stock_band as band
from workbench.games.herotable.files import load_roster, make_battle, save_battle, save_roster
from workbench.games.herotable.tools.after_action import after_action
from workbench.games.herotable.tools.bouts import bout

if TYPE_CHECKING:
    from workbench.games.herotable.tools.calculator import Calculator
    from workbench.games.herotable.tools.editor import BattleWorkshop

__all__ = [
    "after_action",
    "band",
    "battle",
    "bout",
    "calculator",
    "edit_battle",
    "load_roster",
    "save_battle",
    "save_roster",
]


def battle(bands: Iterable[Heroband], name: str = "Battle", terrain: str = OPEN_FIELD) -> Battle:
    """A value for the rule `battle`, from the bands of both sides."""
    return make_battle(name=name, terrain=terrain, bands=list(bands))


def calculator(game: wb.Game | str = "herotable") -> "Calculator":
    """Pick two bands, and see the distribution of harm in each kind of bout."""
    from workbench.games.herotable.tools.calculator import Calculator

    return Calculator(wb.game(game))


def edit_battle(game: wb.Game | str = "herotable") -> "BattleWorkshop":
    """Paint terrain, build and place bands, and save or play the battle."""
    from workbench.games.herotable.tools.editor import BattleWorkshop

    return BattleWorkshop(wb.game(game))
