"""Running scenarios one after another, and recording their baselines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from workbench.engine.errors import BadInput
from workbench.scenario.kernel import execute
from workbench.scenario.messages import Log
from workbench.scenario.plan import Job
from workbench.scenario.summary import findings_lines
from workbench.study.keeping.baseline import (
    Record,
    Size,
    baseline_path,
    read_baseline,
    write_baseline,
)

DEFAULT_TIMEOUT = 1800.0
Standing = Literal["passed", "failed", "bad input", "skipped"]


@dataclass
class Outcome:
    job: Job
    log: Log = field(default_factory=Log)
    executed: Any = None
    problem: str | None = None
    """Why the notebook did not run to its end."""
    may_skip: bool = False
    """Whether it is one of several, so that rules meant for another game are no mistake."""

    @property
    def standing(self) -> Standing:
        statuses = {finding.status for finding in self.log.findings}
        if self.problem is not None:
            if self.is_left_out:
                return "skipped"
            return "bad input" if self.log.bad_input else "failed"
        if "failed" in statuses:
            return "failed"
        if "no baseline" in statuses:
            return "bad input"
        if "unsure" in statuses:  # a test that cannot fail guards nothing
            return "skipped" if self.job.is_quick else "failed"
        return "passed"

    @property
    def is_left_out(self) -> bool:
        """Whether the rule change is for another game, so that it had nothing to run."""
        is_refused = self.problem is not None and self.log.bad_input
        return is_refused and self.log.rules_do_not_apply and self.may_skip

    @property
    def missed_rule_change(self) -> bool:
        """Whether it was to run under changed rules, and no game of its took them."""
        request = self.job.request
        return bool(request.settings or request.rules) and not self.log.rules_changed

    @property
    def details(self) -> list[str]:
        """What a reader needs to know beyond the standing."""
        lines = findings_lines(self.log.findings)
        if any(finding.status == "no baseline" for finding in self.log.findings):
            path = baseline_path(self.job.request.notebook)
            state = "lacks these figures" if path.exists() else "is missing"
            lines.append(f"The baseline {path} {state}. To record: {self.job.command} --accept")
        if self.standing == "skipped" and not self.is_left_out:
            lines.append("The quick size cannot decide this. Run it at full size.")
        if self.missed_rule_change and self.problem is None:
            lines.append("It never calls wb.game, so the rule change did not reach it.")
        return lines + (self.problem or "").splitlines()


def run_job(
    job: Job, timeout: float = DEFAULT_TIMEOUT, bar: str | None = None, **means: Any
) -> Outcome:
    """`means` are the `RunOptions` that all the runs of one command share."""
    options = job.run_options(**means)
    problem = job.problem
    if problem is None and not options.accept:
        try:
            read_baseline(baseline_path(job.request.notebook))
        except BadInput as error:
            problem = f"{error}\nRestore it, or record a new one with --accept."
    if problem is not None or job.scenario is None:
        return Outcome(job, Log(bad_input=True), problem=problem)
    done = execute(job.scenario.notebook, job.all_parameters, options, timeout, bar)
    return Outcome(job, done.log, done.notebook, done.problem)


def _slot(job: Job) -> tuple[Path, Size]:
    return baseline_path(job.request.notebook.resolve()), "quick" if job.is_quick else "full"


def check_acceptable(jobs: Sequence[Job]) -> None:
    slots = [_slot(job) for job in jobs]
    for job in jobs:
        if job.request.pack:
            raise BadInput(f"--accept cannot record into {job.request.pack}. Unzip it first.")
        if slots.count(_slot(job)) > 1:
            raise BadInput(
                f"--accept records one baseline for {job.request.notebook}, but it would run "
                "several times. Accept the one run that the others are to be compared with."
            )


def accept_baselines(outcomes: Sequence[Outcome]) -> list[Path]:
    """Record the figures of every notebook that ran to its end. Returns the files that changed."""
    changed = []
    for outcome in outcomes:
        if outcome.problem is not None or not outcome.log.figures:
            continue
        path, size = _slot(outcome.job)
        try:
            records = read_baseline(path)
        except BadInput:
            path.replace(path.with_suffix(".damaged"))  # its other size may be worth mending
            records = {}
        if size not in records or records[size].figures != outcome.log.figures:
            write_baseline(path, records | {size: Record(figures=outcome.log.figures)})
            changed.append(path)
    return changed
