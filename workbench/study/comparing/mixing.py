"""The games that lie between two versions: those that make some of the changes, and not others."""

from collections.abc import Collection
from typing import Any

from workbench.engine.game import Game
from workbench.engine.variants.logic import Logic
from workbench.study.changes import Change, changes_between

_NO_EFFECT_ALONE = ("value", "field", "metric", "bot")


class Mixer:
    """What only one version has, and does nothing until a rule uses it, is in every mixture."""

    def __init__(self, before: Game, after: Game) -> None:
        self._sides = before, after
        self._logics: dict[object, Logic] = {}
        self.changes: list[Change] = [
            change
            for change in changes_between(before, after)
            if change.kind != "paragraph" and self._can_matter(change)
        ]

    def _can_matter(self, change: Change) -> bool:
        name, (old, new) = change.name, (side._logic for side in self._sides)
        if change.kind == "value":
            return all(name in side.fields for side in self._sides)
        if name in old.changes and name in new.changes:
            return old.changes[name].hashes.key != new.changes[name].hashes.key
        is_added = name not in old.public.functions
        return not (is_added and change.kind in _NO_EFFECT_ALONE)

    def game(self, made: Collection[str]) -> Game:
        """The earlier version with the changes of these names. Raises if they do not fit."""
        before, after = self._sides
        tried = {change.name for change in self.changes}

        def mixed(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
            either = old | new
            sides = {
                name: either if name not in tried else new if name in made else old
                for name in either
            }
            return {name: side[name] for name, side in sides.items() if name in side}

        home = after if "" in made else before  # the change to the game's own code has no name
        code = mixed(before._logic.changes, after._logic.changes)
        key = id(home), *map(id, code.values())
        if key not in self._logics:
            self._logics[key] = home._logic.with_changes(code)
        logic = self._logics[key]
        values = mixed(before._values, after._values)
        values = {name: value for name, value in values.items() if name in logic.rules.model_fields}
        name = ", ".join(change.brief for change in self.changes if change.name in made)
        return Game(name or before.name, logic, values, home._home, home.base)
