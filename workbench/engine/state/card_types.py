"""The types of a card from a table, and of the function that one of its cells names."""

import zlib
from enum import IntEnum
from typing import Annotated, Any, Self

from workbench.engine.errors import Misplay
from workbench.engine.state.layout import Int, Shape

MOST_CARDS = 1000
"""The most rows that a sheet may have."""
NO_CARD = -1
"""Where a card is wanted, and there is none."""


class CardNumber(IntEnum):
    """Marks a number as a row of the card table. It has no members, since the rows are data."""


class EffectCode(IntEnum):
    """Marks a number as an `Effect`."""


Card = Annotated[int, Int(16, CardNumber), "card"]
"""A row of the game's sheet, as the type of a field or of a move's part."""


def code_of(name: str) -> int:
    """A number for a name, which is the same in any table and in any row."""
    return zlib.crc32(name.encode()) >> 1


class Effect(int):
    """The name of one of a game's `effects`, as a number. `Effect()` is none, and is false."""

    name: str

    def __new__(cls, name: str = "") -> Self:
        effect = super().__new__(cls, code_of(name))
        effect.name = name
        return effect

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.name,)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"wb.Effect({self.name!r})"

    def __call__(self, *arguments: Any) -> Any:
        raise Misplay("An effect needs `yield from` before it, in `play`, a move or their helpers.")


def is_card(shape: Shape | None) -> bool:
    return getattr(shape, "enum", None) is CardNumber
