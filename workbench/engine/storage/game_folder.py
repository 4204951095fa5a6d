"""Running a game's file with its own fresh copies of the modules that lie beside it.

They become a private package, so that two folders can each have a `cards.py`, and an edit to one
shows the next time that its game is opened.
"""

import builtins
import hashlib
import importlib.util
import linecache
import secrets
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from workbench.engine.code.linking import is_library
from workbench.engine.storage.files import read_text

_folders: dict[str, "GameFolder"] = {}


class GameFolder:
    """One loading of a game's file, with the modules that it imports from its folder."""

    def __init__(self, file: Path) -> None:
        self.file = file.resolve()
        self.texts: dict[Path, str] = {}
        """Each file that was run, as it was then."""
        self.package = ModuleType(f"game_{secrets.token_hex(6)}")
        self.package.__path__ = [str(self.file.parent)]
        self._usual_path: list[str] | None = None
        self._builtins = vars(builtins) | {"__import__": self._import}

    def run(self, text: str) -> ModuleType:
        unique = hashlib.sha256(f"{self.file}{text}".encode()).hexdigest()[:12]
        module = ModuleType(f"game_{unique}")
        module.__file__ = str(self.file)
        for each in (module, self.package):
            sys.modules[each.__name__] = each
            cloudpickle.register_pickle_by_value(each)
        _folders[self.package.__name__] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        self._usual_path = list(sys.path)
        try:
            self.execute(module, self.file, text)
        finally:
            sys.path[:], self._usual_path = self._usual_path, None
        return module

    def execute(self, module: ModuleType, file: Path, text: str) -> None:
        self.texts[file] = text
        # An edit can keep a file's size and time, which is all that Python's own caches look at.
        linecache.cache[str(file)] = len(text), None, text.splitlines(keepends=True), str(file)
        vars(module)["__builtins__"] = self._builtins
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, package = name.partition(".")[0], self.package.__name__
        if level or not self._holds(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{package}.{top}"]

    def _holds(self, name: str) -> bool:
        """Whether the name is a module in this folder, or in one that the game put on the path."""
        folders = self.package.__path__
        if self._usual_path is not None:
            folders += [p for p in sys.path if p not in self._usual_path and p not in folders]
        if name == "workbench" or (is_library(name) and name in sys.modules):
            return False
        if any(Path(folder, file).is_file() for folder in folders for file in _files_for(name)):
            return True
        if not any(Path(folder, name).is_dir() for folder in folders):
            return False
        usual = PathFinder.find_spec(name)  # as in Python, a bare folder yields to a real module
        return not is_library(name) and (usual is None or usual.origin is None)


def resolve(reference: str, package: str) -> Any:
    """What "module:name" refers to. A module in the game's own `package` comes first."""
    module, colon, name = reference.partition(":")
    if not colon:
        raise ValueError('write it as "module:name"')
    importer: Any = _folders[package]._import if package in _folders else builtins.__import__
    return getattr(importer(module, fromlist=[name]), name)


def _files_for(name: str) -> tuple[str, str]:
    return f"{name}/__init__.py", f"{name}.py"


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in _folders:
            return None
        last = name.rpartition(".")[2]
        for file in (Path(folder, each) for folder in path or () for each in _files_for(last)):
            if file.is_file():
                loader = _Loader(name, str(file))
                return importlib.util.spec_from_file_location(name, file, loader=loader)
        return None


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        folder = _folders[self.name.partition(".")[0]]
        folder.execute(module, Path(self.path).resolve(), read_text(self.path))
