"""`wb.compare`: what a rule change changed, by how much, and how sure that is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.study import ambient
from workbench.study.difference import Difference, paired_change, within_reach
from workbench.study.estimate import ALPHA
from workbench.study.progress import Progress
from workbench.study.provenance import rule_differences
from workbench.study.results import Results
from workbench.study.run import MOST_GAMES, Bots, Run, whole_number
from workbench.study.simulate import (
    DEFAULT_BOTS,
    DEFAULT_GAMES,
    DEFAULT_SEED,
    require_game,
    simulate,
)
from workbench.study.text import text_table

if TYPE_CHECKING:
    import pandas as pd

FIRST_STAGE = 64


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two sets of results, figure by figure. All its intervals hold together 95% of the time."""

    before: Results
    after: Results

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Each figure that both sides have, under the keys of `Results.figures`."""
        before, after = self.before, self.after
        keys = [key for key in after.figures if key in before.figures]
        differences = {}
        for key in keys:
            values = before.figures[key].values, after.figures[key].values
            low, high, p = paired_change(*values, ALPHA / len(keys))
            sides = before.estimates[key], after.estimates[key]
            low, high = within_reach(low, high, is_share=sides[1].is_share)
            differences[key] = Difference(*sides, low, high, min(1.0, p * len(keys)))
        return differences

    def __getitem__(self, key: str) -> Difference:
        if key not in self.differences:
            raise unknown("figure", str(key), list(self.differences))
        return self.differences[key]

    @property
    def changed(self) -> list[str]:
        """The keys of the figures that clearly moved."""
        return [key for key, difference in self.differences.items() if difference.clear]

    @property
    def names(self) -> tuple[str, str]:
        """What to call the two sides: the first thing in which they differ."""
        a, b = self.before.about, self.after.about
        choices = (
            (a.variant, b.variant),
            (a.bots_text, b.bots_text),
            (f"seed {a.seed}", f"seed {b.seed}"),
        )
        return next((pair for pair in choices if pair[0] != pair[1]), ("before", "after"))

    @property
    def rule_changes(self) -> list[str]:
        """One line for each rule in which the sides differ."""
        a, b = self.before.about, self.after.about
        return rule_differences(a.rules | a.code_changes, b.rules | b.code_changes)

    @property
    def verdict(self) -> str:
        if not self.changed:
            return "No clear difference."
        moved = (f"{self[key].name} ({self[key].verdict})" for key in self.changed)
        return f"Clear differences: {', '.join(moved)}."

    @property
    def table(self) -> pd.DataFrame:
        """One row a figure: before, after, change, low, high, p and verdict."""
        import pandas as pd

        rows: dict[str, tuple[Any, ...]] = {
            key: (d.before.value, d.after.value, d.value, d.low, d.high, d.p, d.verdict)
            for key, d in self.differences.items()
        }
        columns = ["before", "after", "change", "low", "high", "p", "verdict"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("figure")

    def __repr__(self) -> str:
        sides = zip(self.names, (self.before, self.after), strict=True)
        lines = [f"{name}: {side.games_text}; {side.about}" for name, side in sides]
        rows: list[tuple[str, ...]] = [("", *self.names, "Change (95% interval)", "")]
        for d in self.differences.values():
            values = (side.show(side.value) for side in (d.before, d.after))
            rows.append((d.name, *values, d.change_text, d.verdict))
        return "\n".join([*lines, *self.rule_changes, "", text_table(rows, "<>><<")])


def compare(
    before: Game | Results,
    after: Game | Results,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Compare two variants, or two sets of results, game by game on the same seeds.

    A variant is simulated first: like the other side if that is already results, and otherwise
    with the defaults of `simulate`. Interrupt it, and it compares the games so far.
    """
    if isinstance(before, Results) and isinstance(after, Results):
        if (bots, games, seed) != (None, None, None):
            raise BadInput("Both sides are already played, so bots, games and seed cannot be set.")
        return Comparison(before, after)
    known = next((side for side in (before, after) if isinstance(side, Results)), None)
    if bots is None:
        bots = DEFAULT_BOTS if known is None else _bots_of(known)
    if games is None:
        games = DEFAULT_GAMES if known is None else known.games
    if seed is None:
        seed = DEFAULT_SEED if known is None else known.seed
    if known is None:
        variants = require_game(before), require_game(after)
        return Comparison(*_play_in_turns(variants, bots, games, seed, workers, progress))
    fresh = simulate(
        require_game(after if known is before else before),
        bots,
        games,
        seed,
        workers=workers,
        start=known.start,
        seen_by=known.about.seen_by,
        progress=progress,
    )
    return Comparison(known, fresh) if known is before else Comparison(fresh, known)


def _bots_of(results: Results) -> Bots:
    # One name fits a variant with another number of seats too.
    return results.bots[0] if len(set(results.bots)) == 1 else results.bots


def _play_in_turns(
    variants: tuple[Game, Game], bots: Bots, games: int, seed: int, workers: int | None, shown: bool
) -> list[Results]:
    """Play both sides in doubling stages, so that an interrupt leaves games of each."""
    games = whole_number("games", games, 1, MOST_GAMES)
    sides = [Run(variant, bots, games, seed, workers).results() for variant in variants]
    with Progress(" and ".join(variant.name for variant in variants), 2 * games, shown) as bar:
        while sides[1].games < games and not bar.interrupted:
            stage = min(games, max(FIRST_STAGE, 2 * sides[1].games))
            for index, variant in enumerate(variants):
                if not bar.interrupted:
                    run = Run(
                        variant, bots, stage, seed, workers, preview=False, resume=sides[index]
                    )
                    bar.follow(run)
                    sides[index] = replace(run.results(), requested=games)
    if not sides[1].games:
        raise KeyboardInterrupt
    return [ambient.announce(side) for side in sides]
