"""Dicts and Counters in compiled code. `dict_methods.py` has what they do."""

import operator
from collections import Counter
from typing import Any

from numba.core import types
from numba.core.imputils import lower_builtin

from workbench.engine.native import dict_methods, memory, storing, words
from workbench.engine.native.functions import STACK_USERS
from workbench.engine.native.memory import I64
from workbench.engine.native.operations import Plan, call_of, compiles, defines, require
from workbench.engine.native.types import DictType, RecordType, type_of, widened
from workbench.engine.state.layout import Array, Keyed, struct_of


def _define(operation: Any, *others: Any) -> None:
    @defines(operation, DictType, *others)
    def _plan(table: DictType, *given: Any) -> Plan | None:
        function = dict_methods.for_shape(table.shape).get(operation.__name__)
        return function and call_of(function, (table, *map(widened, given)))


_operation: Any
for _operation in (len, bool, operator.not_):
    _define(_operation)
for _operation in (operator.getitem, operator.delitem, operator.contains):
    _define(_operation, types.Type)
for _operation in (operator.eq, operator.ne):
    _define(_operation, DictType)
_define(operator.setitem, types.Type, types.Type)


@lower_builtin("getiter", DictType)
def _iterate(context: Any, builder: Any, call: Any, values: Any) -> Any:
    listing, emit = call_of(dict_methods.for_shape(call.args[0].shape)["keys"], call.args)
    keys, kind = emit(context, builder, *values), listing.return_type
    iterator = context.get_function("getiter", call.return_type(kind))(builder, [keys])
    context.nrt.decref(builder, kind, keys)
    return iterator


@compiles(dict_methods.inside)
def _inside(table: DictType) -> Plan:
    shape = table.shape
    inner = Array(shape.item, shape.size) if isinstance(shape, Keyed) else shape
    return type_of(inner, table.frozen)(table), lambda _context, _builder, address: address


@compiles(dict_methods.slot_of)
def _slot_of(table: DictType, key: Any) -> Plan:
    keys, given = table.shape.keys, widened(key)
    require(words.is_key(keys, given), "this dict has other kinds of key")

    def emit(context: Any, builder: Any, _table: Any, value: Any) -> Any:
        slot = words.slot_of(context, builder, keys, given, value)
        return builder.select(builder.icmp_unsigned("<", slot, I64(len(keys))), slot, I64(-1))

    return types.int64(table, given), emit


@compiles(dict_methods.key_at)
def _key_at(table: DictType, _slot: Any) -> Plan:
    return table.key_type(table, types.int64), lambda _context, builder, _table, slot: words.key_in(
        builder, table.shape.keys, slot
    )


@compiles(dict_methods.times)
def _times(items: Any, item: Any) -> Plan:
    require(not isinstance(items, types.DictType), "a Counter takes a list, or another Counter")
    if isinstance(items, DictType):
        return call_of(dict_methods.for_shape(items.shape)["getitem"], (items, item))
    return types.int64(items, item), lambda *_: I64(1)


@compiles(Counter)
def _counter(items: Any = None) -> Plan:
    counts = struct_of(dict_methods.Counts)
    made, given = DictType(counts, frozen=False), () if items is None else (items,)
    update = given and call_of(dict_methods.for_shape(counts)["update"], (made, items))[1]

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        address = memory.on_stack(builder, counts)
        storing.reset(RecordType(counts, frozen=False), context, builder, address)
        if update:
            update(context, builder, address, *values)
        return address

    return made(*given), emit


STACK_USERS.add(Counter)
