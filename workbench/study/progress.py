"""Waiting for runs in the foreground: a progress bar, and Ctrl-C that keeps the games so far."""

from __future__ import annotations

import os
import sys
from typing import Self

from workbench.study.run import Run

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.7
GRACE_SECONDS = 3.0


class Progress:
    """One bar on stderr, or in the notebook, over any number of runs."""

    def __init__(self, label: str, total: int, shown: bool) -> None:
        from tqdm.auto import tqdm

        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self.interrupted = False
        self._label = label
        self._bar = tqdm(
            desc=label,
            total=total,
            unit=" games",
            leave=False,
            delay=QUIET_SECONDS,
            miniters=0,
            mininterval=POLL_SECONDS if watched else 5.0,
            disable=not shown or os.environ.get("WORKBENCH_REPORT") == "1",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def follow(self, run: Run) -> None:
        """Start a run and see it to its end, or to an interrupt. Raises the run's error."""
        counted = run.played
        try:
            run.start()
            while not run.wait(POLL_SECONDS):
                doing = " (compiling)" if run.compiling else ""
                self._bar.set_description_str(self._label + doing, refresh=False)
                played = run.played
                self._bar.update(played - counted)
                counted = played
            self._bar.update(run.played - counted)
        except KeyboardInterrupt:
            self.interrupted = True
            run.cancel()
            run.wait(GRACE_SECONDS)
        finally:
            run.cancel()
        if run.error is not None:
            raise run.error
