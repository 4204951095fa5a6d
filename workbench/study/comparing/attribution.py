"""Sharing a difference among the changes that made it: which mixtures to play, and their weights.

A mixture is the set of changes that are made, by their numbers.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import networkx as nx

from workbench.study.estimate import Estimate
from workbench.study.results.contrast import contrast, is_clear
from workbench.study.results.ledger import Column

Mixture = frozenset[int]
MOST_IN_EVERY_ORDER = 5


def orders(count: int) -> list[Sequence[int]]:
    """Every order; or the rotations, both ways, in which each change precedes each other evenly."""
    if count <= MOST_IN_EVERY_ORDER:
        return list(permutations(range(count)))
    rotations = [[*range(first, count), *range(first)] for first in range(count)]
    return [*rotations, *(each[::-1] for each in rotations)]


def mixtures(count: int) -> list[Mixture]:
    begun = {frozenset(order[:made]) for order in orders(count) for made in range(count + 1)}
    all_but_two = (frozenset(range(count)) - {*pair} for pair in combinations(range(count), 2))
    return sorted(begun.union(all_but_two), key=lambda each: (len(each), sorted(each)))


@dataclass(frozen=True)
class Attribution:
    shares: list[Estimate]
    """What each change adds, averaged over the orders in which they could be made (Shapley)."""
    alone: list[Estimate]
    joint: dict[tuple[int, int], Estimate]
    """How much more two changes do together than apart, with all the others made."""

    @property
    def groups(self) -> list[list[int]]:
        """The changes whose effects clearly depend on each other."""
        links = nx.Graph(pair for pair, effect in self.joint.items() if is_clear(effect))
        return sorted(map(sorted, nx.connected_components(links)))


def attribute(
    games: Mapping[Mixture, Column], among: int = 1, *, is_share: bool, trainings: int = 1
) -> Attribution:
    """From a figure in each game of `mixtures`. `among` is the figures that it was chosen from."""
    every, none = max(games, key=len), Mixture()
    changes, pairs = sorted(every), list(combinations(sorted(every), 2))
    tests = among * (2 * len(changes) + len(pairs) if pairs else 1)

    def weighed(weights: Mapping[Mixture, float]) -> Estimate:
        terms = [(weight, games[mixture]) for mixture, weight in weights.items()]
        return contrast(terms, tests, is_share=is_share, trainings=trainings)

    def share(change: int) -> Estimate:
        earlier = Counter(Mixture(order[: order.index(change)]) for order in orders(len(every)))
        weights = {mixture: count / earlier.total() for mixture, count in earlier.items()}
        return weighed(
            {m | {change}: w for m, w in weights.items()} | {m: -w for m, w in weights.items()}
        )

    return Attribution(
        [share(change) for change in changes],
        [weighed({Mixture([change]): 1, none: -1}) for change in changes],
        {
            (a, b): weighed({every: 1, every - {a}: -1, every - {b}: -1, every - {a, b}: 1})
            for a, b in pairs
        },
    )
