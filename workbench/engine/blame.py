"""Pointing an error at the line of the user's cell or file that caused it."""

import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

from workbench.engine.errors import Misplay, RuleError, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.variants.entries import NO_SCORE

_PACKAGE = str(Path(__file__).parent.parent)
_NOT_THE_USERS = (_PACKAGE, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
_MADE_BY_DATACLASS = ("<string>", "__init__")


def place(filename: str, line: int, function: str = "") -> str:
    """A line of code for a message, such as 'can_attack, Cell In[3], line 2: <the line>'."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    cell = shell.compile.format_code_name(filename) if shell else None
    text = linecache.getline(filename, line).strip()
    where = f"{' '.join(cell) if cell else filename}, line {line}"
    named = f"{function}, " if function.isidentifier() else ""
    return named + where + f": {text}" * bool(text)


def _culprit(error: BaseException) -> traceback.FrameSummary | None:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [index for index, frame in enumerate(frames) if frame.filename.startswith(_PACKAGE)]
    called = frames[ours[0] :] if ours else frames
    users = [frame for frame in called if not frame.filename.startswith(_NOT_THE_USERS)]
    users = [frame for frame in users if (frame.filename, frame.name) != _MADE_BY_DATACLASS]
    games, parts = (
        [frame for frame in called if frame.filename.startswith(str(Path(_PACKAGE, folder)))]
        for folder in ("games", "parts")
    )
    return (users or games or parts or [None])[-1]  # type: ignore[list-item]


def place_of(error: BaseException) -> str:
    frame = _culprit(error)
    return f"  at {place(frame.filename, frame.lineno or 0, frame.name)}" if frame else ""


def rule_error(error: BaseException, game: Game, seed: int, index: int) -> RuleError:
    return failure(error, game, f"in game {index} of seed {seed}")


def failure(error: BaseException, game: Game, when: str) -> RuleError:
    what = str(error) if isinstance(error, Misplay) else f"{type(error).__name__}: {error}"
    if isinstance(error, AttributeError) and getattr(error.obj, "_is_record", False):
        what += f". Declare `{error.name}` in that class, or correct its spelling."
    lines = [f"{game.name} failed {when}. {what}", place_of(error)]
    ran = {frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)}
    in_score = any(code.co_qualname == "_score_entry.<locals>.score" for code in ran)
    suspects = _suspects(game, ["score"] if in_score else ["legal_moves", "apply"])
    if in_score and not place_of(error) and not isinstance(error, Misplay):
        lines[0] += f". {NO_SCORE}"
    in_setup = game._logic.hooks["setup"].__code__ in ran and not game.code_changes
    if ran.isdisjoint(suspects) and not in_setup:  # it may have left a bad value to trip on
        lines += [
            f"  look at {place(c.co_filename, c.co_firstlineno, c.co_name)}" for c in suspects
        ]
    return RuleError("\n".join(filter(None, lines)))


def _suspects(game: Game, hooks: list[str]) -> list[CodeType]:
    logic = game._logic
    functions: list[Any] = [each for change in logic.changes.values() for each in change.functions]
    if not functions and game._home.own_code:
        functions = [f for name in hooks if (f := getattr(logic.definition, name))]
    return [function.__code__ for function in functions]


@contextmanager
def blaming(game: Game, seed: int, index: int) -> Iterator[None]:
    try:
        yield
    except WorkbenchError:
        raise
    except Exception as error:
        raise rule_error(error, game, seed, index) from error
