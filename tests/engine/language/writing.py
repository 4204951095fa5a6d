"""Games from a few lines of text, as if they had been typed in a cell."""

import linecache
import textwrap
from enum import IntEnum

import workbench as wb
from workbench.parts.cards import Card, Suit


class Colour(IntEnum):
    RED, DARK_BLUE = range(2)


class Side(wb.Record):
    gold: int
    bag: list[int] = wb.pile(6)


class State(wb.CardState):
    deck: list[Card] = wb.pile(8, seen_by="nobody")
    hands: list[list[Card]] = wb.pile(3, 8, seen_by="owner")
    table: list[Card] = wb.pile(8)
    sides: list[Side] = wb.array(3)
    out: list[int] = wb.pile(400)
    n: int


def cell(text, **more):
    text = textwrap.dedent(text)
    file = f"<cell {hash(text)}>"
    names = {"__name__": "__main__", "wb": wb, "Card": Card, "Suit": Suit, "Colour": Colour} | more
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), names)
    return names


def written(text, *moves, **parts):
    names = cell(text)
    parts = {"state": names.get("State", State), "seats": 3} | parts
    parts |= {part: names[part] for part in ("setup", "play") if part in names}
    return wb.define("written", moves=[names[each] for each in moves], **parts)
