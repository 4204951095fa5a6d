"""Reading a folder that many people filled: one bad file must not hide the rest."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike
from workbench.study.page import Section
from workbench.study.simulate import require_game
from workbench.study.text import count_of

T = TypeVar("T")

MOST_FILES = 5_000
LONGEST_STEM = 40
LONGEST_NAME, LONGEST_TEXT = 100, 10_000


def read_all(
    folder: PathLike, suffix: str, read: Callable[[Path], T]
) -> tuple[dict[str, T], dict[str, str]]:
    """What was read, and why the others were not, each by its path within the folder."""
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise BadInput(f"There is no folder {root}.")
    found, problems = {}, {}
    for path in _files(root, suffix):
        name = path.relative_to(root).as_posix()
        try:
            found[name] = read(path)
        except WorkbenchError as error:
            problems[name] = str(error).replace(str(path), name)
    if not found and not problems:
        raise BadInput(f"{root} holds no {suffix} files. If they are in a zip file, unpack it.")
    return found, problems


def _files(root: Path, suffix: str) -> list[Path]:
    paths = []
    for path in root.rglob("*"):
        is_litter = any(part.startswith((".", "__")) for part in path.relative_to(root).parts)
        # Windows and mail programs add ".txt" to what they take for text.
        if path.name.lower().removesuffix(".txt").endswith(suffix) and not is_litter:
            paths += [path] * (not path.is_dir())
        if len(paths) > MOST_FILES:
            raise BadInput(f"{root} holds over {MOST_FILES:,} {suffix} files, which is the limit.")
    return sorted(paths)


def given_games(games: Game | Iterable[Game]) -> list[Game]:
    return [require_game(each) for each in ([games] if isinstance(games, Game | str) else games)]


def file_stem(text: str) -> str:
    """Its letters, with their accents and vowel signs, and its digits. A long one is shortened."""
    letters = unicodedata.normalize("NFC", text).lower()
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()
    stem = "-".join(words)
    if len(stem) <= LONGEST_STEM:
        return stem
    return f"{stem[: LONGEST_STEM - 7]}-{hashlib.sha256(stem.encode()).hexdigest()[:6]}"


def problem_sections(problems: Mapping[str, str]) -> list[Section]:
    heading = f"{count_of(len(problems), 'file')} left out"
    return [Section(heading, code="\n".join(problems.values()), status="problem")] * bool(problems)
