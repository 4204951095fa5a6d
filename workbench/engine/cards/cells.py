"""One cell of the card table as a rule of its own, with a name such as "Smith.cost"."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from workbench.engine.cards.columns import Column, one_of, plain
from workbench.engine.cards.sheet import Sheet, Table
from workbench.engine.errors import BadInput
from workbench.engine.state.rules import RuleInfo, RuleKind

MOST_NAMED = 12
"""With more changed cells than this, the table as a whole is what has changed."""


def is_cell(name: object) -> bool:
    return isinstance(name, str) and "." in name


def cell_named(sheet: Sheet[Any], name: str) -> tuple[int, Column]:
    card, _, column = name.rpartition(".")
    columns = {plain(key): each for key, each in sheet.columns.items()}
    return sheet.number(card), one_of("column", column, columns)


def with_cells(sheet: Sheet[Any], values: Mapping[str, Any]) -> Table:
    table = [dict(cells) for cells in sheet.table]
    for name, value in values.items():
        card, column = cell_named(sheet, name)
        table[card][column.name] = value
    return table


def changed_cells(before: Sheet[Any], after: Sheet[Any]) -> dict[str, Any] | None:
    """The few cells that make one table the other; None if that takes more."""
    if before is after or before.names != after.names:
        return None
    changed = {
        f"{new['name']}.{column}": value
        for old, new in zip(before.table, after.table, strict=True)
        for column, value in new.items()
        if value != old[column]
    }
    return changed if len(changed) <= MOST_NAMED else None


class Fields(dict[str, RuleInfo]):
    """A game's rules. It has each cell of the card table too, but does not list them."""

    def __init__(self, rules: Mapping[str, RuleInfo], sheet: Sheet[Any], usual: Sheet[Any]) -> None:
        super().__init__(rules)
        self._sheet, self._usual = sheet, usual

    def __contains__(self, name: object) -> bool:
        with suppress(KeyError):
            return bool(isinstance(name, str) and self[name])
        return False

    def __missing__(self, name: str) -> RuleInfo:
        with suppress(BadInput):
            if is_cell(name):
                return _described(name, self._sheet, self._usual)
        raise KeyError(name)


def _described(name: str, sheet: Sheet[Any], usual: Sheet[Any]) -> RuleInfo:
    card, column = cell_named(sheet, name)
    value, before = sheet.table[card][column.name], usual.numbers.get(plain(sheet.names[card]))
    default = column.default if before is None else usual.table[before][column.name]
    kind = column.kind if column.kind in ("int", "float", "bool", "choice") else "data"
    low, high = column.low, column.high
    if kind in ("int", "float") and (low is None or high is None):
        every = [cells[column.name] for cells in sheet.table]
        low, high = min(every), max(every)
    told = column.help or f"The {column.name} of {sheet.names[card]}."
    span = low, high, column.choices
    return RuleInfo(
        name, cast(RuleKind, kind), value, default, *span, told, "house", value != default
    )
