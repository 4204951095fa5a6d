"""`wb.chart`: a few estimates side by side, with their intervals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.engine.errors import BadInput
from workbench.study.estimate import Estimate
from workbench.study.page import Bars
from workbench.ui.charts.plots import chart_html


@dataclass(frozen=True, repr=False)
class Chart:
    title: str
    estimates: dict[str, Estimate]

    def __repr__(self) -> str:
        return f"{self.title}\n{Bars(self.title, self.estimates).text()}"

    def _repr_html_(self) -> str:
        return chart_html(Bars(self.title, self.estimates))


def chart(title: str, estimates: Mapping[object, Estimate]) -> Chart:
    """Show some estimates side by side, each by its label and with its 95% interval."""
    is_mapping = isinstance(estimates, Mapping) and len(estimates) > 0
    if not is_mapping or not all(isinstance(value, Estimate) for value in estimates.values()):
        raise BadInput(
            'wb.chart takes a title and estimates by label: {"fast": results.mean(...)}.'
        )
    return Chart(str(title), {str(label): estimate for label, estimate in estimates.items()})
