"""The outcomes of games 0, 1, 2... in columns, filled from batches that arrive in any order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from workbench.bots.arena import Batch
    from workbench.study.provenance import Provenance

Column = NDArray[Any]
_TYPES = {"ending": np.int16, "length": np.int32, "moves": np.int32, "signature": np.uint64}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One entry a game in each array; `tallies` are summed over each training's games."""

    winners: Column
    scores: Column
    """A column for each seat; none in a game that has no score."""
    ending: Column
    length: Column
    moves: Column
    signature: Column
    metrics: dict[str, Column]
    tallies: dict[str, Column]
    used: frozenset[str] | None = None
    """The kinds of move that were made and the replaced rules that ran; None if not recorded."""

    def first(self, games: int) -> Outcomes:
        """At most so many games. Tallies cannot be taken apart, so a part of a run has none."""
        if games >= len(self.length):
            return self
        core = {name: getattr(self, name)[:games] for name in ("winners", "scores", *_TYPES)}
        metrics = {name: column[:games] for name, column in self.metrics.items()}
        return Outcomes(**core, metrics=metrics, tallies={}, used=self.used)


class Ledger:
    """Keeps an unbroken run of games from game 0, so that quick games are never over-counted."""

    def __init__(self, about: Provenance, most: int) -> None:
        self.count = 0
        self._most = most
        self._waiting: dict[int, Batch] = {}
        self._core: dict[str, Column] = {name: np.empty(0, kind) for name, kind in _TYPES.items()}
        seats = len(about.seat_names)
        self._core["winners"] = np.empty((0, seats), np.bool_)
        self._core["scores"] = np.empty((0, seats if about.best_score else 0))
        self._metrics: dict[str, Column] = {name: np.empty(0) for name in about.metrics}
        self._tallies: dict[str, Column] = {}
        self._used: frozenset[str] = frozenset()

    def add(self, batch: Batch) -> None:
        """Take a batch. One that comes early waits for the games before it."""
        if batch.count and batch.first >= self.count:
            self._waiting[batch.first] = batch
        while self.count in self._waiting:
            self.append(self._waiting.pop(self.count))

    def append(self, games: Batch | Outcomes) -> None:
        """Take the games that come next."""
        for name in self._core:
            self._core[name] = self._extended(self._core[name], getattr(games, name))
        for name in self._metrics:
            self._metrics[name] = self._extended(self._metrics[name], games.metrics[name])
        for name, tally in games.tallies.items():
            self._tallies[name] = self._tallies.get(name, 0) + tally
        self._used |= games.used or set()
        self.count += len(games.length)

    def outcomes(self) -> Outcomes:
        """The games so far. Later batches never write to these rows, so nothing is copied."""
        return Outcomes(
            **{name: _frozen(column[: self.count]) for name, column in self._core.items()},
            metrics={name: _frozen(column[: self.count]) for name, column in self._metrics.items()},
            tallies={name: _frozen(tally.view()) for name, tally in self._tallies.items()},
            used=self._used,
        )

    def _extended(self, column: Column, rows: Column) -> Column:
        end = self.count + len(rows)
        if end > len(column):
            # Growing by a multiple keeps the total copying linear in the number of games.
            larger = np.empty((min(self._most, 4 * end), *column.shape[1:]), column.dtype)
            larger[: self.count] = column[: self.count]
            column = larger
        column[self.count : end] = rows
        return column


def _frozen(view: Column) -> Column:
    view.flags.writeable = False
    return view
