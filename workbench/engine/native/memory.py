"""Emitting checked loads and stores.

A failed check only returns an error status. The engine then plays that game again, interpreted,
where the same mistake raises with a real traceback.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError

from workbench.engine.errors import unknown
from workbench.engine.native.types import (
    LLVM_VECTOR,
    MOVE,
    ListType,
    RecordType,
    is_text,
    type_of,
    unless_none,
    widened,
)
from workbench.engine.state import layout
from workbench.engine.state.layout import Shape

I8, I16, I64 = ir.IntType(8), ir.IntType(16), ir.IntType(64)


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_exc(builder)


def _stored_as(shape: Shape) -> Any:
    if isinstance(shape, layout.Float):
        return ir.DoubleType()
    if isinstance(shape, layout.VectorShape):
        return LLVM_VECTOR
    if isinstance(shape, layout.Pointer | layout.Entry):
        return cgutils.voidptr_t
    return ir.IntType(shape.dtype.itemsize * 8)


def apart(builder: Any, access: Any, shape: Shape, field: str = "") -> Any:
    """Tell LLVM that this load or store is of no other field, so it may keep those in registers.

    The learner reads whole states as lists of 64-bit numbers, so such lists promise nothing.
    """
    if field or shape.dtype.itemsize < I64.width // 8 or isinstance(shape, layout.MoveShape):
        add = builder.module.add_metadata
        kind = add([field or f"{shape.dtype.itemsize} bytes", add(["workbench"]), I64(0)])
        access.set_metadata("tbaa", add([kind, kind, I64(0)]))
    return access


def load(
    context: Any, builder: Any, shape: Shape, address: Any, frozen: bool, field: str = ""
) -> Any:
    if isinstance(shape, layout.CONTAINERS):
        return address
    pointer = builder.bitcast(address, _stored_as(shape).as_pointer())
    value = apart(builder, builder.load(pointer, align=shape.dtype.alignment), shape, field)
    if frozen:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return _opened(context, builder, shape, value)


def _opened(context: Any, builder: Any, shape: Shape, value: Any) -> Any:
    match shape:
        case layout.Maybe(item):
            maybe = context.make_helper(builder, type_of(shape))
            maybe.valid = builder.icmp_signed("!=", value, value.type(shape.nothing))
            maybe.data = _opened(context, builder, item, value)
            return maybe._getvalue()
        case layout.Int():
            return builder.sext(value, I64)
        case layout.Bool():
            return builder.icmp_unsigned("!=", value, I8(0))
        case layout.MoveShape():
            parts = [builder.trunc(builder.lshr(value, I64(16 * n)), I16) for n in range(4)]
            return context.make_tuple(builder, MOVE, [builder.sext(part, I64) for part in parts])
    return value


def check_storable(shape: Shape, given: Any) -> None:
    may_be_none, given = isinstance(given, types.Optional), unless_none(given)
    whole = widened(given) in (types.int64, types.boolean)
    match shape:
        case layout.Maybe(item):
            return None if given == types.none else check_storable(item, given)
        case layout.Choice(words):
            check_word(words, given)
            fits = is_text(given)
        case layout.Int():
            fits = whole
        case layout.Bool():  # None is a "no" when interpreted, and would be an error here
            fits = whole and not may_be_none
        case layout.Float():
            fits = whole or isinstance(given, types.Float)
        case layout.MoveShape():
            fits = isinstance(given, types.BaseNamedTuple) and len(given) == len(MOVE)
        case _:
            fits = given == type_of(shape)
    if not fits:
        is_fraction = isinstance(given, types.Float)
        what = "a fraction" if is_fraction else "text" if is_text(given) else "such a value"
        raise TypingError(f"{what} does not fit this field" + "; use // or int()" * is_fraction)
    return None


def check_word(words: tuple[str, ...], given: Any) -> None:
    if isinstance(given, types.StringLiteral) and given.literal_value not in words:
        raise TypingError(str(unknown("choice", given.literal_value, words)))


def store(
    context: Any, builder: Any, shape: Shape, address: Any, value: Any, given: Any, field: str = ""
) -> None:
    if isinstance(shape, layout.Maybe):
        _store_maybe(context, builder, shape, address, value, given, field)
        return
    value, given = context.cast(builder, value, given, unless_none(given)), unless_none(given)
    if isinstance(shape, layout.MoveShape):
        stored = I64(0)
        for position, part_type in enumerate(given):
            check_storable(layout.Int(), part_type)
            part = builder.extract_value(value, position)
            part = context.cast(builder, part, part_type, types.int64)
            bits = builder.zext(_narrowed(context, builder, part, I16), I64)
            stored = builder.or_(stored, builder.shl(bits, I64(16 * position)))
    else:
        stored = context.cast(builder, value, given, type_of(shape))
        if isinstance(shape, layout.Int):
            stored = _narrowed(context, builder, stored, _stored_as(shape))
        elif isinstance(shape, layout.Bool):
            stored = builder.zext(stored, I8)
    pointer = builder.bitcast(address, stored.type.as_pointer())
    apart(builder, builder.store(stored, pointer, align=shape.dtype.alignment), shape, field)


def _store_maybe(
    context: Any, builder: Any, shape: Any, address: Any, value: Any, given: Any, field: str
) -> None:
    nothing = _stored_as(shape)(shape.nothing)
    pointer = builder.bitcast(address, nothing.type.as_pointer())
    builder.store(nothing, pointer)
    if given != types.none:
        is_maybe = isinstance(given, types.Optional)
        is_set = context.make_helper(builder, given, value).valid if is_maybe else cgutils.true_bit
        with builder.if_then(is_set):
            store(context, builder, shape.item, address, value, given, field)
            fail_if(context, builder, builder.icmp_signed("==", builder.load(pointer), nothing))


def _narrowed(context: Any, builder: Any, value: Any, width: Any) -> Any:
    if width == I64:
        return value
    narrow = builder.trunc(value, width)
    fail_if(context, builder, builder.icmp_signed("!=", builder.sext(narrow, I64), value))
    return narrow


def field_address(builder: Any, record: RecordType, base: Any, name: str) -> Any:
    return builder.gep(base, [I64(record.shape.dtype.fields[name][1])], inbounds=True)


def count_shape(items: ListType) -> layout.Int:
    return layout.Int(items.shape.dtype["count"].itemsize * 8)


def count_name(items: ListType) -> str:
    return f"length of {items.shape.size}"


def length(context: Any, builder: Any, items: ListType, base: Any) -> Any:
    if not items.grows:
        return I64(items.shape.size)
    return load(context, builder, count_shape(items), base, items.frozen, count_name(items))


def item_address(builder: Any, items: ListType, base: Any, index: Any) -> Any:
    first = items.shape.dtype.fields["items"][1] if items.grows else 0
    offset = builder.mul(index, I64(items.shape.item.dtype.itemsize), flags=["nsw"])
    return builder.gep(builder.gep(base, [I64(first)], inbounds=True), [offset], inbounds=True)


def checked_address(context: Any, builder: Any, items: ListType, base: Any, index: Any) -> Any:
    """Python's indexing, negative numbers included, at one comparison for an ordinary index."""
    size, before = length(context, builder, items, base), builder.block
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, size)):
        wrapped = builder.add(index, size)
        fail_if(context, builder, builder.icmp_unsigned(">=", wrapped, size))
        after_wrap = builder.block
    position = builder.phi(I64)
    position.add_incoming(index, before)
    position.add_incoming(wrapped, after_wrap)
    return item_address(builder, items, base, position)


def load_bits(builder: Any, shape: layout.Flags, address: Any) -> Any:
    loaded = builder.load(builder.bitcast(address, _stored_as(shape).as_pointer()))
    return builder.zext(apart(builder, loaded, shape, "a set"), I64)


def store_bits(builder: Any, shape: layout.Flags, address: Any, bits: Any) -> None:
    narrow = builder.trunc(bits, _stored_as(shape))
    stored = builder.store(narrow, builder.bitcast(address, narrow.type.as_pointer()))
    apart(builder, stored, shape, "a set")


def on_stack(builder: Any, shape: Shape) -> Any:
    words = ir.ArrayType(I64, -(-shape.dtype.itemsize // 8))
    with builder.goto_entry_block():
        return builder.bitcast(builder.alloca(words), cgutils.voidptr_t)


def copy_bytes(builder: Any, shape: Shape, target: Any, source: Any) -> None:
    cgutils.raw_memmove(builder, target, source, I64(shape.dtype.itemsize), 1)
