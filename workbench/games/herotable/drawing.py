"""The chessboard and its terrain, for the board, the heat map and the battle editor."""

from collections.abc import Sequence

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.parts import squares

MARGIN = 0.4
LOOKS = {"rough": ("gold", "≈ ≈"), "woods": ("good", "♣ ♣"), "high": ("wall", "▲")}


def centre(x: float, y: float) -> tuple[float, float]:
    return MARGIN + x + 0.5, SIZE - y - 0.5


def corner(x: int, y: int) -> tuple[float, float]:
    return MARGIN + x, SIZE - 1 - y


def draw_field(picture: wb.Scene, ground: dict[tuple[int, int], str]) -> None:
    """`ground` names the terrain of the squares that are not open."""
    for x in range(SIZE):
        picture.text(MARGIN + x + 0.5, SIZE + 0.2, "abcdefgh"[x], size=0.24, fill="muted")
        picture.text(MARGIN / 2, SIZE - x - 0.5, x + 1, size=0.24, fill="muted")
        for y in range(SIZE):
            left, top = corner(x, y)
            picture.rect(left, top, fill="board" if (x + y) % 2 else "shade")
            if (kind := ground.get((x, y), "open")) in LOOKS:
                colour, mark = LOOKS[kind]
                tip = f"{squares.name(x, y)}: {kind}"
                picture.rect(left, top, fill=colour, opacity=0.3, tip=tip)
                picture.text(left + 0.5, top + 0.15, mark, size=0.22, fill="ink", opacity=0.6)


def initials(names: Sequence[str], sides: Sequence[str]) -> list[str]:
    """A letter for each band, numbered where two of one side share it."""
    keys = [(side, name[:1].upper()) for name, side in zip(names, sides, strict=True)]
    return [
        key[1] + (str(keys[: at + 1].count(key)) if keys.count(key) > 1 else "")
        for at, key in enumerate(keys)
    ]
