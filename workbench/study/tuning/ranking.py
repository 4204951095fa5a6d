"""`wb.rank_rules`: which rules matter most to one figure."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from workbench.bots.lineup import Bots
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Bars, Page, Section, Study, value_text
from workbench.study.provenance import notes_of
from workbench.study.results.contrast import as_estimate
from workbench.study.results.difference import Difference
from workbench.study.results.figures import change_in, figure_key, measure
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_text
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Folder, Runner
from workbench.study.simulate import DEFAULT_SEED, bots_for, require_game
from workbench.study.text import count_of, listed
from workbench.study.tuning.fields import Fields, named_fields, nearby_values, variant_with
from workbench.study.tuning.sweep import DEFAULT_GAMES


class Nudge(NamedTuple):
    """One rule at another value."""

    rule: str
    value: Any
    job: Job


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Study):
    """Rules by how far a change to each alone moves a figure. All intervals hold together."""

    game: Game
    _key: str
    _before: Results
    _after: list[tuple[Nudge, Results]]
    _endless: list[Nudge]
    complete: bool

    @cached_property
    def _effects(self) -> list[tuple[Nudge, Difference]]:
        """Clear effects first, and the largest first among those."""
        alpha = ALPHA / max(1, len(self._after))
        effects = [
            (nudge, change_in(self._before, results, self._key, alpha))
            for nudge, results in self._after
            if measure(results, self._key).games
        ]
        return sorted(effects, key=lambda pair: (not pair[1].clear, -abs(pair[1].value)))

    @property
    def rules(self) -> list[str]:
        """The rules that clearly move the figure, the strongest first."""
        return list(dict.fromkeys(nudge.rule for nudge, change in self._effects if change.clear))

    @property
    def table(self) -> pd.DataFrame:
        """One row a change, strongest first: rule, value, figure, change, low, high, verdict."""
        rows = [
            (nudge.rule, nudge.value, d.after.value, d.value, d.low, d.high, d.verdict)
            for nudge, d in self._effects
        ]
        columns = ["rule", "value", "figure", "change", "low", "high", "verdict"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {f"{self._label(nudge)}: {d.name}": d.after for nudge, d in self._effects}

    @property
    def verdict(self) -> str:
        now = measure(self._before, self._key)
        opening = f"{now.label} is now {now}."
        if not self.rules:
            return f"{opening} {self._untried or 'No change that was tried clearly moves it.'}"
        nudge, change = self._effects[0]
        rest = f" Then: {listed(self.rules[1:], 5)}." if self.rules[1:] else ""
        return (
            f"{opening} The rule that matters most is {nudge.rule}: at {value_text(nudge.value)}, "
            f"the figure moves by {change.change_text}.{rest} {self._untried}"
        ).strip()

    @property
    def _untried(self) -> str:
        return untried_text([self._before, *(results for _, results in self._after)])

    def _label(self, nudge: Nudge) -> str:
        was = self.game.fields[nudge.rule].value
        return f"{nudge.rule} {value_text(was)} → {value_text(nudge.value)}"

    def _bars(self, title: str, rules: list[str]) -> Bars:
        changes = {
            self._label(nudge): as_estimate(d)
            for rule in rules
            for nudge, d in self._effects
            if nudge.rule == rule
        }
        return Bars(title, changes, signed=True)

    def _page(self) -> Page:
        before, name = self._before, measure(self._before, self._key).label
        tried = dict.fromkeys(nudge.rule for nudge, _ in self._effects)
        unclear = [rule for rule in tried if rule not in self.rules]
        sections = [Section(charts=[self._bars(f"Change in: {name}", self.rules or unclear)])]
        if self.rules and unclear:
            sections += [
                Section(text=self._untried or f"No clear effect: {listed(unclear, 40)}."),
                Section("Their figures", charts=[self._bars(name, unclear)], folded=True),
            ]
        if self._endless:
            changes = listed([self._label(nudge) for nudge in self._endless])
            sections.append(Section(text=f"Left out, since a game never ended: {changes}."))
        return Page(
            f"{self.game.title}: the rules that matter to “{name}”",
            f"{count_of(before.games, 'game')} for each of {count_of(len(self._after), 'change')}; "
            f"{before.about}",
            sections,
            notes=notes_of([before.about, *(results.about for _, results in self._after)]),
        )


def rank_rules(
    game: Game,
    figure: str,
    fields: Fields | None = None,
    *,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
) -> Ranking:
    """Change each rule alone, by half its value each way, and rank them by the effect.

    Args:
        game: The rules to begin from.
        figure: Such as "length", "won_0", "seat_gap" or a metric's name.
        fields: The rules to try, or a dict of their values. By default, all that are not data.
        games: How many games to play of each change. All play the same seeds.

    The other arguments are those of `simulate`.
    """
    base = Job(require_game(game), bots_for(game, bots), games, seed)
    key = figure_key(base.unplayed, figure)
    changes = nudges(base, fields)
    if not changes:
        raise BadInput(f"{game.title} has no rule to change among those given.")
    total = (len(changes) + 1) * base.unplayed.requested

    def ranking(*, complete: bool = False) -> Ranking:
        so_far = [(nudge, runner.so_far(nudge.job)) for nudge in changes]
        played = [(nudge, results) for nudge, results in so_far if results.games]
        endless = [nudge for nudge in changes if runner.is_endless(nudge.job)]
        return Ranking(game, key, runner.so_far(base), played, endless, complete)

    with Runner("Ranking rules", workers, scheduler, checkpoint, progress, total) as runner:
        runner.variants = len(changes) + 1
        runner.forecast(f"This ranking tries {len(changes)} changes", [base], total)
        runner.one(base)
        runner.draft, runner.passes_over_endless = ranking, True
        runner.play([nudge.job for nudge in changes])
    found = ranking(complete=not runner.interrupted)
    for results in (found._before, *(results for _, results in found._after)):
        ambient.announce(results)
    return found


def nudges(base: Job, fields: Fields | None = None) -> list[Nudge]:
    """The changes that can be played. One that the other rules or the bots forbid is left out."""
    game, found = base.game, []
    if fields is None:
        fields = [name for name, info in game.fields.items() if info.kind != "data"]
    for name, values in named_fields(game, fields).items():
        for value in values or nearby_values(game.fields[name]):
            with suppress(BadInput):
                job = replace(base, game=variant_with(game, {name: value}))
                if job.key != base.key:
                    found.append(Nudge(name, value, job))
    return found
