"""The four Bokeh charts of a simulation: wins, endings, length, and the games themselves."""

from __future__ import annotations

from typing import Any

from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, FixedTicker, HoverTool, NumeralTickFormatter, TapTool
from bokeh.plotting import figure

from workbench.engine.drawing.palette import THEME
from workbench.ui.charts.data import Axes, Columns

_INK, _MUTED, _SHADE = (THEME[name][0] for name in ("ink", "muted", "shade"))
_LOOK: dict[str, Any] = {
    "fill_color": "colour",
    "fill_alpha": "alpha",
    "line_color": "colour",
    "hatch_pattern": "hatch",
    "hatch_color": "colour",
    "hatch_scale": 6,
}


def figures(axes: Axes, data: dict[str, Columns], *, clickable: bool) -> list[Any]:
    """The charts, each drawing from a source that has its name in `data`."""
    source = {name: ColumnDataSource(dict(columns), name=name) for name, columns in data.items()}
    wins, endings = list(axes.win_rows), axes.ending_rows
    height = max(200, 80 + 32 * max(len(wins), len(endings)))
    length = f"Length ({axes.length_unit})"
    return [
        _shares("Who wins", wins, source["wins"], height),
        _shares("How games end", endings, source["endings"], height),
        _lengths(length, source["lengths"], height + 40),
        _games(length, endings, source["games"], height + 40, clickable),
    ]


def _chart(title: str, x_label: str, height: int, **options: Any) -> Any:
    chart: Any = figure(
        title=title,
        height=height,
        sizing_mode="stretch_width",
        tools="",
        toolbar_location=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        x_axis_label=x_label,
        **options,
    )
    chart.title.update(text_font="system-ui", text_font_size="13px", text_color=_INK)
    chart.grid.grid_line_color = _SHADE
    for axis in chart.axis:
        axis.update(
            axis_line_color=None,
            major_tick_line_color=None,
            minor_tick_line_color=None,
            major_label_text_font="system-ui",
            major_label_text_color=_INK,
            axis_label_text_font="system-ui",
            axis_label_text_font_size="11px",
            axis_label_text_font_style="normal",
            axis_label_text_color=_MUTED,
        )
    return chart


def _with_rows(title: str, x_label: str, rows: list[str], height: int, **options: Any) -> Any:
    chart = _chart(title, x_label, height, y_range=(len(rows) - 0.5, -0.5), **options)
    chart.yaxis.ticker = FixedTicker(ticks=list(range(len(rows))))
    chart.yaxis.major_label_overrides = dict(enumerate(rows))
    chart.ygrid.grid_line_color = None
    return chart


def _add_tips(chart: Any, marks: Any) -> None:
    tips = '<span style="color:black">@tip</span>'
    chart.add_tools(HoverTool(tooltips=tips, renderers=[marks], limit=1))


def _shares(title: str, rows: list[str], source: ColumnDataSource, height: int) -> Any:
    chart = _with_rows(title, "Share of games, with 95% interval", rows, height, x_range=(0, 1.16))
    chart.xaxis.ticker = FixedTicker(ticks=[0, 0.25, 0.5, 0.75, 1])
    chart.xgrid.ticker = chart.xaxis[0].ticker
    chart.xaxis.formatter = NumeralTickFormatter(format="0%")
    _add_tips(chart, chart.hbar(y="row", right="value", height="height", source=source, **_LOOK))
    chart.segment("low", "row", "high", "row", source=source, line_color=_INK, name="ink")
    chart.text(
        "high",
        "row",
        "text",
        source=source,
        x_offset=4,
        text_baseline="middle",
        text_font=value("system-ui"),
        text_font_size="11px",
        text_color=_INK,
        name="ink",
    )
    return chart


def _lengths(x_label: str, source: ColumnDataSource, height: int) -> Any:
    chart = _chart("How long games last", x_label, height, y_axis_label="Share of games")
    chart.y_range.start = 0
    chart.yaxis.formatter = NumeralTickFormatter(format="0%")
    chart.xgrid.grid_line_color = None
    bars = chart.quad(left="left", right="right", bottom=0, top="share", source=source, **_LOOK)
    _add_tips(chart, bars)
    return chart


def _games(
    x_label: str, endings: list[str], source: ColumnDataSource, height: int, clickable: bool
) -> Any:
    title = "Games: click one to replay it" if clickable else "Games, marked by winner"
    chart = _with_rows(title, x_label, endings, height)
    look = {name: _LOOK[name] for name in ("fill_color", "fill_alpha", "line_color")}
    dots = chart.scatter("length", "row", marker="marker", size=7, source=source, **look)
    _add_tips(chart, dots)
    if clickable:
        chart.add_tools(TapTool(renderers=[dots], mode="replace"))
    return chart
