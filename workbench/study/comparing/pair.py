"""Two sets of results: what a rule change changed, by how much, and how sure that is."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from workbench.engine.errors import BadInput, unknown
from workbench.study.changes import changes_between
from workbench.study.comparing.why import Why, explain
from workbench.study.provenance import differences, notes_of
from workbench.study.results.contrast import as_estimate
from workbench.study.results.difference import Difference
from workbench.study.results.figures import (
    change_in,
    figure_key,
    key_among,
    labels_of,
    main_keys,
    measure,
    scores_played_for,
)
from workbench.study.results.results import Results
from workbench.study.results.untried import cannot_judge, untried_between
from workbench.study.running.runner import Folder, Runner
from workbench.study.text import listed, text_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two sets of results, figure by figure. All its intervals hold together 95% of the time."""

    before: Results
    after: Results
    second: Comparison | None = None
    """The same comparison, played by other bots."""
    among: int = 1
    """How many comparisons share the 5%."""

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Each figure that both sides have, under the keys of `Results.figures`."""
        before, after = self.before, self.after
        keys = [key for key in after.figures if key in before.figures]
        found, tests = {}, len(keys) * self.among
        for key in keys:
            change = change_in(before, after, key, min(before.alpha, after.alpha) / tests)
            found[key] = replace(change, p=min(1.0, change.p * tests))
        return found

    def __getitem__(self, key: str) -> Difference:
        if key not in self.differences:
            with suppress(BadInput):
                key = figure_key(self.after, key)
        if key not in self.differences:
            raise unknown("figure", str(key), list(self.differences))
        return self.differences[key]

    @property
    def changed(self) -> list[str]:
        """The keys of the figures that clearly moved."""
        return [key for key, difference in self.differences.items() if difference.clear]

    @property
    def worth_naming(self) -> list[str]:
        """`changed`, with the outcome first, then the length, then the rest."""
        groups = {key: self.after.figures[key].group for key in self.changed}
        outcome = [key for key, group in groups.items() if group == "outcome"]
        order = ["length", "endings", "closeness", "metrics", "seats", "margins", "places"]
        order.insert(0 if self.after.about.played_for == "score" else 2, "scores")
        others = (key for group in order for key in groups if groups[key] == group)
        return [*(outcome[:1] if len(outcome) == 2 else outcome), *others]  # two mirror each other

    def why(
        self,
        figure: str | None = None,
        *,
        workers: int | None = None,
        scheduler: object = None,
        checkpoint: Folder = None,
        progress: bool = True,
    ) -> Why:
        """Share the difference in a figure among the changes, by playing mixtures of them.

        By default the figure is the first that clearly moved. The rest is as for `simulate`.
        """
        sides = self.before, self.after
        runner = Runner("Why", workers, scheduler, checkpoint, progress)
        if figure is not None:
            return explain(*sides, key_among(sides, figure), 1, runner)
        key = next(iter([*self.worth_naming, *self.differences]))
        return explain(*sides, key, len(self.differences) * self.among, runner)

    def changes_to_dict(self) -> dict[str, Any]:
        return {
            key: as_estimate(change).to_dict() | {"verdict": change.verdict}
            for key, change in self.differences.items()
        }

    @property
    def outcome_changes(self) -> list[Difference]:
        """The clear changes in how the game comes out, and in scores that it is played for."""
        leading = [*self.after.outcome, *scores_played_for(self.after.about)]
        return [self[key] for key in self.changed if key in leading]

    @cached_property
    def rows(self) -> dict[str, Difference]:
        """`differences`, with the figures that only one side has, such as a third seat's wins."""
        before, after = self.before, self.after
        return {
            key: self.differences.get(key)
            or Difference(measure(before, key), measure(after, key), math.nan, math.nan, math.nan)
            for key in labels_of([after, before])
        }

    @property
    def flips(self) -> list[str]:
        """The keys of the figures that the second bots clearly move the other way."""
        second = self.second
        both = [key for key in self.changed if second is not None and key in second.changed]
        return [key for key in both if second and second[key].verdict != self[key].verdict]

    @property
    def warning(self) -> str:
        """Says which verdicts flip between the bots; empty if none does."""
        if self.second is None or not self.flips:
            return ""
        ours, theirs = self.after.about.bots_text, self.second.after.about.bots_text
        flips = (
            f"{self[key].label} is {self[key].verdict} with {ours}, "
            f"but {self.second[key].verdict} with {theirs}"
            for key in self.flips
        )
        return f"The verdict depends on how well the game is played. {'; '.join(flips)}."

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
        return differences(self.before.about, self.after.about)

    @property
    def changes_in_words(self) -> list[str]:
        """The same for people who do not read code, where both sides' rules are at hand."""
        before, after = self.before.game, self.after.game
        told = (
            [change.text for change in changes_between(before, after)] if before and after else []
        )
        return told or self.rule_changes

    @cached_property
    def untried(self) -> str:
        """Says which new move was never played, or replaced rule never ran; empty if none."""
        kinds = (*self.before.about.kinds, *self.after.about.kinds)
        return cannot_judge(untried_between(self.before, self.after), kinds)

    @property
    def notes(self) -> list[str]:
        """What to bear in mind about the trained bots that played."""
        notes = notes_of([self.before.about, self.after.about])
        main = (self.differences.get(key) for key in main_keys([self.after]))
        blurred = [
            f"“{d.label}”"
            for d in main
            if d and not d.clear and (d.before.varies_by_training or d.after.varies_by_training)
        ]
        doubt = f"The bots' trainings differ in {listed(blurred, 4)}, which may hide a change."
        return notes + [doubt] * bool(blurred)

    @property
    def verdict(self) -> str:
        if not self.changed:
            return self.untried or "No clear difference."
        moved = (f"{self[key].label} ({self[key].verdict})" for key in self.changed)
        sentences = (f"Clear differences: {', '.join(moved)}.", self.untried, self.warning)
        return " ".join(filter(None, sentences))

    @property
    def table(self) -> pd.DataFrame:
        """One row a figure: before, after, change, low, high, p and verdict."""
        import pandas as pd

        rows: dict[str, tuple[Any, ...]] = {
            key: (d.before.value, d.after.value, d.value, d.low, d.high, d.p, d.verdict)
            for key, d in self.rows.items()
        }
        columns = ["before", "after", "change", "low", "high", "p", "verdict"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("figure")

    def __repr__(self) -> str:
        sides = zip(self.names, (self.before, self.after), strict=True)
        lines = [f"{name}: {side.games_text}; {side.about}" for name, side in sides]
        rows: list[tuple[str, ...]] = [("", *self.names, "Change (95% interval)", "")]
        rows += [(d.name, *d.values_text, d.change_text, d.verdict) for d in self.rows.values()]
        text = "\n".join([*lines, *self.notes, *self.rule_changes, "", text_table(rows, "<>><<")])
        text += f"\n\n{self.untried}" * bool(self.untried)
        return text + f"\n\nWarning: {self.warning}" * bool(self.warning)
