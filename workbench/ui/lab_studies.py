"""The lab's Studies tab: audit, sweep, rank, tune, skill and precise figures, of its rules."""

from __future__ import annotations

import threading
from collections.abc import Callable
from html import escape

import ipywidgets

from workbench.engine.svg import tag
from workbench.study import ambient
from workbench.study.page import Study
from workbench.study.results import Results
from workbench.study.text import count_of
from workbench.ui import markup, summaries
from workbench.ui.markup import box, error_text, words
from workbench.ui.measuring import Question
from workbench.ui.paths import is_shared
from workbench.ui.study_forms import FORMS, Call, Entry, call_for
from workbench.ui.study_view import LiveOnlooker, StudyView
from workbench.ui.surface import Surface


class _Watcher(LiveOnlooker):
    def __init__(self, draw: Callable[[str], None], tell: Callable[[str], None]) -> None:
        super().__init__(draw)
        self._tell = tell

    def count(self, games: int, compiling: bool) -> None:
        self._tell("Compiling the rules…" if compiling else f"{count_of(games, 'game')} played…")


class Studies:
    """`question` gives the lab's rules and settings, or raises if they cannot be played."""

    def __init__(self, question: Callable[[], Question]) -> None:
        self.result: Study | Results | None = None
        self._question = question
        self._chosen = next(iter(FORMS))
        self._typed: dict[str, str] = {}
        self._watcher: _Watcher | None = None
        self._python = ""
        self.form, self.status, self.view = Surface(self._receive), Surface(), StudyView()
        self.widget = ipywidgets.VBox([self.form, self.status, self.view.widget])
        self.widget.add_class("wb-lab-studies")

    def stop(self) -> None:
        if watcher := self._watcher:
            watcher.wants_stop = True

    def refresh(self) -> None:
        form, is_running = FORMS[self._chosen], self._watcher is not None
        tabs = (
            markup.button(each.title, "choose", name, pressed=name == self._chosen)
            for name, each in FORMS.items()
        )
        run = markup.button(*(("Stop", "stop") if is_running else ("Run", "run")))
        try:
            entries = [self._entry_html(entry) for entry in form.entries(self._question())]
        except Exception as error:  # noqa: BLE001 - the lab's rules may be half edited
            entries = [words("wb-error", error_text(error))]
        means = [
            Entry("scheduler", "Dask scheduler", hint="tcp://HOST:8786"),
            Entry("checkpoint", "Checkpoint folder", hint="to resume a long run"),
        ]
        long_runs = markup.folded("Long runs", box("wb-row", *map(self._entry_html, means)))
        self.form.html = "".join(
            [
                box("wb-row", *tabs),
                words("wb-muted", form.help),
                box("wb-row", *entries, run),
                "" if is_shared() else long_runs,
            ]
        )

    def _entry_html(self, entry: Entry) -> str:
        value = entry.read(self._typed)
        if entry.options is not None:
            field = markup.choice(entry.label, entry.name, entry.options, value)
        else:
            look = {"value": value, "placeholder": entry.hint, "style": f"width:{entry.pixels}px"}
            field = markup.field("text", entry.name, entry.label, **look)
        return markup.labelled(escape(entry.label), field)

    def _receive(self, action: str, value: str, _stamp: str | None) -> None:
        if action == "choose":
            self._chosen = value
        elif action == "stop":
            self.stop()
        elif action != "run":
            self._typed[action] = value
        elif self._watcher is None:
            self._watcher = _Watcher(self.view.draw, lambda text: self._tell("running", text))
            self.refresh()
            threading.Thread(target=self._run, args=[self._chosen], daemon=True).start()
            return
        self.refresh()

    def _run(self, name: str) -> None:
        ambient.onlooker.set(self._watcher)
        self.result, self._python = None, ""
        self.view.draw("")
        outcome = "failed", "No figures", ""
        try:
            call = call_for(name, self._question(), self._typed)
            self._python = call.python
            self._tell("running", "Starting…")
            outcome = "done", self._carry_out(call), ""
        except KeyboardInterrupt:
            outcome = "done", "Stopped before it had any findings.", ""
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            self.view.draw("")
            outcome = "failed", "No figures", error_text(error)
        finally:
            self._watcher = None
            self.refresh()
            self._tell(*outcome)

    def _carry_out(self, call: Call) -> str:
        self.result = result = call.run()
        if isinstance(result, Results):
            self.view.draw(summaries.results_heading(result) + summaries.results_table(result))
            is_complete = result.games == result.requested
        else:
            self.view.show(result)
            is_complete = result.complete
        return "Done." if is_complete else "Stopped. These are the findings so far."

    def _tell(self, phase: str, text: str, error: str = "") -> None:
        line = tag("div", {"role": "status"}, words("wb-status", text))
        code = tag("pre", {}, escape(self._python)) if self._python else ""
        self.status.html = tag("div", {"data-phase": phase}, line + words("wb-error", error) + code)
