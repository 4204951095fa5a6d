"""Telling whoever waits for a study how far it has got, and how long it will take."""

from __future__ import annotations

import os
import sys
import time

from workbench.study.running import waits
from workbench.study.running.ambient import Observer

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.7
LONG_SECONDS = 30
"""A study that will take longer says so before it starts."""


def in_report() -> bool:
    """Whether this kernel is writing a report, where widgets would be blank."""
    return os.environ.get("WORKBENCH_REPORT") == "1"


def say(text: str, observer: Observer) -> None:
    """Make a remark where the study shows, or else on stderr."""
    if not observer.say(text) and not in_report():
        print(text, file=sys.stderr, flush=True)


class Progress:
    """One bar on stderr, or in the notebook, over any number of runs."""

    def __init__(self, label: str, total: int | None, shown: bool, unit: str = "games") -> None:
        from tqdm.auto import tqdm

        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._label, self._counted = label, 0
        self._bar = tqdm(
            desc=label,
            total=total,
            unit=f" {unit}",
            unit_scale=unit != "games",
            leave=False,
            delay=QUIET_SECONDS,
            miniters=0,
            mininterval=POLL_SECONDS if watched else 5.0,
            disable=not shown or in_report(),
        )

    def count(self, games: int, activity: str) -> None:
        self._bar.set_description_str(
            self._label + f" ({activity})" * bool(activity), refresh=False
        )
        self._bar.update(games - self._counted)
        self._counted = games
        if not self._bar.disable:
            waits.bar_drawn_at = time.monotonic()

    def close(self) -> None:
        self._bar.close()


def duration_text(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
