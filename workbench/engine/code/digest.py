"""Hashes of code, with everything that it can reach: helpers, classes, modules and data."""

import dataclasses
import dis
import hashlib
import inspect
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any, get_args
from weakref import WeakKeyDictionary

import numpy as np
import pydantic

from workbench.engine.code.linking import (
    Memoised,
    builtins_of,
    functions_within,
    is_alias,
    is_game_code,
    is_installed,
    is_library,
    is_open_module,
    is_shipped,
    is_users_class,
    names_used,
    nested_code,
    references,
)
from workbench.engine.code.snapshot import functions_of, members_of, original_of
from workbench.engine.state.layout import (
    Array,
    Choice,
    Flags,
    Keyed,
    Maybe,
    Pile,
    Pointer,
    Shape,
    Struct,
    is_record_class,
    struct_of,
)
from workbench.engine.state.narration import only_narrates

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_ONLY_TEXT = ("_lines", "_tree", "__wrapped__")
_THIS_PROCESS = secrets.token_hex()
_shipped: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()
_frozen: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class Digest:
    """Describes any value as plain data that holds no address, file name or line number."""

    def __init__(self) -> None:
        self._done: dict[int, tuple[Any, str, bool]] = {}
        self._path: list[int] = []
        self._circles = 0
        self._packages = {"workbench"}
        self.shared: list[Any] = []
        """The classes and modules that were met and that a snapshot cannot freeze."""

    def of(self, *values: Any) -> str:
        self._packages |= {_package_of(function) for function in functions_within(values)}
        return digest_of(self.described(values))

    def is_foreign(self, value: Any) -> bool:
        """Whether it is from an installed library, which its name and version stand for."""
        package = _package_of(value)
        return package not in self._packages and is_installed(package)

    def described(self, value: Any) -> object:
        if type(value) in _PLAIN:
            return value
        if id(value) in self._path:
            self._circles += 1
            return "circle", len(self._path) - self._path.index(id(value))
        if id(value) not in self._done:
            self._path.append(id(value))
            try:
                circles, made = self._circles, digest_of(self._parts(value))
                self._done[id(value)] = value, made, circles != self._circles
            finally:
                self._path.pop()
        _, digest, is_in_a_circle = self._done[id(value)]
        self._circles += is_in_a_circle
        return digest

    def _each(self, values: Any) -> list[object]:
        return [self.described(value) for value in values]

    def _parts(self, value: Any) -> object:
        if only_narrates(value):
            return "narration"
        is_code = isinstance(value, FunctionType | type) and not is_library(value.__module__)
        if is_code and self.is_foreign(value):
            return self.library(_package_of(value)), value.__name__
        if is_game_code(value):
            return self.function(value)
        if type(value) in (tuple, list):
            return type(value).__name__, self._each(value)
        match value:
            case CodeType():
                return self._bytecode(value)
            case set() | frozenset():
                return "set", sorted(map(repr, self._each(value)))
            case np.ndarray():
                return self.array(value)
            case ModuleType():
                return self.module(value, sorted(n for n in vars(value) if "__" not in n))
            case type():
                return self.cls(value)
            case Enum():
                return self._each([type(value), value.name])
            case Memoised():
                return self.described(value.__wrapped__)
            case MethodType() if not is_alias(value):
                return self._each([value.__func__, value.__self__])
            case FunctionType() | MethodType():
                return value.__module__.partition(".")[0], value.__name__
            case BuiltinFunctionType():
                owner = value.__self__
                is_bound = not (isinstance(owner, ModuleType) or is_alias(value))
                return value.__qualname__, is_bound and self.described(owner)
        return self._instance(value)

    def _instance(self, value: Any) -> object:
        if type(value) in (dict, MappingProxyType):
            return "dict", self._each(value.keys()), self._each(value.values())
        if hasattr(type(value), "_cache_key"):
            return self.game(value)
        if hasattr(type(value), "typeof_pyval"):  # a function that the user compiled with Numba
            return self.described(value.py_func)
        if parts := functions_of(value):
            return type(value).__name__, self._each(parts)
        try:
            recipe = value.__reduce_ex__(4)
            return self._each([[*p] if isinstance(p, Iterator) else p for p in recipe])
        except Exception:  # noqa: BLE001 - any class can refuse, in any way
            return self.opaque(value)

    def opaque(self, value: Any) -> object:
        """What cannot be looked into is equal only to itself."""
        return _THIS_PROCESS, id(value)

    def library(self, package: str) -> object:
        return package, str(getattr(sys.modules[package], "__version__", ""))

    def game(self, game: Any) -> object:
        return game._cache_key

    def array(self, array: Any) -> object:
        content = self._each(array.flat) if array.dtype.hasobject else array.tobytes()
        return array.dtype.str, array.shape, content

    def module(self, module: ModuleType, used: list[str]) -> object:
        if is_library(module.__name__) or is_shipped(module) or self.is_foreign(module):
            return module.__name__.rpartition(".")[2]
        self.shared.append((module, used))
        return [(name, self.described(vars(module)[name])) for name in used if name in vars(module)]

    def cls(self, cls: type) -> object:
        if is_library(cls.__module__):
            return cls.__module__.partition(".")[0], cls.__name__
        cls = original_of(cls)
        if is_users_class(cls) and not (
            is_record_class(cls) or issubclass(cls, pydantic.BaseModel)
        ):
            self.shared.append((cls, []))
        fields: Any = getattr(cls, "_fields", ())
        if issubclass(cls, Enum):
            fields = [(name, member.value) for name, member in cls.__members__.items()]
        elif issubclass(cls, pydantic.BaseModel):  # its values, defaults included, are data
            fields = [inner for f in cls.model_fields.values() for inner in _classes(f.annotation)]
        elif is_record_class(cls):
            fields = [
                (f.name, _layout(f.shape), f.default)
                + (f.seen_by, f.values, f.shown_as) * (f.seen_by != "all")
                + ("size hidden",) * f.size_hidden
                for f in struct_of(cls).fields
            ]
        elif dataclasses.is_dataclass(cls):
            fields = [(f.name, f.default, f.default_factory) for f in dataclasses.fields(cls)]
        listed = struct_of(cls).by_name if is_record_class(cls) else getattr(cls, "__members__", ())
        own = [(name, member) for name, member in self.members(cls) if name not in listed]
        return self._each([fields, sorted(own, key=lambda pair: pair[0])])

    def members(self, cls: type) -> list[tuple[str, Any]]:
        if is_users_class(cls):
            return members_of(cls)
        return [pair for pair in vars(cls).items() if any(map(is_game_code, functions_of(pair[1])))]

    def function(self, function: FunctionType) -> object:
        return self._remembered(function, _shipped if is_shipped(function) else {})

    def _remembered(self, function: FunctionType, known: Any) -> object:
        if function not in known:
            circles, made = self._circles, digest_of(self.code(function), self.named(function))
            if circles != self._circles:
                return made  # it depends on where the circle was entered
            known[function] = made
        return known[function]

    def code(self, function: FunctionType) -> object:
        return self.described(function.__code__)

    def _bytecode(self, code: CodeType) -> object:
        arguments = code.co_argcount, code.co_kwonlyargcount, code.co_varnames
        constants = self._each(code.co_consts)
        return code.co_code, code.co_exceptiontable, constants, code.co_names, arguments

    def named(self, function: FunctionType) -> object:
        """All that a function uses beyond its own text."""
        named = [(name, self.described(value)) for name, value in self.references(function)]
        own = {k: v for k, v in vars(function).items() if k not in _ONLY_TEXT}
        used = sorted(names_used(function.__code__)[1])
        imported = [self.module(module, used) for module in _imported_by(function)]
        return (
            sorted(named),
            self._each([function.__defaults__, function.__kwdefaults__, own]),
            imported,
        )

    def references(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        """An open module counts only for those of its names that the function uses."""
        return ((name, value) for name, value in references(function) if not is_open_module(value))


def _package_of(value: Any) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module).partition(".")[0]


