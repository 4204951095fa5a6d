"""What an exercise is, and the tests that several share."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from workbench.engine.errors import shorten
from workbench.engine.game import Game
from workbench.study.estimate import Estimate
from workbench.study.results.results import Results
from workbench.study.simulate import simulate

SEED = 2718
"""Not one that the lessons use, so that an answer cannot have been fitted to these games."""
ALPHA = 1e-4
"""How often one look at a run may put a figure on the wrong side of its aim."""
LOOKS = (1, 4, 16)
"""How a run grows, in multiples of its first size, while its figure is too near to call."""


class Wrong(Exception):
    """Says what is amiss, without giving the answer."""


class Unanswered(Exception):
    pass


@dataclass(frozen=True)
class Exercise:
    test: Callable[[Any], str]
    """Raises `Wrong`, or says what the right answer shows."""
    hints: tuple[str, ...]


def with_hints(*hints: str) -> Callable[[Callable[[Any], str]], Exercise]:
    """Make an exercise of the function below, which tests an answer."""
    return lambda test: Exercise(test, hints)


def lesson(name: int | str, *exercises: Exercise) -> dict[str, Exercise]:
    """The exercises by number. Those of lesson 3 are "3.1", "3.2" and so on."""
    return {f"{name}.{number}": each for number, each in enumerate(exercises, 1)}


def close(answer: Any, wanted: float, within: float = 0.005) -> bool:
    return math.isclose(number(answer), wanted, rel_tol=0, abs_tol=within)


def number(answer: Any) -> float:
    if isinstance(answer, str):
        raise Wrong(
            f"{shorten(repr(answer))} is text. Give a number, with no quotes and no % sign."
        )
    is_number = isinstance(answer, numbers.Real | Decimal) and not isinstance(answer, bool)
    if not is_number or not abs(answer) < 1e100:
        raise Wrong(f"The answer is a number, and {shorten(repr(answer))} is not one.")
    return float(answer)


def whole_answer(answer: Any, what: str, low: int, high: int) -> int:
    """11.0 will do, and so will a number that came out of NumPy."""
    if not (number(answer).is_integer() and low <= answer <= high):
        raise Wrong(f"The answer is {what}: a whole number from {low} to {high}.")
    return int(answer)


def behaves_like(answer: Any, model: Callable[..., Any], cases: Iterable[tuple[Any, ...]]) -> None:
    """Call the student's function on each case."""
    if not inspect.isfunction(answer):
        raise Wrong("Pass the function itself, with no brackets after its name.")
    names = list(inspect.signature(model).parameters)
    try:
        inspect.signature(answer).bind(*names)
    except TypeError:
        raise Wrong(f"The function should take ({', '.join(names)}).") from None
    for case in cases:
        got, wanted = answer(*case), model(*case)
        if got is ...:
            raise Unanswered
        if got is None:
            raise Wrong("It gives None. Does every path through it end in `return`?")
        if not isinstance(got, numbers.Real | np.bool_):
            kind = "True or False" if isinstance(wanted, bool) else "a number"
            raise Wrong(f"It returns {shorten(repr(got))}, where it should return {kind}.")
        agrees = abs(float(got) - wanted) <= 1e-3 if isinstance(wanted, float) else got == wanted
        if not agrees:
            given = ", ".join(repr(each) for each in case if each is not None)
            shown = round(wanted, 3) if isinstance(wanted, float) else wanted
            raise Wrong(f"Given {given}, it returns {shorten(repr(got))}, and not {shown}.")


def one_of(right: str, hint: str, **replies: str) -> Exercise:
    """A question with lettered options, each with its own reply."""

    def test(answer: Any) -> str:
        letter = str(answer).strip().lower().strip("().")
        if letter not in replies:
            raise Wrong(f"Answer with one letter in quotes: {', '.join(map(repr, replies))}.")
        if letter != right:
            raise Wrong(replies[letter])
        return replies[letter]

    return Exercise(test, (hint,))


def variant_of(answer: Any, name: str, may_change: Iterable[str], most: int = 1) -> Game:
    if not isinstance(answer, Game) or answer.base_name != name:
        raise Wrong(f"The answer is a variant of {name}, as in base.variant(rule=value).")
    changed = [*answer.changes, *answer.code_changes]
    if not changed:
        raise Wrong("That is the game with nothing changed.")
    if barred := [rule for rule in changed if rule not in may_change]:
        raise Wrong(f"For this exercise, leave {barred[0]} as it was.")
    if len(changed) > most:
        raise Wrong(f"That changes {len(changed)} rules, and you may change {most}.")
    return answer


class Measured(NamedTuple):
    figure: Estimate
    may_meet_aim: bool
    """False only if the figure clearly misses, so that chance fails no right answer."""


def measure(
    game: Game,
    bots: str,
    games: int,
    figure: Callable[[Results], Estimate],
    low: float = -math.inf,
    high: float = math.inf,
) -> Measured:
    """Play until a figure is clearly inside its aim or clearly outside, or too near to matter."""
    for multiple in LOOKS:
        estimate = figure(simulate(game, bots, games * multiple, SEED, progress=False))
        least, most = estimate.interval(ALPHA)
        if most < low or least > high:
            return Measured(estimate, may_meet_aim=False)
        if low <= least and most <= high:
            break
    return Measured(estimate, may_meet_aim=True)
