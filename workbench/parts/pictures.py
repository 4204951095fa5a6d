"""The ready parts, drawn on a scene. A square, a die, a card's width and a space are 1 unit."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from workbench.engine.cards.sheet import Sheet
from workbench.engine.drawing.palette import COLOURS
from workbench.engine.drawing.scene import Point, Scene, Style
from workbench.engine.drawing.svg import scene_svg
from workbench.parts import cards, faces, hexes, squares

Face = Callable[[int], str]
LABELS = 0.5
"""The room that a square grid's names take, to its left and below it."""
_RED = "#c1272d"


def _card(picture: Scene, at: Point, which: int, face: Face, move: str | None, size: float) -> None:
    text = None if which == cards.HIDDEN else str(face(which))
    ink = _RED if text and text[-1] in "♦♥" else "black"
    picture.card(*at, text, width=size, ink=ink, move=move, tip=move or text)


def hand(
    picture: Scene,
    x: float,
    y: float,
    held: Sequence[int],
    moves: Mapping[int, str] | None = None,
    *,
    face: Face = cards.name,
    width: float | None = None,
) -> None:
    """A row of cards from its left edge at x. `moves` names the move of each playable card.

    A hand too long for `width`, by default the rest of the scene, is drawn with smaller cards.
    """
    room = picture.width - x if width is None else width
    size = min(1.0, room / (1.1 * max(1, len(held))))
    for place, which in enumerate(held):
        move = (moves or {}).get(which)
        at = x + size * (1.1 * place + 0.5), y - 0.15 * bool(move)
        _card(picture, at, which, face, move, size)


def pile(
    picture: Scene,
    x: float,
    y: float,
    held: Sequence[int],
    label: str,
    move: str | None = None,
    *,
    face: Face = cards.name,
) -> None:
    """The top card centred on (x, y), with the pile's name and size under it."""
    if held:
        _card(picture, (x, y), held[-1], face, move, 1)
    else:
        picture.rect(x - 0.5, y - 0.7, 1, 1.4, corner=0.1, stroke="line", dashed=True, move=move)
    picture.text(x, y + 0.95, f"{label} ({len(held)})", size=0.28, fill="muted")


