"""Lesson 5: economies and risk."""

from itertools import product
from typing import Any

from workbench.course import Wrong, lesson, with_hints
from workbench.course.exercise import behaves_like, close, measure, one_of, variant_of

MAY_CHANGE = ("fertility", "harvest", "ferocity", "first_nosh", "larder")


@with_hints(
    "On turn t the rating is rise * t, and the turn is quiet if the d20 beats it.",
    "Multiply 1 - rating / 20 over the turns. The rating stops at 20: use min.",
)
def quiet_turns(answer: Any) -> str:
    def model(rise: int, turns: int) -> float:
        chance = 1.0
        for turn in range(1, turns + 1):
            chance *= 1 - min(20, rise * turn) / 20
        return chance

    behaves_like(answer, model, [(1, 1), (3, 2), (1, 5), (3, 5), (6, 5)])
    return f"A cycle is quiet {model(1, 5):.0%} of the time at +1, and {model(3, 5):.0%} at +3."


@with_hints("Try [max(a, b) for a in range(1, 7) for b in range(1, 7)], and take its mean.")
def winter(answer: Any) -> str:
    throws = list(product(range(1, 7), repeat=2))
    if close(answer, 3.5):
        raise Wrong("That is one die. The higher of two is higher on average.")
    if not close(answer, sum(map(max, throws)) / len(throws), 0.03):
        raise Wrong("Average the higher die over all 36 throws.")
    return "That drain is the same for any tribe, so it hurts a small one most."


@with_hints(
    "Sweep one rule, and read off where the curve passes about 77%.",
    'Try wb.sweep(base, ferocity=range(70, 140, 10), bots="balanced", figures="wins").',
)
def gentler(answer: Any) -> str:
    game = variant_of(answer, "goblins", MAY_CHANGE)
    wins, is_right = measure(game, "balanced", 2000, lambda r: r.win_rate(0), 0.7, 0.85)
    if not is_right:
        raise Wrong(f"The balanced bot wins {wins} of its games, and the aim is 70% to 85%.")
    return f"The balanced bot now wins {wins}."


QUESTION = one_of(
    "b",
    hint="Suppose that a stake doubles or is wiped out. What is left after ten such bets?",
    a="A mean hides the spread. Look at how differently tribes fare under one bot.",
    b="Growth multiplies, so one ruin undoes any number of good turns.",
    c="If the dice alone decided, the bots would all do alike, and they do not.",
)
LESSON = lesson(5, quiet_turns, winter, gentler, QUESTION)
