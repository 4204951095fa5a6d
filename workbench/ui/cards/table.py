"""The lab's table of cards. It follows the sheet's file, and never writes to it."""

import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import htpy as h

from workbench.engine.cards.columns import Column, plain
from workbench.engine.cards.sheet import Table, csv_text
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.text import count_of
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, words
from workbench.ui.kit.paths import short
from workbench.ui.kit.surface import Download, Reply, Surface

POLL_SECONDS = 0.2
MOST_SHOWN = 40
_WIDTHS = {"int": "3.4em", "float": "4.4em", "card": "7em", "effect": "6.5em"}


class CardTable:
    def __init__(self, game: Game, change: Callable[[Any], None]) -> None:
        self._game, self._change, self._file = game, change, game.cards.file
        self._columns = game.cards.columns
        self._table: Table = list(game.cards.table)
        self._in_file = self._table
        """As it was when it was last read."""
        self._error = self._file_error = self._wanted = ""
        self._lock = threading.RLock()
        self.widget = Surface(self._receive)
        if self._file:
            with suppress(BadInput):
                self._in_file = self._read()
            self._stamp = self._seen = self._stamp_now()
            threading.Thread(target=_follow, args=(weakref.ref(self),), daemon=True).start()

    def show(self, value: Table, error: str) -> None:
        self._table, self._error = value, error
        self._draw()

    def _read(self) -> Table:
        assert self._file
        return list(self._game.with_cards(self._file).cards.table)

    def _stamp_now(self) -> object:
        with suppress(OSError):
            status = self._file.stat()  # type: ignore[union-attr]
            return status.st_mtime_ns, status.st_size
        return None

    def look_at_file(self) -> None:
        """It is read once it has stopped changing, since a spreadsheet saves in several steps."""
        before, self._seen = self._seen, self._stamp_now()
        if self._seen != before or self._seen == self._stamp:
            return
        with self._lock:
            self._stamp, self._file_error = self._seen, ""
            try:
                saved = self._read()
            except BadInput as error:
                self._file_error = f"{error} The cards are as they were."
            else:
                merged, self._in_file = _merged(self._in_file, self._table, saved), saved
                self._change(merged)
            self._draw()

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        with self._lock:
            verb, _, place = action.partition(" ")
            table = [dict(cells) for cells in self._table]
            match verb:
                case "find":
                    self._wanted = value
                    self._draw()
                    return None
                case "download":
                    content = csv_text(self._columns, table).encode("utf-8-sig")
                    return Download(f"{self._game.base_name}-cards.csv", content)
                case "revert":
                    table = self._in_file
                case "add":
                    table.append(self._new_card())
                    self._wanted = table[-1]["name"] if len(table) > MOST_SHOWN else ""
                case "remove":
                    del table[_row_named(table, value)]
                case "set":
                    column, _, name = place.partition(" ")
                    self._set(table, _row_named(table, name), self._columns[column], value)
            self._change(table)
            return None

    def _set(self, table: Table, row: int, column: Column, typed: Any) -> None:
        old = table[row]["name"]
        try:
            table[row][column.name] = column.read(typed, ".")
        except BadInput as error:
            raise BadInput(f"{old}, column {column.name}: {error}") from None
        naming = [name for name, each in self._columns.items() if each.kind == "card"]
        for cells in table:
            cells.update({name: table[row]["name"] for name in naming if cells[name] == old})
        if not self._error:  # a draft that is at fault may need several edits to mend
            self._game.variant(**{str(self._game._logic.card_field): table})

    def _new_card(self) -> dict[str, Any]:
        taken = {plain(cells["name"]) for cells in self._table}
        names = (f"New card {n}" for n in range(1, len(taken) + 2))
        blank = {name: column.default for name, column in self._columns.items()}
        return blank | {"name": next(name for name in names if plain(name) not in taken)}

    def _draw(self) -> None:
        usual = {cells["name"]: cells for cells in self._in_file}
        found = [
            c for c in self._table if plain(self._wanted) in plain(" ".join(map(str, c.values())))
        ]
        rows = (self._row(cells, usual.get(cells["name"], {})) for cells in found[:MOST_SHOWN])
        titles = (h.th(title=each.help or None)[name] for name, each in self._columns.items())
        tools = box(
            "wb-row",
            markup.field("text", "find", "Find a card", value=self._wanted, placeholder="Find"),
            button("Add a card", "add"),
            button("Undo my edits", "revert", enabled=self._table != self._in_file),
            button("Download as CSV", "download"),
        )
        more = len(found) - MOST_SHOWN
        following = f"This follows {short(self._file)} whenever it is saved. " if self._file else ""
        self.widget.html = [
            tools,
            words("wb-error", self._file_error or self._error),
            box("wb-card-table", h.table(".wb-table")[h.tr[titles, h.th], rows]),
            words("wb-muted", f"Use Find for the other {count_of(more, 'card')}." * (more > 0)),
            words("wb-muted", f"{following}Edits here are marked, and are saved with the rules."),
        ]

    def _row(self, cells: dict[str, Any], usual: dict[str, Any]) -> h.Element:
        name = cells["name"]
        shown = (
            h.td(class_={"wb-edited": usual.get(key) != cells[key]})[
                _entry(name, column, cells[key])
            ]
            for key, column in self._columns.items()
        )
        return h.tr[shown, h.td[button("✕", "remove", name, tip=f"Remove {name}")]]


def _entry(card: str, column: Column, value: Any) -> h.Node:
    action, label = f"set {column.name} {card}", f"{card}: {column.name}"
    if column.kind == "bool":
        return markup.field("checkbox", action, label, checked=value)
    if column.choices:
        return markup.choice(label, action, {word: word for word in column.choices}, value)
    if "\n" in str(value):
        return markup.text_area(label, value, action, rows=value.count("\n") + 1)
    width = _WIDTHS.get(column.kind, "22em" if column.name == "text" else "8.5em")
    text = "" if value == column.default == 0 and not column.is_required else str(value)
    return markup.field("text", action, label, value=text, style=f"width:{width}")


def _row_named(table: Table, name: str) -> int:
    names = [cells["name"] for cells in table]
    if name not in names:
        raise BadInput(f"{name} is no longer in the table.")
    return names.index(name)


def _merged(before: Table, edited: Table, saved: Table) -> Table:
    """The file's new cards with the lab's edits. Where both changed a thing, the file wins."""
    old, mine = ({cells["name"]: cells for cells in table} for table in (before, edited))
    merged = []
    for cells in saved:
        was = old.get(cells["name"])
        if was is None or (cells["name"] not in mine and cells != was):
            merged.append(cells)
        elif own := mine.get(cells["name"]):
            merged.append({key: own[key] if v == was[key] else v for key, v in cells.items()})
    names = {cells["name"] for cells in saved}
    return merged + [cells for name, cells in mine.items() if name not in old and name not in names]


def _follow(table: "weakref.ref[CardTable]") -> None:
    while (alive := table()) is not None and alive.widget.comm is not None:
        alive.look_at_file()
        del alive
        time.sleep(POLL_SECONDS)
