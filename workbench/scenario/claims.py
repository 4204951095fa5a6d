"""Judging a figure against a stated value, range or rival, allowing for sampling noise."""

import math
import numbers
from collections.abc import Callable

from workbench.engine.errors import BadInput
from workbench.scenario.messages import Status
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.keeping.baseline import Recorded
from workbench.study.results.difference import Difference, within_reach
from workbench.study.stats.intervals import Ends, sum_interval
from workbench.study.text import count_of

FALSE_ALARMS = 0.001
"""The most often that noise alone fails one call of `expect`."""
SPARE_GAMES = 2
"""With just enough games, the next run would be undecided half the time. Twice that seldom is."""
TOO_CLOSE = 10
"""A figure within a tenth of its reach of a limit may as well be on it."""

Judgement = tuple[Status, str]
TOO_FEW = "too few games to know"
TRAININGS_DIFFER = "the bots' trainings differ, which more games do not even out"


def judge_equal(figure: object, wanted: object, alpha: float) -> Judgement:
    if isinstance(figure, Estimate):
        return _judge_estimate_equal(figure, as_number(wanted, "equals"), alpha)
    figure, wanted = (x.tolist() if hasattr(x, "tolist") else x for x in (figure, wanted))
    if isinstance(figure, float) and isinstance(wanted, int | float):
        same = math.isclose(figure, wanted, rel_tol=1e-9, abs_tol=1e-12)
    else:
        same = bool(figure == wanted)
    return (
        ("held", f"{figure!r}, as expected") if same else ("failed", f"{figure!r}, not {wanted!r}")
    )


def _judge_estimate_equal(figure: Estimate, target: float, alpha: float) -> Judgement:
    shown = f"{_told(figure, target)}; expected {figure.show_exactly(target)}"
    low, high = figure.interval(alpha)
    if not low <= target <= high:
        return _judge_miss(figure, target, shown, alpha)
    reach, narrow = (high - low) / 2, narrow_reach(Recorded.of(figure))
    if reach <= narrow:
        return "held", shown
    return "unsure", f"{shown}: {too_few(figure.games, reach, narrow)}"


def judge_range(
    figure: object, least: float, most: float, alpha: float, *, strict: bool = False
) -> Judgement:
    def inside(low: float, high: float) -> bool:
        return least < low and high < most if strict else least <= low and high <= most

    if not isinstance(figure, Estimate):
        value = as_number(figure, "The figure")
        shown = f"{value:.15g}; expected {_range_text(least, most, '{:.15g}'.format)}"
        return "held" if inside(value, value) else "failed", shown
    shown = (
        f"{_told(figure, least, most)}; expected {_range_text(least, most, figure.show_exactly)}"
    )
    if inside(figure.low, figure.high):
        return "held", shown
    value = figure.value
    if value < least or value > most:
        return _judge_miss(figure, least if value < least else most, shown, alpha)
    arms = [(value - figure.low, value - least), (figure.high - value, most - value)]
    reach, room = max(arms, key=lambda arm: math.atan2(*arm))  # the arm that fits the worst
    return "unsure", f"{shown}: {too_few(figure.games, reach, room)}"


def _judge_miss(figure: Estimate, limit: float, shown: str, alpha: float) -> Judgement:
    """For a figure on the wrong side of a limit."""
    room, side = abs(limit - figure.value), int(limit > figure.value)
    usual, wary = (
        abs(ends[side] - figure.value)
        for ends in (figure.interval(alpha), figure.wary_interval(alpha))
    )
    return _judge_shortfall(figure.games, room, usual, wary, shown, alpha)


def _judge_shortfall(
    games: int, room: float, usual: float, wary: float, shown: str, alpha: float
) -> Judgement:
    """Whether a claim that is out by `room` is false, given how far its intervals reach."""
    if wary < room:
        how_sure = f"less than once in {1 / alpha:,.0f} runs"
        return "failed", f"{shown}, and chance alone would miss by that much {how_sure}"
    if math.isinf(wary) and math.isfinite(usual):
        return "unsure", (
            f"{shown}: {TOO_FEW}; every game gave the same, which says nothing of how far a rare "
            "one may differ, and more games decide it only if one does. If none can, expect the "
            "plain number, .value"
        )
    reason = "; a rare game, unlike any seen, could make up the difference" if usual < room else ""
    return "unsure", f"{shown}: {too_few(games, wary, room)}{reason}"


