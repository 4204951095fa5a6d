"""What tuning aims for: ranges for figures, read from a sentence or a dict."""

import math
import numbers
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

import numpy as np
import scipy

from workbench.engine.errors import BadInput, shorten
from workbench.study.estimate import Estimate
from workbench.study.results.figures import SEAT_GAP, SIDE_GAP, figure_key, measure
from workbench.study.results.outcome import ways
from workbench.study.results.results import Results
from workbench.study.text import listed
from workbench.study.tuning.aims import Aim, read_aim

Targets = str | Mapping[str, Sequence[float | None]]

EXAMPLE = "seats within 2 points, 12 to 20 turns, under 5% draws"
LONGEST_TEXT = 2_000
_AMOUNT = r"(-?\d*\.?\d+) ?(%|percent\b|points?\b)?"
_MOST = "under|below|within|at most|less than|fewer than|no more than|up to"
_LEAST = "over|above|at least|more than|no less than|no fewer than"
_AROUND = re.compile(rf"\bwithin {_AMOUNT}(?: [a-z]+)? of {_AMOUNT}")
_RANGE = re.compile(rf"(?<![\w.])(?:between |from )?{_AMOUNT} ?(?:to|-|–) ?{_AMOUNT}")
_LIMIT = re.compile(rf"(?:(\b(?:{_MOST})|<=?|≤)|\b(?:{_LEAST})|>=?|≥) ?{_AMOUNT}")


@dataclass(frozen=True)
class Target:
    key: str
    name: str
    is_share: bool
    low: float
    high: float

    def __str__(self) -> str:
        low, high = (f"{100 * x:g}%" if self.is_share else f"{x:g}" for x in (self.low, self.high))
        if self.low == -math.inf:
            return f"{self.name} at most {high}"
        return (
            f"{self.name} at least {low}"
            if self.high == math.inf
            else f"{self.name} {low} to {high}"
        )

    def holds(self, figure: Estimate) -> bool:
        return self.low <= figure.low and figure.high <= self.high

    def fails(self, figure: Estimate) -> bool:
        return not (figure.high >= self.low and figure.low <= self.high)

    def miss(self, figure: Estimate) -> float:
        """How far outside the value lies, in units that let one target weigh like another."""
        if not figure.games:
            return 1.0
        outside = max(self.low - figure.value, figure.value - self.high, 0.0)
        ends = [abs(end) for end in (self.low, self.high) if math.isfinite(end)]
        return outside / (0.5 if self.is_share else max(ends, default=0) or 1.0)


def read_targets(unplayed: Results, targets: Targets) -> list[Target]:
    """One target a figure, and no aims. Raises if no game could meet them all."""
    if isinstance(targets, str):
        ranges = _from_text(unplayed, targets)
    elif isinstance(targets, Mapping):
        ranges = [
            (figure_key(unplayed, name), *_ends(name, ends)) for name, ends in targets.items()
        ]
    else:
        ranges = []
    if not (ranges or read_aims(unplayed, targets)):
        raise BadInput(f'Give targets such as "{EXAMPLE}", or {{"length": (12, 20)}}.')
    found: dict[str, Target] = {}
    for key, low, high in ranges:
        target = _checked(key, measure(unplayed, key), low, high)
        if (earlier := found.get(key)) is not None:
            if max(low, earlier.low) > min(high, earlier.high):
                raise _contradiction([earlier, target])
            target = replace(target, low=max(low, earlier.low), high=min(high, earlier.high))
        found[key] = target
    check_together(list(found.values()), unplayed, lone_winners=False)
    return list(found.values())


def read_aims(unplayed: Results, targets: Targets) -> list[Aim]:
    game, clauses = unplayed.game, _clauses(targets) if isinstance(targets, str) else []
    assert game is not None
    return list(dict.fromkeys(filter(None, (read_aim(game, clause) for clause in clauses))))


def _clauses(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"The targets are over {LONGEST_TEXT:,} characters long.")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", " ".join(text.lower().split()).rstrip("."))
    text = re.sub(r"(between \S+(?: points| percent)?) and ", r"\1 to ", text)
    return list(filter(None, map(str.strip, re.split(r"[,;]| and ", text))))


