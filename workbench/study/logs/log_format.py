"""A game's log format, and the games that were read with it."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.results.results import Results
from workbench.study.text import count_of

if TYPE_CHECKING:
    import pandas as pd

REJECTIONS_SHOWN = 10


class Unreadable(BadInput):
    """A document that is not a log at all, as against a log of a game that broke the rules."""


class Accepted(Protocol):
    """A finished game: a `Match`, or a format's own smaller stand-in for one."""

    @property
    def ending(self) -> str | None: ...

    def copy(self) -> Match: ...

    def to_dict(self) -> dict[str, Any]: ...


class Rejection(NamedTuple):
    game: str
    """Its file, and its line there."""
    reason: str


@dataclass(frozen=True, repr=False)
class Imported:
    """The games in some logs. The accepted ones are numbered from 0."""

    game: Game
    _played: Sequence[tuple[str, Any]]
    """Where each accepted game was found, and the game."""
    rejected: tuple[Rejection, ...]
    endings: dict[str, int]
    """How many of the accepted games ended each way, by the rules."""
    _unreadable: int = 0

    bot = ""
    """A subclass with a method `beside(bot)` names the bot that the command's report uses."""

    @property
    def accepted(self) -> int:
        return sum(self.endings.values())

    @property
    def games(self) -> int:
        return self.accepted + len(self.rejected)

    @property
    def table(self) -> pd.DataFrame:
        """One row an accepted game: its source and its ending."""
        import pandas as pd

        rows = [(place, played.ending) for place, played in self._played]
        return pd.DataFrame(rows, columns=["source", "ending"]).rename_axis("game")

    def replay(self, index: int) -> Match:
        """An accepted game. A notebook shows it on the board."""
        if not 0 <= operator.index(index) < self.accepted:
            raise BadInput(f"There is no game {index}: {self.accepted:,} were accepted, from 0.")
        played: Accepted = self._played[index][1]
        return played.copy()

    def halves(self) -> tuple[Self, Self]:
        """The accepted games with even numbers, and those with odd: one to fit, one to test."""
        return self._only(self._played[::2]), self._only(self._played[1::2])

    def _only(self, played: Sequence[tuple[str, Any]]) -> Self:
        return type(self)(self.game, played, (), count_endings(self.game, (g for _, g in played)))

    def to_dict(self) -> dict[str, Any]:
        """What `workbench import --json` prints."""
        return {
            "games": self.games,
            "accepted": self.accepted,
            "rejected": [rejection._asdict() for rejection in self.rejected],
            "endings": dict(self.endings),
        }

    def _summary(self, rejections: int) -> str:
        counts = f"{self.accepted:,} accepted, {len(self.rejected):,} rejected"
        endings = ", ".join(f"{name} {count:,}" for name, count in self.endings.items())
        lines = [f"{count_of(self.games, 'game')}: {counts}.", f"Endings: {endings}."]
        lines += [f"Rejected {game}. {reason}" for game, reason in self.rejected[:rejections]]
        if len(self.rejected) > rejections:
            lines.append(f"`.rejected` has {len(self.rejected) - rejections:,} more.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self._summary(REJECTIONS_SHOWN)


def count_endings(game: Game, played: Iterable[Accepted]) -> dict[str, int]:
    return dict.fromkeys(game.endings, 0) | Counter(str(each.ending) for each in played)


class LogFormat(ABC):
    """How one game's matches are read from JSON documents, and written as them."""

    imported = Imported
    """What `wb.import_games` returns. A subclass may add figures of the game's own."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def read(self, document: Any) -> Accepted:
        """The finished match that a document records. Raise `wb.BadInput` to reject it."""

    @abstractmethod
    def write(self, match: Match) -> dict[str, Any]:
        """A finished match as a document."""

    def write_results(self, results: Results) -> Iterator[dict[str, Any]]:
        """The document of each game in some results."""
        return (self.write(results.replay(index)) for index in range(results.games))
