"""Charts of many games: survival, population and causes of death."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.goblins.metrics import BANDS
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.terms import Ending
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Bars, Chart, Curves
from workbench.study.stats.intervals import share_interval

CAUSE_NAMES = (
    *("reckonings outside", "reckonings in the lair", "mishaps", "the cycle's roll"),
    *("famine", "cannibalism", "rebellion", "giving up levels"),
)
PERCENTILES = (10, 25, 50, 75, 90)


def ended_by_cycle(tallies: Mapping[str, Any]) -> NDArray[np.int64]:
    """Games ended so far, by cycle and ending, up to the cycle in which the last one ended."""
    endings = np.asarray(tallies["endings"], dtype=np.int64)
    return endings[: np.flatnonzero(endings.sum(axis=1))[-1] + 1].cumsum(axis=0)


def population_fan(tallies: Mapping[str, Any], target: int) -> NDArray[np.float64]:
    """By cycle and percentile. A tribe that split stays at the target, and a dead one at 0."""
    ended = ended_by_cycle(tallies)
    sizes = np.array([0, *((np.arange(BANDS) + 0.5) * target / BANDS), target])
    playing = np.asarray(tallies["census"])[: len(ended)]
    counts = np.column_stack([ended[:, Ending.DESTROYED], playing, ended[:, Ending.SPLIT]])
    below = counts.cumsum(axis=1)
    return np.array(
        [sizes[np.searchsorted(row, row[-1] * np.array(PERCENTILES) / 100)] for row in below]
    )


def _share(count: int, games: int) -> Estimate:
    return Estimate(count / games, *share_interval(int(count), games, ALPHA), games, is_share=True)


def charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, Chart]:
    ended, fan = ended_by_cycle(tallies), population_fan(tallies, rules.target_population)
    # A few stragglers would squeeze everything else into a corner.
    cycles = range(int(np.searchsorted(ended.sum(axis=1), 0.99 * games)) + 1)[: len(ended)]
    survival = {
        "not destroyed": [_share(games - ended[at, Ending.DESTROYED], games) for at in cycles],
        "won": [_share(ended[at, Ending.SPLIT], games) for at in cycles],
    }
    population = {
        name: [Estimate(fan[at, 2], fan[at, low], fan[at, high], games) for at in cycles]
        for name, low, high in (("middle 80%", 0, 4), ("middle 50%", 1, 3))
    }
    dead = max(1, int(sum(tallies["deaths"])))
    # Deaths come in batches within a game, so a binomial interval would be far too narrow.
    causes = {
        name: Estimate(count / dead, count / dead, count / dead, games, is_share=True)
        for count, name in sorted(zip(tallies["deaths"], CAUSE_NAMES, strict=True), reverse=True)
    }
    return {
        "Survival": Curves("Survival: share of tribes", "cycles", cycles, survival),
        "Population": Curves("Population: goblins", "cycles", cycles, population, is_fan=True),
        "Causes of death": Bars("Causes of death: share of all dead goblins", causes),
    }
