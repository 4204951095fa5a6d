"""Python functions as things that compiled code can call, each drafted once per set of types."""

import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, Flag
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from numba.core import cgutils, errors, imputils, types
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.core.typing.templates import fold_arguments
from numba.core.typing.typeof import typeof

from workbench.engine.code.digest import digest_of, function_digest
from workbench.engine.code.linking import (
    hollow_copy,
    is_game_code,
    is_shipped,
    nested_code,
    populate,
    references,
)
from workbench.engine.native import disk_cache, pipeline
from workbench.engine.native.idioms import spelt_out
from workbench.engine.native.omissions import Omissions
from workbench.engine.native.reasons import reason, unusable
from workbench.engine.native.tables import ragged_table, word_table
from workbench.engine.native.types import (
    Constant,
    MoveMaker,
    Native,
    Place,
    Silent,
    as_pointer,
    widened,
)
from workbench.engine.state.layout import is_record_class
from workbench.engine.state.moves import Move
from workbench.engine.state.narration import only_narrates
from workbench.engine.state.questions import Words
from workbench.engine.state.records import Record

MOST_OBSTACLES = 30
PRIMITIVES: dict[Any, Any] = {}
"""What compiled code calls in place of each of the engine's primitives."""
STACK_USERS: set[Any] = set()
"""The primitives whose result is gone when their caller returns, as a new record is."""


class CannotCompile(Exception):
    """A line of a function that has no compiled form, and why."""

    def __init__(self, reason: str, filename: str, line: int) -> None:
        super().__init__(reason, filename, line)
        self.reason, self.filename, self.line = reason, filename, line


@dataclass(frozen=True)
class Draft:
    """One function as unoptimised LLVM code, for one set of argument types."""

    symbol: str
    gives: Any
    library: pipeline.DraftLibrary


_drafts: dict[str, Draft] = {}
_under_way: set[str] = set()
omissions = Omissions()


def draft_key(function: FunctionType, arguments: tuple[Any, ...]) -> str:
    return digest_of(function_digest(function), [str(each) for each in arguments])


def draft_of(function: FunctionType, arguments: tuple[Any, ...]) -> Draft:
    key = draft_key(function, arguments)
    if key not in _drafts:
        stored = disk_cache.load(key)
        if omissions.lines and not stored:
            if key not in omissions.drafts:
                omissions.drafts[key] = _new_draft(omissions.without(function), arguments, key)
            return omissions.drafts[key]  # type: ignore[no-any-return]
        if not stored:
            made = _new_draft(function, arguments, key)
            if made.library.has_dynamic_globals:  # addresses in this process
                return _drafts.setdefault(key, made)
            bitcode, units = made.library.bitcode(), made.library.units
            is_tuned = function.__module__.startswith("workbench.bots")  # for speed, as a whole
            if len(bitcode) > pipeline.LARGEST_COPIED and not is_tuned:
                bitcode, units = b"", units | {made.symbol: bitcode}
            disk_cache.store(key, stored := (made.symbol, made.gives, bitcode, units))
        symbol, gives, *code = stored
        _drafts[key] = Draft(symbol, gives, pipeline.DraftLibrary.holding(*code))
    return _drafts[key]


def _new_draft(function: FunctionType, arguments: tuple[Any, ...], key: str) -> Draft:
    code = function.__code__
    plain = spelt_out(function)
    for obstacle in _unsupported(plain):
        raise obstacle
    if function_digest(function) in _under_way:
        raise CannotCompile("it calls itself; use a loop", code.co_filename, code.co_firstlineno)
    twin = hollow_copy(plain)
    populate(twin, plain, _for_numba, fallback={"print": print})
    twin.__qualname__ = f"{function.__name__}_{key}"  # symbols from other processes cannot clash
    _under_way.add(function_digest(function))
    try:
        result = pipeline.draft(twin, arguments)
    except CannotCompile:
        raise
    except Exception as error:  # where Numba itself fails, the rule can still run interpreted
        why = reason(error, dict(references(plain)))
        if function.__module__.startswith("workbench.engine") and len(_under_way) > 1:
            raise errors.TypingError(why) from error  # the caller's line is at fault
        raise CannotCompile(why, code.co_filename, _line(error, function)) from error
    finally:
        _under_way.remove(function_digest(function))
    gives = result.signature.return_type
    if _holds_place(gives) and any(_uses_stack(value) for _, value in references(function)):
        why = "it makes a scratch list, a Counter or a record, and returns a list or a record"
        raise CannotCompile(why, code.co_filename, code.co_firstlineno)
    return Draft(result.fndesc.mangled_name, gives, result.library)


def _uses_stack(value: object) -> bool:
    return is_record_class(value) or (
        isinstance(value, FunctionType | type) and value in STACK_USERS
    )


def _holds_place(given: Any) -> bool:
    if isinstance(given, types.BaseTuple):
        return any(_holds_place(part) for part in given)
    inner = getattr(given, "type", None) or getattr(given, "dtype", None)
    return isinstance(given, Place) or (inner is not None and _holds_place(inner))


_UNSUPPORTED = {
    "PUSH_EXC_INFO": "`try` and `with` are not supported",
    "YIELD_VALUE": "a generator is not supported here; make a list, with [square brackets]",
}


def _steps(function: FunctionType) -> Iterator[tuple[dis.Instruction, int]]:
    for code in nested_code(function.__code__):
        line = code.co_firstlineno
        for step in dis.get_instructions(code):
            line = (step.positions and step.positions.lineno) or line
            yield step, line


