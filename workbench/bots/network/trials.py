"""Measuring a learner against one opponent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

HALFWAY = "itself, halfway"


class Trial(NamedTuple):
    """Each game is played twice: with the learner in one seat, and with the opponent in all.

    That is fair to any seat, team or score, and to a game for one.
    """

    decisions: int
    opponent: str
    games: int
    reward: float
    """The learner's mean: its share of wins, or its score."""
    par: float
    """The opponent's mean in the same seats."""
    variance: float
    """Of the difference in one game."""

    @property
    def gain(self) -> float:
        return self.reward - self.par

    @property
    def margin(self) -> float:
        """Of the gain, at 95%."""
        return 1.96 * math.sqrt(self.variance / self.games)


def pooled(trials: Sequence[Trial]) -> list[Trial]:
    """One trial for each opponent."""
    found = []
    for opponent in dict.fromkeys(trial.opponent for trial in trials):
        own = [trial for trial in trials if trial.opponent == opponent]
        games = sum(trial.games for trial in own)
        means = np.average([trial[3:] for trial in own], 0, [trial.games for trial in own]).tolist()
        found.append(Trial(own[-1].decisions, opponent, games, *means))
    return found
