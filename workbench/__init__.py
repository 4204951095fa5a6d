"""Workbench: change a rule of a tabletop game, play it, measure it, and keep it as a scenario.

Each name that is imported `as` itself is public.
"""

import ast
import importlib
import inspect
import os
import sys
from typing import TYPE_CHECKING, Any

from workbench import games as games
from workbench.engine.cards.columns import Row as Row
from workbench.engine.cards.sheet import Sheet as Sheet
from workbench.engine.define import define as define
from workbench.engine.definition import (
    Learning as Learning,
    Preset as Preset,
    Report as Report,
    Search as Search,
)
from workbench.engine.drawing.scene import Point as Point, Scene as Scene, Style as Style
from workbench.engine.drawing.viewpoint import Viewpoint as Viewpoint
from workbench.engine.errors import (
    BadInput as BadInput,
    CompileWarning as CompileWarning,
    RollNeeded as RollNeeded,
    RuleError as RuleError,
    WorkbenchError as WorkbenchError,
)
from workbench.engine.game import Game as Game
from workbench.engine.language.card_state import CardState as CardState
from workbench.engine.language.waiting import is_waiting as is_waiting
from workbench.engine.match import Match as Match
from workbench.engine.outcome import Side as Side
from workbench.engine.registry import game as game
from workbench.engine.state.base import SPECTATOR as SPECTATOR, State as State
from workbench.engine.state.card_types import (
    MOST_CARDS as MOST_CARDS,
    NO_CARD as NO_CARD,
    Card as Card,
    Effect as Effect,
)
from workbench.engine.state.dice import Dice as Dice
from workbench.engine.state.features import Features as Features
from workbench.engine.state.layout import (
    Int8 as Int8,
    Int16 as Int16,
    Int64 as Int64,
    array as array,
    metric as metric,
    pile as pile,
    secret as secret,
)
from workbench.engine.state.moves import Move as Move, Moves as Moves
from workbench.engine.state.narration import log as log, narration as narration
from workbench.engine.state.primitives import (
    copy_into as copy_into,
    copy_of as copy_of,
    count_bits as count_bits,
    empty_list as empty_list,
    fill as fill,
    floats as floats,
    ints as ints,
    reset as reset,
    resize as resize,
)
from workbench.engine.state.questions import (
    Script as Script,
    Seat as Seat,
    Secret as Secret,
    ask as ask,
    ask_all as ask_all,
    move as move,
    require as require,
    together as together,
    turn as turn,
)
from workbench.engine.state.records import Record as Record
from workbench.engine.state.rules import Rules as Rules, rule as rule
from workbench.engine.variants.additions import new_move as new_move, state_field as state_field
from workbench.engine.variants.extras import (
    new_bot as new_bot,
    new_ending as new_ending,
    new_metric as new_metric,
    new_paragraph as new_paragraph,
)
from workbench.engine.version import VERSION

# These load on first use, so that a script or a worker never loads pandas or a widget needlessly.
if TYPE_CHECKING:
    from workbench.bots.network.bot import LearnedBot as LearnedBot
    from workbench.bots.network.names import load_bot as load_bot
    from workbench.scenario.answer import answer as answer
    from workbench.scenario.chart import chart as chart
    from workbench.scenario.expect import expect as expect
    from workbench.study.audit.report import audit as audit
    from workbench.study.breaking.exploit import exploit as exploit
    from workbench.study.breaking.strategies import strategies as strategies
    from workbench.study.cards.report import card_report as card_report
    from workbench.study.check.report import check as check
    from workbench.study.compare import compare as compare
    from workbench.study.estimate import Estimate as Estimate
    from workbench.study.logs.importing import (
        export_games as export_games,
        import_games as import_games,
    )
    from workbench.study.logs.log_format import LogFormat as LogFormat
    from workbench.study.questions.leads import lead_report as lead_report
    from workbench.study.questions.moves import move_report as move_report
    from workbench.study.questions.openings import opening_report as opening_report
    from workbench.study.questions.typical import typical_game as typical_game
    from workbench.study.results.results import Results as Results
    from workbench.study.run_rules import run_rules as run_rules
    from workbench.study.simulate import simulate as simulate
    from workbench.study.skill.report import skill as skill
    from workbench.study.solving.report import solve as solve
    from workbench.study.train import train as train
    from workbench.study.tuning.ranking import rank_rules as rank_rules
    from workbench.study.tuning.sweep import sweep as sweep
    from workbench.study.tuning.tune import tune as tune
    from workbench.study.versions.design import design as design
    from workbench.table.hosting import host as host
    from workbench.ui.board.widget import play as play
    from workbench.ui.cards.paper import print_cards as print_cards
    from workbench.ui.lab.widget import lab as lab
    from workbench.ui.map_editor import edit_map as edit_map
    from workbench.ui.pages.printing import (
        change_sheet as change_sheet,
        print_and_play as print_and_play,
    )

__version__ = VERSION

# To colour its errors Numba swaps sys.stdout, which a compile in the background would leave stale.
os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")

_MODULE_OF = {
    name.name: line.module
    for line in ast.walk(ast.parse(inspect.getsource(sys.modules[__name__])))
    if isinstance(line, ast.ImportFrom) and line.module
    for name in line.names
    if name.asname
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__


if _shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
    importlib.import_module("workbench.ui.display").register(_shell)