def _classes(hint: Any) -> list[type]:
    own = [hint] if isinstance(hint, type) and is_users_class(hint) else []
    return own + [cls for inner in get_args(hint) for cls in _classes(inner)]


def _layout(shape: Shape) -> object:
    match shape:
        case Struct():
            return shape.cls
        case Keyed(item, _, key, keys, counts):
            return "Keyed", _layout(item), _layout(key), keys, counts
        case Array(item, size) | Pile(item, size):
            return type(shape).__name__, _layout(item), size
        case Flags(item) | Maybe(item):
            return type(shape).__name__, _layout(item), getattr(shape, "keys", ())
        case Choice(words):
            return words
    return type(shape).__name__, getattr(shape, "bits", 0), getattr(shape, "enum", None)


def _imported_by(function: FunctionType) -> Iterator[ModuleType]:
    """A user's modules that are imported inside the function."""
    for code in () if is_installed(function.__module__) else nested_code(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME" and not is_library(step.argval):
                with suppress(ImportError):  # the rule says so itself, if it gets that far
                    importer = builtins_of(function)["__import__"]
                    wanted = names.argval or ("__name__",)
                    yield importer(step.argval, function.__globals__, None, wanted, level.argval)


class _Frozen(Digest):
    """For the engine's own copies of functions, which never change, so each is hashed once."""

    def function(self, function: FunctionType) -> object:
        return self._remembered(function, _frozen)

    def is_foreign(self, value: Any) -> bool:
        return isinstance(value, type) and super().is_foreign(value)  # its functions are compiled

    def code(self, function: FunctionType) -> object:
        return super().code(function), is_shipped(function)  # a user's gets more checks

    def cls(self, cls: type) -> object:
        is_model = issubclass(cls, pydantic.BaseModel)  # compiled code cannot make one
        return cls.__name__ if is_model else super().cls(cls)


def function_digest(function: FunctionType) -> str:
    """Everything that a frozen function's machine code depends on."""
    return str(_Frozen().function(function))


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
        case Keyed(item, _, _, keys, counts):
            return digest_of(shape_digest(item), keys, counts)
        case Array(item, size) | Pile(item, size):
            return digest_of(type(shape).__name__, shape_digest(item), size)
        case Pointer(target):
            return digest_of("Pointer", shape_digest(target))
    return digest_of(shape)
