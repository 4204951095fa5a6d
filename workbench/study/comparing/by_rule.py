"""`wb.compare(a, b, by="players")`: a change's effect at each value of another rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from workbench.engine.errors import BadInput, unknown
from workbench.study.comparing.pair import Comparison
from workbench.study.estimate import Estimate
from workbench.study.page import Chart, Curves, Page, Section, Study, Table, value_text
from workbench.study.provenance import notes_of
from workbench.study.results.contrast import contrast, is_clear
from workbench.study.results.figures import key_among, labels_of, main_keys
from workbench.study.results.ledger import Column
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_text
from workbench.study.text import count_of, listed

MOST_NAMED = 3


def effects_and_gap(
    sides: Sequence[tuple[Column, Column]], figures: int, *, is_share: bool, trainings: int = 1
) -> tuple[list[Estimate], bool]:
    """From a figure before and after at each value: the effects, and whether any two differ."""
    pairs = list(combinations(sides, 2))
    among = figures * (len(sides) + len(pairs))

    def weighed(*terms: tuple[float, Column]) -> Estimate:
        return contrast(terms, among, is_share=is_share, trainings=trainings)

    gaps = (weighed((1, a[1]), (-1, a[0]), (-1, b[1]), (1, b[0])) for a, b in pairs)
    return [weighed((1, after), (-1, before)) for before, after in sides], any(map(is_clear, gaps))


@dataclass(frozen=True, eq=False, repr=False)
class ByRule(Study):
    """`breakdown[3]` is the comparison at that value. All the effects' intervals hold together."""

    rule: str
    values: list[Any]
    _sides: list[tuple[Results, Results]]
    _names: tuple[str, str]
    _left_out: dict[str, str]
    complete: bool = True

    def __getitem__(self, value: Any) -> Comparison:
        if value not in self.values:
            raise unknown(f"value of {self.rule}", value, map(str, self.values))
        return Comparison(*self._sides[self.values.index(value)], among=len(self.values))

    @property
    def _runs(self) -> list[Results]:
        return [side for pair in self._sides for side in pair]

    @cached_property
    def _found(self) -> dict[str, tuple[list[Estimate], bool]]:
        """For each figure that there is at every value, the main ones first."""
        runs = self._runs
        every = dict.fromkeys([*main_keys(runs), *labels_of(runs)])
        keys = [key for key in every if all(key in run.figures for run in runs)]
        return {
            key: effects_and_gap(
                [(a.figures[key].values, b.figures[key].values) for a, b in self._sides],
                len(keys),
                is_share=runs[0].figures[key].is_share,
                trainings=runs[0].about.trainings,
            )
            for key in keys
        }

    def effects(self, figure: str) -> dict[Any, Estimate]:
        """The change in one figure, by the rule's value."""
        if (key := key_among(self._runs, figure)) not in self._found:
            raise BadInput(f"There is no {figure} at some values. Use breakdown[value][figure].")
        return dict(zip(self.values, self._found[key][0], strict=True))

    @property
    def differ(self) -> list[str]:
        """The keys of the figures on which the effect clearly depends on the value."""
        return [key for key, (_, differs) in self._found.items() if differs]

    @property
    def changed(self) -> list[str]:
        """The keys of the figures that clearly moved at some value."""
        return [key for key, (effects, _) in self._found.items() if any(map(is_clear, effects))]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {
            f"{self.rule}={value_text(value)}: change in {key}": effect
            for key in self._found
            for value, effect in self.effects(key).items()
        }

    @property
    def verdict(self) -> str:
        labels, doubt = labels_of(self._runs), untried_text(self._runs)
        if self.differ:
            key = self.differ[0]
            effects = (f"{e.signed_text} at {value_text(v)}" for v, e in self.effects(key).items())
            rest = listed([f"“{labels[other]}”" for other in self.differ[1:]], MOST_NAMED)
            return (
                f"The effect depends on {self.rule}. “{labels[key]}” moves by {'; '.join(effects)}."
                + f" It also differs for {rest}." * bool(rest)
            )
        if not self.changed:
            return doubt or f"No clear effect at any value of {self.rule}."
        moved = listed([f"“{labels[key]}”" for key in self.changed], MOST_NAMED)
        return f"The change moves {moved}, and its effect does not clearly depend on {self.rule}."

    def to_dict(self) -> dict[str, Any]:
        effects = {key: [e.to_dict() for e in found] for key, (found, _) in self._found.items()}
        return {"rule": self.rule, "values": self.values, "effects": effects, "differ": self.differ}

    def _page(self) -> Page:
        runs, labels = self._runs, labels_of(self._runs)
        moved = dict.fromkeys([*self.differ, *self.changed])
        is_plain = runs[0].about.endings == ("win", "draw")  # which only repeat the outcome
        charted = [key for key in moved if not (is_plain and key.startswith("ending_"))]
        charted = charted[:4] or [*self._found][:1]
        charts: list[Chart] = [
            Curves(
                f"Change in “{labels[key]}”",
                self.rule,
                self.values,
                {"Change": self._found[key][0]},
                level=0,
            )
            for key in charted
        ]
        rows = [
            (labels[key], *map(_cell, effects), "yes" if differs else "not clearly")
            for key, (effects, differs) in self._found.items()
        ]
        header = ("", *map(value_text, self.values), "Do they differ?")
        charts.append(
            Table(f"The change at each value of {self.rule}; ▲ and ▼ are clear", header, rows)
        )
        left_out = (f"Left out at {value}: {why}" for value, why in self._left_out.items())
        return Page(
            f"{runs[0].about.title}: {self._names[1]} against {self._names[0]}, by {self.rule}",
            f"{count_of(min(run.games for run in runs), 'game')} of each; "
            f"bots {runs[0].about.bots_text}; seed {runs[0].seed}",
            [Section(text=" ".join(left_out), charts=charts)],
            notes=notes_of(run.about for run in runs),
        )


def _cell(effect: Estimate) -> str:
    arrow = " ▲" if effect.low > 0 else " ▼" if effect.high < 0 else ""
    return effect.show(effect.value, signed=True) + arrow
