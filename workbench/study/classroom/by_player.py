"""Figures from people's games, in which one player's games resemble each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.results.ledger import Column
from workbench.study.stats.intervals import Ends, hull


def by_player(
    values: Column, players: Sequence[str], name: str = "", *, is_share: bool = False, key: str = ""
) -> Estimate:
    """The mean of all games, which is no surer than the mean of the players' own means."""
    games = estimate_mean(values, name, is_share=is_share, key=key)
    player = np.unique(players, return_inverse=True)[1]
    means = np.bincount(player, values) / np.bincount(player)
    bounds = partial(_interval, games, estimate_mean(means, is_share=is_share))
    low, high = bounds(ALPHA)
    return replace(games, low=low, high=high, basis=bounds)


def _interval(games: Estimate, players: Estimate, alpha: float) -> Ends:
    return hull(games.interval(alpha), players.interval(alpha))
