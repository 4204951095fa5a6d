"""The files that some code names. Watching it run would miss those that it opens later, or in C."""

import ast
import glob
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CODE = (".py", ".pyc", ".ipynb")


def named_files(sources: Iterable[str], folder: Path) -> set[Path]:
    """From a folder: whole, as in "maps/duel.txt", in parts, or by a pattern or an f-string."""
    words = {word for source in sources for word in _words(source)}
    folders = [folder]
    for _ in range(2):
        folders += [up / word for up in folders for word in words if os.path.isdir(up / word)]  # noqa: PTH112 - no word may raise
    found = {up / word for up in folders for word in words}
    for word in words:
        # A bare "*.csv" would take in whatever else lies beside the code.
        if pattern := re.fullmatch(r"(.*\*.*)\.\w+", word):
            for up in folders[0 if re.search(r"\w", pattern[1]) else 1 :]:
                found |= {up / name for name in glob.glob(word, root_dir=up)}  # noqa: PTH207 - it may be a whole path
    files = (Path(os.path.normpath(path)) for path in found if os.path.isfile(path))  # noqa: PTH113
    return {file for file in files if file.suffix not in _CODE}


def _words(source: str) -> list[str]:
    words = []
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                words.append(node.value)
            elif isinstance(node, ast.JoinedStr):
                parts = (str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values)
                words.append("".join(parts))
    return [word for word in words if re.search(r"\w", word) and word.isprintable()]
