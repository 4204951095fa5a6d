"""One finding of an audit, and the standard of proof for calling it a problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.engine.match import Match
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Chart, Example, Status

UNMEASURED = "Not measured"
ALARMS = 10
ALARM_ALPHA = ALPHA / ALARMS
"""The audit makes up to `ALARMS` tests that can report a problem, and they share the 5%."""


@dataclass(frozen=True, repr=False)
class Finding:
    """`status` is "fine", "note" or "problem"."""

    status: Status
    text: str
    figures: Mapping[str, Estimate] = field(default_factory=dict)
    _chart: Chart | None = None
    _example: Example | None = None
    names: tuple[str, ...] = ()
    """The kinds of move, or the rules, that it points to."""

    @property
    def example(self) -> Match | None:
        """A game that shows it."""
        return self._example.replay() if self._example else None

    def __repr__(self) -> str:
        return self.text


def unmeasured(reason: str) -> Finding:
    return Finding("note", f"{UNMEASURED}: {reason}.")
