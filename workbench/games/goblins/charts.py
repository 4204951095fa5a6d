"""Pictures of many games: survival, the fan of populations, and what kills."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import workbench as wb
from workbench.games.goblins.metrics import BANDS
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.terms import Ending

CAUSE_NAMES = (
    *("reckonings outside", "reckonings in the lair", "mishaps", "the cycle's roll"),
    *("famine", "cannibalism", "rebellion", "giving up levels"),
)
PERCENTILES = (10, 25, 50, 75, 90)
_WIDTH, _HEIGHT, _LEFT, _BOTTOM = 300, 200, 38, 34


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


class _Plot:
    """Axes by cycle."""

    def __init__(self, cycles: int, top: float, form: str, prompt: str) -> None:
        self.picture = wb.Scene(_WIDTH, _HEIGHT, pixels=420, prompt=prompt)
        self._cycles, self._top = max(1, cycles), top
        for quarter in range(5):
            y = self.at(0, top * quarter / 4)[1]
            self.picture.line([(_LEFT, y), (_WIDTH - 8, y)], stroke="shade", stroke_width=1)
            label = format(top * quarter / 4, form)
            self.picture.text(_LEFT - 5, y, label, size=11, align="end", fill="muted")
        for cycle in range(0, cycles + 1, 2 if cycles <= 14 else 5 if cycles <= 40 else 20):
            self.picture.text(self.at(cycle, 0)[0], _HEIGHT - 24, cycle, size=11, fill="muted")
        self.picture.text((_WIDTH + _LEFT) / 2, _HEIGHT - 8, "cycles", size=11, fill="muted")

    def at(self, cycle: int, value: float) -> wb.Point:
        x = _LEFT + (_WIDTH - _LEFT - 8) * cycle / self._cycles
        return x, _HEIGHT - _BOTTOM - (_HEIGHT - _BOTTOM - 8) * value / self._top

    def path(self, values: Any) -> list[wb.Point]:
        return [self.at(cycle, value) for cycle, value in enumerate(values[: self._cycles + 1])]

    def band(self, low: Any, high: Any, colour: str) -> None:
        self.picture.polygon(self.path(low) + self.path(high)[::-1], fill=colour, opacity=0.2)


def _survival(ended: NDArray[np.int64], games: int, cycles: int) -> wb.Scene:
    plot = _Plot(cycles, 1, ".0%", "Share of tribes, with 95% intervals.")
    curves = {
        "not destroyed": (1 - ended[:, Ending.DESTROYED] / games, "accent", -10),
        "won": (ended[:, Ending.SPLIT] / games, "good", 12),
    }
    for label, (share, colour, lift) in curves.items():
        pull = 1.96**2 / games  # Wilson's interval
        reach = 1.96 * np.sqrt((share * (1 - share) + pull / 4) / games) / (1 + pull)
        centre = (share + pull / 2) / (1 + pull)
        plot.band(centre - reach, centre + reach, colour)
        plot.picture.line(plot.path(share), stroke=colour, dashed=label == "won")
        x, y = plot.path(share)[-1]
        y = max(6, min(y + lift, _HEIGHT - _BOTTOM - 7))
        plot.picture.text(x, y, label, size=11, bold=True, align="end", fill=colour)
    return plot.picture


def _bars(labels: Sequence[str], counts: Any, prompt: str) -> wb.Scene:
    picture = wb.Scene(_WIDTH, _HEIGHT, pixels=420, prompt=prompt)
    for row, (count, label) in enumerate(sorted(zip(counts, labels, strict=True), reverse=True)):
        y, length = 14 + 24 * row, 120 * count / max(1, *counts)
        picture.text(126, y, label, size=11, align="end")
        picture.rect(132, y - 8, length, 16, fill="bad", corner=2)
        share = count / max(1, sum(counts))
        picture.text(137 + length, y, f"{share:.1%}", size=11, align="start", fill="muted")
    return picture


def charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, wb.Scene]:
    ended, fan = ended_by_cycle(tallies), population_fan(tallies, rules.target_population)
    # A few stragglers would squeeze everything else into a corner.
    cycles = int(np.searchsorted(ended.sum(axis=1), 0.99 * games))
    prompt = "Goblins: the median tribe, and the middle 50% and 80%."
    plot = _Plot(cycles, rules.target_population, ".0f", prompt)
    plot.band(fan[:, 0], fan[:, 4], "good")
    plot.band(fan[:, 1], fan[:, 3], "good")
    plot.picture.line(plot.path(fan[:, 2]), stroke="good")
    return {
        "Survival": _survival(ended, games, cycles),
        "Population": plot.picture,
        "Causes of death": _bars(
            CAUSE_NAMES, list(tallies["deaths"]), "Share of all dead goblins."
        ),
    }
