"""Plain-text tables for terminals."""

from collections.abc import Sequence
from itertools import count


def text_table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Rows in columns; `align` has a `<` or a `>` for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(align, widths, strict=True)]
    return "\n".join("  ".join(map(format, row, formats)).rstrip() for row in rows)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def told_apart(names: Sequence[str]) -> list[str]:
    """With a number after each that repeats an earlier one."""
    found: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
        found[next(each for each in numbered if each not in found)] = None
    return list(found)


def listed(items: Sequence[str], most: int = 8) -> str:
    """Such as "a, b and c", or "a, b and 5 more"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
