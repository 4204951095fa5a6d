"""Python's arithmetic, where Numba's differs, written in the subset that compiles."""

import math
import sys
from typing import Any

_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
_SPLITTER = float((1 << 27) + 1)


def total(items: Any) -> Any:
    return total_from(items, 0)


def total_from(items: Any, start: Any) -> Any:
    result, lost = start, 0
    for item in items:
        result, lost = added(result, lost, item)
    return settled(result, lost)


def added(so_far: Any, lost: Any, item: Any) -> Any:
    """A sum, and all that rounding has lost from it (Knuth's two-sum)."""
    result = so_far + item
    taken = result - so_far
    return result, lost + ((so_far - (result - taken)) + (item - taken))


def settled(result: Any, lost: Any) -> Any:
    return result + lost if _SUM_IS_COMPENSATED and math.isfinite(lost) else result


def whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


def _halves(value: float) -> tuple[float, float]:
    scaled = value * _SPLITTER
    high = scaled - (scaled - value)
    return high, value - high


def _product(a: float, b: float) -> tuple[float, float]:
    """The rounded product, and what rounding lost from it (Dekker's method)."""
    (a_high, a_low), (b_high, b_low), rounded = _halves(a), _halves(b), a * b
    return rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low


def rounded_to(value: float, digits: int) -> float:
    """Python rounds the number as it is stored, where 2.675 lies just under the half."""
    if not math.isfinite(value):
        return value
    if not 0 <= digits <= 15:
        raise ValueError
    scale = float(whole_power(10, digits))
    scaled, lost = _product(abs(value), scale)
    if scaled >= 1 << 52:
        raise ValueError
    nearest = round(scaled)
    if abs(scaled - nearest) == 0.5 and lost:
        nearest = math.floor(scaled) + (lost > 0)
    return math.copysign(nearest / scale, value)


def hypotenuse(a: float, b: float) -> float:
    """Correctly rounded, as Python's is and the C library's is not."""
    largest = max(abs(a), abs(b))
    if math.isnan(a) or math.isnan(b) or largest == 0:
        return math.inf if math.isinf(a) or math.isinf(b) else abs(a + b)
    if not 1e-100 < largest < 1e100:
        raise ValueError
    (a2, a_lost), (b2, b_lost) = _product(a, a), _product(b, b)
    squares, lost = added(a2, a_lost + b_lost, b2)
    root = math.sqrt(squares)
    again, root_lost = _product(root, root)
    return root + float(squares - again - root_lost + lost) / (2 * root)
