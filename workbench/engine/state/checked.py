"""Records that refuse what their fields cannot hold, so that the traceback names the line.

Boards use them, and so does the rerun of a game that failed in compiled code.
"""

import operator
from collections.abc import Iterable
from typing import Any, Self, SupportsIndex

from workbench.engine.errors import unknown
from workbench.engine.state.layout import (
    MOVES,
    Array,
    Bool,
    Field,
    Float,
    Int,
    MoveShape,
    Pile,
    Shape,
    Struct,
    per_class,
    struct_of,
)
from workbench.engine.state.moves import Move, Moves

_MOVE_PART = Int(16)
_CONTAINERS = Array, Pile, Struct


def fitted(shape: Shape, value: Any, place: str) -> Any:
    """The value as the field will hold it."""
    match shape:
        case Int():
            try:
                number = operator.index(value)
            except TypeError:
                hint = " Use // or int()." if isinstance(value, float) else ""
                if isinstance(value, str):
                    is_ending = place == "ending"
                    hint = f" Use {'its position in `endings`, or ' * is_ending}an IntEnum."
                raise TypeError(f"{place} holds whole numbers, not {value!r}.{hint}") from None
            if not -shape.limit <= number < shape.limit:
                raise OverflowError(
                    f"{place} holds {-shape.limit:,} to {shape.limit - 1:,}, not {number:,}"
                )
            return number
        case Bool():
            return bool(value)
        case Float():
            return float(value)
        case MoveShape():
            return Move(*(fitted(_MOVE_PART, part, "a part of a move") for part in value))
    raise TypeError(
        f"{place} cannot be replaced whole. Write `{place}[:] = ...` for a list of numbers, "
        "or use wb.copy_into."
    )


class CheckedList(list[Any]):
    def __init__(self, items: Iterable[Any], shape: Array | Pile, place: str) -> None:
        super().__init__(items)
        self.shape, self.place = shape, place

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            if not (isinstance(value, list) and value is self[index]):  # as after `+=`
                super().__setitem__(index, self._fitted(value))
            return
        changed = list(self)
        changed[index] = [self._fitted(each) for each in value]
        self._allow(len(changed))
        super().__setitem__(slice(None), changed)

    def __iadd__(self, values: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self

    def __delitem__(self, index: Any) -> None:
        changed = list(self)
        del changed[index]
        self._allow(len(changed))
        super().__delitem__(index)

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def insert(self, index: SupportsIndex, value: Any) -> None:
        self._allow(len(self) + 1)
        super().insert(index, self._fitted(value))

    def extend(self, values: Iterable[Any]) -> None:
        self[len(self) :] = values

    def pop(self, index: SupportsIndex = -1) -> Any:
        self._allow(len(self) - 1)
        return super().pop(index)

    def remove(self, value: Any) -> None:
        self.pop(self.index(value))

    def clear(self) -> None:
        self[:] = ()

    def _fitted(self, value: Any) -> Any:
        return fitted(self.shape.item, value, f"{self.place}[...]")

    def _allow(self, length: int) -> None:
        size = self.shape.size
        if isinstance(self.shape, Array) and length != size:
            raise TypeError(f"{self.place} always has {size} items; a wb.pile can change length")
        if length > size:
            raise OverflowError(f"{self.place} is full: it holds up to {size} items")


class CheckedMoves(CheckedList, Moves):
    def __init__(self) -> None:
        super().__init__((), MOVES, "the list of legal moves")


@per_class
def _checked_class(cls: type) -> type:
    """A subclass of a record class whose instances check every assignment."""
    fields = struct_of(cls).by_name

    def assign(self: Any, name: str, value: Any) -> None:
        if name not in fields:
            raise AttributeError(str(unknown(f"field of {cls.__name__}", name, fields)))
        if not (isinstance(value, list) and value is vars(self)[name]):  # as after `+=`
            vars(self)[name] = fitted(fields[name].shape, value, name)

    def start(self: Any) -> None:
        vars(self).update(vars(checked_copy(cls, cls())))

    def copy(self: Any) -> Any:
        return checked_copy(cls, self)

    return type(cls.__name__, (cls,), {"__init__": start, "__setattr__": assign, "__copy__": copy})


@per_class
def _containers(cls: type) -> list[Field]:
    return [each for each in struct_of(cls).fields if isinstance(each.shape, _CONTAINERS)]


def checked_copy(cls: type, source: Any) -> Any:
    """A copy of a record whose values are known to fit, which checks every later change."""
    twin: Any = object.__new__(_checked_class(cls))
    values = vars(twin)
    values.update(vars(source))
    for field in _containers(cls):
        values[field.name] = _checked_value(field.shape, values[field.name], field.name)
    return twin


def _checked_value(shape: Any, value: Any, place: str) -> Any:
    if isinstance(shape, Struct):
        return checked_copy(shape.cls, value)
    if isinstance(shape.item, _CONTAINERS):
        value = [_checked_value(shape.item, each, f"{place}[...]") for each in value]
    return CheckedList(value, shape, place)
