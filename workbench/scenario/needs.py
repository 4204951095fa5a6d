"""The user's files that a scenario reads as it runs: what another computer would lack."""

import os
import site
import sys
import time
from pathlib import Path
from typing import Any

import platformdirs

import workbench
from workbench.engine.storage.files import read_text
from workbench.engine.storage.named_files import named_files

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", "/run", "/System", "/Library")


class Needs:
    """The modules imported from now on; with `every_file`, which is slow, all that is read."""

    def __init__(self, *ignored: Path, every_file: bool) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._found: dict[Path, Path] = {}
        self._known_modules = set(sys.modules)
        self._search_path = [Path(folder).resolve() for folder in sys.path]
        cache = os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir("workbench")
        installed = sys.prefix, sys.base_prefix, site.getusersitepackages(), *workbench.__path__
        self._ignored = [
            Path(str(each)).resolve() for each in (*ignored, cache, *installed, *_SYSTEM)
        ]
        self._every_file, self._began = every_file, time.time()
        if every_file:
            sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100 - it must open nothing
            (self._written if arguments[2] & (os.O_WRONLY | os.O_RDWR) else self._read).add(path)

    def files(self, home: Path, cell: str) -> dict[Path, Path]:
        """Each, with where a copy must lie. A module from the search path goes beside `home`'s."""
        fresh, self._read = self._read - self._written, set()
        found = {Path(path): Path(path) for path in fresh if "-packages" not in path}
        for name in sys.modules.keys() - self._known_modules:
            self._known_modules.add(name)
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str) and "-packages" not in file:
                path = Path(file).resolve()
                depth = name.count(".") + (path.stem == "__init__")
                root = path.parents[min(depth, len(path.parents) - 1)]
                found[path] = home / path.relative_to(root) if root in self._search_path else path
        self._found |= {path: place for path, place in found.items() if self._is_users(path, home)}
        if self._every_file:
            self._found |= {path: path for path in self._named(home, cell)}
        return dict(sorted(self._found.items()))

    def _named(self, home: Path, cell: str) -> list[Path]:
        """Hidden files, and those that a library opens in C. What this run wrote is not needed."""
        modules = {path: read_text(path) for path in self._found if path.suffix == ".py"}
        named = named_files([cell, *modules.values()], home)
        named.update(*(named_files([text], path.parent) for path, text in modules.items()))
        older = (path for path in named if path.stat().st_mtime < self._began)
        return [path for path in older if self._is_users(path, home, is_named=True)]

    def _is_users(self, path: Path, home: Path, *, is_named: bool = False) -> bool:
        # A folder that holds the notebook is the user's, even if Python is installed in it.
        ignored = (folder for folder in self._ignored if not home.is_relative_to(folder))
        if any(map(path.resolve().is_relative_to, ignored)) or not path.is_file():
            return False
        if is_named and path.is_relative_to(home):
            return True
        own = (part for part in path.parts if part not in home.parts)
        is_kept_by_a_program = any(part.startswith(".") or "-packages" in part for part in own)
        return (
            not is_kept_by_a_program and path.suffix != ".pyc" and "-info" not in path.parent.name
        )
