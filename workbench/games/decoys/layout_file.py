"""A layout as a text file: its grid, under a line that a typed one may leave out."""

import re
from pathlib import Path

from workbench import BadInput
from workbench.games.decoys.layout import parse_layout
from workbench.parts.files import PathLike, check_format, read_text, same_export, save

VERSION = 1
_HEADER = re.compile(r"\A\s*workbench-layout version (\d{1,9})[ \t]*\n")


def read_layout(path: PathLike) -> str:
    text = read_text(path)
    if stated := _HEADER.match(text):
        header = {"format": "workbench-layout", "version": int(stated[1])}
        check_format(header, path, "layout", VERSION)
    # Its lines stay, so that an error names the right one.
    return _HEADER.sub(lambda found: "\n" * found[0].count("\n"), text)


def tidy_layout(text: str, place: object = "The layout") -> str:
    try:
        return parse_layout(text).text()
    except ValueError as error:
        raise BadInput(f"{place}: {error}.") from None


def save_layout(text: str, path: PathLike, overwrite: bool = False) -> Path:
    header = f"workbench-layout version {VERSION}\n"
    guard = same_export("a layout", rf"\A{header}")
    return save(path, header + tidy_layout(text), guard, overwrite)
