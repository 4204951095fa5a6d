"""`wb.lead_report`: when a game is decided, and whether its leader runs away."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.bots.lineup import Bots
from workbench.engine.game import Game
from workbench.study.audit.chances import MARGIN, Race, races_of
from workbench.study.audit.course import LOPSIDED, comebacks_of
from workbench.study.audit.survey import Survey, take_survey
from workbench.study.estimate import Estimate
from workbench.study.page import Curves, Page, Section, Study
from workbench.study.questions.watched import job_for
from workbench.study.results.ledger import Column
from workbench.study.running import ambient
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_SEED
from workbench.study.text import count_of

MOST_TURNS_DRAWN = 30
EARLY = 1 / 3
RUNAWAY = 0.8
"""Of games with a clear early leader, the share that it must win."""
FEWEST_GAMES = 20


@dataclass(frozen=True, eq=False, repr=False)
class LeadReport(Study):
    """The course of the games that had a winner. Its figures have no games if too few did."""

    _survey: Survey
    _races: list[Race]
    complete: bool = True

    def _mean(self, name: str, values: object, *, share: bool = False) -> Estimate:
        return self._survey.mean(
            name, np.asarray(values), share=share, of=[r.trace for r in self._races]
        )

    @cached_property
    def _decided(self) -> Column:
        lengths = (np.append(race.trace.lengths, race.trace.length) for race in self._races)
        return np.array(
            [at[r.moves_until_clear] for at, r in zip(lengths, self._races, strict=True)]
        )

    @property
    def decided_at(self) -> Estimate:
        """The game's length when the winner's lead becomes clear for good."""
        return self._mean(f"Decided after ({self._survey.game.length_unit})", self._decided)

    @property
    def left(self) -> Estimate:
        """The share of the moves that are still to come by then."""
        return self._mean("Decisiveness", [r.left_when_clear for r in self._races], share=True)

    @property
    def comebacks(self) -> Estimate:
        return comebacks_of(self._survey, self._races)

    @cached_property
    def _early(self) -> int:
        return round(EARLY * float(np.mean([race.trace.length for race in self._races] or [0])))

    @property
    def early_leader_wins(self) -> Estimate:
        """How often whoever is clearly ahead, a third of the way through a usual game, wins."""
        return self._leader_wins(self._early)

    @property
    def runs_away(self) -> bool:
        """Whether most games have such a leader, and it clearly wins over four in five."""
        wins = self.early_leader_wins
        return wins.low > RUNAWAY and 2 * wins.games > len(self._races)

    def _leader_wins(self, turn: int) -> Estimate:
        leads = np.array([_at(race, race.lead, turn, np.nan) for race in self._races])
        has_won = np.where(np.abs(leads) >= MARGIN, leads > 0, np.nan)
        return self._mean("Wins by the early leader", has_won, share=True)

    @property
    def estimates(self) -> dict[str, Estimate]:
        figures = self.decided_at, self.left, self.early_leader_wins, self.comebacks
        return {figure.name: figure for figure in figures if figure.games}

    @property
    def verdict(self) -> str:
        if not self._races:
            return "Too few games had a winner to tell when they are decided."
        unit, early = self._survey.game.length_unit, self.early_leader_wins
        length = self._mean("Length", [race.trace.length for race in self._races])
        is_lopsided = np.mean([race.won for race in self._races], axis=0).max() > LOPSIDED
        after = f"After {self._early} {unit.removesuffix('s' * (self._early == 1))}"
        leader = (
            f"{after}, {early.games / len(self._races):.0%} of games have a "
            f"clear leader, who wins {early}."
        )
        leader += " The leader runs away." if self.runs_away else " That is no clear runaway."
        decided = (
            f"A game is decided after {self.decided_at.brief} of its {length.brief} {unit}, "
            f"with {self.left} of the moves to come."
        )
        sentences = [
            decided,
            leader if early.games else f"{after}, nobody is clearly ahead.",
            "One side wins most games, so it leads from the start." * bool(is_lopsided),
            f"Comebacks are {self.comebacks} of wins." * bool(self.comebacks.games),
        ]
        return " ".join(filter(None, sentences))

    def _page(self) -> Page:
        survey, races = self._survey, self._races
        about = survey.job.trained.about
        judge = "the learner" if survey.traces[0].is_by_network else "playouts"
        basis = f"{count_of(survey.job.games, 'game')}; chances from {judge}; {about}"
        title, unit = f"{about.heading}: who leads, and when", about.length_unit
        if not races:
            return Page(title, basis, [], notes=about.notes)
        last = int(np.quantile([race.trace.length for race in races], 0.9))
        turns = list(range(0, last + 1, last // MOST_TURNS_DRAWN + 1))
        winners = [race.chances[:, race.won].max(axis=1) for race in races]
        chances = [
            [_at(r, own, t, 1.0) for r, own in zip(races, winners, strict=True)] for t in turns
        ]
        fan = {
            name: [_range(row, ends) for row in chances]
            for name, ends in (("middle 80%", (0.5, 0.1, 0.9)), ("middle 50%", (0.5, 0.25, 0.75)))
        }
        decided = [self._mean("Decided", self._decided <= turn) for turn in turns]
        wins = [e if e.games >= FEWEST_GAMES else None for e in map(self._leader_wins, turns)]
        charts = [
            Curves("The eventual winner's chance of winning", unit, turns, fan, is_fan=True),
            Curves("Games that are decided by then", unit, turns, {"Decided": decided}),
            Curves(
                "How often a clear leader goes on to win", unit, turns, {"Wins": wins}, level=0.5
            ),
        ]
        deepest = min(races, key=lambda race: (not race.is_comeback, race.lead.min()))
        caption = "the greatest comeback" if deepest.is_comeback else "the closest"
        section = Section(charts=charts, example=survey.example(caption, [deepest.trace]))
        return Page(title, basis, [section], notes=about.notes)


def _range(chances: list[float], quantiles: tuple[float, float, float]) -> Estimate:
    middle, low, high = np.quantile(chances, quantiles).tolist()
    return Estimate(middle, low, high, len(chances), is_share=True)


def _at(race: Race, values: Column, turn: int, once_over: float) -> float:
    """The first of some values of the judged positions, once the game is that long."""
    judged = int(np.searchsorted(race.trace.lengths[race.trace.judged_at], turn))
    is_over = judged == len(values) and turn >= race.trace.length
    return once_over if is_over else float(values[min(judged, len(values) - 1)])


def lead_report(
    game: Game,
    bots: Bots | None = "learned",
    games: int = 500,
    seed: int = DEFAULT_SEED,
    *,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> LeadReport:
    """Each side's chance of winning, turn by turn. The arguments are those of `simulate`.

    A trained bot judges its own games. Other bots' games are judged by playouts.
    """
    job, survey = job_for(game, bots, games, seed), None
    with Runner("Leads", workers, scheduler, None, progress) as runner:
        survey = take_survey(runner, game, job.bots, job.games, job.unplayed.seed)
    if survey is None:
        raise KeyboardInterrupt
    ambient.announce(survey.job.trained, survey.job.games)
    return LeadReport(survey, races_of(survey))
