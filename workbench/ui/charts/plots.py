"""A study's charts as Bokeh figures, each packed into the element that static/plot.js draws."""

import base64
import json
import math
import numbers
import textwrap
import zlib
from collections.abc import Iterable
from itertools import groupby, pairwise, product
from typing import Any

import htpy as h
import pandas as pd
from bokeh.colors import RGB
from bokeh.core.properties import value
from bokeh.embed import json_item
from bokeh.models import (
    ColumnDataSource,
    LinearAxis,
    NoOverlap,
    NumeralTickFormatter,
    PlainText,
)
from bokeh.models.annotations.geometry import BoxAnnotation, Span
from bokeh.palettes import interp_palette
from bokeh.transform import linear_cmap
from markupsafe import Markup

from workbench.engine.drawing.palette import SEAT_COLOURS, seat_mark
from workbench.engine.drawing.svg import table_html
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Chart, Curves, Grid, Scatter, Table, cell_text, value_text
from workbench.study.provenance import score_columns
from workbench.study.results.outcome import Way, seat_ways, ways
from workbench.ui.charts.axes import AXIS_STYLE, INK, add_tips, label_ticks, new_figure, with_rows
from workbench.ui.charts.data import ACCENT, NEUTRAL, way_colour
from workbench.ui.kit.assets import CHART_MARK

MOST_MARKERS = 40
MOST_LABELLED_COLUMNS = 9
_RISING = ("#f4f0fc", "#b9a3ee", "#4a2a94")
_DIVERGING = ("#b3541e", "#f5f3ef", "#4a2a94")
_TEXT = {
    "text_font": value("system-ui"),
    "text_font_size": "11px",
    "text_align": "center",
    "text_baseline": "middle",
}


def chart_html(chart: Chart, subtitle: h.Node = None) -> Markup:
    if isinstance(chart, Table):
        body: h.Node = table_html(list(chart.header), [list(row) for row in chart.rows])
    else:
        body = _plot_element(chart)
    kind = f"wb-plot wb-plot-{type(chart).__name__.lower()}"
    return Markup(h.figure(class_=kind)[h.figcaption[chart.title, subtitle], body])


def _plot_element(chart: Bars | Curves | Grid | Scatter) -> h.Node:
    """The figures are inside as text too, for screen readers and for a page without BokehJS."""
    draw: Any = {Bars: _bars, Curves: _curves, Grid: _grid, Scatter: _scatter}[type(chart)]
    plot, note = draw(chart)
    if not plot.renderers:
        return h.small["No games to show."]
    plot.output_backend = "svg"  # which prints sharply
    packed = base64.b64encode(zlib.compress(json.dumps(json_item(plot)).encode())).decode()
    data = {CHART_MARK: True, "data-bokeh": packed, "data-height": plot.height}
    return [h.Element("wb-plot")(data)[h.pre[chart.text()]], h.small[note]]


def _known(figures: Iterable[Estimate | None]) -> list[Estimate]:
    return [figure for figure in figures if figure is not None and figure.games]


def _span(figures: Iterable[Estimate], *also: float | None) -> tuple[float, float]:
    """The least and greatest of the intervals' finite ends, and of some other numbers."""
    ends = [end for figure in figures for end in (figure.value, figure.low, figure.high)]
    finite = [end for end in (*ends, *also) if end is not None and math.isfinite(end)] or [0.0]
    return min(finite), max(finite)


def _scale(axis: Any, figures: list[Estimate], *also: float | None) -> tuple[float, float]:
    """Fit an axis's labels to these figures, and give its range."""
    in_percent = bool(figures) and all(figure.is_share for figure in figures)
    axis.formatter = NumeralTickFormatter(format="0.[00]%" if in_percent else "0,0.[0000]")
    low, high = _span(figures, *also)
    margin = 0.05 * (high - low or 1)
    return low - margin, high + margin


def _source(rows: Iterable[tuple[Estimate | None, dict[str, Any]]], ends: Any) -> Any:
    """A row for each figure that has games. An endless interval stops at the axis's `ends`."""
    table: Any = pd.DataFrame(
        {"value": e.value, "low": max(e.low, ends[0]), "high": min(e.high, ends[1]), **more}
        for e, more in rows
        if e is not None and e.games
    )
    return ColumnDataSource(table.to_dict("list"))


def _way(figure: Estimate) -> Way | None:
    """The seat or side whose figure this is, which has the same colour in every chart."""
    about = figure.source
    known = [*ways(about), *seat_ways(about)] if about else []
    is_scored = about is not None and figure.key in score_columns(about)
    key = f"won_{figure.key.partition('_')[2]}" if is_scored else figure.key
    return next((way for way in known if way.key == key), None)


def _rule(plot: Any, at: float, dimension: Any, **look: Any) -> None:
    plot.add_layout(Span(location=at, dimension=dimension, line_color=NEUTRAL, **look))


