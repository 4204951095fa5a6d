"""Writes a scene as SVG or HTML. Live boards, reports and print all show this one drawing."""

import math
from collections.abc import Mapping
from html import escape
from itertools import pairwise
from typing import Any

from workbench.engine.drawing.palette import COLOURS
from workbench.engine.drawing.scene import Button, Panel, Point, Scene, Shape

_MARGIN = 4  # pixels, so that outlines at the edge are not clipped
_ACTIONS = ("move", "select", "hover", "when", "paint", "glide")


def scene_svg(scene: Scene, *, live: bool = False) -> str:
    """The drawing alone, as a standalone SVG. Only a `live` one says what clicks do."""
    if scene.width <= 0 or scene.height <= 0:
        return ""
    scale = scene.pixels / max(scene.width, scene.height)
    width, height = (side * scale + 2 * _MARGIN for side in (scene.width, scene.height))
    shapes = (shape for shape in scene.shapes if live or "when" not in shape.style)
    frame = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "wb-drawing",
        "viewBox": f"{-_MARGIN} {-_MARGIN} {width:.0f} {height:.0f}",
        "width": round(width),
        "height": round(height),
        "font-family": "system-ui, sans-serif",
        "stroke-linejoin": "round",
        "stroke-linecap": "round",
    }
    return tag("svg", frame, "".join(_shape(shape, scale, live) for shape in shapes))


def shapes_svg(scene: Scene, scale: float) -> str:
    """The shapes with no frame round them, at `scale` pixels a unit, for a view that pans."""
    return "".join(_shape(shape, scale, live=False) for shape in scene.shapes)


def scene_html(scene: Scene, *, live: bool = False) -> str:
    """The drawing with its prompt and panels and, if `live`, its buttons."""
    main = tag("div", {"class": "wb-prompt"}, escape(scene.prompt)) if scene.prompt else ""
    main += scene_svg(scene, live=live)
    if live and scene.buttons:
        main += tag("div", {"class": "wb-row wb-moves"}, "".join(map(_button, scene.buttons)))
    body = tag("div", {"class": "wb-main"}, main)
    if scene.panels:
        body += tag("div", {"class": "wb-panels"}, "".join(map(_panel, scene.panels)))
    return tag("div", {"class": "wb-scene", "data-selected": live and scene.selected}, body)


def tag(name: str, attributes: Mapping[str, object], inside: str = "") -> str:
    """An element. Attributes are escaped, and left out if None or False; `inside` is markup."""
    written = "".join(
        f' {key}="{escape(_number(value) if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>{inside}</{name}>"


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _pair(point: Point) -> str:
    return f"{_number(point[0])},{_number(point[1])}"


def _shape(shape: Shape, scale: float, live: bool) -> str:
    style, geometry = shape.style, shape.geometry
    attributes = _look(style) | (_actions(style) if live else {})
    tip = tag("title", {}, escape(style["tip"])) if "tip" in style else ""
    if shape.kind == "text":
        attributes |= {
            "x": geometry["x"] * scale,
            "y": geometry["y"] * scale,
            "dy": ".35em",
            "font-size": geometry["size"] * scale,
            "text-anchor": geometry["align"],
            "font-weight": geometry["bold"] and "700",
        }
        return tag("text", attributes, tip + escape(geometry["text"]))
    if shape.kind in ("rect", "circle"):
        sizes = {name: value * scale for name, value in geometry.items()}
        return tag(shape.kind, sizes | attributes, tip)
    points = [(x * scale, y * scale) for x, y in geometry["points"]]
    if shape.kind == "polygon":
        return tag("polygon", {"points": " ".join(map(_pair, points))} | attributes, tip)
    path = _path(points, geometry["curved"])
    if geometry["arrow"] and len(points) > 1:
        path += _arrow_head(points[-2], points[-1], 5 + 2 * style["stroke_width"])
    return tag("path", {"d": path} | attributes, tip)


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


def _button(button: Button) -> str:
    style = button.style
    attributes = {f"data-{name}": style.get(name) for name in _ACTIONS}
    idle = "move" not in style and "select" not in style
    attributes |= {"type": "button", "title": style.get("tip"), "disabled": idle and "disabled"}
    return tag("button", attributes, escape(button.label))


def _panel(panel: Panel) -> str:
    if panel.kind == "note":
        body = "".join(tag("p", {}, escape(line)) for (line,) in panel.rows)
    elif panel.kind == "bars":
        body = tag("div", {"class": "wb-bars"}, "".join(_bar(*row) for row in panel.rows))
    else:
        body = table_html(panel.header, panel.rows)
    heading = tag("div", {"class": "wb-heading"}, escape(panel.title))
    return tag("section", {"class": "wb-panel"}, heading + body)


def table_html(header: list[str], rows: list[list[str]]) -> str:
    """A table of plain text."""
    head = tag("tr", {}, "".join(tag("th", {}, escape(cell)) for cell in header)) if header else ""
    body = (tag("tr", {}, "".join(tag("td", {}, escape(cell)) for cell in row)) for row in rows)
    return tag("table", {"class": "wb-table"}, head + "".join(body))


def _bar(label: str, written: str, share: float, fill: str) -> str:
    colour = f"var(--wb-{fill}, {COLOURS[fill][0]})" if fill in COLOURS else fill
    bar = tag("i", {"style": f"width:{share:.1%};background:{colour}"})
    track = tag("span", {"class": "wb-track"}, bar)
    return tag("span", {}, escape(label)) + track + tag("span", {}, escape(written))
