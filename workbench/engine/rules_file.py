"""A variant's values as a TOML or JSON file. Code is only named there, never stored or run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.files import PathLike, check_format, read_document, same_format, save

if TYPE_CHECKING:
    from workbench.engine.game import Game

VERSION = 1
_KEYS = {"format": str, "version": int, "game": str, "name": str, "needs": dict, "rules": dict}


def describe(game: "Game") -> dict[str, Any]:
    """Every value is kept, so that the file means the same if a default changes."""
    needs = {"needs": game.code_changes} if game.code_changes else {}
    values = {name: info.value for name, info in game.fields.items()}
    return {"game": game.base_name, "name": game.name, **needs, "rules": values}


def write(game: "Game", path: PathLike, overwrite: bool = False) -> Path:
    document = {"format": "workbench-rules", "version": VERSION, **describe(game)}
    match Path(path).suffix.lower():
        case ".toml":
            text = tomli_w.dumps(without_nulls(document), multiline_strings=True)
        case ".json":
            text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        case _:
            raise BadInput(f"A rules file's name ends in .toml or .json, and {path} does not.")
    return save(path, text, same_format("rules", VERSION), overwrite)


def without_nulls(value: Any) -> Any:
    """TOML has no null; a value that is left out reads back as its default."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def read(path: PathLike) -> dict[str, Any]:
    """A file that someone typed may leave out the header, and even the [rules] line."""
    document = read_document(path)
    if "format" in document or "version" in document:
        check_format({"format": "workbench-rules"} | document, path, "rules", VERSION)
    if "rules" not in document:
        loose = {key: value for key, value in document.items() if key not in _KEYS}
        if not loose:
            raise BadInput(f"{path} sets no rules.")
        return {key: document[key] for key in document.keys() - loose} | {"rules": loose}
    for key in document.keys() - _KEYS:
        raise BadInput(f"{path}: {unknown('key', key, _KEYS)} A rule belongs under 'rules'.")
    return document


def apply(game: "Game", document: Mapping[str, Any], path: PathLike) -> "Game":
    """The game under the document's values, once it is known to have the code that they need."""
    for key, kind in _KEYS.items():
        if key in document and not isinstance(document[key], kind):
            wanted = "names and values" if kind is dict else "text"
            raise BadInput(f"{path} is damaged: {key!r} should hold {wanted}.")
    if (named := document.get("game", game.base_name)).strip().lower() != game.base_name.lower():
        raise BadInput(f"{path} is for the game {shorten(named)!r}, not {game.base_name!r}.")
    needs = document.get("needs", {})
    if missing := [name for name in needs if name not in game.code_changes]:
        raise BadInput(
            f"{path} needs {' and '.join(shorten(str(needs[name])) for name in missing)}, and "
            f"files never hold code. Build that variant, as in base.variant({missing[0]}=...), "
            "and open the file with it: variant.with_rules(path), or wb.Match.load(path, variant)."
        )
    try:
        return game.variant(document.get("name") or Path(path).stem, **document.get("rules", {}))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