def _unsupported(function: FunctionType) -> Iterator[CannotCompile]:
    file = function.__code__.co_filename
    for step, line in _steps(function):
        if step.opname in _UNSUPPORTED:
            yield CannotCompile(_UNSUPPORTED[step.opname], file, line)
        is_builtin = step.opname == "LOAD_GLOBAL" and step.argval not in function.__globals__
        if is_builtin and step.argval in ("isinstance", "type"):  # types differ when compiled
            yield CannotCompile(f"`{step.argval}` cannot be used in compiled rules", file, line)


def obstacles(root: FunctionType, arguments: tuple[Any, ...]) -> list[CannotCompile]:
    """Every line that cannot be compiled: each that is found is left out, to find the next."""
    found = {(each.filename, each.line): each for each in reversed([*_plain_obstacles(root)])}
    try:
        omissions.lines = set(found)
        while len(omissions.lines) < MOST_OBSTACLES:
            try:
                draft_of(root, arguments)
                break
            except CannotCompile as error:
                if (place := (error.filename, error.line)) in omissions.lines:
                    break
                if not omissions.explains(*place):
                    found[place] = error
                omissions.lines.add(place)
    finally:
        omissions.clear()
    return [found[place] for place in sorted(found)]


def _plain_obstacles(root: FunctionType) -> Iterator[CannotCompile]:
    """All that is seen not to compile, in a user's code under `root`, without trying to."""
    cpu_target.typing_context.refresh()
    functions = [root]
    for function in functions:
        named = dict(references(plain := spelt_out(function)))
        called = (each for each in named.values() if is_game_code(each) and not only_narrates(each))
        functions += [each for each in dict.fromkeys(called) if each not in functions]
        if is_shipped(function):
            continue
        yield from _unsupported(plain)
        for step, line in _steps(plain):
            if step.opname == "LOAD_GLOBAL" and not _has_a_type(named.get(step.argval)):
                why = unusable(step.argval, named[step.argval])
                yield CannotCompile(why, function.__code__.co_filename, line)


def _has_a_type(value: Any) -> bool:
    try:
        cpu_target.typing_context.resolve_value_type(_for_numba(value))
    except (ValueError, errors.NumbaError):
        return False
    return True


def _line(error: Exception, function: FunctionType) -> int:
    code, place = function.__code__, getattr(error, "loc", None)
    if place is not None and place.filename == code.co_filename and place.line:
        return int(place.line)
    named = re.search(re.escape(code.co_filename) + r'(?:", line | \()(\d+)', str(error))
    return int(named[1]) if named else code.co_firstlineno


def _for_numba(value: Any) -> Any:
    """What a global becomes in compiled code."""
    if only_narrates(value):
        return Constant(Silent())
    if value is Move:
        return Constant(MoveMaker())
    if isinstance(value, FunctionType | type) and value in PRIMITIVES:
        return Constant(PRIMITIVES[value])
    if is_record_class(value):
        return Constant(PRIMITIVES[Record].of(value))
    if is_game_code(value):
        return Constant(Function(value))
    enum = value if isinstance(value, type) else type(value)
    if issubclass(enum, Enum) and (issubclass(enum, Flag) or not issubclass(enum, int)):
        return object()  # it does not behave as its number does, so it is refused
    if isinstance(value, type) and issubclass(value, Enum):
        members = ModuleType(value.__name__)
        vars(members).update({name: each.value for name, each in value.__members__.items()})
        return members
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Words):
        return word_table(value)
    if type(value) in (tuple, list, range):
        return ragged_table(value) or tuple(_for_numba(item) for item in value)
    return value


def emit_call(context: Any, builder: Any, function: Any, given: Any, values: Any) -> Any:
    """Emit a call of a Python function on values of the `given` types."""
    made = draft_of(function, tuple(given))
    described = SimpleNamespace(
        mangled_name=made.symbol,
        restype=made.gives,
        argtypes=tuple(given),
        args=[f"arg{position}" for position in range(len(given))],
        noalias=False,
        inline=False,
    )
    context.add_linking_libs([made.library])
    emit = imputils.user_function(described, [made.library])
    return emit(context, builder, signature(made.gives, *given), values)


@as_pointer
class Function(Native):
    """A Python function; with `owner`, a method whose value is the record or list itself."""

    def __init__(self, function: FunctionType, owner: Any = None) -> None:
        self.function, self.owners = function, () if owner is None else (owner,)
        place = f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"
        unique = digest_of(function_digest(function), place, str(owner))
        super().__init__(f"{function.__name__}_{unique}")

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        declared = inspect.signature(self.function)
        declared = declared.replace(parameters=[*declared.parameters.values()][len(self.owners) :])
        given = fold_arguments(
            declared,
            arguments,
            keywords,
            lambda _index, _parameter, argument: widened(argument),
            lambda _index, _parameter, default: widened(typeof(default)),
            lambda _index, _parameter, rest: types.StarArgTuple(rest),
        )
        gives = draft_of(self.function, (*self.owners, *given)).gives
        result = types.boolean if _is_true_or_none(gives) else gives
        return signature(result, *given).replace(pysig=declared)

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        given, passed = (*self.owners, *call.args), [this] * len(self.owners) + values
        result = emit_call(context, builder, self.function, given, passed)
        if _is_true_or_none(gives := draft_of(self.function, given).gives):
            maybe = context.make_helper(builder, gives, result)
            return builder.select(maybe.valid, maybe.data, cgutils.false_bit)
        return result


def _is_true_or_none(gives: Any) -> bool:
    """A yes-or-no rule that falls off its end means no, but Numba would raise on testing it."""
    return isinstance(gives, types.Optional) and isinstance(gives.type, types.Boolean)
