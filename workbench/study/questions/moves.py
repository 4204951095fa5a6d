"""`wb.move_report`: how often each kind of move is legal and played, by whom, and when."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.bots.lineup import Bots
from workbench.bots.watching import LEGAL, PERIODS, PLAYED
from workbench.engine.errors import unknown
from workbench.engine.game import Game
from workbench.study.changes import in_words
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.page import Bars, Chart, Grid, Page, Section, Study, Table
from workbench.study.provenance import Provenance
from workbench.study.questions.watched import Census, job_for
from workbench.study.results.ledger import Column
from workbench.study.running import ambient
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED
from workbench.study.text import count_of, listed


@dataclass(frozen=True)
class MoveUse:
    """One kind of move."""

    legal: Estimate
    """Times a game that it was on offer."""
    played: Estimate
    """Times a game."""
    chosen: Estimate
    """The share of those offers that were taken."""
    games: Estimate
    """The share of games in which it was played at all."""
    by_seat: list[Estimate]
    when: dict[str, Estimate]
    """The share of its uses that fell in each part of its length."""
    legal_when: dict[str, Estimate]
    """The share of the moves in each part at which it was on offer."""


@dataclass(frozen=True, eq=False, repr=False)
class MoveReport(Study):
    """`report["attack"]` has that kind's figures."""

    _about: Provenance
    _census: Census
    complete: bool = True

    def __getitem__(self, kind: str) -> MoveUse:
        if kind not in self.kinds:
            raise unknown("kind of move", kind, self.kinds)
        return self.kinds[kind]

    @cached_property
    def kinds(self) -> dict[str, MoveUse]:
        return {kind: self._use(at, kind) for at, kind in enumerate(self._about.kinds)}

    def _use(self, at: int, kind: str) -> MoveUse:
        def mean(name: str, values: Column, of: Column | None = None) -> Estimate:
            is_share = of is not None or values.dtype.kind == "b"
            values = values if of is None else _ratio_of_totals(values, of)
            found = estimate_mean(values, f"{name}: {kind}", is_share=is_share, source=self._about)
            if not found.games or found.low == -np.inf:
                return found
            most = 1.0 if is_share else np.inf
            return replace(found, low=max(found.low, 0.0), high=min(found.high, most))

        by_seat, by_period = self._census.by_seat[:, :, at], self._census.by_period
        legal, played = by_seat.sum(axis=1).T
        moves, periods = by_period[..., PLAYED].sum(axis=2), list(enumerate(self._periods))
        return MoveUse(
            mean("Legal", legal),
            mean("Played", played),
            mean("Chosen", played, legal),
            mean("Games with", played > 0),
            [mean(name, by_seat[:, n, PLAYED]) for n, name in enumerate(self._about.seat_names)],
            {when: mean(when, by_period[:, n, at, PLAYED], played) for n, when in periods},
            {when: mean(when, by_period[:, n, at, LEGAL], moves[:, n]) for n, when in periods},
        )

    @cached_property
    def _periods(self) -> list[str]:
        size, reached = self._census.period, self._census.by_period.any(axis=(0, 2, 3))
        first = int(self._about.length_unit == "moves")  # the engine counts a move once it is made
        starts = range(first, first + PERIODS * size, size)
        names = [f"{at}–{at + size - 1}" if size > 1 else str(at) for at in starts]
        return [*names[:-1], f"{starts[-1]}+"][: max(np.flatnonzero(reached), default=0) + 1]

    @property
    def estimates(self) -> dict[str, Estimate]:
        every = (f for use in self.kinds.values() for f in (use.legal, use.played, use.chosen))
        return {figure.name: figure for figure in every if figure.games}

    @property
    def verdict(self) -> str:
        uses = self.kinds
        played = sorted(
            (k for k in uses if uses[k].played.value), key=lambda k: -uses[k].played.value
        )
        told = dict.fromkeys(
            [*(k for k in played if k in self._about.new_rules), *played[:1], *played[-1:]]
        )
        sentences = [
            f"“{in_words(kind)}” is played {uses[kind].played.brief} times a game, in "
            f"{uses[kind].games.brief} of games."
            for kind in told
        ]
        unplayed = [kind for kind in uses if kind not in played]
        for words, is_legal in (("Legal, but never played", True), ("Never legal", False)):
            kinds = [f"“{in_words(k)}”" for k in unplayed if bool(uses[k].legal.value) == is_legal]
            sentences += [f"{words}: {listed(kinds)}."] * bool(kinds)
        return " ".join(sentences)

    def _page(self) -> Page:
        about, periods = self._about, self._periods
        uses = {in_words(kind): use for kind, use in self.kinds.items() if use.legal.value}
        header = (
            "",
            "Legal, times a game",
            "Played",
            "In games",
            *(f"By {n}" for n in about.seat_names),
        )
        rows = [
            (
                kind,
                use.legal.brief,
                repr(use.played),
                use.games.brief,
                *(e.brief for e in use.by_seat),
            )
            for kind, use in uses.items()
        ]

        def by_period(title: str, rows: dict[str, dict[str, Estimate]]) -> Grid:
            cells = [list(row.values()) for row in rows.values()]
            return Grid(title, "", about.length_unit, list(rows), periods, cells)

        charts: list[Chart] = [
            Bars(
                "How often each is chosen when it is legal", {k: u.chosen for k, u in uses.items()}
            ),
            Table("How often, and by whom", header, rows),
            by_period("When it is played: share of its uses", {k: u.when for k, u in uses.items()}),
            by_period(
                "When it is legal: share of moves", {k: u.legal_when for k, u in uses.items()}
            ),
        ]
        basis = f"{count_of(len(self._census.outcomes), 'game')}; {about}"
        sections = [Section(charts=charts)] if uses else []
        return Page(f"{about.heading}: its moves", basis, sections, notes=about.notes)


def _ratio_of_totals(parts: Column, wholes: Column) -> Column:
    """A number a game with that mean and error. Each game's own ratio would favour short games."""
    counts = wholes > 0
    if not counts.any():
        return np.full(len(wholes), np.nan)
    ratio, usual = parts.sum() / wholes.sum(), wholes[counts].mean()
    return np.where(counts, (parts + ratio * (usual - wholes)) / usual, np.nan)


def move_report(
    game: Game,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> MoveReport:
    """Count each kind of move in the games that `simulate` plays with these arguments."""
    job, census = job_for(game, bots, games, seed), None
    with Runner("Moves", workers, scheduler, None, progress, job.games) as runner:
        census = Census.of(runner, job)
    if census is None:
        raise KeyboardInterrupt
    return MoveReport(ambient.announce(job.trained, job.games).about, census)
