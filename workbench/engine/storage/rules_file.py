"""A variant's values as a TOML or JSON file. Code is only named there, never stored or run."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pydantic
import tomli_w

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.storage.files import PathLike, check_format, read_document, same_format, save
from workbench.engine.storage.validation import validated

VERSION = 2


class _Document(pydantic.BaseModel, strict=True):
    format: str = ""
    version: int = VERSION
    game: str = ""
    name: str = ""
    revision: int = 1
    own_code: str = ""
    needs: dict[str, Any] = {}
    code_hashes: dict[str, Any] = {}
    rules: dict[str, Any] = {}


KEYS = _Document.model_fields.keys()


def write(described: Mapping[str, Any], path: PathLike, overwrite: bool = False) -> Path:
    document = {"format": "workbench-rules", "version": VERSION, **described}
    match Path(path).suffix.lower():
        case ".toml":
            text = tomli_w.dumps(without_nulls(document), multiline_strings=True)
        case ".json":
            text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        case _:
            raise BadInput(f"A rules file's name ends in .toml or .json, and {path} does not.")
    return save(path, text, same_format("rules", VERSION), overwrite)


def without_nulls(value: Any) -> Any:
    """The value with no None in it, which TOML cannot hold. It reads back as the default."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def read(path: PathLike) -> dict[str, Any]:
    """A rules file as a dict. One that was typed may lack the header and the [rules] line."""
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


def check_fit(
    document: Mapping[str, Any], game: Mapping[str, Any], rule_code: Collection[str], path: PathLike
) -> str:
    """See that a game, given as its own document, has the code that these values need.

    Gives the name for the game with those values.
    """
    validated(_Document, dict(document), f"{path} is damaged")
    if document.get("game", game["game"]).strip().lower() != game["game"].lower():
        named = shorten(document["game"])
        raise BadInput(f"{path} is for the game {named!r}, not {game['game']!r}.")
    name, needs = str(document.get("name") or Path(path).stem), document.get("needs", {})
    hashes = game.get("code_hashes", {})
    if missing := [key for key in needs if key not in hashes]:
        raise BadInput(
            f"{path} needs {' and '.join(shorten(str(needs[key])) for key in missing)}, and "
            f"files never hold code. Build that variant, as in base.variant({missing[0]}=...), "
            "and open the file with it: variant.with_rules(path), or wb.Match.load(path, variant)."
        )
    for key, stored in document.get("code_hashes", {}).items():
        if key in needs and hashes[key] != stored:
            raise BadInput(
                f"{path} holds {shorten(name)!r}, whose {key} has other code than that of "
                f"{game['name']!r}. Open it with the variant that saved it. To use its values with "
                f"this code, delete {key} from its code_hashes, and change its name."
            )
    has_more_code = "revision" in document and any(key not in needs for key in rule_code)
    is_edited = "own_code" in document and document["own_code"] != game.get("own_code")
    if has_more_code or (is_edited and name != game["game"]):
        return f"{game['name']} with the values of {name}"  # it is not the game that had that name
    return name
