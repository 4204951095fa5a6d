"""Attributes, indexing, loops and comparisons on records and lists in compiled code."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_getattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)

from workbench.engine.code.digest import methods_of
from workbench.engine.errors import unknown
from workbench.engine.native import arithmetic, list_methods, memory
from workbench.engine.native.functions import Function, draft_of, emit_call
from workbench.engine.native.memory import I64
from workbench.engine.native.types import (
    ChoiceType,
    ListIterator,
    ListType,
    Place,
    RecordType,
    type_of,
    unless_none,
    widened,
)


def typing_of(operation: Any) -> Callable[[Callable[..., Any]], None]:
    """Register a function from argument types to a signature, or to None if they are not ours."""

    def register(resolve: Callable[..., Any]) -> None:
        def generic(_self: Any, arguments: Any, keywords: Any) -> Any:
            fits = not keywords and len(arguments) == resolve.__code__.co_argcount
            return resolve(*arguments) if fits else None

        members = {"generic": generic, "prefer_literal": True}
        infer_global(operation)(type("Template", (AbstractTemplate,), members))

    return register


def _is_index(given: Any) -> bool:
    return widened(unless_none(given)) in (types.int64, types.boolean)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Place

    def generic_resolve(self, owner: Place, name: str) -> Any:
        methods: Any
        if isinstance(owner, ListType):
            methods = list_methods.OF_A_PILE if owner.grows else list_methods.OF_ANY_LIST
        elif name in owner.shape.by_name:
            return type_of(owner.shape.by_name[name].shape, owner.frozen)
        else:
            methods = methods_of(owner.shape.cls)
        return Function(methods[name], owner) if name in methods else None


@lower_getattr_generic(Place)
def _attribute(context: Any, builder: Any, owner: Place, base: Any, name: str) -> Any:
    if not isinstance(owner, RecordType) or name not in owner.shape.by_name:
        return base
    address = memory.field_address(builder, owner, base, name)
    return memory.load(context, builder, owner.shape.by_name[name].shape, address, owner.frozen)


@typing_of(len)
def _type_len(items: Any) -> Any:
    return signature(types.int64, items) if isinstance(items, ListType) else None


@lower_builtin(len, ListType)
def _len(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return memory.length(context, builder, call.args[0], values[0])


@typing_of(operator.getitem)
def _type_getitem(items: Any, index: Any) -> Any:
    if isinstance(items, ListType) and _is_index(index):
        return signature(items.item_type, items, types.int64)
    return None


@lower_builtin(operator.getitem, ListType, types.Integer)
def _getitem(context: Any, builder: Any, call: Any, values: Any) -> Any:
    items = call.args[0]
    address = memory.checked_address(context, builder, items, *values)
    return memory.load(context, builder, items.shape.item, address, items.frozen)


@typing_of(operator.setitem)
def _type_setitem(items: Any, index: Any, value: Any) -> Any:
    if not (isinstance(items, ListType) and _is_index(index)):
        return None
    memory.check_storable(items.shape.item, value, items.frozen)
    return signature(types.none, items, types.int64, widened(value))


@lower_builtin(operator.setitem, ListType, types.Integer, types.Any)
def _setitem(context: Any, builder: Any, call: Any, values: Any) -> Any:
    items, _, given = call.args
    address = memory.checked_address(context, builder, items, values[0], values[1])
    memory.store(context, builder, items.shape.item, address, values[2], given)
    return context.get_dummy_value()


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

    def generic(_self: Any, arguments: Any, keywords: Any) -> Any:
        wanted = (first, *others)
        if keywords or len(arguments) != len(wanted):
            return None
        if not all(isinstance(each, cls) for each, cls in zip(arguments, wanted, strict=True)):
            return None
        given = tuple(map(widened, arguments))
        return signature(draft_of(function, given).gives, *given)

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return emit_call(context, builder, function, call.args, values)

    infer_global(operation)(type("Template", (AbstractTemplate,), {"generic": generic}))
    lower_builtin(operation, first, *others)(emit)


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
_by_function(operator.getitem, list_methods.get_slice, types.SliceType)
_by_function(operator.setitem, list_methods.set_slice, types.SliceType, types.Type)
_by_function(operator.not_, list_methods.is_empty)
_by_function(bool, list_methods.is_not_empty)
_by_function(any, list_methods.any_of)
_by_function(all, list_methods.all_of)
_by_function(sum, arithmetic.total)
_by_function(max, list_methods.largest)
_by_function(min, list_methods.smallest)


def _compare_choices(operation: Any, symbol: str) -> None:
    @typing_of(operation)
    def _type(choice: Any, word: Any) -> Any:
        if not (isinstance(choice, ChoiceType) and isinstance(word, types.StringLiteral)):
            return None
        if word.literal_value not in choice.words:
            raise TypingError(str(unknown("choice", word.literal_value, choice.words)))
        return signature(types.boolean, choice, word)

    @lower_builtin(operation, ChoiceType, types.StringLiteral)
    def _emit(_context: Any, builder: Any, call: Any, values: Any) -> Any:
        position = call.args[0].words.index(call.args[1].literal_value)
        return builder.icmp_signed(symbol, values[0], values[0].type(position))


_compare_choices(operator.eq, "==")
_compare_choices(operator.ne, "!=")
