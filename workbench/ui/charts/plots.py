"""A study's charts as SVG, which needs no script: the same in notebooks, the lab and reports."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

import numpy as np

from workbench.engine.drawing.palette import SEAT_COLOURS, seat_mark
from workbench.engine.drawing.svg import table_html, tag
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Chart, Curves, Grid, Table, value_text
from workbench.study.results.outcome import Way, seat_ways, ways
from workbench.ui.charts.data import ACCENT, way_colour

WIDTH, HEIGHT = 420, 230
LEFT, RIGHT, TOP, BOTTOM = 46, 14, 18, 40
BAR_MARGIN = 5  # percent of the width, so that the end labels fit
MOST_MARKERS = 40
LETTER = 6.5  # the width of one, roughly
_RISING = ("#f4f0fc", "#b9a3ee", "#4a2a94")
_DIVERGING = ("#b3541e", "#f5f3ef", "#4a2a94")
_FIGURE = "margin:10px 0;max-width:860px;font:13px/1.3 system-ui,sans-serif;break-inside:avoid"


def chart_html(chart: Chart) -> str:
    if isinstance(chart, Bars):
        body = _bars(chart)
    elif isinstance(chart, Table):
        body = table_html(list(chart.header), [list(row) for row in chart.rows])
    else:
        body = _curves(chart) if isinstance(chart, Curves) else _grid(chart)
    caption = tag("figcaption", {"style": "font-weight:650;margin-bottom:6px"}, escape(chart.title))
    look = {"class": f"wb-plot-{type(chart).__name__.lower()}", "style": _FIGURE}
    return tag("figure", look, caption + body)


def round_ticks(low: float, high: float) -> list[float]:
    span = high - low or 1.0
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(size * power for size in (1, 2, 5, 10) if span / (size * power) <= 5.001)
    first, last = math.floor(low / step + 1e-9), math.ceil((low + span) / step - 1e-9)
    return [index * step for index in range(first, last + 1)]


def _ticks(figures: Iterable[Estimate], *also: float | None) -> dict[float, str]:
    """Round numbers that span the intervals, with their labels."""
    shown = [figure for figure in figures if figure.games]
    ends = [end for figure in shown for end in (figure.value, figure.low, figure.high)]
    finite = [end for end in (*ends, *also) if end is not None and math.isfinite(end)] or [0.0]
    in_percent = bool(shown) and all(figure.is_share for figure in shown)
    ticks = round_ticks(min(finite), max(finite))
    return {tick: f"{100 * tick:g}%" if in_percent else f"{tick:,g}" for tick in ticks}


def _fraction(number: float, ticks: Iterable[float]) -> float:
    low, high = min(ticks), max(ticks)
    return (min(max(number, low), high) - low) / (high - low)


def _way(figure: Estimate) -> Way | None:
    about = figure.source
    known = [*ways(about), *seat_ways(about)] if about else []
    return next((way for way in known if way.key == figure.key), None)


def _colour(figure: Estimate, otherwise: str = ACCENT) -> str:
    """A win rate takes the colour of its seat or its side, as it does everywhere."""
    way = _way(figure)
    return otherwise if way is None else way_colour(way)


def _line(x1: object, y1: object, x2: object, y2: object, **look: object) -> str:
    named = {name.replace("_", "-"): value for name, value in look.items()}
    return tag("line", {"x1": x1, "y1": y1, "x2": x2, "y2": y2, "stroke": "currentColor"} | named)


def _text(x: object, y: object, text: str, anchor: str = "middle", **look: object) -> str:
    usual = {"x": x, "y": y, "text-anchor": anchor, "font-size": 11, "fill": "currentColor"}
    return tag("text", usual | look, escape(text))


def _quiet(text: str) -> str:
    return tag("span", {"style": "opacity:0.7"}, escape(text))


def _bars(chart: Bars) -> str:
    ticks = _ticks(chart.estimates.values(), chart.origin, *(chart.band or ()))

    def place(number: float) -> str:
        return f"{BAR_MARGIN + _fraction(number, ticks) * (100 - 2 * BAR_MARGIN):.2f}%"

    def strip(height: int, inside: str) -> str:
        style = f"width:100%;height:{height}px;display:block;overflow:visible"
        return tag("svg", {"aria-hidden": "true", "style": style}, inside)

    behind = "".join(_line(place(tick), 0, place(tick), 26, opacity=0.15) for tick in ticks)
    behind += _line(place(chart.origin), 0, place(chart.origin), 26, opacity=0.5)
    if chart.band:
        low, high = map(place, chart.band)
        behind += _line(low, 13, high, 13, stroke=SEAT_COLOURS[2], stroke_width=26, opacity=0.2)
    cells = []
    for label, figure in chart.estimates.items():
        marks, value, ends = behind, "n/a", "(no games)"
        if figure.games:
            look = {"stroke": _colour(figure), "stroke_width": 16, "opacity": 0.85}
            low, high = place(figure.low), place(figure.high)
            marks += _line(place(chart.origin), 13, place(figure.value), 13, **look)
            marks += _line(low, 13, high, 13, stroke_width=1.5)
            marks += "".join(_line(end, 9, end, 17, stroke_width=1.5) for end in (low, high))
            value, bracket, ends = (figure.signed_text if chart.signed else repr(figure)).partition(
                "("
            )
            ends = bracket + ends
        cells += [
            tag("span", {"style": "text-align:right"}, escape(label)),
            strip(26, marks),
            tag("span", {}, tag("b", {}, escape(value)) + _quiet(ends)),
        ]
    labels = {t: text.removesuffix("%") if chart.signed else text for t, text in ticks.items()}
    axis = strip(18, "".join(_text(place(tick), 13, label) for tick, label in labels.items()))
    note = "with 95% intervals" + "; target shaded" * bool(chart.band)
    cells += [tag("span", {}), axis, tag("small", {}, _quiet(note))]
    columns = "grid-template-columns:fit-content(34%) minmax(120px,1fr) auto"
    style = f"display:grid;{columns};column-gap:8px;align-items:center"
    return tag("div", {"style": style}, "".join(cells))


def _picture(title: str, height: float, parts: Iterable[str]) -> str:
    frame = {"viewBox": f"0 0 {WIDTH} {height:g}", "role": "img", "aria-label": title}
    return tag("svg", frame | {"style": "width:100%;height:auto;display:block"}, "".join(parts))


def _across(steps: Sequence[object], even: bool) -> list[float]:
    """Where each step lies: numbers to scale, and anything else evenly."""
    scaled = [float(s) for s in steps if isinstance(s, numbers.Real) and not isinstance(s, bool)]
    is_scaled = not even and len(scaled) == len(steps) > 1
    spots = scaled if is_scaled else list(range(len(steps)))
    margin = (max(spots) - min(spots)) * 0.04 if is_scaled else 0.5
    ends = (min(spots) - margin, max(spots) + margin)
    return [LEFT + _fraction(spot, ends) * (WIDTH - LEFT - RIGHT) for spot in spots]


def _step_labels(steps: Sequence[object], xs: Sequence[float], y: float) -> Iterator[str]:
    """As many as fit side by side."""
    free_from = -math.inf
    for x, label in sorted(zip(xs, map(value_text, steps), strict=True)):
        if x - LETTER * len(label) / 2 >= free_from:
            free_from = x + LETTER * len(label) / 2 + 8
            yield _text(x, y, label)


def _curves(chart: Curves) -> str:
    figures = [figure for line in chart.series.values() for figure in line if figure is not None]
    ticks, xs = _ticks(figures, chart.level), _across(chart.steps, chart.even)
    floor, right = HEIGHT - BOTTOM, WIDTH - RIGHT

    def up(number: float) -> float:
        return floor - _fraction(number, ticks) * (floor - TOP)

    parts = [_line(LEFT, up(tick), right, up(tick), opacity=0.15) for tick in ticks]
    parts += [_text(LEFT - 6, up(tick) + 4, label, "end") for tick, label in ticks.items()]
    parts += _step_labels(chart.steps, xs, floor + 16)
    parts.append(_text((LEFT + right) / 2, HEIGHT - 6, chart.axis, opacity=0.7))
    if chart.level is not None:
        parts.append(_line(LEFT, up(chart.level), right, up(chart.level), opacity=0.6))
    if chart.marked is not None:
        x = xs[chart.marked]
        parts += [_line(x, TOP, x, floor, stroke_dasharray="3 3", opacity=0.5)]
        parts += [_text(x, TOP - 6, "now", opacity=0.7)]
    keys = []
    for number, (name, line) in enumerate(chart.series.items()):
        points = sorted(zip(xs, chart.steps, line, strict=True), key=lambda point: point[0])
        known = [(x, step, figure) for x, step, figure in points if figure and figure.games]
        if not known:
            continue
        usual = (
            ACCENT
            if len(chart.series) == 1
            else SEAT_COLOURS[-1 - (number + 2) % len(SEAT_COLOURS)]
        )
        colour, way = _colour(known[0][2], usual), _way(known[0][2])
        seat = way and way.place
        mark = seat_mark(number if seat is None else seat)
        for _, stretch in groupby(points, lambda point: bool(point[2] and point[2].games)):
            run = [(x, figure) for x, _, figure in stretch if figure and figure.games]
            band = [(x, e.high) for x, e in run] + [(x, e.low) for x, e in reversed(run)]
            fill = {"fill": colour, "opacity": 0.16}
            stroke = {"fill": "none", "stroke": colour, "stroke-width": 2}
            for shape, corners, look in (
                ("polygon", band, fill),
                ("polyline", [(x, e.value) for x, e in run], stroke),
            ):
                path = " ".join(f"{x:.1f},{up(y):.1f}" for x, y in corners)
                parts.append(tag(shape, {"points": path, **look}))
        for x, step, figure in known[:: -(-len(known) // MOST_MARKERS)]:
            tip = tag("title", {}, escape(f"{name} at {value_text(step)}: {figure}"))
            whisker = _line(x, up(figure.low), x, up(figure.high), stroke=colour, opacity=0.6)
            point = _text(x, up(figure.value) + 4, mark, fill=colour, cursor="default")
            parts.append(tag("g", {}, tip + whisker + point))
        keys.append(tag("span", {"style": f"color:{colour}"}, mark) + f"&nbsp;{escape(name)}")
    legend = [*keys * (len(chart.series) > 1), _quiet("Bands are 95% intervals.")]
    return _picture(chart.title, HEIGHT, parts) + tag("small", {}, " &ensp; ".join(legend))


def _shade(share: float, stops: Sequence[str]) -> tuple[str, str]:
    """A cell's colour, and that of text on it."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    mixed = [round(np.interp(share, (0, 0.5, 1), channel)) for channel in channels]
    is_dark = np.dot(mixed, (0.3, 0.59, 0.11)) < 135
    return f"#{bytes(mixed).hex()}", "#ffffff" if is_dark else "#1f2329"


