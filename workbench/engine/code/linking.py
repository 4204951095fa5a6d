"""Copying a game's functions into namespaces of their own, with some of them replaced."""

import dis
import gc
import inspect
import io
import linecache
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

from workbench.engine.state.narration import narration
from workbench.engine.state.primitives import mark

_LIBRARIES = sys.stdlib_module_names - {"__main__"} | {
    *("numpy", "numba", "scipy", "pandas", "networkx", "pydantic", "bokeh", "IPython"),
    "_pytest",  # it rewrites each `assert` of a game that is written in a test file
}
_SHARED = {
    f"workbench.engine.{name}"
    for name in ("state.primitives", "state.narration", "drawing.scene", "errors")
}
_READS_A_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_READS_AN_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
Memoised: Any = type(cache(len))
"""The class of a function under `functools.cache` or `lru_cache`."""


def is_library(module: str | None) -> bool:
    return (module or "__main__").partition(".")[0] in _LIBRARIES


def is_game_code(value: object) -> TypeGuard[FunctionType]:
    """Whether this is a function of a game or a user, and not of a library."""
    if not isinstance(value, FunctionType):
        return False
    return not is_library(value.__module__) and value.__module__ not in _SHARED


def is_shipped(value: object) -> bool:
    """Whether a function, class or module is part of Workbench."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return (module or "").partition(".")[0] == "workbench"


def is_installed(module: str | None) -> bool:
    """Whether a module is ours or was installed, so that nobody edits it between two cells."""
    module = module or "__main__"  # a function that `exec` made has none
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return module.partition(".")[0] == "workbench" or ("-packages" in file and module != "__main__")


def is_users_class(cls: type) -> bool:
    return not (is_library(cls.__module__) or is_shipped(cls))


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@cache
def names_used(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that the code reads, and the attributes."""
    steps = [step for part in nested_code(code) for step in dis.get_instructions(part)]
    read = (s.argval for s in steps if s.opname in _READS_A_GLOBAL)
    attributes = (s.argval for s in steps if s.opname in _READS_AN_ATTRIBUTE)
    return tuple(dict.fromkeys(read)), tuple(dict.fromkeys(attributes))


def is_open_module(value: object) -> TypeGuard[ModuleType]:
    """Whether functions reached through this module may be a game's own."""
    return isinstance(value, ModuleType) and not is_library(value.__name__)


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


def code_within(value: object) -> list[Any]:
    """The functions, classes and modules that a value is, or holds at any depth."""
    found, waiting, seen = [], [value], {id(value)}
    for each in waiting:
        if isinstance(each, FunctionType | Memoised | type | ModuleType) or is_alias(each):
            found.append(each)
        elif not hasattr(type(each), "_cache_key"):  # a game's code is its own affair
            inside = {id(part): part for part in gc.get_referents(each) if gc.is_tracked(part)}
            waiting += [part for key, part in inside.items() if key not in seen]
            seen.update(inside)
    return found


def is_alias(value: object) -> TypeGuard[MethodType]:
    """Whether it is a method that a library offers as a function, as `random.choice` is."""
    if not isinstance(value, MethodType | BuiltinFunctionType) or isinstance(value.__self__, type):
        return False
    home = type(value.__self__).__module__
    homes = (sys.modules.get(name) for name in (home, home.rpartition(".")[0]))
    return is_library(home) and any(getattr(m, value.__name__, None) == value for m in homes)


def converted(value: Any, convert: Callable[[Any], Any], memo: dict[int, tuple[Any, Any]]) -> Any:
    """A deep copy with each function converted. What cannot be copied, as a lock, is shared.

    `memo` has each object that was met, with its copy, so that two names for one thing stay so.
    """
    for code in code_within(value):
        if isinstance(code, Memoised) and id(code) not in memo:
            memo[id(code)] = code, lru_cache(**code.cache_parameters())(convert(code.__wrapped__))
        elif id(code) not in memo:
            memo[id(code)] = code, convert(code) if is_game_code(code) else code

    class Writer(pickle.Pickler):  # `deepcopy` cannot be told what to put in a function's place
        def persistent_id(self, each: Any) -> int | None:
            is_code = isinstance(each, FunctionType | type | ModuleType) or is_alias(each)
            if is_code or type(each) is object or hasattr(type(each), "_cache_key"):
                memo.setdefault(id(each), (each, each))
            return id(each) if id(each) in memo else None

    class Reader(pickle.Unpickler):
        def persistent_load(self, key: int) -> Any:
            return memo[key][1]

    try:
        (writer := Writer(file := io.BytesIO())).dump(value)
        twin = (reader := Reader(io.BytesIO(file.getvalue()))).load()
    except Exception:  # noqa: BLE001 - any class can refuse, in any way
        return value
    copies = reader.memo.copy()
    memo |= {key: (each, copies[at]) for key, (at, each) in writer.memo.copy().items()}
    return twin


def functions_within(value: object) -> list[FunctionType]:
    inner = (
        each.__wrapped__ if isinstance(each, Memoised) else each for each in code_within(value)
    )
    return [each for each in inner if is_game_code(each)]