def judge_order(figure: Estimate, rival: Estimate, sign: int, alpha: float) -> Judgement:
    """Whether `figure` is above (`sign` 1) or below (-1) `rival`."""
    same_games = _same_games(Recorded.of(figure), Recorded.of(rival))

    def lead(interval: Callable[[Estimate, float], Ends], level: float) -> Ends:
        terms = [(w, e.value, interval(e, level)) for w, e in ((sign, figure), (-sign, rival))]
        # Figures from the same games may move against each other, so allow for the worst.
        return sum_interval(terms, independent=not same_games)

    low, high = lead(Estimate.interval, ALPHA)
    ends = within_reach(*sorted([sign * low, sign * high]), is_share=figure.is_share)
    gap = Difference(rival, figure, *ends, math.nan)
    theirs, mine = gap.values_text
    shown = f"{mine}; expected {'above' if sign > 0 else 'below'} {theirs}"
    if same_games and figure == rival and figure.name == rival.name:
        return "failed", f"{shown}, but the two are the very same games"
    shown += f"; the gap is {gap.change_text}"
    if low > 0:
        return "held", shown
    ahead, games = sign * gap.value, min(figure.games, rival.games)
    if not ahead < 0:
        return "unsure", f"{shown}: {too_few(games, ahead - low, ahead)}"

    usual, far = (
        lead(ends, alpha)[1] - ahead for ends in (Estimate.interval, Estimate.wary_interval)
    )
    return _judge_shortfall(games, -ahead, usual, far, shown, alpha)


def too_few(games: int, reach: float, room: float) -> str:
    """Says how many games would shrink an interval's `reach` until it fits the `room`."""
    if not games:
        return f"{TOO_FEW}; it applied to no game, so no number of games is sure to decide it"
    if not math.isfinite(reach):
        return f"{TOO_FEW}; it takes 2 games to have an interval, and about 100 to plan from"
    if room * TOO_CLOSE > reach:
        needed = games_needed(games, reach / room)
        return f"{TOO_FEW}; about {needed:,} games, in place of {games:,}, would decide it"
    return (
        f"{TOO_FEW}; it lies so near the limit that it would take over "
        f"{games_needed(games, TOO_CLOSE):,} games to decide, or else a claim with more room"
    )


def games_needed(games: int, shrinkage: float) -> int:
    """For an interval so many times shorter, rounded up to two digits."""
    needed = math.ceil(games * max(shrinkage, 1) ** 2 * SPARE_GAMES)
    step: int = 10 ** max(0, len(str(needed)) - 2)
    return -(-needed // step) * step


def narrow_reach(figure: Recorded) -> float:
    """The reach within which a shift that matters would show: 10 points, or a tenth of a mean."""
    if figure.mean is None:
        return 0.1
    return max(0.1 * abs(figure.mean), 0.2 * figure.spread) or 0.1


def as_number(value: object, role: str) -> float:
    if not isinstance(value, numbers.Real):
        raise BadInput(f"{role} must be a number here, not {type(value).__name__}.")
    return float(value)


def _told(figure: Estimate, *limits: float) -> str:
    """The figure, with the digits that show on which side of each limit it is."""
    if math.isnan(figure.value):
        return repr(figure)
    value = figure.show_apart(figure.value, *filter(math.isfinite, limits))[0]
    return f"{value} ({figure.interval_text}) in {count_of(figure.games, 'game')}"


def _same_games(a: Recorded, b: Recorded) -> bool:
    if a.setup is None or b.setup is None:
        return False
    return a.setup.model_dump(exclude={"variant"}) == b.setup.model_dump(exclude={"variant"})


def _range_text(least: float, most: float, show: Callable[[float], str]) -> str:
    if least == -math.inf:
        return f"below {show(most)}"
    return f"above {show(least)}" if most == math.inf else f"{show(least)} to {show(most)}"
