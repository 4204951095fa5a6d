"""Writes a scene as SVG or HTML. Live boards, reports and print all show this one drawing."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

import htpy as h
from markupsafe import Markup, escape

from workbench.engine.drawing.palette import COLOURS
from workbench.engine.drawing.scene import Button, Panel, Point, Scene, Shape

_Items = tuple[tuple[str, Any], ...]
_MARGIN = 4  # pixels, so that outlines at the edge are not clipped
_ACTIONS = ("move", "select", "hover", "when", "paint", "glide")


def scene_svg(scene: Scene, *, live: bool = False) -> Markup:
    """The drawing alone, as a standalone SVG. Only a `live` one says what clicks do."""
    if scene.width <= 0 or scene.height <= 0:
        return Markup()
    scale = scene.pixels / max(scene.width, scene.height)
    width, height = (side * scale + 2 * _MARGIN for side in (scene.width, scene.height))
    shapes = (shape for shape in scene.shapes if live or "when" not in shape.style)
    frame: dict[str, h.Attribute] = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "wb-drawing",
        "viewBox": f"{-_MARGIN} {-_MARGIN} {width:.0f} {height:.0f}",
        "width": round(width),
        "height": round(height),
        "font-family": "system-ui, sans-serif",
        "stroke-linejoin": "round",
        "stroke-linecap": "round",
    }
    return Markup(h.svg(frame)[Markup("".join(_shape(shape, scale, live) for shape in shapes))])


def shapes_svg(scene: Scene, scale: float) -> Markup:
    """The shapes with no frame round them, at `scale` pixels a unit, for a view that pans."""
    return Markup("".join(_shape(shape, scale, live=False) for shape in scene.shapes))


def scene_html(scene: Scene, *, live: bool = False) -> Markup:
    """The drawing with its prompt and panels and, if `live`, its buttons."""
    buttons = [_button(button) for button in scene.buttons if live]
    main = h.div(".wb-main")[
        scene.prompt and h.div(".wb-prompt")[scene.prompt],
        scene_svg(scene, live=live),
        buttons and h.div(".wb-row.wb-moves")[buttons],
    ]
    panels = h.div(".wb-panels")[map(_panel, scene.panels)] if scene.panels else None
    return Markup(h.div(".wb-scene", data_selected=live and scene.selected)[main, panels])


def _element(name: str, attributes: Mapping[str, object], tip: str | None, text: str = "") -> str:
    """One shape, with every value escaped. Through htpy, a board would take three times as long."""
    written = "".join(
        f' {key}="{_number(value) if isinstance(value, float) else escape(value)!s}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    title = "" if tip is None else f"<title>{escape(tip)!s}</title>"
    return f"<{name}{written}>{title}{text and escape(text)!s}</{name}>"


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _pair(point: Point) -> str:
    return f"{_number(point[0])},{_number(point[1])}"


def _shape(shape: Shape, scale: float, live: bool) -> str:
    geometry = shape.geometry
    if "points" in geometry:
        geometry = geometry | {"points": tuple(map(tuple, geometry["points"]))}
    return _written(shape.kind, tuple(geometry.items()), tuple(shape.style.items()), scale, live)


@lru_cache(maxsize=8192)  # most shapes are the same from move to move, and from seat to seat
def _written(kind: str, sizes: _Items, look: _Items, scale: float, live: bool) -> str:
    style, geometry = dict(look), dict(sizes)
    attributes = _look(style) | (_actions(style) if live else {})
    tip = style.get("tip")
    if kind == "text":
        attributes |= {
            "x": geometry["x"] * scale,
            "y": geometry["y"] * scale,
            "dy": ".35em",
            "font-size": geometry["size"] * scale,
            "text-anchor": geometry["align"],
            "font-weight": geometry["bold"] and "700",
        }
        return _element("text", attributes, tip, geometry["text"])
    if kind in ("rect", "circle"):
        return _element(kind, {name: value * scale for name, value in sizes} | attributes, tip)
    points = [(x * scale, y * scale) for x, y in geometry["points"]]
    if kind == "polygon":
        return _element("polygon", {"points": " ".join(map(_pair, points))} | attributes, tip)
    path = _path(points, geometry["curved"])
    if geometry["arrow"] and len(points) > 1:
        path += _arrow_head(points[-2], points[-1], 5 + 2 * style["stroke_width"])
    return _element("path", {"d": path} | attributes, tip)


def _look(style: Mapping[str, Any]) -> dict[str, object]:
    """Light colours as attributes, which any viewer reads; classes let a dark page override."""
    if style.get("last"):
        style = {**style, "stroke": "ink", "stroke_width": 3.0}
    look: dict[str, object] = {
        "stroke-width": style.get("stroke_width"),
        "stroke-dasharray": style.get("dashed") and "5 5",
        "opacity": style.get("opacity"),
    }
    classes = ["wb-last"] if style.get("last") else []
    for part in ("fill", "stroke"):
        colour = style.get(part)
        light, dark = COLOURS.get(str(colour), (colour, colour))
        look[part] = light
        if light != dark:
            classes.append(f"wb-{part}-{colour}")
    if "tip" in style:
        classes.append("wb-tip")
    return look | {"class": " ".join(classes) or None}


def _actions(style: Mapping[str, Any]) -> dict[str, object]:
    actions: dict[str, object] = {f"data-{name}": style.get(name) for name in _ACTIONS}
    target = style.get("move") or style.get("select") or style.get("paint")
    if target:
        actions |= {"role": "button", "tabindex": "-1", "aria-label": style.get("tip", target)}
    return actions


def _path(points: list[Point], curved: bool) -> str:
    if not curved or len(points) < 3:
        return "M" + "L".join(map(_pair, points)) if points else ""
    bends = points[1:-1]
    ends = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(bends)] + [points[-1]]
    curves = (f"Q{_pair(bend)} {_pair(end)}" for bend, end in zip(bends, ends, strict=True))
    return f"M{_pair(points[0])}" + "".join(curves)


def _arrow_head(before: Point, tip: Point, length: float) -> str:
    back = math.atan2(before[1] - tip[1], before[0] - tip[0])
    left, right = (
        (tip[0] + length * math.cos(back + turn), tip[1] + length * math.sin(back + turn))
        for turn in (-0.5, 0.5)
    )
    return _path([left, tip, right], curved=False)


def _button(button: Button) -> h.Element:
    style = button.style
    actions = {f"data-{name}": str(style[name]) for name in _ACTIONS if name in style}
    idle = "move" not in style and "select" not in style
    return h.button(actions, type="button", title=style.get("tip"), disabled=idle)[button.label]


def _panel(panel: Panel) -> Markup:
    return _section(panel.kind, panel.title, tuple(panel.header), tuple(map(tuple, panel.rows)))


@lru_cache(maxsize=512)
def _section(kind: str, title: str, header: tuple[str, ...], rows: tuple[Any, ...]) -> Markup:
    body: h.Node
    if kind == "note":
        body = [h.p[line] for (line,) in rows]
    elif kind == "bars":
        body = h.div(".wb-bars")[(bar_html(*row) for row in rows)]
    else:
        body = table_html(header, rows)
    return Markup(h.section(".wb-panel")[h.div(".wb-heading")[title], body])


def table_html(header: Iterable[h.Node], rows: Iterable[Iterable[h.Node] | h.Element]) -> Markup:
    """Each row is its cells, or a `tr` element."""
    head = [h.th[cell] for cell in header]
    body = (row if isinstance(row, h.Element) else h.tr[(h.td[c] for c in row)] for row in rows)
    return Markup(h.table(".wb-table")[head and h.tr[head], body])


def bar_html(label: str, written: str, share: float, fill: str) -> h.Node:
    """One row of a `wb-bars` grid."""
    colour = f"var(--wb-{fill}, {COLOURS[fill][0]})" if fill in COLOURS else fill
    track = h.span(".wb-track")[h.i(style=f"width:{share:.1%};background:{colour}")]
    return h.span[label], track, h.span[written]
