"""Fail unless each library is installed at its lower bound: one that cannot be is never tested."""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = (
    project["optional-dependencies"][name] for name in ("app", "cluster", "pettingzoo", "tune")
)
untested = []
for line in [*project["dependencies"], *(line for extra in extras for line in extra)]:
    wanted = Requirement(line)
    (bound,) = (Version(each.version) for each in wanted.specifier if each.operator == ">=")
    installed = Version(version(wanted.name))
    if installed.release[: len(bound.release)] != bound.release:
        untested.append(f"{line}: the lowest that installs with the others is {installed}")
sys.exit("\n".join(untested) or 0)
