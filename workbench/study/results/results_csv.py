"""The CSV form of results: safe to open in a spreadsheet, and readable after it has been in one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from workbench.engine.storage.files import open_text, read_bytes
from workbench.engine.storage.spreadsheet import find_header, guard_formula, unguard_formula

LARGEST_FILE = 2_000_000_000
_CELLS_AT_ONCE = 100_000
_LINES_ABOVE, _LONGEST_HEADER = 1_000, 100_000
_ROWS_AT_ONCE = 50_000
_CELL_LENGTH = 30_000  # spreadsheets cut a cell at 32,767 characters
_TEXT_COLUMNS = ("winner", "ending", "signature", "about")
_KNOWN = ("game", *_TEXT_COLUMNS)


def write(table: pd.DataFrame, about: str, file: BinaryIO) -> None:
    """`about` goes in the top of a last column, since a comment line would trip other tools."""
    length = max(_CELL_LENGTH, -(-len(about) // len(table)))
    pieces = [about[start : start + length] for start in range(0, len(about), length)]
    table = table.astype({name: "int8" for name in table if table[name].dtype == bool})
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.rename_categories(guard_formula)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = table.iloc[start : start + _ROWS_AT_ONCE].assign(
            # The letter keeps a spreadsheet from rounding it as a number.
            signature=lambda rows: rows["signature"].map("x{:016x}".format),
            about=pd.Series([f"|{piece}|" for piece in pieces]),
        )
        rows.rename(columns=guard_formula).to_csv(
            file, index=False, header=not start, lineterminator="\n"
        )


def read(path: Path) -> tuple[pd.DataFrame, str]:
    """The table and its `about` text. Raises ValueError or KeyError if the file is damaged."""
    read_bytes(path, LARGEST_FILE, top=1)  # refuses a file that is too large
    with open_text(path) as file:
        return _joined(_blocks(file))


def read_top(path: Path) -> tuple[pd.DataFrame, str]:
    """As `read`, but only the first rows, which hold the `about` text."""
    with open_text(path) as file:
        return _joined(islice(_blocks(file), 1))


def _blocks(file: TextIO) -> Iterator[pd.DataFrame]:
    """A few thousand rows at a time, since a cell takes far more room as text than as a number."""
    lines = iter(partial(file.readline, _LONGEST_HEADER), "")
    if not (found := find_header(islice(lines, _LINES_ABOVE), _KNOWN)):
        return
    above, separator = found
    file.seek(0)
    for _ in range(above):
        file.readline(_LONGEST_HEADER)
    start, header = file.tell(), file.readline(_LONGEST_HEADER)
    file.seek(start)
    blocks = pd.read_csv(
        file,
        sep=separator,
        dtype=str,
        na_filter=False,
        skipinitialspace=True,
        index_col=False,
        chunksize=max(100, _CELLS_AT_ONCE // (header.count(separator) + 1)),
    )
    for block in blocks:
        cells = {_column_name(name): block[name].str.strip(" \t\n\xa0\x1a") for name in block}
        if "about" not in cells:
            return
        is_game = cells["game"] != ""
        yield pd.DataFrame(
            {name: _packed(name, column[is_game], separator) for name, column in cells.items()}
        )


def _column_name(cell: Any) -> str:
    name = unguard_formula(cell.strip())
    return name.lower() if name.lower() in _KNOWN else name


def _packed(name: str, cells: pd.Series[str], separator: str) -> Any:
    """A column in the smallest type that holds it exactly."""
    if name == "signature":
        if not cells.str.fullmatch("x[0-9a-f]{1,16}").all():
            raise ValueError("a row has no valid signature, so it is not one of the games.")
        return np.array([int(cell[1:], 16) for cell in cells.tolist()], np.uint64)
    if name in _TEXT_COLUMNS:
        return pd.Categorical(cells.astype("category").map(unguard_formula).astype(str))
    numbers = cells if separator == "," else cells.str.replace(",", ".")
    try:
        values = numbers.replace("", "nan").to_numpy(np.float64)
    except ValueError:  # a column that someone added may hold anything, and is never used
        return _unread(len(cells))
    with np.errstate(invalid="ignore", over="ignore"):
        for kind in (np.int8, np.int16, np.int32, np.float32):
            if np.array_equal(small := values.astype(kind), values, equal_nan=True):
                return small
    return values


def _unread(rows: int) -> Any:
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index(["text"]))


def _joined(blocks: Iterator[pd.DataFrame]) -> tuple[pd.DataFrame, str]:
    parts: dict[Any, list[Any]] = {}
    for block in blocks:
        for name in block:
            parts.setdefault(name, []).append(block[name].array)
    if not parts:
        return pd.DataFrame(), ""
    columns: dict[str, Any] = {}
    for name in list(parts):
        column = parts.pop(name)  # so that only one column is ever held twice
        is_text = [isinstance(part, pd.Categorical) for part in column]
        if all(is_text):
            columns[name] = union_categoricals(column)
        elif any(is_text):
            columns[name] = _unread(sum(map(len, column)))
        else:
            columns[name] = np.concatenate([part.to_numpy() for part in column])
    table = pd.DataFrame(columns, copy=False)
    pieces = table.loc[table["about"] != "", ["game", "about"]].sort_values("game")["about"]
    return table, "".join(piece[1:-1] for piece in pieces)
