"""Making up for the talk that logs leave out, for each size of table.

People learn more than the record shows, and a bot may not peek. So four settings bend the counted
votes until bots' games come out as people's did, and each is bent as little as will do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from workbench.games.resistance import habits, humanlike

Numbers = NDArray[Any]
Play = Callable[[Numbers, float], pd.DataFrame]
"""Bots' games at one size of table, with these settings and this chance of a best guess."""

SETTINGS, STEPS, FURTHEST = 4, 3, 3.0
USUAL_FOCUS, USUAL_GUESS = 2.0, 0.8
TOLERANCE = 0.01
"""A miss of this size weighs as much as changing a setting by 1."""
PRIOR_GAMES = 400, 0, 400
"""For each figure, a size of table leans towards the trend as if that were so many more games."""


def bent(approve: Numbers, settings: Numbers) -> Numbers:
    """One size's chances of approval, by outlook, place, stage and opinion."""
    focus, trust, candour, cover = settings
    odds = logit(approve.reshape(habits.OUTLOOKS, habits.PLACES, habits.STAGES, habits.OPINIONS))
    rebel, merlin, spy = (odds[n] for n in (humanlike.IN_THE_DARK, humanlike.MERLIN, humanlike.SPY))
    middle = rebel.mean(axis=-1, keepdims=True)
    rebel[:] = middle + USUAL_FOCUS * 1.5**focus * (rebel - middle)
    rebel[:, :2] += trust
    merlin[:, :3] += candour * np.array([1, 1, -1, -1])
    spy[:, :2, :2] += cover
    return np.asarray(expit(odds))


def _outcomes(table: pd.DataFrame) -> pd.DataFrame:
    missions_won = table.merlin_found.notna() | (table.rebels_win == 1)
    return pd.concat([missions_won.astype(float), table.approved, table.merlin_found], axis=1)


def wanted_figures(people: pd.DataFrame) -> dict[int, Numbers]:
    """By size: missions won, teams approved and Merlin found. NaN where there is no Merlin."""
    found = []
    for (_, column), prior in zip(_outcomes(people).items(), PRIOR_GAMES, strict=True):
        groups = column.groupby(people.players)
        means, counts = groups.mean(), groups.count()
        known = counts[counts > 0].index
        if len(known) > 2:
            line = np.polyfit(known, means[known], 1, w=np.sqrt(counts[known]))
            means += (np.polyval(line, means.index) - means) * prior / (prior + counts)
        found.append(means)
    return {int(size): row.to_numpy() for size, row in pd.concat(found, axis=1).iterrows()}  # type: ignore[call-overload]


def calibrated(wanted: Numbers, play: Play) -> tuple[Numbers, float]:
    """The settings and the chance of a best guess, by damped Gauss-Newton steps."""

    def figures(settings: Numbers, guess: float = USUAL_GUESS) -> Numbers:
        table = play(settings, guess)
        return np.append(_outcomes(table).mean(), len(table))

    settings = np.zeros(SETTINGS)
    *now, games = figures(settings)
    slopes = np.nan_to_num([figures(step)[:-1] - now for step in np.eye(SETTINGS)]).T
    damping = (TOLERANCE**2 + 0.5 / games) * np.eye(len(wanted))
    for _ in range(STEPS):
        step = slopes.T @ np.linalg.solve(slopes @ slopes.T + damping, np.nan_to_num(wanted - now))
        settings = (settings + step).clip(-FURTHEST, FURTHEST)
        *now, _ = figures(settings)
    blind = figures(settings, 0)[2]
    if not now[2] > blind or np.isnan(wanted[2]):
        return settings, USUAL_GUESS
    return settings, float(np.clip(USUAL_GUESS * (wanted[2] - blind) / (now[2] - blind), 0, 1))
