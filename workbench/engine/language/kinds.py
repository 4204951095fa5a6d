"""The kinds of move that a game's moves and questions make, and what each move is called."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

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
    records: Callable[..., dict[str, Any]] | None = None
    """From the state, the rules and a move's numbers, its parts that are records, by label."""

    @property
    def has_secret_part(self) -> bool:
        return any(part.is_secret for part in self.parts)

    def words(
        self,
        move: Move,
        seats: Sequence[str],
        cards: Sequence[str],
        *,
        hiding: bool = False,
        called: Mapping[str, str] | None = None,
    ) -> str:
        """The move's name; or with `hiding`, what the other seats are told."""
        pairs = zip(self.parts, move[1:], strict=False)
        words = [
            "?" if hiding and part.is_secret else part.word(n, seats, cards) for part, n in pairs
        ]
        for label, word in (called or {}).items():
            words[self.labels.index(label)] = word
        if self.wording:
            return self.wording.format(**dict(zip(self.labels, words, strict=True)))
        return " ".join([self.name.replace("_", " "), *words])

    def name_in(self, s: Any, rules: Any, move: Move, *names: Sequence[str]) -> str:
        """As `words`, where a record that has a method `called` names itself."""
        records = self.records(s, rules, *move[1:]).items() if self.records else ()
        called = {k: str(each.called(s, rules)) for k, each in records if hasattr(each, "called")}
        return self.words(move, *names, called=called)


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
