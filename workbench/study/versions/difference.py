"""How two kept versions differ: in values, in code, and in figures. It runs none of their code."""

import difflib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.errors import BadInput
from workbench.study.changes import changes_between
from workbench.study.comparing.pair import Comparison
from workbench.study.estimate import Estimate
from workbench.study.page import Page, Section, Study, Table, value_text
from workbench.study.results.results import Results
from workbench.study.text import listed
from workbench.study.versions.version_file import CODE, Version


@dataclass(frozen=True, eq=False, repr=False)
class VersionDifference(Study):
    before: Version
    after: Version
    complete: bool = True

    @property
    def values(self) -> dict[str, tuple[object, object]]:
        """Each rule's value before and after, where they differ. One that is absent is None."""
        old, new = self.before.values, self.after.values
        return {k: (old.get(k), new.get(k)) for k in old | new if old.get(k) != new.get(k)}

    @property
    def code(self) -> str:
        """As a unified diff, with any values that are text of many lines."""
        old, new = map(_texts, (self.before, self.after))
        diffs = (
            difflib.unified_diff(
                old.get(name, "").splitlines(),
                new.get(name, "").splitlines(),
                f"{self.before.name}: {name}",
                f"{self.after.name}: {name}",
                lineterm="",
            )
            for name in old | new
        )
        return "\n".join(line for diff in diffs for line in diff)

    @cached_property
    def comparison(self) -> Comparison | None:
        """Of their kept games, if the same bots have played both."""
        pairs = [
            (a, b) for a in self.before.figures for b in self.after.figures if a.bots == b.bots
        ]
        for a, b in sorted(pairs, key=lambda pair: pair[0].seed != pair[1].seed):
            with suppress(BadInput):
                return Comparison(Results.load(a.file), Results.load(b.file))
        return None

    @property
    def estimates(self) -> dict[str, Estimate]:
        changes = self.comparison.differences.values() if self.comparison else ()
        return {change.name: change.after for change in changes}

    @property
    def verdict(self) -> str:
        changes = [
            each.brief for each in changes_between(self.before._outline, self.after._outline)
        ]
        return f"Changes: {listed(changes)}." if changes else "They have the same rules."

    def _page(self) -> Page:
        names, sections = (self.before.name, self.after.name), []
        rows = [
            (rule, *("-" if value is None else value_text(value) for value in values))
            for rule, values in self.values.items()
        ]
        sections += [Section(charts=[Table("Values", ("", *names), rows)])] * bool(rows)
        if code := self.code:
            sections.append(Section("Code", code=code))
        if comparison := self.comparison:
            moved = (comparison[key] for key in comparison.changed)
            if rows := [(each.label, *each.values_text, each.change_text) for each in moved]:
                title = f"Figures that clearly moved, for {comparison.after.about.bots_text}"
                sections.append(Section(charts=[Table(title, ("", *names, "Change"), rows)]))
            else:
                sections.append(Section(text=comparison.verdict))
        return Page(f"From {names[0]} to {names[1]}", "", sections)


def _texts(version: Version) -> dict[str, str]:
    drawn = {k: v for k, v in version.values.items() if isinstance(v, str) and "\n" in v}
    return version.game_files | {CODE: version.code} | drawn
