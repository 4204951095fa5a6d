"""Any scene on a phone: no text under 12 pixels, and for every choice a target of at least 40."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.engine.drawing.scene import Button, Scene, Shape
from workbench.engine.match import Match

NARROW = 700
"""A screen under this many pixels is a phone's. table.css has the same number."""
SMALLEST_TEXT, SMALLEST_TARGET = 12, 40
FRAME = 8
MOST_ENLARGED = 1.6
LETTER = 0.56
"""A letter's usual width, in its height."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box", slack: float = 0) -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        return across > slack and min(self.bottom, other.bottom) - max(self.top, other.top) > slack

    def grown_to(self, side: float) -> "Box":
        x, y = max(0, side - self.right + self.left) / 2, max(0, side - self.bottom + self.top) / 2
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)


def scene_for(
    match: Match, seat: int | None, overlays: Iterable[str], names: Sequence[str] | None, width: int
) -> Scene:
    """With a button for each of the seat's moves that the game's own drawing leaves out."""
    scene = match.scene(seat, overlays, names, narrow=width < NARROW)
    drawn = scene.moves()
    for move in match.moves(seat) if seat is not None else ():
        if move not in drawn:
            scene.button(move[:1].upper() + move[1:], move=move)
    return scene


def fitted(scene: Scene, width: int) -> Scene:
    """As wide as the screen, or wider if its text can be made legible in no other way."""
    if width >= NARROW or scene.width <= 0 or scene.height <= 0:
        return scene
    longer = max(scene.width, scene.height)
    scale = min((width - FRAME) / scene.width, 1.5 * scene.pixels / longer)
    while (shapes := _legible(scene, scale)) is None:
        scale *= 1.08
    phone = copy.copy(scene)
    phone.pixels = scale * longer  # type: ignore[assignment]
    pads, buttons = _targets(shapes, scale)
    offered = {_choice(button) for button in scene.buttons}
    extra = [button for choice, button in buttons.items() if choice not in offered]
    phone.shapes, phone.buttons = [*shapes, *pads], [*extra, *scene.buttons]
    return phone


def _box(shape: Shape) -> Box:
    at = shape.geometry
    if shape.kind == "rect":
        return Box(at["x"], at["y"], at["x"] + at["width"], at["y"] + at["height"])
    if shape.kind == "circle":
        return Box(at["cx"] - at["r"], at["cy"] - at["r"], at["cx"] + at["r"], at["cy"] + at["r"])
    if shape.kind == "text":
        length, half = LETTER * at["size"] * len(at["text"]), 0.42 * at["size"]
        left = at["x"] - length * ("start", "middle", "end").index(at["align"]) / 2
        return Box(left, at["y"] - half, left + length, at["y"] + half)
    xs, ys = zip(*at["points"] or [(0, 0)], strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _shown_together(one: Shape, other: Shape) -> bool:
    keys = one.style.get("when"), other.style.get("when")
    return None in keys or keys[0] == keys[1]


def _enlarged(text: Shape, size: float, width: float) -> Shape:
    """Moved in, if it would reach over the edge."""
    box = _box(larger := replace(text, geometry=text.geometry | {"size": size}))
    larger.geometry["x"] += max(0, -box.left) - max(0, box.right - width)
    return larger


def _legible(scene: Scene, scale: float) -> list[Shape] | None:
    """The shapes with small text enlarged. None if it would then run into other text."""
    least, shapes = (SMALLEST_TEXT + 0.05) / scale, list(scene.shapes)
    texts = [n for n, each in enumerate(shapes) if each.kind == "text" and each.geometry["text"]]
    small = [n for n in texts if 0 < shapes[n].geometry["size"] < least]
    if any(shapes[n].geometry["size"] * MOST_ENLARGED < least for n in small):
        return None
    for n in small:
        shapes[n] = _enlarged(shapes[n], least, scene.width)
    boxes = {n: _box(shapes[n]) for n in texts if small}
    for n in small:
        box, was = boxes[n], _box(scene.shapes[n])
        if box.right - box.left > max(scene.width, was.right - was.left):
            return None
        for other in (m for m in texts if m != n and box.meets(boxes[m])):
            if _shown_together(shapes[n], shapes[other]) and not was.meets(
                _box(scene.shapes[other])
            ):
                return None
    return shapes


def _choice(each: Shape | Button) -> tuple[str | None, ...]:
    move = each.style.get("move")
    return move, None if move else each.style.get("select"), each.style.get("when")


def _targets(shapes: list[Shape], scale: float) -> tuple[list[Shape], dict[object, Button]]:
    """For each choice that is too small: a larger, unseen shape if there is room, or a button."""
    side = (SMALLEST_TARGET + 0.05) / scale
    targets = [(s, _box(s)) for s in shapes if "move" in s.style or "select" in s.style]
    large = {_choice(shape) for shape, box in targets if box.grown_to(side - 0.05 / scale) == box}
    pads, buttons = [], dict[object, Button]()
    for shape, box in targets:
        if (choice := _choice(shape)) in large:
            continue
        pad = box.grown_to(side)
        acts = {key: each for key, each in shape.style.items() if key in ("move", "select", "when")}
        rivals = (b for s, b in targets if _choice(s) != choice and _shown_together(s, shape))
        if any(pad.meets(other.grown_to(side), 1 / scale) for other in rivals):
            label = shape.style.get("tip") or choice[0] or choice[1] or ""
            buttons.setdefault(choice, Button(label[:1].upper() + label[1:], acts))
        else:
            size = {"width": pad.right - pad.left, "height": pad.bottom - pad.top}
            look = acts | {"fill": "none", "opacity": 0.0}
            pads.append(Shape("rect", {"x": pad.left, "y": pad.top, **size}, look))
    return pads, buttons
