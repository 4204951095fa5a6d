"""A scene is a picture as data: shapes, labels, and the move that a click makes.

Coordinates are in any unit that suits the game (a square, a hex), with x to the right and y down.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from workbench.engine.drawing.palette import check_colour, seat_colour, seat_mark
from workbench.engine.errors import unknown

if TYPE_CHECKING:
    from workbench.engine.drawing.viewpoint import Viewpoint

Point = tuple[float, float]
"""A place in a scene: across, and down."""


class Style(TypedDict, total=False):
    """What any shape may be given. A value of None is the same as leaving it out."""

    fill: str | None  # a colour of the palette, "none" or "#rrggbb"
    stroke: str | None
    stroke_width: float | None  # in pixels
    opacity: float | None
    dashed: bool | None
    tip: str | None  # the tooltip, and what a screen reader says
    last: bool | None  # marks the last move
    move: str | None  # a click plays this move
    select: str | None  # a click selects this key
    hover: str | None  # pointing at the shape previews this key
    when: str | None  # shown only while this key is selected or previewed
    paint: str | None  # in an editor, the cell that a click or drag paints
    glide: str | None  # an identity: the shape slides from its place in the scene before


@dataclass(frozen=True)
class Shape:
    kind: Literal["rect", "circle", "polygon", "line", "text"]
    geometry: dict[str, Any]
    style: dict[str, Any]


@dataclass(frozen=True)
class Button:
    label: str
    style: dict[str, Any]


@dataclass(frozen=True)
class Panel:
    kind: Literal["note", "table", "bars"]
    title: str
    rows: list[list[Any]]
    header: list[str] = field(default_factory=list)


# Corners and first angle of each seat's token, in the order of the palette's marks.
_TOKEN_OUTLINES = ((0, 0), (4, 45), (3, -90), (4, 0), (3, 90), (5, -90), (6, -90))
_PIPS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    3: ((-1, 1), (0, 0), (1, -1)),
    4: ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    5: ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    6: ((-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)),
}


@dataclass
class Scene:
    """A drawing `width` by `height` units large, with a prompt, buttons and side panels.

    Later shapes lie on top of earlier ones. `pixels` is the longer side's size on screen.
    `selected` is the key that is selected to begin with.
    """

    width: float = 0
    height: float = 0
    _: KW_ONLY
    prompt: str = ""
    pixels: int = 480
    selected: str | None = None
    shapes: list[Shape] = field(default_factory=list, init=False)
    buttons: list[Button] = field(default_factory=list, init=False)
    panels: list[Panel] = field(default_factory=list, init=False)

    seat_colour = staticmethod(seat_colour)
    seat_mark = staticmethod(seat_mark)

    def rect(
        self,
        x: float,
        y: float,
        width: float = 1,
        height: float = 1,
        *,
        corner: float = 0,
        **style: Unpack[Style],
    ) -> None:
        """A rectangle with its top left corner at (x, y)."""
        box = _floats(x=x, y=y, width=width, height=height, rx=corner)
        self.shapes.append(Shape("rect", box, _styled(style, fill="board")))

    def circle(self, x: float, y: float, radius: float, **style: Unpack[Style]) -> None:
        """A circle centred on (x, y)."""
        disc = _floats(cx=x, cy=y, r=radius)
        self.shapes.append(Shape("circle", disc, _styled(style, fill="board")))

    def polygon(self, points: Iterable[Point], **style: Unpack[Style]) -> None:
        """A closed outline through the points."""
        corners = [(float(x), float(y)) for x, y in points]
        self.shapes.append(Shape("polygon", {"points": corners}, _styled(style, fill="board")))

    def hexagon(
        self, x: float, y: float, radius: float, *, flat_top: bool = False, **style: Unpack[Style]
    ) -> None:
        """A regular hexagon centred on (x, y); `radius` reaches its corners."""
        self.polygon(_corners(x, y, radius, 6, 0 if flat_top else -90), **style)

    def line(
        self,
        points: Iterable[Point],
        *,
        curved: bool = False,
        arrow: bool = False,
        **style: Unpack[Style],
    ) -> None:
        """A path through the points. If `curved`, it only bends towards the inner ones."""
        path = {
            "points": [(float(x), float(y)) for x, y in points],
            "curved": curved,
            "arrow": arrow,
        }
        look = _styled(style, fill="none", stroke="ink", stroke_width=2)
        self.shapes.append(Shape("line", path, look))

    def text(
        self,
        x: float,
        y: float,
        text: object,
        *,
        size: float = 0.4,
        align: Literal["start", "middle", "end"] = "middle",
        bold: bool = False,
        **style: Unpack[Style],
    ) -> None:
        """One line of text, `size` units high, centred on y."""
        if align not in ("start", "middle", "end"):
            raise unknown("alignment", align, ["start", "middle", "end"])
        label = {"text": str(text), "align": align, "bold": bool(bold)}
        geometry = _floats(x=x, y=y, size=size) | label
        self.shapes.append(Shape("text", geometry, _styled(style, fill="ink")))

    def token(
        self,
        x: float,
        y: float,
        seat: int,
        label: object = "",
        *,
        radius: float = 0.36,
        **style: Unpack[Style],
    ) -> None:
        """A seat's playing piece, in that seat's colour and shape."""
        look: Style = {"fill": seat_colour(seat), "stroke": "paper", "stroke_width": 1.5, **style}
        sides, angle = _TOKEN_OUTLINES[seat % len(_TOKEN_OUTLINES)]
        if sides:
            self.polygon(_corners(x, y, radius * (1.25 if sides < 5 else 1), sides, angle), **look)
        else:
            self.circle(x, y, radius, **look)
        if label != "":
            self.text(x, y, label, size=radius * 1.1, bold=True, **_on_top(style, "white"))

    def die(
        self, x: float, y: float, face: int, *, size: float = 1, **style: Unpack[Style]
    ) -> None:
        """A die centred on (x, y): pips from 1 to 6, otherwise the number."""
        look: Style = {"fill": "white", "stroke": "muted", **style}
        self.rect(x - size / 2, y - size / 2, size, size, corner=size / 6, **look)
        ink = _on_top(style, "black")
        if face not in _PIPS:
            self.text(x, y, face, size=size / 2, bold=True, **ink)
        for across, down in _PIPS.get(face, ()):
            self.circle(x + across * size / 4, y + down * size / 4, size / 11, **ink)

    def card(
        self,
        x: float,
        y: float,
        face: str | None,
        *,
        width: float = 1,
        ink: str = "black",
        **style: Unpack[Style],
    ) -> None:
        """A card centred on (x, y), 1.4 times as high as wide. With no `face` it lies face down."""
        height = 1.4 * width
        look: Style = {"fill": "wall" if face is None else "white", "stroke": "muted", **style}
        self.rect(x - width / 2, y - height / 2, width, height, corner=width / 10, **look)
        if face is None:
            self.polygon(_corners(x, y, width / 4, 4, 0), **_on_top(style, "shade"))
        else:
            size = width * min(0.45, 1.5 / max(1, len(face)))
            self.text(x, y, face, size=size, bold=True, **_on_top(style, ink))

    def button(self, label: str, **style: Unpack[Style]) -> None:
        """A button under the drawing. With no `move` or `select` it is greyed out."""
        self.buttons.append(Button(str(label), _styled(style)))

    def note(self, title: str, *lines: object) -> None:
        """A side panel of text."""
        self.panels.append(Panel("note", title, [[str(line)] for line in lines]))

    def table(self, title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
        """A side panel with a table. The header may be empty."""
        cells = [[str(cell) for cell in row] for row in rows]
        self.panels.append(Panel("table", title, cells, [str(cell) for cell in header]))

    def bars(
        self,
        title: str,
        values: Mapping[str, float],
        *,
        most: float = 1,
        form: str = ".0%",
        fill: str = "accent",
    ) -> None:
        """A side panel of bars, full at `most`, with each value written in the format `form`."""
        check_colour(fill)
        rows = [
            [str(label), format(value, form), min(1.0, max(0.0, float(value) / (most or 1))), fill]
            for label, value in values.items()
        ]
        self.panels.append(Panel("bars", title, rows))

    def moves(self) -> set[str]:
        """Every move that some shape or button offers."""
        styles = [shape.style for shape in self.shapes] + [button.style for button in self.buttons]
        return {style["move"] for style in styles if "move" in style}

    def to_data(self) -> dict[str, Any]:
        """The whole scene as plain data."""
        return asdict(self)


def plain_scene(view_data: Mapping[str, Any], view: Viewpoint) -> Scene:
    """The board of a game that draws none: what the seat knows, and a button for each move."""
    scene = Scene(prompt="Choose a move." if view.moves else "")
    single = []
    for name, value in view_data.items():
        rows = value if isinstance(value, list) else []
        if rows and all(isinstance(row, list) for row in rows):
            scene.table(name, [], rows)
        elif rows and all(isinstance(row, dict) for row in rows):
            scene.table(name, list(rows[0]), [list(row.values()) for row in rows])
        elif name not in ("player", "over", "ending", "winners"):  # the board says those in words
            single.append([name, value])
    if single:
        scene.table("State", [], single)
    for move in view.moves.values():
        scene.button(move, move=move)
    return scene


def _styled(style: Style, **defaults: object) -> dict[str, Any]:
    given: dict[str, Any] = {name: value for name, value in style.items() if value is not None}
    for name, value in given.items():
        if name not in Style.__annotations__:
            raise unknown("style", name, list(Style.__annotations__))
        if name in ("fill", "stroke"):
            check_colour(value)
        elif name in ("stroke_width", "opacity"):
            given[name] = float(value)
        else:
            given[name] = bool(value) if name in ("dashed", "last") else str(value)
    return defaults | given


def _on_top(style: Style, fill: str) -> Style:
    """The style of a detail that appears, fades and moves with the shape beneath it."""
    return {
        "fill": fill,
        "when": style.get("when"),
        "opacity": style.get("opacity"),
        "glide": style.get("glide"),
    }


def _floats(**values: float) -> dict[str, Any]:
    return {name: float(value) for name, value in values.items()}


def _corners(x: float, y: float, radius: float, sides: int, first_angle: float) -> list[Point]:
    angles = (math.radians(first_angle + 360 * side / sides) for side in range(sides))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]
