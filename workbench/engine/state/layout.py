"""The fixed-size shapes of data that rules work on, derived from annotated classes."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from workbench.engine.errors import BadInput, unknown
from workbench.engine.state.moves import Move

T = TypeVar("T")
Audience = Literal["all", "owner", "team", "nobody"]
SeenBy = Audience | Callable[..., bool]
MAX_SEATS, MOST_MEMBERS = 10, 64
ROOM_FOR_NUMBERS, ROOM_FOR_RECORDS = 200, 50
"""What a pile holds if it is given no size."""


class Shape:
    """How one value is stored."""

    @property
    def dtype(self) -> np.dtype[Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Int(Shape):
    bits: int = 32
    enum: type[IntEnum] | None = field(default=None, compare=False, repr=False)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"i{self.bits // 8}")

    @property
    def limit(self) -> int:
        """Values run from -limit to limit - 1."""
        return 1 << (self.bits - 1)


@dataclass(frozen=True)
class Bool(Shape):
    dtype = np.dtype(bool)


@dataclass(frozen=True)
class Float(Shape):
    dtype = np.dtype("f8")


@dataclass(frozen=True)
class MoveShape(Shape):
    dtype = np.dtype([("kind", "i2"), ("a", "i2"), ("b", "i2"), ("c", "i2")], align=True)


@dataclass(frozen=True)
class Choice(Shape):
    """One of a few words, stored as its position."""

    words: tuple[str, ...]
    dtype = np.dtype("i4")


@dataclass(frozen=True)
class Maybe(Shape):
    """A whole number, a truth or a word; or None, which is stored as the lowest number."""

    item: Shape

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"i{self.item.dtype.itemsize}")

    @property
    def nothing(self) -> int:
        return int(np.iinfo(self.dtype).min)


@dataclass(frozen=True)
class Flags(Shape):
    """A set, with a bit for each of `keys`: numbers from 0, or words in sorted order."""

    item: Shape
    keys: tuple[Any, ...]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"u{next(size for size in (1, 2, 4, 8) if len(self.keys) <= 8 * size)}")


@dataclass(frozen=True)
class Array(Shape):
    """A list of fixed length."""

    item: Shape
    size: int

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        inner = self.item.dtype
        return np.dtype((inner.base, (self.size, *inner.shape)))


@dataclass(frozen=True)
class Keyed(Array):
    """A dict that always has all of `keys`, which are words or a run of numbers; or a Counter."""

    key: Shape
    keys: tuple[Any, ...]
    counts: bool


@dataclass(frozen=True)
class Pile(Shape):
    """A list that grows and shrinks, up to `size` items."""

    item: Shape
    size: int

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        count = "i2" if self.size < 1 << 15 and self.item.dtype.itemsize < 4 else "i4"
        return np.dtype([("count", count), ("items", self.item.dtype, (self.size,))], align=True)


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    default: Any = 0
    """For an array, the value of every item."""
    help: str = ""
    share: bool = False
    seen_by: SeenBy = "all"
    values: tuple[int, ...] = ()
    """What a secret number may be."""
    shown_as: Callable[[Any], Any] | None = None
    """Gives what the others see in a secret's place, from the record that holds it."""
    size_hidden: bool = False


@dataclass(frozen=True, eq=False)
class Struct(Shape):
    """The shape of a record."""

    cls: type = field(repr=False)
    fields: tuple[Field, ...]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        columns: list[tuple[str, Any]] = [(each.name, each.shape.dtype) for each in self.fields]
        return np.dtype(columns or [("_nothing", "i1")], align=True)

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {each.name: each for each in self.fields}


@dataclass(frozen=True)
class Pointer(Shape):
    """For the engine's own records: data that lives elsewhere."""

    target: Shape
    dtype = np.dtype("u8")


@dataclass(frozen=True)
class VectorShape(Shape):
    """For the engine's own records: numbers that are worked on all at once (see `vectors`)."""

    lanes = 64
    dtype = np.dtype(("f4", lanes))


@dataclass(frozen=True)
class Entry(Shape):
    """For the engine's own records: one of a game's compiled functions."""

    gives_float: bool = False
    dtype = np.dtype("u8")


CONTAINERS = Array, Pile, Struct, Flags
MOVES = Pile(MoveShape(), 4096)
"""The shape of a `Moves` list. A larger choice is better made in several small moves."""

