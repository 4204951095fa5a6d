"""The CSV form of results: safe to open in a spreadsheet, and readable after it has been in one."""

from __future__ import annotations

import io
import re
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from workbench.engine.files import decode, read_text

LARGEST_FILE = 2_000_000_000
_TOP_BYTES = 4_000_000
_ROWS_AT_ONCE = 50_000
_CELL_LENGTH = 30_000  # spreadsheets cut a cell at 32,767 characters
_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")
_GUARDED = re.compile(r"^'(?='*[=+\-@\t\r])")
_HEADER = re.compile(r"^(?=.*\bgame\b)(?=.*\bending\b).*$", re.IGNORECASE | re.MULTILINE)
_TEXT_COLUMNS = ("winner", "ending", "signature", "about")
_KNOWN = ("game", *_TEXT_COLUMNS)


def write(table: pd.DataFrame, about: str, file: BinaryIO) -> None:
    """`about` goes in the top of a last column, since a comment line would trip other tools."""
    length = max(_CELL_LENGTH, -(-len(about) // len(table)))
    pieces = [about[start : start + length] for start in range(0, len(about), length)]
    table = table.astype({name: "int8" for name in table if table[name].dtype == bool})
    for name in ("winner", "ending"):
        table[name] = table[name].cat.rename_categories(as_text)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = table.iloc[start : start + _ROWS_AT_ONCE].assign(
            # The letter keeps a spreadsheet from rounding it as a number.
            signature=lambda rows: rows["signature"].map("x{:016x}".format),
            about=pd.Series([f"|{piece}|" for piece in pieces]),
        )
        rows.rename(columns=as_text).to_csv(
            file, index=False, header=not start, lineterminator="\n"
        )


def as_text(cell: str) -> str:
    """Keep a name such as "=SUM(A1)" from being run as a formula."""
    return _FORMULA.sub("'", cell)


def read(path: Path) -> tuple[pd.DataFrame, str]:
    """The table and its `about` text. Raises ValueError or KeyError if the file is damaged."""
    return _parse(read_text(path, limit=LARGEST_FILE))


def read_top(path: Path) -> tuple[pd.DataFrame, str]:
    """As `read`, but only the first rows, which hold the `about` text."""
    with path.open("rb") as file:
        top = file.read(_TOP_BYTES)
    if len(top) == _TOP_BYTES:
        top = top[: top.rfind(b"\n")]
    return _parse(decode(top, path))


def _parse(text: str) -> tuple[pd.DataFrame, str]:
    header = _HEADER.search(text, 0, 100_000)
    if header is None:
        return pd.DataFrame(), ""
    separator = max(",;\t|", key=header[0].count)
    table = pd.read_csv(
        io.BytesIO(text[header.start() :].encode()),
        sep=separator,
        dtype=str,
        na_filter=False,
        skipinitialspace=True,
        index_col=False,
    )
    table = table.rename(columns=lambda name: _GUARDED.sub("", name.strip()))
    table = table.rename(columns=lambda name: name.lower() if name.lower() in _KNOWN else name)
    table = table.apply(lambda column: column.str.strip())
    table = table[table["game"] != ""]
    if "about" not in table:
        return table, ""
    for name in table.columns.difference(_TEXT_COLUMNS):
        # A column that someone added may hold anything, and is never used.
        table[name] = _numbers(table[name], decimal_comma=separator != ",")
    table["ending"] = table["ending"].str.replace(_GUARDED, "", regex=True)
    if not table["signature"].str.fullmatch("x[0-9a-f]{1,16}").all():
        raise ValueError("a row has no valid signature, so it is not one of the games.")
    table["signature"] = pd.array([int(cell[1:], 16) for cell in table["signature"]], "uint64")
    pieces = table[table["about"] != ""].sort_values("game")["about"]
    return table, "".join(piece[1:-1] for piece in pieces)


def _numbers(cells: pd.Series[str], *, decimal_comma: bool) -> pd.Series[float] | pd.Series[str]:
    numbers = cells.str.replace(",", ".") if decimal_comma else cells
    try:
        return numbers.replace("", "nan").astype("float64")
    except ValueError:
        return cells
