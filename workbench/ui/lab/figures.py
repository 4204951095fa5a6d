"""The lab's figures: a status line, live charts, heat maps and a table."""

import time
from collections.abc import Callable

import htpy as h
import ipywidgets
from markupsafe import Markup

from workbench.study.compare import Comparison
from workbench.study.results.results import Results
from workbench.study.text import count_of
from workbench.ui.charts.widget import Charts
from workbench.ui.kit.markup import box, folded, words
from workbench.ui.kit.surface import Surface
from workbench.ui.lab.measuring import Reading
from workbench.ui.lab.verdict import disagreement, players_text, verdict_html
from workbench.ui.pages import summaries
from workbench.ui.study_view import PLAY_PER_REDRAW


class LabFigures:
    def __init__(self, on_pick: Callable[[Results, int], None]) -> None:
        self.status, self.details = Surface(), Surface()
        self.echo = Surface().add_class("wb-echo")
        """The verdict again, to stand under an editor that is far from the charts."""
        self.charts = Charts(on_pick)
        self._maps, self._maps_due = Markup(), 0.0
        self._figures = ipywidgets.VBox([self.charts, self.details])
        self.widget = ipywidgets.VBox([self.status, self._figures])
        self.widget.add_class("wb-lab-figures")

    def wait(self) -> None:
        """Fade the figures, which belong to the rules as they were."""
        self._maps_due = 0.0
        self._figures.add_class("wb-stale")
        self._tell("waiting", "Measuring…", 0, words("wb-muted", "Measuring…"))

    def fail(self, message: str) -> None:
        self.charts.show(())
        self.details.html = ""
        self._figures.add_class("wb-stale")
        self._tell("failed", "No figures", 0, words("wb-error", message))

    def show(self, reading: Reading) -> None:
        if reading.error:
            self.fail(reading.error)
            return
        series, question = reading.series, reading.question
        unchanged = question.against == question.against.base
        names = ["these rules", "unchanged rules" if unchanged else question.against.name]
        if series:
            self.charts.show(series)
            self.details.html = _table(series, names) + self._game_charts(reading, names)
            self._figures.remove_class("wb-stale")
            self._figures.send_state("_dom_classes")  # a page that was loading may have missed it
        phase = "done" if reading.done else "figures" if series else "waiting"
        answer = verdict_html(reading) + words("wb-muted", _warning(reading))
        if reading.done and series:
            shown = series[0] if len(series) == 1 else Comparison(series[1], series[0])
            answer += summaries.notes_html(shown.notes)
        progress, legend = reading.played / question.games, summaries.legend(names[: len(series)])
        self._tell(phase, _progress_text(reading), progress, answer, legend)

    def _game_charts(self, reading: Reading, names: list[str]) -> Markup:
        """The game's own charts. While games come in, slow ones are redrawn less often."""
        began = time.monotonic()
        if reading.done or began >= self._maps_due:
            self._maps = summaries.maps_html(reading.series, names)
            self._maps_due = began + PLAY_PER_REDRAW * (time.monotonic() - began)
        return self._maps

    def _tell(self, phase: str, text: str, progress: float, answer: str, legend: str = "") -> None:
        bar = h.span(".wb-track")[h.i(style=f"width:{progress:.0%}")]
        line = box("wb-row", h.div(role="status")[words("wb-status", text)], legend)
        self.echo.html = box("wb-answer", answer)
        self.status.html = h.div(".wb-progress", data_phase=phase)[line, bar, self.echo.html]


def _warning(reading: Reading) -> str:
    """Whether the quick bot, which played first, gave any verdict the other way."""
    if not reading.done or len(reading.series) < 2 or len(reading.first) < 2:
        return ""
    if reading.question.unadapted:  # the same bots, before they had learned the change
        return ""
    quick = Comparison(reading.first[1], reading.first[0])
    return disagreement(Comparison(reading.series[1], reading.series[0], quick))


def _progress_text(reading: Reading) -> str:
    parts = []
    if reading.series:
        shown = reading.series[0]
        games = f"{count_of(shown.games, 'game')} by {players_text(reading)}"
        parts.append(f"First figures: {games}." if reading.is_quick else f"{games}.")
    if reading.activity:
        parts.append(f"{reading.activity.capitalize()}…")
    elif not reading.done:
        question = reading.question
        bots = ", ".join(dict.fromkeys(question.bots))
        parts.append(f"Playing {bots}: {reading.played:,} of {question.games:,}…")
    return " ".join(reversed(parts))  # a narrow line is cut short, and must say what is awaited


def _table(series: tuple[Results, ...], names: list[str]) -> Markup:
    if len(series) == 1:
        table = summaries.results_table(series[0])
    else:
        table = summaries.comparison_table(Comparison(series[1], series[0]), names[::-1])
    return box("", folded("Every figure", table, words("wb-muted", str(series[0].about))))
