"""The manual as a site, and its list of every public name."""

import importlib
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
