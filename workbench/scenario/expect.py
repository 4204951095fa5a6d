"""`wb.expect`: what must hold of a scenario's figures."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.engine.commands import command_text
from workbench.engine.errors import BadInput
from workbench.scenario import claims, session
from workbench.scenario.drift import judge_drift
from workbench.scenario.messages import Finding, RunOptions
from workbench.scenario.summary import findings_lines
from workbench.study.compare import Comparison
from workbench.study.estimate import Estimate
from workbench.study.keeping.baseline import Record, Recorded, baseline_path, read_baseline
from workbench.study.keeping.baseline_names import Names
from workbench.study.page import Study
from workbench.study.results.difference import Difference
from workbench.study.results.results import Results

NOT_IN_REPORTS = {"workbench": {"in_report": False}}
_UNSET: Any = object()


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the expectation was shown to hold; false if not, or if games were too few."""

    findings: tuple[Finding, ...]

    def __bool__(self) -> bool:
        return all(finding.status in ("held", "recorded") for finding in self.findings)

    def __repr__(self) -> str:
        return "\n".join(findings_lines(self.findings, show_held=len(self.findings) <= 8))

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/plain": repr(self)}, NOT_IN_REPORTS


def expect(
    figure: object,
    *,
    equals: object = _UNSET,
    between: Sequence[float] | None = None,
    above: float | Estimate | None = None,
    below: float | Estimate | None = None,
    name: str | None = None,
) -> Verdict:
    """State what must hold of a figure. With no condition: that it keeps to its baseline.

    Sampling noise alone fails a call at most once in 1,000 runs. A failure raises AssertionError,
    except under `workbench scenario run`, which lists every failure at the end.

    Args:
        figure: An estimate, a plain value, whole results or a study, or a dict of these by label.
        equals: Its exact value.
        between: The least and the most that it may be.
        above: A number or another estimate that it must exceed.
        below: A number or another estimate that it must stay under.
        name: What to call it in messages and in the baseline.
    """
    figures = list(_named(figure, name))
    if not figures:
        raise BadInput("wb.expect was given no figures.")
    conditions = sum([equals is not _UNSET, between is not None, above is not None])
    conditions += below is not None
    alpha = claims.FALSE_ALARMS / (len(figures) * max(1, conditions))
    if conditions:
        findings = [
            Finding(
                name=names.shown or "The figure", status=status, text=text + _doubt(status, value)
            )
            for names, value in figures
            for status, text in _judge(value, equals, between, above, below, alpha)
        ]
    else:
        findings = _judge_against_baseline(figures, alpha)
    verdict = Verdict(tuple(findings))
    if session.current is not None:
        session.current.log.findings += findings
    elif any(finding.status in ("failed", "no baseline") for finding in findings):
        raise AssertionError(repr(verdict))
    return verdict


def _doubt(status: str, figure: object) -> str:
    is_by_training = isinstance(figure, Estimate) and figure.varies_by_training
    return f"; but {claims.TRAININGS_DIFFER}" * (status == "unsure" and is_by_training)


def _named(figure: object, name: str | None) -> Iterator[tuple[Names, object]]:
    def within(label: str) -> str:
        return label if name is None else f"{name}: {label}"

    if isinstance(figure, Mapping) and any(map(_is_measured, figure.values())):
        for label, value in figure.items():
            yield from _named(value, within(str(label)))
    elif isinstance(figure, Results):
        for estimate in figure.estimates.values():
            yield Names.of(f"{name or figure.about.variant}: {estimate.name}", estimate), estimate
    elif isinstance(figure, Comparison):
        yield from _named(dict(zip(figure.names, (figure.before, figure.after), strict=True)), name)
    elif isinstance(figure, Study):
        for label, estimate in figure.estimates.items():
            yield Names.of(within(label), estimate), estimate
    elif isinstance(figure, Difference):
        raise BadInput("For a change, write wb.expect(change.after, above=change.before).")
    elif isinstance(figure, Estimate) and name is None and figure.source is not None:
        yield Names.of(f"{figure.source.variant}: {figure.name}", figure), figure
    else:
        yield Names.chosen(name or ""), figure