def _bars(chart: Bars) -> tuple[Any, str]:
    labels = [textwrap.fill(label, 28, max_lines=3, placeholder="…") for label in chart.estimates]
    row_height = 46 if any(label.count("\n") > 1 for label in labels) else 34
    plot = with_rows("", "", labels, 34 + row_height * len(labels))
    known = _known(chart.estimates.values())
    ends = _scale(plot.xaxis, known, chart.origin, *(chart.band or ()))
    plot.x_range.start, plot.x_range.end = ends
    rows, texts = [], {}
    for row, (label, figure) in enumerate(chart.estimates.items()):
        text = figure.signed_text if chart.signed else repr(figure)
        text = text if figure.low < figure.high else text.partition(" (")[0]
        texts[row] = text.replace(" (", "\n(") if figure.games else "no games"
        colour = way_colour(way) if (way := _way(figure)) else ACCENT
        rows.append((figure, {"row": row, "colour": colour, "tip": f"{label}: {text}"}))
    plot.add_layout(values := LinearAxis(major_label_text_line_height=1, **AXIS_STYLE), "right")
    label_ticks(values, texts)
    _rule(plot, chart.origin, "height")
    if chart.band:
        look: Any = {"fill_color": SEAT_COLOURS[2], "fill_alpha": 0.2, "line_color": None}
        plot.add_layout(BoxAnnotation(left=chart.band[0], right=chart.band[1], **look))
    if known:
        source = _source(rows, ends)
        bars = plot.hbar("row", 0.55, "value", chart.origin, color="colour", source=source)
        plot.segment("low", "row", "high", "row", color=INK, width=1.5, name="ink", source=source)
        add_tips(plot, bars)
    note = "Lines are 95% intervals." * any(figure.low < figure.high for figure in known)
    return plot, note + " The target is shaded." * bool(chart.band)


def _curves(chart: Curves) -> tuple[Any, h.Node]:
    plot = new_figure("", chart.axis, 240)
    figures = _known(figure for line in chart.series.values() for figure in line)
    ends = _scale(plot.yaxis, figures, chart.level)
    plot.y_range.start, plot.y_range.end = ends
    plot.xgrid.grid_line_color = None
    xs = [float(s) for s in chart.steps if isinstance(s, numbers.Real) and not isinstance(s, bool)]
    if chart.even or len(xs) < len(chart.steps):
        xs = list(range(len(chart.steps)))
    label_ticks(plot.xaxis, dict(zip(xs, map(value_text, chart.steps), strict=True)))
    if chart.level is not None:
        _rule(plot, chart.level, "width")
    if chart.marked is not None:
        _rule(plot, xs[chart.marked], "height", line_dash="dashed")
    keys: list[h.Node] = []
    dots = []
    for number, (name, line) in enumerate(chart.series.items()):
        if not (known := _known(line)):
            continue
        way, is_alone = _way(known[0]), len(chart.series) == 1 or chart.is_fan
        colour = ACCENT if is_alone else SEAT_COLOURS[-1 - (number + 2) % len(SEAT_COLOURS)]
        colour = way_colour(way) if way else colour
        mark = seat_mark(way.place if way and way.place is not None else number * (not is_alone))
        points = sorted(zip(xs, chart.steps, line, strict=True), key=lambda point: point[0])
        rows = [
            (e, {"x": x, "tip": f"{name} at {value_text(step)}: {cell_text(e)}"})
            for x, step, e in points
        ]
        for has_games, stretch in groupby(rows, lambda row: bool(_known(row[:1]))):
            if has_games:
                source = _source(stretch, ends)
                plot.varea("x", "low", "high", color=colour, alpha=0.18, source=source)
                plot.line("x", "value", color=colour, width=2, source=source)
        played = [row for row in rows if _known(row[:1])]
        source = _source(played[:: math.ceil(len(played) / MOST_MARKERS)], ends)
        if not chart.is_fan:
            plot.segment("x", "low", "x", "high", color=colour, alpha=0.6, source=source)
        plot.text("x", "value", value(mark), color=colour, source=source, **_TEXT)
        dots.append(plot.scatter("x", "value", size=14, alpha=0, source=source))
        keys.append([h.span(style=f"color:{colour}")[mark], f"\xa0{name} \u2002"])
    add_tips(plot, *dots)
    now = f" {chart.mark}" * (chart.marked is not None)
    bands = "Bands are 95% intervals." * any(figure.low < figure.high for figure in figures)
    if chart.is_fan:
        return plot, f"The line is the median. Bands are the {' and the '.join(chart.series)}."
    return plot, [keys * (len(chart.series) > 1), bands + now]


