"""The odds of one bout, sampled from the game's own rule functions, replaced ones included."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

import workbench as wb
from workbench.bots import compiling
from workbench.bots.backends import Backend, Compiled, CompiledFailure, Interpreted
from workbench.engine.blame import blaming
from workbench.engine.errors import whole_number
from workbench.engine.state.layout import struct_of
from workbench.engine.state.primitives import scramble
from workbench.engine.state.rules import rules_struct
from workbench.engine.variants.entries import EntryPoint
from workbench.games.herotable.battle import Heroband, stock_band
from workbench.games.herotable.bouts import melee, missile_harm, skirmish
from workbench.games.herotable.fighting import roll_shocks
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import State
from workbench.parts.files import unknown
from workbench.study.estimate import estimate_mean

KINDS = ("melee", "missiles", "skirmish")
MELEE, MISSILES, SKIRMISH = range(3)
MOST_HARM = 999
MOST_BOUTS = 10_000_000
INTERPRETED_BOUTS = 5_000


class Trial(wb.Record):
    kind: int
    bouts: int
    moving: list[bool] = wb.array(2)
    dice: wb.Dice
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


def run_trial(s: State, rules: Rules, trial: Trial) -> int:
    for _ in range(trial.bouts):
        now = wb.copy_of(s)
        one, other = now.bands[0], now.bands[1]
        if trial.kind == MELEE:
            melee(now, rules, one.square(), trial.dice)
        elif trial.kind == MISSILES:
            other.harm = missile_harm(now, rules, one, other, trial.dice)
            one.harm = missile_harm(now, rules, other, one, trial.dice)
        else:
            skirmish(now, rules, one, other, trial.moving[0], trial.moving[1], trial.dice)
        for seat in range(2):
            harm = min(max(now.bands[seat].harm, 0), MOST_HARM)
            trial.counts[seat][harm] += 1
            trial.shocked[seat] += roll_shocks(rules, harm, trial.dice) > 0
    return 0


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
    s = wb.copy_of(wb.Match(duel)._state)
    s.bands[0].in_melee = s.bands[1].in_melee = kind == "melee"
    trial = Trial(kind=KINDS.index(kind), bouts=bouts, moving=list(moving))
    trial.dice._restart(scramble(whole_number("seed", seed), 1))
    done = _run(duel, s, trial, seed)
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


def _run(game: wb.Game, s: State, trial: Trial, seed: int) -> Any:
    logic = game._logic
    shapes = struct_of(logic.state), rules_struct(logic.rules), struct_of(Trial)
    entry = EntryPoint(logic.link(run_trial), shapes)

    def at(backend: Backend) -> Any:
        held = backend.holding(shapes[2], trial)
        backend.invoke(entry, backend.holding(shapes[0], s), backend.rules(game), held)
        return backend.read(shapes[2], held)

    if reason := compiling.compile_entry(entry):
        compiling.warn_once(game, reason)
        trial.bouts = min(trial.bouts, INTERPRETED_BOUTS)
    else:
        with suppress(CompiledFailure):
            return at(Compiled())
    with blaming(game, seed, 0):
        return at(Interpreted(checked=True))
