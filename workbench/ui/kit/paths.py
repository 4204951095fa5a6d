"""File names typed into a screen, and whose drafts a screen sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.engine.errors import BadInput

DRAFTS = ".workbench-drafts"
DESIGNS = "designs"


@dataclass(frozen=True)
class _Visit:
    folder: Path
    visitor: str
    own: Path


_visit: _Visit | None = None


def confine_to(folder: Path, visitor: str, own: Path) -> None:
    """For pages that other people use: names stay in the visitor's `own` part of the folder."""
    global _visit  # noqa: PLW0603 - a page of the app is a process of its own
    _visit = _Visit(folder.resolve(), visitor, own.resolve())


def is_shared() -> bool:
    return _visit is not None


def for_teacher(name: str) -> Path:
    """A folder that everyone adds to. In the app, no visitor can open what it holds."""
    return _visit.folder / name if _visit else Path(name)


def drafts_folder() -> Path:
    return _visit.folder / DRAFTS / _visit.visitor if _visit else Path.cwd() / DRAFTS


def designs_folder() -> Path:
    return (drafts_folder() if _visit else Path.cwd()) / DESIGNS


def is_allowed(path: Path) -> bool:
    return _visit is None or path.resolve().is_relative_to(_visit.own)


def typed_path(name: str) -> Path:
    """A path as people paste it: perhaps in quotes, with stray spaces, or under ~."""
    path = Path(name.strip().strip("\"'")).expanduser()
    if not path.name:
        raise BadInput("Type a file name first.")
    if not is_allowed(path):
        raise BadInput("Files here stay in your own folder. Type a plain name.")
    return path


def name_to_save(name: str, suffixes: Sequence[str]) -> Path:
    """With the first of the suffixes, unless it was typed with one of them."""
    path = typed_path(name)
    return path if path.suffix.lower() in suffixes else typed_path(f"{path}{suffixes[0]}")


def name_to_open(name: str, suffixes: Sequence[str]) -> Path:
    """The file that `name_to_save` gave this name, or else the name as it stands."""
    path = typed_path(name)
    whole = [Path(f"{path}{suffix}") for suffix in suffixes]
    meant = [path, *whole] if path.suffix.lower() in suffixes else [*whole, path]
    return next((each for each in meant if each.is_file() and is_allowed(each)), path)


def short(path: Path) -> str:
    """A path as it is shown: from the working folder, if it lies within it."""
    whole = path.absolute()
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)
