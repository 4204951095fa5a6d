"""The manual as a site, and its list of every public name."""

import importlib
import inspect
import pkgutil
import re

import workbench as wb
from tests.paths import ROOT
from workbench import parts

LISTED = [
    name
    for page in sorted((ROOT / "docs" / "reference").glob("*.md"))
    for name in re.findall(r"^::: workbench\.(\S+)", page.read_text(encoding="utf-8"), re.MULTILINE)
]
MODULES = [name for name in LISTED if name not in wb.__all__]
SHOWN = "\n".join(
    path.read_text(encoding="utf-8")
    for pattern in ("README.md", "docs/**/*.md", "notebooks/**/*.ipynb", "scenarios/*.py")
    for path in ROOT.glob(pattern)
)


def test_the_reference_lists_the_public_surface_once():
    imported = {
        f"{package}.{name}".lstrip(".")
        for package, names in re.findall(r"from workbench([\w.]*) import ([\w, ]+)", SHOWN)
        for name in names.split(", ")
    }
    modules = {name if _is_module(name) else name.rpartition(".")[0] for name in imported}
    modules |= {f"parts.{each.name}" for each in pkgutil.iter_modules(parts.__path__)}
    assert sorted(LISTED) == sorted({*wb.__all__, *modules})


def _is_module(name):
    try:
        return bool(importlib.import_module(f"workbench.{name}"))
    except ModuleNotFoundError:
        return False


def test_the_manual_shows_only_public_names():
    assert set(re.findall(r"\bwb\.(\w+)", SHOWN)) <= set(wb.__all__)


def test_every_public_function_and_class_says_what_it_is():
    found = {name: getattr(wb, name) for name in wb.__all__}
    found |= {
        f"{name}.{member}": value
        for name, owner in found.items()
        if inspect.isclass(owner)
        for member, value in vars(owner).items()
        if not member.startswith("_")
    }
    is_code = inspect.isfunction, inspect.isclass, lambda value: isinstance(value, property)
    wanted = [name for name, value in found.items() if any(test(value) for test in is_code)]
    assert [name for name in wanted if not inspect.getdoc(found[name])] == []
