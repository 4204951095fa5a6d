"""`wb.card_report`, and what it says."""

import math
from typing import TYPE_CHECKING, Any

from workbench.bots.lineup import Bots
from workbench.engine.errors import unknown, whole_number
from workbench.engine.game import Game
from workbench.study.cards.findings import RARE, SOUND, STRONG, UNMEASURED, WEAK, Finding, Survey
from workbench.study.cards.things import Subject, things_of
from workbench.study.cards.trials import Trials
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Chart, Page, Scatter, Section, Study, Table, value_text
from workbench.study.provenance import notes_of
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_SEED, require_game
from workbench.study.text import count_of, listed

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES, FEWEST_GAMES, MOST_GAMES = 2_000, 20, 100_000
MOST_BARS = 30


def card_report(
    game: Game,
    bots: Bots = "learned",
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    of: Subject = None,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> "CardReport":
    """Find which cards are too strong or never worth it, and what they should cost.

    Args:
        game: The rules and the cards.
        bots: Who plays. The report is as good as they are.
        games: How many games each experiment has. There are a few for each card.
        seed: The same seed gives the same report.
        of: What to judge in place of cards: a kind of move, or a dict of variants in each of which
            seat 0 has something.
        workers: How many threads to use; by default, one for each core.
        scheduler: A Dask client, or a scheduler's address, whose workers play the games.
        progress: Whether to show a progress bar.
    """
    games = whole_number("games", games, FEWEST_GAMES, MOST_GAMES)
    job = Job(require_game(game), bots, games, seed)
    results, survey = job.unplayed, Survey(things_of(game, of))
    with Runner(f"The cards of {game.name}", workers, scheduler, progress=progress) as runner:
        trials = Trials(job, runner)
        results = ambient.announce(trials.results)
        runner.draft = lambda: CardReport(game, results, survey, complete=False)
        survey.watch(trials)
        survey.hand_out(trials)
        survey.withhold(trials, survey.things)
        survey.try_pairs(trials)
        survey.mend(trials)
    return CardReport(game, results, survey, complete=not runner.interrupted)


class CardReport(Study):
    """What `wb.card_report` gives. `report["Smith"]` is what it found of one card."""

    def __init__(self, game: Game, results: Results, survey: Survey, *, complete: bool) -> None:
        self.game, self.results, self.complete = game, results, complete
        self.cards, self.pairs, self._line = dict(survey.findings), list(survey.pairs), survey.line
        self._basic = {thing.name for thing in survey.things if thing.is_basic}
        self._noun = "thing" if survey.things[0].card is None else "card"

    def __getitem__(self, name: str) -> Finding:
        if name not in self.cards:
            raise unknown(self._noun, name, self.cards)
        return self.cards[name]

    @property
    def too_strong(self) -> list[str]:
        """The strongest first."""
        found = [each for each in self.cards.values() if each.verdict == STRONG]
        return [each.name for each in sorted(found, key=lambda each: -self._excess(each))]

    @property
    def never_worth_it(self) -> list[str]:
        """The worst first."""
        found = [each for each in self.cards.values() if each.verdict == WEAK]
        return [each.name for each in sorted(found, key=self._excess)]

    def _excess(self, each: Finding) -> float:
        if self._line is None or each.cost is None:
            return each.effect.value
        return each.worth.value - self._line.slope * each.cost

    @property
    def mended(self) -> Game:
        """The game with each fair cost in place."""
        costs = {f"{n}.cost": f.fair_cost for n, f in self.cards.items() if f.fair_cost is not None}
        return self.game.variant(**costs)

    @property
    def verdict(self) -> str:
        sentences = [
            f"{listed(names)} {'is' if len(names) == 1 else 'are'} {verdict}."
            for verdict, names in ((STRONG, self.too_strong), (WEAK, self.never_worth_it))
            if names
        ]
        sentences += [
            f"{' and '.join(each.names)} are far stronger together." for each in self.pairs
        ]
        verdicts = [each.verdict for each in self.cards.values()]
        if left := verdicts.count(UNMEASURED):
            sentences.append(f"{count_of(left, self._noun)} of {len(verdicts)} had no turn yet.")
        every = count_of(len(verdicts), self._noun)
        return " ".join(sentences) or f"Of {every}, none is clearly too strong or never worth it."

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Each card's effect."""
        return {name: each.effect for name, each in self.cards.items() if each.effect.games}

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each card, with each estimate's value."""
        import pandas as pd

        rows = [
            {key: getattr(value, "value", value) for key, value in vars(each).items()}
            for each in self.cards.values()
        ]
        return pd.DataFrame(rows).drop(columns="at_fair_cost").set_index("name")

    def to_dict(self) -> dict[str, Any]:
        about = self.results.about
        return {
            "game": about.game,
            "variant": about.variant,
            "fingerprint": about.fingerprint,
            "bots": list(about.bots),
            "seed": about.seed,
            "games": self.results.games,
            "complete": self.complete,
            "verdict": self.verdict,
            "cards": {name: _as_data(each) for name, each in self.cards.items()},
            "pairs": [{"cards": [*p.names], "synergy": p.synergy.to_dict()} for p in self.pairs],
        }

    def _page(self) -> Page:
        about, flagged = self.results.about, [*self.too_strong, *self.never_worth_it]
        sections = [Section(charts=self._charts(flagged))]
        sections += [
            Section(f"{name}: {self[name].verdict}", _advice(self[name]), status="problem")
            for name in flagged[:MOST_BARS]
        ]
        sections += [
            Section(
                f"{' and '.join(pair.names)}: far stronger together",
                f"A free copy of each is worth {pair.synergy.signed_text} more together.",
                status="note",
            )
            for pair in self.pairs
        ]
        sound = [n for n, f in self.cards.items() if f.verdict == SOUND and n not in self._basic]
        if ignored := [name for name in sound if self[name].taken.value < RARE]:
            said = (
                f"Under {RARE:.0%} of players take {listed(ignored, MOST_BARS)}. None is shown to "
                "be mispriced: something better may overshadow them, or the bots overlook them."
            )
            sections.append(Section("Hardly ever taken", said, status="note"))
        sections.append(Section(f"Every {self._noun}", self._legend(), [self._table()]))
        basis = f"{self.results.games:,} paired games for each {self._noun}; {about}"
        return Page(f"{about.heading}: the {self._noun}s", basis, sections, notes=notes_of([about]))

    def _charts(self, flagged: list[str]) -> list[Chart]:
        priced = {n: (f.cost, f.worth) for n, f in self.cards.items() if f.cost is not None}
        if line := self._line:
            title, axis = "Cost against worth", "Win rate gained from a free copy"
            labels = {name: self[name].verdict for name in flagged}
            return [Scatter(title, "Cost", axis, priced, labels, line.slope, line.band_at)]
        largest = sorted(self.estimates.items(), key=lambda item: -abs(item[1].value))[:MOST_BARS]
        ranked = dict(sorted(largest, key=lambda item: -item[1].value))
        return [Bars("The effect on winning", ranked, signed=True)] * bool(ranked)

    def _legend(self) -> str:
        found = self.cards.values()
        if not any(each.taken.games for each in found):
            return "Effect is the points of win rate that seat 0 gains by having it."
        worth = " Worth is the points gained from a free copy." * any(f.worth.games for f in found)
        return (
            f"Effect is the points of win rate that a player loses if barred from it.{worth} "
            "“Takers win” is the naive figure, which also counts whatever let them afford it. "
            f"First (in {self.game.length_unit}), copies and plays are means among takers. "
            "± is the 95% interval."
        )

    def _table(self) -> Table:
        rows = [
            {
                "": each.name,
                "Cost": "" if each.cost is None else value_text(each.cost),
                "Verdict": each.verdict,
                "Effect": _points(each.effect),
                "Worth": _points(each.worth),
                "Taken by": f"{each.taken.value:.0%}" * bool(each.taken.games),
                "Takers win": f"{each.won_when_taken.value:.0%}" * bool(each.won_when_taken.games),
                "First": _mean(each.first_taken),
                "Copies": _mean(each.copies),
                "Plays": _mean(each.plays or math.nan),
            }
            for each in self.cards.values()
        ]
        header = [title for title in rows[0] if any(row[title] for row in rows)]
        return Table("The figures", header, [[row[title] for title in header] for row in rows])


def _points(figure: Estimate) -> str:
    reach = max(figure.high - figure.value, figure.value - figure.low)
    return f"{100 * figure.value:+z.1f} ± {100 * reach:.1f}" * bool(figure.games)


def _mean(number: float) -> str:
    return "" if math.isnan(number) else f"{number:.1f}"


def _advice(each: Finding) -> str:
    said = [f"Having it changes the win rate by {each.effect.signed_text}."]
    if each.best_use:
        said.append(f"That is by taking {each.best_use} at once, which the bots overlook.")
    if each.worth.games:
        said.append(f"A free copy is worth {each.worth.signed_text}.")
    if each.fair_cost is not None:
        said.append(f"A fair cost is {value_text(each.fair_cost)}, not {value_text(each.cost)}.")
    elif each.verdict == WEAK and each.worth.low <= 0:
        said.append("No price would mend it, so give it more to do.")
    if again := each.at_fair_cost:
        outcome = "Confirmed" if each.is_confirmed else "Not confirmed"
        is_passed_over = not each.is_confirmed and again.verdict == SOUND
        verdict = "still hardly ever taken" if is_passed_over else again.verdict
        said += [
            f"{outcome}: at that cost, with the bots adapted, it is {verdict}.",
            f"{again.taken.value:.0%} of players then take it,",
            f"and its effect is {again.effect.signed_text}.",
        ]
    return " ".join(said)


def _as_data(value: Any) -> Any:
    if isinstance(value, Finding):
        figures = {key: _as_data(each) for key, each in vars(value).items() if key != "name"}
        return figures | {"is_confirmed": value.is_confirmed}
    if isinstance(value, Estimate):
        return value.to_dict() if value.games else None
    return None if value != value else value
