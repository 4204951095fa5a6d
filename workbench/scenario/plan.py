"""Turning the command's arguments into a list of runs."""

import itertools
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.engine.commands import command_text
from workbench.engine.errors import BadInput, unknown
from workbench.scenario import pack_file
from workbench.scenario.grid import GRID_SUFFIXES, MOST_RUNS, Request, read_grid
from workbench.scenario.messages import RunOptions
from workbench.scenario.notebook import Scenario

DEFAULT_FOLDER = Path("scenarios")
EXECUTED_SUFFIX = ".executed.ipynb"


@dataclass(frozen=True)
class Job:
    """One run of one notebook."""

    request: Request
    slug: str
    """The name of its report's files."""
    scenario: Scenario | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    """The requested parameters, checked."""
    problem: str | None = None
    """Why it cannot run."""

    @property
    def is_quick(self) -> bool:
        return self.request.quick and self.scenario is not None and bool(self.scenario.quick)

    @property
    def question(self) -> str:
        return self.request.notebook.stem if self.scenario is None else self.scenario.question

    @property
    def all_parameters(self) -> dict[str, Any]:
        """What the notebook is given."""
        quick = self.scenario.quick if self.scenario and self.is_quick else {}
        return quick | self.parameters

    @property
    def options(self) -> list[str]:
        """The options that set this run apart from a plain one."""
        request = self.request
        words = ["--quick"] if self.is_quick else []
        for name, value in self.parameters.items():
            words += ["-p", name, value if isinstance(value, str) else repr(value)]
        words += ["--rules", _nearby(request.rules)] if request.rules else []
        for name, value in request.settings.items():
            words += ["--set", f"{name}={_as_typed(value)}"]
        return words

    @property
    def label(self) -> str:
        return command_text([_nearby(self.request.pack or self.request.notebook), *self.options])

    @property
    def command(self) -> str:
        return f"workbench scenario run {self.label}"

    def run_options(self, **means: Any) -> RunOptions:
        request = self.request
        return RunOptions(
            notebook=request.notebook.resolve(),
            unpacked=request.unpacked,
            size="quick" if self.is_quick else "full",
            settings=request.settings,
            rules=request.rules and request.rules.resolve(),
            **means,
        )


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _nearby(path: Path) -> str:
    """A path from the working folder, if it lies inside it."""
    full = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow links
    return (full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix()


def plan(paths: Sequence[Path], common: Request) -> list[Job]:
    """The runs for some notebooks, folders and grids. What `common` sets applies to them all."""
    if not paths and not DEFAULT_FOLDER.is_dir():
        raise BadInput(f"There is no {DEFAULT_FOLDER} folder here. Name a notebook or a folder.")
    requests = [request for path in paths or [DEFAULT_FOLDER] for request in _requests(path)]
    jobs: list[Job] = []
    for request in requests:
        taken = {job.slug for job in jobs}
        slug = next(slug for slug in slugs(request.notebook) if slug not in taken)
        jobs.append(_job(request, common, slug))
    scenarios = [job.scenario for job in jobs if job.scenario is not None]
    known = list(dict.fromkeys(name for scenario in scenarios for name in scenario.defaults))
    for name in common.parameters:
        if scenarios and name not in known:
            raise unknown("parameter", name, known)
    return jobs


def _requests(path: Path) -> list[Request]:
    if path.suffix.lower() == pack_file.SUFFIX and not path.is_dir():
        folder, notebook = pack_file.unpack(path)
        return [Request(notebook, pack=path, unpacked=folder)]
    is_grid = path.suffix.lower() in GRID_SUFFIXES and not path.is_dir()
    requests: list[Request] = []
    for request in read_grid(path) if is_grid else [Request(path)]:
        requests += [replace(request, notebook=each) for each in _notebooks(request.notebook)]
        if is_grid and len(requests) > MOST_RUNS:
            raise BadInput(
                f"{path} makes more than {MOST_RUNS:,} runs, counting each notebook in its folders."
            )
    return requests


def _notebooks(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        nearby = [str(other) for other in [*path.parent.glob("*.ipynb"), *_inside(DEFAULT_FOLDER)]]
        if not nearby:
            raise BadInput(f"There is no notebook or folder {path}.")
        raise unknown("scenario", str(path), nearby)
    if not (found := _inside(path)):
        raise BadInput(f"There are no notebooks in {path}.")
    return found


def _inside(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*.ipynb")
        if not path.name.endswith(EXECUTED_SUFFIX)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _job(request: Request, common: Request, slug: str) -> Job:
    request = replace(
        request,
        settings=request.settings | common.settings,
        rules=common.rules or request.rules,
        quick=common.quick or request.quick,
    )
    scenario = None
    try:
        scenario = Scenario.read(request.notebook)
        # Among several notebooks, -p goes to those that have the parameter.
        shared = {k: value for k, value in common.parameters.items() if k in scenario.defaults}
        return Job(request, slug, scenario, scenario.checked(request.parameters | shared))
    except BadInput as error:
        return Job(request, slug, scenario, problem=str(error))


def slugs(notebook: Path) -> Iterator[str]:
    """Names for a notebook's report, the best first, without end."""
    folders = notebook.resolve().parent.parts
    inside = folders[::-1].index(DEFAULT_FOLDER.name) if DEFAULT_FOLDER.name in folders else 0
    name = "-".join([*folders[len(folders) - inside :], notebook.stem])
    stem = re.sub(r"[^\w-]+", "-", name).strip("-").lower()[:100] or "scenario"
    if stem != "index":
        yield stem
    yield from (f"{stem}-{number}" for number in itertools.count(2))
