"""The odds of one bout, sampled from the game's own rule functions, replaced ones included."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import workbench as wb
from workbench.engine.errors import whole_number
from workbench.games.herotable.battle import Heroband, stock_band
from workbench.games.herotable.bouts import melee, missile_harm, skirmish
from workbench.games.herotable.fighting import roll_shocks
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import State
from workbench.parts.files import unknown
from workbench.study.estimate import estimate_mean

KINDS = ("melee", "missiles", "skirmish")
MELEE, MISSILES = 0, 1
MOST_HARM = 999
MOST_BOUTS = 10_000_000
INTERPRETED_BOUTS = 5_000


class Trial(wb.Record):
    kind: int
    bouts: int
    moving: list[bool] = wb.array(2)
    counts: list[list[int]] = wb.array(2, MOST_HARM + 1)
    shocked: list[int] = wb.array(2)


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


def run_trial(s: State, rules: Rules, trial: Trial, dice: wb.Dice) -> None:
    for _ in range(trial.bouts):
        now = wb.copy_of(s)
        one, other = now.bands[0], now.bands[1]
        if trial.kind == MELEE:
            melee(now, rules, one.square(), dice)
        elif trial.kind == MISSILES:
            other.harm = missile_harm(now, rules, one, other, dice)
            one.harm = missile_harm(now, rules, other, one, dice)
        else:
            skirmish(now, rules, one, other, trial.moving[0], trial.moving[1], dice)
        for seat in range(2):
            harm = min(max(now.bands[seat].harm, 0), MOST_HARM)
            trial.counts[seat][harm] += 1
            trial.shocked[seat] += roll_shocks(rules, harm, dice) > 0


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
    """What each of two bands takes from the other in "melee", "missiles" or a "skirmish".

    They are fresh, and on open ground. Both shoot, bows or not.
    """
    pair = [stock_band(each) if isinstance(each, str) else each for each in (one, other)]
    if game.base_name != "herotable":
        raise wb.BadInput(f"Bouts are fought in herotable, not in {game.base_name}.")
    if kind not in KINDS:
        raise unknown("kind of bout", kind, KINDS)
    bouts = whole_number("bouts", bouts, 2, MOST_BOUTS)
    places: list[dict[str, Any]] = [
        {"side": "attacker", "square": "d4", "arrives": 1},
        {"side": "defender", "square": "d4" if kind == "melee" else "d5", "arrives": 1},
    ]
    bands = [band.model_dump() | place for band, place in zip(pair, places, strict=True)]
    duel = game.variant(game.name, battle={"bands": bands}, attacker_seat=0)
    s = wb.Match(duel).state(None, reveal=True)
    s.bands[0].in_melee = s.bands[1].in_melee = kind == "melee"
    trial, shorter = (
        Trial(kind=KINDS.index(kind), bouts=count, moving=list(moving))
        for count in (bouts, min(bouts, INTERPRETED_BOUTS))
    )
    done = wb.run_rules(duel, run_trial, s, trial, seed, if_interpreted=shorter)
    first, second = (_taken(pair[n].name, done.counts[n], done.shocked[n]) for n in (0, 1))
    return first, second


def _taken(name: str, bouts_by_harm: list[int], shocked: int) -> Taken:
    counts = np.trim_zeros(np.array(bouts_by_harm), "b")
    each = np.repeat(np.arange(len(counts)), counts)
    return Taken(
        band=name,
        mean=estimate_mean(each.astype(float), f"Harm to {name}"),
        none=estimate_mean(each == 0, f"No harm to {name}", is_share=True),
        shock=estimate_mean(np.arange(len(each)) < shocked, f"{name} shocked", is_share=True),
        chances=tuple((counts / len(each)).tolist()),
    )
