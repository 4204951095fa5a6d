"""A screen's work on a thread, of which only the latest matters."""

import threading
from collections.abc import Callable, Sequence
from threading import Event

from workbench.study.running.run import Run
from workbench.ui.kit.markup import error_text

SETTLE_SECONDS = 0.12  # a slider that is still moving starts nothing
REFRESH_SECONDS = 0.3


class Background:
    """Runs the latest job. A job is given an event that says when it is stale."""

    def __init__(self) -> None:
        self._stale = Event()

    def start(self, job: Callable[[Event], object], failed: Callable[[str, Event], None]) -> None:
        self.cancel()
        stale = self._stale = Event()

        def guarded() -> None:
            try:
                if not stale.wait(SETTLE_SECONDS):
                    job(stale)
            except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
                failed(error_text(error), stale)

        threading.Thread(target=guarded, name="workbench-screen", daemon=True).start()

    def cancel(self) -> None:
        self._stale.set()


def wait_for(runs: Sequence[Run]) -> bool:
    """Wait until it is time to draw again. Gives whether all are done, or raises one's error."""
    next((run for run in runs if not run.done), runs[0]).wait(REFRESH_SECONDS)
    done = all(run.done for run in runs)
    for run in runs:
        if run.error is not None:
            raise run.error
    return done
