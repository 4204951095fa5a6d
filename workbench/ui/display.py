"""How Workbench's objects show in a notebook. Widgets and Bokeh load only when first needed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from workbench.study.running import ambient, waits
from workbench.study.running.progress import in_report

if TYPE_CHECKING:
    from collections.abc import Sequence

    from workbench.bots.network.bot import LearnedBot
    from workbench.engine.drawing.scene import Scene
    from workbench.engine.game import Game
    from workbench.engine.match import Match
    from workbench.study.compare import Comparison
    from workbench.study.estimate import Estimate
    from workbench.study.page import Chart, Study
    from workbench.study.results.results import Results
    from workbench.study.versions.design import Design

Bundle = dict[str, Any]


def register(shell: Any) -> None:
    """Teach an IPython shell to show games, matches, scenes and results."""
    if not hasattr(shell, "kernel"):
        return  # a terminal shows their text
    for module, name, show in (
        ("engine.game", "Game", show_game),
        ("engine.match", "Match", show_match),
        ("engine.drawing.scene", "Scene", show_scene),
        ("study.estimate", "Estimate", show_estimate),
        ("study.results.results", "Results", show_results),
        ("study.comparing.pair", "Comparison", show_comparison),
        ("study.page", "Study", show_study),
        ("study.versions.design", "Design", show_design),
        ("bots.network.bot", "LearnedBot", show_bot),
        *(("study.page", chart, show_chart) for chart in ("Bars", "Curves", "Grid", "Scatter")),
    ):
        shell.display_formatter.mimebundle_formatter.for_type_by_name(
            f"workbench.{module}", name, show
        )
    ambient.new_observer = _cell_observer
    signs = _CellSigns()
    shell.events.register("pre_run_cell", signs.begin)
    shell.events.register("post_run_cell", signs.end)
    signs.begin()  # for the rest of the cell that imports Workbench


class _CellSigns:
    """Says under the running cell what it is waiting for."""

    def __init__(self) -> None:
        self._sign: waits.Sign | None = None
        self._handle: Any = None
        self._text = ""

    def begin(self, *_: object) -> None:
        self.end()
        self._sign = None if in_report() else waits.Sign(self._show)

    def end(self, *_: object) -> None:
        if self._sign:
            self._sign.close()
        self._sign = self._handle = None

    def _show(self, activity: str, seconds: float) -> None:
        from IPython.display import display

        text, before = activity and f"{activity}… {seconds:.0f} s", self._text
        self._text, bundle = text, {"text/html": text and f'<i role="status">{text}</i>'}
        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=True)
        elif text != before:
            self._handle.update(bundle, raw=True)


def _cell_observer() -> ambient.Observer:
    if in_report():
        return ambient.Observer()
    from workbench.ui.study_view import CellObserver

    return CellObserver(_html)


def show_game(game: Game) -> Bundle:
    from workbench.ui.pages.summaries import game_html

    return _html(game_html(game))


def show_scene(scene: Scene) -> Bundle:
    from workbench.engine.drawing.svg import scene_html

    return _html(scene_html(scene)) | {"text/plain": "<A scene>"}


def show_chart(chart: Chart) -> Bundle:
    from workbench.ui.charts.plots import chart_html

    return _html(chart_html(chart))


def show_estimate(estimate: Estimate) -> Bundle:
    from workbench.ui.pages.summaries import estimate_html

    return _html(estimate_html(estimate))


def show_match(match: Match) -> Bundle:
    from workbench.ui.pages.static_html import match_html

    if in_report():
        return {"text/html": str(match_html(match))}
    from workbench.ui.board.widget import replay_board

    return _view_of(replay_board(match).widget)


def show_results(results: Results) -> Bundle:
    from workbench.ui.pages import summaries

    below = summaries.results_table(results) + summaries.maps_html([results])
    return _with_charts([results], summaries.results_heading(results), below)


def show_comparison(comparison: Comparison) -> Bundle:
    from workbench.ui.pages import summaries

    series, names = (comparison.after, comparison.before), comparison.names[::-1]
    above = summaries.comparison_heading(comparison) + summaries.legend(names)
    below = summaries.comparison_table(comparison, comparison.names)
    return _with_charts(series, above, below + summaries.maps_html(series, names))


def show_study(study: Study) -> Bundle:
    from workbench.ui.pages.study_html import example_inline, study_html

    if in_report() or not any(section.example for section in study._page().sections):
        return _html(study_html(study, example_inline))
    from workbench.ui.study_view import StudyView

    view = StudyView()
    view.show(study)
    return _html(study_html(study)) | _view_of(view.widget)


def show_design(design: Design) -> Bundle:
    from workbench.ui.pages.design_html import design_html

    return _html(design_html(design))


def show_bot(bot: LearnedBot) -> Bundle:
    from workbench.study.learning_curve import LearningCurve

    return show_study(LearningCurve.of(bot))


def _with_charts(series: Sequence[Results], above: str, below: str) -> Bundle:
    from workbench.ui.pages.static_html import charts_html

    if in_report():
        return _html(above + charts_html(series) + below)
    from workbench.ui.explorer import explorer

    return _view_of(explorer(series, above, below))


def _view_of(widget: Any) -> Bundle:
    """Only the widget's view: IPython adds the object's own text, for readers with no kernel."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def _html(body: str) -> Bundle:
    from workbench.ui.kit.assets import style_element
    from workbench.ui.kit.markup import box

    if "<wb-plot" in body and not in_report():
        from workbench.ui.charts.widget import load_bokeh

        load_bokeh()
    return {"text/html": str(style_element() * (not in_report()) + box("wb", body))}
