"""A variant's values as a TOML or JSON file. Code is only named there, never stored or run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.storage.files import PathLike, check_format, read_document, same_format, save

if TYPE_CHECKING:
    from workbench.engine.game import Game

VERSION = 2
KEYS = {
    "format": str,
    "version": int,
    "game": str,
    "name": str,
    "revision": int,
    "own_code": str,
    "needs": dict,
    "code_hashes": dict,
    "rules": dict,
}


def describe(game: "Game") -> dict[str, Any]:
    """Every value is kept, so that the file means the same if a default changes."""
    code = {
        "own_code": game._home.own_code,
        "needs": game.code_changes,
        "code_hashes": {name: change.seal.lasting for name, change in game._logic.changes.items()},
    }
    return {
        "game": game.base_name,
        "name": game.name,
        "revision": game._definition.revision,
        **{key: value for key, value in code.items() if value},
        "rules": {name: info.value for name, info in game.fields.items()},
    }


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
        header = ("format", "version", "game", "name", "needs")  # a rule may be called revision
        loose = {key: value for key, value in document.items() if key not in header}
        if not loose:
            raise BadInput(f"{path} sets no rules.")
        return {key: document[key] for key in document.keys() - loose} | {"rules": loose}
    for key in document.keys() - KEYS:
        raise BadInput(f"{path}: {unknown('key', key, KEYS)} A rule belongs under 'rules'.")
    return document


def apply(game: "Game", document: Mapping[str, Any], path: PathLike) -> "Game":
    """The game under the document's values, once it is known to have the code that they need."""
    for key, kind in KEYS.items():
        if key in document and not isinstance(document[key], kind):
            wanted = {dict: "names and values", int: "a whole number", str: "text"}[kind]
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
    name, changes = document.get("name") or Path(path).stem, game._logic.changes
    for key, stored in document.get("code_hashes", {}).items():
        if key in needs and changes[key].seal.lasting != stored:
            raise BadInput(
                f"{path} holds {shorten(name)!r}, whose {key} has other code than that of "
                f"{game.name!r}. Open it with the variant that saved it. To use its values with "
                f"this code, delete {key} from its code_hashes, and change its name."
            )
    has_more_code = "revision" in document and game._logic.rule_changes.keys() - needs.keys()
    own_code = game._home.own_code
    if has_more_code or (document.get("own_code", own_code) != own_code and name != game.base_name):
        name = f"{game.name} with the values of {name}"  # it is not the game that had that name
    try:
        return game.variant(name, **document.get("rules", {}))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
