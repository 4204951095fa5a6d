"""What a free copy of each card is worth, from games in which cards are handed out at random."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.engine.state.card_types import NO_CARD
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.stats.intervals import Ends, Sample

Column = NDArray[Any]
GIFTS_EACH, SHARE_OF_BLANKS = 3, 0.2
FEWEST_FOR_A_LINE = 3
WELL_SPENT = 0.75
"""The quantile of worth for cost that makes the line. Cards for the endgame lie far below it."""
BAND = 0.5, 1.25
"""The shares of the line between which a sound card lies."""
LEEWAY = 0.08
"""The band's top is higher by what this share of the dearest cost buys, for the cheapest cards."""


def change(values: Column, name: str, training: Column | None, limits: Ends) -> Estimate:
    """The mean of each game's part in a change of win rate."""
    sample = replace(Sample.of(values.astype(float), limits, training), is_binary=False)
    ends = sample.interval(ALPHA)
    return Estimate(sample.mean, *ends, sample.games, name, True, sample.spread, basis=sample)


@dataclass(frozen=True)
class Handout:
    """Who gets what, by game and seat. Each game's result is that of its `judged` seat."""

    gifts: Column
    judged: Column
    weights: Column
    """By game and seat: 1 for the judged seat, and for its rivals together -1."""

    @classmethod
    def of(cls, gifts: Column, are_rivals: bool, chance: np.random.Generator) -> "Handout":
        games, seats, _ = gifts.shape
        judged = np.asarray(chance.integers(seats, size=games))
        is_judged = judged[:, None] == np.arange(seats)
        weights = np.where(is_judged, 1.0, -1 / max(1, seats - 1) * are_rivals)
        return cls(np.where(weights[:, :, None] == 0, NO_CARD, gifts), judged, weights)


def random_gifts(games: int, seats: int, cards: int, chance: np.random.Generator) -> Column:
    shape = games, seats, GIFTS_EACH
    return np.where(
        chance.random(shape) < SHARE_OF_BLANKS, NO_CARD, chance.integers(cards, size=shape)
    )


class Fit:
    """Least squares of winning on the seat, and on `terms`: numbers, laid out as gifts are."""

    def __init__(self, handout: Handout, terms: Column, count: int, winners: Column) -> None:
        games, seats = winners.shape
        game, seat, slot = np.nonzero(terms >= 0)
        rows = np.concatenate([game, np.arange(games)])
        columns = np.concatenate([terms[game, seat, slot], count + handout.judged])
        values = np.concatenate([handout.weights[game, seat], np.ones(games)])
        self._design = scipy.sparse.csr_array((values, (rows, columns)), (games, count + seats))
        self._inverse = np.linalg.pinv((self._design.T @ self._design).toarray(), hermitian=True)
        won = winners[np.arange(games), handout.judged].astype(float)
        self._slopes = self._inverse @ (self._design.T @ won)
        self.residuals = won - self._design @ self._slopes
        self._handout = handout

    def estimate(self, term: int, name: str, training: Column | None) -> Estimate:
        """From each game's influence on the slope, which needs no equal variances."""
        leverage = self._design @ self._inverse[:, term] * len(self.residuals)
        far = float(np.abs(leverage).max()) or float(len(leverage))
        slope = float(self._slopes[term])
        return change(slope + leverage * self.residuals, name, training, (slope - far, slope + far))

    def likeliest_pairs(self, cards: int) -> list[tuple[float, int, int]]:
        """By how many standard errors each two cards did better together than apart, best first."""
        gifts, weights = self._handout.gifts, self._handout.weights
        sums, squares = np.zeros((2, cards * cards))
        for one, other in combinations(range(gifts.shape[2]), 2):
            low, high = np.sort(gifts[:, :, [one, other]], axis=2).transpose(2, 0, 1)
            game, seat = np.nonzero((low >= 0) & (low < high))
            pair = low[game, seat] * cards + high[game, seat]
            np.add.at(sums, pair, weights[game, seat] * self.residuals[game])
            np.add.at(squares, pair, weights[game, seat] ** 2 * self.residuals.var())
        scores = sums / np.sqrt(np.where(squares > 0, squares, np.inf))
        return [(float(scores[n]), *divmod(int(n), cards)) for n in np.argsort(-scores)[:cards]]


@dataclass(frozen=True)
class PriceLine:
    """What a cost buys when it is well spent. Nothing buys nothing, so it runs through zero."""

    slope: float
    leeway: float

    @classmethod
    def through(cls, cards: Sequence[tuple[float, Estimate]]) -> "PriceLine | None":
        """From each card's cost and worth. None if too few cost something and are worth having."""
        rates = [worth.value / cost for cost, worth in cards if cost > 0 and worth.low > 0]
        if len(rates) < FEWEST_FOR_A_LINE:
            return None
        slope = float(np.quantile(rates, WELL_SPENT, method="lower"))  # the best card has no say
        return cls(slope, slope * LEEWAY * max(cost for cost, _ in cards))

    def band_at(self, cost: float) -> Ends:
        return BAND[0] * self.slope * cost, BAND[1] * self.slope * cost + self.leeway

    def side(self, cost: float, worth: Estimate, among: int) -> int:
        """1 if a card is clearly too cheap, and -1 if it is clearly too dear."""
        (low, high), (floor, top) = worth.interval(ALPHA / among), self.band_at(cost)
        return int(low > top) - int(high < floor)