def _is_measured(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_is_measured, value.values()))
    return isinstance(value, Estimate | Results | Comparison | Difference | Study)


def _judge(
    figure: object,
    equals: object,
    between: Sequence[float] | None,
    above: float | Estimate | None,
    below: float | Estimate | None,
    alpha: float,
) -> Iterator[claims.Judgement]:
    if equals is not _UNSET:
        yield claims.judge_equal(figure, equals, alpha)
    if between is not None:
        yield claims.judge_range(figure, *_ends(between, figure), alpha)
    for sign, rival in ((1, above), (-1, below)):
        if isinstance(rival, Estimate):
            if not isinstance(figure, Estimate):
                raise BadInput("Put the estimate first: wb.expect(estimate, below=number).")
            yield claims.judge_order(figure, rival, sign, alpha)
        elif rival is not None:
            ends = (rival, math.inf) if sign > 0 else (-math.inf, rival)
            yield claims.judge_range(figure, *_ends(ends, figure), alpha, strict=True)


def _ends(ends: Sequence[float], figure: object) -> tuple[float, float]:
    if not isinstance(ends, Sequence) or len(ends) != 2:
        raise BadInput(f"between takes two numbers, such as (0.45, 0.55), not {ends!r}.")
    least, most = (claims.as_number(end, "A limit") for end in ends)
    if not least <= most:
        raise BadInput(f"A range runs from the smaller number to the larger, not {ends!r}.")
    if isinstance(figure, Estimate) and figure.is_share:
        for end in (least, most):
            if 1 < end < math.inf:
                raise BadInput(f"Shares run from 0 to 1: write {end / 100:g} for {end:g}%.")
    return least, most


def _judge_against_baseline(figures: list[tuple[Names, object]], alpha: float) -> list[Finding]:
    if not all(names.stored for names, _ in figures):
        raise BadInput('A plain value needs a name in the baseline: wb.expect(value, name="...").')
    running = session.current
    options = running.options if running else RunOptions(notebook=_open_notebook())
    record = _stored_record(options)
    seen = running.log.figures if running else {}
    stored = record.figures
    is_by_label = any(n.labelled in stored and n.stored not in stored for n, _ in figures)
    findings = []
    for names, figure in figures:
        new, old = Recorded.of(figure), stored.get(names.stored, stored.get(names.labelled or ""))
        if seen.setdefault(names.stored, new) != new:
            raise BadInput(f"Two figures are both called '{names.shown}'. Give each its own name=.")
        if old is None and is_by_label and names.labelled is None and not options.accept:
            continue  # it was not measured then; the seats and endings that it comes from were
        finding = judge_drift(names.shown, figure, old, alpha)
        if options.accept and (old is None or old.model_dump() != new.model_dump()):
            finding.status = "recorded"
            finding.text = finding.text if old is not None else f"{figure!r} (new)"
        findings.append(finding)
    return findings


def _stored_record(options: RunOptions) -> Record:
    path = baseline_path(options.notebook)
    try:
        record = read_baseline(path).get(options.size)
    except BadInput:
        if not options.accept:
            raise
        record = None
    if record is None and session.current is None:
        command = command_text(["workbench", "scenario", "run", options.notebook.name, "--accept"])
        raise BadInput(f"There is no baseline in {path.name} yet. To record one: {command}")
    return record or Record(figures={})


def _open_notebook() -> Path:
    """The notebook that Jupyter runs this kernel for."""
    name = Path(os.environ.get("JPY_SESSION_NAME", ""))
    for path in (name, Path(name.name)):
        if path.suffix == ".ipynb" and path.is_file():
            return path
    raise BadInput(
        "A baseline belongs to a scenario notebook, and none is running. "
        "Give a condition instead, such as between=(0.45, 0.55)."
    )
