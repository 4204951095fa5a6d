"""How many decimals a figure needs, so that rounding neither hides a difference nor makes one."""

import math
from collections.abc import Iterable

MOST_DECIMALS = 12
TOLERANCE = 0.1
"""By how much of itself a printed difference may be out."""


def decimals_for(number: float, others: Iterable[float], least: int) -> int:
    """The fewest, from `least`, at which the number stands truly apart from each of the others."""
    apart = [other for other in others if differ(number, other)]
    for decimals in range(least, MOST_DECIMALS):
        printed = ((round(number, decimals) - round(o, decimals), number - o) for o in apart)
        if all(abs(shown - true) <= TOLERANCE * abs(true) for shown, true in printed):
            return decimals
    return max(least, MOST_DECIMALS)


def differ(one: float, other: float) -> bool:
    """Whether two finite numbers are further apart than arithmetic's own errors."""
    is_close = math.isclose(one, other, rel_tol=1e-12, abs_tol=10.0**-MOST_DECIMALS)
    return math.isfinite(one - other) and not is_close


def percent_text(share: float) -> str:
    """A whole percentage, unless that would pass for never or always."""
    percent = 100 * share
    decimals = 0 if 1 <= percent <= 99 else decimals_for(percent, (0, 100), 0)
    return f"{percent:.{decimals}f}%"
