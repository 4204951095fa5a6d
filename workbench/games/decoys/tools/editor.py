"""The layout painter of Decoys: paint with the mouse, resize, or type the grid."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import workbench as wb
from workbench.engine.drawing.svg import scene_html
from workbench.games.decoys.drawing import Ground
from workbench.games.decoys.layout import (
    LARGEST,
    SMALLEST,
    STANDARD,
    Layout,
    Square,
    parse_layout,
)
from workbench.games.decoys.layout_file import read_layout, save_layout, tidy_layout
from workbench.parts import squares
from workbench.ui.kit import markup
from workbench.ui.kit.document import Documents, Kind
from workbench.ui.kit.file_bar import FileBar
from workbench.ui.kit.markup import box, button, words
from workbench.ui.kit.surface import Reply, Surface

BRUSHES = {
    "#": "Wall",
    ".": "Open",
    "1": "1",
    "2": "2",
    "3": "3",
    "A": "● Blue start",
    "B": "■ Orange start",
}


LAYOUTS = Kind(
    name="layout",
    game="decoys",
    suffixes=(".txt",),
    read=lambda path: tidy_layout(read_layout(path), path),
    write=save_layout,
    to_data=str,
    from_data=str,
)
FILE = "layout.txt"


class LayoutEditor:
    """The lab's editor of the rule `layout`. It allows an unplayable draft, and shows the error."""

    def __init__(self, change: Callable[[Any], None]) -> None:
        self._change = change
        self._documents = Documents(LAYOUTS, STANDARD, FILE, "lab")
        self._files = FileBar(self._documents)
        self._layout = parse_layout(STANDARD)
        """The last text that was a grid at all."""
        self._brush, self._error = "#", ""
        self.widget = Surface(self._receive)

    def show(self, value: Any, error: str) -> None:
        self._documents.follow(value, FILE)
        self._error = error
        self._draw()

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        before = self._documents.content
        try:
            return self._act(action, value)
        finally:
            if self._documents.content != before:
                self._change(self._documents.content)
            self._draw()

    def _act(self, action: str, value: Any) -> Reply:
        layout, edit = self._layout, self._documents.edit
        match action:
            case "brush":
                self._brush = value
            case "type":
                edit(value)
            case "paint":
                edit(painted(layout, [_square(cell) for cell in value], self._brush).text())
            case "width":
                edit(resized(layout, int(value), layout.height).text())
            case "height":
                edit(resized(layout, layout.width, int(value)).text())
            case _:
                return self._files.receive(action, value)
        return None

    def _draw(self) -> None:
        text = self._documents.content
        self._layout = _parsed(text) or self._layout
        layout, sizes = self._layout, {str(n): str(n) for n in range(SMALLEST, LARGEST + 1)}
        brushes = (
            button(label, "brush", mark, pressed=mark == self._brush)
            for mark, label in BRUSHES.items()
        )
        tools = box(
            "wb-row",
            *brushes,
            markup.labelled("Width", markup.choice("Width", "width", sizes, str(layout.width))),
            markup.labelled("Height", markup.choice("Height", "height", sizes, str(layout.height))),
        )
        typing = box(
            "wb-side",
            words("wb-heading", "Or type the grid"),
            markup.form("type", markup.text_area("Grid", text), "Apply"),
            words("wb-error", self._error),
        )
        drawing = box("wb-stage", scene_html(_scene(layout), live=True))
        self.widget.html = self._files.html() + tools + box("wb-columns", drawing, typing)


def painted(layout: Layout, squares: list[Square], brush: str) -> Layout:
    """A stroke that stays outside the edge moves the Exit. Any other paints the grid."""
    inside = [square for square in squares if square in layout.cells]
    if not inside and squares and squares[-1] in _border(layout):
        return replace(layout, exit=squares[-1])
    return replace(layout, cells=layout.cells | dict.fromkeys(inside, brush))


def resized(layout: Layout, width: int, height: int) -> Layout:
    """Squares come and go at the top and the right, and the Exit stays on its side."""
    cells = {(x, y): layout.cells.get((x, y), ".") for x in range(width) for y in range(height)}
    x, y = layout.exit
    x = width if x == layout.width else min(x, width - 1)
    y = height if y == layout.height else min(y, height - 1)
    return Layout(width, height, cells, (x, y))


def _parsed(text: str) -> Layout | None:
    try:
        return parse_layout(text)
    except ValueError:
        return None


def _square(cell: str) -> Square:
    x, y = map(int, cell.split(","))
    return x, y


def _border(layout: Layout) -> list[Square]:
    rows = [(x, y) for x in range(layout.width) for y in (-1, layout.height)]
    return rows + [(x, y) for y in range(layout.height) for x in (-1, layout.width)]


def _scene(layout: Layout) -> wb.Scene:
    border = _border(layout)
    ground = Ground(layout.width, layout.height, border, pixels=460)
    scene = ground.scene
    scene.prompt = "Click or drag to paint. Click outside the edge to move the Exit."
    for square in border:
        scene.rect(*ground.corner(square), fill="none", stroke="shade", dashed=True)
    ground.draw_squares(layout.cells)
    ground.draw_exit(layout.exit)
    for square, mark in layout.cells.items():
        if mark in "123":
            ground.draw_objective(square, mark)
        elif mark in "AB":
            scene.token(*ground.centre(square), "AB".index(mark), mark)
    for x, y in [*layout.cells, *border]:
        tip = squares.name(x, y) if (x, y) in layout.cells else "Put the Exit here"
        scene.rect(*ground.corner((x, y)), fill="none", paint=f"{x},{y}", tip=tip)
    return scene
