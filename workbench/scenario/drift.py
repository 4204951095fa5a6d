"""Judging a figure against its baseline."""

import math
from dataclasses import dataclass

from workbench.scenario.claims import (
    TOO_FEW,
    TRAININGS_DIFFER,
    Judgement,
    games_needed,
    narrow_reach,
    too_few,
)
from workbench.scenario.messages import Finding
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.keeping.baseline import Recorded
from workbench.study.results.difference import within_reach
from workbench.study.stats.intervals import Ends, Sample, covering, critical_t, hull, two_sided_p
from workbench.study.stats.trainings import Scatter


@dataclass(frozen=True)
class Shift:
    """A figure less its baseline. Its error is as it would be if nothing had changed."""

    figure: Estimate
    new: Recorded
    old: Recorded

    @property
    def value(self) -> float:
        return _value_of(self.new) - _value_of(self.old)

    @property
    def freedom(self) -> int:
        return min(self.new.games, self.old.games) - 1

    @property
    def centre_and_error(self) -> tuple[float, float]:
        sides = new, old = self.new, self.old
        if new.share is not None and old.share is not None:
            # One made-up yes and no a side (Agresti and Caffo) steadies shares near 0 and 1.
            means = [(_value_of(side) * side.games + 1) / (side.games + 2) for side in sides]
            variances = [share * (1 - share) for share in means]
        else:
            means, variances = [_value_of(s) for s in sides], [_spread_of(s) ** 2 for s in sides]
        # A small sample can look steadier than it is, so neither gets less than both as one.
        weight, centre = new.games / (new.games + old.games), means[0] - means[1]
        pooled = weight * variances[0] + (1 - weight) * (variances[1] + weight * centre**2)
        errors = (max(v, pooled) / side.games for v, side in zip(variances, sides, strict=True))
        return centre, math.sqrt(sum(errors))

    @property
    def scatter(self) -> Scatter | None:
        """From the luck of the trainings, then and now."""
        if self.new.trainings == self.old.trainings == 1:
            return None
        return _scatter_of(self.new).plus(_scatter_of(self.old))

    def interval(self, alpha: float) -> Ends:
        centre, error = self.centre_and_error
        reach = critical_t(alpha, self.freedom) * error
        if not isinstance(self.figure.basis, Sample):
            # No mean of separate games: it may be biased, or less sure than its count suggests.
            own = max(abs(end - self.figure.value) for end in self.figure.interval(alpha))
            reach = max(reach, own * math.sqrt(1 + self.new.games / self.old.games))
        ends = hull((centre - reach, centre + reach), (self.value, self.value))
        return covering(ends, self.value, self.scatter, alpha)

    @property
    def text(self) -> str:
        low, high = within_reach(*self.interval(ALPHA), is_share=self.figure.is_share)
        return Estimate(self.value, low, high, is_share=self.figure.is_share).signed_text

    @property
    def odds_text(self) -> str:
        p = two_sided_p(*self.centre_and_error, self.freedom)
        p = max(p, two_sided_p(self.value, *self.scatter)) if self.scatter else p
        if p < 1e-6:
            return "chance alone would do that less than once in a million runs"
        return f"chance alone would do that about once in {float(f'{1 / p:.2g}'):,.0f} runs"


def judge_drift(name: str, figure: object, old: Recorded | None, alpha: float) -> Finding:
    new = Recorded.of(figure)
    if old is None:
        text = f"{figure!r} is not in the baseline"
        return Finding(name=name, status="no baseline", text=text, against_baseline=True)
    if _is_same(new, old):
        verdict: Judgement = "held", f"{figure!r}, the same as the baseline"
    elif isinstance(figure, Estimate) and old.exact is None:
        verdict = _judge_shift(figure, new, old, alpha)
    else:
        before = _value_of(old) if old.exact is None else old.exact
        verdict = "failed", f"moved from {before!r} to {figure!r}"
    changes = new.setup.differences_from(old.setup) if new.setup and old.setup else []
    status, text = verdict
    return Finding(name=name, status=status, text=text, rule_changes=changes, against_baseline=True)


def _is_same(new: Recorded, old: Recorded) -> bool:
    if new.games and new.games == old.games:
        return _value_of(new) == _value_of(old)
    return new.model_dump(exclude={"setup"}) == old.model_dump(exclude={"setup"})


def _judge_shift(figure: Estimate, new: Recorded, old: Recorded, alpha: float) -> Judgement:
    before, after = figure.show_apart(_value_of(old), _value_of(new))
    games = f"{old.games:,} games then, {new.games:,} now"
    shown = f"{before} in the baseline, {after} now"
    if old.games and not new.games:
        return "unsure", f"{before} in the baseline, but it now applies to no game ({games})"
    if min(old.games, new.games) < 2:
        return "unsure", f"{shown} ({games}): {too_few(1, math.inf, 0)}"
    shift = Shift(figure, new, old)
    low, high = shift.interval(alpha)
    if (
        (low > 0 or high < 0)
        and new.setup
        and old.setup
        and new.setup.has_another_learner(old.setup)
    ):
        return "unsure", (
            f"moved from {before} to {after}, but the bots now learn differently, so the rules may "
            "not be the cause; record the baseline again with the rules as they were"
        )
    if low > 0 or high < 0:
        return "failed", f"moved from {before} to {after}, by {shift.text}; {shift.odds_text}"
    reach, narrow = (high - low) / 2, narrow_reach(old)
    if reach <= narrow:
        return "held", f"{shown}: within sampling noise, at {shift.text}"
    hidden = f"a shift of {figure.show(reach, signed=True).lstrip('+')}"
    if figure.is_share and reach >= 1:
        hidden = "any shift"
    if figure.varies_by_training:
        return "unsure", f"{shown}: {hidden} could pass unseen, since {TRAININGS_DIFFER}"
    each = 2 * new.games * old.games // (new.games + old.games)  # as sure as these two counts
    return "unsure", (
        f"{shown}: {TOO_FEW}; {hidden} could pass unseen ({games}); about "
        f"{games_needed(each, min(reach / narrow, 1e6)):,} games, in both the baseline and the "
        "run, would decide it"
    )


def _value_of(figure: Recorded) -> float:
    return next((value for value in (figure.share, figure.mean) if value is not None), math.nan)


def _scatter_of(figure: Recorded) -> Scatter:
    if figure.trainings > 1:
        return Scatter(figure.training_error, figure.trainings - 1)
    return Scatter(_spread_of(figure) / math.sqrt(figure.games), figure.games - 1)


def _spread_of(figure: Recorded) -> float:
    return figure.spread if figure.share is None else math.sqrt(figure.share * (1 - figure.share))
