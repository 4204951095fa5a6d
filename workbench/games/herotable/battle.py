"""A battle as data: its bands, where they stand, and the ground."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

import pydantic

from workbench import BadInput
from workbench.parts.files import shorten, unknown, validated

SIZE = 8
MOST_PER_SIDE = 6
SIDES = ("attacker", "defender")
TRAITS = ("bows", "cavalry", "ninja", "no skirmish")
FEATS = ("volley", "shield wall", "rally")
GROUND = {".": "open", "~": "rough", "w": "woods", "h": "high"}
OPEN_FIELD = (". " * (SIZE - 1) + ".\n") * SIZE
STOCK: dict[str, dict[str, Any]] = {
    "footmen": {"rank": "d20", "strength": 8, "skill": 4, "defense": 3, "feats": ["shield wall"]},
    "archers": {
        "rank": "d6",
        "strength": 5,
        "skill": 2,
        "defense": 1,
        "traits": ["bows"],
        "feats": ["volley"],
    },
    "knights": {
        "rank": "d20",
        "strength": 9,
        "skill": 3,
        "defense": 5,
        "traits": ["cavalry"],
        "feats": ["rally"],
    },
    "ninjas": {"rank": "d20", "strength": 5, "skill": 8, "defense": 1, "traits": ["ninja"]},
    "mob": {"rank": "d6", "strength": 12, "skill": 2, "defense": 0},
}
_NOTHING = ("", "-", "–", "—", "none", "n/a")

Score = Annotated[int, pydantic.Field(ge=0, le=30)]


def square_of(name: str) -> tuple[int, int]:
    return "abcdefgh".index(name[0]), int(name[1]) - 1


def rank_dice(rank: str) -> list[int]:
    """The sides of each Rank die: "d20" is [20], "2d6" is [6, 6] and "d8+d6" is [8, 6]."""
    parts = [re.fullmatch(r"([12]?)d(\d{1,3})", part) for part in rank.split("+")]
    sides = [int(part[2]) for part in parts if part for _ in range(int(part[1] or 1))]
    if not all(parts) or len(sides) > 2 or not all(2 <= each <= 100 for each in sides):
        raise ValueError(f"{shorten(rank)!r} is not a Rank; write one die or two, as d20 or 2d6")
    return sides


class Heroband(pydantic.BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    """One row of a roster."""

    name: Annotated[str, pydantic.Field(min_length=1, max_length=40, coerce_numbers_to_str=True)]
    side: str = "attacker"
    rank: str
    strength: Score
    skill: Score
    defense: Score
    traits: tuple[str, ...] = ()
    feats: tuple[str, ...] = ()
    casualties: Score = 0
    square: str = ""
    """Empty if its player places it."""
    arrives: Annotated[int, pydantic.Field(ge=1, le=100)] = 1
    """The command phase in which it comes on."""

    @pydantic.field_validator("name")
    @classmethod
    def _one_line(cls, name: str) -> str:
        return " ".join(name.split())

    @pydantic.field_validator("side")
    @classmethod
    def _known_side(cls, side: str) -> str:
        return _word(side.lower().removesuffix("s"), "side", SIDES)

    @pydantic.field_validator("rank")
    @classmethod
    def _tidy_rank(cls, rank: str) -> str:
        first, *second = rank_dice("".join(rank.lower().split()))
        return f"2d{first}" if second == [first] else "+".join(f"d{n}" for n in (first, *second))

    @pydantic.field_validator("traits", "feats", mode="before")
    @classmethod
    def _known_words(cls, given: Any, about: pydantic.ValidationInfo) -> Any:
        listed = re.split(r"[,;/|+&\n]", given) if isinstance(given, str) else given
        if not isinstance(listed, Sequence):
            return given
        kind, known = ("trait", TRAITS) if about.field_name == "traits" else ("feat", FEATS)
        words = [str(word).strip().lower() for word in listed]
        return tuple(dict.fromkeys(_word(w, kind, known) for w in words if w not in _NOTHING))

    @pydantic.field_validator("square")
    @classmethod
    def _on_the_board(cls, square: str) -> str:
        if square.lower() in _NOTHING:
            return ""
        if not re.fullmatch("[a-h][1-8]", square.lower()):
            raise ValueError(f"{shorten(square)!r} is off the board, which runs from a1 to h8")
        return square.lower()


def _word(given: str, kind: str, known: Sequence[str]) -> str:
    word = " ".join(re.split(r"[\s_-]+", given))
    if word not in known:
        raise unknown(kind, given, known)
    return word


def checked_bands(rows: Sequence[tuple[str, Mapping[str, Any]]]) -> tuple[Heroband, ...]:
    """Each row comes with the place that a message about it should name."""
    bands: list[Heroband] = []
    for place, row in rows:
        band = validated(Heroband, row, place, key="column")
        allies = [other.name for other in bands if other.side == band.side]
        if len(allies) == MOST_PER_SIDE:
            raise BadInput(f"{place}, column side: a side has at most {MOST_PER_SIDE} bands.")
        if band.name.lower() in map(str.lower, allies):
            raise BadInput(f"{place}, column name: the {band.side} has two {band.name!r}.")
        bands.append(band)
    return tuple(bands)


def numbered(bands: Any, source: str = "") -> list[tuple[str, Any]]:
    if not isinstance(bands, list | tuple):
        raise BadInput(f"{source}'bands' should be a list of bands.")
    return [(f"{source}band {number}", band) for number, band in enumerate(bands, 1)]


class Battle(pydantic.BaseModel, frozen=True, extra="forbid"):
    name: Annotated[str, pydantic.Field(max_length=80)] = "Battle"
    terrain: str = OPEN_FIELD
    """Eight rows, the eighth rank first."""
    bands: tuple[Heroband, ...]

    @pydantic.field_validator("bands", mode="before")
    @classmethod
    def _each_band(cls, bands: Any) -> tuple[Heroband, ...]:
        return checked_bands(numbered(bands))

    @pydantic.field_validator("terrain")
    @classmethod
    def _tidy_terrain(cls, text: str) -> str:
        rows = ["".join(line.lower().split()) for line in text.splitlines() if line.strip()]
        for number, row in enumerate(rows, 1):
            if len(row) != SIZE or set(row) - set(GROUND):
                raise ValueError(f"row {number} should be {SIZE} of {' '.join(GROUND)}")
        if len(rows) != SIZE:
            raise ValueError(f"it has {len(rows)} rows, and the board has {SIZE}")
        return "".join(" ".join(row) + "\n" for row in rows)

    @pydantic.model_validator(mode="after")
    def _two_sides(self) -> Self:
        for side in SIDES:
            if not any(band.side == side and band.arrives == 1 for band in self.bands):
                raise ValueError(f"the {side} needs a band that is there from the start")
        return self

    def name_of(self, index: int) -> str:
        """A band's name, with its side if the other side has a band of the same name."""
        band = self.bands[index]
        namesakes = sum(other.name.lower() == band.name.lower() for other in self.bands)
        return f"{band.side.title()}'s {band.name}" if namesakes > 1 else band.name

    def ground(self, x: int, y: int) -> str:
        return GROUND[self.terrain.splitlines()[SIZE - 1 - y][2 * x]]


def stock_band(kind: str, side: str = "attacker", **changes: Any) -> Heroband:
    if (kind := kind.strip().lower()) not in STOCK:
        raise unknown("stock band", kind, STOCK)
    row = {"name": kind.title(), "side": side, **STOCK[kind], **changes}
    return checked_bands([(kind.title(), row)])[0]