def card_rows(
    picture: Scene,
    x: float,
    y: float,
    sheet: Sheet[Any],
    held: Sequence[int],
    moves: Mapping[int, str] | None = None,
    *,
    notes: Mapping[int, str] | None = None,
    brief: bool = False,
) -> float:
    """Cards of a table, each 2 units wide, in rows from (x, y). Gives the y beneath them.

    Copies of a card share one place. `brief` leaves out the text, which the tooltip still has.
    The scene is made high enough.
    """
    across, height = max(1, int((picture.width - x + 0.11) / 2.1)), 0.5 if brief else 1.6
    kinds = sorted(set(held), key=lambda card: (card < 0, card))
    for place, card in enumerate(kinds):
        left, top = x + 2.1 * (place % across), y + (height + 0.1) * (place // across)
        count = f" ×{held.count(card)}" * (held.count(card) > 1)
        if card == cards.HIDDEN:
            picture.rect(left, top, 2, height, corner=0.08, fill="wall")
            picture.text(left + 1, top + height / 2, f"Unseen{count}", size=0.22, fill="paper")
        else:
            face, move = faces.face_of(sheet, card), (moves or {}).get(card)
            _tile(picture, (left, top), height, face._replace(name=face.name + count), move)
        if note := (notes or {}).get(card):
            at = left + 1.93, top + height - 0.13
            picture.text(*at, note, size=0.16, align="end", fill="#666b74")
    bottom = y + (height + 0.1) * max(1, math.ceil(len(kinds) / across))
    picture.height = max(picture.height, bottom)
    return bottom


def card_list(
    picture: Scene,
    title: str,
    sheet: Sheet[Any],
    held: Sequence[int],
    moves: Mapping[int, str] | None = None,
    *,
    notes: Mapping[int, str] | None = None,
) -> None:
    """As `card_rows`, for a phone: a panel of the cards, and a button for each of `moves`."""
    rows = []
    for card in sorted(set(held), key=lambda card: (card < 0, card)):
        count = f" ×{held.count(card)}" * (held.count(card) > 1)
        if card == cards.HIDDEN:
            rows.append([f"Unseen{count}", "", "", ""])
            continue
        face, note = faces.face_of(sheet, card), (notes or {}).get(card, "")
        rows.append(
            [face.name + count, face.cost, face.words, note.replace(" ", "\N{NO-BREAK SPACE}")]
        )
        if move := (moves or {}).get(card):
            tip = f"Cost {face.cost}. " * bool(face.cost) + face.words
            picture.button(move[0].upper() + move[1:], move=move, tip=tip)
    picture.table(title, [], rows)


def _tile(picture: Scene, at: Point, height: float, face: faces.Face, move: str | None) -> None:
    (x, y), head = at, height if height < 1 else 0.42
    tip = f"{face.name}{f', cost {face.cost}' * bool(face.cost)}. {face.words}".strip()
    picture.rect(x, y, 2, height, corner=0.08, fill="white")
    picture.rect(x, y, 2, head, corner=0.08, fill=face.colour)
    has_cost = bool(face.cost) and height > 1
    size = min(0.23, (1.4 if has_cost else 1.7) / max(1, faces.text_width(face.name)))
    name_at = x + 0.08, y + head / 2
    picture.text(*name_at, face.name, size=size, align="start", bold=True, fill="black")
    if has_cost:
        picture.circle(x + 1.79, y + head / 2, 0.165, fill="white", stroke="black")
        picture.text(x + 1.79, y + head / 2, face.cost, size=0.21, bold=True, fill="black")
    if height > 1:
        size, lines = faces.fitted_text(face.words, 1.9, height - head - 0.26, 0.2)
        for row, line in enumerate(lines):
            below = y + head + 0.05 + size * faces.LEADING * (row + 0.5)
            picture.text(x + 0.08, below, line, size=size, align="start", fill="black")
    edge: Style = {"stroke": "accent" if move else "line", "stroke_width": 2.5 if move else 1}
    edge |= {"fill": "none", "move": move, "tip": tip}
    picture.rect(x, y, 2, height, corner=0.08, **edge)


def dice(
    picture: Scene, x: float, y: float, faces: Sequence[int], moves: Mapping[int, str] | None = None
) -> None:
    """A row of dice from its left edge at x. `moves` names the move of each position."""
    for place, shown in enumerate(faces):
        move = (moves or {}).get(place)
        picture.die(x + 1.1 * place + 0.5, y, shown, move=move, tip=move)


def track(
    picture: Scene,
    x: float,
    y: float,
    last: int,
    pawns: Sequence[int],
    *,
    row: int = 10,
    marks: Mapping[int, str] | None = None,
) -> None:
    """Spaces 0 to `last`, winding down from (x, y) in rows, with each seat's pawn on its space."""

    def corner(space: int) -> Point:
        down, along = divmod(space, row)
        return x + (row - 1 - along if down % 2 else along), y + down

    for space in range(last + 1):
        left, top = corner(space)
        mark = (marks or {}).get(space)
        picture.rect(left, top, fill="gold" if space == last else "board", stroke="line")
        ink = "black" if space == last else "muted"
        picture.text(left + 0.08, top + 0.17, space, size=0.22, align="start", fill=ink)
        if mark:
            picture.text(left + 0.92, top + 0.17, mark, size=0.22, align="end", bold=True, fill=ink)
    for seat, space in enumerate(pawns):
        sharing = [other for other, at in enumerate(pawns) if at == space]
        left, top = corner(max(0, min(space, last)))
        across = (sharing.index(seat) + 0.5) / len(sharing)
        radius = min(0.28, 0.42 / len(sharing))
        picture.token(left + across, top + 0.62, seat, radius=radius, glide=f"pawn {x} {y} {seat}")


def square_grid(
    picture: Scene,
    width: int,
    height: int,
    moves: Mapping[tuple[int, int], str] | None = None,
    *,
    chequered: bool = False,
) -> Callable[[int, int], Point]:
    """A named grid for a scene of `width + 0.5` by `height + 0.5`. Gives each square's centre."""

    def centre(x: int, y: int) -> Point:
        return LABELS + x + 0.5, height - y - 0.5

    for x in range(width):
        picture.text(
            centre(x, 0)[0], height + 0.27, squares.column_name(x), size=0.28, fill="muted"
        )
        for y in range(height):
            move = (moves or {}).get((x, y))
            fill = "shade" if chequered and (x + y) % 2 == 0 else "board"
            picture.rect(LABELS + x, height - y - 1, fill=fill, stroke="line", move=move, tip=move)
    for y in range(height):
        picture.text(LABELS / 2, centre(0, y)[1], y + 1, size=0.28, fill="muted")
    return centre


def hex_grid(
    picture: Scene, cells: Iterable[hexes.Hex], moves: Mapping[hexes.Hex, str] | None = None
) -> Callable[[int, int], Point]:
    """Hexes 1 unit wide, and the scene is made large enough. Gives the centre of each (q, r)."""
    radius = 1 / hexes.WIDTH
    points = {at: hexes.centre(at) for at in cells}
    left, top = (min(each) for each in zip(*points.values(), strict=True))

    def centre(q: int, r: int) -> Point:
        x, y = hexes.centre((q, r))
        return (x - left) * radius + 0.55, (y - top + 1) * radius + 0.05

    for at in points:
        (x, y), move = centre(*at), (moves or {}).get(at)
        picture.hexagon(x, y, radius, stroke="line", move=move, tip=move)
        picture.width = max(picture.width, x + 0.55)
        picture.height = max(picture.height, y + radius + 0.05)
    return centre


def crowd(x: float, y: float, count: int) -> list[tuple[float, float, float]]:
    """The centre and radius of each of so many tokens that share the square centred on (x, y)."""
    if count == 1:
        return [(x, y, 0.33)]
    radius = 0.24 if count <= 3 else 0.18 if count <= 6 else 0.12
    reach, angles = 0.48 - radius, (math.tau * (0.375 + n / count) for n in range(count))
    return [(x + reach * math.cos(a), y + reach * math.sin(a), radius) for a in angles]


def svg(picture: Scene) -> str:
    """The scene's drawing, as the text of an SVG file."""
    return str(scene_svg(picture))


def rgb(colour: str) -> str:
    """A named colour as #rrggbb, as it is on a light page."""
    return COLOURS[colour][0]
