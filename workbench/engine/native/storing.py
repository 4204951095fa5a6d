"""Assignment in compiled code. A list, a set, a dict or a record is copied into its place."""

import inspect
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.typing import signature

from workbench.engine.native import dict_methods, list_methods, memory, sets
from workbench.engine.native.functions import PRIMITIVES
from workbench.engine.native.memory import I64
from workbench.engine.native.operations import call_of, require
from workbench.engine.native.types import Native, Place, RecordType, as_pointer, type_of, widened
from workbench.engine.state import layout
from workbench.engine.state.layout import Shape, struct_of
from workbench.engine.state.packing import pack
from workbench.engine.state.records import Record

Store = Callable[[Any, Any, Any, Any], Any]
"""Takes the context, the builder, the address and the value."""


def plan(shape: Shape, given: Any, frozen: bool, field: str = "") -> Store:
    """How to store a value of this type. Raises a TypingError if it does not fit."""
    require(not frozen, "the rules cannot be changed during a game")
    if not isinstance(shape, layout.CONTAINERS):
        memory.check_storable(shape, given)
        return lambda context, builder, address, value: memory.store(
            context, builder, shape, address, value, given, field
        )
    if isinstance(given, Place) and _is_alike(given.shape, shape):
        return lambda _context, builder, *at: memory.copy_bytes(builder, shape, *at)
    is_many = isinstance(given, types.IterableType | types.BaseTuple)
    require(is_many and not isinstance(shape, layout.Struct), "this does not fit the field")
    if isinstance(shape, layout.Flags):
        return lambda context, builder, address, value: sets.store(
            context, builder, shape, address, sets.bits_of(context, builder, shape, given, value)
        )
    if isinstance(shape, layout.Keyed):
        return _into_dict(shape, given)
    refill = _emptied if given == types.Tuple(()) else list_methods.refill
    return call_of(refill, (type_of(shape), widened(given)))[1]


def _is_alike(one: Any, other: Any) -> bool:
    """A game has its own subclass of each record, so a record's class does not count."""
    if isinstance(one, layout.Struct) and isinstance(other, layout.Struct):
        return one.dtype == other.dtype and all(
            _is_alike(a.shape, b.shape) for a, b in zip(one.fields, other.fields, strict=True)
        )
    if type(one) is type(other) and isinstance(one, layout.Array | layout.Pile):
        sizes = [getattr(each, "keys", each.size) for each in (one, other)]
        return sizes[0] == sizes[1] and _is_alike(one.item, other.item)
    return bool(one == other)


def _emptied(items: Any, _nothing: Any) -> None:
    items.clear()


def _recounted(table: Any, counts: Any) -> None:
    table.clear()
    table.update(counts)


def _into_dict(shape: layout.Keyed, given: Any) -> Store:
    """`{key: value, ...}` has become a tuple of pairs."""
    table, methods = type_of(shape), dict_methods.for_shape(shape)
    if shape.counts and isinstance(given, Place):
        return call_of(_recounted, (table, given))[1]
    is_written = isinstance(given, types.BaseTuple) and not isinstance(
        shape.item, layout.CONTAINERS
    )
    if not (is_written and (shape.counts or len(given) == shape.size)):
        raise TypingError("a dict takes `{key: number}` for every key; or set one key at a time")
    setters = [call_of(methods["setitem"], (table, *map(widened, pair))) for pair in given]

    def store(context: Any, builder: Any, address: Any, pairs: Any) -> None:
        cgutils.memset(builder, address, I64(shape.dtype.itemsize), 0)
        for at, (call, emit) in enumerate(setters):
            parts = cgutils.unpack_tuple(builder, builder.extract_value(pairs, at))
            kinds = zip(parts, given[at], call.args[1:], strict=True)
            emit(context, builder, address, *(context.cast(builder, *each) for each in kinds))

    return store


def reset(record: RecordType, context: Any, builder: Any, address: Any) -> None:
    blank = pack(record.shape, record.shape.cls()).tobytes()
    if any(blank):
        source = context.insert_const_bytes(builder.module, blank, f".blank.{record.name}")
        memory.copy_bytes(builder, record.shape, address, source)
    else:
        cgutils.memset(builder, address, I64(len(blank)), 0)


@as_pointer
class RecordMaker(Native):
    """`Unit(hp=3)`: a new record, which lasts until the function that makes it returns."""

    def __init__(self, made: RecordType, names: tuple[str, ...] = ()) -> None:
        self.made, self.names = made, names
        super().__init__(f"new_{made}{names}")

    @staticmethod
    def of(record: type) -> "RecordMaker":
        return RecordMaker(type_of(struct_of(record)))

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        # The call is emitted by its receiver, which must know the fields that it was given.
        fields, given = self.made.shape.by_name, dict(kws)
        require(not args and given.keys() <= fields.keys(), "give a record its fields by name")
        for name, kind in given.items():
            plan(fields[name].shape, widened(kind), frozen=False)
        named = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in given]
        call = signature(self.made, *map(widened, given.values()))
        return call.replace(recvr=RecordMaker(self.made, (*given,)), pysig=inspect.Signature(named))

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        address = memory.on_stack(builder, self.made.shape)
        reset(self.made, context, builder, address)
        for name, given, value in zip(self.names, call.args, values, strict=True):
            place = memory.field_address(builder, self.made, address, name)
            store = plan(self.made.shape.by_name[name].shape, given, frozen=False, field=name)
            store(context, builder, place, value)
        return address


PRIMITIVES[Record] = RecordMaker
