"""Live charts: Bokeh figures that are built once, and whose data then streams in."""

from collections.abc import Callable, Sequence
from functools import cache

import anywidget
import traitlets
from bokeh import __version__ as bokeh_version
from bokeh.embed import json_item

from workbench.study.results.results import Results
from workbench.ui.charts.data import Axes, chart_data
from workbench.ui.charts.simulation import figures
from workbench.ui.kit.assets import bokeh_script, static_file, stylesheet

# BokehJS installs itself on `this`. A private one cannot clash with the page's own Bokeh.
_MODULE = f"""const loaded = (globalThis.workbenchBokeh ??= {{}});
if (!loaded["{bokeh_version}"]) (function () {{
{bokeh_script()}
}}).call(loaded["{bokeh_version}"] = {{}});
const BokehJS = loaded["{bokeh_version}"].Bokeh;
{static_file("plot.js")}
{static_file("charts.js")}"""


class Charts(anywidget.AnyWidget):
    """`on_pick` gets the results and the number of a game that was clicked."""

    _esm = _MODULE
    _css = stylesheet()
    figures = traitlets.List[object]().tag(sync=True)
    data = traitlets.Dict().tag(sync=True)

    def __init__(self, on_pick: Callable[[Results, int], None]) -> None:
        super().__init__()
        self._series: Sequence[Results] = ()
        self._axes: object = None
        self._on_pick = on_pick
        self.on_msg(lambda _, sent, __: self._pick(int(sent["series"]), int(sent["game"])))

    def show(self, series: Sequence[Results]) -> None:
        """Draw one set of results, or two. With none, the charts are left empty."""
        self._series = series
        with self.hold_sync():
            if series:
                self._prepare(Axes.of(series))
            self.data = chart_data(series)

    def _prepare(self, axes: Axes) -> None:
        """Build the figures, unless those on screen already have the right axes."""
        if axes != self._axes:
            self._axes = axes
            charts = figures(axes, chart_data(()), clickable=True)
            self.figures = [json_item(chart) for chart in charts]

    def _pick(self, index: int, game: int) -> None:
        series = self._series
        if index < len(series) and game < series[index].games:
            self._on_pick(series[index], game)


@cache
def load_bokeh() -> Charts:
    """Have the notebook's page draw every <wb-plot>, now and after a reload.

    A widget's script runs even if the widget is never shown, and is not saved with the outputs.
    """
    return Charts(lambda *_: None)