Int8 = Annotated[int, Int(8)]
"""A whole number from −128 to 127, to keep a state small."""
Int16 = Annotated[int, Int(16)]
"""A whole number from −32,768 to 32,767."""
Int64 = Annotated[int, Int(64)]
"""A whole number of 64 bits, where an `int` of 32 is too small."""


@dataclass(frozen=True)
class Declared:
    """What stands to the right of a field's annotation."""

    sizes: tuple[int, ...] = ()
    default: Any = ...
    grows: bool = False
    help: str = ""
    share: bool = False
    seen_by: SeenBy = "all"
    values: tuple[int, ...] = ()
    shown_as: Callable[[Any], Any] | None = None
    size_hidden: bool = False

    def __post_init__(self) -> None:
        if not (inspect.isfunction(self.seen_by) or self.seen_by in get_args(Audience)):
            raise unknown("`seen_by`", self.seen_by, get_args(Audience))


def array(
    *sizes: int,
    fill: Any = ...,
    help: str = "",
    seen_by: SeenBy = "all",
    values: Iterable[int] = (),
) -> Any:
    """Declare a list of fixed length, or of lists: `board: list[list[int]] = array(3, 3)`."""
    return Declared(sizes, fill, help=help, seen_by=seen_by, values=tuple(values))


def pile(*sizes: int, seen_by: SeenBy = "all", size_hidden: bool = False) -> Any:
    """Declare a list that starts empty and holds up to the last size: `hands = pile(4, 13)`."""
    if size_hidden and seen_by == "all":
        raise BadInput("A pile whose size is hidden needs a `seen_by=`.")
    return Declared(sizes, grows=True, seen_by=seen_by, size_hidden=size_hidden)


def secret(
    default: Any = ...,
    *,
    seen_by: SeenBy = "nobody",
    values: Iterable[int] = (),
    shown_as: Callable[[Any], Any] | None = None,
) -> Any:
    """Declare a hidden value, set or record: `prize: int = secret(values=range(1, 4))`."""
    return Declared(default=default, seen_by=seen_by, values=tuple(values), shown_as=shown_as)


def metric(help: str, *, share: bool = False) -> Any:
    """Declare a float figure of one game. A game that never sets it is left out of its average.

    A `share` runs from 0 to 1 and is shown as a percentage.
    """
    return Declared(default=float("nan"), help=help, share=share)


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """`functools.cache`, typed so that it takes any class."""
    return cache(function)


@per_class
def struct_of(cls: type) -> Struct:
    """The shape of a record class, its base classes' fields first."""
    try:
        hints = get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise BadInput(f"{cls.__name__} has an annotation that is not defined: {error}.") from None
    fields = []
    for name, hint in hints.items():
        if get_origin(hint) is not ClassVar:
            place, declared = f"{cls.__name__}.{name}", declared_in(cls, name)
            shape = _shape(hint, declared.sizes, declared.grows, place)
            told = declared.help, declared.share, declared.seen_by, declared.values
            default = _default(shape, declared.default, place)
            fields.append(
                Field(name, shape, default, *told, declared.shown_as, declared.size_hidden)
            )
    return Struct(cls, tuple(fields))


def declared_in(cls: type, name: str) -> Declared:
    given = getattr(cls, name, ...)
    given = getattr(given, "declared", given)
    is_empty = isinstance(given, list | set | dict) and not given
    return given if isinstance(given, Declared) else Declared(default=... if is_empty else given)


def _default(shape: Shape, given: Any, place: str) -> Any:
    while isinstance(shape, Array):
        shape = shape.item
    if isinstance(shape, Maybe):
        return None if given in (..., None) else _default(shape.item, given, place)
    if isinstance(shape, Choice):
        if given not in (..., *shape.words):
            raise BadInput(f"{place}: {unknown('word', given, shape.words)}")
        return shape.words[0] if given is ... else given
    if given is None:
        raise BadInput(f"{place} starts as None, so annotate it as, say, `int | None`.")
    if not (given is ... or isinstance(given, int | float | Move)):
        raise BadInput(f"{place} must start empty, or as one value. Fill it in the set-up.")
    if given != given and not isinstance(shape, Float):
        raise BadInput(f"{place} is a metric, so annotate it as a float.")
    return 0 if given is ... else given


