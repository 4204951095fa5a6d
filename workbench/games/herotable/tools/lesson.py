"""Lesson 3: dice and simultaneous choice."""

from typing import Any

from workbench import herotable
from workbench.course import Wrong, lesson, with_hints
from workbench.course.exercise import Measured, behaves_like, close, measure, number, whole_answer
from workbench.engine import registry


@with_hints("The faces are worth 1, 2, 3, 4, 5 and 0.")
def spiteful_die(answer: Any) -> str:
    if close(answer, sum(range(1, 7)) / 6):
        raise Wrong("That is an ordinary d6. Here a 6 adds nothing.")
    if close(answer, sum(range(1, 6)) / 5):
        raise Wrong("A 6 is not rolled again: it counts as 0, and is still one face in six.")
    if not close(answer, sum(range(1, 6)) / 6):
        raise Wrong("Add up what the six faces are worth, and share that among them.")
    return "So eight dice average 20, and a d20 swings the total more than all of them together."


@with_hints(
    "It is easier to find the chance that no die shows a 6.",
    "One die misses five times in six, so `harm` dice all miss with (5 / 6) ** harm.",
)
def shock(answer: Any) -> str:
    behaves_like(answer, lambda harm: 1 - (5 / 6) ** harm, [(1,), (2,), (6,), (12,), (0,)])
    return "Six dice are not a sure shock: one time in three, none shows a 6."


@with_hints(
    "A d20 averages 7 more than a d6. How many of exercise 3.1's dice make that up?",
    "Call duel(9), duel(10) and so on, until the first seat wins over half.",
)
def worth_of_a_d20(answer: Any) -> str:
    strength = whole_answer(answer, "a Strength", 1, 30)

    def duel(strength: int, **aim: float) -> Measured:
        rabble = herotable.band("footmen", "attacker", rank="d6", strength=strength)
        battle = herotable.battle([rabble, herotable.band("footmen", "defender")], "Rank")
        game = registry.by_name("herotable").variant(battle=battle)
        return measure(game, "aggressor", 2000, lambda results: results.win_rate(0), **aim)

    rate, is_enough = duel(strength, low=0.5)
    if not is_enough:
        raise Wrong(f"With Strength {strength} they win only {rate:.0%} of duels.")
    fewer, is_least = duel(strength - 1, high=0.5)
    if not is_least:
        raise Wrong(f"Less will do: with {strength - 1} they already win {fewer:.0%}.")
    return f"They win {rate:.0%}, and with one less {fewer:.0%}."


@with_hints(
    "Choose p so that you win as often when they hold as when they charge.",
    "Solve 70p + 40(1 - p) = 30p + 60(1 - p).",
)
def mixed_strategy(answer: Any) -> str:
    answer = number(answer)
    if not 0 <= answer <= 1:
        raise Wrong("The answer is a chance, from 0 to 1.")
    holds, charges = 70 * answer + 40 * (1 - answer), 30 * answer + 60 * (1 - answer)
    if abs(holds - charges) > 1:
        reply = "hold" if holds < charges else "charge"
        raise Wrong(f"They will always {reply}, and you win only {min(holds, charges):.0f}%.")
    return f"You win {holds:.0f}% whatever they do, even if you tell them your plan."


LESSON = lesson(3, spiteful_die, shock, worth_of_a_d20, mixed_strategy)
