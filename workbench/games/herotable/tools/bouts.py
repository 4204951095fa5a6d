"""Herotable's bout calculator as figures: the distribution of harm, with intervals."""

from dataclasses import dataclass

import numpy as np

import workbench as wb
from workbench.games.herotable.battle import Heroband, stock_band
from workbench.games.herotable.tools.sampling import Harm, sample_bout
from workbench.study.estimate import estimate_mean


@dataclass(frozen=True)
class Taken:
    """The exhaustion that one band takes in a bout."""

    band: str
    mean: wb.Estimate
    none: wb.Estimate
    """The chance of taking none."""
    shock: wb.Estimate
    """The chance of at least one shock."""
    chances: tuple[float, ...]
    """Of taking exactly 0, 1, 2..."""

    def __repr__(self) -> str:
        return f"{self.band} take {self.mean}; none in {self.none}, a shock in {self.shock}"


def bout(
    game: wb.Game,
    one: Heroband | str,
    other: Heroband | str,
    kind: str = "melee",
    *,
    moving: tuple[bool, bool] = (False, False),
    bouts: int = 200_000,
    seed: int = 0,
) -> tuple[Taken, Taken]:
    """What each of two bands takes from the other in "melee", "missiles" or a "skirmish"."""
    first, second = (stock_band(each) if isinstance(each, str) else each for each in (one, other))
    harms = sample_bout(game, (first, second), kind, moving, bouts, seed)
    return _taken(first.name, harms[0]), _taken(second.name, harms[1])


def _taken(name: str, harm: Harm) -> Taken:
    each = np.repeat(np.arange(len(harm.counts)), harm.counts)
    return Taken(
        band=name,
        mean=estimate_mean(each.astype(float), f"Harm to {name}"),
        none=estimate_mean(each == 0, f"No harm to {name}", is_share=True),
        shock=estimate_mean(np.arange(len(each)) < harm.shocked, f"{name} shocked", is_share=True),
        chances=tuple((harm.counts / len(each)).tolist()),
    )