def reachable(*roots: FunctionType, narration_too: bool = True) -> list[FunctionType]:
    """The game code that these functions can call, themselves included, in order of discovery."""
    found = list(dict.fromkeys(roots))
    for function in found:
        inner = unwrapped(function)
        named = [value for _, value in references(inner)]
        for value in (*named, inner.__defaults__, inner.__kwdefaults__):
            new = [each for each in functions_within(value) if each not in found]
            found += [each for each in new if narration_too or not _narrates(each)]
    return [unwrapped(function) for function in found]


def unwrapped(function: FunctionType) -> FunctionType:
    inner: FunctionType = function.__wrapped__ if _narrates(function) else function  # type: ignore[attr-defined]
    return inner


def _narrates(function: FunctionType) -> bool:
    return hasattr(function, "only_narrates")


def lines_of(function: FunctionType) -> list[str]:
    """The text of the function's file or cell, as it was when the function was frozen."""
    kept: list[str] = vars(function).get("_lines", [])
    if kept:
        return kept
    linecache.checkcache(function.__code__.co_filename)
    return linecache.getlines(function.__code__.co_filename)


class ModuleCopy(ModuleType):
    """The part of a module that one function uses. It travels by value, unlike a module."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ModuleCopy, (self.__name__,), vars(self)


def builtins_of(function: Any) -> dict[str, Any]:
    """A function's built-ins. Those of a game's file import the modules beside it."""
    found: dict[str, Any] = function.__builtins__
    return found


def hollow_copy(function: FunctionType) -> FunctionType:
    """The same code with empty globals and closure, for `populate` to fill."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    module = function.__module__ or "__main__"
    names: dict[str, Any] = {"__builtins__": builtins_of(function), "__name__": module}
    names["__package__"] = function.__globals__.get("__package__")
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
    keep_installed: bool = False,
) -> FunctionType:
    """Give `twin` the converted value of everything that `function` names."""
    read, attributes = names_used(function.__code__)

    def carried(value: Any, path: tuple[str, ...] = ()) -> Any:
        if not is_open_module(value) or (keep_installed and is_installed(value.__name__)):
            return convert(value)
        stand_in = ModuleCopy(value.__name__)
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


class Linker:
    """Makes the copies of one variant, in which every call reaches the replacement, if any."""

    def __init__(
        self,
        replacements: Mapping[CodeType, FunctionType],
        own_code: frozenset[CodeType],
        slots: Mapping[CodeType, int],
    ) -> None:
        """A replacement that has a slot marks it whenever it runs."""
        self._replacements, self._own_code, self._slots = replacements, own_code, slots
        self._done: dict[tuple[FunctionType, CodeType | None], FunctionType] = {}
        self._copies: dict[CodeType | None, dict[int, Any]] = {}

    def __call__(self, value: Any, replacing: CodeType | None = None) -> Any:
        """Within a replacement, and its helpers, the function that it replaces stays reachable."""
        if not is_game_code(value):
            if not (self._replacements and functions_within(value)):
                return value
            memo = self._copies.setdefault(replacing, {})
            return converted(value, lambda inner: self(inner, replacing), memo)
        if _narrates(value):
            return narration(self(unwrapped(value), replacing))
        code, slot, original = value.__code__, None, value
        if code in self._replacements and code != replacing:
            value, replacing, slot = self._replacements[code], code, self._slots.get(code)
        elif code in self._own_code or is_shipped(value):
            replacing = None
        if (value, replacing) not in self._done:
            twin = hollow_copy(value)
            made = self._done[value, replacing] = twin if slot is None else _marking(twin, slot)
            populate(twin, value, lambda inner: self(inner, replacing))
            if slot is not None:
                made.__globals__["_replaced"] = self(original, code)
            made.__defaults__ = twin.__defaults__ = self(value.__defaults__, replacing)
            made.__kwdefaults__ = twin.__kwdefaults__ = self(value.__kwdefaults__, replacing)
        return self._done[value, replacing]


def unmarked(function: FunctionType) -> tuple[FunctionType, int | None]:
    """The replacement that a linked function runs, and its slot; or the function, and None."""
    names = function.__globals__
    is_marking = function.__module__ == __name__ and "_slot" in names
    return (names["_rule"], names["_slot"]) if is_marking else (function, None)


def replaced_by(function: FunctionType) -> FunctionType:
    """The rule whose place a linked function takes; or the function itself."""
    is_replacement = unmarked(function)[1] is not None
    return function.__globals__["_replaced"] if is_replacement else function


def _marking(function: FunctionType, slot: int) -> FunctionType:
    """Written out with the function's own parameters, since `*args` compiles badly."""
    given = inspect.signature(function, follow_wrapped=False).parameters.values()
    bare = [each.replace(default=each.empty, annotation=each.empty) for each in given]
    passed = ", ".join(f"{p}={p}" if p.kind is p.KEYWORD_ONLY else str(p) for p in bare)
    source = f"def marking{inspect.Signature(bare)}:\n _mark({slot})\n return _rule({passed})"
    names: dict[str, Any] = {"__name__": __name__, "_mark": mark, "_rule": function}
    names["_slot"] = slot
    exec(compile(source, f"{__file__} (generated)", "exec"), names)
    made: FunctionType = names["marking"]
    return made
