"""Operators and built-ins that give what Python gives, or fail, where Numba's would not."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from workbench.engine.native import arithmetic, list_methods
from workbench.engine.native.memory import I64, fail_if

WHOLE, FRACTION = types.int64, types.float64
_NUMBERS = (types.boolean, WHOLE, FRACTION)
_DOUBLE = ir.DoubleType()
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_OF_THE_LOWEST = (abs, divmod, operator.neg, operator.floordiv, operator.mod)
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_MAY_LEAVE_THEIR_DOMAIN = [
    getattr(math, name)
    for name in (
        *("sqrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "fmod", "ldexp"),
        *("sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "acosh", "atanh"),
    )
]
_COMPARING = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


def written_in_python(operation: Any, given: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]] | None:
    """The function of ours that carries out this call, and the types that it takes."""
    first = given[0]
    is_whole = all(each in _NUMBERS[:2] for each in given)
    if operation in (pow, operator.pow) and is_whole and len(given) == 2:
        return arithmetic.whole_power, (WHOLE, WHOLE)
    if operation is round and given == (FRACTION, WHOLE):
        return arithmetic.rounded_to, given
    if operation is math.hypot:
        return arithmetic.hypotenuse, (FRACTION, FRACTION)
    if isinstance(first, types.Array):
        return None
    if operation is sum:
        return (arithmetic.total if len(given) == 1 else arithmetic.total_from), given
    is_of_fractions = getattr(first, "dtype", None) == FRACTION and len(given) == 1
    if operation in (max, min) and is_of_fractions and not isinstance(first, types.Set):
        return (list_methods.largest if operation is max else list_methods.smallest), given
    return None


def checked(context: Any, builder: Any, operation: Any, *numbers: Any) -> Any:
    """Add, subtract or multiply two whole numbers, and fail if the result overflows."""
    pair = getattr(builder, f"{_OVERFLOWING[operation]}_with_overflow")(*numbers)
    fail_if(context, builder, builder.extract_value(pair, 1))
    return builder.extract_value(pair, 0)


def emit_exactly(
    context: Any,
    builder: Any,
    operation: Any,
    given: tuple[Any, ...],
    values: Callable[[], list[Any]],
    usual: Callable[[], Any],
) -> tuple[Any, Any] | None:
    """An operation on plain numbers, with its type. None if `usual` may now be emitted."""
    if not all(each in _NUMBERS for each in given):
        return None
    is_whole = FRACTION not in given

    def each_as(kind: Any) -> list[Any]:
        return [context.cast(builder, v, t, kind) for v, t in zip(values(), given, strict=True)]

    def require(condition: Any) -> None:
        fail_if(context, builder, builder.not_(condition))

    def is_below(number: Any, limit: float) -> Any:
        size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [_DOUBLE]), [number])
        return builder.fcmp_ordered("<", size, _DOUBLE(limit))

    def finite(result: Any) -> Any:
        """Where the C library makes an infinity or a NaN, Python mostly raises an error."""
        numbers = each_as(FRACTION)
        is_a_nan_passed_on = builder.fcmp_unordered("uno", numbers[0], numbers[-1])
        require(builder.or_(is_below(result, math.inf), is_a_nan_passed_on))
        return result

    if is_whole and operation in _OVERFLOWING:
        return checked(context, builder, operation, *each_as(WHOLE)), WHOLE
    if is_whole and operation in (operator.lshift, operator.rshift):
        number, places = each_as(WHOLE)
        require(builder.icmp_signed(">=", places, I64(0)))
        places = builder.select(builder.icmp_signed("<", places, I64(63)), places, I64(63))
        if operation is operator.rshift:
            return builder.ashr(number, places), WHOLE
        shifted = builder.shl(number, places)
        require(builder.icmp_signed("==", builder.ashr(shifted, places), number))
        require(builder.icmp_signed("!=", shifted, I64(-(1 << 63))))
        return shifted, WHOLE
    if operation in (pow, operator.pow, math.pow):
        power = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_DOUBLE, [_DOUBLE] * 2), "pow"
        )
        power.attributes.add("nobuiltin")  # LLVM would rewrite some powers, and round otherwise
        return finite(builder.call(power, each_as(FRACTION))), FRACTION
    if operation in (max, min) and not is_whole:  # a NaN stays if it is first, and else never wins
        best, *others = each_as(FRACTION)
        for other in others:
            is_better = builder.fcmp_ordered(">" if operation is max else "<", other, best)
            best = builder.select(is_better, other, best)
        return best, FRACTION
    if is_whole and operation in _OF_THE_LOWEST:
        require(builder.icmp_signed("!=", each_as(WHOLE)[0], I64(-(1 << 63))))
    is_mixed = operation in _COMPARING and WHOLE in given and not is_whole
    if is_mixed or operation is operator.truediv or operation in _TO_WHOLE:
        for number, kind in zip(each_as(FRACTION), given, strict=True):
            if kind == WHOLE and operation is not int:  # past this, a float skips whole numbers
                require(is_below(number, 2.0**53))
            elif kind == FRACTION and operation in _TO_WHOLE:
                require(is_below(number, 2.0**63))
    elif operation in _MAY_LEAVE_THEIR_DOMAIN:
        return finite(usual()), FRACTION
    return None
