"""`wb.tune`: the variants nearest to a game that meet some targets."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from workbench.bots.lineup import Bots
from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Page, Section, Study, value_text
from workbench.study.provenance import notes_of
from workbench.study.results.figures import measure, outcome_table
from workbench.study.results.outcome import outcome_text
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_text
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Folder, Runner
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED, require_game
from workbench.study.text import count_of, listed
from workbench.study.tuning.fields import Fields
from workbench.study.tuning.space import Space
from workbench.study.tuning.targets import Target, Targets, read_aims, read_targets
from workbench.study.tuning.tuner import KEPT, Trial, Tuner

DEFAULT_TRIALS = 100
MOST_TRIALS = 10_000
LIGHT_SEARCH = "search:100"


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Study):
    """True if some variant was confirmed to meet the targets."""

    game: Game
    _targets: list[Target]
    _space: Space
    _original: Results
    _trials: list[Trial]
    _unplayable: list[str]
    complete: bool

    def __bool__(self) -> bool:
        return bool(self._confirmed)

    @property
    def _confirmed(self) -> list[Trial]:
        found = [trial for trial in self._trials if trial.outcome == "confirmed"]
        found.sort(key=lambda trial: trial.distance)
        return found[: 1 if found and not found[0].distance else KEPT]

    @property
    def _shown(self) -> list[Trial]:
        """The answers, or else the nearest miss."""
        nearest = sorted(self._trials, key=lambda trial: (trial.miss, trial.distance))
        return self._confirmed or nearest[:1]

    @property
    def variants(self) -> list[Game]:
        """Up to three that meet the targets, the nearest to the original first."""
        return [results.game for results in self.results if results.game is not None]

    @property
    def best(self) -> Game | None:
        return next(iter(self.variants), None)

    @property
    def results(self) -> list[Results]:
        """The fresh games that confirmed each of `variants`."""
        return [trial.results for trial in self._confirmed]

    @property
    def table(self) -> pd.DataFrame:
        """One row a variant tried: its fields, distance, games, target figures and outcome."""
        original = {name: self.game.fields[name].value for name in self._space.values}
        rows: list[dict[str, Any]] = [
            original
            | self._space.changes(trial.point)
            | {"distance": trial.distance, "games": trial.results.games}
            | {target.key: measure(trial.results, target.key).value for target in self._targets}
            | {"outcome": trial.outcome or ("unconfirmed" if trial.is_promising else "missed")}
            for trial in self._trials
        ]
        return pd.DataFrame(rows)

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {
            f"{trial.results.about.variant}: {target.name}": measure(trial.results, target.key)
            for trial in self._shown
            for target in self._targets
        }

    @property
    def verdict(self) -> str:
        if untried := untried_text([self._original, *(trial.results for trial in self._trials)]):
            return untried
        if self.game.outcome == "seats" or not self._shown:
            return self._on_targets
        results = self._shown[0].results
        return f"{self._on_targets} Its outcome: {outcome_text(results.about, results.outcome)}."

    @property
    def _on_targets(self) -> str:
        if self._confirmed:
            best = self._confirmed[0]
            proof = f"{count_of(best.results.games, 'fresh game')} confirm it."
            if best.judged:
                proof += (
                    f" With freshly trained bots: {' '.join(each.text for each in best.judged)}"
                )
            if not best.distance:
                return f"The rules already meet the targets. {proof}"
            return (
                f"The nearest variant found that meets the targets has {self._told(best)}. {proof}"
            )
        tried = len(self._trials) + len(self._unplayable)
        if not self.complete:
            return f"No variant is confirmed yet, of {tried:,} tried."
        scope = "that these fields allow" if tried == self._space.size else "tried"
        if not self._trials:
            return f"None of the {count_of(tried, 'variant')} {scope} can be played."
        closest = self._shown[0]
        figures = [(target, measure(closest.results, target.key)) for target in self._targets]
        failed = [pair for pair in figures if pair[0].fails(pair[1])]
        unmet = [f"{t.name} is {figure}" for t, figure in failed or figures if not t.holds(figure)]
        # The search drops a variant on less proof than saying that it misses takes.
        is_open = any(
            not any(target.fails(measure(trial.results, target.key)) for target in self._targets)
            and all(each.holds for each in trial.judged)
            for trial in self._trials
        )
        return (
            f"None of the {count_of(tried, 'variant')} {scope} "
            f"{'could be confirmed to meet' if is_open else 'meets'} the targets. "
            f"The closest has {self._told(closest)}{', where ' * bool(unmet)}{listed(unmet)}."
            + "".join(f" {each.text}" for each in closest.judged if not each.holds)
            + " More games might settle it." * is_open
        )

    def _told(self, trial: Trial) -> str:
        changes = [
            f"{name} at {value_text(value)} (was {value_text(self.game.fields[name].value)})"
            for name, value in self._space.changes(trial.point).items()
        ]
        return listed(changes, len(changes)) or "the rules unchanged"

    def _page(self) -> Page:
        shown = [trial for trial in self._shown if trial.distance]
        names = [f"variant {n}" for n in range(1, len(shown) + 1)] if self else ["closest"]
        sides = {"original": self._original if shown or not self else self.results[0]}
        sides |= {name: trial.results for name, trial in zip(names, shown, strict=False)}
        charts = [
            Bars(
                f"Target: {target}",
                {name: measure(results, target.key) for name, results in sides.items()},
                band=(target.low, target.high),
            )
            for target in self._targets
        ]
        outcome = outcome_table("Outcome", [((name,), each) for name, each in sides.items()], [""])
        sections = [Section(charts=[outcome]), Section(charts=charts)]
        for name, trial in zip(names, shown, strict=False):
            changes = ", ".join(f"{k}={v!r}" for k, v in self._space.changes(trial.point).items())
            games = count_of(trial.results.games, "fresh game" if trial.outcome else "game")
            sections.append(
                Section(f"{name.capitalize()}: {games}", code=f"game.variant({changes})")
            )
        if self._unplayable:
            count = count_of(len(self._unplayable), "variant")
            sections.append(Section(text=f"{count} could not be played. {self._unplayable[0]}"))
        return Page(
            f"{self.game.title}: tuning {listed(list(self._space.values), 4)}",
            f"{len(self._trials):,} of {count_of(self._space.size, 'variant')} played; "
            f"{self._original.about}",
            sections,
            notes=notes_of(results.about for results in sides.values()),
        )


def tune(
    game: Game,
    targets: Targets,
    fields: Fields | None = None,
    *,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    trials: int = DEFAULT_TRIALS,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
) -> Tuning:
    """Find the variants nearest to a game that meet some targets, or learn that none does.

    Args:
        game: The rules to stay near.
        targets: Such as "seats within 2 points, 12 to 20 turns, under 5% draws", or a dict of
            ranges: {"seat_gap": (None, 0.02), "length": (12, 20)}. A sentence may also ask for
            "no dominant strategy", or that a move or card "is worth using".
        fields: The rules that it may change, or a dict of the values that each may take.
            By default, the game's placeholders.
        bots: By default "learned" if the game comes trained. Otherwise its quick scripted bot,
            or "search:100" if it has none.
        games: How many games a trial plays. Confirming plays 2 to 128 times as many.
        trials: The most variants to try.

    The other arguments are those of `simulate`.
    """
    game = require_game(game)
    base = Job(game, brisk_bot(game) if bots is None else bots, games, seed)
    base = replace(base, games=base.unplayed.requested)
    ranges, space = read_targets(base.unplayed, targets), Space(game, fields)
    trials = whole_number("trials", trials, 1, MOST_TRIALS)
    tuner = Tuner(base, ranges, space, trials, read_aims(base.unplayed, targets))

    def tuning(*, complete: bool = False) -> Tuning:
        tried, unplayable = list(tuner.trials.values()), list(tuner.unplayable.values())
        return Tuning(game, ranges, space, runner.so_far(base), tried, unplayable, complete)

    with Runner("Tuning", workers, scheduler, checkpoint, progress) as runner:
        runner.draft = tuning
        tuner.run(runner)
        runner.one(base)
    found = tuning(complete=not runner.interrupted)
    for results in (found._original, *(trial.results for trial in found._shown)):
        ambient.announce(results)
    return found


def brisk_bot(game: Game) -> str:
    """A bot that plays with some sense, and fast enough for many thousands of games."""
    if game.default_bot != "search":
        return game.default_bot
    return LIGHT_SEARCH if game.quick_bot == "random" else game.quick_bot
