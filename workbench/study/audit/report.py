"""Putting an audit together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from workbench.bots.lineup import Bots
from workbench.engine.errors import RuleError, unknown
from workbench.engine.game import Game
from workbench.study.audit import course, outcomes
from workbench.study.audit.chances import races_of
from workbench.study.audit.dominance import dominance
from workbench.study.audit.finding import UNMEASURED, Finding, unmeasured
from workbench.study.audit.idle import idle_rules
from workbench.study.audit.luck import skill_and_luck
from workbench.study.audit.survey import Survey, take_survey
from workbench.study.audit.unused import unused_moves
from workbench.study.estimate import Estimate
from workbench.study.page import Page, Section, Study
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner, never_ends
from workbench.study.simulate import DEFAULT_SEED, require_game
from workbench.study.text import count_of, listed

TITLES = {
    "balance": "Balance",
    "completion": "Completion",
    "length": "Length",
    "decisions": "Decisions",
    "lead_changes": "Lead changes",
    "drama": "Drama",
    "decisiveness": "Decisiveness",
    "variety": "Variety",
    "skill": "Skill against luck",
    "unused_moves": "Unused moves",
    "idle_rules": "Rules never in play",
    "strategies": "Dominant strategies",
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Study):
    """`audit["balance"]` is one of its `findings`."""

    game: Game
    findings: dict[str, Finding]
    _job: Job
    complete: bool

    def __getitem__(self, name: str) -> Finding:
        if name not in self.findings:
            raise unknown("finding", name, self.findings)
        return self.findings[name]

    @property
    def problems(self) -> list[str]:
        """The names of the findings that are problems beyond doubt."""
        return [name for name, finding in self.findings.items() if finding.status == "problem"]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {name: e for each in self.findings.values() for name, e in each.figures.items()}

    @property
    def verdict(self) -> str:
        """Where seats are not what wins, it opens with a sentence on what does."""
        is_told = self.game.outcome == "seats" or "balance" in self.problems
        if is_told or "balance" not in self.findings:
            return self._on_problems
        return f"{self['balance'].text.partition('. ')[0].removesuffix('.')}. {self._on_problems}"

    @property
    def _on_problems(self) -> str:
        if not self.problems:
            unmade = sum(each.text.startswith(UNMEASURED) for each in self.findings.values())
            made = count_of(len(self.findings) - unmade, "check")
            return f"No problem found in {made}." + f" {unmade} could not be made." * bool(unmade)
        titles = listed([TITLES[name].lower() for name in self.problems])
        first = self[self.problems[0]].text
        return f"{count_of(len(self.problems), 'problem')} found: {titles}. {first}"

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain data, as `workbench audit --json` prints them."""
        played = self._job.trained.to_dict() | {"games": self._job.games}
        basis = ("game", "variant", "bots", "notes", "workbench", "games", "seed", "fingerprint")
        findings = {
            name: {
                "status": finding.status,
                "text": finding.text,
                "names": list(finding.names),
                "figures": {label: figure.to_dict() for label, figure in finding.figures.items()},
            }
            for name, finding in self.findings.items()
        }
        return {key: played[key] for key in basis} | {
            "problems": self.problems,
            "findings": findings,
        }

    def _page(self) -> Page:
        about = self._job.trained.about
        ordered = sorted(self.findings.items(), key=lambda item: item[1].status != "problem")
        sections = [
            Section(TITLES[name], f.text, [f._chart] if f._chart else [], f.status, f._example)
            for name, f in ordered
        ]
        basis = f"{count_of(self._job.games, 'game')}; {about}"
        return Page(f"{about.heading}: audit", basis, sections, as_cards=True, notes=about.notes)


def audit(
    game: Game,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int = DEFAULT_SEED,
    *,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Audit:
    """A one-page health check of a game's design, in about a minute or less.

    By default "learned" plays if the game comes trained, or else a search with a budget to fit
    that time. More games find smaller faults. The arguments are those of `simulate`.
    """
    given = Job(
        require_game(game), "random" if bots is None else bots, 1 if games is None else games, seed
    )
    games, seed = games and given.unplayed.requested, given.unplayed.seed
    findings: dict[str, Finding] = {}
    with Runner("Audit", workers, scheduler, None, progress) as runner:
        survey = take_survey(runner, game, bots, games, seed)
        runner.draft = lambda: Audit(game, dict(findings), survey.job, complete=False)
        findings.update(_findings(survey, runner))  # one at a time, so an interrupt keeps some
    if not findings:
        raise KeyboardInterrupt
    ambient.announce(survey.job.trained, survey.job.games)
    return Audit(game, findings, survey.job, complete=not runner.interrupted)


def _findings(survey: Survey, runner: Runner) -> Iterator[tuple[str, Finding]]:
    def if_ended(find: Callable[[Survey], Finding]) -> Finding:
        return find(survey) if len(survey.finished) > 1 else unmeasured("too few games ended")

    yield "balance", if_ended(outcomes.balance)
    yield "completion", outcomes.completion(survey)
    yield "length", if_ended(outcomes.length)
    yield "decisions", course.decisions(survey)
    races = races_of(survey)
    yield "lead_changes", course.lead_changes(survey, races)
    yield "drama", course.drama(survey, races)
    yield "decisiveness", course.decisiveness(survey, races)
    yield "variety", if_ended(outcomes.variety)
    yield "skill", _unless_endless(survey, runner)
    yield "unused_moves", unused_moves(survey, runner)
    yield "idle_rules", idle_rules(survey, runner)
    yield "strategies", dominance(survey, runner)


def _unless_endless(survey: Survey, runner: Runner) -> Finding:
    try:
        if not survey.has_stalls:
            return skill_and_luck(survey, runner)
    except RuleError as error:
        if not never_ends(error):
            raise
    return unmeasured("some games never end")
