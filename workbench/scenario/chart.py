"""`wb.chart`: a few estimates side by side, with their intervals."""

from collections.abc import Mapping

from workbench.engine.errors import BadInput
from workbench.study.estimate import Estimate
from workbench.study.page import Bars


def chart(title: str, estimates: Mapping[object, Estimate]) -> Bars:
    """Show some estimates side by side, each by its label and with its 95% interval."""
    is_mapping = isinstance(estimates, Mapping) and len(estimates) > 0
    if not is_mapping or not all(isinstance(value, Estimate) for value in estimates.values()):
        raise BadInput(
            'wb.chart takes a title and estimates by label: {"fast": results.mean(...)}.'
        )
    return Bars(str(title), {str(label): estimate for label, estimate in estimates.items()})