def _scatter(chart: Scatter) -> tuple[Any, str]:
    plot = new_figure("", chart.x_axis, 420)
    points = {name: point for name, point in chart.points.items() if point[1].games}
    xs = sorted({x for x, _ in points.values()})
    ends = _scale(plot.yaxis, [figure for _, figure in points.values()], 0)
    step = min((b - a for a, b in pairwise(xs)), default=1)
    sides = [xs[0] - 0.04 * (xs[-1] - xs[0]) - step / 2, xs[-1] + 0.1 * (xs[-1] - xs[0]) + step / 2]
    plot.y_range.start, plot.y_range.end = ends
    plot.x_range.start, plot.x_range.end = sides
    plot.yaxis.axis_label, plot.xgrid.grid_line_color = PlainText(text=chart.y_axis), None
    label_ticks(plot.xaxis, {x: value_text(x) for x in xs})
    span = [max(0, sides[0]), sides[1]]
    plot.varea(span, *zip(*map(chart.band, span), strict=True), color=NEUTRAL, alpha=0.13)
    plot.line(span, [chart.slope * x for x in span], color=NEUTRAL, line_dash="dashed")
    _rule(plot, 0, "width")
    rows, written = [], list[tuple[float, float]]()
    for name in sorted(points, key=lambda name: name not in chart.outliers):
        (x, figure), odd = points[name], chart.outliers.get(name, "")
        y, room = figure.value, (0.09 * (sides[1] - sides[0]), 0.036 * (ends[1] - ends[0]))
        is_clear = all(abs(x - a) > room[0] or abs(y - b) > room[1] for a, b in written)
        label = name * bool(odd or (is_clear and len(points) <= MOST_MARKERS))
        written += [(x, y)] * bool(label)
        colour = NEUTRAL if not odd else SEAT_COLOURS[int(y > chart.slope * x)]
        tip = f"{name}: {figure.signed_text}{f', {odd}' * bool(odd)}"
        look = {"colour": colour, "size": 11 if odd else 7, "style": "bold" if odd else "normal"}
        rows.append((figure, {"x": x, "tip": tip, "label": label, **look}))
    source = _source(rows, ends)
    plot.segment("x", "low", "x", "high", color="colour", alpha=0.6, source=source)
    add_tips(plot, plot.scatter("x", "value", size="size", color="colour", source=source))
    text = _TEXT | {"text_align": "left", "text_font_style": "style", "text_color": INK}
    plot.text("x", "value", "label", x_offset=9, name="ink", source=source, **text)
    return (
        plot,
        "The band is what a cost should buy. Outliers are in bold. Lines are 95% intervals.",
    )


def _grid(chart: Grid) -> tuple[Any, h.Node]:
    known = _known(figure for row in chart.cells for figure in row)
    low, high = _span(known)  # of the intervals, so that noise does not get the strongest colours
    if chart.centre is not None:
        reach = max(high - chart.centre, chart.centre - low)
        low, high = chart.centre - reach, chart.centre + reach
    row_height, width = min(36, 400 // len(chart.rows)), len(chart.columns)
    labels, height = [*map(value_text, chart.rows)], 56 + row_height * len(chart.rows)
    plot = with_rows("", chart.column_axis, labels, height, x_range=(-0.5, width - 0.5))
    label_ticks(plot.xaxis, dict(enumerate(map(value_text, chart.columns))))
    plot.yaxis[0].update(axis_label=PlainText(text=chart.row_axis), major_label_policy=NoOverlap())
    plot.xgrid.grid_line_color = None
    if not known:
        return plot, ""
    rows = []
    for y, x in product(range(len(labels)), range(width)):
        if (cell := chart.cells[y][x]) is not None and cell.games:
            where = f"{chart.row_axis} {labels[y]}, {chart.column_axis} "
            tip = f"{where}{value_text(chart.columns[x])}: {cell}"
            reach = max(cell.high - cell.value, cell.value - cell.low)
            has_room = row_height >= 28 and math.isfinite(reach)
            margin = f"\n±{cell.show(reach).removesuffix('%')}" if has_room else ""
            rows.append((cell, {"x": x, "y": y, "tip": tip, "text": cell.brief + margin}))
    source, stops = _source(rows, (low, high)), _RISING if chart.centre is None else _DIVERGING
    shades = interp_palette(stops, 64)
    inks = ["white" if RGB.from_hex_string(s).brightness < 0.53 else INK for s in shades]
    fill, ink = (linear_cmap("value", each, low, high + (low == high)) for each in (shades, inks))
    add_tips(plot, plot.rect("x", "y", 1, 1, color=fill, source=source))
    if row_height >= 14 and width <= MOST_LABELLED_COLUMNS:
        plot.text("x", "y", "text", text_color=ink, source=source, **_TEXT)
    note = "± is the 95% interval."
    if chart.marked is not None:
        y, x = chart.marked
        plot.rect([x], [y], 1, 1, fill_color=None, line_color=INK, line_width=2, name="ink")
        note += " The rules as they are now are outlined."
    ramp = h.span(".wb-ramp", style=f"background:linear-gradient(90deg,{','.join(stops)})")
    return plot, [known[0].show(low), ramp, known[0].show(high), f" \u2002{note}"]
