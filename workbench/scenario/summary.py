"""Findings as lines of text."""

from collections.abc import Sequence

from workbench.scenario.messages import Finding, Status
from workbench.study.text import count_of

MARKS: dict[Status, str] = {
    "failed": "FAILED",
    "no baseline": "NO BASELINE",
    "unsure": "UNDECIDED",
    "recorded": "recorded",
    "held": "holds",
}
MOST_MINOR_LINES = 5


def findings_lines(findings: Sequence[Finding], *, show_held: bool = False) -> list[str]:
    """Every failure, then the rest in brief."""
    lines = []
    for status, mark in MARKS.items():
        group = [finding for finding in findings if finding.status == status]
        if status == "held" and not show_held:
            lines += [f"{count_of(len(group), 'expectation')} held"] if group else []
            continue
        most = MOST_MINOR_LINES if status in ("unsure", "no baseline") else len(group)
        lines += [f"{mark}  {finding}" for finding in group[:most]]
        lines += [f"{mark}  and {len(group) - most} more"] if len(group) > most else []
    if changes := dict.fromkeys(line for finding in findings for line in finding.rule_changes):
        lines.append(f"Differs from the baseline in: {'; '.join(changes)}")
    return lines
