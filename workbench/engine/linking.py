"""Copying a game's functions into namespaces of their own, with some of them replaced."""

import dis
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

from workbench.engine.narration import narration

_LIBRARIES = sys.stdlib_module_names - {"__main__"} | {
    *("numpy", "numba", "scipy", "pandas", "networkx", "pydantic", "bokeh", "IPython")
}
_SHARED = {f"workbench.engine.{name}" for name in ("primitives", "narration", "scene", "errors")}


def is_game_code(value: object) -> TypeGuard[FunctionType]:
    """Whether this is a function of a game or a user, and not of a library."""
    if not isinstance(value, FunctionType):
        return False
    module = value.__module__ or "__main__"
    return module.partition(".")[0] not in _LIBRARIES and module not in _SHARED


def is_shipped(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").startswith("workbench.")


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@cache
def names_used(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that the code reads, and the attributes."""
    steps = [step for part in nested_code(code) for step in dis.get_instructions(part)]
    read = (s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    attributes = (s.argval for s in steps if s.opname in ("LOAD_ATTR", "LOAD_METHOD"))
    return tuple(dict.fromkeys(read)), tuple(dict.fromkeys(attributes))


def is_open_module(value: object) -> TypeGuard[ModuleType]:
    """Whether functions reached through this module may be a game's own."""
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES


def references(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Every outside value that the function names: globals, closures and `module.name`."""
    code = function.__code__
    read, attributes = names_used(code)
    found = [(name, function.__globals__[name]) for name in read if name in function.__globals__]
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    found += [(name, cell.cell_contents) for name, cell in cells]
    for name, value in found:
        if is_open_module(value):
            found += [
                (f"{name}.{attribute}", getattr(value, attribute))
                for attribute in attributes
                if attribute not in name.split(".") and attribute in vars(value)
            ]
        yield name, value


def reachable(*roots: FunctionType) -> list[FunctionType]:
    """The game code that these functions can call, themselves included, in order of discovery."""
    found = list(dict.fromkeys(roots))
    for function in found:
        for _, value in references(unwrapped(function)):
            if is_game_code(value) and value not in found:
                found.append(value)
    return [unwrapped(function) for function in found]


def unwrapped(function: FunctionType) -> FunctionType:
    inner: FunctionType = function.__wrapped__ if _narrates(function) else function  # type: ignore[attr-defined]
    return inner


def _narrates(function: FunctionType) -> bool:
    return hasattr(function, "only_narrates")


def lines_of(function: FunctionType) -> list[str]:
    """The function's file or cell. A snapshot keeps them, through edits and on other machines."""
    kept: list[str] = vars(function).get("_lines", [])
    if kept:
        return kept
    linecache.checkcache(function.__code__.co_filename)
    return linecache.getlines(function.__code__.co_filename)


def hollow_copy(function: FunctionType) -> FunctionType:
    """The same code with empty globals and closure, for `populate` to fill."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    names = {"__builtins__": __builtins__, "__name__": function.__module__}
    twin = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
    twin.__kwdefaults__ = function.__kwdefaults__
    twin.__qualname__, twin.__doc__ = function.__qualname__, function.__doc__
    twin.__dict__.update(function.__dict__)
    return twin


def populate(
    twin: FunctionType,
    function: FunctionType,
    convert: Callable[[Any], Any],
    *,
    fallback: Mapping[str, Any] | None = None,
    through_modules: bool = True,
) -> FunctionType:
    """Give `twin` the converted value of everything that `function` names."""
    read, attributes = names_used(function.__code__)

    def carried(value: Any, path: tuple[str, ...] = ()) -> Any:
        if not (through_modules and is_open_module(value)):
            return convert(value)
        stand_in = ModuleType(value.__name__)
        for attribute in attributes:
            if attribute not in path and attribute in vars(value):
                inner = carried(getattr(value, attribute), (*path, attribute))
                setattr(stand_in, attribute, inner)
        return stand_in

    for name in read:
        for namespace in (function.__globals__, fallback or {}):
            if name in namespace:
                twin.__globals__[name] = carried(namespace[name])
                break
    for new, old in zip(twin.__closure__ or (), function.__closure__ or (), strict=True):
        new.cell_contents = carried(old.cell_contents)
    return twin


class Snapshot:
    """Freezes a user's functions with what they name now, so later cells cannot change a game."""

    def __init__(self, fallback: Mapping[str, Any] | None = None) -> None:
        self._fallback = fallback
        self._done: dict[FunctionType, FunctionType] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, list | dict | set | np.ndarray):
            return deepcopy(value)
        if not is_game_code(value) or is_shipped(value):
            return value
        if _narrates(value):
            return narration(self(unwrapped(value)))
        if value not in self._done:
            twin = self._done[value] = hollow_copy(value)
            vars(twin)["_lines"] = lines_of(value)
            populate(twin, value, self, fallback=self._fallback, through_modules=False)
        return self._done[value]


class Linker:
    """Makes the copies of one variant, in which every call reaches the replacement, if any."""

    def __init__(
        self, replacements: Mapping[CodeType, FunctionType], own_code: frozenset[CodeType]
    ) -> None:
        self._replacements, self._own_code = replacements, own_code
        self._done: dict[tuple[FunctionType, CodeType | None], FunctionType] = {}

    def __call__(self, value: Any, replacing: CodeType | None = None) -> Any:
        """Within a replacement, and its helpers, the function that it replaces stays reachable."""
        if not is_game_code(value):
            return value
        if _narrates(value):
            return narration(self(unwrapped(value), replacing))
        code = value.__code__
        if code in self._replacements and code != replacing:
            value, replacing = self._replacements[code], code
        elif code in self._own_code or is_shipped(value):
            replacing = None
        if (value, replacing) not in self._done:
            twin = self._done[value, replacing] = hollow_copy(value)
            populate(twin, value, lambda inner: self(inner, replacing))
        return self._done[value, replacing]
