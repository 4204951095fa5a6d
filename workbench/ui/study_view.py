"""A study in a running notebook: filling in while it runs, and with its games a click away."""

import time
from collections.abc import Callable
from typing import Any

import ipywidgets

from workbench.study.page import Page, Study
from workbench.study.running.ambient import Observer
from workbench.ui.explorer import Replays
from workbench.ui.kit.markup import words
from workbench.ui.kit.surface import Surface
from workbench.ui.pages.study_html import example_button, page_html, study_html

REDRAW_SECONDS = 0.5
PLAY_PER_REDRAW = 10
"""A large page is redrawn less often, so that drawing takes at most a tenth of the time."""


class LiveObserver(Observer):
    """Hands `draw` the study's page so far, now and then."""

    def __init__(self, draw: Callable[[str], None]) -> None:
        self._draw, self._remark = draw, ""
        self._due = time.monotonic() + REDRAW_SECONDS

    def say(self, text: str) -> bool:
        self._remark = words("wb-notice", text)
        self._draw(self._remark)
        return True

    def show(self, draft: Callable[[], Study]) -> None:
        began = time.monotonic()
        if began >= self._due:
            self._draw(self._remark + study_html(draft()))
            now = time.monotonic()
            self._due = now + max(REDRAW_SECONDS, PLAY_PER_REDRAW * (now - began))


class CellObserver(LiveObserver):
    """Draws under the running cell, and makes way for the result at the end."""

    def __init__(self, wrap: Callable[[str], dict[str, Any]]) -> None:
        super().__init__(lambda html: self._display(wrap(html)))
        self._handle: Any = None

    def _display(self, bundle: dict[str, Any]) -> None:
        from IPython.display import display

        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)

    def close(self) -> None:
        if self._handle is not None:
            self._display({"text/html": ""})


class StudyView:
    """A page whose buttons open its example games on a board below it."""

    def __init__(self) -> None:
        self.surface = Surface(self._open_example)
        self.replays = Replays()
        self.widget = ipywidgets.VBox([self.surface, self.replays.widget])
        self.widget.add_class("wb-screen")
        self._page: Page | None = None

    def show(self, study: Study) -> None:
        self._page = study._page()
        self.surface.html = page_html(study, self._page, example_button)

    def draw(self, html: str) -> None:
        self._page, self.surface.html = None, html
        self.replays.hide()

    def _open_example(self, _action: str, number: str, _stamp: str | None) -> None:
        if self._page and (example := self._page.sections[int(number)].example):
            caption = example.caption[0].upper() + example.caption[1:]
            self.replays.show(example.replay, caption, example.step)
