"""A game with secrets in sequence form, and its equilibrium by discounted CFR.

A sequence is an option in one of a seat's situations, which stands for all its choices up to there.
The method is Brown and Sandholm's (2019), with the exponents 1.5, 0 and 2 and alternating updates.
"""

from itertools import pairwise

import numpy as np
import scipy

from workbench.study.solving.graph import Column, Graph, Watch

ROUNDS_A_CHECK, MOST_ROUNDS = 10, 50_000
REGRET_POWER, MEAN_POWER = 1.5, 2


class Seat:
    """One seat's sequences: 0 is the empty one, and the others are in order of depth."""

    def __init__(self, graph: Graph, seat: int) -> None:
        mine = np.flatnonzero(
            (graph.option_counts > 0) & (graph["players"][: graph.positions] == seat)
        )
        mine = mine[mine > 0]
        positions = mine[np.unique(graph["situations"][mine], return_index=True)[1]]
        self._number(graph, seat, positions)
        depths, above = np.zeros(self.size, int), np.append(0, np.repeat(self.parents, self.counts))
        while ((deeper := (depths[above] + 1) * (np.arange(self.size) > 0)) != depths).any():
            depths = deeper
        levels = depths[self.starts]
        self._number(graph, seat, positions[np.argsort(levels, kind="stable")])
        ends = np.cumsum(np.bincount(levels)).tolist()
        self._levels = [slice(*each) for each in pairwise(ends)]
        self._above = np.repeat(self.parents, self.counts)

    def _number(self, graph: Graph, seat: int, positions: Column) -> None:
        self.positions, self.counts = positions, graph.option_counts[positions]
        """One position for each situation, and how many options it has."""
        self.starts, self.size = 1 + np.cumsum(self.counts) - self.counts, 1 + self.counts.sum()
        offsets = np.repeat(graph.first_option[positions] - self.starts, self.counts)
        self.options = offsets + np.arange(1, self.size)
        keys = np.append(0, graph["sequences"][self.options])
        self._by_key = np.argsort(keys)
        self._keys = keys[self._by_key]
        self.parents = self.numbers(graph["lasts"][2 * positions + seat])

    def numbers(self, keys: Column) -> Column:
        return self._by_key[np.searchsorted(self._keys, keys)]

    def _span(self, level: slice) -> slice:
        return slice(self.starts[level.start], self.starts[level][-1] + self.counts[level][-1])

    def shares(self, weights: Column) -> Column:
        """A policy: the weights as shares of each situation's, or else equal shares."""
        if self.size == 1:
            return np.ones(1)
        totals = np.repeat(np.add.reduceat(weights, self.starts), self.counts)
        policy = np.append(1, np.repeat(1 / self.counts, self.counts))
        np.divide(weights[1:], totals, out=policy[1:], where=totals > 0)
        return policy

    def plan(self, policy: Column) -> Column:
        """The chance that the seat plays each whole sequence."""
        plan = policy.copy()
        for span in map(self._span, self._levels):
            plan[span] *= plan[self._above[span.start - 1 : span.stop - 1]]
        return plan

    def back_up(self, gains: Column, policy: Column | None = None) -> Column:
        """Add to each sequence's gain what follows it, by a policy or else at best."""
        found = np.zeros(len(self.counts))
        for level in reversed(self._levels):
            span = self._span(level)
            starts = self.starts[level] - span.start
            if policy is None:
                found[level] = np.maximum.reduceat(gains[span], starts)
            else:
                found[level] = np.add.reduceat(gains[span] * policy[span], starts)
            np.add.at(gains, self.parents[level], found[level])
        return found


class SequenceForm:
    """A game for one has a second seat that never moves."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.seats = graph, [Seat(graph, 0), Seat(graph, 1)]
        ends = np.flatnonzero(graph.option_counts == 0)
        lasts = [seat.numbers(graph["lasts"][2 * ends + n]) for n, seat in enumerate(self.seats)]
        self._payoffs = [
            scipy.sparse.csr_array(
                (graph["reach"][ends] * graph.values[ends, n], (lasts[n], lasts[1 - n])),
                (self.seats[n].size, self.seats[1 - n].size),
            )
            for n in range(graph.game.seats)
        ]

    def gains(self, seat: int, plans: list[Column]) -> Column:
        gains: Column = self._payoffs[seat] @ plans[1 - seat]
        return gains

    def values(self, plans: list[Column]) -> Column:
        return np.array([plans[n] @ self.gains(n, plans) for n in range(len(self._payoffs))])

    def gap(self, plans: list[Column]) -> float:
        """What a best reply gains, as a mean over the seats."""
        best = [self.gains(n, plans) for n in range(len(self._payoffs))]
        for seat, gains in zip(self.seats, best, strict=False):
            seat.back_up(gains)
        return max(0.0, float(np.mean([gains[0] for gains in best] - self.values(plans))))

    def equilibrium(self, gap: float, watch: Watch) -> list[Column]:
        """Each seat's policy. An interrupt, or running out of rounds, gives the best so far."""
        regrets, sums = ([np.zeros(seat.size) for seat in self.seats] for _ in range(2))
        policies = [seat.shares(each) for seat, each in zip(self.seats, regrets, strict=True)]
        plans = [seat.plan(each) for seat, each in zip(self.seats, policies, strict=True)]
        self.was_stopped = False
        try:
            for number in range(1, MOST_ROUNDS + 1):
                kept = number**REGRET_POWER / (number**REGRET_POWER + 1)
                for n, seat in enumerate(self.seats[: len(self._payoffs)]):
                    gains = self.gains(n, plans)
                    usual = seat.back_up(gains, policies[n])
                    regrets[n][1:] += gains[1:] - np.repeat(usual, seat.counts)
                    regrets[n] *= np.where(regrets[n] > 0, kept, 0.5)
                    policies[n] = seat.shares(np.maximum(regrets[n], 0))
                    sums[n] += number**MEAN_POWER * plans[n]
                    plans[n] = seat.plan(policies[n])
                if number % ROUNDS_A_CHECK == 0:
                    now = self.gap([each / each[0] if each[0] else each + 1 for each in sums])
                    watch(self.graph.positions, f"a gap of {now:.2g}")
                    if now <= gap:
                        break
        except KeyboardInterrupt:
            self.was_stopped = True
        return [seat.shares(each) for seat, each in zip(self.seats, sums, strict=True)]

    def plans(self, policies: list[Column]) -> list[Column]:
        return [seat.plan(each) for seat, each in zip(self.seats, policies, strict=True)]

    def option_values(self, position: int, plans: list[Column]) -> Column:
        """For a player who knows only their situation, and who plays on as well as can be."""
        graph = self.graph
        player, situations = int(graph["players"][position]), graph["situations"][: graph.positions]
        seat, gains = self.seats[player], self.gains(player, plans)
        seat.back_up(gains)
        alike = np.flatnonzero(situations == situations[position])
        others = self.seats[1 - player].numbers(graph["lasts"][2 * alike + 1 - player])
        reach = graph["reach"][alike] @ plans[1 - player][others]
        found: Column = gains[seat.numbers(graph["sequences"][graph.options(position)])] / reach
        return found
