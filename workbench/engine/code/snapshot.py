"""Freezing a user's code with all that it names, so that later cells cannot change a game."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from workbench.engine.code.linking import (
    converted,
    hollow_copy,
    is_game_code,
    is_shipped,
    is_users_class,
    lines_of,
    populate,
    unwrapped,
)
from workbench.engine.code.typed import asks, types_of
from workbench.engine.state.layout import is_record_class
from workbench.engine.state.narration import narration
from workbench.engine.state.questions import is_move

C = TypeVar("C", bound=type)
_ADDED = ("_abc_impl", "_original", "_make", "model_config", "model_fields")


class Snapshot:
    """Makes frozen copies of functions and values. Classes stay shared: see `Hashes.check`."""

    def __init__(self, fallback: Mapping[str, Any] | None = None) -> None:
        self._fallback = fallback
        self._done: dict[FunctionType, FunctionType] = {}
        self._copies: dict[int, Any] = {}

    def __call__(self, value: Any) -> Any:
        if not is_game_code(value):
            return converted(value, self, self._copies)
        if is_shipped(value):
            return value
        if unwrapped(value) is not value:
            return narration(self(unwrapped(value)))
        if value not in self._done:
            twin = self._done[value] = hollow_copy(value)
            populate(twin, value, self, fallback=self._fallback, keep_installed=True)
            twin.__defaults__ = self(value.__defaults__)
            twin.__kwdefaults__ = self(value.__kwdefaults__)
            own = {name: self(each) for name, each in vars(value).items() if name != "_lines"}
            vars(twin).update(own, _lines=lines_of(value))
            if is_move(value) or asks(value, self._fallback):  # their annotations are rules
                vars(twin)["_types"] = types_of(value, self._fallback)
        return self._done[value]


def members_of(cls: type) -> list[tuple[str, Any]]:
    """What a user wrote in a class and its bases, a subclass's last: methods and constants."""
    return [
        (name, member)
        for base in reversed(cls.__mro__)
        if is_users_class(base)
        for name, member in vars(base).items()
        if not _is_bookkeeping(name, member)
    ]


def _is_bookkeeping(name: str, member: Any) -> bool:
    """What Python, `enum`, `dataclasses` and pydantic add to a class."""
    if isinstance(member, FunctionType):
        is_generated = "__create_fn__" in inspect.unwrap(member).__code__.co_qualname
        return is_generated or "__annotate" in name or not is_game_code(member)
    is_accessor = type(member).__name__.endswith(("_descriptor", "_tuplegetter"))
    return is_accessor or name in _ADDED or (name.startswith("_") and name.endswith("_"))


def functions_of(member: Any) -> list[Any]:
    """The functions behind a method or property; empty for a constant."""
    match member:
        case FunctionType():
            return [member]
        case staticmethod() | classmethod():
            return [member.__func__]
        case cached_property():
            return [member.func]
        case property():
            return [member.fget, member.fset, member.fdel]
    return []


def with_methods(cls: C, convert: Callable[[Any], Any]) -> C:
    """A subclass of a user's record or rules whose methods, and its records' too, are converted."""
    made: dict[type, type] = {}

    def subclass(base: Any) -> Any:
        if get_origin(base) in (list, dict):
            return get_origin(base)[tuple(map(subclass, get_args(base)))]
        if not (base is cls or is_record_class(base)) or not is_users_class(base):
            return base
        if base not in made:
            members = {name: method(each) for name, each in members_of(base) if functions_of(each)}
            if is_record_class(base):
                hints = get_type_hints(base, include_extras=True)
                members = {name: convert(each) for name, each in members_of(base)} | members
                members |= {"__annotations__": {k: subclass(v) for k, v in hints.items()}}
            else:  # pydantic keeps its validators by name, and would take a copy for an override
                members = {k: v for k, v in members.items() if not isinstance(v, classmethod)}
            members |= {"__module__": base.__module__, "__doc__": base.__doc__}
            made[base] = type(base)(base.__name__, (base,), members)
            type.__setattr__(made[base], "_original", original_of(base))
        return made[base]

    def method(member: Any) -> Any:
        parts = [convert(function) for function in functions_of(member)]
        if isinstance(member, cached_property):  # its annotation says how compiled code reads it
            parts[0].__annotations__ = {"return": get_type_hints(member.func).get("return")}
        return parts[0] if isinstance(member, FunctionType) else type(member)(*parts)

    frozen: C = subclass(cls)
    return frozen


def original_of(cls: type) -> type:
    """The class as the user wrote it."""
    original: type = vars(cls).get("_original", cls)
    return original
