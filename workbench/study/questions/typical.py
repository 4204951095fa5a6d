"""`wb.typical_game`: one game that stands for those of its kind, with its turning point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.bots.arena import Arena
from workbench.bots.lineup import Bots
from workbench.bots.trace import trace_games
from workbench.bots.watching import PLAYED
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.audit.chances import MARGIN, Race, judge_of
from workbench.study.audit.survey import PLAYOUTS, take_survey
from workbench.study.changes import in_words
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.page import Curves, Example, Page, Section, Study
from workbench.study.provenance import Provenance
from workbench.study.questions.watched import Census, job_for
from workbench.study.results.ledger import Column
from workbench.study.running import ambient
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED
from workbench.study.text import count_of, listed

CALIBRATING_GAMES = 200
MOST_JUDGED = 200


@dataclass(frozen=True, eq=False, repr=False)
class TypicalGame(Study):
    """`match` is the game, and `share` how many games are of its kind."""

    match: Match
    share: Estimate
    _about: Provenance
    _kind: str | None
    _race: Race | None
    complete: bool = True

    @cached_property
    def _chances(self) -> Column:
        """With the result too, if the winner was never seen to be ahead at the last."""
        if (race := self._race) is None or not len(race.chances):
            return np.empty((0, 0))
        is_sudden = 0 < race.won.sum() < len(race.won) and race.lead[-1] < MARGIN
        return np.vstack([race.chances, race.won]) if is_sudden else race.chances

    @cached_property
    def _swing(self) -> tuple[int, int] | None:
        """The judged position after which a winner's chances rose most for good, and that side."""
        race, chances = self._race, self._chances
        if race is None or len(chances) < 2:
            return None
        lasting = np.minimum.accumulate(chances[::-1])[::-1] * race.won
        rises = np.diff(lasting if race.won.any() else chances, axis=0)
        judged, side = np.unravel_index(rises.argmax(), rises.shape)
        return (int(judged), int(side)) if rises.max() > 0 else None

    @property
    def turning_point(self) -> int | None:
        """The moves before it, as `match.at` takes them. None if the chances are not known."""
        return (
            int(self._race.trace.judged_at[self._swing[0]]) if self._race and self._swing else None
        )

    @property
    def _sides(self) -> list[str]:
        about = self._about
        return ["The players", "The game"] if len(about.teams) == 1 else list(about.seat_names)

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {self.share.name: self.share}

    @property
    def verdict(self) -> str:
        match, about = self.match, self._about
        winners = listed([about.seat_names[seat] for seat in match.winners]) or "nobody"
        sentences = [
            f"{self.share.name}: {self.share}." * (self.share.value < 1),
            f"Game {match.index} is typical: it is won by {winners}",
            f"({in_words(match.ending or '')}), after {match.length} {about.length_unit}.",
        ]
        frames = enumerate(match._frames)
        if at := [str(n) for n, f in frames if f.move and about.kinds[f.move.kind] == self._kind]:
            sentences.append(f"“{in_words(self._kind or '')}” comes at move {listed(at, 5)}.")
        if self._race and self._swing and (step := self.turning_point) is not None:
            judged, side = self._swing
            before, after = self._chances[judged : judged + 2, side]
            sentences.append(
                f"It turns at move {step + 1}, “{match.history[step]}” by "
                f"{about.seat_names[match.movers[step]]}: the chances for "
                f"{self._sides[side]} go from {before:.0%} to {after:.0%}."
            )
        return " ".join(filter(None, sentences))

    def _page(self) -> Page:
        about, race, step, charts = self._about, self._race, self.turning_point, []
        if race and len(race.chances):
            lines = {
                name: [
                    Estimate(c, c, c, 1, name, True, source=about, key=f"won_{side}") for c in line
                ]
                for side, (name, line) in enumerate(
                    zip(self._sides, race.chances.T.tolist(), strict=False)
                )
            }
            moves, marked = (race.trace.judged_at + 1).tolist(), self._swing and self._swing[0]
            mark = "The turning point is dashed."
            charts.append(
                Curves("Chance of winning", "before move", moves, lines, marked, mark=mark)
            )
        caption = f"game {self.match.index}" + ", from its turning point" * (step is not None)
        section = Section(charts=charts, example=Example(caption, self.match.copy, step))
        basis = f"One of {count_of(self.share.games, 'game')}; {about}"
        return Page(f"{about.heading}: a typical game", basis, [section], notes=about.notes)


def typical_game(
    game: Game,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    ending: str | None = None,
    move: str | None = None,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> TypicalGame:
    """Of the games with this `ending`, or in which this kind of `move` is played, the most usual.

    The other arguments are those of `simulate`.
    """
    job, found = job_for(game, bots, games, seed), None
    for what, name, known in (("ending", ending, game.endings), ("kind of move", move, game.kinds)):
        if name is not None and name not in known:
            raise unknown(what, name, known)
    wanted = [f"end by “{in_words(ending)}”"] if ending else []
    wanted += [f"have “{in_words(move)}” played"] if move else []
    with Runner("Games", workers, scheduler, None, progress) as runner:
        census = Census.of(runner, job)
        played, fits = census.by_seat[..., PLAYED].sum(axis=1), np.ones(job.games, bool)
        fits &= census.outcomes["ending"] == game.endings.index(ending) if ending else True
        fits &= played[:, game.kinds.index(move)] > 0 if move else True
        if not fits.any():
            raise BadInput(
                f"None of {job.games:,} games {listed(wanted)}. Try more, or other bots."
            )
        traits = np.column_stack([census.outcomes["length"], census.outcomes["winners"], played])
        index = int(np.flatnonzero(fits)[_most_central(traits[fits])])
        seated, seed = job.seating[:2]
        judge = judge_of(
            take_survey(runner, game, job.bots, min(job.games, CALIBRATING_GAMES), seed)
        )
        (trace,) = trace_games(game, seated, seed, index, 1, playouts=PLAYOUTS, points=MOST_JUDGED)
        about = ambient.announce(job.trained, job.games).about
        share = estimate_mean(
            fits, f"Games that {listed(wanted) or 'end'}", is_share=True, source=about
        )
        match = Arena(game, seated, seed).replay(index)
        found = TypicalGame(match, share, about, move, judge(trace) if judge else None)
    if found is None:
        raise KeyboardInterrupt
    return found


def _most_central(traits: Column) -> int:
    """The row nearest to the medians, with each column in its own standard deviations."""
    spreads = np.where(traits.std(axis=0) > 0, traits.std(axis=0), 1)
    return int((np.abs(traits - np.median(traits, axis=0)) / spreads).sum(axis=1).argmin())
