"""A hash of everything that a function's machine code depends on."""

import hashlib
import inspect
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.layout import Array, Pile, Pointer, Shape, Struct, is_record_class
from workbench.engine.linking import is_game_code, references
from workbench.engine.narration import only_narrates

_known: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def function_digest(function: FunctionType, callers: tuple[FunctionType, ...] = ()) -> str:
    """Covers the code, its constants and, in turn, all that it names. Not its file or line."""
    if function in callers:
        return "recursion"
    if function not in _known:
        path = (*callers, function)
        named = [(name, _described(value, path)) for name, value in references(function)]
        defaults = _described((function.__defaults__, function.__kwdefaults__), path)
        _known[function] = digest_of(_described(function.__code__, path), defaults, named)
    return _known[function]


def _described(value: Any, callers: tuple[FunctionType, ...]) -> object:
    if only_narrates(value):
        return "narration"
    if is_game_code(value):
        return function_digest(value, callers)
    match value:
        case CodeType():
            constants = _described(value.co_consts, callers)
            arguments = (value.co_argcount, value.co_kwonlyargcount)
            return value.co_code, constants, value.co_names, value.co_varnames, arguments
        case tuple() | list():
            return getattr(value, "_fields", ()), [_described(item, callers) for item in value]
        case set() | frozenset():
            return sorted(map(repr, value))
        case np.ndarray():
            return value.dtype.str, value.shape, value.tobytes()
        case ModuleType():
            return value.__name__
        case type() if issubclass(value, Enum):
            return [(name, member.value) for name, member in value.__members__.items()]
        case type() | FunctionType():
            return value.__module__, value.__qualname__, getattr(value, "_fields", ())
    if hasattr(value, "py_func"):  # a function that the user compiled with Numba
        return _described(value.py_func, callers)
    return repr(value)


@cache
def methods_of(cls: type) -> dict[str, FunctionType]:
    if not is_record_class(cls):
        return {}
    return {
        name: member
        for name, member in inspect.getmembers_static(cls)
        if is_game_code(member) and not name.startswith("__")
    }


@cache
def shape_digest(shape: Shape) -> str:
    match shape:
        case Struct():
            fields = [(f.name, shape_digest(f.shape), f.default) for f in shape.fields]
            methods = {name: function_digest(m) for name, m in methods_of(shape.cls).items()}
            return digest_of(fields, methods)
        case Array(item, size) | Pile(item, size):
            return digest_of(type(shape).__name__, shape_digest(item), size)
        case Pointer(target):
            return digest_of("Pointer", shape_digest(target))
    return digest_of(shape)
