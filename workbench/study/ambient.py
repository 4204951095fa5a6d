"""What a scenario run arranges for every simulation in its kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.study.results import Results

workers: int | None = None
"""The threads of a run that names no number."""

listeners: list[Callable[[Results], None]] = []
"""Each is told of the results of every `simulate` and `compare`."""


def announce(results: Results) -> Results:
    for listener in listeners:
        listener(results)
    return results
