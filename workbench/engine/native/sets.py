"""Sets in compiled code: a state's is a bit for each member, and so is one worked out from it."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin

from workbench.engine.native import arithmetic, memory, words
from workbench.engine.native.functions import emit_call
from workbench.engine.native.memory import I64
from workbench.engine.native.operations import Intrinsic, Plan, call_of, compiles, defines, require
from workbench.engine.native.types import AnySet, Bits, SetIterator, SetType, widened
from workbench.engine.state.layout import Flags

Combine = Callable[[Any, Any, Any], Any]
_COMBINING: dict[Any, Combine] = {
    operator.or_: lambda builder, one, other: builder.or_(one, other),
    operator.and_: lambda builder, one, other: builder.and_(one, other),
    operator.xor: lambda builder, one, other: builder.xor(one, other),
    operator.sub: lambda builder, one, other: builder.and_(one, builder.not_(other)),
}
_EITHER, _BOTH, _ONE_OF, _WITHOUT = _COMBINING.values()


def with_member(members: Any, member: Any) -> Any:
    """Compiled code has its own form of this."""
    return members | {member}


def _gathered(members: Any, values: Any) -> Any:
    for value in values:
        members = with_member(members, value)
    return members


def bits_of(context: Any, builder: Any, like: Flags, given: Any, value: Any) -> Any:
    """Any set or list as bits, numbered as those of `like` are."""
    own = Bits(like.item)
    if isinstance(given, AnySet) and Bits(given.shape.item) == own:
        if isinstance(given, Bits):
            return value
        return memory.load_bits(builder, given.shape, value)
    if isinstance(given, types.BaseTuple):
        bits = I64(0)
        for kind, member in zip(given, cgutils.unpack_tuple(builder, value), strict=True):
            bits = builder.or_(
                bits, _bit(context, builder, own.shape, kind, member, is_wanted=True)
            )
        return bits
    return emit_call(context, builder, _gathered, (own, given), (I64(0), value))


def store(context: Any, builder: Any, shape: Flags, address: Any, bits: Any) -> None:
    beyond = builder.and_(bits, I64(-1 << len(shape.keys) if len(shape.keys) < I64.width else 0))
    memory.fail_if(context, builder, builder.icmp_unsigned("!=", beyond, I64(0)))
    memory.store_bits(builder, shape, address, bits)


def _bit(
    context: Any, builder: Any, like: Flags, given: Any, member: Any, *, is_wanted: bool
) -> Any:
    """A member's bit. One that the set cannot hold has none, which is an error if it is wanted."""
    require(words.is_key(like.keys, given), "this set does not hold such values")
    slot = words.slot_of(context, builder, like.keys, given, member)
    is_outside = builder.icmp_unsigned(">=", slot, I64(I64.width))
    if is_wanted:
        memory.fail_if(context, builder, is_outside)
    return builder.select(is_outside, I64(0), builder.shl(I64(1), slot))


def _on_bits(gives: Any, given: tuple[Any, ...], work: Callable[..., Any]) -> Plan:
    """`work` takes the builder, and each argument as bits."""
    like = next(each.shape for each in given if isinstance(each, AnySet))

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        pairs = zip(given, values, strict=True)
        return work(builder, *(bits_of(context, builder, like, *pair) for pair in pairs))

    return gives(*given), emit


def _changing(members: SetType, given: Any, combine: Combine) -> Plan:
    require(not members.frozen, "the rules cannot be changed during a game")

    def emit(context: Any, builder: Any, address: Any, value: Any) -> Any:
        _, work = _on_bits(members, (members, given), combine)
        store(context, builder, members.shape, address, work(context, builder, address, value))
        return address

    return members(members, given), emit


def _is_zero(builder: Any, bits: Any) -> Any:
    return builder.icmp_unsigned("==", bits, I64(0))


def _is_within(builder: Any, one: Any, other: Any) -> Any:
    return _is_zero(builder, _WITHOUT(builder, one, other))


_TESTS: dict[Any, Combine] = {
    operator.eq: lambda builder, one, other: builder.icmp_unsigned("==", one, other),
    operator.ne: lambda builder, one, other: builder.icmp_unsigned("!=", one, other),
    operator.le: _is_within,
    operator.ge: lambda builder, one, other: _is_within(builder, other, one),
}


