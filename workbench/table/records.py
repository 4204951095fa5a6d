"""All that a room needs to carry on after a restart. Whoever has a key has what it opens."""

import secrets
import unicodedata
from collections.abc import Iterable
from typing import Any

import pydantic

from workbench.engine.errors import BadInput
from workbench.study.classroom.hand_in_file import HandIn

LONGEST_NAME = 24


def new_key() -> str:
    return secrets.token_urlsafe(16)


def checked_name(typed: object, taken: Iterable[str]) -> str:
    letters = unicodedata.normalize("NFC", typed if isinstance(typed, str) else "")
    name = "".join(c for c in " ".join(letters.split()) if c.isprintable()).strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(f"Type a name of up to {LONGEST_NAME} letters.")
    if name.casefold() in (each.casefold() for each in taken):
        raise BadInput(f"Someone here is already called {name}. Add an initial.")
    return name


class Variant(pydantic.BaseModel):
    document: dict[str, Any]
    """As in a rules file."""
    work: HandIn | None = None
    """Its code, if it has any and the source could be had."""


class Seat(pydantic.BaseModel):
    key: str = pydantic.Field(default_factory=new_key)
    name: str = ""
    bot: str = ""
    is_host: bool = False
    student: str = ""
    """The key of the student who was dealt here."""

    @property
    def is_free(self) -> bool:
        return not (self.name or self.bot)


class Deal(pydantic.BaseModel):
    """One game at a table. The store has its moves."""

    id: str = pydantic.Field(default_factory=lambda: secrets.token_hex(5))
    seed: int = pydantic.Field(default_factory=lambda: secrets.randbits(63))
    names: list[str]
    helped: bool = False
    undo_for: int | None = None
    """The seat that has asked to take a move back."""


class Kept(pydantic.BaseModel):
    """The last finished game, which its players may rate until the next is over."""

    id: str
    file: str
    seats: dict[str, int]
    """By key, since people may since have moved."""


class Record(pydantic.BaseModel):
    key: str = pydantic.Field(default_factory=new_key)


class TableRecord(Record):
    """Its `key` is the host's."""

    link: str = pydantic.Field(default_factory=new_key)
    number: int = 0
    purpose: str = ""
    """Asking for a table with the same purpose gives this one again."""
    variants: list[Variant]
    """The first is in play, and a rematch takes the next."""
    changed: Variant | None = None
    """The host's rules for the rematch."""
    blind: bool = False
    bot: str = ""
    seats: list[Seat] = []
    deal: Deal | None = None
    """None while people are still joining."""
    epoch: int = 0
    """Counts the deals and undos, after which every page's moves are out of date."""
    playtests: str = ""
    """A folder that gets a copy of each."""
    kept: Kept | None = None


class Student(Record):
    name: str
    is_teacher: bool = False
    variant: Variant | None = None
    bot: str = ""
    aim: str = ""
    evidence: str = ""
    hand_ins: dict[str, str] = {}
    """By game, the name of the latest file."""


class RoomRecord(Record):
    """Its `key` is the teacher's."""

    link: str = pydantic.Field(default_factory=new_key)
    port: int = 0
    tables_opened: int = 0
