"""`wb.compare([a, b, c])`: several variants against the first, in one table and one chart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from workbench.engine.errors import unknown
from workbench.study.comparing.pair import Comparison
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Page, Section, Study, Table
from workbench.study.provenance import notes_of
from workbench.study.results.figures import key_among, labels_of, main_keys, measure
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_text
from workbench.study.text import count_of, listed, told_apart

if TYPE_CHECKING:
    import pandas as pd

MOST_NAMED = 2
_ARROWS = {"higher": " ▲", "lower": " ▼"}


@dataclass(frozen=True, eq=False, repr=False)
class ManyWay(Study):
    """`many["b"]` compares b with the first. All of those intervals hold together."""

    variants: dict[str, Results]
    complete: bool = True

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        (_, first), *others = self.variants.items()
        return {name: Comparison(first, each, among=len(others)) for name, each in others}

    def __getitem__(self, names: str | tuple[str, str]) -> Comparison:
        """With two names, the intervals hold together with those of every other pair."""
        if not isinstance(names, tuple):
            if names not in self.comparisons:
                raise unknown("variant to set against the first", names, self.comparisons)
            return self.comparisons[names]
        for name in set(names) - self.variants.keys():
            raise unknown("variant", name, self.variants)
        count = len(self.variants)
        before, after = (self.variants[name] for name in names)
        return Comparison(before, after, among=count * (count - 1) // 2)

    @property
    def changed(self) -> dict[str, list[str]]:
        """The keys of the figures that clearly moved, for each variant that moved any."""
        return {name: each.changed for name, each in self.comparisons.items() if each.changed}

    def figure(self, name: str) -> dict[str, Estimate]:
        """One figure in each variant, as `wb.chart` and `wb.expect` take them."""
        key = key_among(self.variants.values(), name)
        return {label: measure(each, key) for label, each in self.variants.items()}

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {
            f"{name}: {figure.name}": figure
            for name, results in self.variants.items()
            for figure in results.estimates.values()
        }

    @property
    def table(self) -> pd.DataFrame:
        """As a comparison's, with a row for each later variant and figure."""
        import pandas as pd

        return pd.concat({name: c.table for name, c in self.comparisons.items()}, names=["variant"])

    @property
    def verdict(self) -> str:
        first, sentences = next(iter(self.variants)), []
        for name, each in self.comparisons.items():
            moved = [each[key] for key in each.worth_naming]
            told = [f"“{d.label}” from {' to '.join(d.values_text)}" for d in moved[:MOST_NAMED]]
            told += [count_of(len(moved) - MOST_NAMED, "more figure")] * (len(moved) > MOST_NAMED)
            sentences += [f"{name} moves {listed(told)}"] * bool(moved)
        doubt = untried_text(self.variants.values())
        if not sentences:
            return doubt or f"No variant clearly differs from {first}."
        still = listed([name for name in self.comparisons if name not in self.changed])
        rest = f" No clear difference in {still}." * bool(still)
        return f"Against {first}, {'; '.join(sentences)}.{rest} {doubt}".strip()

    def to_dict(self) -> dict[str, Any]:
        """As `workbench compare --json` prints it."""
        changes = {name: each.changes_to_dict() for name, each in self.comparisons.items()}
        variants = [
            {"name": name, **results.to_dict(), "changes": changes.get(name, {})}
            for name, results in self.variants.items()
        ]
        return {"variants": variants, "verdict": self.verdict}

    def _page(self) -> Page:
        runs, names = list(self.variants.values()), list(self.variants)
        labels = labels_of(runs)
        moved = [key for each in self.comparisons.values() for key in each.worth_naming[:1]]
        lead = max(moved, key=moved.count) if moved else main_keys(runs)[0]
        rows = [(label, *self._cells(key)) for key, label in labels.items()]
        table = Table(f"▲ and ▼ are clearly higher and lower than {names[0]}", ("", *names), rows)
        changes = [
            (name, " ".join(each.changes_in_words) or "nothing")
            for name, each in self.comparisons.items()
        ]
        changed = Table(f"How each differs from {names[0]}", ("Variant", "Changes"), changes)
        games = listed([f"{count:,}" for count in sorted({each.games for each in runs})])
        bots = listed([*dict.fromkeys(each.about.bots_text for each in runs)])
        return Page(
            f"{runs[0].about.title}: {len(runs)} variants",
            f"{games} games of each; bots {bots}; "
            f"seed {listed([*dict.fromkeys(str(each.seed) for each in runs)])}",
            [Section(charts=[Bars(labels[lead], self.figure(lead)), table, changed])],
            notes=notes_of(each.about for each in runs),
        )

    def _cells(self, key: str) -> list[str]:
        figures = [measure(each, key) for each in self.variants.values()]
        changes = [None, *(each.differences.get(key) for each in self.comparisons.values())]
        known = [figure for figure in figures if figure.games]
        finest = min(known, key=lambda figure: figure.high - figure.low, default=figures[0])
        return [
            finest.show(figure.value) + _ARROWS.get(change.verdict if change else "", "")
            if figure.games
            else "-"
            for figure, change in zip(figures, changes, strict=True)
        ]


def names_for(runs: Sequence[Results]) -> list[str]:
    """Their variants' names; or if those are all one, their bots'."""
    names = [each.about.variant for each in runs]
    bots = [each.about.bots_text for each in runs]
    return told_apart(bots if len(set(names)) == 1 < len(set(bots)) else names)