def _define_for_two(operation: Any, work: Combine) -> None:
    def plan(*given: Any) -> Plan:
        like = next(each.shape for each in given if isinstance(each, AnySet))
        return _on_bits(types.boolean if operation in _TESTS else Bits(like.item), given, work)

    for classes in ((AnySet, AnySet), (AnySet, types.Set), (types.Set, AnySet)):
        defines(operation, *classes)(plan)


for _operation, _work in (_COMBINING | _TESTS).items():
    _define_for_two(_operation, _work)
for _operation, _work in zip(
    (operator.ior, operator.iand, operator.ixor, operator.isub), _COMBINING.values(), strict=True
):
    for _other in (AnySet, types.Set):
        defines(_operation, SetType, _other)(lambda a, b, work=_work: _changing(a, b, work))

defines(sum, AnySet)(lambda members: call_of(arithmetic.total, (members,)))
defines(len, AnySet)(lambda s: _on_bits(types.int64, (s,), lambda b, bits: b.ctpop(bits)))
defines(operator.not_, AnySet)(lambda s: _on_bits(types.boolean, (s,), _is_zero))
defines(bool, AnySet)(
    lambda s: _on_bits(types.boolean, (s,), lambda b, bits: b.not_(_is_zero(b, bits)))
)


@defines(operator.contains, AnySet, types.Type)
def _contains(members: AnySet, given: Any) -> Plan | None:
    def emit(context: Any, builder: Any, value: Any, member: Any) -> Any:
        bit = _bit(context, builder, members.shape, widened(given), member, is_wanted=False)
        bits = bits_of(context, builder, members.shape, members, value)
        return builder.not_(_is_zero(builder, builder.and_(bits, bit)))

    fits = words.is_key(members.shape.keys, given)
    return (types.boolean(members, widened(given)), emit) if fits else None


@compiles(with_member)
def _with_member(members: Bits, given: Any) -> Plan:
    def emit(context: Any, builder: Any, bits: Any, member: Any) -> Any:
        return builder.or_(
            bits, _bit(context, builder, members.shape, given, member, is_wanted=True)
        )

    return members(members, given), emit


def _of_one(combine: Combine, *, must_be_there: bool = False) -> Callable[..., Plan]:
    def plan(members: SetType, member: Any) -> Plan:
        given, shape = widened(member), members.shape
        require(not members.frozen, "the rules cannot be changed during a game")
        require(words.is_key(shape.keys, given), "this set does not hold such values")

        def emit(context: Any, builder: Any, address: Any, value: Any) -> None:
            bit = _bit(context, builder, shape, given, value, is_wanted=combine is _EITHER)
            bits = bits_of(context, builder, shape, members, address)
            if must_be_there:
                memory.fail_if(context, builder, _is_zero(builder, builder.and_(bits, bit)))
            store(context, builder, shape, address, combine(builder, bits, bit))

        return types.none(members, given), emit

    return plan


def _clear(members: SetType) -> Plan:
    require(not members.frozen, "the rules cannot be changed during a game")
    return types.none(members), lambda context, builder, address: store(
        context, builder, members.shape, address, I64(0)
    )


_METHODS: dict[str, Callable[..., Plan]] = {
    "add": _of_one(_EITHER),
    "discard": _of_one(_WITHOUT),
    "remove": _of_one(_WITHOUT, must_be_there=True),
    "update": lambda s, given: (types.none(s, given), _changing(s, given, _EITHER)[1]),
    "clear": _clear,
    "copy": lambda s: _on_bits(Bits(s.shape.item), (s,), lambda _, bits: bits),
}


def method(members: SetType, name: str) -> Any:
    return Intrinsic(name, _METHODS[name], members) if name in _METHODS else None


@lower_builtin("getiter", AnySet)
def _iterate(context: Any, builder: Any, call: Any, values: Any) -> Any:
    iterator, (members,) = context.make_helper(builder, call.return_type), call.args
    bits = bits_of(context, builder, members.shape, members, values[0])
    iterator.left = cgutils.alloca_once_value(builder, bits)
    return iterator._getvalue()


@lower_builtin("iternext", SetIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, call.args[0], values[0])
    left = builder.load(iterator.left)
    result.set_valid(builder.not_(_is_zero(builder, left)))
    keys = getattr(call.args[0].yield_type, "words", (0,))
    result.yield_(words.key_in(builder, keys, builder.cttz(left, cgutils.false_bit)))
    builder.store(builder.and_(left, builder.sub(left, I64(1))), iterator.left)
