"""The lists, sets and dicts of a state, which behave in Python as they do in compiled code.

Compiled code keeps each in one fixed place. So what is assigned or appended is copied, and an older
name for what was there before is an error to use, where Python and machine code would differ.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn, Self, SupportsIndex

from workbench.engine.errors import unknown
from workbench.engine.state.layout import (
    CONTAINERS,
    Array,
    Bool,
    Choice,
    Field,
    Flags,
    Float,
    Int,
    Keyed,
    Maybe,
    MoveShape,
    Pile,
    Shape,
    Struct,
    per_class,
)
from workbench.engine.state.moves import Move

_MOVE_PART = Int(16)
OUT_OF_DATE = (
    "This is an older name for a list or record of the state, which has since been replaced or "
    "moved. Use it before that line, or keep a copy, as in `old = list(s.trick)` or wb.copy_of."
)


@dataclass(frozen=True)
class Keeper:
    """Puts values in the form in which a state holds them."""

    cloner: Callable[[type], Callable[[Any], Any]]
    """Gives the function that copies records as this class."""
    is_checking: bool
    """Whether plain lists and records check what they are given. All else always does."""

    def copier(self, shape: Any, place: str) -> Callable[[Any], Any]:
        """A function that copies such a value, once it is known to fit."""
        item = getattr(shape, "item", None)
        inner = self.copier(item, f"{place}[...]") if isinstance(item, CONTAINERS) else None
        if isinstance(shape, Struct):
            return self.cloner(shape.cls)
        if not (inner or self.is_checking or isinstance(shape, Flags | Keyed)):
            return list
        made = _class_for(shape, place, self)
        if inner and isinstance(shape, Keyed):
            return lambda table: made({key: inner(table[key]) for key in table})
        return (lambda items: made(map(inner, items))) if inner else made

    def fitted(self, shape: Shape, value: Any, place: str) -> Any:
        """The value as the field will hold it."""
        match shape:
            case Int():
                return _whole_number(shape, value, place)
            case Bool():
                return bool(value)
            case Float():
                return float(value)
            case MoveShape():
                return Move(*(self.fitted(_MOVE_PART, part, "a part of a move") for part in value))
            case Choice(words) if value not in words:
                raise ValueError(f"{place}: {unknown('word', value, words)}")
            case Maybe(item) if value is not None:
                if value == shape.nothing:
                    raise OverflowError(f"{place} holds {value + 1:,} at least, not {value:,}")
                return self.fitted(item, value, place)
            case Struct(cls) if getattr(value, "__dict__", {}).keys() != shape.by_name.keys():
                raise TypeError(f"{place} holds a {cls.__name__}, not {value!r}")
            case Struct(cls, fields) if self.is_checking:
                twin = self.cloner(cls)(cls())
                for field in fields:
                    setattr(twin, field.name, getattr(value, field.name))
                return twin
            case Struct(cls):
                return self.cloner(cls)(value)
            case Flags() | Keyed():
                keys = dict.fromkeys(shape.keys if isinstance(shape, Keyed) else (), 0)
                return _class_for(shape, place, self)(keys).refill(value)
            case Array(item) | Pile(item):
                made = [self.fitted(item, each, f"{place}[...]") for each in value]
                _check_length(shape, len(made), place)
                is_plain = not (self.is_checking or isinstance(item, CONTAINERS))
                return made if is_plain else _class_for(shape, place, self)(made)
        return value

    def assign(self, values: dict[str, Any], field: Field, value: Any) -> None:
        old = values[field.name]
        if not isinstance(field.shape, CONTAINERS):
            values[field.name] = self.fitted(field.shape, value, field.name)
        elif value is not old:  # as it is after `+=`
            values[field.name] = self.fitted(field.shape, value, field.name)
            _retire(old)


def _whole_number(shape: Int, value: Any, place: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        hint = " Use // or int()." if isinstance(value, float) else ""
        if isinstance(value, str):
            way = "its position in `endings`" if place == "ending" else "a Literal of the words"
            hint = f" Use {way}, or an IntEnum."
        elif value is None:
            hint = " Annotate it with `| None`."
        raise TypeError(f"{place} holds whole numbers, not {value!r}.{hint}") from None
    if not -shape.limit <= number < shape.limit:
        raise OverflowError(
            f"{place} holds {-shape.limit:,} to {shape.limit - 1:,}, not {number:,}"
        )
    return number


def _check_length(shape: Array | Pile, length: int, place: str) -> None:
    if isinstance(shape, Array) and length != shape.size:
        raise TypeError(f"{place} always has {shape.size} items; a wb.pile can change length")
    if length > shape.size:
        raise OverflowError(f"{place} is full: it holds up to {shape.size} items")


def _check_key(keys: tuple[Any, ...], key: Any, place: str) -> None:
    if key not in keys:
        known = ", ".join(keys) if isinstance(keys[0], str) else f"{keys[0]} to {keys[-1]}"
        raise KeyError(f"{place} takes {known}, not {key!r}")


@per_class
def _retired(cls: type) -> type:
    def refuse(*_: Any) -> NoReturn:
        raise ReferenceError(OUT_OF_DATE)

    uses = ("getattribute", "setattr", "iter", "len", "getitem", "setitem", "contains", "eq", "add")
    return type(cls.__name__, (cls,), {f"__{use}__": refuse for use in (*uses, "radd", "iadd")})


def _retire(old: Any) -> None:
    with suppress(TypeError):  # a plain list cannot be, so this is found where games are checked
        object.__setattr__(old, "__class__", _retired(type(old)))


@cache
def _class_for(shape: Shape, place: str, keeper: Keeper) -> Any:
    """Each field has a class that knows its shape, so that a copy costs no more than a list's."""
    base: type = Rows if isinstance(getattr(shape, "item", None), CONTAINERS) else CheckedList
    if isinstance(shape, Flags | Keyed):
        base = Members if isinstance(shape, Flags) else Tally if shape.counts else Table
    return type(base.__name__, (base,), {"shape": shape, "place": place, "keeper": keeper})


