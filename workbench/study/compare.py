"""`wb.compare`: what a rule change changed, by how much, and how sure that is."""

from __future__ import annotations

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from workbench.bots.lineup import Bots, seated_bots
from workbench.engine.errors import BadInput, RuleError, unknown
from workbench.engine.game import Game
from workbench.study.provenance import differences, notes_of
from workbench.study.results.difference import Difference
from workbench.study.results.figures import (
    change_in,
    figure_key,
    labels_of,
    main_keys,
    measure,
    scores_played_for,
)
from workbench.study.results.results import Results
from workbench.study.results.untried import cannot_judge, untried_between
from workbench.study.running import ambient
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.precision import PreciseRun, Precision
from workbench.study.running.progress import in_report
from workbench.study.running.runner import Folder, Runner
from workbench.study.simulate import (
    DEFAULT_GAMES,
    DEFAULT_SEED,
    require_game,
)
from workbench.study.text import listed, text_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two sets of results, figure by figure. All its intervals hold together 95% of the time."""

    before: Results
    after: Results
    second: Comparison | None = None
    """The same comparison, played by other bots."""

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Each figure that both sides have, under the keys of `Results.figures`."""
        before, after = self.before, self.after
        keys = [key for key in after.figures if key in before.figures]
        found = {}
        for key in keys:
            change = change_in(before, after, key, min(before.alpha, after.alpha) / len(keys))
            found[key] = replace(change, p=min(1.0, change.p * len(keys)))
        return found

    def __getitem__(self, key: str) -> Difference:
        if key not in self.differences:
            with suppress(BadInput):
                key = figure_key(self.after, key)
        if key not in self.differences:
            raise unknown("figure", str(key), list(self.differences))
        return self.differences[key]

    @property
    def changed(self) -> list[str]:
        """The keys of the figures that clearly moved."""
        return [key for key, difference in self.differences.items() if difference.clear]

    @property
    def outcome_changes(self) -> list[Difference]:
        """The clear changes in how the game comes out, and in scores that it is played for."""
        leading = [*self.after.outcome, *scores_played_for(self.after.about)]
        return [self[key] for key in self.changed if key in leading]

    @cached_property
    def rows(self) -> dict[str, Difference]:
        """`differences`, with the figures that only one side has, such as a third seat's wins."""
        before, after = self.before, self.after
        return {
            key: self.differences.get(key)
            or Difference(measure(before, key), measure(after, key), math.nan, math.nan, math.nan)
            for key in labels_of([after, before])
        }

    @property
    def flips(self) -> list[str]:
        """The keys of the figures that the second bots clearly move the other way."""
        second = self.second
        both = [key for key in self.changed if second is not None and key in second.changed]
        return [key for key in both if second and second[key].verdict != self[key].verdict]

    @property
    def warning(self) -> str:
        """Says which verdicts flip between the bots; empty if none does."""
        if self.second is None or not self.flips:
            return ""
        ours, theirs = self.after.about.bots_text, self.second.after.about.bots_text
        flips = (
            f"{self[key].name} is {self[key].verdict} with {ours}, "
            f"but {self.second[key].verdict} with {theirs}"
            for key in self.flips
        )
        return f"The verdict depends on how well the game is played. {'; '.join(flips)}."

    @property
    def names(self) -> tuple[str, str]:
        """What to call the two sides: the first thing in which they differ."""
        a, b = self.before.about, self.after.about
        choices = (
            (a.variant, b.variant),
            (a.bots_text, b.bots_text),
            (f"seed {a.seed}", f"seed {b.seed}"),
        )
        return next((pair for pair in choices if pair[0] != pair[1]), ("before", "after"))

    @property
    def rule_changes(self) -> list[str]:
        """One line for each rule in which the sides differ."""
        return differences(self.before.about, self.after.about)

    @cached_property
    def untried(self) -> str:
        """Says which new move was never played, or replaced rule never ran; empty if none."""
        kinds = (*self.before.about.kinds, *self.after.about.kinds)
        return cannot_judge(untried_between(self.before, self.after), kinds)

    @property
    def notes(self) -> list[str]:
        """What to bear in mind about the trained bots that played."""
        notes = notes_of([self.before.about, self.after.about])
        main = (self.differences.get(key) for key in main_keys([self.after]))
        blurred = [
            f"“{d.name}”"
            for d in main
            if d and not d.clear and (d.before.varies_by_training or d.after.varies_by_training)
        ]
        doubt = f"The bots' trainings differ in {listed(blurred, 4)}, which may hide a change."
        return notes + [doubt] * bool(blurred)

    @property
    def verdict(self) -> str:
        if not self.changed:
            return self.untried or "No clear difference."
        moved = (f"{self[key].name} ({self[key].verdict})" for key in self.changed)
        sentences = (f"Clear differences: {', '.join(moved)}.", self.untried, self.warning)
        return " ".join(filter(None, sentences))

    @property
    def table(self) -> pd.DataFrame:
        """One row a figure: before, after, change, low, high, p and verdict."""
        import pandas as pd

        rows: dict[str, tuple[Any, ...]] = {
            key: (d.before.value, d.after.value, d.value, d.low, d.high, d.p, d.verdict)
            for key, d in self.rows.items()
        }
        columns = ["before", "after", "change", "low", "high", "p", "verdict"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("figure")

    def __repr__(self) -> str:
        sides = zip(self.names, (self.before, self.after), strict=True)
        lines = [f"{name}: {side.games_text}; {side.about}" for name, side in sides]
        rows: list[tuple[str, ...]] = [("", *self.names, "Change (95% interval)", "")]
        rows += [(d.name, *d.values_text, d.change_text, d.verdict) for d in self.rows.values()]
        text = "\n".join([*lines, *self.notes, *self.rule_changes, "", text_table(rows, "<>><<")])
        text += f"\n\n{self.untried}" * bool(self.untried)
        return text + f"\n\nWarning: {self.warning}" * bool(self.warning)


def compare(
    before: Game | Results,
    after: Game | Results,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    precision: Precision | None = None,
    second_bots: Bots | bool = True,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
) -> Comparison:
    """Compare two variants, or two sets of results, game by game on the same seeds.

    A variant is simulated first: like the other side if that is already results, and otherwise
    with the defaults of `simulate`. Interrupt it, and it compares the games so far.

    With a `precision`, it plays two variants until the change in every win rate, or in the
    figures of a dict, is known that well. `games` is then the most to play of each.

    `second_bots` play both sides too, and it warns if they reverse a verdict. By default, the
    game's quick bot checks the search or a trained bot. Name other bots, or pass False for none.
    """
    if precision is not None and (isinstance(before, Results) or isinstance(after, Results)):
        raise BadInput("A precision needs two variants, since it plays more games of both.")
    if isinstance(before, Results) and isinstance(after, Results):
        if (bots, games, seed) != (None, None, None) or not isinstance(second_bots, bool):
            raise BadInput("Both sides are already played, so bots, games and seed cannot be set.")
        return Comparison(before, after)
    known = next((side for side in (before, after) if isinstance(side, Results)), None)
    if bots is None:
        bots = require_game(before).default_bot if known is None else _bots_of(known)
    if games is None and precision is not None:
        games = MOST_GAMES
    elif games is None:
        games = DEFAULT_GAMES if known is None else known.games
    if seed is None:
        seed = DEFAULT_SEED if known is None else known.seed
    position = (None, None) if known is None else (known.start, known.about.seen_by)
    jobs = [
        Job(require_game(side), bots, games, seed, *position)
        for side in (before, after)
        if side is not known
    ]
    variants = [side.game if isinstance(side, Results) else side for side in (before, after)]
    checks = _second_jobs(jobs[0], variants, second_bots)
    label = " and ".join(job.game.name for job in jobs)
    total = sum(job.unplayed.requested for job in jobs + checks)
    precise = None if precision is None else PreciseRun(jobs, precision)
    runner = Runner(label, workers, scheduler, checkpoint, progress, None if precise else total)
    runner.variants = len(jobs)
    with runner:
        if precise is None:
            runner.play_in_turns(jobs)
        else:
            precise.play(runner)
            checks = [replace(job, games=precise.jobs[0].games) for job in checks]
        # The rules need not let a weak bot finish a game, unless the user asked for that bot.
        with suppress(*[RuleError] * (second_bots is True)):
            runner.play_in_turns(checks)
    played = [runner.so_far(job) for job in jobs] if precise is None else precise.results(runner)
    if not all(side.games for side in played):
        raise KeyboardInterrupt
    fresh = iter([ambient.announce(side) for side in played])
    first, last = (side if isinstance(side, Results) else next(fresh) for side in (before, after))
    again = [runner.so_far(job) for job in checks]
    second = Comparison(again[0], again[1]) if again and all(again) else None
    comparison = Comparison(first, last, second)
    if comparison.flips and not in_report():
        warnings.warn(comparison.warning, stacklevel=2)
    return comparison


def _bots_of(results: Results) -> Bots:
    """One name fits another number of seats too, and a plain "learned" adapts to the variant."""
    bots = results.about.plain_bots
    return bots[0] if len(set(bots)) == 1 else bots


def _second_jobs(job: Job, variants: list[Game | None], bots: Bots | bool) -> list[Job]:
    games = [game for game in variants if game is not None]
    if bots is True:
        is_strong = all(bot.is_heavy for bot in seated_bots(job.game, job.unplayed.bots))
        weak = {game.quick_bot for game in games}
        bots = weak.pop() if is_strong and len(weak) == 1 else False
    if isinstance(bots, bool) or len(games) < 2:
        return []
    return [replace(job, game=game, bots=bots) for game in games]
