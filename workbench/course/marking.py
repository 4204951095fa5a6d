"""Checking an answer, and saying so kindly. A wrong one never stops the notebook."""

import numbers
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import htpy as h

from workbench.course import dominance, evidence
from workbench.course.exercise import Exercise, Unanswered, Wrong
from workbench.engine import registry
from workbench.engine.blame import place_of
from workbench.engine.drawing.palette import COLOURS
from workbench.engine.errors import shorten, unknown
from workbench.engine.game import Game
from workbench.study.estimate import Estimate
from workbench.ui.kit.markup import error_text

_MARKS = {"right": ("✓ ", "good"), "wrong": ("✗ ", "bad"), "open": ("", "muted")}
_hints_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Reply:
    """True if the answer was right."""

    status: Literal["right", "wrong", "open"]
    text: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return _MARKS[self.status][0] + self.text

    def _repr_html_(self) -> str:
        colour = COLOURS[_MARKS[self.status][1]][0]
        look = (
            f"border-left:4px solid {colour};background:{colour}18;padding:8px 12px;"
            "border-radius:6px;white-space:pre-wrap;max-width:760px"
        )
        return str(h.div(style=look)[repr(self)])


def _lessons(game: Game | str | None) -> Iterator[Mapping[str, Exercise]]:
    """One game's lesson, or else every lesson. Ours come first, so their numbers stay theirs."""
    if game is not None:
        yield registry.game(game).tool("lesson") or {}
        return
    yield evidence.LESSON | dominance.LESSON
    for name in dict.fromkeys([*registry.shipped(), *registry.names()]):
        yield registry.by_name(name).tool("lesson") or {}


def exercises(game: Game | str | None = None) -> list[str]:
    return sorted({number for lesson in _lessons(game) for number in lesson})


def _exercise(number: object, game: Game | str | None) -> Exercise:
    for lesson in _lessons(game):
        if str(number) in lesson:
            return lesson[str(number)]
    raise unknown("exercise", str(number), exercises(game))


def check(number: str, answer: Any, game: Game | str | None = None) -> Reply:
    """Mark an answer. Each wrong try brings a plainer hint. Give a `game` that is not installed."""
    exercise = _exercise(number, game)
    try:
        if answer is ...:
            raise Unanswered
        return Reply("right", f"Exercise {number} is right. {exercise.test(answer)}")
    except Unanswered:
        call = f'hint("{number}"{", game" * (game is not None)})'
        return Reply("open", f"Exercise {number} waits for your answer. Stuck? {call}")
    except Wrong as wrong:
        reason = str(wrong)
    except Exception as error:  # noqa: BLE001 - a student's function may raise anything
        reason = f"{error_text(error)}\n{place_of(error)}".strip()
    return Reply("wrong", f"Exercise {number}: not yet. {reason}\n{hint(number, game).text}")


def hint(number: str, game: Game | str | None = None) -> Reply:
    """The next hint for an exercise."""
    hints = _exercise(number, game).hints
    given = _hints_given[str(number)] = min(_hints_given[str(number)] + 1, len(hints))
    return Reply("open", f"Hint {given} of {len(hints)}: {hints[given - 1]}")


def reveal(prediction: Any, measured: Estimate) -> Reply:
    """Set a prediction beside what was measured. A share is predicted in per cent."""
    if prediction is ...:
        return Reply("open", "Write your prediction at the top first, then run this again.")
    if not isinstance(prediction, numbers.Real):
        said = shorten(repr(prediction))
        return Reply("open", f"A prediction is a plain number, such as 40, and {said} is not.")
    guess = float(prediction) / (100 if measured.is_share else 1)
    said = f"You predicted {prediction}{'%' * measured.is_share}. The games say {measured}."
    if guess in measured:
        return Reply("open", f"{said} That is within the interval.")
    side = "high" if guess > measured.value else "low"
    return Reply("open", f"{said} You were too {side}: what did you overlook?")
