"""Python source for a user's function, with everything that it needs to run elsewhere."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Mapping
from enum import IntEnum
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.engine.code.linking import (
    Memoised,
    is_game_code,
    is_shipped,
    lines_of,
    references,
    unwrapped,
)
from workbench.engine.state.questions import Part, Words, options_of


class NoSource(Exception):
    """Python does not keep the text of this function, or it names a value with no literal form."""


def definition_of(function: FunctionType) -> str:
    """The function's `def`, or an assignment for a lambda, without its annotations' imports."""
    code = function.__code__
    try:
        lines = lines_of(function)
        if code.co_name != "<lambda>":
            block = inspect.getblock(
                [lines[code.co_firstlineno - 1], *lines[code.co_firstlineno :]]
            )
            return textwrap.dedent("".join(block)).rstrip()
        tree = ast.parse("".join(lines))
    except (IndexError, SyntaxError):
        raise NoSource(f"the text of {code.co_name} is not available") from None
    spans = [(line, column) for line, _, column, end in code.co_positions() if column or end]
    lambdas = [node for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    for node in reversed(lambdas):  # of two that are nested, the inner one first
        if (node.body.lineno, node.body.col_offset) in spans or any(
            (getattr(part, "lineno", 0), getattr(part, "col_offset", 0)) in spans
            for part in ast.walk(node.body)
        ):
            return f"def unnamed({ast.unparse(node.args)}):\n    return {ast.unparse(node.body)}"
    raise NoSource("the text of a lambda is not available")


def first_line(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min([node.lineno, *(each.lineno for each in node.decorator_list)])


def statements_for(function: FunctionType, alias: str, seen: set[Any] | None = None) -> list[str]:
    """Imports, constants, helpers and then the function itself, bound to `alias`."""
    seen = set() if seen is None else seen
    inner = unwrapped(function)
    if is_shipped(inner):
        return [_import(inner, alias)]
    if (inner, alias) in seen:
        return []
    seen.add((inner, alias))
    statements = []
    for name, value in references(inner):
        if "." not in name:
            statements += binding(name, value, seen)
    node = ast.parse(text := definition_of(inner)).body[0]
    assert isinstance(node, ast.FunctionDef)
    if (types := vars(inner).get("_types")) is not None:
        for enum in (part.of for part in types.values() if part.is_enum):
            statements += binding(enum.__name__, enum, seen)
        if any(isinstance(part.of, Words) for part in types.values()):
            statements.append("from typing import Literal")
        text = _typed(ast.parse(_rewritten(node, inner, alias)), inner, types)
    elif _needs_rewriting(node) or node.name != alias:
        text = _rewritten(node, inner, alias)
    return [*statements, "@wb.narration\n" * (inner is not function) + text]


def _needs_rewriting(node: ast.FunctionDef) -> bool:
    """Annotations, defaults and decorators may name things that the function itself does not."""
    annotated = any(isinstance(part, ast.arg) and part.annotation for part in ast.walk(node.args))
    return bool(annotated or node.returns or node.decorator_list or node.args.defaults)


def _rewritten(node: ast.FunctionDef, function: FunctionType, name: str) -> str:
    node.name, node.returns, node.decorator_list = name, None, []
    for part in ast.walk(node.args):
        if isinstance(part, ast.arg):
            part.annotation = None
    values = function.__defaults__ or ()
    node.args.defaults = [ast.parse(literal(value), mode="eval").body for value in values]
    return ast.unparse(node)


def _typed(tree: ast.Module, function: FunctionType, types: Mapping[str, Part]) -> str:
    """A move, or a function that asks, with the annotations that are a part of its rules."""
    for node in ast.walk(tree):
        name = getattr(node, "arg", None) or getattr(getattr(node, "target", None), "id", "")
        if isinstance(node, ast.arg | ast.AnnAssign) and name in types:
            node.annotation = ast.parse(types[name].annotation, mode="eval").body
    wording = vars(function).get("_wording")
    given = [repr(wording)] * bool(wording) + [
        f"{k}={v!r}" for k, v in options_of(function).items()
    ]
    decorator = f"@wb.move({', '.join(given)})\n" if given else "@wb.move\n"
    return decorator * (wording is not None) + ast.unparse(tree)


def binding(name: str, value: Any, seen: set[Any]) -> list[str]:
    if isinstance(value, ModuleType):
        module = str(value.__name__)
        return [f"import {module}" + f" as {name}" * (module != name)]
    if is_game_code(value):
        return statements_for(value, name, seen)
    if isinstance(value, Memoised):
        return binding(name, value.__wrapped__, seen)
    if inspect.isclass(value) and value in seen:
        return []
    home = sys.modules.get(getattr(value, "__module__", None) or "__main__")
    if home and home.__name__ != "__main__" and vars(home).get(_name(value)) is value:
        return [_import(value, name)]
    if inspect.isclass(value) and issubclass(value, IntEnum):
        return _enum(name, value)
    if isinstance(value, np.ndarray):
        return ["import numpy as np", f"{name} = np.array({value.tolist()})"]
    return [f"{name} = {literal(value)}"]


def _enum(name: str, members: type[IntEnum]) -> list[str]:
    values = {member.name: member.value for member in members}
    return ["from enum import IntEnum", f"{name} = IntEnum({name!r}, {values})"]


def portable(statement: str) -> list[str]:
    """The statement, less any import from a game's own files, which would fail elsewhere."""
    own = r"game_[0-9a-f]{12}[\w.]*"
    if found := re.fullmatch(rf"from ({own}) import (\w+)(?: as (\w+))?", statement):
        value = getattr(sys.modules[found[1]], found[2])
        if inspect.isclass(value) and issubclass(value, IntEnum):
            return _enum(found[3] or found[2], value)
    return [] if re.match(rf"(from|import) {own} ", statement) else [statement]


def _name(value: Any) -> str:
    return str(getattr(value, "__name__", ""))


def _import(value: Any, alias: str) -> str:
    module, name = str(value.__module__), str(value.__name__)
    if vars(sys.modules["workbench"]).get(name) is value:
        module = "workbench"
    return f"from {module} import {name}" + f" as {alias}" * (alias != name)


def literal(value: Any) -> str:
    text = repr(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, IntEnum):
        return str(int(value))
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise NoSource(f"it uses a {type(value).__name__}, which cannot be written out") from None
    return text
