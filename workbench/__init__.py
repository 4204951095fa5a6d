"""Workbench: change a rule of a tabletop game, play it, measure it, and keep it as a scenario."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from workbench import games
from workbench.engine.additions import new_move, state_field
from workbench.engine.definition import Preset, Search
from workbench.engine.dice import Dice
from workbench.engine.errors import BadInput, CompileWarning, RollNeeded, RuleError, WorkbenchError
from workbench.engine.game import Game, define
from workbench.engine.layout import Int8, Int16, Int64, array, metric, pile
from workbench.engine.match import Match
from workbench.engine.moves import Move, Moves
from workbench.engine.narration import log, narration
from workbench.engine.outcome import Side
from workbench.engine.primitives import (
    copy_into,
    copy_of,
    count_bits,
    empty_list,
    fill,
    floats,
    ints,
    reset,
)
from workbench.engine.records import Record
from workbench.engine.registry import game
from workbench.engine.rules import Rules, rule
from workbench.engine.scene import Scene
from workbench.engine.state import State
from workbench.engine.version import VERSION
from workbench.engine.viewpoint import Viewpoint

if TYPE_CHECKING:
    from workbench.scenario.answer import answer
    from workbench.scenario.chart import chart
    from workbench.scenario.expect import expect
    from workbench.study.audit.report import audit
    from workbench.study.check import check
    from workbench.study.compare import compare
    from workbench.study.estimate import Estimate
    from workbench.study.importing import export_games, import_games
    from workbench.study.ranking import rank_rules
    from workbench.study.results import Results
    from workbench.study.simulate import simulate
    from workbench.study.skill import skill
    from workbench.study.sweep import sweep
    from workbench.study.tune import tune
    from workbench.ui.board import play
    from workbench.ui.editors.subversion.editor import edit_map
    from workbench.ui.lab import lab
    from workbench.ui.printing import print_and_play

__version__ = VERSION

# Imported on first use, so that a script or a worker never loads pandas or a widget needlessly.
_ON_DEMAND = {
    "Estimate": "study.estimate",
    "Results": "study.results",
    "answer": "scenario.answer",
    "audit": "study.audit.report",
    "chart": "scenario.chart",
    "check": "study.check",
    "compare": "study.compare",
    "edit_map": "ui.editors.subversion.editor",
    "expect": "scenario.expect",
    "export_games": "study.importing",
    "import_games": "study.importing",
    "lab": "ui.lab",
    "play": "ui.board",
    "print_and_play": "ui.printing",
    "rank_rules": "study.ranking",
    "simulate": "study.simulate",
    "skill": "study.skill",
    "sweep": "study.sweep",
    "tune": "study.tune",
}

__all__ = [
    "BadInput",
    "CompileWarning",
    "Dice",
    "Estimate",
    "Game",
    "Int8",
    "Int16",
    "Int64",
    "Match",
    "Move",
    "Moves",
    "Preset",
    "Record",
    "Results",
    "RollNeeded",
    "RuleError",
    "Rules",
    "Scene",
    "Search",
    "Side",
    "State",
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