def _grid(chart: Grid) -> str:
    known = [figure for row in chart.cells for figure in row if figure and figure.games]
    # The scale spans the intervals, so that mere noise does not take the strongest colours.
    ends = [x for e in known for x in (e.value, e.low, e.high) if math.isfinite(x)] or [0.0]
    low, high = min(ends), max(ends)
    if chart.centre is not None:
        reach = max(high - chart.centre, chart.centre - low)
        low, high = chart.centre - reach, chart.centre + reach
    stops = _RISING if chart.centre is None else _DIVERGING
    left = 26 + LETTER * max(len(value_text(label)) for label in chart.rows)
    wide, tall = (WIDTH - left - 2) / len(chart.columns), min(34.0, 300 / len(chart.rows))
    floor, parts = 2 + tall * len(chart.rows), []
    xs = [left + wide * (column + 0.5) for column in range(len(chart.columns))]
    for row, (label, cells) in enumerate(zip(chart.rows, chart.cells, strict=True)):
        y = 2 + tall * (row + 0.5)
        if row % math.ceil(14 / tall) == 0:
            parts.append(_text(left - 6, y + 4, value_text(label), "end"))
        for column, figure in enumerate(cells):
            place = {"x": xs[column] - wide / 2, "y": y - tall / 2, "width": wide, "height": tall}
            if not (figure and figure.games):
                parts.append(tag("rect", place | {"fill": "currentColor", "opacity": 0.04}))
                continue
            fill, ink = _shade(_fraction(figure.value, (low, high)) if low < high else 0, stops)
            where = f"{chart.row_axis} {value_text(label)}, "
            where += f"{chart.column_axis} {value_text(chart.columns[column])}"
            inside = tag("title", {}, escape(f"{where}: {figure}"))
            inside += tag("rect", place | {"fill": fill})
            if wide > LETTER * len(figure.brief) and tall >= 14:
                inside += _cell_text(figure, xs[column], y, ink, has_room=tall >= 28)
            parts.append(tag("g", {}, inside))
    if chart.marked is not None:
        corner = {"x": left + wide * chart.marked[1], "y": 2 + tall * chart.marked[0]}
        outline = {"fill": "none", "stroke": "currentColor", "stroke-width": 2}
        parts.append(tag("rect", corner | {"width": wide, "height": tall} | outline))
    parts += _step_labels(chart.columns, xs, floor + 15)
    parts.append(_text((left + WIDTH) / 2, floor + 31, chart.column_axis, opacity=0.7))
    middle = max(floor / 2, LETTER * len(chart.row_axis) / 2)
    parts.append(_text(-middle, 11, chart.row_axis, opacity=0.7, transform="rotate(-90)"))
    picture = _picture(chart.title, max(floor + 36, 2 * middle), parts)
    return picture + _scale(known, (low, high), stops, is_marked=chart.marked is not None)


def _cell_text(figure: Estimate, x: float, y: float, ink: str, *, has_room: bool) -> str:
    reach = max(figure.high - figure.value, figure.value - figure.low)
    if not has_room or not math.isfinite(reach):
        return _text(x, y + 4, figure.brief, fill=ink)
    small = {"fill": ink, "font-size": 9, "opacity": 0.8}
    margin = f"±{figure.show(reach).removesuffix('%')}"
    return _text(x, y - 1, figure.brief, fill=ink) + _text(x, y + 10, margin, "middle", **small)


def _scale(
    known: Sequence[Estimate], ends: tuple[float, float], stops: Sequence[str], *, is_marked: bool
) -> str:
    if not known:
        return ""
    style = "display:inline-block;width:70px;height:9px;margin:0 5px;"
    ramp = tag("span", {"style": f"{style}background:linear-gradient(90deg,{','.join(stops)})"})
    low, high = (escape(known[0].show(end)) for end in ends)
    note = "± is the 95% interval." + " The rules as they are now are outlined." * is_marked
    return tag("small", {}, f"{low}{ramp}{high} &ensp; {_quiet(note)}")
