"""`wb.Row`: the columns of a card table, and reading one cell as people type it."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, get_args, get_origin, get_type_hints

from pydantic.fields import FieldInfo

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.state.card_types import NO_CARD, Card, CardNumber, Effect, EffectCode
from workbench.engine.state.layout import (
    Bool,
    Choice,
    Field,
    Float,
    Int,
    Shape,
    Struct,
    per_class,
    words_in,
)

LARGEST = 1_000_000_000
LONGEST_NAME, LONGEST_TEXT = 80, 2_000
_YES = ("yes", "y", "true", "x", "1", "on", "✓", "✔", "wahr", "vrai", "verdadero", "vero", "ja")
_NO = ("no", "n", "false", "-", "0", "off", "falsch", "faux", "falso", "nein")
_KINDS: dict[Any, tuple[str, Any]] = {
    int: ("int", 0),
    float: ("float", 0.0),
    bool: ("bool", False),
    str: ("text", ""),
    Card: ("card", ""),
    Effect: ("effect", ""),
}
_SHAPES: dict[str, Shape] = {
    "int": Int(),
    "float": Float(),
    "bool": Bool(),
    "card": Int(16, CardNumber),
    "effect": Int(32, EffectCode),
}


class Row:
    """Subclass this, and annotate a field for each column. One with no default must be filled."""

    name: str

    def __init__(self, **cells: Any) -> None:
        vars(self).update(_blank(type(self)), **cells)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("The cards cannot be changed during a game.")

    def __repr__(self) -> str:
        cells = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({cells})"

    def wording(self) -> str:
        """What is printed on the card. `{coins}` stands for that column's value, or an icon."""
        return str(getattr(self, "text", ""))

    def printed(self) -> int:
        """How many of it to print."""
        return int(getattr(self, "copies", 1))


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """One of int, float, bool, choice, text, card and effect."""
    default: Any
    """As it is stored: a card or an effect by its name."""
    is_required: bool
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    help: str = ""

    def read(self, cell: Any, decimal_mark: str = "") -> Any:
        """A cell's value as it is stored. Raises if it is not of this column's type."""
        cell = cell.item() if getattr(cell, "ndim", None) == 0 else cell
        cell = cell.strip() if isinstance(cell, str) else cell
        if cell is None or cell == "":
            if self.is_required:
                raise BadInput("it is empty. Fill it in, or begin the row with # to leave it out.")
            return self.default
        if not isinstance(cell, str | int | float):
            what = "a date or a time" if type(cell).__module__ == "datetime" else "no single value"
            raise BadInput(f"{shorten(str(cell))} is {what}. Type it again, formatted as text.")
        if self.kind in ("int", "float"):
            return self._number(cell, decimal_mark)
        text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
        if self.kind == "bool":
            if text.lower() not in _YES + _NO:
                raise BadInput(f"write yes or no, not {shorten(text)!r}.")
            return text.lower() in _YES
        if self.kind == "choice":
            return one_of(self.name, text, {plain(word): word for word in self.choices})
        if len(text) > (longest := LONGEST_NAME if self.name == "name" else LONGEST_TEXT):
            raise BadInput(f"it is longer than {longest:,} characters.")
        return text if self.kind == "text" and self.name != "name" else " ".join(text.split())

    def _number(self, cell: str | float, decimal_mark: str) -> float:
        number = math.nan if isinstance(cell, bool) else cell
        if isinstance(number, str):
            number = _typed_number(number, decimal_mark * (self.kind == "float"))
        low = -LARGEST if self.low is None else self.low
        high = LARGEST if self.high is None else self.high
        # A formula such as 0.1 * 30 is not quite whole.
        if low <= number <= high and (self.kind == "float" or abs(number - round(number)) < 1e-9):
            return round(number) if self.kind == "int" else float(number)
        span = f" from {low:,} to {high:,}" * (self.low is not None or abs(number) > LARGEST)
        wanted = "a whole number" if self.kind == "int" else "a number"
        raise BadInput(f"it must be {wanted}{span}, not {shorten(repr(cell))}.")


def _typed_number(text: str, decimal_mark: str) -> float:
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"\s", "", text).replace("−", "-").replace("–", "-").removeprefix("'")
    found = re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", text)
    if found and found[1] != decimal_mark:
        whole, fraction = text.replace(found[1], ""), text + "0"
        raise BadInput(f"{text} could be read in two ways. Write {whole} or {fraction}.")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?%?", text):
        return math.nan
    return float(text.rstrip("%").replace(",", ".")) / (100 if text.endswith("%") else 1)


def plain(name: object) -> str:
    """A name without what people vary: case, spacing, and the commas that separate bots."""
    text = unicodedata.normalize("NFKC", str(name))
    return " ".join(re.sub(r"[_,;]", " ", text).replace("’", "'").casefold().split())


def one_of(what: str, text: str, known: Mapping[str, Any]) -> Any:
    """`known` is keyed by plain names."""
    if plain(text) not in known:
        raise unknown(what, text, known)
    return known[plain(text)]


@per_class
def columns_of(cls: type) -> dict[str, Column]:
    hints = get_type_hints(cls, include_extras=True)
    return {
        name: _column(cls, name, hint)
        for name, hint in hints.items()
        if get_origin(hint) is not ClassVar
    }


def _column(cls: type, name: str, hint: Any) -> Column:
    words = words_in(hint)
    if not words and hint not in _KINDS:
        raise BadInput(
            f"{cls.__name__}.{name} cannot be a column. Annotate it as int, float, bool, str, "
            'words such as Literal["red", "blue"], wb.Card or wb.Effect.'
        )
    kind, blank = ("choice", get_args(hint)[0]) if words else _KINDS[hint]
    given, told = getattr(cls, name, ...), dict[str, Any]()
    if isinstance(given, FieldInfo):
        extra: Any = given.json_schema_extra
        told = {"low": extra["low"], "high": extra["high"], "help": given.description}
        given = ... if given.is_required() else given.default
    if given is ... or kind in ("card", "effect"):
        return Column(
            name, kind, blank, given is ... and kind not in ("card", "effect"), words, **told
        )
    try:
        default = Column(name, kind, blank, False, words, **told).read(given)
    except BadInput as error:
        raise BadInput(f"The default of {cls.__name__}.{name}: {error}") from None
    return Column(name, kind, default, False, words, **told)


@per_class
def _blank(cls: type) -> dict[str, Any]:
    special = {"card": NO_CARD, "effect": Effect()}
    return {name: special.get(each.kind, each.default) for name, each in columns_of(cls).items()}


@per_class
def row_struct(cls: type) -> Struct:
    """The columns that compiled code can read: all but text."""
    shapes = {
        name: Choice(each.choices) if each.choices else _SHAPES.get(each.kind)
        for name, each in columns_of(cls).items()
    }
    return Struct(cls, tuple(Field(name, shape) for name, shape in shapes.items() if shape))
