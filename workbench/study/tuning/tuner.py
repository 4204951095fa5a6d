"""The search behind `wb.tune`: explore with Optuna, walk back towards home, confirm afresh."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from workbench.engine.errors import BadInput, RuleError
from workbench.study.estimate import ALPHA
from workbench.study.results.figures import measure
from workbench.study.results.outcome import won_by_way
from workbench.study.results.results import Results
from workbench.study.running.extras import import_extra
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.runner import Runner, other_seed
from workbench.study.tuning.aims import Aim, Judgement
from workbench.study.tuning.fields import variant_with
from workbench.study.tuning.space import Point, Space
from workbench.study.tuning.targets import Target, check_together

HOPELESS = 0.002
"""A trial stops early if an interval at this level misses a target."""
PROMISING = 0.2
"""A trial goes on to confirmation if the intervals at this level reach every target."""
LOOKS = (2, 8, 32, 128)
"""When confirmation looks at the figures, in multiples of a trial's games."""
KEPT = 3
CONFIRMING_SHARE = 10
"""Confirmation stops once it has played this many times the games that all trials may."""
EXPLORING_SHARE = 0.6
REPEATS_ALLOWED = 4


@dataclass(frozen=True)
class Trial:
    point: Point
    distance: float
    results: Results
    miss: float
    is_promising: bool
    outcome: str = ""
    """After fresh games, which are then its `results`: "confirmed", "missed" or "undecided"."""
    judged: tuple[Judgement, ...] = ()
    """Of the aims, up to the first that it missed."""


