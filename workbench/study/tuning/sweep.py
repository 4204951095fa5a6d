"""`wb.sweep`: how the figures move as one rule, or two, go through their values."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from workbench.bots.lineup import Bots
from workbench.engine.errors import BadInput, RuleError
from workbench.engine.game import Game
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Chart, Curves, Grid, Page, Section, Study
from workbench.study.provenance import notes_of
from workbench.study.results.figures import (
    GAP_NAMES,
    change_in,
    key_among,
    labels_of,
    main_keys,
    measure,
)
from workbench.study.results.outcome import seat_ways
from workbench.study.results.results import Results
from workbench.study.results.untried import untried_text
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Folder, Runner
from workbench.study.simulate import DEFAULT_SEED, bots_for, require_game
from workbench.study.text import count_of, listed
from workbench.study.tuning.fields import (
    VARIANT,
    Named,
    all_values,
    changes_text,
    sweep_fields,
    variant_with,
)

Place = tuple[int, ...]
"""A position in each field's list of values."""

DEFAULT_GAMES = 400
MOST_VARIANTS = 10_000
WHOLE_RANGE_STEPS = 9
FIRST_STAGE = 25
TIMED_VARIANTS = 3
ENDLESS = "A game did not end within its `max_moves`."


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Study):
    """`sweep[4]`, or `sweep[4, True]` for two fields, is the results at those values."""

    game: Game
    fields: dict[str, list[Any]]
    _played: dict[Place, Results]
    _refused: dict[Place, str]
    _figures: tuple[str, ...]
    """Those that were asked for, if any."""
    complete: bool

    def __getitem__(self, values: Any) -> Results:
        given = values if len(self.fields) > 1 else (values,)
        for place in self._played | self._refused:
            held = tuple(_changes(self.fields, place).values())
            if given in (held, tuple(v.value if isinstance(v, Named) else v for v in held)):
                if place in self._refused:
                    raise BadInput(self._refused[place])
                return self._played[place]
        raise BadInput(f"This sweep of {listed(list(self.fields))} has no games at {values!r}.")

    def figure(self, name: str) -> dict[str, Estimate]:
        """One figure in each variant, by label, as `wb.chart` and `wb.expect` take them."""
        key = key_among(self._played.values(), name)
        return {self._label(place): measure(each, key) for place, each in self._played.items()}

    @property
    def estimates(self) -> dict[str, Estimate]:
        seats = (way.key for each in self._played.values() for way in seat_ways(each.about))
        return {
            f"{label}: {figure.name}": figure
            for key in self._figures or dict.fromkeys([*self._leading, *seats])
            for label, figure in self.figure(key).items()
            if figure.games
        }

    @property
    def table(self) -> pd.DataFrame:
        """One row a variant: the fields, `games`, and each figure with its `_low` and `_high`."""
        rows = []
        for place, results in self._played.items():
            row = {"games": results.games}
            for key in dict.fromkeys([*results.figures, *self._leading]):
                figure = measure(results, key)
                ends = {key: figure.value, f"{key}_low": figure.low, f"{key}_high": figure.high}
                row |= ends  # type: ignore[arg-type]
            rows.append(_changes(self.fields, place) | _apart(row, self.fields))
        return pd.DataFrame(rows)

    @cached_property
    def verdict(self) -> str:
        """Extremes are named only if no pair of variants would differ so much by chance."""
        if len(self._played) < 2:
            return "Too few variants were played to compare."
        alpha = ALPHA / math.comb(len(self._played), 2) / len(self._leading)
        moved, still = [], []
        for key in self._leading:
            found = {p: e for p, r in self._played.items() if (e := measure(r, key)).games}
            if len(found) < 2:  # as with a seat that only one variant has
                continue
            least = min(found, key=lambda place: found[place].value)
            most = max(found, key=lambda place: found[place].value)
            change = change_in(self._played[least], self._played[most], key, alpha)
            if change.clear:
                ends = zip(change.values_text, (least, most), strict=True)
                low, high = (f"{value} at {self._label(place)}" for value, place in ends)
                moved.append(f"{change.label}: from {low} to {high}.")
            else:
                still.append(change.label)
        rest = untried_text(self._played.values())
        if still and (moved or not rest):
            moved.append(f"No clear change in: {', '.join(still)}.")
        return " ".join([*moved, rest]).strip()

    @cached_property
    def _leading(self) -> Sequence[str]:
        return self._figures or main_keys(self._played.values())

    def _label(self, place: Place) -> str:
        return changes_text(_changes(self.fields, place))

    def _page(self) -> Page:
        if not self._played:
            return Page(f"{self.game.title}: a sweep", "", [])
        played = list(self._played.values())
        counts = sorted(each.games for each in played)
        games = "" if counts[0] == counts[-1] else f"{counts[0]:,} to "
        sections = [Section(charts=self._charts(self._leading))]
        if others := [key for key in labels_of(played) if key not in self._leading]:
            sections.append(Section("Other figures", charts=self._charts(others), folded=True))
        if self._refused:
            place, reason = next(iter(self._refused.items()))
            left_out = count_of(len(self._refused), "variant")
            sections.append(Section(text=f"{left_out} left out, as {self._label(place)}. {reason}"))
        return Page(
            f"{self.game.title}: a sweep of {listed(list(self.fields))}",
            f"{games}{count_of(counts[-1], 'game')} of each of {count_of(len(counts), 'variant')}; "
            f"bots {played[-1].about.bots_text}; seed {played[-1].seed}; "
            f"rules {self.game.fingerprint}",
            sections,
            notes=notes_of(each.about for each in played),
        )

    def _charts(self, keys: Sequence[str]) -> list[Chart]:
        names, values = list(self.fields), list(self.fields.values())
        present = [self.game.fields[n].value if n in self.game.fields else None for n in names]
        now = [v.index(at) if at in v else None for v, at in zip(values, present, strict=True)]
        played = self._played.values()
        titles = GAP_NAMES | labels_of(played)

        def line(key: str, *row: int) -> list[Estimate | None]:
            found = (self._played.get((*row, column)) for column in range(len(values[-1])))
            return [None if results is None else measure(results, key) for results in found]

        if len(names) == 2:
            marked = None if now[0] is None or now[1] is None else (now[0], now[1])
            cells = {key: [line(key, row) for row in range(len(values[0]))] for key in keys}
            return [
                Grid(
                    titles[key], names[0], names[1], values[0], values[1], cells[key], None, marked
                )
                for key in keys
            ]
        groups: dict[str, dict[str, list[Estimate | None]]] = {}
        shared = {"outcome": "Who wins", "seats": "Wins by seat", "endings": "How games end"}
        shared |= {group: group.title() for group in ("scores", "margins", "places")}
        for key in keys:
            kinds = [each.figures[key].group for each in played if key in each.figures]
            group = "outcome" if "outcome" in kinds else next(iter(kinds), "")
            groups.setdefault(shared.get(group, titles[key]), {})[titles[key]] = line(key)
        return [
            Curves(title, names[0], values[0], lines, now[0]) for title, lines in groups.items()
        ]


