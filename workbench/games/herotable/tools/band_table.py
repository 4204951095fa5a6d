"""A table in which bands are edited, one row each."""

from collections.abc import Callable, Sequence

import htpy as h
from markupsafe import Markup

from workbench.games.herotable.battle import FEATS, SIDES, TRAITS, Heroband, checked_bands
from workbench.ui.kit import markup
from workbench.ui.kit.markup import join

_WIDTHS = {"name": 9, "rank": 5.6, "traits": 7.5, "feats": 7.5, "square": 3.4}
_HINTS = {
    "traits": ", ".join(TRAITS),
    "feats": ", ".join(FEATS),
    "square": "Empty: its player places it",
}


def band_table(
    bands: Sequence[Heroband], columns: Sequence[str], buttons: Callable[[int], str]
) -> Markup:
    """Each cell reports the action "band <row> <column>"."""
    head = h.tr[(h.th[column.title()] for column in columns)]
    rows = [
        h.tr[[h.td[_cell(band, row, column)] for column in columns], h.td[buttons(row)]]
        for row, band in enumerate(bands)
    ]
    return join(h.div(style="overflow-x:auto")[h.table[head, rows]])


def _cell(band: Heroband, row: int, column: str) -> Markup:
    action, label, value = f"band {row} {column}", f"Band {row + 1} {column}", getattr(band, column)
    if column == "side":
        return markup.choice(label, action, {side: side for side in SIDES}, value)
    kind = "number" if isinstance(value, int) else "text"
    text = ", ".join(value) if isinstance(value, tuple) else value
    look = {"style": f"width:{_WIDTHS.get(column, 4.2)}em", "title": _HINTS.get(column)}
    return markup.field(kind, action, label, value=str(text), **look)


def edited(bands: Sequence[Heroband], action: str, value: object) -> tuple[Heroband, ...]:
    """The bands after a cell's action. Raises BadInput, naming the row and column."""
    _, row, column = action.split()
    rows = [band.model_dump() for band in bands]
    rows[int(row)][column] = value
    return checked_bands([(f"Band {number}", each) for number, each in enumerate(rows, 1)])
