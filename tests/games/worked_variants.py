"""The variants under "Three changes to try" on a game's page."""

import linecache
import re

import workbench as wb
from tests.paths import ROOT

GAMES = ("decoys", "resistance", "subversion", "herotable", "goblins")


def blocks(name):
    page = (ROOT / "docs" / "games" / f"{name}.md").read_text(encoding="utf-8")
    section = page.partition("## Three changes to try")[2].partition("\n## ")[0]
    return re.findall(r"^```python\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def variants(name):
    """The new move, the replaced rule and the new secret, each as its own cell would make it."""
    names, made = {"wb": wb, "base": wb.game(name), "__name__": "__main__"}, []
    for number, source in enumerate(blocks(name)):
        file = f"<{name} {number}>"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec"), names)
        made.append(names[source.splitlines()[-1].partition(" = ")[0]])
    return made[-3:]
