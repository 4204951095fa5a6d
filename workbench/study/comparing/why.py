"""`comparison.why()`: which of the changes between two versions made the difference."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from workbench.engine.errors import BadInput, WorkbenchError
from workbench.study.comparing.attribution import Attribution, Mixture, attribute, mixtures
from workbench.study.comparing.mixing import Mixer
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Page, Section, Study, Table
from workbench.study.results.contrast import is_clear
from workbench.study.results.ledger import Column
from workbench.study.results.results import Results
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.text import count_of, listed

MOST_CHANGES = 12


@dataclass(frozen=True, eq=False, repr=False)
class Why(Study):
    """A difference in one figure, change by change. All its intervals hold together."""

    figure: str
    _names: list[str]
    _labels: list[str]
    _found: Attribution
    _ends: tuple[Results, Results]
    _title: str
    _mixtures: int
    complete: bool = True

    @property
    def shares(self) -> dict[str, Estimate]:
        """Each change's part of the difference, by name. They add up to the whole."""
        return dict(zip(self._names, self._found.shares, strict=True))

    @property
    def alone(self) -> dict[str, Estimate]:
        """What each does when it is the only change."""
        return dict(zip(self._names, self._found.alone, strict=True))

    @property
    def causes(self) -> list[str]:
        """The changes with a clear share, the largest first."""
        return [self._names[at] for at in self._by_size if is_clear(self._found.shares[at])]

    @property
    def together(self) -> list[tuple[str, ...]]:
        """Each group of changes whose effects clearly depend on each other."""
        return [tuple(self._names[at] for at in group) for group in self._found.groups]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {f"Share of {name}": share for name, share in self.shares.items()}

    @property
    def _figure(self) -> Estimate:
        return next(e for e in self._ends[::-1] if self.figure in e.figures).estimates[self.figure]

    @property
    def _by_size(self) -> list[int]:
        return sorted(range(len(self._names)), key=lambda at: -abs(self._found.shares[at].value))

    @property
    def verdict(self) -> str:
        shares = self._found.shares
        ends = self._figure.show_apart(
            *(float(np.nanmean(_column(e, self.figure))) for e in self._ends)
        )
        clear = [at for at in self._by_size if is_clear(shares[at])]
        parts = (f"{self._labels[at]} gives {shares[at].signed_text}" for at in clear)
        rest = [self._labels[at] for at in self._by_size if at not in clear]
        sentences = [
            f"“{self._figure.label}” goes from {' to '.join(ends)}.",
            f"Of that, {'; '.join(parts)}." if clear else "No change has a clear share in that.",
            *map(self._group_text, self._found.groups),
            f"No clear share: {listed(rest)}." * bool(clear and rest),
        ]
        return " ".join(filter(None, sentences))

    def _group_text(self, group: list[int]) -> str:
        found, names = self._found, listed([self._labels[at] for at in group])
        joint = sum(found.joint[pair].value for pair in combinations(group, 2))
        if joint * sum(found.shares[at].value for at in group) < 0:
            return f"These overlap, and do less together than apart: {names}."
        if any(is_clear(found.alone[at]) for at in group):
            return f"These do more together than apart: {names}."
        return f"These only work together: {names}."

    def to_dict(self) -> dict[str, Any]:
        changes = {
            name: {"share": share.to_dict(), "alone": self.alone[name].to_dict()}
            for name, share in self.shares.items()
        }
        together = [list(group) for group in self.together]
        return {
            "figure": self.figure,
            "changes": changes,
            "together": together,
            "causes": self.causes,
        }

    def _page(self) -> Page:
        (before, after), found = self._ends, self._found
        label = self._figure.label
        bars = {self._labels[at]: found.shares[at] for at in self._by_size}
        rows = [
            (self._labels[at], found.shares[at].signed_text, found.alone[at].signed_text)
            for at in self._by_size
        ]
        table = Table("Change by change", ("", "Its share", "As the only change"), rows)
        chart = Bars(f"Each change's share of the difference in “{label}”", bars, signed=True)
        return Page(
            self._title,
            f"{count_of(min(before.games, after.games), 'game')} of each of {self._mixtures} "
            f"mixtures of the changes; bots {after.about.bots_text}; seed {after.seed}",
            [Section(charts=[chart, table])],
        )


def explain(before: Results, after: Results, key: str, among: int, runner: Runner) -> Why:
    """`among` is the number of figures from which the data chose this one."""
    if before.game is None or after.game is None:
        raise BadInput(
            "why() needs both sides' rules. Pass them: Results.load(path, game=variant)."
        )
    setups = {(side.about.bots_text, side.seed, side.about.start_step) for side in (before, after)}
    if len(setups) > 1:
        raise BadInput("why() needs both sides played by the same bots, from the same seed.")
    mixer = Mixer(before.game, after.game)
    if not 1 <= len(mixer.changes) <= MOST_CHANGES:
        raise BadInput(
            f"These two differ in {count_of(len(mixer.changes), 'change')} to play, and why() "
            f"takes 1 to {MOST_CHANGES}. Compare two other versions."
        )
    games, start = min(before.games, after.games), (after.start, after.about.seen_by)
    bots = after.about.bots_for_any_variant
    units = [[change] for change in mixer.changes]

    def job_of(mixture: Mixture) -> Job:
        made = [change.name for at in mixture for change in units[at]]
        return Job(mixer.game(made), bots, games, after.seed, *start)

    with runner:
        runner.variants = len(mixtures(len(units)))
        while pair := _inseparable(
            len(units), lambda each: runner.one(replace(job_of(each), games=1))
        ):
            units[pair[0]] += units.pop(pair[1])
        ends = {Mixture(): before, Mixture(range(len(units))): after}
        is_everywhere = key.startswith("ending_")  # a metric of one side is in every mixture
        ends = {m: side for m, side in ends.items() if is_everywhere or key in side.figures}
        jobs = {each: job_of(each) for each in mixtures(len(units)) if each not in ends}
        what = f"This plays {len(jobs)} mixtures of the changes"
        runner.forecast(what, [*jobs.values()][:1], games * len(jobs))
        played = dict(zip(jobs, runner.play([*jobs.values()]), strict=True)) | ends
    if runner.interrupted:
        raise KeyboardInterrupt
    columns = {mixture: _column(results, key) for mixture, results in played.items()}
    first, last = played[Mixture()], played[max(played, key=len)]
    is_share = (last if key in last.figures else first).figures[key].is_share
    return Why(
        key,
        [" + ".join(change.name or change.brief for change in unit) for unit in units],
        [" with ".join(change.brief for change in unit) for unit in units],
        attribute(columns, among, is_share=is_share, trainings=after.about.trainings),
        (first, last),
        f"{after.about.title}: why {after.about.variant} differs from {before.about.variant}",
        len(played),
    )


def _column(results: Results, key: str) -> Column:
    if key in results.figures:
        return results.figures[key].values
    if key.startswith("ending_"):  # no game ends in a way that its rules do not have
        return np.zeros(results.games)
    raise BadInput(f"The game with {results.about.variant} has no figure {key}. Ask about another.")


def _inseparable(count: int, play: Callable[[Mixture], object]) -> Sequence[int]:
    """The two changes whose parting accounts for the most mixtures that cannot be played."""
    failed = []
    for mixture in mixtures(count)[1:-1]:
        try:
            play(mixture)
        except WorkbenchError:
            failed.append(mixture)

    def parted(pair: tuple[int, int]) -> int:
        return sum((pair[0] in mixture) != (pair[1] in mixture) for mixture in failed)

    return max(combinations(range(count), 2), key=parted) if failed else ()
