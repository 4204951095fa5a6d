"""`wb.chart`: a few estimates side by side, with their intervals."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.engine.errors import BadInput
from workbench.engine.palette import SEAT_COLOURS
from workbench.scenario.templating import render
from workbench.study.estimate import Estimate
from workbench.study.text import text_table

_ACCENT = "#8a68dc"
_MARGIN = 4  # percent of the width, so that the end labels fit


@dataclass(frozen=True, repr=False)
class Chart:
    title: str
    estimates: dict[str, Estimate]

    def __repr__(self) -> str:
        rows = [(label, repr(estimate)) for label, estimate in self.estimates.items()]
        return f"{self.title}\n{text_table(rows, '<<')}"

    def _repr_html_(self) -> str:
        estimates = self.estimates.values()
        ends = [x for e in estimates for x in (e.value, e.low, e.high) if math.isfinite(x)]
        ticks = _round_ticks(min([0, *ends]), max([0, *ends]))

        def place(number: float) -> str:
            share = (min(max(number, ticks[0]), ticks[-1]) - ticks[0]) / (ticks[-1] - ticks[0])
            return f"{_MARGIN + share * (100 - 2 * _MARGIN):.2f}%"

        in_percent = all(estimate.is_share for estimate in estimates)
        labels = [f"{100 * tick:g}%" if in_percent else f"{tick:,g}" for tick in ticks]
        return render(
            "chart.html",
            chart=self,
            place=place,
            colour=_colour,
            ticks=dict(zip(ticks, labels, strict=True)),
        )


def chart(title: str, estimates: Mapping[object, Estimate]) -> Chart:
    """Show some estimates side by side, each by its label and with its 95% interval."""
    is_mapping = isinstance(estimates, Mapping) and len(estimates) > 0
    if not is_mapping or not all(isinstance(value, Estimate) for value in estimates.values()):
        raise BadInput(
            'wb.chart takes a title and estimates by label: {"fast": results.mean(...)}.'
        )
    return Chart(str(title), {str(label): estimate for label, estimate in estimates.items()})


def _round_ticks(low: float, high: float) -> list[float]:
    span = high - low or 1.0
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(size * power for size in (1, 2, 5, 10) if span / (size * power) <= 5.001)
    first, last = math.floor(low / step), math.ceil((low + span) / step)
    return [index * step for index in range(first, last + 1)]


def _colour(estimate: Estimate) -> str:
    """A seat's win rate takes the seat's colour, as it does everywhere."""
    for seat, name in enumerate(estimate.source.seat_names if estimate.source else ()):
        if estimate.name == f"{name} wins":
            return SEAT_COLOURS[seat % len(SEAT_COLOURS)]
    return _ACCENT