class Tuner:
    def __init__(
        self,
        base: Job,
        targets: Sequence[Target],
        space: Space,
        budget: int,
        aims: Sequence[Aim] = (),
    ) -> None:
        self.aims = aims
        self._optuna = import_extra("optuna", "tune", "wb.tune")
        self.base, self.targets, self.space, self._budget = base, targets, space, budget
        self.trials: dict[Point, Trial] = {}
        self.unplayable: dict[Point, str] = {}
        self._fresh_games = max(CONFIRMING_SHARE * budget, 2 * KEPT * LOOKS[-1]) * base.games

    @property
    def is_exhaustive(self) -> bool:
        return self.space.size <= self._budget

    def run(self, runner: Runner) -> None:
        self._runner, runner.variants = runner, min(self._budget, self.space.size)
        sample = runner.one(replace(self.base, games=min(self.base.games, 100)))
        *wins, _ = won_by_way(sample.about, sample.outcomes.winners, sample.outcomes.ending)
        if np.sum(wins, axis=0).max() == 1:
            check_together(self.targets, sample, lone_winners=True)
        most = runner.variants * self.base.games
        runner.forecast("If it needs every trial, and before confirming any", [self.base], most)
        if self.is_exhaustive:
            for point in self.space.everything():
                if self.space.distance(point) < self._worth_confirming:
                    self._try(point)
        else:
            self._explore()
            self._refine()

    @property
    def _worth_confirming(self) -> float:
        """The distance within which a variant would be among the answers."""
        near = sorted(t.distance for t in self.trials.values() if t.outcome == "confirmed")
        return 0.0 if 0 in near else near[KEPT - 1] if len(near) >= KEPT else math.inf

    @property
    def _tried(self) -> int:
        return len(self.trials) + len(self.unplayable)

    def _try(self, point: Point) -> Trial | None:
        if point not in self.trials and point not in self.unplayable:
            try:
                job = replace(
                    self.base, game=variant_with(self.base.game, self.space.changes(point))
                )
                results = self._runner.one(replace(job, games=-(-job.games // 4)))
                if not self._misses(results, HOPELESS):
                    results = self._runner.one(job)
                is_promising = not self._misses(results, PROMISING)
                judged = self._judge(job, is_final=False) if is_promising else ()
            except (BadInput, RuleError) as error:
                self.unplayable[point] = str(error)
            else:
                is_promising = is_promising and all(each.holds for each in judged)
                distance, miss = self.space.distance(point), self._miss(results, judged)
                self.trials[point] = Trial(point, distance, results, miss, is_promising, "", judged)
                if is_promising and distance < self._worth_confirming and self._fresh_games > 0:
                    self._confirm(self.trials[point])
        return self.trials.get(point)

    def _misses(self, results: Results, alpha: float) -> bool:
        return any(target.fails(measure(results, target.key, alpha)) for target in self.targets)

    def _miss(self, results: Results, judged: Sequence[Judgement]) -> float:
        """An aim that was not reached counts as missed."""
        of_aims = sum(each.miss for each in judged) + len(self.aims) - len(judged)
        return of_aims + sum(target.miss(measure(results, target.key)) for target in self.targets)

    def _judge(self, job: Job, *, is_final: bool) -> tuple[Judgement, ...]:
        """The job's seed is also that of the trainings, so confirming has fresh bots."""
        judged: list[Judgement] = []
        for aim in self.aims:
            judged.append(aim.judge(job.game, self._runner, job.seed, is_final=is_final))
            if not judged[-1].holds:
                break
        return tuple(judged)

    def _cost(self, trial: Trial | None) -> float:
        """Any variant that may meet the targets beats any that does not; then nearer is better."""
        if trial is None:
            return math.inf
        nearness = trial.distance / len(self.space.values)
        is_good = trial.outcome == "confirmed" or (trial.is_promising and not trial.outcome)
        return nearness + trial.miss if is_good else 2 + trial.miss + nearness / 20

    def _explore(self) -> None:
        optuna, space = self._optuna, self.space
        shapes = {
            name: optuna.distributions.IntDistribution(0, len(values) - 1)
            if space.is_ordered(name)
            else optuna.distributions.CategoricalDistribution(range(len(values)))
            for name, values in space.values.items()
        }
        study = self._new_study()
        budget = max(1, round(self._budget * EXPLORING_SHARE))
        for point in [space.home, *space.beside(space.home)][: max(1, budget // 2)]:
            study.enqueue_trial(dict(zip(shapes, point, strict=True)))
        for _ in range(REPEATS_ALLOWED * budget):
            if self._tried >= budget or not self._worth_confirming:
                return
            asked = study.ask(shapes)
            point = tuple(asked.params[name] for name in shapes)
            if point in self.trials:  # spend a repeated suggestion on the ground around it
                self._try(next((p for p in space.beside(point) if p not in self.trials), point))
            study.tell(asked, self._cost(self._try(point)))

    def _new_study(self) -> Any:
        optuna, seed = self._optuna, self.base.unplayed.seed % 2**32
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
                sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True)
            return optuna.create_study(sampler=sampler)
        finally:
            optuna.logging.set_verbosity(verbosity)

    def _refine(self) -> None:
        """Undo as much of the answers as the targets allow; with none, look beside the best."""
        while self._tried < self._budget and self._worth_confirming:
            best = sorted(self.trials.values(), key=self._cost)
            answers = [trial for trial in best if trial.outcome == "confirmed"][:KEPT]
            nearby = chain(
                *(self.space.homeward(trial.point) for trial in answers),
                (point for trial in best for point in self.space.beside(trial.point)),
            )
            fresh = (p for p in nearby if p not in self.trials and p not in self.unplayable)
            point = next(
                (p for p in fresh if self.space.distance(p) < self._worth_confirming), None
            )
            if point is None:
                return
            self._try(point)

    def _confirm(self, trial: Trial) -> None:
        """Each has its own seed, so its games played no part in choosing it."""
        assert trial.results.game is not None
        seed = other_seed(trial.results.seed, trial.results.fingerprint)
        job, alpha = replace(self.base, game=trial.results.game, seed=seed), ALPHA / len(LOOKS)
        outcome = "undecided"
        for look in LOOKS:
            games = min(look * job.games, MOST_GAMES)
            try:
                results = replace(self._runner.one(replace(job, games=games)), alpha=alpha)
            except RuleError as error:  # a rare fault, which the trial's few games did not meet
                del self.trials[trial.point]
                self.unplayable[trial.point] = str(error)
                return
            if all(target.holds(measure(results, target.key)) for target in self.targets):
                outcome = "confirmed"
            elif self._misses(results, alpha):
                outcome = "missed"
            if outcome != "undecided" or (look > LOOKS[0] and self._misses(results, PROMISING)):
                break
        self._fresh_games -= results.games
        judged = self._judge(job, is_final=True) if outcome == "confirmed" else trial.judged
        outcome = outcome if all(each.holds for each in judged) else "missed"
        self.trials[trial.point] = replace(
            trial, results=results, miss=self._miss(results, judged), outcome=outcome, judged=judged
        )