def _shape(hint: Any, sizes: tuple[int, ...], grows: bool, place: str) -> Shape:
    if sizes and (type(sizes[0]) is not int or sizes[0] < 1):
        raise BadInput(f"{place} has the size {sizes[0]!r}; sizes are whole numbers from 1.")
    origin, inner = get_origin(hint), get_args(hint)
    if origin is list:
        item = _shape(inner[0], sizes[1:], grows, place)
        is_nested = get_origin(inner[0]) is list
        if is_nested and not sizes:
            raise BadInput(
                f"{place} needs the number of its lists: `= wb.pile(4)` for four piles, or "
                "`= wb.array(3, 3)` for a grid."
            )
        if is_nested or (sizes and not grows):
            return Array(item, sizes[0])
        room = ROOM_FOR_RECORDS if isinstance(item, CONTAINERS) else ROOM_FOR_NUMBERS
        members = len(getattr(item, "enum", None) or ())
        return Pile(item, sizes[0] if sizes else max(room, members))
    if origin in (dict, Counter):
        key, keys = _keys(inner[0], sizes, place)
        sizes = sizes[inner[0] is int :]
        item = _shape(inner[1] if origin is dict else int, sizes, grows, place)
        return Keyed(item, len(keys), key, keys, counts=origin is Counter)
    if sizes:
        raise BadInput(f"{place} has more sizes than lists. Annotate it as, say, `list[int]`.")
    return _flags(inner[0], place) if origin is set else _single(hint, place)


def _keys(hint: Any, sizes: tuple[int, ...], place: str) -> tuple[Shape, tuple[Any, ...]]:
    key = _single(hint, place)
    if isinstance(key, Choice):
        return key, key.words
    if isinstance(key, Int) and key.enum:
        keys = tuple(sorted(map(int, key.enum)))
        if keys and keys[-1] - keys[0] == len(keys) - 1:
            return key, keys
    elif "seat" in get_args(hint):
        return key, tuple(range(MAX_SEATS))
    elif hint is int and sizes:
        return key, tuple(range(sizes[0]))
    raise BadInput(
        f"{place} needs keys that are known: an IntEnum with no gaps, a Literal, wb.Seat, or "
        "`int` with `= wb.array(N)` for 0 to N - 1."
    )


def _flags(hint: Any, place: str) -> Flags:
    item = _single(hint, place)
    if isinstance(item, Choice) and len(item.words) <= MOST_MEMBERS:
        return Flags(Choice(words := tuple(sorted(item.words))), words)
    if isinstance(item, Int):
        usual = MAX_SEATS if "seat" in get_args(hint) else MOST_MEMBERS
        members = list(item.enum or range(usual))
        if 0 <= min(members) <= max(members) < MOST_MEMBERS:
            return Flags(item, tuple(range(max(members) + 1)))
    raise BadInput(
        f"{place}: a set holds up to {MOST_MEMBERS} words, or numbers from 0 to "
        f"{MOST_MEMBERS - 1}. For more, use a pile, or a wb.array of True and False."
    )


_PLAIN: dict[Any, Shape] = {int: Int(), bool: Bool(), float: Float(), Move: MoveShape()}


def words_in(hint: Any) -> tuple[str, ...]:
    """The words of a `Literal`; otherwise none."""
    are_words = get_origin(hint) is Literal and all(type(word) is str for word in get_args(hint))
    return get_args(hint) if are_words else ()


def _single(hint: Any, place: str) -> Shape:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated and isinstance(shape := inner[1], Shape):
        return shape
    if origin is Callable:
        return Entry(gives_float=inner[1] is float)
    if origin in (Union, UnionType) and len(inner) == 2 and NoneType in inner:
        item = _single(inner[inner[0] is NoneType], place)
        if isinstance(item, Int | Bool | Choice):
            return Maybe(item)
    if words := words_in(hint):
        return Choice(words)
    if hint in _PLAIN:
        return _PLAIN[hint]
    if inspect.isclass(hint) and issubclass(hint, IntEnum):
        return Int(8 if all(-128 <= member < 128 for member in hint) else 32, hint)
    if is_record_class(hint):
        return struct_of(hint)
    raise BadInput(
        f"{place} is a {getattr(hint, '__name__', hint)}, which a state cannot hold. Use int, "
        'bool, float, an IntEnum, words such as Literal["day", "night"], a wb.Record, or a list, '
        "set, dict or Counter of those. All but a float or a record may also be `| None`."
    )


def is_record_class(value: object) -> bool:
    return inspect.isclass(value) and getattr(value, "_is_record", False)
