"""Empty Bokeh figures in Workbench's style, which every chart starts from."""

from collections.abc import Sequence
from typing import Any

from bokeh.models import FixedTicker, HoverTool, NoOverlap, PlainText
from bokeh.plotting import figure

from workbench.engine.drawing.palette import THEME

INK, MUTED, SHADE = (THEME[name][0] for name in ("ink", "muted", "shade"))
"""For a light page. static/plot.js recolours the axes, and marks named "ink", for a dark one."""
AXIS_STYLE: dict[str, Any] = {
    "axis_line_color": None,
    "major_tick_line_color": None,
    "minor_tick_line_color": None,
    "major_label_text_font": "system-ui",
    "major_label_text_color": INK,
    "axis_label_text_font": "system-ui",
    "axis_label_text_font_size": "11px",
    "axis_label_text_font_style": "normal",
    "axis_label_text_color": MUTED,
}


def new_figure(title: str, x_label: str, height: int, **options: Any) -> Any:
    chart: Any = figure(
        title=title,
        height=height,
        sizing_mode="stretch_width",
        tools="",
        toolbar_location=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        x_axis_label=PlainText(text=x_label),
        **options,
    )
    chart.title.update(text_font="system-ui", text_font_size="13px", text_color=INK)
    chart.grid.grid_line_color = SHADE
    for axis in chart.axis:
        axis.update(**AXIS_STYLE)
    chart.xaxis.major_label_policy = NoOverlap(min_distance=8)
    return chart


def with_rows(title: str, x_label: str, rows: Sequence[str], height: int, **options: Any) -> Any:
    """A figure whose y axis is a list of labels, with row 0 at the top."""
    chart = new_figure(title, x_label, height, y_range=(len(rows) - 0.5, -0.5), **options)
    label_ticks(chart.yaxis, dict(enumerate(rows)))
    chart.ygrid.grid_line_color = None
    return chart


def label_ticks(axis: Any, labels: dict[Any, str]) -> None:
    axis.ticker = FixedTicker(ticks=list(labels))
    # Bokeh would read a bare string between dollar signs as TeX.
    axis.major_label_overrides = {at: PlainText(text=label) for at, label in labels.items()}


def add_tips(chart: Any, *marks: Any) -> None:
    """Show the column `tip` of the mark under the mouse."""
    tips = '<span style="color:black">@tip</span>'
    chart.add_tools(HoverTool(tooltips=tips, renderers=list(marks), limit=1))
