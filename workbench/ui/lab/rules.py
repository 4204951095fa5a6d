"""The lab's rules as a document: what the controls hold, whether or not it can be played."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.changes import Outline
from workbench.study.classroom.folder import file_stem
from workbench.study.versions.design import Design, design
from workbench.study.versions.version_file import id_of
from workbench.ui.kit.document import Documents, Kind
from workbench.ui.kit.paths import designs_folder


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, Any]
    preset: str = ""
    name: str = field(default="", compare=False)
    """As a rules file gave it. Once a rule is changed, the variant is called by its changes."""
    version: str = ""
    """The id of the kept version whose code is in force, if that is not the lab's own."""
    origin: Game | None = field(default=None, compare=False)
    """That version."""

    @classmethod
    def of(cls, game: Game, preset: str = "", name: str = "") -> Settings:
        return cls({key: info.value for key, info in game.fields.items()}, preset, name)

    def with_value(self, rule: str, value: Any) -> Settings:
        return replace(self, values={**self.values, rule: value}, name="")

    def start(self, given: Game) -> Game:
        """The variant that these settings change. A preset may bring code, as values cannot."""
        given = self.origin or given
        return given.preset(self.preset) if self.preset else given

    @classmethod
    def of_version(cls, game: Game, given: Game) -> Settings:
        settings = cls.of(game, name=game.name)
        has_same_code = Outline.of(game).code == Outline.of(given).code
        if has_same_code and game.base == given.base and game.fields.keys() == given.fields.keys():
            return settings
        return replace(settings, version=id_of(game), origin=game)

    def changes(self, given: Game) -> dict[str, Any]:
        fields = self.start(given).fields
        return {key: value for key, value in self.values.items() if value != fields[key].value}

    def game(self, given: Game) -> Game:
        """Raises if the rules cannot be played."""
        start, changes = self.start(given), self.changes(given)
        return start.variant(self.name or None, **changes) if changes or self.name else start


def usual_design(game: Game) -> Design:
    return design(designs_folder() / file_stem(game.base_name), game)


def rules_documents(given: Game, versions: Design | None = None) -> Documents[Settings]:
    kept = usual_design(given) if versions is None else versions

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
        version = kept._with_id(data["version"]) if data.get("version") else None
        blank = Settings({}, preset, data["name"])
        if version:
            blank = replace(blank, version=data["version"], origin=kept[version])
        usual = Settings.of(blank.start(given)).values
        return replace(blank, values={k: data["values"].get(k, v) for k, v in usual.items()})

    kind = Kind(
        name="rules",
        game=given.base_name,
        suffixes=(".toml", ".json"),
        read=read,
        write=lambda each, path, overwrite: each.game(given).save(path, overwrite=overwrite),
        to_data=lambda each: {k: getattr(each, k) for k in ("values", "preset", "name", "version")},
        from_data=from_data,
    )
    screen = json.dumps([given.changes, sorted(given.code_changes)], sort_keys=True)
    screen += given.fingerprint if given.cards else ""  # a draft of an older sheet is not resumed
    return Documents(kind, Settings.of(given), f"{given.base_name}-rules.toml", screen)


def with_preset(settings: Settings, given: Game, preset: str) -> tuple[Settings, list[str]]:
    """A preset's settings, keeping edited data such as a layout; and what it could not keep."""
    blank = replace(settings, preset=preset, name="")
    plain = chosen = replace(blank, values=Settings.of(blank.start(given)).values)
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
