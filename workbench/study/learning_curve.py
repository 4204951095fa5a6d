"""How a bot did against each opponent as it learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from workbench.bots.network.bot import LearnedBot
from workbench.bots.network.trials import HALFWAY, Trial, pooled
from workbench.study.estimate import Estimate
from workbench.study.page import Chart, Curves, Page, Section, Study, Table
from workbench.study.text import count_of, listed


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Study):
    """A gain is how much more the bot gets than its opponent does, in the same seats and deals."""

    title: str
    basis: str
    trials: Sequence[Trial]
    is_share: bool
    """Whether it plays for wins, and not for a score."""
    notes: Sequence[str] = ()
    complete: bool = False

    @classmethod
    def of(cls, bot: LearnedBot) -> Self:
        first, count = bot.trainings[0], len(bot.trainings)
        is_share = first.centre == first.spread == 0.5  # only scores are scaled otherwise
        basis = count_of(bot.decisions, "decision") + f" in each of {count} trainings" * (count > 1)
        title = f"{bot.name}, a bot for {bot.game}"
        return cls(title, basis, bot.trials, is_share, bot.notes, bot.is_finished)

    @property
    def _points(self) -> dict[int, dict[str, Trial]]:
        """By decisions, and then by opponent."""
        return {
            step: {t.opponent: t for t in pooled([t for t in self.trials if t.decisions == step])}
            for step in sorted({trial.decisions for trial in self.trials})
        }

    @property
    def _latest(self) -> dict[str, Trial]:
        return next(reversed(self._points.values()), {})

    def _gain(self, trial: Trial) -> Estimate:
        ends = trial.gain - trial.margin, trial.gain + trial.margin
        return Estimate(
            trial.gain, *ends, trial.games, f"Gain over {trial.opponent}", self.is_share
        )

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {gain.name: gain for gain in map(self._gain, self._latest.values())}

    @property
    def verdict(self) -> str:
        gains = {name: self._gain(t) for name, t in self._latest.items() if name != HALFWAY}
        sides = {"above": "It beats", "below": "It loses to"}
        found: dict[str, list[str]] = {}
        for name, gain in gains.items():
            opening = sides.get(gain.versus(0), "It is not clearly different from")
            found.setdefault(opening, []).append(name)
        sentences = (f"{opening} {listed(names)}." for opening, names in found.items())
        return " ".join(sentences) or "It has not been tried against an opponent yet."

    def _page(self) -> Page:
        points, latest, charts = self._points, self._latest, list[Chart]()
        what = "wins" if self.is_share else "score"
        if len(points) > 1:
            series = {
                name: [self._gain(at[name]) if name in at else None for at in points.values()]
                for name in latest
                if name != HALFWAY
            }
            steps = [step / 1e6 for step in points]
            title = f"Gain in {what} over " + ("each opponent" if len(series) > 1 else min(series))
            charts.append(Curves(title, "Millions of decisions", steps, series, level=0))
        if latest:
            header = "Opponent", f"Bot's {what}", f"Opponent's {what}", "Gain", "Games"
            rows = [
                (name, *gain.show_apart(t.reward, t.par), gain.signed_text, f"{t.games:,}")
                for name, t in latest.items()
                for gain in [self._gain(t)]
            ]
            charts.append(Table("In the same seats and deals", header, rows))
        sections = [Section(charts=[chart]) for chart in charts]
        return Page(self.title, self.basis, sections, notes=self.notes)
