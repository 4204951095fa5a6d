"""A sign for every long wait that has no progress bar, from where the waiting thread is."""

import contextvars
import sys
import threading
import time
import traceback
from collections.abc import Callable

QUIET_SECONDS, POLL_SECONDS = 1.0, 0.25
ACTIVITIES = {
    "bots.compiling": "Compiling the rules, which is done only once",
    "study.check": "Checking the game",
    "scenario.runner": "Running the scenario",
    "bots.learning.trainer": "Training the bots",
    "study.solving": "Solving the game",
    "ui.manual": "Building the manual",
    "ui.pages.pdf": "Making the PDF",
    "ui.pages.printing": "Laying out the pages",
    "ui.cards": "Laying out the cards",
    "ui.lab": "Opening the lab",
    "ui.board": "Setting up the board",
    "study.classroom": "Reading the games",
    "study.logs": "Reading the games",
    "study.running": "Playing games",
    "ui": "Drawing",
    "study": "Working out the figures",
    "engine": "Running the rules",
}
"""By a module or folder of Workbench. The first that the thread is in gives the words."""
LOADING = "Loading Workbench"

bar_drawn_at = 0.0
"""When a progress bar last said what is happening."""


def activity_of(thread: int) -> str:
    """Empty while it runs other code than ours."""
    frames = traceback.walk_stack(top) if (top := sys._current_frames().get(thread)) else ()
    modules = {f"{frame.f_globals.get('__name__')}." for frame, _ in frames}
    ours = [name.removeprefix("workbench.") for name in modules if name.startswith("workbench.")]
    for part, words in ACTIVITIES.items():
        if any(name.startswith(f"{part}.") for name in ours):
            is_loading = "importlib._bootstrap." in modules and part != "bots.compiling"
            return LOADING if is_loading else words
    return LOADING if ours and "importlib._bootstrap." in modules else ""


class Sign:
    """Watches the thread that makes it. `show` gets an activity and its seconds; "" to clear."""

    def __init__(self, show: Callable[[str, float], None]) -> None:
        self._show, self._watched = show, threading.get_ident()
        self._over = threading.Event()
        context = contextvars.copy_context()  # it tells a kernel which cell an output belongs to
        self._thread = threading.Thread(target=context.run, args=[self._watch], daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._over.set()
        self._thread.join()

    def _watch(self) -> None:
        began, is_shown = time.monotonic(), False
        while not self._over.wait(POLL_SECONDS):
            activity, now = activity_of(self._watched), time.monotonic()
            began = began if activity else now
            is_due = now - max(began, bar_drawn_at) >= QUIET_SECONDS
            if is_due or is_shown:
                self._show(activity * is_due, now - began)
            is_shown = is_due
        if is_shown:
            self._show("", 0)


def in_terminal() -> Sign:
    """One line for each activity."""
    said = {""}

    def show(activity: str, _seconds: float) -> None:
        if activity not in said:
            from tqdm import tqdm

            said.add(activity)
            tqdm.write(f"{activity}…", file=sys.stderr)  # above any bar

    return Sign(show)
