"""Judging a figure against a stated value, range or rival, allowing for sampling noise."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass

from workbench.engine.errors import BadInput
from workbench.scenario.messages import Status
from workbench.study.baseline import Recorded
from workbench.study.difference import within_reach
from workbench.study.estimate import ALPHA, Estimate, critical_t, two_sided_p
from workbench.study.text import count_of

FALSE_ALARMS = 0.001
"""The most often that noise alone fails one call of `expect`."""

Judgement = tuple[Status, str]
TOO_FEW = "too few games to know"


@dataclass(frozen=True)
class Gap:
    """One recorded figure less another, from separate games."""

    value: float
    centre: float
    error: float
    freedom: int

    @classmethod
    def between(cls, new: Recorded, old: Recorded, *, same_games: bool = False) -> Gap:
        value = value_of(new) - value_of(old)
        freedom = min(new.games, old.games) - 1
        if freedom < 1:
            return cls(value, value, math.inf, 1)
        sides = (new, old)
        if new.share is not None and old.share is not None:
            # One made-up yes and no a side (Agresti and Caffo) steadies shares near 0 and 1.
            shares = [(value_of(side) * side.games + 1) / (side.games + 2) for side in sides]
            centre = shares[0] - shares[1]
            variances = [share * (1 - share) for share in shares]
        else:
            centre, variances = value, [spread_of(side) ** 2 for side in sides]
        # A small sample can look steadier than it is, so neither side gets less than the pool's.
        pooled = (variances[0] * new.games + variances[1] * old.games) / (new.games + old.games)
        errors = [
            math.sqrt(max(variance, pooled) / side.games)
            for variance, side in zip(variances, sides, strict=True)
        ]
        # Figures from the same games may move against each other; the sum allows for the worst.
        return cls(value, centre, sum(errors) if same_games else math.hypot(*errors), freedom)

    def interval(self, alpha: float) -> tuple[float, float]:
        reach = critical_t(alpha, self.freedom) * self.error
        return min(self.value, self.centre - reach), max(self.value, self.centre + reach)

    @property
    def p(self) -> float:
        return two_sided_p(self.centre, self.error, self.freedom)

    def text(self, *, is_share: bool) -> str:
        low, high = within_reach(*self.interval(ALPHA), is_share=is_share)
        return Estimate(self.value, low, high, is_share=is_share).signed_text


def value_of(figure: Recorded) -> float:
    return next((value for value in (figure.share, figure.mean) if value is not None), math.nan)


def spread_of(figure: Recorded) -> float:
    return figure.spread if figure.share is None else math.sqrt(figure.share * (1 - figure.share))


def odds_text(p: float) -> str:
    if p < 1e-6:
        return "chance alone would do that less than once in a million runs"
    return f"chance alone would do that about once in {float(f'{1 / p:.2g}'):,.0f} runs"


def judge_equal(figure: object, wanted: object, alpha: float) -> Judgement:
    if isinstance(figure, Estimate):
        target = as_number(wanted, "equals")
        shown = f"{figure} in {count_of(figure.games, 'game')}; expected {figure.show(target)}"
        low, high = _sure_interval(figure, alpha)
        if not low <= target <= high:
            return "failed", f"{shown}, and {_how_sure(alpha)}"
        is_sharp = is_precise((high - low) / 2, Recorded.of(figure))
        return ("held", shown) if is_sharp else ("unsure", f"{shown}: {TOO_FEW}")
    figure, wanted = (x.tolist() if hasattr(x, "tolist") else x for x in (figure, wanted))
    if isinstance(figure, float) and isinstance(wanted, int | float):
        same = math.isclose(figure, wanted, rel_tol=1e-9, abs_tol=1e-12)
    else:
        same = bool(figure == wanted)
    return (
        ("held", f"{figure!r}, as expected") if same else ("failed", f"{figure!r}, not {wanted!r}")
    )


def judge_range(
    figure: object, least: float, most: float, alpha: float, *, strict: bool = False
) -> Judgement:
    def inside(low: float, high: float) -> bool:
        return least < low and high < most if strict else least <= low and high <= most

    if not isinstance(figure, Estimate):
        value = as_number(figure, "The figure")
        shown = f"{value:g}; expected {_range_text(least, most, lambda end: f'{end:g}')}"
        return "held" if inside(value, value) else "failed", shown
    wanted = _range_text(least, most, figure.show)
    shown = f"{figure} in {count_of(figure.games, 'game')}; expected {wanted}"
    if inside(figure.low, figure.high):
        return "held", shown
    low, high = _sure_interval(figure, alpha)
    if high < least or low > most or low == high:
        return "failed", f"{shown}, and {_how_sure(alpha)}"
    return "unsure", f"{shown}: {TOO_FEW}"


def judge_order(figure: Estimate, rival: Estimate, sign: int, alpha: float) -> Judgement:
    """Whether `figure` is above (`sign` 1) or below (-1) `rival`."""
    mine, theirs = Recorded.of(figure), Recorded.of(rival)
    same_games = _same_games(mine, theirs)
    gap = Gap.between(mine, theirs, same_games=same_games)
    side = "above" if sign > 0 else "below"
    shown = f"{figure.show(figure.value)}; expected {side} {rival.show(rival.value)}"
    if same_games and figure == rival and figure.name == rival.name:
        return "failed", f"{shown}, but the two are the very same games"
    shown += f"; the gap is {gap.text(is_share=figure.is_share)}"
    if all(sign * end > 0 for end in gap.interval(ALPHA)):
        return "held", shown
    if all(sign * end <= 0 for end in gap.interval(alpha)):
        return "failed", f"{shown}, and {_how_sure(alpha)}"
    return "unsure", f"{shown}: {TOO_FEW}"


def is_precise(reach: float, figure: Recorded) -> bool:
    """Whether a shift that matters would have shown: 10 points, or a tenth of a mean."""
    if figure.share is not None:
        return reach <= 0.1
    return reach <= max(0.1 * abs(value_of(figure)), 0.2 * figure.spread)


def as_number(value: object, role: str) -> float:
    if not isinstance(value, numbers.Real):
        raise BadInput(f"{role} must be a number here, not {type(value).__name__}.")
    return float(value)


def _same_games(a: Recorded, b: Recorded) -> bool:
    if a.setup is None or b.setup is None:
        return False
    return a.setup == b.setup.model_copy(update={"variant": a.setup.variant})


def _sure_interval(figure: Estimate, alpha: float) -> tuple[float, float]:
    """The interval that must miss for a failure. For shares it is exact (Clopper and Pearson)."""
    from scipy.special import betaincinv

    games = figure.games
    if figure.is_binary:
        yes = round(figure.value * games)
        low = betaincinv(yes, games - yes + 1, alpha / 2) if yes else 0.0
        high = betaincinv(yes + 1, games - yes, 1 - alpha / 2) if yes < games else 1.0
        return float(low), float(high)
    if games < 2:
        return -math.inf, math.inf
    reach = critical_t(alpha, games - 1) * figure.spread / math.sqrt(games)
    return figure.value - reach, figure.value + reach


def _how_sure(alpha: float) -> str:
    return f"chance alone would miss by that much less than once in {1 / alpha:,.0f} runs"


def _range_text(least: float, most: float, show: Callable[[float], str]) -> str:
    if least == -math.inf:
        return f"below {show(most)}"
    return f"above {show(least)}" if most == math.inf else f"{show(least)} to {show(most)}"
