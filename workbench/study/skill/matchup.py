"""One bot against another, with seats rotated, at a table of any size."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.engine.errors import RuleError
from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.results.ledger import Column
from workbench.study.results.results import Results
from workbench.study.results.scores import merit
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner, other_seed

EVEN = 0.5
SAMPLE_GAMES = 64


def is_one_sided(base: Job, runner: Runner) -> bool:
    """Whether everyone plays against the game: alone, or all winning and losing together."""
    if base.game.outcome != "seats":
        return base.game.outcome == "won-lost"
    for bots in (base.game.quick_bot, "search:20"):
        try:
            winners = runner.one(replace(base, bots=bots, games=SAMPLE_GAMES)).outcomes.winners
        except RuleError:  # a weak bot may never finish; a real fault shows in the study itself
            continue
        if winners.any():
            return bool((winners.any(axis=1) == winners.all(axis=1)).all())
    return False


@dataclass(frozen=True)
class Matchup:
    """The bot takes each seat among rivals, and then a rival takes that seat among such bots."""

    base: Job
    bot: str
    rival: str
    is_one_sided: bool

    @cached_property
    def jobs(self) -> list[Job]:
        """In pairs, each of which shares its deals and dice."""
        seats, jobs = self.base.game.seats, []
        rotated = 1 if self.is_one_sided or seats == 2 else seats
        games = math.ceil(self.base.unplayed.requested / (2 * rotated))
        for seat in range(rotated):
            seed = other_seed(self.base.seed, seat) if seat else self.base.seed
            for one, rest in ((self.bot, self.rival), (self.rival, self.bot)):
                bots = [one if at == seat or self.is_one_sided else rest for at in range(seats)]
                jobs.append(replace(self.base, bots=bots, games=games, seed=seed))
        return jobs

    def score(self, runner: Runner) -> Score:
        played = [runner.so_far(job) for job in self.jobs]
        edges, gains = [], _gains(played)
        for seat, sides in enumerate(zip(played[::2], played[1::2], strict=True)):
            count = min(side.games for side in sides)
            ours, theirs = (gain[:count] for gain in gains[2 * seat : 2 * seat + 2])
            edge = ours[:, seat] - theirs[:, seat]
            if ours.shape[1] == 2 and not self.is_one_sided:
                edge = (edge + theirs[:, 1] - ours[:, 1]) / 2
            edges.append(edge)
        trainings = math.lcm(*(results.about.trainings for results in played))
        training = np.concatenate([np.arange(len(edge)) % trainings for edge in edges])
        return Score(self.bot, self.rival, EVEN + np.concatenate(edges) / 2, played, training)


def _gains(played: list[Results]) -> list[Column]:
    """What each seat got from each game, from 0 to 1: a win, or its score among all those seen."""
    if played[0].about.played_for == "win":
        return [results.outcomes.winners.astype(float) for results in played]
    merits = [merit(results.about, results.outcomes.scores) for results in played]
    seen = np.concatenate(merits)
    worst, best = (seen.min(), seen.max()) if len(seen) else (0, 0)
    return [(each - worst) / (best - worst or 1) for each in merits]


@dataclass(frozen=True)
class Score:
    """Half, plus half of how much more often the bot wins than its rival in the same place.

    Between two players, that is the share of wins with a draw as half. In a game that is played
    for its score, the best score seen counts as a win, the worst as a loss, and the rest between.
    """

    bot: str
    rival: str
    values: Column
    """One for each pair of games."""
    played: list[Results]
    training: Column | None = None
    """Which training played each pair."""

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        name = f"{self.bot} against {self.rival}"
        pairs = estimate_mean(self.values, name, is_share=True, alpha=alpha, training=self.training)
        return replace(pairs, games=2 * pairs.games, spread=pairs.spread * 2**0.5, is_binary=False)

    def side(self, among: int) -> int:
        """1 if the bot is clearly the better, -1 if the worse, allowing for so many scores."""
        figure = self.estimate(ALPHA / among)
        return int(figure.low > EVEN) - int(figure.high < EVEN)

    def reversed(self) -> Score:
        return Score(self.rival, self.bot, 1 - self.values, self.played, self.training)

    def plausible(self, count: int, chance: np.random.Generator) -> Column:
        """Scores left possible by the games (a Bayesian bootstrap), or by the trainings."""
        levels, times = np.unique(np.append(self.values, [0, 1]), return_counts=True)
        weights = times - 0.5 * np.isin(levels, (0, 1))
        scores = np.asarray(chance.dirichlet(weights, count) @ levels)
        figure = self.estimate()
        if figure.scatter is None:
            return scores
        error = max(figure.scatter.error, float(scores.std()))
        drawn = scores.mean() + error * chance.standard_t(figure.scatter.freedom, count)
        limits = scores.min() / 2, (1 + scores.max()) / 2  # a rating must be finite
        return np.asarray(drawn.clip(*limits))
