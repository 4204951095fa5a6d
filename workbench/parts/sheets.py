"""Sheets of cards and counters to print and cut out, as scenes measured in millimetres."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from workbench.engine.drawing.scene import Scene
from workbench.engine.errors import BadInput, shorten
from workbench.parts.faces import LEADING, fitted_text, text_width

T = TypeVar("T")

WIDTH, HEIGHT = 180, 234
"""What fits under a heading on both A4 and Letter paper."""
SMALLEST_TEXT = 1.8
"""In millimetres, which is about 5 points."""
PIXELS_PER_MM = 96 / 25.4


def fitted(picture: Scene, largest_unit: float = 40) -> Scene:
    """As large as the page allows, up to so many millimetres a unit."""
    unit = min(WIDTH / picture.width, HEIGHT / picture.height, largest_unit)
    picture.pixels = round(unit * PIXELS_PER_MM * max(picture.width, picture.height))
    return picture


def cut_up(
    title: str, items: Sequence[T], width: float, height: float, pages: dict[str, Scene]
) -> Iterator[tuple[Scene, float, float, T]]:
    """Add pages with a dashed box for each item. Gives each one's page and top left corner."""
    across, down = int(WIDTH // width), int(HEIGHT // height)
    starts = range(0, len(items), across * down)
    for number, start in enumerate(starts, 1):
        some = items[start : start + across * down]
        page = fitted(Scene(WIDTH, height * -(-len(some) // across)), 1)
        pages[title + f" ({number} of {len(starts)})" * (len(starts) > 1)] = page
        for place, item in enumerate(some):
            x, y = width * (place % across), height * (place // across)
            page.rect(x, y, width, height, fill="none", stroke="muted", dashed=True)
            yield page, x, y, item


def cards(title: str, faces: Sequence[tuple[str, str]]) -> dict[str, Scene]:
    """Cards of 45 by 58 mm, each with a name and some text, which shrinks to fit."""
    pages: dict[str, Scene] = {}
    for page, x, y, (name, text) in cut_up(title, faces, 45, 58, pages):
        size = min(6 if text else 14 if len(name) < 4 else 7, 37 / max(1, text_width(name)))
        small, lines = fitted_text(text, 41, 38, 3.2)
        if min(size, small) < SMALLEST_TEXT:
            part = "name" if size < SMALLEST_TEXT else "text"
            raise BadInput(f"The {part} of {shorten(name)} is too long to read on a card.")
        ink = "#c1272d" if name[-1:] in ("♦", "♥") else "black"
        page.text(x + 22.5, y + (11 if text else 29), name, size=size, bold=True, fill=ink)
        for row, line in enumerate(lines):
            page.text(
                x + 22.5, y + 18 + small * LEADING * (row + 0.5), line, size=small, fill="black"
            )
    return pages


def counters(
    title: str, pieces: Sequence[tuple[int | None, object]], size: float = 20
) -> dict[str, Scene]:
    """Square counters, each with a seat's token, or with none a plain disc, and a label."""
    pages: dict[str, Scene] = {}
    for page, left, top, (seat, label) in cut_up(title, pieces, size, size, pages):
        x, y = left + size / 2, top + size / 2
        if seat is None:
            page.circle(x, y, 0.42 * size, fill="gold")
            height = size * min(0.45, 1.1 / max(1, len(str(label))))
            page.text(x, y, label, size=height, bold=True, fill="black")
        else:
            page.token(x, y, seat, label, radius=0.34 * size)
    return pages
