"""The kinds of move that a game's moves and questions make, and what each move is called."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.engine.state.moves import Move
from workbench.engine.state.questions import Part

MOST_PARTS = 3


class Kind(NamedTuple):
    name: str
    parts: tuple[Part, ...]
    labels: tuple[str, ...] = ()
    wording: str = ""
    """With a `{label}` for each part."""
    is_wholly_secret: bool = False

    @property
    def has_secret_part(self) -> bool:
        return any(part.is_secret for part in self.parts)

    def words(
        self, move: Move, seats: Sequence[str], cards: Sequence[str], *, hiding: bool = False
    ) -> str:
        """The move's name; or with `hiding`, what the other seats are told."""
        pairs = zip(self.parts, move[1:], strict=False)
        words = [
            "?" if hiding and part.is_secret else part.word(n, seats, cards) for part, n in pairs
        ]
        if self.wording:
            return self.wording.format(**dict(zip(self.labels, words, strict=True)))
        return " ".join([self.name.replace("_", " "), *words])


class Kinds:
    """Numbers each new name after those that the game has already."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.described: dict[int, Kind] = {}

    def number(self, kind: Kind) -> int | None:
        """None if that name is taken by a kind with other parts."""
        if kind.name not in self.names:
            self.names.append(kind.name)
        number = self.names.index(kind.name)
        return number if self.described.setdefault(number, kind).parts == kind.parts else None
