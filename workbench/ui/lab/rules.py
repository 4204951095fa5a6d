"""The lab's rules as a document: what the controls hold, whether or not it can be played."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.ui.kit.document import Documents, Kind


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, Any]
    preset: str = ""
    name: str = field(default="", compare=False)
    """As a rules file gave it. Once a rule is changed, the variant is called by its changes."""

    @classmethod
    def of(cls, game: Game, preset: str = "", name: str = "") -> Settings:
        return cls({key: info.value for key, info in game.fields.items()}, preset, name)

    def with_value(self, rule: str, value: Any) -> Settings:
        return Settings({**self.values, rule: value}, self.preset)

    def start(self, given: Game) -> Game:
        """The variant that these settings change. A preset may bring code, as values cannot."""
        return given.preset(self.preset) if self.preset else given

    def changes(self, given: Game) -> dict[str, Any]:
        fields = self.start(given).fields
        return {key: value for key, value in self.values.items() if value != fields[key].value}

    def game(self, given: Game) -> Game:
        """Raises if the rules cannot be played."""
        start, changes = self.start(given), self.changes(given)
        return start.variant(self.name or None, **changes) if changes or self.name else start


def rules_documents(given: Game) -> Documents[Settings]:
    def read(path: Path) -> Settings:
        try:
            game = given.with_rules(path)
        except BadInput as error:
            for preset in given.presets:
                try:
                    game = given.preset(preset).with_rules(path)
                except BadInput:
                    continue
                return Settings.of(game, preset, game.name)
            raise error from None
        return Settings.of(game, name=game.name)

    def from_data(data: Any) -> Settings:
        """The game's code may have gained or lost rules since."""
        preset = data["preset"] if data["preset"] in given.presets else ""
        usual = Settings.of(given.preset(preset) if preset else given).values
        values = {key: data["values"].get(key, value) for key, value in usual.items()}
        return Settings(values, preset, data["name"])

    kind = Kind(
        name="rules",
        game=given.base_name,
        suffixes=(".toml", ".json"),
        read=read,
        write=lambda each, path, overwrite: each.game(given).save(path, overwrite=overwrite),
        to_data=lambda each: {"values": each.values, "preset": each.preset, "name": each.name},
        from_data=from_data,
    )
    screen = json.dumps([given.changes, sorted(given.code_changes)], sort_keys=True)
    return Documents(kind, Settings.of(given), f"{given.base_name}-rules.toml", screen)


def with_preset(settings: Settings, given: Game, preset: str) -> tuple[Settings, list[str]]:
    """A preset's settings, keeping edited data such as a layout; and what it could not keep."""
    start = given.preset(preset) if preset else given
    plain = chosen = Settings.of(start, preset)
    displaced = []
    for rule, value in settings.changes(given).items():
        if rule in given.fields and given.fields[rule].kind == "data":
            kept = chosen.with_value(rule, value)
            has_its_own = plain.values[rule] != given.fields[rule].value
            if has_its_own or (_is_playable(settings, given) and not _is_playable(kept, given)):
                displaced.append(rule)
            else:
                chosen = kept
    return chosen, displaced


def _is_playable(settings: Settings, given: Game) -> bool:
    try:
        settings.game(given)
    except BadInput:
        return False
    return True
