"""The compiled form of each function in `engine.primitives`."""

import ctypes
import operator
from functools import partial
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing import signature

from workbench.engine.native import arithmetic, exact, list_methods, memory, storing
from workbench.engine.native.functions import STACK_USERS
from workbench.engine.native.memory import I64
from workbench.engine.native.operations import Plan, call_of, compiles, require
from workbench.engine.native.types import (
    ListType,
    Place,
    RecordType,
    type_of,
    unless_none,
    widened,
)
from workbench.engine.state import layout, primitives

MOST_SCRATCH_BYTES = 200_000
"""Scratch lives on the thread's stack, which can be as small as half a megabyte."""


def _scratch(primitive: Any, container: Any, item: layout.Shape) -> None:
    STACK_USERS.add(primitive)

    @compiles(primitive)
    def _plan(size: Any) -> Plan:
        require(isinstance(size, types.IntegerLiteral), "a scratch list's size must be a constant")
        require(0 < size.literal_value * 8 <= MOST_SCRATCH_BYTES, "too large for a scratch list")
        shape = container(item, size.literal_value)

        def emit(_context: Any, builder: Any, _size: Any) -> Any:
            address = memory.on_stack(builder, shape)
            zeroed = 8 if container is layout.Pile else shape.dtype.itemsize
            cgutils.memset(builder, address, I64(zeroed), 0)
            return address

        return signature(type_of(shape), size), emit


_scratch(primitives.ints, layout.Array, layout.Int(64))
_scratch(primitives.floats, layout.Array, layout.Float())
_scratch(primitives.empty_list, layout.Pile, layout.Int(64))
STACK_USERS.add(primitives.copy_of)


@compiles(primitives.copy_of)
def _copy_of(original: Any) -> Plan:
    require(isinstance(original, Place), "wb.copy_of copies a record or one of its lists")
    require(original.shape.dtype.itemsize <= MOST_SCRATCH_BYTES, "too large to copy")

    def emit(_context: Any, builder: Any, source: Any) -> Any:
        address = memory.on_stack(builder, original.shape)
        memory.copy_bytes(builder, original.shape, address, source)
        return address

    return signature(type_of(original.shape), original), emit


@compiles(primitives.copy_into)
def _copy_into(target: Any, source: Any) -> Plan:
    require(isinstance(target, Place), "wb.copy_into fills a record, or one of its lists")
    store = storing.plan(target.shape, source, target.frozen)
    return signature(types.none, target, source), store


@compiles(list_methods.swap)
def _swap(items: Any, _one: Any, _other: Any) -> Plan:
    if not isinstance(items, ListType):
        return call_of(list_methods.swap, (items, types.int64, types.int64))
    require(not items.frozen, "the rules cannot be changed during a game")

    def emit(_context: Any, builder: Any, base: Any, *indexes: Any) -> None:
        one, other = (memory.item_address(builder, items, base, index) for index in indexes)
        spare = memory.on_stack(builder, items.shape.item)
        for target, source in ((spare, one), (one, other), (other, spare)):
            memory.copy_bytes(builder, items.shape.item, target, source)

    return signature(types.none, items, types.int64, types.int64), emit


@compiles(primitives.reset)
def _reset(record: Any) -> Plan:
    require(isinstance(record, RecordType) and not record.frozen, "wb.reset takes a record")

    return signature(types.none, record), partial(storing.reset, record)


@compiles(primitives.fill)
def _fill(items: Any, value: Any) -> Plan:
    require(isinstance(items, ListType), "wb.fill takes one of a record's lists")
    shape = items.shape
    while isinstance(shape, layout.Array) and type(shape.item) is layout.Array:
        shape = layout.Array(shape.item.item, shape.size * shape.item.size)
    call, emit = call_of(list_methods.fill, (type_of(shape, items.frozen), widened(value)))
    return signature(types.none, items, call.args[1]), emit