def _from_text(unplayed: Results, text: str) -> list[tuple[str, float, float]]:
    ranges = []
    for clause in _clauses(text):
        if read_aims(unplayed, clause):
            continue
        if found := _AROUND.search(clause):
            unit = found[2] or found[4]
            ends = [float(found[3]) + sign * float(found[1]) for sign in (-1, 1)]
        elif found := _RANGE.search(clause):
            unit = found[2] or found[4]
            ends = [float(found[1]), float(found[3])]
        elif found := _LIMIT.search(clause):
            unit = found[3]
            ends = [-math.inf, float(found[2])] if found[1] else [float(found[2]), math.inf]
        else:
            raise BadInput(f'Cannot read the target {shorten(clause)!r}. Write as in "{EXAMPLE}".')
        before, after = clause[: found.start()].strip(" :="), clause[found.end() :].strip()
        name = before or after.removeprefix("of ")
        if before and re.search(r"\d", after):
            raise BadInput(
                f"Cannot read {shorten(after)!r} in the target {shorten(clause)!r}. "
                f'Give one range or limit to a clause, as in "{EXAMPLE}".'
            )
        key = figure_key(unplayed, {"seats": SEAT_GAP, "sides": SIDE_GAP}.get(name, name))
        is_share = measure(unplayed, key).is_share
        if unit == "%" and not is_share:
            raise BadInput(f"In {shorten(clause)!r}, {name} is not a share of games: drop the %.")
        if (
            found.re is _AROUND
            and is_share
            and unit
            and 0 < abs(float(found[3])) < 1
            and not found[4]
        ):
            raise BadInput(f"In {shorten(clause)!r}, give both numbers as percentages.")
        low, high = (end / 100 if unit and is_share else end for end in ends)
        ranges.append((key, low, high))
    return ranges


def _ends(name: str, ends: object) -> tuple[float, float]:
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2
    if isinstance(ends, tuple | list) and is_pair and tuple(ends) != (None, None):
        low, high = (
            -math.inf if ends[0] is None else ends[0],
            math.inf if ends[1] is None else ends[1],
        )
        if all(isinstance(end, numbers.Real) and not math.isnan(end) for end in (low, high)):
            return float(low), float(high)
    raise BadInput(
        f"The target for {name} must be its least and its most, such as (12, 20) or "
        f"(None, 0.05), not {shorten(repr(ends))}."
    )


def _checked(key: str, figure: Estimate, low: float, high: float) -> Target:
    target = Target(key, figure.name, figure.is_share, low, high)
    for end in (low, high):
        if figure.is_share and 1 < end < math.inf:
            raise BadInput(f"{figure.name} is a share, from 0 to 1 or 0% to 100%, not {end:g}.")
    if low > high:
        raise BadInput(f"The target “{target}” is an empty range: put the smaller number first.")
    if high < 0 and (figure.is_share or key == "length"):
        raise BadInput(f"The target “{target}” cannot be met: the figure is never below 0.")
    if figure.is_share and max(low, 0) == min(high, 1):
        raise BadInput(f"No sample can confirm “{target}” exactly. Allow a range around it.")
    return target


def check_together(targets: Sequence[Target], results: Results, *, lone_winners: bool) -> None:
    """Raise if the shares cannot add up, and name as few targets as will show it."""
    if _is_possible(targets, results, lone_winners):
        return
    culprits = list(targets)
    for target in targets:
        fewer = [other for other in culprits if other is not target]
        if not _is_possible(fewer, results, lone_winners):
            culprits = fewer
    winner = "seat" if isinstance(results.about.outcome, str) else "side"
    raise _contradiction(culprits, f", since only one {winner} wins a game" * lone_winners)


def _contradiction(targets: Sequence[Target], reason: str = "") -> BadInput:
    quoted = listed([f"“{target}”" for target in targets])
    return BadInput(f"The targets contradict each other: {quoted} cannot hold together{reason}.")


def _is_possible(targets: Sequence[Target], results: Results, lone_winners: bool) -> bool:
    about = results.about
    *wins, nobody = (way.key for way in ways(about))
    endings = [f"ending_{name}" for name in about.endings]
    keys = [*wins, nobody, *endings]
    ranges = {target.key: (target.low, target.high) for target in targets}
    gap = SEAT_GAP if about.outcome == "seats" else SIDE_GAP
    least_gap, most_gap = ranges.get(gap, (0.0, 1.0))

    def sum_of(*terms: str) -> np.ndarray:
        return np.array([float(key in terms) for key in keys])

    outcomes = sum_of(*wins, nobody)
    at_most = [(sum_of(*endings), 1.0), (-sum_of(*endings), -1.0), (-outcomes, -1.0)]
    at_most += [(outcomes, 1.0)] * lone_winners + [(sum_of(won, nobody), 1.0) for won in wins]
    for a, b in combinations(wins, 2):
        at_most += [(sign * (sum_of(a) - sum_of(b)), min(1.0, most_gap)) for sign in (1, -1)]
    bounds = [np.clip(ranges.get(key, (0, 1)), 0, 1) for key in keys]
    apart = [[(sum_of(b) - sum_of(a), -least_gap)] for a, b in permutations(wins, 2)]
    for extra in apart if least_gap > 0 else [[]]:
        rows, limits = zip(*at_most, *extra, strict=True)
        if scipy.optimize.linprog(np.zeros(len(keys)), rows, limits, bounds=bounds).success:
            return True
    return False
