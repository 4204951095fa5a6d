"""File names typed into a board or the lab."""

from itertools import count
from pathlib import Path

from workbench.engine.errors import BadInput

_fence: list[Path] = []


def confine_to(folder: str | None) -> None:
    """For pages that other people use: a typed name must then lie within this folder."""
    _fence[:] = [] if folder is None else [Path(folder).resolve()]


def is_shared() -> bool:
    return bool(_fence)


def typed_path(name: str) -> Path:
    """A path as people paste it: perhaps in quotes, with stray spaces, or under ~."""
    path = Path(name.strip().strip("\"'")).expanduser()
    if not path.name:
        raise BadInput("Type a file name first.")
    if not all(path.resolve().is_relative_to(folder) for folder in _fence):
        raise BadInput("Files here stay in the class's folder. Type a plain name.")
    return path


def new_file(name: str, suffix: str) -> Path:
    """Where to save without replacing anything: the name, numbered if it is taken."""
    path = typed_path(name)
    if not path.suffix:
        path = path.with_suffix(suffix)
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(free for free in numbered if not free.exists()) if path.exists() else path
