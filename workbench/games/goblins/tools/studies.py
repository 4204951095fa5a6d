"""Studies that suit a solo game, drawn from the results of simulating the goblins."""

from typing import Any

import numpy as np
import pandas as pd

import workbench as wb
from workbench.games.goblins.given import ROLE_NAMES
from workbench.games.goblins.terms import CLASSES, DICE, Ending
from workbench.games.goblins.tools.charts import (
    CAUSE_NAMES,
    PERCENTILES,
    ended_by_cycle,
    population_fan,
)
from workbench.parts.files import unknown
from workbench.study.estimate import estimate_mean

_DICE = ("males", "females", "children", "weak")
_TOTALS = {"4 to 9": 9, "10 to 12": 12, "13 to 15": 15, "16 to 18": 18, "19 to 24": 24}


def _tallies(results: wb.Results) -> dict[str, Any]:
    """With a row for each training of the bots."""
    if not isinstance(results, wb.Results) or results.about.game != "goblins" or not results.games:
        raise wb.BadInput(
            'This study takes games of goblins: wb.simulate(wb.game("goblins"), ...).'
        )
    if "endings" not in results.tallies:
        raise wb.BadInput("These results were saved without their tallies. Simulate them again.")
    return results.outcomes.tallies


def _share(results: wb.Results, name: str, no: Any, yes: Any) -> wb.Estimate:
    """From each training's two counts, so that the interval covers the luck of training."""
    counts, trainings = np.concatenate([no, yes]), np.tile(np.arange(len(no)), 2)
    values = np.repeat(np.repeat([False, True], len(no)), counts)
    return estimate_mean(
        values, name, is_share=True, source=results.about, training=np.repeat(trainings, counts)
    )


def _tribes(results: wb.Results) -> Any:
    endings = _tallies(results)["endings"]
    return np.bincount(np.arange(results.games) % len(endings), minlength=len(endings))


def survival(results: wb.Results) -> dict[int, wb.Estimate]:
    """The share of tribes not destroyed, after each cycle. A tribe that has won survives."""
    dead = _tallies(results)["endings"][:, :, Ending.DESTROYED].cumsum(axis=1).T
    tribes = _tribes(results)
    return {
        cycle: _share(results, f"Alive after cycle {cycle}", count, tribes - count)
        for cycle, count in enumerate(dead[: len(ended_by_cycle(results.tallies))])
    }


def population(results: wb.Results) -> pd.DataFrame:
    """Percentiles of the population after each cycle, to the nearest 25th of the target."""
    _tallies(results)
    if results.game is None:
        raise wb.BadInput("The rules of these games are needed: Results.load(path, game=variant).")
    fan = population_fan(results.tallies, results.game.rules.target_population)
    return pd.DataFrame(fan, columns=[f"{each}%" for each in PERCENTILES]).rename_axis("cycle")


def causes(results: wb.Results, of: str = "most") -> dict[str, wb.Estimate]:
    """Destroyed tribes, by what killed "most" of their goblins, or their "last" one.

    With "any", it is all the tribes, by whether each cause killed any of their goblins.
    """
    tallies = {"most": "banes", "last": "last_straws", "any": "bereaved"}
    if of not in tallies:
        raise unknown("choice", of, tallies)
    if (counts := _tallies(results).get(tallies[of])) is None:
        raise wb.BadInput("These results were saved without that tally. Simulate them again.")
    tribes = _tribes(results) if of == "any" else counts.sum(axis=1)
    pairs = zip(CAUSE_NAMES, counts.T, strict=True)
    return {name: _share(results, name, tribes - count, count) for name, count in pairs}


def by_throw(results: wb.Results, die: str = "total") -> dict[str, wb.Estimate]:
    """The tribe's win rate by the throw's total, or by "males", "females", "children" or "weak"."""
    _tallies(results)
    table = results.table
    if die == "total":
        bands = np.searchsorted(list(_TOTALS.values()), table[list(_DICE)].sum(axis=1))
        groups = {label: bands == band for band, label in enumerate(_TOTALS)}
    elif die in _DICE:
        groups = {str(face): table[die].to_numpy() == face for face in range(1, 7)}
    else:
        raise unknown("die", die, ["total", *_DICE])
    return {
        label: results.estimate(f"Wins with {label}", table.won_0[rows])
        for label, rows in groups.items()
        if rows.any()
    }


def by_assignment(results: wb.Results, die: int | None = None) -> dict[str, wb.Estimate]:
    """The tribe's win rate by its first Toughs, or by the use of die 1 to 4, best first.

    Simulate with `assign_by_lot=True`, or the bot's own taste decides what is tried.
    """
    tallies = _tallies(results)
    if die is None:
        partners = [*(f"and {name}" for name in ROLE_NAMES[:CLASSES]), "of level 2"]
        counts = {
            f"{ROLE_NAMES[first]} {partner}": tallies["toughs"][:, first, second]
            for first in range(CLASSES)
            for second, partner in enumerate(partners)
        }
    elif die in range(1, DICE + 1):
        counts = {name: tallies["roles"][:, int(die) - 1, n] for n, name in enumerate(ROLE_NAMES)}
    else:
        raise wb.BadInput(f"The dice are 1, the highest, to {DICE}; there is no die {die!r}.")
    tried = {name: each.T for name, each in counts.items() if each.any()}
    rates = {name: _share(results, f"Wins with {name}", *each) for name, each in tried.items()}
    return dict(sorted(rates.items(), key=lambda item: -item[1].value))
