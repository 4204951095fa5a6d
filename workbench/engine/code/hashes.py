"""The hashes of a user's code, taken at the moment when it is frozen.

They follow a function's syntax tree, so that layout, comments, annotations and the version of
Python change nothing.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.engine.code.digest import Digest
from workbench.engine.code.linking import is_installed, is_open_module, is_shipped, references
from workbench.engine.code.syntax import tree_of
from workbench.engine.errors import BadInput
from workbench.engine.state.narration import only_narrates

_WITHOUT_EFFECT = ("annotation", "returns", "type_comment", "type_params", "kind", "ctx")


@dataclass(frozen=True)
class Hashes:
    """The hashes of a game's own code, or of one change that a variant makes."""

    key: str = ""
    """For caches. It covers all that the code can reach, Workbench's own code included."""
    stored: str = ""
    """For stored files. It knows Workbench's code only by name, so it outlives a release."""
    former: str = ""
    """What files of format version 1 have in place of `stored`."""
    shared: tuple[tuple[Any, list[str], str], ...] = field(default=(), compare=False)

    def check(self, game: str) -> None:
        """Raise an error if a class or module that the code uses has changed since."""
        for value, used, digest in self.shared:
            if _as_it_stands(value, used) != digest:
                name = value.__name__.rpartition(".")[2]
                raise BadInput(
                    f"{name}, or something that it uses, has changed since {game} was made from "
                    "it, and a game never changes. Make the game or variant again."
                )

    def __reduce__(self) -> tuple[Any, ...]:
        return Hashes, (self.key, self.stored, self.former)


def hashes_of(everything: object, rules: object, former: str, ours: Mapping[str, Any]) -> Hashes:
    """Hash `everything` for caches, and `rules`, the part that decides play, for stored files.

    `ours` has the constants of a shipped game, which stored files know only by name.
    """
    strict = _ByText()
    key = strict.of(everything)
    shared = tuple(
        (value, used, _as_it_stands(value, used))
        for value, used in strict.shared
        if not is_installed(value.__name__ if isinstance(value, ModuleType) else value.__module__)
    )
    return Hashes(key, _ForFiles(ours).of(rules)[:16], former, shared)


def hash_of_bot(bot: object) -> str:
    return _ByText().of(bot)


def _as_it_stands(value: Any, used: list[str]) -> str:
    digest = Digest()
    return digest.of(digest.module(value, used) if isinstance(value, ModuleType) else value)


class _ByText(Digest):
    def described(self, value: Any) -> object:
        # As `game.python()` writes them, so that the game that it builds is equal.
        return super().described(_plain(value))

    def code(self, function: FunctionType) -> object:
        tree = None if is_shipped(function) else tree_of(function)
        if tree is None:
            return super().code(function)
        tree.args.defaults, tree.args.kw_defaults = [], []  # their values count
        silent = {name for name, value in references(function) if only_narrates(value)}
        return _outline(tree, silent)


class _ForFiles(_ByText):
    def __init__(self, ours: Mapping[str, Any]) -> None:
        super().__init__()
        self._ours = ours

    def function(self, function: FunctionType) -> object:
        return function.__name__ if is_shipped(function) else super().function(function)

    def cls(self, cls: type) -> object:
        return cls.__name__ if is_shipped(cls) else super().cls(cls)

    def array(self, array: Any) -> object:
        return "array", self.described(array.tolist())

    def library(self, package: str) -> object:
        return package

    def game(self, game: Any) -> object:
        return game.fingerprint

    def opaque(self, value: Any) -> object:
        return type(value).__name__

    def references(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        named = dict(references(function))
        for name, value in named.items():
            holder = named.get(name.rpartition(".")[0])
            is_in_ours = holder is not None and is_shipped(holder)
            is_ours = name in self._ours and self.of(value) == self.of(self._ours[name])
            if not (is_in_ours or is_ours or (is_open_module(value) and not is_shipped(value))):
                yield name, value


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return int(value) if isinstance(value, IntEnum) else value


def _outline(node: Any, silent: set[str]) -> object:
    """A syntax tree as plain data, less its docstrings and the wording of its log."""
    match node:
        case list():
            return [_outline(each, silent) for each in node if not _is_only_text(each)]
        case ast.Call(callee, [ast.Constant(str()), *rest]) if _dotted(callee) in silent:
            node = ast.Call(callee, rest, node.keywords)
        case ast.JoinedStr(parts):  # some Pythons put an empty text in a format
            return [_outline(part, silent) for part in parts if getattr(part, "value", None) != ""]
        case ast.Constant(value):
            return repr(value) if not isinstance(value, str) else ("text", value)
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, part) for name, part in ast.iter_fields(node) if name not in _WITHOUT_EFFECT)
    kept = [(name, _outline(part, silent)) for name, part in fields if part not in (None, [])]
    return type(node).__name__, kept


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return getattr(node, "id", "")


def _is_only_text(node: Any) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)
