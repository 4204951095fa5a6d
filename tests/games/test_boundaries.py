"""A game lives in its own folder. Import-linter checks the imports; this checks the words."""

import re

from tests.paths import ROOT
from workbench.engine import registry

PACKAGE = ROOT / "workbench"
PUBLIC_MODULES = {PACKAGE / "goblins.py", PACKAGE / "herotable.py"}


def test_nothing_outside_the_games_names_one():
    names = [name.removesuffix("s").replace("-", ".") for name in registry.shipped()]
    names.remove("heart")  # it is also a suit
    pattern = re.compile("|".join([*names, "avalon", "merlin", "heroband"]), re.IGNORECASE)
    files = {path for path in PACKAGE.rglob("*.*") if "__pycache__" not in path.parts}
    found = [
        f"{path.relative_to(ROOT)}: {name}"
        for path in files - PUBLIC_MODULES - set((PACKAGE / "games").rglob("*"))
        for name in pattern.findall(path.read_text(encoding="utf-8"))
    ]
    assert found == []
