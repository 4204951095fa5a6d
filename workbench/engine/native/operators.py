"""Attributes, indexing, loops and comparisons on records and lists in compiled code."""

import operator
from functools import cache
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_getattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import AttributeTemplate, infer_getattr

from workbench.engine.code.digest import methods_of
from workbench.engine.native import arithmetic, dict_methods, list_methods, memory, sets, storing
from workbench.engine.native.functions import Function
from workbench.engine.native.memory import I64
from workbench.engine.native.operations import Plan, call_of, defines
from workbench.engine.native.types import (
    DictType,
    ListIterator,
    ListType,
    Place,
    RecordType,
    SetType,
    type_of,
    unless_none,
    widened,
)
from workbench.engine.state.layout import Struct


def _is_index(given: Any) -> bool:
    return widened(unless_none(given)) in (types.int64, types.boolean)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Place

    def generic_resolve(self, owner: Place, name: str) -> Any:
        methods: Any
        if isinstance(owner, SetType):
            return sets.method(owner, name)
        if isinstance(owner, DictType):
            methods = dict_methods.for_shape(owner.shape)
        elif isinstance(owner, ListType):
            methods = list_methods.OF_A_PILE if owner.grows else list_methods.OF_ANY_LIST
        elif name in owner.shape.by_name:
            return type_of(owner.shape.by_name[name].shape, owner.frozen)
        else:
            methods = methods_of(owner.shape.cls)
        return Function(_for_items(methods[name], owner), owner) if name in methods else None


def _for_items(function: Any, owner: Any) -> Any:
    holds_places = isinstance(getattr(owner, "item_type", None), Place)
    return list_methods.FOR_RECORDS.get(function, function) if holds_places else function


@lower_getattr_generic(Place)
def _attribute(context: Any, builder: Any, owner: Place, base: Any, name: str) -> Any:
    if not isinstance(owner, RecordType) or name not in owner.shape.by_name:
        return base
    address = memory.field_address(builder, owner, base, name)
    return memory.load(
        context, builder, owner.shape.by_name[name].shape, address, owner.frozen, name
    )


@defines(len, ListType)
def _len(items: ListType) -> Plan:
    return types.int64(items), lambda context, builder, base: memory.length(
        context, builder, items, base
    )


@defines(operator.getitem, ListType, types.Type)
def _getitem(items: ListType, index: Any) -> Plan | None:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        address = memory.checked_address(context, builder, items, *values)
        return memory.load(context, builder, items.shape.item, address, items.frozen)

    if isinstance(index, types.SliceType):
        return call_of(list_methods.get_slice, (items, index))
    return (signature(items.item_type, items, types.int64), emit) if _is_index(index) else None


@defines(operator.setitem, ListType, types.Type, types.Type)
def _setitem(items: ListType, index: Any, given: Any) -> Plan | None:
    if isinstance(index, types.SliceType):
        return call_of(_for_items(list_methods.set_slice, items), (items, index, widened(given)))
    store = storing.plan(items.shape.item, widened(given), items.frozen)

    def emit(context: Any, builder: Any, base: Any, at: Any, value: Any) -> None:
        store(context, builder, memory.checked_address(context, builder, items, base, at), value)

    return (types.none(items, types.int64, widened(given)), emit) if _is_index(index) else None


@lower_builtin("getiter", ListType)
def _iterate(context: Any, builder: Any, call: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, call.return_type)
    iterator.items, iterator.index = values[0], cgutils.alloca_once_value(builder, I64(0))
    return iterator._getvalue()


@lower_builtin("iternext", ListIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    iterator, items = context.make_helper(builder, call.args[0], values[0]), call.args[0].items
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, memory.length(context, builder, items, iterator.items))
    result.set_valid(more)
    with builder.if_then(more):
        address = memory.item_address(builder, items, iterator.items, index)
        result.yield_(memory.load(context, builder, items.shape.item, address, items.frozen))
        builder.store(cgutils.increment_index(builder, index), iterator.index)


def _by_function(operation: Any, function: Any, *others: Any, first: Any = ListType) -> None:
    """Carry out an operation on one of our lists, and arguments of the `others` classes."""
    defines(operation, first, *others)(lambda *given: call_of(function, (*map(widened, given),)))


_by_function(operator.contains, list_methods.contains, types.Type)
_by_function(operator.eq, list_methods.equal, ListType)
_by_function(operator.ne, list_methods.unequal, ListType)
_by_function(operator.eq, list_methods.equal, types.List)
_by_function(operator.ne, list_methods.unequal, types.List)
_by_function(operator.add, list_methods.joined, ListType)
_by_function(operator.add, list_methods.joined, types.List)
_by_function(operator.add, list_methods.joined, ListType, first=types.List)
_by_function(operator.iadd, list_methods.extended, types.Type)
_by_function(operator.delitem, list_methods.delete, types.Integer)
_by_function(operator.not_, list_methods.is_empty)
_by_function(bool, list_methods.is_not_empty)
_by_function(any, list_methods.any_of)
_by_function(all, list_methods.all_of)
_by_function(sum, arithmetic.total)
_by_function(max, list_methods.largest)
_by_function(min, list_methods.smallest)


@cache
def _equality(shape: Struct, unequal: bool) -> Any:
    """Written out as source, since compiled code cannot look a field up by its name."""
    tests = " and ".join(f"one.{name} == other.{name}" for name in shape.by_name) or "True"
    source = f"def equal(one, other): return {'not ' * unequal}({tests})"
    exec(compile(source, f"{__file__} (generated)", "exec"), names := {"__name__": __name__})
    return names["equal"]


for _operation in (operator.eq, operator.ne):
    defines(_operation, RecordType, RecordType)(
        lambda one, other, unequal=_operation is operator.ne: (
            call_of(_equality(one.shape, unequal), (one, other))
            if one.shape.by_name.keys() == other.shape.by_name.keys()
            else None
        )
    )
