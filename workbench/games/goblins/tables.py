"""The tables that a designer edits: read, checked, and turned into numbers for the rules."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.storage.files import (
    PathLike,
    check_format,
    never,
    read_document,
    read_text,
    save,
)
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

VERSION = 1
SIZE_LIMIT = 500_000
SHIPPED = Path(__file__).with_name("tables.toml")
MOST_ROWS, MOST_WORDS, LONGEST_TEXT = 240, 500, 300
TOP_ROLL = TOP_RATING + 6
TREES = ("mining", "crafting")
_EFFECTS = [word(effect) for effect in Effect]
_LISTS = ("tribe_first", "tribe_second", "toughs", "loot", "traps", "caves", "passages")
_SIGNED = (*_EFFECTS[:ACTIONS], "mood", "opposition")
_PERCENTAGES = ("killed", "hurt", "spoilt")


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


class Tables:
    """A checked document. Whatever is wrong with it raises `BadInput`, naming the place."""

    def __init__(self, document: object) -> None:
        parts = ("actions", "discoveries", "skills", "lines", "words")
        top = _keyed(document, "the tables", parts)
        self.book = Book()
        self.rows: list[Words] = []
        self.skills: list[Words] = []
        actions = _keyed(top["actions"], "actions", [word(action) for action in Action])
        for action in Action:
            self._read_action(action, actions[word(action)])
        self._read_rows(top["discoveries"], "discoveries", self.book.finds, 1, "name")
        if len(top["discoveries"]) > MOST_FINDS:
            raise BadInput(f"discoveries: the wilderness has room for {MOST_FINDS} rows")
        for number, skill in enumerate(_listed(top["skills"], "skills", MOST_SKILLS), 1):
            self._read_skill(skill, f"skills, row {number}")
        self.lines = _texts(top["lines"], "lines", [event.name.lower() for event in Event][1:])
        self.words = _texts(top["words"], "words", _LISTS)
        self.book.name_counts = [len(self.words[name]) for name in _LISTS[:3]]

    def _read_action(self, action: Action, given: object) -> None:
        place, task = f"actions.{word(action)}", self.book.tasks[action]
        checked = ["ability", "difficulty", "risk", *map(word, Degree)]
        table = _keyed(given, place, ["reckonings", *checked * (action != Action.OPPOSITION)])
        if action != Action.OPPOSITION:
            task.ability = _one_of(table["ability"], place, "ability", ABILITIES)
            task.difficulty = _number(table, "difficulty", place, 1, 40)
            task.risk = _number(table, "risk", place, 1, 20)
            for degree in Degree:
                name = word(degree)
                self._read_rows(table[name], f"{place}.{name}", task.outcomes[degree], 1)
        self._read_rows(table["reckonings"], f"{place}.reckonings", task.reckonings, 2, "inside")

    def _read_rows(
        self, given: object, table: str, index: list[int], lowest: int, extra: str = ""
    ) -> None:
        """Fill `index`, which gives the row for each roll from `lowest` to its end."""
        covered: dict[int, int] = {}
        for number, each in enumerate(_listed(given, table, TOP_ROLL), 1):
            place = f"{table}, row {number}"
            needed = ["roll", "line", *["name"] * (extra == "name")]
            row = _keyed(each, place, needed, [*_EFFECTS, *["inside"] * (extra == "inside")])
            if len(self.rows) == MOST_ROWS:
                raise BadInput(f"{place}: the tables hold at most {MOST_ROWS} rows in all")
            for roll in _rolls(row["roll"], place, lowest, len(index) - 1):
                if roll in covered:
                    raise BadInput(f"{place}: a roll of {roll} overlaps row {covered[roll]}")
                covered[roll], index[roll] = number, len(self.rows)
            if not isinstance(inside := row.get("inside", False), bool):
                raise BadInput(f"{place}: inside should be true or false")
            self.book.rows[len(self.rows)] = Row(effects=_effects(row, place), inside=inside)
            name = _text(row["name"], f"{place}, name") if "name" in row else ""
            self.rows.append(Words(table, _lines(row["line"], f"{place}, line"), name))
        if gap := [roll for roll in range(lowest, len(index)) if roll not in covered]:
            raise BadInput(
                f"{table}: there is a gap, with no row for a roll of {gap[0]}. "
                f"The rolls run from {lowest} to {len(index) - 1}"
            )

    def _read_skill(self, given: object, place: str) -> None:
        needed = ("name", "tree", "level", "cost", "turns", "line")
        row = _keyed(given, place, needed, ["needs", *_EFFECTS[:LASTING]])
        earlier = [skill.name.lower() for skill in self.skills]
        name = _text(row["name"], f"{place}, name")
        if name.lower() in earlier:
            raise BadInput(f"{place}: there is already a skill called {shorten(name)!r}")
        skill = self.book.skills[len(self.skills)]
        skill.tree = _one_of(row["tree"], place, "tree", TREES)
        skill.level = _number(row, "level", place, 0, TOP_RATING)
        skill.cost = _number(row, "cost", place, 0, 99)
        skill.turns = _number(row, "turns", place, 1, 30)
        skill.perks = _effects(row, place)[:LASTING]
        if "needs" in row:
            skill.needs = _one_of(row["needs"], place, "earlier skill", earlier)
        self.skills.append(Words(TREES[skill.tree], _lines(row["line"], f"{place}, line"), name))
        self.book.skill_count = len(self.skills)


def _keyed(given: object, place: str, needed: Any, optional: Any = ()) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise BadInput(f"{place} should hold names and values, not {shorten(repr(given))}")
    for key in given:
        if key not in needed and key not in optional:
            problem = unknown("effect" if optional else "key", key, [*needed, *optional])
            raise BadInput(f"{place}: {str(problem).removesuffix('.')}")
    for key in needed:
        if key not in given:
            raise BadInput(f"{place}: {key!r} is missing")
    return given


def _listed(given: object, place: str, most: int) -> list[Any]:
    if not isinstance(given, list) or not 1 <= len(given) <= most:
        raise BadInput(f"{place} should be a list of 1 to {most} entries")
    return given


def _text(given: object, place: str) -> str:
    if not isinstance(given, str) or not 0 < len(given.strip()) <= LONGEST_TEXT:
        raise BadInput(f"{place} should be text of 1 to {LONGEST_TEXT} characters")
    return " ".join(given.split())


def _lines(given: object, place: str) -> tuple[str, ...]:
    listed = _listed(given, place, MOST_WORDS) if isinstance(given, list) else [given]
    return tuple(_text(text, place) for text in listed)


def _texts(given: object, place: str, keys: Any) -> dict[str, tuple[str, ...]]:
    lists = _keyed(given, place, keys)
    return {key: _lines(lists[key], f"{place}.{key}") for key in keys}


def _one_of(given: object, place: str, what: str, choices: Any) -> int:
    if (tidy := str(given).strip().lower()) not in choices:
        raise BadInput(f"{place}: {str(unknown(what, given, choices)).removesuffix('.')}")
    return list(choices).index(tidy)


def _number(row: Mapping[str, Any], key: str, place: str, low: int, high: int) -> int:
    value = row.get(key, 0)
    if type(value) is not int or not low <= value <= high:
        raise BadInput(
            f"{place}: {key} should be a whole number from {low} to {high}, "
            f"not {shorten(repr(value))}"
        )
    return value


def _effects(row: Mapping[str, Any], place: str) -> list[int]:
    highest = dict.fromkeys(_PERCENTAGES, 100) | {"nosh": 999, "litters": 300, "store": 999}
    highest |= {"finds": 3, "ogre": 1}
    return [
        _number(row, name, place, -20 if name in _SIGNED else 0, highest.get(name, 20))
        for name in _EFFECTS
    ]


def _rolls(given: object, place: str, low: int, high: int) -> range:
    found = re.fullmatch(r"\s*(\d{1,3})\s*(?:(\+)|[-–—]\s*(\d{1,3}))?\s*", str(given))
    first = int(found[1]) if found else 0
    last = high if found and found[2] else int(found[3] or first) if found else 0
    if not low <= first <= last <= high:
        raise BadInput(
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
    except BadInput as error:
        raise BadInput(f"{path}, {error}" + "." * (not str(error).endswith("?"))) from None
    return tables


def copy_tables(path: PathLike, *, overwrite: bool = False) -> Path:
    """Write the game's own tables, with their comments, to a new file for you to edit."""
    return save(path, read_text(SHIPPED), never, overwrite)
