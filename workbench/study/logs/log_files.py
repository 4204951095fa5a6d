"""Finding the JSON documents in a file, a JSON Lines file or a folder, one at a time."""

import json
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import open_text, read_text

LONGEST_LINE = 1_000_000
LINES_SNIFFED = 20
_LINE_SUFFIXES = (".jsonl", ".ndjson")
_NOT_LOGS = ("readme", "license", "licence", "copying")
_PADDING = " \t\n\ufeff\x1a"


class Entry(NamedTuple):
    """One document, or why there is none."""

    place: str
    document: Any = None
    fault: str = ""


def entries(path: Path, leaving_out: Path | None = None) -> Iterator[Entry]:
    if not path.is_dir():
        yield from _in_file(path, _printable(path.name))
        return
    skipped = leaving_out and leaving_out.resolve()
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and Path(folder, name).resolve() != skipped
        )
        for file in (Path(folder, name) for name in sorted(files)):
            place = _printable(file.relative_to(path).as_posix())
            try:
                if _is_log(file):
                    yield from _in_file(file, place)
            except BadInput as error:
                yield Entry(place, fault=str(error))


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _is_log(file: Path) -> bool:
    """Published logs have no extension, but their names may hold dots."""
    if file.name[0] == "." or file.stem.lower() in _NOT_LOGS or not file.is_file():
        return False
    if file.suffix.lower() in ("", ".json", *_LINE_SUFFIXES):
        return True
    with open_text(file) as text:
        return text.read(200).lstrip(_PADDING).startswith("{")


def _lines(text: TextIO) -> Iterator[tuple[int, str | None]]:
    """The lines that are not blank, with their numbers; None for one that is too long."""
    number = 0
    while line := text.readline(LONGEST_LINE + 1):
        number += 1
        if len(line) > LONGEST_LINE:
            yield number, None
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST_LINE)
        elif line := line.strip(_PADDING):
            yield number, line


def _holds_lines(path: Path) -> bool:
    """Whether each line is a document. The first few may be damaged, so more are tried."""
    with open_text(path) as text:
        if text.read(200).lstrip(_PADDING).startswith("["):
            return False
    with open_text(path) as text:
        lines = [line or "" for _, line in islice(_lines(text), LINES_SNIFFED)]
    if lines[:1] != ["{"] and path.suffix.lower() in _LINE_SUFFIXES:
        return True
    wholes = (_parsed("", line).document for line in lines if line.startswith("{"))
    return len(lines) > 1 and any(isinstance(each, dict) and len(each) > 2 for each in wholes)


def _in_file(path: Path, place: str) -> Iterator[Entry]:
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not an ordinary file or a folder.")
    if _holds_lines(path):
        with open_text(path) as text:
            for number, line in _lines(text):
                yield _in_line(f"{place} line {number}", line)
        return
    if not (whole := read_text(path).strip(_PADDING)):
        raise BadInput(f"{path} is empty.")
    entry = _parsed(place, whole)
    if isinstance(entry.document, list):
        for number, document in enumerate(entry.document, 1):
            yield Entry(f"{place} item {number}", document)
    else:
        yield entry


def _in_line(place: str, line: str | None) -> Entry:
    if line is None:
        return Entry(place, fault=f"The line is over the limit of {LONGEST_LINE:,} characters.")
    return _parsed(place, line)


def _parsed(place: str, text: str) -> Entry:
    try:
        return Entry(place, json.loads(text))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " * ("\n" in text) + f"column {error.colno}"
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return Entry(place, fault=f"It is not valid JSON: {problem} at {where}.")
    except (RecursionError, ValueError):
        return Entry(place, fault="Its JSON is nested too deeply, or has too long a number.")
