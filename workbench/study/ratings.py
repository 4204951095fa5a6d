"""Summing up scores between bots: ratings from a round robin, and the trace of a ladder."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.study.estimate import ALPHA, Estimate
from workbench.study.ledger import Column
from workbench.study.matchup import Score

RESAMPLES = 1_000
ELO = 400 / math.log(10)
NEWTON_STEPS = 40


def rate_bots(scores: Sequence[Score]) -> dict[str, Estimate]:
    """Bradley and Terry's strengths on Elo's scale, averaging 0, the strongest first."""
    bots = list(dict.fromkeys(name for score in scores for name in (score.bot, score.rival)))
    if not bots:
        return {}
    seating = np.array([[(n == s.bot) - (n == s.rival) for n in bots] for s in scores], float)
    # Half a made-up pair each way keeps the rating of a bot that never loses finite.
    seen = [(score.values.sum() + 0.5) / (len(score.values) + 1) for score in scores]
    shares = np.vstack([seen, _plausible(scores)])
    strength = np.zeros((len(shares), len(bots)))
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-strength @ seating.T))
        slope = np.einsum("sa,rs,sb->rab", seating, expected * (1 - expected), seating)
        pull = ((shares - expected) @ seating)[..., None]
        step = np.linalg.solve(slope + 1e-9 * np.eye(len(bots)) + 1, pull)[..., 0]
        strength += step / np.maximum(1, abs(step).max(axis=1, keepdims=True))
    found = {}
    for bot, column in zip(bots, ELO * strength.T, strict=True):
        games = sum(2 * len(s.values) for s in scores if bot in (s.bot, s.rival))
        found[bot] = resampled(f"Rating of {bot}", column, games)
    return dict(sorted(found.items(), key=lambda item: -item[1].value))


def skill_trace(rungs: Sequence[Score]) -> Estimate:
    """From 0 to 1: the edge foreseen for the next doubling, and the rest by the edges so far."""
    if not rungs:
        return Estimate(math.nan, math.nan, math.nan, 0, "Skill trace")
    edges = 2 * np.vstack([[rung.values.mean() for rung in rungs], _plausible(rungs)]) - 1
    line = np.polyfit(np.arange(len(rungs)), edges.T, min(1, len(rungs) - 1))
    foreseen = np.clip(np.polyval(line, len(rungs)), 0, 1)
    traces = foreseen + (1 - foreseen) * (np.maximum(edges, 0) ** 2).mean(axis=1)
    return resampled("Skill trace", traces, sum(2 * len(rung.values) for rung in rungs))


def _plausible(scores: Sequence[Score]) -> Column:
    chance = np.random.default_rng(0)
    return np.column_stack([score.plausible(RESAMPLES, chance) for score in scores])


def resampled(name: str, values: Column, games: int) -> Estimate:
    """The first value is the one that was seen, and the others are what it might have been."""
    low, high = np.quantile(values[1:], [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    value, spread = float(values[0]), float(values[1:].std()) * math.sqrt(games)
    return Estimate(value, min(low, value), max(high, value), games, name, spread=spread)
