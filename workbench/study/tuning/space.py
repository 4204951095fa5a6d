"""The variants that tuning may choose among, and how far each is from the original."""

import math
import numbers
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.tuning.fields import Fields, all_values, checked_values, named_fields

Point = tuple[int, ...]
"""A position in each field's list of values."""

FLOAT_STEPS = 41
WHOLE_STEPS = 1_001


class Space:
    """Each field's values are in order, and hold the one nearest to the original at `home`."""

    def __init__(self, game: Game, fields: Fields | None) -> None:
        if fields is None:
            fields = [
                name
                for name, info in game.fields.items()
                if info.origin == "placeholder" and info.kind != "data"
            ]
        if isinstance(fields, Mapping):
            fields = {name: _spelt_out(game, name, given) for name, given in fields.items()}
        self._game = game
        self.values: dict[str, list[Any]] = {}
        for name, given in named_fields(game, fields).items():
            info = game.fields[name]
            values = given or all_values(info, FLOAT_STEPS if info.kind == "float" else WHOLE_STEPS)
            self.values[name] = sorted(values) if self.is_ordered(name) else values
        if not self.values:
            raise BadInput(
                "Name the rules that tuning may change, as in fields=['speed']. "
                f"By default they are the placeholders, and {game.title} has none."
            )
        self.size = math.prod(map(len, self.values.values()))
        self.home = tuple(self._nearest(name) for name in self.values)

    def is_ordered(self, name: str) -> bool:
        return self._game.fields[name].kind in ("int", "float")

    def _nearest(self, name: str) -> int:
        steps = [self._step(name, value) for value in self.values[name]]
        return steps.index(min(steps))

    def _step(self, name: str, value: Any) -> float:
        """From 0 for no change to 1: a number's move, as a share of the rule's whole range."""
        info = self._game.fields[name]
        if not self.is_ordered(name) or info.low is None or info.high is None:
            return float(value != info.value)
        return float(abs(value - info.value) / ((info.high - info.low) or 1))

    def changes(self, point: Point) -> dict[str, Any]:
        chosen = {
            name: values[at] for (name, values), at in zip(self.values.items(), point, strict=True)
        }
        return {name: v for name, v in chosen.items() if v != self._game.fields[name].value}

    def distance(self, point: Point) -> float:
        return sum(self._step(name, value) for name, value in self.changes(point).items())

    def everything(self) -> list[Point]:
        """All of it, the nearest first."""
        points = product(*(range(len(values)) for values in self.values.values()))
        return sorted(points, key=self.distance)

    def beside(self, point: Point) -> Iterator[Point]:
        """The points that differ by one step of one field."""
        for field, values in enumerate(self.values.values()):
            for at in (point[field] - 1, point[field] + 1):
                if 0 <= at < len(values):
                    yield _with(point, field, at)

    def homeward(self, point: Point) -> list[Point]:
        """The points with one change undone, halved or a step less, the nearest first."""
        found = set()
        for field, name in enumerate(self.values):
            at, home = point[field], self.home[field]
            if at != home:
                between = [(at + home) // 2, at + (1 if home > at else -1)] * self.is_ordered(name)
                found |= {_with(point, field, step) for step in (home, *between)}
        return sorted(found - {point}, key=lambda other: (self.distance(other), other))


def _with(point: Point, field: int, at: int) -> Point:
    return (*point[:field], at, *point[field + 1 :])


def _spelt_out(game: Game, name: str, given: Any) -> Any:
    """A tuple of two numbers stands for all that lies between, as it does in a target."""
    is_pair = isinstance(given, tuple) and len(given) == 2
    if not is_pair or not all(isinstance(end, numbers.Real) for end in given):
        return given
    ends = checked_values(game, name, given)
    info = game.fields[name]
    if info.kind not in ("int", "float"):
        return given
    if ends[0] > ends[-1]:
        raise BadInput(f"{name} has no values to try: {given} is an empty range.")
    within = replace(
        info, low=ends[0], high=ends[-1], value=min(max(info.value, ends[0]), ends[-1])
    )
    return all_values(within, FLOAT_STEPS if info.kind == "float" else WHOLE_STEPS)