def _made(shape: Shape, place: str, keeper: Keeper, items: Any) -> Any:
    return _class_for(shape, place, keeper)(items) if shape else Members(items)


class _Held:
    shape: Any = None
    place = ""
    keeper: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        items = dict(self) if isinstance(self, dict) else list(self)  # type: ignore[call-overload]
        return _made, (self.shape, self.place, self.keeper, items)


class CheckedList(_Held, list[Any]):
    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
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
        self[:] = changed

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
        return self.keeper.fitted(self.shape.item, value, f"{self.place}[...]")

    def _allow(self, length: int) -> None:
        _check_length(self.shape, length, self.place)


class Rows(CheckedList):
    """A list of records, or of other lists. Only an item that stays where it was is itself."""

    _popped: tuple[Any, ...] = ()
    """Compiled code keeps these just past the end, until the pile grows."""

    def __setitem__(self, index: Any, value: Any) -> None:
        changed = list(self)
        changed[index] = value
        self._become(changed)

    def insert(self, index: SupportsIndex, value: Any) -> None:
        self[index:index] = [value]

    def pop(self, index: SupportsIndex = -1) -> Any:
        popped = self._fitted(self[index])
        del self[index]
        self._popped += (popped,)
        return popped

    def sort(self, **how: Any) -> None:
        self._become(sorted(self, **how))

    def reverse(self) -> None:
        self._become(self[::-1])

    def _become(self, items: list[Any]) -> None:
        self._allow(len(items))
        old, staying = list(self), {id(a) for a, b in zip(self, items, strict=False) if a is b}
        places = [*map(id, old), *[0] * len(items)]
        new = [v if id(v) == at else self._fitted(v) for v, at in zip(items, places, strict=False)]
        list.__setitem__(self, slice(None), new)
        if len(new) > len(old):
            old, self._popped = [*old, *self._popped], ()
        for each in old:
            if id(each) not in staying:
                _retire(each)


