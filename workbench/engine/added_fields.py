"""Showing the state fields that a variant adds, on a board that was drawn without them."""

from typing import Any

from workbench.engine.code.linking import names_used, reachable
from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.viewpoint import Viewpoint
from workbench.engine.game import Game
from workbench.engine.variants.additions import StateField


def with_added_fields(scene: Scene, game: Game, state: Any, view: Viewpoint) -> Scene:
    """The scene with a panel for each field that its own code does not read."""
    fields: dict[str, StateField] = game._logic.added(StateField)
    drawn = _read_by_own_drawing(game) if fields else set()
    for name, field in fields.items():
        if name in drawn:
            continue
        title, value = field.help.rstrip(".") or name.replace("_", " "), getattr(state, name)
        if field.secret or field.sizes[:1] == (game.seats,):
            rows = [
                (who, _text(entry) if view.revealed or not field.secret or n == view.seat else "?")
                for n, (who, entry) in enumerate(zip(view.names, value, strict=False))
            ]
            scene.table(title, [], rows)
        elif len(field.sizes) > 1:
            scene.table(title, [], [[*map(_text, row)] for row in value])
        else:
            scene.note(title, _text(value))
    return scene


def _read_by_own_drawing(game: Game) -> set[str]:
    """The attributes that are read by whatever drawing code the variant has replaced."""
    logic = game._logic
    others = (c for name, c in logic.changes.items() if name not in logic.rule_changes)
    own = {f.__code__ for f in reachable(*(f for change in others for f in change.functions))}
    drawing = {f.__code__ for f in reachable(logic.hooks["scene"])} if own else set()
    return {name for code in own & drawing for name in names_used(code)[1]}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
