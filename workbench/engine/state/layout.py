"""The fixed-size shapes of data that rules work on, derived from annotated classes."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from workbench.engine.errors import BadInput, unknown
from workbench.engine.state.moves import Move

T = TypeVar("T")
SeenBy = Literal["all", "owner", "team", "nobody"]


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
    """One of a rule's few words, stored as its position."""

    words: tuple[str, ...]
    dtype = np.dtype("i4")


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


MOVES = Pile(MoveShape(), 4096)
"""The shape of a `Moves` list. A larger choice is better made in several small moves."""

Int8 = Annotated[int, Int(8)]
Int16 = Annotated[int, Int(16)]
Int64 = Annotated[int, Int(64)]


@dataclass(frozen=True)
class Declared:
    """What stands to the right of a field's annotation."""

    sizes: tuple[int, ...] = ()
    default: Any = 0
    grows: bool = False
    help: str = ""
    share: bool = False
    seen_by: SeenBy = "all"
    values: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.seen_by not in get_args(SeenBy):
            raise unknown("`seen_by`", self.seen_by, get_args(SeenBy))


def array(
    *sizes: int,
    fill: float = 0,
    help: str = "",
    seen_by: SeenBy = "all",
    values: Iterable[int] = (),
) -> Any:
    """Declare a list of fixed length, or of lists: `board: list[list[int]] = array(3, 3)`."""
    return Declared(sizes, fill, help=help, seen_by=seen_by, values=tuple(values))


def pile(*sizes: int, seen_by: SeenBy = "all") -> Any:
    """Declare a list that starts empty and holds up to the last size: `hands = pile(4, 13)`."""
    return Declared(sizes, grows=True, seen_by=seen_by)


def secret(default: int = 0, *, seen_by: SeenBy = "nobody", values: Iterable[int] = ()) -> Any:
    """Declare one hidden value: `prize: int = secret(values=range(1, 4))`."""
    return Declared(default=default, seen_by=seen_by, values=tuple(values))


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
            given = getattr(cls, name, 0)
            declared = given if isinstance(given, Declared) else Declared(default=given)
            shape = _shape(hint, declared.sizes, declared.grows, f"{cls.__name__}.{name}")
            if not isinstance(declared.default, int | float | Move):
                raise BadInput(f"{cls.__name__}.{name} must start as a number, True or False.")
            if declared.default != declared.default and not isinstance(shape, Float):
                raise BadInput(f"{cls.__name__}.{name} is a metric, so annotate it as a float.")
            told = declared.help, declared.share, declared.seen_by, declared.values
            fields.append(Field(name, shape, declared.default, *told))
    return Struct(cls, tuple(fields))


def _shape(hint: Any, sizes: tuple[int, ...], grows: bool, place: str) -> Shape:
    if get_origin(hint) is list:
        if not sizes:
            raise BadInput(
                f"{place} is a list with no size. Write `= wb.array(N)` for a fixed length, or "
                "`= wb.pile(N)` for one that holds up to N, with one size for each `list[`."
            )
        if type(sizes[0]) is not int or sizes[0] < 1:
            raise BadInput(f"{place} has the size {sizes[0]!r}; sizes are whole numbers from 1.")
        item = _shape(get_args(hint)[0], sizes[1:], grows, place)
        if not grows or len(sizes) > 1:
            return Array(item, sizes[0])
        if isinstance(item, Struct):
            raise BadInput(f"{place}: a pile holds numbers or moves. For records use wb.array.")
        return Pile(item, sizes[0])
    if sizes:
        raise BadInput(f"{place} has more sizes than lists. Annotate it as, say, `list[int]`.")
    return _single(hint, place)


_PLAIN: dict[Any, Shape] = {int: Int(), bool: Bool(), float: Float(), Move: MoveShape()}


def _single(hint: Any, place: str) -> Shape:
    if get_origin(hint) is Annotated and isinstance(shape := get_args(hint)[1], Shape):
        return shape
    if get_origin(hint) is Callable:
        return Entry(gives_float=get_args(hint)[1] is float)
    if hint in _PLAIN:
        return _PLAIN[hint]
    if inspect.isclass(hint) and issubclass(hint, IntEnum):
        return Int(8 if all(-128 <= member < 128 for member in hint) else 32, hint)
    if is_record_class(hint):
        return struct_of(hint)
    raise BadInput(
        f"{place} is a {getattr(hint, '__name__', hint)}, which a state cannot hold. Use int, "
        "bool, float, an IntEnum (in place of text), a wb.Record, or a list of one of these."
    )


def is_record_class(value: object) -> bool:
    return inspect.isclass(value) and getattr(value, "_is_record", False)
