"""`wb.opening_report`: each first move, forced in the same games."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np

from workbench.bots.adviser import decide
from workbench.bots.lineup import Bots
from workbench.bots.watching import ANY, MET, MOVER, WAS_CHOSEN, WAS_LEGAL, Watcher, is_opening
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.moves import Move
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.page import Bars, Page, Section, Study, Table
from workbench.study.provenance import Provenance
from workbench.study.questions.watched import job_for, play_watched
from workbench.study.results.contrast import contrast
from workbench.study.results.ledger import Column
from workbench.study.results.scores import merit
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED
from workbench.study.text import count_of, listed, told_apart

MOST_OPENINGS = 40
SCOUTED_GAMES = 30
NO_MOVE = Move(-1)


def ranked(
    free: Column, forced: Mapping[str, Column], *, is_share: bool, trainings: int = 1
) -> tuple[dict[str, Estimate], list[str]]:
    """Each opening's gain over the bots' own choice, best first; and those below the best.

    They are given as what each game was worth, which is NaN where the opening was not legal.
    """
    among = len(forced) + comb(len(forced), 2)
    own = {name: np.where(np.isnan(worth), np.nan, free) for name, worth in forced.items()}

    def weighed(*terms: tuple[float, Column]) -> Estimate:
        return contrast(terms, among, is_share=is_share, trainings=trainings)

    gains = {name: weighed((1, worth), (-1, own[name])) for name, worth in forced.items()}
    best, *others = order = sorted(gains, key=lambda n: -np.nan_to_num(gains[n].value, nan=-np.inf))

    def lead_over(name: str) -> Estimate:
        if np.array_equal(own[best], own[name], equal_nan=True):
            return weighed((1, forced[best]), (-1, forced[name]))
        return weighed((1, forced[best]), (-1, own[best]), (-1, forced[name]), (1, own[name]))

    return {name: gains[name] for name in order}, [n for n in others if lead_over(n).low > 0]


@dataclass(frozen=True, eq=False, repr=False)
class OpeningReport(Study):
    """Openings by what they are worth to the player who makes them. All intervals hold together."""

    _about: Provenance
    _free: Column
    _forced: dict[str, Column]
    _chosen: dict[str, Column]
    _left_out: int
    complete: bool = True

    @cached_property
    def _ranked(self) -> tuple[dict[str, Estimate], list[str]]:
        is_share, trainings = self._about.played_for == "win", self._about.trainings
        return ranked(self._free, self._forced, is_share=is_share, trainings=trainings)

    @property
    def gains(self) -> dict[str, Estimate]:
        """What each adds to the bots' own choice, the best first."""
        return dict(self._ranked[0])

    @property
    def best(self) -> str:
        """The one that did best in these games, which chance may have chosen among equals."""
        return next(iter(self.gains))

    @property
    def worse(self) -> list[str]:
        """Those that are clearly worse than `best`."""
        return list(self._ranked[1])

    @property
    def estimates(self) -> dict[str, Estimate]:
        is_share = self._about.played_for == "win"
        return {
            name: estimate_mean(self._forced[name], name, is_share=is_share, source=self._about)
            for name in self.gains
        }

    @property
    def verdict(self) -> str:
        if not self.worse:
            return f"None of the {count_of(len(self.gains), 'opening')} is clearly the best."
        level = [f"“{name}”" for name in list(self.gains)[1:] if name not in self.worse]
        return (
            f"The best opening is “{self.best}”, which is worth {self.estimates[self.best]}"
            + f", though it is not clearly better than {listed(level, 5)}" * bool(level)
            + f". Clearly worse: {listed([f'“{name}”' for name in self.worse], 5)}."
        )

    def _page(self) -> Page:
        about, worth = self._about, self.estimates
        rows = [
            (
                name,
                f"{worth[name].games / len(self._free):.0%}",
                f"{self._chosen[name].sum() / max(1, worth[name].games):.0%}",
                repr(worth[name]),
                "clearly worse than the best" * (name in self.worse),
            )
            for name in self.gains
        ]
        header = ("Opening", "Legal in", "The bots choose it", "Worth, when forced", "")
        units = (
            "Score"
            if about.played_for == "score"
            else "Wins" + ", with a draw shared" * (len(about.teams) > 1)
        )
        chart = Bars("Gain over the bots' own choice", self.gains, signed=True)
        text = f"{count_of(self._left_out, 'more opening')} left out." * bool(self._left_out)
        return Page(
            f"{about.heading}: its openings",
            f"{count_of(len(self._free), 'game')} of each; {about}",
            [Section(text=text, charts=[chart, Table(units, header, rows)])],
            notes=about.notes,
        )


def opening_report(
    game: Game,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    seat: int | str | None = None,
    kind: str | None = None,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> OpeningReport:
    """Force each move of the game's first choice, in the same games, and let the bots play on.

    For a later choice, name the `seat` whose first it is, or a `kind` of move that it offers.
    The other arguments are those of `simulate`.
    """
    job = job_for(game, bots, games, seed)
    if kind is not None and kind not in game.kinds:
        raise unknown("kind of move", kind, game.kinds)
    which = {
        "seat": ANY if seat is None else job.unplayed._seat(seat),
        "kind": ANY if kind is None else game.kinds.index(kind),
    }
    forced, chosen = {}, {}
    with Runner("Openings", workers, scheduler, None, progress) as runner:
        runner.one(replace(job, games=1))
        openings = _openings(job, Watcher(**which))
        tried = dict(list(openings.items())[:MOST_OPENINGS])
        runner.forecast(f"This tries {len(tried)} openings", [job], job.games * len(tried))
        free = _worth(runner, job, Watcher(**which, forced=NO_MOVE), MET)[0]
        for name, move in tried.items():
            forced[name], chosen[name] = _worth(
                runner, job, Watcher(**which, forced=move), WAS_LEGAL
            )
    if not forced:
        raise KeyboardInterrupt
    about = ambient.announce(job.trained, job.games * (len(forced) + 1)).about
    left_out = len(openings) - len(forced)
    return OpeningReport(about, free, forced, chosen, left_out, not runner.interrupted)


def _openings(job: Job, watcher: Watcher) -> dict[str, Move]:
    """By name, the most often legal first."""
    bots, met, names = job.seating[0], Counter[Move](), dict[Move, str]()
    for index in range(min(job.games, SCOUTED_GAMES)):
        match = Match(job.game, job.unplayed.seed, index)
        while (player := match.player) is not None:
            if is_opening(watcher, player, list(legal := match._legal())):
                met.update(legal.keys())
                names = legal | names
                break
            match.play(decide(match, bots[player]))
    if not met:
        raise BadInput(
            f"None of the first {SCOUTED_GAMES} games of {job.game.title} has that choice."
        )
    moves = [move for move, _ in met.most_common()]
    return dict(zip(told_apart([names[move] for move in moves]), moves, strict=True))


def _worth(runner: Runner, job: Job, watcher: Watcher, counts_if: int) -> tuple[Column, Column]:
    """To the opener, in each game; and whether its bot chose the forced move anyway."""
    about = job.unplayed.about
    outcomes, notes = play_watched(runner, job, watcher, is_opening=True)
    if about.played_for == "score":
        worth = merit(about, outcomes["scores"])
    else:
        shared = 1 / len(about.teams) if len(about.teams) > 1 else 0
        worth = outcomes["winners"] + shared * ~outcomes["winners"].any(axis=1, keepdims=True)
    own = worth[np.arange(len(notes)), notes[:, MOVER]]
    return np.where(notes[:, counts_if], own, np.nan), notes[:, WAS_CHOSEN]