def sweep(
    game: Game | Sequence[Game],
    fields: Mapping[str, Iterable[Any] | None] | Sequence[str] | str = (),
    /,
    *,
    bots: Bots | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    figures: str | Sequence[str] | None = None,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
    **values: Iterable[Any],
) -> Sweep:
    """Play every value of one rule, or every pair of two: `wb.sweep(game, speed=range(2, 7))`.

    In a notebook the charts fill in as it runs. Interrupt it, and it returns the games so far.

    Args:
        game: The rules that are not swept; or a list of variants, to go through as well.
        fields: Rules by name, to sweep their whole range, or a dict of their values. Those of a
            replaceable rule are functions.
        games: How many games to play of each variant. All play the same seeds.
        figures: Those to chart first. By default, the outcome and the length.

    The other arguments are those of `simulate`.
    """
    variants = [*map(require_game, game)] if isinstance(game, list | tuple) else []
    game = variants[0] if variants else require_game(game)
    chosen: dict[str, list[Any]] = {VARIANT: Named.each(variants)} if variants else {}
    chosen |= {
        name: given or all_values(game.fields[name], WHOLE_RANGE_STEPS)
        for name, given in (sweep_fields(game, fields) | sweep_fields(game, values)).items()
    }
    if len(chosen) not in (1, 2):
        raise BadInput(
            f"A sweep takes one rule or two, as in wb.sweep(game, speed=range(2, 7)), not "
            f"{len(chosen)}. To weigh many rules, use wb.rank_rules or wb.tune."
        )
    count = math.prod(map(len, chosen.values()))
    if count > MOST_VARIANTS:
        raise BadInput(f"That is {count:,} variants, and a sweep takes up to {MOST_VARIANTS:,}.")
    pattern = Job(game, "random", games, seed)
    games = pattern.unplayed.requested
    plan = _Plan(replace(pattern, bots=bots_for(game, bots), games=games), chosen, figures)
    label = f"Sweep of {listed(list(chosen))}"
    with Runner(label, workers, scheduler, checkpoint, progress, count * games) as runner:
        runner.passes_over_endless, runner.variants = True, count
        runner.forecast(f"This sweep has {count:,} variants", plan.samples, count * games)
        runner.draft = lambda: plan.sweep(runner, complete=False)
        for stage in _stages(games):
            runner.play([replace(job, games=stage) for job in plan.jobs()])
    found = plan.sweep(runner, complete=not runner.interrupted)
    if not found._played:
        raise RuleError(f"No variant of this sweep can be played. {ENDLESS}")
    for results in found._played.values():
        ambient.announce(results)
    return found


