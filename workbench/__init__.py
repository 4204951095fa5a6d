"""Workbench: change a rule of a tabletop game, play it, measure it, and keep it as a scenario."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from workbench import games
from workbench.engine.define import define
from workbench.engine.definition import Preset, Report, Search
from workbench.engine.drawing.scene import Point, Scene, Style
from workbench.engine.drawing.viewpoint import Viewpoint
from workbench.engine.errors import BadInput, CompileWarning, RollNeeded, RuleError, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.outcome import Side
from workbench.engine.registry import game
from workbench.engine.state.base import SPECTATOR, State
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import Int8, Int16, Int64, array, metric, pile
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.narration import log, narration
from workbench.engine.state.primitives import (
    copy_into,
    copy_of,
    count_bits,
    empty_list,
    fill,
    floats,
    ints,
    reset,
    resize,
)
from workbench.engine.state.records import Record
from workbench.engine.state.rules import Rules, rule
from workbench.engine.variants.additions import new_move, state_field
from workbench.engine.version import VERSION

if TYPE_CHECKING:
    from workbench.scenario.answer import answer
    from workbench.scenario.chart import chart
    from workbench.scenario.expect import expect
    from workbench.study.audit.report import audit
    from workbench.study.check.report import check
    from workbench.study.compare import compare
    from workbench.study.estimate import Estimate
    from workbench.study.logs.importing import export_games, import_games
    from workbench.study.logs.log_format import LogFormat
    from workbench.study.results.results import Results
    from workbench.study.simulate import simulate
    from workbench.study.skill.report import skill
    from workbench.study.tuning.ranking import rank_rules
    from workbench.study.tuning.sweep import sweep
    from workbench.study.tuning.tune import tune
    from workbench.ui.board.widget import play
    from workbench.ui.lab.widget import lab
    from workbench.ui.map_editor import edit_map
    from workbench.ui.pages.printing import print_and_play

__version__ = VERSION

# Imported on first use, so that a script or a worker never loads pandas or a widget needlessly.
_ON_DEMAND = {
    "Estimate": "study.estimate",
    "LogFormat": "study.logs.log_format",
    "Results": "study.results.results",
    "answer": "scenario.answer",
    "audit": "study.audit.report",
    "chart": "scenario.chart",
    "check": "study.check.report",
    "compare": "study.compare",
    "edit_map": "ui.map_editor",
    "expect": "scenario.expect",
    "export_games": "study.logs.importing",
    "import_games": "study.logs.importing",
    "lab": "ui.lab.widget",
    "play": "ui.board.widget",
    "print_and_play": "ui.pages.printing",
    "rank_rules": "study.tuning.ranking",
    "simulate": "study.simulate",
    "skill": "study.skill.report",
    "sweep": "study.tuning.sweep",
    "tune": "study.tuning.tune",
}

__all__ = [
    "SPECTATOR",
    "BadInput",
    "CompileWarning",
    "Dice",
    "Estimate",
    "Game",
    "Int8",
    "Int16",
    "Int64",
    "LogFormat",
    "Match",
    "Move",
    "Moves",
    "Point",
    "Preset",
    "Record",
    "Report",
    "Results",
    "RollNeeded",
    "RuleError",
    "Rules",
    "Scene",
    "Search",
    "Side",
    "State",
    "Style",
    "Viewpoint",
    "WorkbenchError",
    "answer",
    "array",
    "audit",
    "chart",
    "check",
    "compare",
    "copy_into",
    "copy_of",
    "count_bits",
    "define",
    "edit_map",
    "empty_list",
    "expect",
    "export_games",
    "fill",
    "floats",
    "game",
    "games",
    "import_games",
    "ints",
    "lab",
    "log",
    "metric",
    "narration",
    "new_move",
    "pile",
    "play",
    "print_and_play",
    "rank_rules",
    "reset",
    "resize",
    "rule",
    "simulate",
    "skill",
    "state_field",
    "sweep",
    "tune",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(importlib.import_module(f"workbench.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return __all__


if _shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
    importlib.import_module("workbench.ui.display").register(_shell)
