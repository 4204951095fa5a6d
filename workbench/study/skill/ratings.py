"""Summing up scores between bots: ratings from a round robin, and the trace of a ladder."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import scipy

from workbench.study.estimate import ALPHA, Estimate
from workbench.study.results.ledger import Column
from workbench.study.skill.matchup import Score
from workbench.study.stats.intervals import ANYWHERE, Ends, clipped, critical_t, hull, sum_interval

RESAMPLES = 1_000
ELO = 400 / math.log(10)
TAIL_FREEDOM = 10


def rate_bots(scores: Sequence[Score]) -> dict[str, Estimate]:
    """Bradley–Terry ratings on the Elo scale, averaging 0, the strongest first."""
    bots = list(dict.fromkeys(name for score in scores for name in (score.bot, score.rival)))
    if not bots:
        return {}
    seating = np.array([[(n == s.bot) - (n == s.rival) for n in bots] for s in scores], float)
    # Half a made-up pair each way keeps the rating of a bot that never loses finite.
    seen = [(score.values.sum() + 0.5) / (len(score.values) + 1) for score in scores]
    shares = np.vstack([seen, _plausible(scores)])
    strength = _fit_strengths(seating, shares)
    found, fewest = {}, min(len(score.values) for score in scores)
    for bot, column in zip(bots, ELO * strength.T, strict=True):
        games = sum(2 * len(s.values) for s in scores if bot in (s.bot, s.rival))
        # A few pairs understate how lopsided a pairing may be.
        plausible = column[0] + (column[1:] - column[0]) * (1 + 4 / fewest)
        found[bot] = resampled(f"Rating of {bot}", column[0], plausible[None], games)
    return dict(sorted(found.items(), key=lambda item: -item[1].value))


def _fit_strengths(seating: Column, shares: Column) -> Column:
    """The most likely strengths for each row of `shares`, fitted all at once. They sum to 0."""

    def loss_and_gradient(strengths: Column) -> tuple[float, Column]:
        leads = strengths.reshape(len(shares), -1) @ seating.T
        loss = np.logaddexp(0, leads) - shares * leads
        return loss.sum(), ((scipy.special.expit(leads) - shares) @ seating).ravel()

    start = np.zeros(len(shares) * seating.shape[1])
    fit = scipy.optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-11)
    return np.reshape(fit.x, (len(shares), -1))


def skill_trace(rungs: Sequence[Score]) -> Estimate:
    """From 0 to 1: the edge foreseen for the next doubling, and the rest by the edges so far."""
    if not rungs:
        return Estimate(math.nan, math.nan, math.nan, 0, "Skill trace")
    scores = [rung.estimate() for rung in rungs]
    bounds = partial(_trace_interval, scores)
    foreseen = _foresight(len(scores)) @ [score.value for score in scores]
    value = _trace(float(foreseen), [score.value for score in scores])
    (low, high), games = bounds(ALPHA), sum(score.games for score in scores)
    spread = (high - low) / 4 * math.sqrt(games)
    return Estimate(value, low, high, games, "Skill trace", spread=spread, basis=bounds)


def _foresight(rungs: int) -> Column:
    """What each rung's score weighs in the next one, on a straight line through them."""
    line = np.polyfit(np.arange(rungs), np.eye(rungs), min(1, rungs - 1))
    return np.asarray(np.polyval(line, rungs))


def _trace(foreseen: float, scores: Sequence[float]) -> float:
    edge, edges = np.clip(2 * foreseen - 1, 0, 1), np.maximum(2 * np.array(scores) - 1, 0)
    return float(edge + (1 - edge) * (edges**2).mean())


def _trace_interval(scores: Sequence[Estimate], alpha: float) -> Ends:
    """The trace grows with the foreseen score and with each rung's, so its ends are at theirs."""
    ends = [score.interval(alpha) for score in scores]
    terms = zip(_foresight(len(scores)), (score.value for score in scores), ends, strict=True)
    together = (score.interval(alpha / len(scores)) for score in scores)
    low, high = map(_trace, sum_interval(terms), zip(*together, strict=True))
    return low, high


def _plausible(scores: Sequence[Score]) -> Column:
    chance = np.random.default_rng(0)
    return np.column_stack([score.plausible(RESAMPLES, chance) for score in scores])


def resampled(
    name: str, seen: float, plausible: Column, games: int, limits: Ends = ANYWHERE
) -> Estimate:
    """Each row of `plausible` is what the figure might be, on one of several assumptions."""
    bounds = partial(_quantiles, float(seen), plausible, limits)
    spread = float(plausible.std()) * math.sqrt(games)
    return Estimate(float(seen), *bounds(ALPHA), games, name, spread=spread, basis=bounds)


def _quantiles(seen: float, plausible: Column, limits: Ends, alpha: float) -> Ends:
    """Where too few resamples lie to count, the interval goes on along Student's curve."""
    level = max(alpha, 20 / RESAMPLES)
    lows, highs = np.quantile(plausible, [level / 2, 1 - level / 2], axis=1)
    stretch = critical_t(alpha, TAIL_FREEDOM) / critical_t(level, TAIL_FREEDOM)
    low, high = (seen + stretch * (float(end) - seen) for end in (lows.min(), highs.max()))
    return hull(clipped((low, high), limits), (seen, seen))
