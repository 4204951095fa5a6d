"""Grid files: a TOML or YAML list of runs, in which a list of values means "each of these"."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from workbench.engine.errors import BadInput, unknown
from workbench.engine.storage.files import check_format, read_document, read_text
from workbench.engine.storage.validation import KnownKeys, validated

GRID_SUFFIXES = (".toml", ".yaml", ".yml")
FORMAT_VERSION = 1
MOST_RUNS = 1_000
LARGEST_GRID = 200_000


class _Run(KnownKeys, strict=True):
    notebook: str
    parameters: dict[Any, Any] = Field({})
    set: dict[Any, Any] = Field({})
    rules: str | None = None
    quick: bool = False


@dataclass(frozen=True)
class Request:
    """A run as it was asked for, before any checking."""

    notebook: Path = field(default_factory=Path)
    parameters: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    rules: Path | None = None
    quick: bool = False
    pack: Path | None = None
    """The zip file that the notebook came in."""
    unpacked: Path | None = None


def read_grid(path: Path) -> list[Request]:
    is_toml = path.suffix.lower() == ".toml"
    document = read_document(path, LARGEST_GRID) if is_toml else _read_yaml(path)
    # People write these by hand, so a file with no format line is version 1.
    header = {"format": "workbench-grid", "version": FORMAT_VERSION}
    check_format(header | document, path, "grid", FORMAT_VERSION)
    for key in document.keys() - {"format", "version", "run"}:
        raise BadInput(f"{path}: {unknown('key', str(key), ['run'])}")
    runs = document.get("run")
    runs = [runs] if isinstance(runs, dict) else runs
    if not runs or not isinstance(runs, list):
        raise BadInput(f"{path} lists no runs. Each is a [[run]] with a notebook.")
    requests: list[Request] = []
    for number, run in enumerate(runs, 1):
        try:
            requests += _expand(validated(_Run, run), path.parent, MOST_RUNS - len(requests))
        except BadInput as error:
            raise BadInput(f"{path}, run {number}: {error}") from None
    return requests


def _read_yaml(path: Path) -> dict[str, Any]:
    text = read_text(path, limit=LARGEST_GRID)
    try:
        # Nested aliases let a few lines stand for gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.SafeLoader)):
            raise BadInput(f"{path} uses a YAML alias (*name). Write the value out instead.")
        document = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    return document if isinstance(document, dict) else {"run": document}


def _expand(run: _Run, folder: Path, room: int) -> list[Request]:
    axes = {
        (table, str(name)): values if isinstance(values, list) else [values]
        for table in ("parameters", "set")
        for name, values in getattr(run, table).items()
    }
    for (_, name), values in axes.items():
        if not values:
            raise BadInput(f"The list for {name} is empty.")
    if math.prod(map(len, axes.values())) > room:
        raise BadInput(f"The grid makes more than {MOST_RUNS:,} runs.")
    requests = []
    for point in itertools.product(*axes.values()):
        tables: dict[str, dict[str, Any]] = {"parameters": {}, "set": {}}
        for (table, name), value in zip(axes, point, strict=True):
            tables[table][name] = value
        notebook = _beside(folder, run.notebook)
        rules = None if run.rules is None else _beside(folder, run.rules)
        requests.append(Request(notebook, tables["parameters"], tables["set"], rules, run.quick))
    return requests


def _beside(folder: Path, written: str) -> Path:
    return folder / written.strip().replace("\\", "/")
