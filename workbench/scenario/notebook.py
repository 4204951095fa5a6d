"""A scenario's notebook: its question, and its parameters with their types."""

from __future__ import annotations

import ast
import json
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from markdown_it import MarkdownIt

from workbench.engine.errors import BadInput, unknown
from workbench.engine.storage.files import read_text

LARGEST_NOTEBOOK = 100_000_000
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_COLLECTIONS = (list, tuple, set)
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    tuple: "a list",
    set: "a list",
    dict: "a table of names and values",
}


class Typed(str):
    """A value as typed on a command line, whose type is still to be settled."""


@dataclass(frozen=True)
class Scenario:
    path: Path
    notebook: Any
    question: str
    defaults: dict[str, Any]
    """None for a parameter whose default is computed, and so says nothing of its type."""
    quick: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Scenario:
        notebook = _read_notebook(path)
        defaults = _defaults(notebook, path)
        quick = defaults.pop("quick", {})
        if not isinstance(quick, dict):
            raise BadInput(f'In {path}, quick must be a dict of values: quick = {{"games": 100}}.')
        scenario = cls(path, notebook, _question(notebook) or path.stem, defaults, quick)
        scenario.checked(quick)
        return scenario

    def checked(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters, each in the type of its default."""
        checked = {}
        for name, value in parameters.items():
            if name not in self.defaults:
                raise BadInput(f"{self.path}: {unknown('parameter', name, list(self.defaults))}")
            default = self.defaults[name]
            try:
                checked[name] = _as_type_of(default, value)
                ast.literal_eval(repr(checked[name]))  # as the notebook will read it
            except (ValueError, TypeError, SyntaxError):
                raise BadInput(
                    f"{self.path}: the parameter {name} takes "
                    f"{_KINDS.get(type(default), 'plain data')}, such as {default!r}, "
                    f"not {value!r}."
                ) from None
        return checked


def _read_notebook(path: Path) -> Any:
    text = read_text(path, limit=LARGEST_NOTEBOOK)
    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        nbformat.validate(nbformat.validator.normalize(notebook)[1])
    except Exception as error:  # nbformat lets many kinds of error out of a damaged file
        reason = str(error.__cause__ or error).partition("\n")[0][:200]
        raise BadInput(f"{path} is not a notebook that can be opened: {reason}") from error
    return nbformat.validator.normalize(notebook)[1]


def _question(notebook: Any) -> str:
    """The first heading, as plain text."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            tokens = MarkdownIt("js-default").parse(cell.source)
            if tokens and tokens[0].type == "heading_open":
                return "".join(part.content for part in tokens[1].children or [])
            break
    return ""


def _defaults(notebook: Any, path: Path) -> dict[str, Any]:
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    if len(cells) != 1:
        raise BadInput(
            f"{path} has {len(cells) or 'no'} parameters cell{'s' if cells else ''}. Tag one code "
            "cell 'parameters' (in JupyterLab: Property Inspector, Add Tag)."
        )
    try:
        source = TransformerManager().transform_cell(cells[0].source)  # %magics become Python
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise BadInput(f"{path}, parameters cell, line {error.lineno}: {error.msg}.") from None
    defaults: dict[str, Any] = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets, value):
                for target in targets:
                    defaults.update(_assigned(target, value))
            case ast.AnnAssign(target, _, value):
                defaults.update(_assigned(target, value))
    return defaults


def _assigned(target: ast.expr, value: ast.expr | None) -> Iterator[tuple[str, Any]]:
    match target, value:
        case ast.Name(name), _:
            try:
                literal = ast.literal_eval(value or "None")
            except (ValueError, TypeError):
                literal = None
            yield name, literal
        case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values):
            for pair in zip(names, values, strict=True):
                yield from _assigned(*pair)


def _as_type_of(default: Any, value: Any) -> Any:
    if isinstance(value, Typed):
        value = str(value) if isinstance(default, str) else _parse(value.strip(), default)
    if default is None:
        return value
    if isinstance(default, _COLLECTIONS) and isinstance(value, _COLLECTIONS):
        return type(default)(_as_type_of(_typical(default), item) for item in value)
    if isinstance(default, dict) and isinstance(value, dict):
        # TOML and JSON have only text for keys.
        keys = (Typed(key) if isinstance(key, str) else key for key in value)
        sample = _typical(default)
        keys = (_as_type_of(sample, key) for key in (value if sample is None else keys))
        return dict(zip(keys, value.values(), strict=True))
    if type(default) is float and type(value) is int:
        value = float(value)
    if type(default) is int and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not type(default) or (type(value) is float and not math.isfinite(value)):
        raise TypeError
    return value


def _typical(items: Collection[Any]) -> Any:
    """One that shows the type of them all, or None if they are of no one type."""
    return next(iter(items)) if len({type(item) for item in items}) == 1 else None


def _parse(text: str, default: Any) -> Any:
    if isinstance(default, _COLLECTIONS) and not text.startswith(("[", "(", "{", "set(")):
        return [Typed(item.strip()) for item in text.split(",")]
    if isinstance(default, bool) and text in ("0", "1"):
        return text == "1"
    for parse in (lambda word: _WORDS[word.lower()], int, float, json.loads, ast.literal_eval):
        try:
            return parse(text)
        except (KeyError, ValueError, SyntaxError):
            continue
    return text
