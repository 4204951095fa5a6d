"""Reading files as people save them, and saving so that no work is lost.

Whatever goes to a path that a user chose goes through `save` or `saving`.
"""

import hashlib
import json
import os
import re
import secrets
import shutil
import sys
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from workbench.engine.errors import BadInput, FileTaken, shorten

PathLike = str | os.PathLike[str]
SIZE_LIMIT = 16_000_000
BUSY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

Guard = Callable[[Path], str | None]
"""Why an existing file may not be replaced, such as "is not a replay"; or None if it may."""

LATER = "is from a later Workbench"
SEAL = "workbench-seal:" + "0" * 16
"""`save` puts a checksum of the text in place of these zeros, so that later edits show."""
SEAL_COMMENT = f"<!-- {SEAL} -->\n"
_SEALS = re.compile(r"workbench-seal:[0-9a-f]{16}")


class FileBusy(BadInput):
    """A file could not be replaced just now."""


def save(path: PathLike, content: str | bytes, guard: Guard, overwrite: bool = False) -> Path:
    """Write a whole file in one step, unless `guard` objects to replacing what is there."""
    with saving(path, guard, overwrite) as draft:
        draft.write_bytes(_sealed(content).encode() if isinstance(content, str) else content)
    return Path(path).expanduser()


@contextmanager
def saving(path: PathLike, guard: Guard, overwrite: bool = False) -> Iterator[Path]:
    """As `save`, for content that is written piece by piece to the draft that this gives."""
    target = Path(path).expanduser()
    real = Path(os.path.realpath(target))
    draft = real.parent / f".{real.name[:50]}.{secrets.token_hex(4)}.tmp"
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        with _locked(real.parent):
            check_replaceable(target, guard, overwrite)
            if real.is_file():
                shutil.copymode(real, draft)
            _replace(draft, real)
    except OSError as error:
        raise BadInput(f"Cannot write {target}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while the target is open, as it is for a moment to a virus scanner."""
    for pause in (*BUSY_PAUSES, 0):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    raise FileBusy(
        f"Cannot write {target}: permission denied. If another program has it open, close it there."
    )


def write_scratch(path: PathLike, content: str | bytes) -> Path:
    """For a cache, a draft or a temporary file, which nobody but Workbench writes."""
    return save(path, content, lambda _: None, overwrite=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps another process from saving between our look at a file and our replacing it."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some network drives have no locks
                handle = os.open(folder, os.O_RDONLY)
                held.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def check_writable(path: Path) -> None:
    """Refuse a path at which no file can be made."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise BadInput(f"Cannot write {path}: {nearest} is not a folder that you may write in.")


def check_replaceable(path: PathLike, guard: Guard, overwrite: bool = False) -> None:
    """Raise what `save` would, so that a command can refuse before it does any work."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        what = "folder" if target.is_dir() else "device"
        raise BadInput(f"Cannot write {target}: it is a {what}.")
    if not overwrite and (reason := objection(target, guard)):
        raise FileTaken(target, reason)


def objection(path: Path, guard: Guard) -> str | None:
    """Why `save` would not replace this, if it would not."""
    if not path.is_file():
        return "is not a file" if path.exists() else None
    if not os.access(path, os.W_OK):
        return "is read-only"
    return guard(path) if path.stat().st_size else None


def first_free(stem: Path, suffix: str, guard: Guard) -> Path:
    """For a name that Workbench chooses: numbered, if `guard` protects the file that has it."""
    names = (f"{stem.name}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in map(stem.with_name, names) if not objection(path, guard))


def never(_: Path) -> str:
    """The guard of a file that is written once, for people to fill in."""
    return "may hold your edits"


def same_format(kind: str, newest: int) -> Guard:
    """The guard of a TOML or JSON file that names its format."""

    def guard(path: Path) -> str | None:
        document = {}
        with suppress(BadInput):
            document = read_document(path)
        if document.get("format") != f"workbench-{kind}":
            return f"is not a saved {kind} file"
        version = document.get("version")
        return LATER if type(version) is int and version > newest else None

    return guard


def same_export(what: str, mark: str) -> Guard:
    """The guard of a page, picture or sheet, known by the pattern `mark`, and by its seal."""

    def guard(path: Path) -> str | None:
        text = ""
        with suppress(BadInput):
            text = read_text(path, 20 * SIZE_LIMIT)
        if not re.search(mark, text):
            return f"is not {what} as Workbench wrote it"
        is_intact = _sealed(_SEALS.sub(SEAL, text)) == text
        return None if is_intact else "has been edited since it was written"

    return guard


def _sealed(text: str) -> str:
    if SEAL not in text:
        return text
    # Without its white space, which editors and version control change unasked.
    words = "".join(_SEALS.sub(SEAL, text).split())
    return _SEALS.sub(f"workbench-seal:{hashlib.sha256(words.encode()).hexdigest()[:16]}", text)


def read_bytes(path: PathLike, limit: int = SIZE_LIMIT, top: int | None = None) -> bytes:
    """The whole file, or only its `top` bytes. One that is too large is refused unread."""
    try:
        with Path(path).expanduser().open("rb") as file:
            is_over = os.fstat(file.fileno()).st_size > limit
            raw = b"" if is_over else file.read(top or limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if is_over or len(raw) > limit:  # a pipe has no size to go by
        raise BadInput(f"{path} is over the limit of {limit:,} bytes.")
    return raw


def _decoded(raw: bytes) -> tuple[str, str]:
    """The text and its encoding, which is Latin-1 if it is not UTF-8, UTF-16 or Windows-1252."""
    # Not a statistical detector: on short files those misread even valid UTF-8.
    from bs4.dammit import UnicodeDammit

    if not raw.strip(b"\xef\xbb\xbf\xfe\xff"):  # it logs a warning if there is no text
        return "", "utf-8"
    found = UnicodeDammit(raw, user_encodings=[json.detect_encoding(raw), "cp1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def read_text(path: PathLike, limit: int = SIZE_LIMIT) -> str:
    """A whole text file, with plain newlines."""
    text, encoding = _decoded(read_bytes(path, limit))
    if encoding == "latin-1" or "\0" in text:
        raise BadInput(f"{path} is not a text file.")
    return text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def open_text(path: Path) -> TextIO:
    """A text file too long to read whole, in the encoding of its first line that is not ASCII."""
    try:
        with path.open("rb") as file:
            lines = iter(partial(file.readline, 1 << 20), b"")
            line = next((each for each in lines if b"\0" in each or not each.isascii()), b"")
        even = line + b" " * (len(line) % 2)  # a line of UTF-16 may be cut inside its newline
        return path.open(encoding=_decoded(even)[1], errors="replace")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def read_document(path: PathLike, limit: int = SIZE_LIMIT) -> dict[str, Any]:
    """A TOML or JSON file as a dict. Any other suffix is read as whichever it looks like."""
    return parse_document(read_text(path, limit), path)


def parse_document(text: str, path: PathLike) -> dict[str, Any]:
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    suffix = Path(path).suffix.lower()
    is_json = suffix == ".json" or (suffix != ".toml" and text.lstrip().startswith("{"))
    try:
        document = json.loads(text, object_pairs_hook=_once) if is_json else tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply.") from None
    except ValueError as error:
        raise BadInput(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}.") from None
    if not isinstance(document, dict):
        raise BadInput(f"{path} should hold names and values between {{ and }}.")
    return document


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"{shorten(key)!r} is given twice")
        found[key] = value
    return found


def check_format(document: Mapping[str, Any], path: PathLike, kind: str, newest: int) -> int:
    """The version of a stored file, once it is known to be of this kind and not from the future."""
    found, version = document.get("format"), document.get("version")
    if found != f"workbench-{kind}":
        instead = "it names no format" if found is None else f"it says {shorten(repr(found))}"
        raise BadInput(f"{path} is not a Workbench {kind} file: {instead}.")
    if type(version) is not int or version < 1:
        raise BadInput(f"{path} is damaged: 'version' should be a whole number from 1.")
    if version > newest:
        raise BadInput(
            f"{path} has format version {version}, and this Workbench reads up to {newest}. "
            "Upgrade Workbench to open it."
        )
    return version
