"""What a game counts as its outcome: wins by seat, wins by side, or won and lost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

from workbench.engine.errors import BadInput, shorten, unknown


@dataclass(frozen=True, init=False)
class Side:
    """A team that wins when one of its `seats` does, or, if it is dealt afresh, by `endings`."""

    name: str
    seats: tuple[int, ...] = ()
    endings: tuple[str, ...] = ()

    def __init__(
        self, name: str, *, seats: Iterable[int] = (), endings: Iterable[str | Enum] = ()
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise BadInput(f"A side begins with its name, not with {shorten(repr(name))}.")
        words = (each.name.lower() if isinstance(each, Enum) else each for each in _all(endings))
        vars(self).update(name=name.strip(), seats=_all(seats), endings=tuple(words))
        if bool(self.seats) == bool(self.endings):
            raise BadInput(f"The side {name!r} needs either seats= or endings=, and not both.")

    @property
    def key(self) -> str:
        """What its win rate is called among the figures."""
        return "_".join(["side", *self.name.lower().split()])

    def __repr__(self) -> str:
        how = f"seats={list(self.seats)}" if self.seats else f"endings={list(self.endings)}"
        return f"wb.Side({self.name!r}, {how})"


def _all(given: object) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


Outcome = Literal["seats", "won-lost"] | tuple[Side, ...]
Declared = Literal["seats", "won-lost"] | Sequence[Side]


def checked_outcome(declared: object, seats: int, endings: Sequence[str]) -> Outcome:
    """A declared outcome, validated. A game for one is won or lost by default."""
    if declared == "won-lost" or (declared == "seats" and seats == 1):
        return "won-lost"
    if declared == "seats":
        return "seats"
    sides = tuple(declared) if isinstance(declared, list | tuple) else ()
    if len(sides) < 2 or not all(isinstance(side, Side) for side in sides):
        raise BadInput(
            'outcome must be "seats", "won-lost" or a list of two or more wb.Side, '
            f"not {shorten(repr(declared))}."
        )
    for side in sides:
        for seat in side.seats:
            if not isinstance(seat, int) or not 0 <= seat < seats:
                raise BadInput(f"{side!r} has no seat {seat!r}: the seats are 0 to {seats - 1}.")
        for ending in side.endings:
            if ending not in endings:
                raise unknown(f"ending of the side {side.name!r}", ending, endings)
    if len({side.key for side in sides}) < len(sides):
        raise BadInput("Two sides have the same name.")
    taken = [seat for side in sides for seat in set(side.seats)]
    for seat in taken:
        if taken.count(seat) > 1:
            raise BadInput(f"Seat {seat} is on two sides.")
    return sides


def score_text(score: float) -> str:
    return f"{score:z,.10g}"