class _Plan:
    """A sweep's jobs, each made when first needed, so that a huge one can be timed at once."""

    def __init__(
        self, pattern: Job, fields: dict[str, list[Any]], figures: str | Sequence[str] | None
    ) -> None:
        self._pattern, self._fields = pattern, fields
        self._places = list(product(*(range(len(values)) for values in fields.values())))
        self._jobs: dict[Place, Job] = {}
        self._refused: dict[Place, str] = {}
        last = len(self._places) - 1
        spread = {
            self._places[last * step // (TIMED_VARIANTS - 1)] for step in range(TIMED_VARIANTS)
        }
        self.samples = self.jobs(sorted(spread)) or self.jobs()[:1]
        if not self.samples:
            raise BadInput(next(iter(self._refused.values())))
        names = [figures] if isinstance(figures, str) else figures or ()
        unplayed = [job.unplayed for job in self.samples]
        self._figures = tuple(key_among(unplayed, name) for name in names)

    def jobs(self, places: Sequence[Place] = ()) -> list[Job]:
        for place in places or self._places:
            if place not in self._jobs and place not in self._refused:
                try:
                    variant = variant_with(self._pattern.game, _changes(self._fields, place))
                except BadInput as error:
                    self._refused[place] = str(error)
                else:
                    self._jobs[place] = replace(self._pattern, game=variant)
        return [self._jobs[place] for place in places or self._places if place in self._jobs]

    def sweep(self, runner: Runner, *, complete: bool) -> Sweep:
        so_far = ((place, runner.so_far(self._jobs[place])) for place in sorted(self._jobs))
        played = {place: results for place, results in so_far if results.games}
        endless = {place: ENDLESS for place, job in self._jobs.items() if runner.is_endless(job)}
        game = self._pattern.game
        return Sweep(game, self._fields, played, self._refused | endless, self._figures, complete)


def _stages(games: int) -> list[int]:
    """Rough figures everywhere first, and then finer ones."""
    return [*_stages(games // 4), games] if games >= 4 * FIRST_STAGE else [games]


def _changes(fields: Mapping[str, list[Any]], place: Place) -> dict[str, Any]:
    return {name: values[at] for (name, values), at in zip(fields.items(), place, strict=True)}


def _apart(row: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Columns renamed where a rule has the name of a figure."""
    return {f"figure_{name}" if name in fields else name: value for name, value in row.items()}
