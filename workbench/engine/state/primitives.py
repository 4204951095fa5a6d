"""The few operations that rules need beyond plain Python. Compiled code has its own of each."""

import copy
from contextvars import ContextVar
from typing import Any, TypeVar

from workbench.engine.state.records import Record, copier

T = TypeVar("T")

GOLDEN, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MASK = (1 << 64) - 1


def ints(size: int) -> list[int]:
    """Zeros to work in until the calling function returns. `size` must be a constant."""
    return [0] * size


def floats(size: int) -> list[float]:
    """As `ints`, for fractions."""
    return [0.0] * size


def empty_list(size: int) -> list[int]:
    """As `ints`, but it starts empty and takes up to `size` whole numbers."""
    return []


def copy_of(original: T) -> T:
    """A copy of a record or list to try things on, until the calling function returns."""
    if isinstance(original, list):
        return [copy_of(item) for item in original]  # type: ignore[return-value]
    return copy.copy(original)


def copy_into(target: Any, source: Any) -> None:
    """Make one record, list, set or dict equal to another of the same shape."""
    if isinstance(target, Record):
        copier(type(target))(target, source)
    elif hasattr(target, "refill"):
        target.refill(source)
    elif target and len(target) == len(source) and isinstance(target[0], list | Record):
        for to, item in zip(target, source, strict=True):
            copy_into(to, item)
    else:
        target[:] = source


def reset(record: Record) -> None:
    """Put every field of a record back to its default."""
    copy_into(record, type(record)())


def fill(items: list[Any], value: float) -> None:
    """Set every item of a list, or of a list of lists."""
    if items and isinstance(items[0], list):
        for row in items:
            fill(row, value)
    else:
        items[:] = [value] * len(items)


def count_bits(number: int) -> int:
    """How many bits are set in a number, whatever its sign."""
    return number.bit_count()


def scramble(key: int, counter: int) -> int:
    """63 random bits that depend only on the two arguments (the SplitMix64 function)."""
    bits = (key + counter * GOLDEN) & _MASK
    bits = (bits ^ bits >> 30) * MIX_1 & _MASK
    bits = (bits ^ bits >> 27) * MIX_2 & _MASK
    return (bits ^ bits >> 31) >> 1


marks: ContextVar[bytearray | None] = ContextVar("marks", default=None)
"""Where `mark` writes, if anyone wants to know."""


def mark(slot: int) -> None:
    """Note that a variant's replaced function has run."""
    if (noted := marks.get()) is not None:
        noted[slot] = 1


def resize(items: list[Any], length: int) -> None:
    """Set a pile's length. Compiled code builds its list methods on this."""
    items[length:] = [0] * (length - len(items))
