"""How files of format version 1 name a user's code. It is needed to recognise them."""

import ast
import hashlib
from collections.abc import Iterable
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.engine.code.linking import is_game_code, reachable, references
from workbench.engine.state.narration import only_narrates


def of_source(statements: list[str]) -> str:
    nodes = ast.parse("\n".join(statements)).body
    kept = [node for node in nodes if not isinstance(node, ast.Import | ast.ImportFrom)]
    for node in kept:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return _hashed("\n".join(ast.unparse(node) for node in kept))


def of_bytecode(functions: Iterable[FunctionType]) -> str:
    """The hash of functions whose source cannot be written out."""
    done: dict[FunctionType, str] = {}

    def described(value: Any) -> object:
        if only_narrates(value):
            return "narration"
        if is_game_code(value):
            if value not in done:
                done[value] = "recursion"
                named = [(name, described(each)) for name, each in references(value)]
                defaults = described((value.__defaults__, value.__kwdefaults__))
                done[value] = _hashed(repr((described(value.__code__), defaults, named)), 32)
            return done[value]
        match value:
            case CodeType():
                counts, constants = (value.co_argcount, value.co_kwonlyargcount), value.co_consts
                names = value.co_names, value.co_varnames
                return value.co_code, described(constants), *names, counts
            case tuple() | list():
                return getattr(value, "_fields", ()), [described(item) for item in value]
            case set() | frozenset():
                return sorted(map(repr, value))
            case np.ndarray():
                return value.dtype.str, value.shape, value.tobytes()
            case ModuleType():
                return _as_imported(value.__name__)
            case type() if issubclass(value, Enum):
                return [(name, member.value) for name, member in value.__members__.items()]
            case type() | FunctionType():
                module = _as_imported(value.__module__)
                return module, value.__qualname__, getattr(value, "_fields", ())
        return described(value.py_func) if hasattr(value, "py_func") else repr(value)

    return _hashed("".join(str(described(each)) for each in reachable(*functions)))


def _as_imported(module: str) -> str:
    return (module.startswith("game_") and module.partition(".")[2]) or module


def _hashed(text: str, digits: int = 16) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]
