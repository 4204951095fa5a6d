"""Writing a word beside each move of any scene."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.engine.drawing.scene import Point, Scene, Shape

TEXT_PIXELS = 13


def label_moves(scene: Scene, labels: Mapping[str, str], best: set[str]) -> None:
    """On its button, or on the largest of its shapes."""
    for index, button in enumerate(scene.buttons):
        if label := labels.get(button.style.get("move", "")):
            scene.buttons[index] = replace(button, label=f"{button.label} ({label})")
    drawn = sorted((s for s in scene.shapes if s.style.get("move") in labels), key=_area)
    size = TEXT_PIXELS * max(scene.width, scene.height) / scene.pixels
    for move, shape in {shape.style["move"]: shape for shape in drawn}.items():
        (left, top), (right, bottom) = _box(shape)
        width, height = size * (0.6 * len(labels[move]) + 0.6), 1.4 * size
        x, y = (left + right) / 2, max(bottom - 0.7 * height, (top + bottom) / 2)
        when, is_best = shape.style.get("when"), move in best
        fill, ink = ("gold", "black") if is_best else ("paper", "ink")
        place = x - width / 2, y - height / 2, width, height
        scene.rect(*place, corner=size / 3, fill=fill, stroke="line", when=when)
        scene.text(x, y, labels[move], size=size, bold=is_best, fill=ink, when=when)


def _box(shape: Shape) -> tuple[Point, Point]:
    at = shape.geometry
    if "points" in at:
        xs, ys = zip(*at["points"] or [(0, 0)], strict=True)
        return (min(xs), min(ys)), (max(xs), max(ys))
    if shape.kind == "circle":
        return (at["cx"] - at["r"], at["cy"] - at["r"]), (at["cx"] + at["r"], at["cy"] + at["r"])
    return (at["x"], at["y"]), (at["x"] + at.get("width", 0), at["y"] + at.get("height", 0))


def _area(shape: Shape) -> float:
    (left, top), (right, bottom) = _box(shape)
    return (right - left) * (bottom - top)
