"""The Bokeh charts of a simulation: wins, endings, any scores, length, and the games."""

from typing import Any

from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, FixedTicker, NumeralTickFormatter, TapTool

from workbench.ui.charts.axes import INK, add_tips, new_figure, with_rows
from workbench.ui.charts.data import Axes, Columns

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
        *_score_charts(axes, source, height),
        _in_whole_numbers(
            _histogram("How long games last", length, source["lengths"], height + 40)
        ),
        _in_whole_numbers(_games(length, endings, source["games"], height + 40, clickable)),
    ]


def _score_charts(axes: Axes, source: dict[str, ColumnDataSource], height: int) -> list[Any]:
    if axes.best_score is None:
        return []
    rows = list(axes.score_rows)
    spread = ("How close games are", "Winning margin") if axes.teams > 1 else ("Scores", "Score")
    charts = [
        _means(f"Who scores ({axes.best_score} is best)", "score", rows, source["scores"], height),
        _histogram(*spread, source["spread"], height),
    ]
    if axes.teams > 2:  # between two, these would only repeat the scores and the wins
        charts.append(_means("Lead over the best rival", "margin", rows, source["margins"], height))
        charts.append(_means("Places", "place", rows, source["places"], height))
    return charts


def _means(title: str, what: str, rows: list[str], source: ColumnDataSource, height: int) -> Any:
    chart = with_rows(title, f"Mean {what}, with 95% interval", rows, height)
    chart.x_range.range_padding = 0.3  # room for the numbers
    return _with_bars(chart, source)


def _shares(title: str, rows: list[str], source: ColumnDataSource, height: int) -> Any:
    chart = with_rows(title, "Share of games, with 95% interval", rows, height, x_range=(0, 1.16))
    chart.xaxis.ticker = FixedTicker(ticks=[0, 0.25, 0.5, 0.75, 1])
    chart.xgrid.ticker = chart.xaxis[0].ticker
    chart.xaxis.formatter = NumeralTickFormatter(format="0%")
    return _with_bars(chart, source)


def _with_bars(chart: Any, source: ColumnDataSource) -> Any:
    add_tips(chart, chart.hbar(y="row", right="value", height="height", source=source, **_LOOK))
    chart.segment("low", "row", "high", "row", source=source, line_color=INK, name="ink")
    chart.text(
        "text_at",
        "row",
        "text",
        source=source,
        x_offset=4,
        text_baseline="middle",
        text_font=value("system-ui"),
        text_font_size="11px",
        text_color=INK,
        name="ink",
    )
    return chart


def _in_whole_numbers(chart: Any) -> Any:
    chart.xaxis[0].ticker.min_interval = 1
    return chart


def _histogram(title: str, x_label: str, source: ColumnDataSource, height: int) -> Any:
    chart = new_figure(title, x_label, height, y_axis_label="Share of games")
    chart.y_range.start = 0
    chart.yaxis.formatter = NumeralTickFormatter(format="0%")
    chart.xgrid.grid_line_color = None
    bars = chart.quad(left="left", right="right", bottom=0, top="share", source=source, **_LOOK)
    add_tips(chart, bars)
    return chart


def _games(
    x_label: str, endings: list[str], source: ColumnDataSource, height: int, clickable: bool
) -> Any:
    title = "Games: click one to replay it" if clickable else "Games, marked by winner"
    chart = with_rows(title, x_label, endings, height)
    look = {name: _LOOK[name] for name in ("fill_color", "fill_alpha", "line_color")}
    dots = chart.scatter("length", "row", marker="marker", size=7, source=source, **look)
    add_tips(chart, dots)
    if clickable:
        chart.add_tools(TapTool(renderers=[dots], mode="replace"))
    return chart
