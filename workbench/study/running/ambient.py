"""What a scenario run, a notebook or the lab arranges for every study that runs in it."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.study.page import Study
    from workbench.study.results.results import Results

workers: int | None = None
"""The threads of a run that names no number."""

scheduler: str | None = None
"""The cluster of a study that names none."""

checkpoint: Path | None = None
"""The checkpoint folder of a study that names none."""

listeners: list[Callable[[Results, int], None]] = []
"""Each is told of the results that a study's figures rest on, and of how many games."""


class Observer:
    """Follows one study as it runs. This one sees nothing and stops nothing."""

    wants_stop = False

    def count(self, games: int, activity: str) -> None:
        """So many games have been played. `activity` is what holds up the next, if anything."""

    def say(self, text: str) -> bool:
        """Pass on a remark, and tell whether anyone will see it."""
        return False

    def show(self, draft: Callable[[], Study]) -> None:
        """The findings so far have changed."""

    def close(self) -> None:
        """The study is over."""


new_observer: Callable[[], Observer] = Observer
"""Makes the observer of a study that shows its progress."""

observer: ContextVar[Observer | None] = ContextVar("observer", default=None)
"""Whoever follows all the studies of this thread."""


def observer_of_study(*, is_shown: bool) -> Observer:
    return observer.get() or (new_observer() if is_shown else Observer())


def announce(results: Results, games: int | None = None) -> Results:
    for listener in listeners:
        listener(results, results.games if games is None else games)
    return results
