"""`wb.Sheet`: the value of a rule that is a table of cards."""

import csv
import inspect
import io
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar, get_args

from pydantic_core import core_schema

from workbench.engine.cards.columns import Column, Row, columns_of, one_of, plain, row_struct
from workbench.engine.cards.workbook import find_table
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.state.card_types import MOST_CARDS, NO_CARD, Effect
from workbench.engine.state.layout import Pile
from workbench.engine.storage.files import read_text
from workbench.engine.storage.spreadsheet import guard_formula

R = TypeVar("R", bound=Row)
Table = list[dict[str, Any]]
"""A sheet as it is stored: each card's cells by their columns."""
Where = Callable[[int, str], str]


class Sheet(tuple[R, ...]):
    """A card is its position here. Declare one as `cards: wb.Sheet[Ware] = wb.rule(path, help)`."""

    columns: Mapping[str, Column] = MappingProxyType({})
    table: Sequence[dict[str, Any]] = ()
    where: Where
    """Words the place of a cell, for an error."""
    file: Path | None = None

    @classmethod
    def __get_pydantic_core_schema__(cls, hint: Any, _handler: Any) -> Any:
        stored = core_schema.plain_serializer_function_ser_schema(_table_of)
        read = partial(_validated, _row_class(hint))
        return core_schema.no_info_plain_validator_function(read, serialization=stored)

    @staticmethod
    def _shape_for(hint: Any) -> Pile:
        """The same for any table, so that neither a number nor a new row compiles anything."""
        return Pile(row_struct(_row_class(hint)), MOST_CARDS)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(row.name for row in self)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each card by its plain name."""
        return {plain(name): number for number, name in enumerate(self.names)}

    def number(self, name: str) -> int:
        """The card that has this name."""
        return int(one_of("card", name, self.numbers))

    def check_effects(self, known: Collection[str]) -> None:
        """Refuse a cell that names an effect which is none of these."""
        for name, column in self.columns.items():
            for index, cells in enumerate(self.table if column.kind == "effect" else ()):
                if cells[name] and cells[name] not in known:
                    problem = unknown("effect", cells[name], known)
                    raise BadInput(f"{self.where(index, name)}: {problem}")


def csv_text(columns: Collection[str], table: Sequence[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    rows = ([cells[name] for name in columns] for cells in table)
    guarded = [[guard_formula(c) if isinstance(c, str) else c for c in row] for row in rows]
    csv.writer(text, lineterminator="\n").writerows([list(columns), *guarded])
    return text.getvalue()


def kept_copy(sheet: Sheet[Any], folder: Path) -> dict[Path, str]:
    """The sheet's file as text, to go with its game's code into a hand-in or a design."""
    file = sheet.file and sheet.file.resolve()
    if file is None or not file.is_relative_to(folder):
        return {}
    if file.suffix == ".csv":
        return {file: read_text(file)}
    return {_copy_of(file): csv_text(sheet.columns, sheet.table)}


def _copy_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.csv")


def _table_of(sheet: Sheet[Any]) -> Table:
    return list(sheet.table)


def _row_class(hint: Any) -> type[Row]:
    row = next(iter(get_args(hint)), None)
    if not (inspect.isclass(row) and issubclass(row, Row)):
        raise BadInput("Write wb.Sheet[Ware], where `class Ware(wb.Row):` declares the columns.")
    return row


def _validated(row: type[Row], given: Any) -> Sheet[Any]:
    """Only a `Path` is opened. Text never is, since it may come from someone else's file."""
    if isinstance(given, Path):
        given = given.expanduser()
        if given.name and not given.exists() and _copy_of(given).exists():
            given = _copy_of(given)
        found = find_table(given, columns_of(row))
        sheet = _sheet(row, found.cells, found.where, found.grid.decimal_mark)
        sheet.file = given.absolute()
        return sheet
    given = given.table if isinstance(given, Sheet) else given
    if not (isinstance(given, list | tuple) and all(isinstance(each, Mapping) for each in given)):
        raise BadInput(
            f"it is a Path, or a list with a dict for each card, not {shorten(repr(given))}. To "
            "play with a file, use game.with_cards(path) or --cards FILE"
        )
    for name in {name for cells in given for name in cells} - columns_of(row).keys():
        raise unknown("column", name, columns_of(row))

    def where(index: int, column: str) -> str:
        return f"{shorten(str(given[index].get('name') or f'card {index + 1}'))}, column {column}"

    return _sheet(row, given, where, ".")


def _sheet(
    row: type[Row], given: Sequence[Mapping[str, Any]], where: Where, decimal_mark: str
) -> Sheet[Any]:
    columns = columns_of(row)
    if not 1 <= len(given) <= MOST_CARDS:
        raise BadInput(f"a table has from 1 to {MOST_CARDS:,} cards, and this has {len(given):,}.")
    table: Table = [{} for _ in given]
    numbers: dict[str, int] = {}
    rows, index, name = [], 0, "name"
    try:
        for index, cells in enumerate(table):
            for name, column in columns.items():
                cells[name] = column.read(given[index].get(name), decimal_mark)
            name = "name"
            if numbers.setdefault(plain(cells[name]), index) != index:
                raise BadInput(f"another card is called {cells[name]} too.")
        for index, cells in enumerate(table):  # noqa: B007 - it names the place of an error
            values = dict(cells)
            for name, column in columns.items():
                if column.kind == "card":
                    values[name] = one_of("card", cells[name], numbers) if cells[name] else NO_CARD
                    cells[name] = cells[name] and table[values[name]]["name"]
                elif column.kind == "effect":
                    cells[name] = plain(cells[name]).replace(" ", "_")
                    values[name] = Effect(cells[name])
            rows.append(row(**values))
    except BadInput as error:
        raise BadInput(f"{where(index, name)}: {error}") from None
    sheet: Sheet[Any] = Sheet(rows)
    sheet.columns, sheet.table, sheet.where = columns, table, where
    return sheet
