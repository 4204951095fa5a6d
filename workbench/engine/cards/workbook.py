"""Finding a table of cards in a CSV file or a workbook. The file is only ever read."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from workbench.engine.cards.columns import Column, plain
from workbench.engine.errors import BadInput, shorten
from workbench.engine.storage.files import SIZE_LIMIT, read_bytes, read_text
from workbench.engine.storage.spreadsheet import unguard_formula

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|ERROR!|SPILL!|CALC!)|Err:\d{3}")
_TOTAL = re.compile(r"((grand )?totals?|sum|average):?")
_UNSAVED = "#UNSAVED!"
# Calamine reads an error, and a formula with no saved value, as an empty cell: so as a default.
_MADE_VISIBLE = {
    rb'(<c [^>]*)t="e"': rb'\1t="str"',
    rb'<c (r="\w+")(?: (?:s="\d+"|t="n"))*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>': (
        rb'<c \1 t="str"><v>' + _UNSAVED.encode() + rb"</v></c>"
    ),
    rb'(?: office:string-value="")? calcext:value-type="error"': b"",
}


class Grid(NamedTuple):
    title: str
    rows: list[list[Any]]
    decimal_mark: str = ""


@dataclass(frozen=True)
class Found:
    """A table's cells as they were typed, and where each one is."""

    grid: Grid
    row_numbers: list[int]
    places: dict[str, int]
    """Of the columns that the sheet has, from 0."""

    @property
    def cells(self) -> list[dict[str, Any]]:
        rows = (self.grid.rows[number - 1] for number in self.row_numbers)
        return [{n: row[at] for n, at in self.places.items() if at < len(row)} for row in rows]

    def where(self, index: int, column: str) -> str:
        lettered = (
            f"{_letters(self.places[column])} ({column})" if column in self.places else column
        )
        return f"{self.grid.title}, row {self.row_numbers[index]}, column {lettered}"


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def find_table(path: Path, columns: Mapping[str, Column]) -> Found:
    """Under the row that names most of the columns, in whichever sheet has it."""
    wanted = {plain(name): name for name in columns}
    headers = [
        (len({*map(plain, row)} & wanted.keys()), grid, at)
        for grid in (_sheets(path) if path.suffix.lower() in WORKBOOKS else _csv(path))
        for at, row in enumerate(grid.rows)
        if any(isinstance(cell, str) and plain(cell) == "name" for cell in row)
    ]
    if not headers:
        needed = ", ".join(name for name, each in columns.items() if each.is_required)
        raise BadInput(f"{path} has no row of column titles. It needs these: {needed}.")
    _, grid, top = max(headers, key=lambda each: each[0])
    header = grid.rows[top]
    places = _places([*map(plain, header)], columns, f"{grid.title}, row {top + 1}")
    numbers = []
    for number, row in enumerate(grid.rows[top + 1 :], top + 2):
        cells = [str(row[at]).strip() for at in sorted(places.values()) if at < len(row)]
        first = next(filter(None, (str(cell).strip() for cell in row)), "")
        is_remark = first.startswith("#") and not re.match(r"#\w", first)
        if not any(cells) or row == header or is_remark:
            continue
        if any(str(cell).strip() for cell in row[len(header) :]):
            raise BadInput(
                f"{grid.title}, row {number} has more cells than there are titles. Put quotes "
                "round a cell that has a comma or a semicolon in it."
            )
        numbers.append(number)
    if numbers and _TOTAL.fullmatch(plain(grid.rows[numbers[-1] - 1][: places["name"] + 1][-1])):
        numbers.pop()
    found = Found(grid, numbers, places)
    _refuse_errors(found)
    return found


def _places(titles: list[str], columns: Mapping[str, Column], where: str) -> dict[str, int]:
    others = [title for title in titles if title not in map(plain, columns)]
    places = {}
    for name, column in columns.items():
        if titles.count(plain(name)) > 1:
            raise BadInput(f"{where} has two columns called {name}.")
        if plain(name) in titles:
            places[name] = titles.index(plain(name))
        elif near := get_close_matches(plain(name), others, 1, 0.8):
            raise BadInput(f"{where} has a column {shorten(near[0])!r}. Did you mean {name!r}?")
        elif column.is_required:
            raise BadInput(f"{where} has no column called {name}.")
    return places


def _refuse_errors(found: Found) -> None:
    for index, cells in enumerate(found.cells):
        for name, cell in cells.items():
            if cell == _UNSAVED:
                why = "its formula has no saved value. Open the file in a spreadsheet, and save it."
                raise BadInput(f"{found.where(index, name)}: {why}")
            if isinstance(cell, str) and _ERROR.fullmatch(cell.strip()):
                raise BadInput(f"{found.where(index, name)}: its formula gives {cell}.")


def _csv(path: Path) -> Iterator[Grid]:
    """The file as each separator reads it. Only the right one shows the titles."""
    text = read_text(path)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [[*map(unguard_formula, row)] for row in reader]
        except csv.Error as error:
            raise BadInput(f"{path}, line {reader.line_num}: {error}.") from None
        yield Grid(str(path), rows, {",": ".", ";": ","}.get(separator, ""))


def _sheets(path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    raw = read_bytes(path, 10 * SIZE_LIMIT)
    try:
        book = CalamineWorkbook.from_filelike(_with_errors_shown(raw))
        return [
            Grid(
                f"{path}, sheet {each.name!r}",
                book.get_sheet_by_name(each.name).to_python(skip_empty_area=False),
            )
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, EOFError, RuntimeError, zipfile.zlib.error) as error:  # type: ignore[attr-defined]
        raise BadInput(
            f"{path} cannot be read as a workbook ({shorten(str(error))}). If it has a password, "
            "save it without one."
        ) from None


def _with_errors_shown(raw: bytes) -> io.BytesIO:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = [
            each for each in source.infolist() if not re.search("media/|Pictures/", each.filename)
        ]
        if sum(each.file_size for each in parts) > 10 * SIZE_LIMIT:
            raise zipfile.BadZipFile("it is too large")
        for part in parts:
            content = source.read(part)
            for pattern, shown in _MADE_VISIBLE.items():
                content = re.sub(pattern, shown, content)
            target.writestr(part.filename, content)
    copy.seek(0)
    return copy
