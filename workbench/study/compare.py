"""`wb.compare`: what a rule change changed, by how much, and how sure that is."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypedDict, Unpack, overload

from workbench.bots.lineup import Bots, seated_bots
from workbench.engine.errors import BadInput, RuleError
from workbench.engine.game import Game
from workbench.study.comparing.by_rule import ByRule
from workbench.study.comparing.many import ManyWay, names_for
from workbench.study.comparing.pair import Comparison as Comparison
from workbench.study.page import value_text
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.precision import PreciseRun, Precision
from workbench.study.running.progress import in_report
from workbench.study.running.runner import Folder, Runner
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED, require_game
from workbench.study.text import listed, told_apart
from workbench.study.tuning.fields import all_values, named_fields

Side = Game | Results
Several = Sequence[Side] | Mapping[str, Side]
By = str | Mapping[str, Iterable[Any]]
MOST_VALUES_BY = 9
ALL_PLAYED = "All sides are already played, so bots, games and seed cannot be set."


class Means(TypedDict, total=False):
    workers: int | None
    scheduler: object
    checkpoint: Folder
    progress: bool


@overload
def compare(
    before: Side,
    after: Side,
    bots: Bots | None = ...,
    games: int | None = ...,
    seed: int | None = ...,
    *,
    precision: Precision | None = ...,
    second_bots: Bots | bool = ...,
    **means: Unpack[Means],
) -> Comparison: ...
@overload
def compare(before: Side, after: Side, *settings: Any, by: By, **options: Any) -> ByRule: ...
@overload
def compare(before: Several, **options: Any) -> ManyWay: ...
def compare(  # type: ignore[misc]
    before: Side | Several,
    after: Side | None = None,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    by: By | None = None,
    precision: Precision | None = None,
    second_bots: Bots | bool = True,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
) -> Comparison | ManyWay | ByRule:
    """Compare two variants, or two sets of results, game by game on the same seeds.

    A list, or a dict by name, compares each with its first. `by` names a rule, or is a dict of its
    values, and compares the two at each value.

    A variant is simulated first: like the other side if that is already results, and otherwise
    with the defaults of `simulate`. Interrupt it, and it compares the games so far.

    With a `precision`, it plays two variants until the change in every win rate, or in the
    figures of a dict, is known that well. `games` is then the most to play of each.

    `second_bots` play both sides too, and it warns if they reverse a verdict. By default, the
    game's quick bot checks the search or a trained bot. Name other bots, or pass False for none.
    """
    means = workers, scheduler, checkpoint, progress
    is_several = not isinstance(before, Game | Results | str) and isinstance(before, Iterable)
    if is_several and (after, by) != (None, None):
        raise BadInput("A list is compared by itself, as in wb.compare([a, b, c], bots=...).")
    if (is_several or by is not None) and (
        precision is not None or second_bots not in (True, False)
    ):
        raise BadInput("precision and second_bots are for a plain comparison of two variants.")
    if is_several:
        return _compare_many(before, (bots, games, seed), Runner("Variants", *means))
    if after is None:
        raise BadInput("Give two variants, as in wb.compare(a, b), or a list of them.")
    sides = [side if isinstance(side, Results) else require_game(side) for side in (before, after)]
    if by is not None:
        return _compare_by(sides, by, (bots, games, seed), Runner("Values", *means))
    if precision is not None and any(isinstance(side, Results) for side in sides):
        raise BadInput("A precision needs two variants, since it plays more games of both.")
    if precision is not None and games is None:
        games = MOST_GAMES
    jobs = _jobs(sides, bots, games, seed)
    if not jobs and not isinstance(second_bots, bool):
        raise BadInput(ALL_PLAYED)
    if isinstance(before, Results) and isinstance(after, Results):
        return Comparison(before, after)
    variants = [side.game if isinstance(side, Results) else side for side in sides]
    checks = _second_jobs(jobs[0], variants, second_bots)
    label = " and ".join(job.game.name for job in jobs)
    total = sum(job.unplayed.requested for job in jobs + checks)
    precise = None if precision is None else PreciseRun(jobs, precision)
    runner = Runner(label, *means, None if precise else total)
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
    first, last = _filled_in(sides, played)
    again = [runner.so_far(job) for job in checks]
    second = Comparison(again[0], again[1]) if again and all(again) else None
    comparison = Comparison(first, last, second)
    if comparison.flips and not in_report():
        warnings.warn(comparison.warning, stacklevel=2)
    return comparison


def _jobs(
    sides: Sequence[Side], bots: Bots | None, games: int | None, seed: int | None
) -> list[Job]:
    """For the sides that are not played yet, and like the first that is."""
    variants = [side for side in sides if isinstance(side, Game)]
    if not variants and (bots, games, seed) != (None, None, None):
        raise BadInput(ALL_PLAYED)
    known = next((side for side in sides if isinstance(side, Results)), None)
    if bots is None:
        bots = variants[0].default_bot if known is None else known.about.bots_for_any_variant
    if games is None:
        games = DEFAULT_GAMES if known is None else known.games
    if seed is None:
        seed = DEFAULT_SEED if known is None else known.seed
    position = (None, None) if known is None else (known.start, known.about.seen_by)
    return [Job(game, bots, games, seed, *position) for game in variants]


def _played(sides: Sequence[Side], jobs: list[Job], runner: Runner) -> list[Results]:
    runner.variants = len(jobs)
    with runner:
        runner.play_in_turns(jobs)
    return _filled_in(sides, [runner.so_far(job) for job in jobs])


def _filled_in(sides: Sequence[Side], played: list[Results]) -> list[Results]:
    if not all(side.games for side in played):
        raise KeyboardInterrupt
    fresh = iter([ambient.announce(side) for side in played])
    return [side if isinstance(side, Results) else next(fresh) for side in sides]


def _compare_many(given: Any, settings: tuple[Any, Any, Any], runner: Runner) -> ManyWay:
    listed_sides = given.values() if isinstance(given, Mapping) else given
    sides = [side if isinstance(side, Results) else require_game(side) for side in listed_sides]
    if len(sides) < 2:
        raise BadInput(f"A comparison needs two variants or more, not {len(sides)}.")
    runs = _played(sides, _jobs(sides, *settings), runner)
    names = told_apart([*map(str, given)]) if isinstance(given, Mapping) else names_for(runs)
    return ManyWay(dict(zip(names, runs, strict=True)), complete=not runner.interrupted)


def _compare_by(
    sides: list[Side], by: By, settings: tuple[Any, Any, Any], runner: Runner
) -> ByRule:
    if not all(isinstance(side, Game) for side in sides):
        raise BadInput("by= needs two variants, since it plays both at each value.")
    before, after = map(require_game, sides)
    owner = max(after, before, key=lambda side: len(side.fields))
    fields = named_fields(owner, by)
    if len(fields) != 1:
        raise BadInput(f"by= takes one rule, not {len(fields)}.")
    ((rule, given),) = fields.items()
    if len({repr(side.fields[rule].value) for side in (before, after) if rule in side.fields}) > 1:
        raise BadInput(f"These two differ in {rule} itself. To see what that does, use wb.sweep.")
    values, games, left_out = [], list[Side](), {}
    for value in given or all_values(owner.fields[rule], MOST_VALUES_BY):
        try:
            games += [_at(before, rule, value), _at(after, rule, value)]
            values.append(value)
        except BadInput as error:
            left_out[value_text(value)] = str(error)
    if len(values) < 2:
        raise BadInput(
            f"by= needs two values of {rule} that fit both. {listed([*left_out.values()], 2)}"
        )
    runs = _played(games, _jobs(games, *settings), runner)
    pairs = list(zip(runs[::2], runs[1::2], strict=True))
    return ByRule(rule, values, pairs, (before.name, after.name), left_out, not runner.interrupted)


def _at(game: Game, rule: str, value: Any) -> Game:
    """A rule that only the other variant has changes nothing in this one."""
    name = f"{game.name}, {rule}={value_text(value)}"
    return game.variant(name, **{rule: value} if rule in game.fields else {})


def _second_jobs(job: Job, variants: list[Game | None], bots: Bots | bool) -> list[Job]:
    games = [game for game in variants if game is not None]
    if bots is True:
        is_strong = all(bot.is_heavy for bot in seated_bots(job.game, job.unplayed.bots))
        weak = {game.quick_bot for game in games}
        bots = weak.pop() if is_strong and len(weak) == 1 else False
    if isinstance(bots, bool) or len(games) < 2:
        return []
    return [replace(job, game=game, bots=bots) for game in games]
