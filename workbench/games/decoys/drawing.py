"""The bare board of Decoys, which the game, its heat map and the layout painter all draw on."""

from collections.abc import Iterable, Mapping

import workbench as wb
from workbench.games.decoys.layout import Square
from workbench.parts import squares

LABELS = 0.45  # room for the names of rows and columns


class Ground:
    """A scene of a grid, with y up, and with room for the squares `outside` its edge."""

    def __init__(self, width: int, height: int, outside: Iterable[Square], pixels: int) -> None:
        self.width, self.height = width, height
        xs, ys = zip(*outside, (0, 0), (width - 1, height - 1), strict=True)
        self._left, self._top = min(*xs, -LABELS), max(ys)
        bottom = min(*ys, -LABELS)
        self.scene = wb.Scene(max(xs) + 1 - self._left, self._top + 1 - bottom, pixels=pixels)

    def corner(self, square: Square) -> tuple[float, float]:
        return square[0] - self._left, self._top - square[1]

    def centre(self, square: Square) -> tuple[float, float]:
        x, y = self.corner(square)
        return x + 0.5, y + 0.5

    def draw_squares(self, cells: Mapping[Square, str]) -> None:
        for square, mark in cells.items():
            fill = "wall" if mark == "#" else "board"
            self.scene.rect(*self.corner(square), fill=fill, stroke="line")
        for x in range(self.width):
            across, down = self.centre((x, 0))
            self.scene.text(across, down + 0.74, squares.name(x, 0)[0], size=0.27, fill="muted")
        for y in range(self.height):
            across, down = self.centre((0, y))
            self.scene.text(across - 0.74, down, y + 1, size=0.27, fill="muted")

    def draw_exit(self, square: Square) -> None:
        self.scene.rect(*self.corner(square), corner=0.15, fill="good")
        self.scene.text(*self.centre(square), "EXIT", size=0.3, bold=True, fill="paper")

    def draw_objective(
        self, square: Square, number: object, *, covered: bool = False, outline: str | None = None
    ) -> None:
        """Under a piece, the number moves into the corner."""
        x, y = self.corner(square)
        self.scene.rect(
            x + 0.06, y + 0.06, 0.88, 0.88, corner=0.12, fill="gold", stroke=outline, stroke_width=3
        )
        inset, size = (0.19, 0.25) if covered else (0.5, 0.46)
        self.scene.text(x + inset, y + inset, number, size=size, bold=True, fill="black")
