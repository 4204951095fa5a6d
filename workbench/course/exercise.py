"""What an exercise is, and the tests that several share."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.engine.errors import shorten
from workbench.engine.game import Game
from workbench.study.results import Results
from workbench.study.simulate import simulate

SEED = 2718
"""Not one that the lessons use, so that an answer cannot have been fitted to these games."""


class Wrong(Exception):
    """Says what is amiss, without giving the answer."""


class Unanswered(Exception):
    pass


@dataclass(frozen=True)
class Exercise:
    test: Callable[[Any], str]
    """Raises `Wrong`, or says what the right answer shows."""
    hints: tuple[str, ...]


def close(answer: Any, wanted: float, within: float = 0.005) -> bool:
    if isinstance(answer, bool) or not isinstance(answer, numbers.Real):
        raise Wrong(f"The answer is a number, and {shorten(repr(answer))} is not.")
    return math.isclose(answer, wanted, rel_tol=0, abs_tol=within)


def behaves_like(answer: Any, model: Callable[..., Any], cases: Iterable[tuple[Any, ...]]) -> None:
    """Call the student's function on each case."""
    if not inspect.isfunction(answer):
        raise Wrong("Pass the function itself, with no brackets after its name.")
    for case in cases:
        got, wanted = answer(*case), model(*case)
        if got is ...:
            raise Unanswered
        if got is None:
            raise Wrong("It gives None. Does every path through it end in `return`?")
        agrees = close(got, wanted, 1e-3) if isinstance(wanted, float) else got == wanted
        if not agrees:
            given = ", ".join(repr(each) for each in case if each is not None)
            shown = round(wanted, 3) if isinstance(wanted, float) else wanted
            raise Wrong(f"Given {given}, it returns {shorten(repr(got))}, and not {shown}.")


def one_of(right: str, replies: Mapping[str, str]) -> Callable[[Any], str]:
    """A question with lettered options, each with its own reply."""

    def test(answer: Any) -> str:
        letter = str(answer).strip().lower().strip("().")
        if letter not in replies:
            raise Wrong(f"Answer with one letter in quotes: {', '.join(map(repr, replies))}.")
        if letter != right:
            raise Wrong(replies[letter])
        return replies[letter]

    return test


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


def played(game: Game, bots: str, games: int) -> Results:
    return simulate(game, bots, games, SEED, progress=False)
