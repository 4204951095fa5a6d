"""The lab's Studies tab: a form for each study, and what it finds of the lab's rules."""

import threading
from collections.abc import Callable

import htpy as h
import ipywidgets
from markupsafe import Markup

from workbench.engine.errors import WorkbenchError
from workbench.study.page import Study
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.text import count_of
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, error_text, words
from workbench.ui.kit.paths import is_shared
from workbench.ui.kit.surface import Surface
from workbench.ui.lab.measuring import Question
from workbench.ui.lab.study_forms import FORMS, Call, Entry, call_for
from workbench.ui.lab.verdict import rules_text
from workbench.ui.pages import summaries
from workbench.ui.study_view import LiveObserver, StudyView


class _Watcher(LiveObserver):
    def __init__(self, draw: Callable[[str], None], tell: Callable[[str], None]) -> None:
        super().__init__(draw)
        self._tell = tell

    def count(self, games: int, activity: str) -> None:
        self._tell(f"{activity.capitalize() or count_of(games, 'game') + ' played'}…")


class Studies:
    """The Studies tab. `question` gives the lab's settings, or raises if its rules are faulty."""

    def __init__(self, question: Callable[[], Question]) -> None:
        self.result: Study | Results | None = None
        self._question = question
        self._chosen = next(iter(FORMS))
        self._typed: dict[str, str] = {}
        self._watcher: _Watcher | None = None
        self._python = ""
        self._told = "", "", ""
        self._uses_bots = False
        self._asked: Question | None = None
        """The lab's rules and settings when the study on show began."""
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
        run = markup.button("Run", "run", enabled=not is_running)
        run += markup.button("Stop", "stop", enabled=is_running)
        try:
            entries = [self._entry_html(entry) for entry in form.entries(self._question())]
        except Exception as error:  # noqa: BLE001 - the lab's rules may be half edited
            entries = [words("wb-error", error_text(error))]
        means = [
            Entry("scheduler", "Dask scheduler", hint="tcp://HOST:8786"),
            Entry("checkpoint", "Checkpoint folder", hint="to resume a long run"),
        ]
        long_runs = markup.folded("Long runs", box("wb-row", *map(self._entry_html, means)))
        self.form.html = [
            box("wb-row", *tabs),
            words("wb-muted", form.help),
            box("wb-row", *entries, run),
            "" if is_shared() else long_runs,
        ]
        self._tell(*self._told)

    def _entry_html(self, entry: Entry) -> Markup:
        value = entry.read(self._typed)
        if entry.options is not None:
            field = markup.choice(entry.label, entry.name, entry.options, value)
        else:
            look = {"value": value, "placeholder": entry.hint, "style": f"width:{entry.pixels}px"}
            field = markup.field("text", entry.name, entry.label, **look)
        return markup.labelled(entry.label, field)

    def _receive(self, action: str, value: str, _stamp: str | None) -> None:
        if action == "choose":
            self._chosen = value
        elif action == "stop":
            self.stop()
        elif action != "run":
            self._typed[action] = value
        elif self._watcher is None:
            self._watcher = _Watcher(self.view.draw, lambda text: self._tell("running", text))
            self.result, self._python, self._asked = None, "", None
            self._told = "running", "Starting…", ""
            self.refresh()
            threading.Thread(target=self._run, args=[self._chosen], daemon=True).start()
            return
        self.refresh()

    def _run(self, name: str) -> None:
        ambient.observer.set(self._watcher)
        self.view.draw("")
        outcome = "failed", "No figures", ""
        try:
            self._asked = self._question()
            call = call_for(name, self._asked, self._typed)
            self._python, self._uses_bots = call.python, name not in ("tune", "skill")
            self._tell("running", "Starting…")
            outcome = "done", self._carry_out(call), ""
        except KeyboardInterrupt:
            outcome = "done", "Stopped before it had any findings.", ""
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            self.view.draw("")
            outcome = "failed", "No figures", error_text(error)
        finally:
            self._watcher, self._told = None, outcome
            self.refresh()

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
        self._told = phase, text, error
        change = self._what_has_changed() if phase != "failed" else ""
        (self.view.widget.add_class if change else self.view.widget.remove_class)("wb-outdated")
        if change:
            text = f"Out of date: the lab's {change} have changed since this study began."
        line = h.div(role="status")[words("wb-status", text)]
        rules = f"Of {rules_text(self._asked.game)}." if self._asked else ""
        # The call names `lab.game`, which is no longer what was studied.
        code = h.pre[self._python] if self._python and not change else None
        parts = line, words("wb-error", error), words("wb-muted", rules * (not error)), code
        self.status.html = h.div(data_phase=phase)[parts]

    def _what_has_changed(self) -> str:
        if self._asked is None:
            return ""
        try:
            now = self._question()
        except WorkbenchError:
            return "rules"
        if (now.game, now.against) != (self._asked.game, self._asked.against):
            return "rules"
        return "bots" if self._uses_bots and now.bots != self._asked.bots else ""
