"""What is on the face of a card from a table, whether it is drawn on a board or printed."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.engine.cards.sheet import Sheet

_BRACES = re.compile(r"\{([\w-]+)\}")
_TINTS = ("#f0d58a", "#b9d6ee", "#bfe0b8", "#f0bfb4", "#d8c6ec", "#d9d4c7")
LEADING = 1.25


class Face(NamedTuple):
    name: str
    cost: str
    kind: str
    text: str
    """With the columns' values filled in. What is left in braces is an icon."""
    art: str
    colour: str

    @property
    def pieces(self) -> list[str]:
        """Text and the names of icons, by turns."""
        return _BRACES.split(self.text)

    @property
    def words(self) -> str:
        """The text with each icon spelt out, as in "+2 coins"."""
        several = re.sub(r"(?<!\d)((?:\d\d+|[02-9]) ?)\{([\w-]+)\}", r"\1\2s", self.text)
        return _BRACES.sub(r"\1", several)


def face_of(sheet: Sheet[Any], card: int) -> Face:
    """From the columns name, cost, kind, art and colour, where there are those, and its wording."""
    cells = {name: _shown(value) for name, value in sheet.table[card].items()}
    text = _BRACES.sub(lambda found: cells.get(found[1], found[0]), sheet[card].wording())
    kinds = sheet.columns["kind"].choices if "kind" in sheet.columns else ()
    colour = cells.get("colour", "")
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        colour = _TINTS[kinds.index(cells["kind"]) % len(_TINTS) if kinds else -1]
    name, cost, kind, art = (cells.get(column, "") for column in ("name", "cost", "kind", "art"))
    return Face(name, cost, kind, text, art, colour)


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def text_width(text: str) -> float:
    """In heights of the type. It errs on the wide side, since the font is the viewer's own."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "mwMW@%—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return (
        0.4 if letter in " ijlftr.,:;'!" else 0.64 if letter.islower() or letter.isdigit() else 0.8
    )


def _lines(text: str, room: float) -> Iterator[str]:
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r"(?:[+-]?\d+ )?\S+", paragraph):  # a number stays with its word
            if line and text_width(f"{line} {word}") > room:
                yield line
                line = ""
            line += " " * bool(line)
            for letter in word:
                if line and text_width(line + letter) > room:  # a word that is longer than a line
                    yield line
                    line = ""
                line += letter
        yield line


def fitted_text(text: str, width: float, height: float, largest: float) -> tuple[float, list[str]]:
    """The largest size at which all of the text fits in a box, and its lines at that size."""
    size = largest
    while len(lines := list(_lines(text, width / size))) * size * LEADING > height:
        size *= 0.96
    return size, lines
