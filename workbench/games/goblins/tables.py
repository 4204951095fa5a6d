"""The tables that a designer edits: read, checked, and turned into numbers for the rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import pydantic

import workbench as wb
from workbench.games.goblins.terms import (
    ABILITIES,
    ACTIONS,
    EFFECTS,
    LASTING,
    MOST_FINDS,
    MOST_SKILLS,
    NOBODY,
    TOP_RATING,
    Action,
    Degree,
    Effect,
    Event,
    word,
)
from workbench.parts.files import (
    KnownKeys,
    PathLike,
    check_format,
    never,
    read_document,
    read_text,
    save,
    shorten,
    unknown,
    validated,
)

VERSION = 1
SIZE_LIMIT = 500_000
SHIPPED = Path(__file__).with_name("tables.toml")
MOST_ROWS, MOST_WORDS, LONGEST_TEXT = 240, 500, 300
TOP_ROLL = TOP_RATING + 6
TREES = ("mining", "crafting")
_EFFECTS = [word(effect) for effect in Effect]
_LISTS = ("tribe_first", "tribe_second", "toughs", "loot", "traps", "caves", "passages")
_SIGNED = (*_EFFECTS[:ACTIONS], "mood", "opposition")
_HIGHEST = {"killed": 100, "hurt": 100, "spoilt": 100, "nosh": 999, "store": 999, "litters": 300}
_HIGHEST |= {"finds": 3, "ogre": 1}
_Text = Annotated[
    str,
    pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT),
    pydantic.AfterValidator(lambda given: " ".join(given.split())),
]
_Lines = Annotated[
    tuple[_Text, ...],
    pydantic.Field(min_length=1, max_length=MOST_WORDS),
    pydantic.BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
]


class Row(wb.Record):
    effects: list[wb.Int16] = wb.array(EFFECTS)
    inside: bool


class Task(wb.Record):
    ability: wb.Int8
    difficulty: wb.Int8
    risk: wb.Int8
    outcomes: list[list[wb.Int16]] = wb.array(3, 7)  # rows, by degree and d6
    reckonings: list[wb.Int16] = wb.array(TOP_ROLL + 1)  # rows, by rating + d6


class Skill(wb.Record):
    tree: wb.Int8
    level: wb.Int8
    cost: wb.Int8
    turns: wb.Int8
    needs: wb.Int8 = NOBODY
    perks: list[wb.Int16] = wb.array(LASTING)


class Book(wb.Record):
    """The tables as the rules read them."""

    rows: list[Row] = wb.array(MOST_ROWS)
    tasks: list[Task] = wb.array(ACTIONS + 1)
    finds: list[wb.Int16] = wb.array(TOP_ROLL + 1)  # rows, by Discoveries + d6
    skills: list[Skill] = wb.array(MOST_SKILLS)
    skill_count: wb.Int8
    name_counts: list[wb.Int16] = wb.array(3)  # the halves of a tribe's name, and Toughs


@dataclass(frozen=True)
class Words:
    """The words that go with one row or skill."""

    table: str
    lines: tuple[str, ...]
    """A row that comes up often has several, which take turns."""
    name: str = ""

    @property
    def line(self) -> str:
        return self.lines[0]


def _section(base: Any = KnownKeys, /, **fields: Any) -> Any:
    """The model of one part of the file. A field is a type, or a type and its default."""
    typed: Any = {key: kind if type(kind) is tuple else (kind, ...) for key, kind in fields.items()}
    return pydantic.create_model("Section", __base__=base, **typed)


def _number(low: int, high: int) -> Any:
    return Annotated[int, pydantic.Field(strict=True, ge=low, le=high)]


def _list(item: Any, most: int = TOP_ROLL) -> Any:
    return pydantic.conlist(item, min_length=1, max_length=most)


@cache
def _file_model() -> Any:
    effects = {n: (_number(-20 * (n in _SIGNED), _HIGHEST.get(n, 20)), 0) for n in _EFFECTS}
    row = _section(roll=Any, line=_Lines, **effects)
    opposition = _section(reckonings=_list(_section(row, inside=(pydantic.StrictBool, False))))
    outcomes = dict.fromkeys(map(word, Degree), _list(row))
    task = _section(
        opposition, ability=str, difficulty=_number(1, 40), risk=_number(1, 20), **outcomes
    )
    price = {"level": _number(0, TOP_RATING), "cost": _number(0, 99), "turns": _number(1, 30)}
    perks = {name: effects[name] for name in _EFFECTS[:LASTING]}
    skill = _section(name=_Text, tree=str, line=_Lines, needs=(Any, None), **price, **perks)
    return _section(
        actions=_section(**dict.fromkeys(map(word, Action), task) | {"opposition": opposition}),
        discoveries=_list(_section(row, name=_Text), MOST_FINDS),
        skills=_list(skill, MOST_SKILLS),
        lines=_section(**{event.name.lower(): _Lines for event in list(Event)[1:]}),
        words=_section(**dict.fromkeys(_LISTS, _Lines)),
    )


class Tables:
    """A checked document. Whatever is wrong with it raises `BadInput`, naming the place."""

    def __init__(self, document: object) -> None:
        stored = validated(_file_model(), document, entry="row")
        self.book = Book()
        self.rows: list[Words] = []
        self.skills: list[Words] = []
        for action in Action:
            self._add_action(action, getattr(stored.actions, word(action)))
        self._add_rows(stored.discoveries, "discoveries", self.book.finds, 1)
        for number, skill in enumerate(stored.skills, 1):
            self._add_skill(skill, f"skills, row {number}")
        self.lines: dict[str, tuple[str, ...]] = dict(stored.lines)
        self.words: dict[str, tuple[str, ...]] = dict(stored.words)
        self.book.name_counts = [len(self.words[name]) for name in _LISTS[:3]]

    def _add_action(self, action: Action, table: Any) -> None:
        place, task = f"actions.{word(action)}", self.book.tasks[action]
        if action != Action.OPPOSITION:
            task.ability = _one_of(table.ability, place, "ability", ABILITIES)
            task.difficulty, task.risk = table.difficulty, table.risk
            for degree in Degree:
                name = word(degree)
                self._add_rows(getattr(table, name), f"{place}.{name}", task.outcomes[degree], 1)
        self._add_rows(table.reckonings, f"{place}.reckonings", task.reckonings, 2)

    def _add_rows(self, rows: list[Any], table: str, index: list[int], lowest: int) -> None:
        """Fill `index`, which gives the row for each roll from `lowest` to its end."""
        covered: dict[int, int] = {}
        for number, row in enumerate(map(dict, rows), 1):
            place = f"{table}, row {number}"
            if len(self.rows) == MOST_ROWS:
                raise wb.BadInput(f"{place}: the tables hold at most {MOST_ROWS} rows in all")
            for roll in _rolls(row["roll"], place, lowest, len(index) - 1):
                if roll in covered:
                    raise wb.BadInput(f"{place}: a roll of {roll} overlaps row {covered[roll]}")
                covered[roll], index[roll] = number, len(self.rows)
            effects = [row[name] for name in _EFFECTS]
            self.book.rows[len(self.rows)] = Row(effects=effects, inside=row.get("inside", False))
            self.rows.append(Words(table, row["line"], row.get("name", "")))
        if gap := [roll for roll in range(lowest, len(index)) if roll not in covered]:
            raise wb.BadInput(
                f"{table}: there is a gap, with no row for a roll of {gap[0]}. "
                f"The rolls run from {lowest} to {len(index) - 1}"
            )

    def _add_skill(self, row: Any, place: str) -> None:
        earlier = [skill.name.lower() for skill in self.skills]
        if row.name.lower() in earlier:
            raise wb.BadInput(f"{place}: there is already a skill called {shorten(row.name)!r}")
        skill = self.book.skills[len(self.skills)]
        skill.tree = _one_of(row.tree, place, "tree", TREES)
        skill.level, skill.cost, skill.turns = row.level, row.cost, row.turns
        skill.perks = [getattr(row, name) for name in _EFFECTS[:LASTING]]
        if row.needs is not None:
            skill.needs = _one_of(row.needs, place, "earlier skill", earlier)
        self.skills.append(Words(TREES[skill.tree], row.line, row.name))
        self.book.skill_count = len(self.skills)


def _one_of(given: object, place: str, what: str, choices: Sequence[str]) -> int:
    if (tidy := str(given).strip().lower()) not in choices:
        raise wb.BadInput(f"{place}: {unknown(what, given, choices)}")
    return choices.index(tidy)


def _rolls(given: object, place: str, low: int, high: int) -> range:
    found = re.fullmatch(r"\s*(\d{1,3})\s*(?:(\+)|[-–—]\s*(\d{1,3}))?\s*", str(given))
    first = int(found[1]) if found else 0
    last = high if found and found[2] else int(found[3] or first) if found else 0
    if not low <= first <= last <= high:
        raise wb.BadInput(
            f'{place}: roll should be like 3, "3-5" or "5+", within {low} to {high}, '
            f"not {shorten(repr(given))}"
        )
    return range(first, last + 1)


def load_tables(path: PathLike = SHIPPED) -> dict[str, Any]:
    """A value for the rule `tables`, read afresh from a file and checked."""
    document = read_document(path, SIZE_LIMIT)
    check_format(document, path, "goblin-tables", VERSION)
    tables = {key: value for key, value in document.items() if key not in ("format", "version")}
    try:
        Tables(tables)
    except wb.BadInput as error:
        raise wb.BadInput(
            f"{path}, {error}" + "." * (not str(error).endswith(("?", ".")))
        ) from None
    return tables


def copy_tables(path: PathLike, *, overwrite: bool = False) -> Path:
    """Write the game's own tables, with their comments, to a new file for you to edit."""
    return save(path, read_text(SHIPPED), never, overwrite)
