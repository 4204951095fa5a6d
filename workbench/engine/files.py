"""Reading files as people save them, and writing files so that a crash loses nothing."""

import codecs
import json
import os
import secrets
import shutil
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput, shorten

PathLike = str | os.PathLike[str]
SIZE_LIMIT = 16_000_000


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A draft to write, which then replaces the file in one step: no reader sees a part of it."""
    target = Path(path).expanduser()
    real = Path(os.path.realpath(target))
    draft = real.parent / f".{real.name[:80]}.{secrets.token_hex(4)}.tmp"
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if real.is_file():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        raise BadInput(f"Cannot write {target}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: PathLike, content: str | bytes) -> Path:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(path).expanduser()


def read_bytes(path: PathLike, limit: int = SIZE_LIMIT) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > limit:
        raise BadInput(f"{path} is over the limit of {limit:,} bytes.")
    return raw


def decode(raw: bytes, source: object) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252 bytes, with plain newlines."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = raw.decode(encoding).rstrip("\x1a")
            if "\0" not in text:
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput(f"{source} is not a text file.")


def read_text(path: PathLike, limit: int = SIZE_LIMIT) -> str:
    return decode(read_bytes(path, limit), path)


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