@compiles(primitives.resize)
def _resize(items: Any, _length: Any) -> Plan:
    require(not items.frozen, "the rules cannot be changed during a game")

    def emit(context: Any, builder: Any, base: Any, length: Any) -> None:
        wrong = builder.icmp_unsigned(">" if items.grows else "!=", length, I64(items.shape.size))
        memory.fail_if(context, builder, wrong)
        if items.grows:
            count, name = memory.count_shape(items), memory.count_name(items)
            memory.store(context, builder, count, base, length, types.int64, name)

    return signature(types.none, items, types.int64), emit


@compiles(list_methods.surely)
def _surely(value: Any) -> Plan:
    require(value != types.none, "this is always None")
    return signature(
        unless_none(value), unless_none(value)
    ), lambda context, builder, kept: impl_ret_borrowed(context, builder, unless_none(value), kept)


@compiles(arithmetic.added)
def _added(so_far: Any, lost: Any, item: Any) -> Plan:
    """Whole numbers lose nothing to rounding, so for them it is one checked addition."""
    given = widened(so_far), widened(lost), widened(item)
    if not all(each in (types.int64, types.boolean) for each in given):
        return call_of(arithmetic.added, given)
    pair = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, first: Any, kept: Any, second: Any) -> Any:
        result = exact.checked(context, builder, operator.add, first, second)
        return context.make_tuple(builder, pair, [result, kept])

    return signature(pair, types.int64, types.int64, types.int64), emit


@compiles(primitives.count_bits)
def _count_bits(number: Any) -> Plan:
    def emit(_context: Any, builder: Any, bits: Any) -> Any:
        is_negative = builder.icmp_signed("<", bits, I64(0))
        return builder.ctpop(builder.select(is_negative, builder.neg(bits), bits))

    require(widened(number) in (types.int64, types.boolean), "wb.count_bits takes a whole number")
    return signature(types.int64, types.int64), emit


# Each thread's marks are found through Python's thread-local storage, which needs no GIL.
_new_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_MARKS_KEY = ctypes.c_void_p(_new_key())
ctypes.pythonapi.PyThread_tss_create(_MARKS_KEY)
llvm.add_symbol("workbench_marks_key", _MARKS_KEY.value)
llvm.add_symbol(
    "workbench_marks", ctypes.cast(ctypes.pythonapi.PyThread_tss_get, ctypes.c_void_p).value
)


def share_marks() -> None:
    """Let this thread's next call of machine code write to `primitives.marks`."""
    noted = primitives.marks.get()
    ctypes.pythonapi.PyThread_tss_set(
        _MARKS_KEY, noted and ctypes.byref(ctypes.c_char.from_buffer(noted))
    )


@compiles(primitives.mark)
def _mark(_slot: Any) -> Plan:
    def emit(_context: Any, builder: Any, slot: Any) -> None:
        module, address = builder.module, cgutils.voidptr_t
        key = module.globals.get("workbench_marks_key")
        key = key or ir.GlobalVariable(module, memory.I8, "workbench_marks_key")
        look_up = cgutils.get_or_insert_function(
            module, ir.FunctionType(address, [address]), "workbench_marks"
        )
        look_up.attributes.add("readnone")  # so that a loop asks only once
        look_up.attributes.add("nounwind")
        noted = builder.call(look_up, [key])
        with builder.if_then(cgutils.is_not_null(builder, noted)):
            builder.store(memory.I8(1), builder.gep(noted, [slot]))

    return signature(types.none, types.int64), emit


@compiles(primitives.scramble)
def _scramble(_key: Any, _counter: Any) -> Plan:
    def emit(_context: Any, builder: Any, key: Any, counter: Any) -> Any:
        def folded(bits: Any, shift: int) -> Any:
            return builder.xor(bits, builder.lshr(bits, I64(shift)))

        bits = builder.add(key, builder.mul(counter, I64(primitives.GOLDEN)))
        bits = builder.mul(folded(bits, 30), I64(primitives.MIX_1))
        bits = builder.mul(folded(bits, 27), I64(primitives.MIX_2))
        return builder.lshr(folded(bits, 31), I64(1))

    return signature(types.int64, types.int64, types.int64), emit
