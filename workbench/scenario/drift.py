"""Judging a figure against its baseline."""

from __future__ import annotations

from workbench.scenario.claims import TOO_FEW, Gap, Judgement, is_precise, odds_text, value_of
from workbench.scenario.messages import Finding
from workbench.study.baseline import Recorded
from workbench.study.estimate import Estimate


def judge_drift(name: str, figure: object, old: Recorded | None, alpha: float) -> Finding:
    new = Recorded.of(figure)
    if old is None:
        text = f"{figure!r} is not in the baseline"
        return Finding(name=name, status="no baseline", text=text, against_baseline=True)
    if new.model_dump(exclude={"setup"}) == old.model_dump(exclude={"setup"}):
        verdict: Judgement = "held", f"{figure!r}, the same as the baseline"
    elif isinstance(figure, Estimate) and old.exact is None:
        verdict = _judge_shift(figure, new, old, alpha)
    else:
        before = value_of(old) if old.exact is None else old.exact
        verdict = "failed", f"moved from {before!r} to {figure!r}"
    changes = new.setup.differences_from(old.setup) if new.setup and old.setup else []
    status, text = verdict
    return Finding(name=name, status=status, text=text, rule_changes=changes, against_baseline=True)


def _judge_shift(figure: Estimate, new: Recorded, old: Recorded, alpha: float) -> Judgement:
    before, after = figure.show(value_of(old)), figure.show(figure.value)
    games = f"{old.games:,} games then, {new.games:,} now"
    if old.games and not new.games:
        return "unsure", f"{before} in the baseline, but it now applies to no game ({games})"
    if min(old.games, new.games) < 2:
        return "unsure", f"{before} in the baseline, {after} now: {TOO_FEW} ({games})"
    gap = Gap.between(new, old)
    change = gap.text(is_share=figure.is_share)
    low, high = gap.interval(alpha)
    if low > 0 or high < 0:
        return "failed", f"moved from {before} to {after}, by {change}; {odds_text(gap.p)}"
    shown = f"{before} in the baseline, {after} now"
    reach = (high - low) / 2
    if is_precise(reach, old):
        return "held", f"{shown}: within sampling noise, at {change}"
    hidden = f"a shift of {figure.show(reach, signed=True).lstrip('+')}"
    if figure.is_share and reach >= 1:
        hidden = "any shift"
    return "unsure", f"{shown}: {TOO_FEW}; {hidden} could pass unseen ({games})"