def _in_order(operation: Any) -> Any:
    return lambda *sets: Members(operation(*sets))


def _checking(operation: Any) -> Any:
    def change(members: "Members", *others: Any) -> Any:
        result = operation(members, *others)
        for each in set.__iter__(members) if members.shape else ():
            _check_key(members.shape.keys, each, members.place)
        return result

    return change


class Members(_Held, set[Any]):
    """A set that is looped over in rising order, as is any set that is made from it."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__()))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"

    def refill(self, items: Iterable[Any]) -> Self:
        if (items := set(items)) != self:
            self.clear()
            self.update(items)
        return self

    __or__ = __ror__ = union = _in_order(set.union)
    __and__ = __rand__ = intersection = _in_order(set.intersection)
    __xor__ = __rxor__ = symmetric_difference = _in_order(set.symmetric_difference)
    __sub__ = difference = _in_order(set.difference)
    __rsub__, copy = _in_order(set.__rsub__), _in_order(set.copy)
    add, update = _checking(set.add), _checking(set.update)
    __ior__, __ixor__ = _checking(set.__ior__), _checking(set.__ixor__)


class Table(_Held, dict[Any, Any]):
    """A dict that always has all of its keys, in their own order."""

    def __setitem__(self, key: Any, value: Any) -> None:
        _check_key(self.shape.keys, key, self.place)
        old, is_container = self[key], isinstance(self.shape.item, CONTAINERS)
        if not (is_container and value is old):
            fitted = self.keeper.fitted(self.shape.item, value, f"{self.place}[...]")
            dict.__setitem__(self, key, fitted)
            if is_container:
                _retire(old)

    def __delitem__(self, *_: Any) -> NoReturn:
        raise TypeError(f"{self.place} always has all its keys. Set the value to 0 or None.")

    pop = popitem = clear = __delitem__

    def update(self, items: Any) -> None:  # type: ignore[override]
        for key, value in dict(items).items():
            self[key] = value

    def refill(self, items: Mapping[Any, Any]) -> Self:
        for key in self.shape.keys:
            if key not in items:
                raise KeyError(f"{self.place} always has all its keys, and is given no {key!r}")
        self.update(items)
        return self


class Tally(Table, Counter[Any]):
    """A Counter that has only the keys whose count is not 0, in their own order."""

    def __init__(self, items: Mapping[Any, Any]) -> None:
        dict.__init__(self, {key: items[key] for key in self.shape.keys if items.get(key)})

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, value)
        counts = dict(self)
        self.clear()
        dict.update(self, {each: counts[each] for each in self.shape.keys if counts.get(each)})

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    # As lists, since a count that falls to 0 would disturb a loop over a dict's own views.
    def keys(self) -> list[Any]:  # type: ignore[override]
        return list(dict.keys(self))

    def values(self) -> list[int]:  # type: ignore[override]
        return list(dict.values(self))

    def items(self) -> list[tuple[Any, int]]:  # type: ignore[override]
        return list(dict.items(self))

    def __delitem__(self, key: Any) -> None:  # type: ignore[override]
        self[key] = 0

    clear = dict.clear  # type: ignore[assignment]

    def copy(self) -> Counter[Any]:  # type: ignore[override]
        return Counter(dict(self))

    def update(self, items: Any) -> None:  # type: ignore[override]
        for key, count in Counter(items).items():
            self[key] += count

    def subtract(self, items: Any) -> None:  # type: ignore[override]
        self.update({key: -count for key, count in Counter(items).items()})

    def refill(self, items: Mapping[Any, Any]) -> Self:
        counts = dict(items)
        self.clear()
        self.update(counts)
        return self
