"""The sheet's lettering, chips, charts and wilderness. One unit is one pixel."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Unpack

import workbench as wb
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import HOME, SPAN, SQUARES, Lurker, square_name

Box = tuple[float, float, float, float]
NO_PREVIEW = "nothing"
"""As a `hover`: choices that share a place would be drawn over each other."""
SMALL_PRINT = 10
_LETTER = 0.54
"""A letter's usual width, in its height."""


class Reflowed(wb.Scene):
    """A part of the sheet for a phone: its chips become buttons, and its lettering is `prose`."""

    def __init__(self) -> None:
        super().__init__()
        self.prose: list[str] = []


def wrapped(text: str, width: float, size: float) -> list[str]:
    return textwrap.wrap(text, int(width / (size * _LETTER)))


def write(
    picture: wb.Scene,
    x: float,
    y: float,
    text: str,
    size: float = 12,
    bold: bool = False,
    **style: Unpack[wb.Style],
) -> None:
    if isinstance(picture, Reflowed) and size > SMALL_PRINT:
        picture.prose.append(text + "." * (bold and text[-1:].isalnum()))
    picture.text(x, y, text, size=size, align="start", bold=bold, **style)


def paragraph(
    picture: wb.Scene, x: float, y: float, width: float, text: str, most: int = 3
) -> float:
    """Gives the y of the next line."""
    for line in wrapped(text, width, 12)[:most]:
        write(picture, x, y, line)
        y += 16
    return y


def heading(picture: wb.Scene, x: float, y: float, text: str) -> None:
    write(picture, x, y, text.upper(), 10, True, fill="muted")


def chip(
    picture: wb.Scene, box: Box, label: str, note: str = "", **style: Unpack[wb.Style]
) -> None:
    """A button on the sheet, lit if a click does something."""
    x, y, width, height = box
    lit = style.get("move") or style.get("select")
    if isinstance(picture, Reflowed) and lit:
        picture.button(label.strip(), **(style | {"tip": note or style.get("tip")}))
    look: wb.Style = {"stroke": "accent" if lit else "line", **style}
    look["fill"] = style.get("fill") or "paper"
    picture.rect(x, y, width, height, corner=5, **look)
    filled = look["fill"] in ("accent", "good")
    ink = "paper" if filled else "ink" if lit or style.get("fill") else "muted"
    middle, when = y + height / 2, style.get("when")
    size = min(11.5, (width - 8) / (0.62 * len(label)))
    picture.text(
        x + width / 2, middle - 6 * bool(note), label, size=size, bold=True, fill=ink, when=when
    )
    if note:
        size = min(10.0, (width - 8) / (_LETTER * len(note)))
        faint = ink if filled else "muted"
        picture.text(x + width / 2, middle + 7, note, size=size, fill=faint, when=when)


def trend(
    picture: wb.Scene,
    box: Box,
    title: str,
    now: str,
    values: Sequence[int],
    limits: Mapping[int, str],
    colour: str,
) -> None:
    """A live chart by turn, with a dashed line at each limit."""
    x, y, width, height = box
    picture.rect(x, y, width, height, corner=5, tip=f"{title}, turn by turn: now {now}")
    heading(picture, x + 7, y + 11, title)
    picture.text(x + width - 7, y + 11, now, size=12.5, bold=True, align="end", fill=colour)
    low, high = min(0, *values, *limits), max(1, *values, *limits)
    step = (width - 16) / max(10, len(values) - 1)

    def level(value: float) -> float:
        return y + height - 7 - (height - 31) * (value - low) / (high - low)

    picture.line([(x + 7, level(0)), (x + width - 7, level(0))], stroke="line", stroke_width=1)
    for limit, label in limits.items():
        ends = [(x + 7, level(limit)), (x + width - 7, level(limit))]
        picture.line(ends, stroke="muted", stroke_width=0.6, dashed=True)
        write(
            picture, x + 8, level(limit) + (6 if limit > high / 2 else -6), label, 9, fill="muted"
        )
    points = [(x + 8 + step * turn, level(value)) for turn, value in enumerate(values)]
    under = [(points[0][0], level(0)), *points, (points[-1][0], level(0))]
    picture.polygon(under, fill=colour, opacity=0.15)
    picture.line(points, stroke=colour, stroke_width=1.8)
    picture.circle(*points[-1], 2.6, fill=colour)


def draw_wilderness(
    picture: wb.Scene, s: State, rules: Rules, x: float, y: float, side: float, labels: bool
) -> list[Box]:
    """Finds are numbered in the order that they were made. Gives each square's box."""
    size = side / SPAN
    boxes = [(x + n % SPAN * size, y + n // SPAN * size, size, size) for n in range(SQUARES)]
    for square, (left, top, _, _) in enumerate(boxes):
        tips = [square_name(square)]
        is_fresh = 0 < s.searched[square] > s.turn - rules.turns_per_cycle
        tips += [f"searched in turn {s.searched[square]}"] * bool(s.searched[square])
        number = s.find_squares.index(square) if square in s.find_squares else None
        tips += [] if number is None else [rules.texts.rows[s.finds[number]].name]
        fill = "paper" if is_fresh else "board"
        picture.rect(left, top, size, size, fill=fill, stroke="line", tip=", ".join(tips))
        middle = left + size / 2, top + size / 2
        if labels:
            write(picture, left + 2, top + 6, square_name(square), 8, fill="muted")
        if square == HOME:
            mound = ((-0.36, 0.28), (-0.2, -0.14), (0, -0.3), (0.22, -0.1), (0.36, 0.28))
            picture.polygon(
                [(middle[0] + a * size, middle[1] + b * size) for a, b in mound],
                fill="wall",
                tip="the lair",
            )
            picture.circle(middle[0], middle[1] + 0.16 * size, 0.11 * size, fill="paper")
        if number is not None:
            picture.circle(*middle, size * 0.3, fill="good")
            picture.text(*middle, number + 1, size=size * 0.38, bold=True, fill="paper")
        if s.lurking[square]:
            sign = "▲" if s.lurking[square] == Lurker.THREAT else "■"
            shift = 0.28 * size * (number is not None)
            picture.text(middle[0] + shift, middle[1] + shift, sign, size=size * 0.45, fill="bad")
    return boxes
