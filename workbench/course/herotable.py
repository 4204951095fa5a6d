"""Lesson 3: dice and simultaneous choice."""

from typing import Any

from workbench import herotable
from workbench.course.exercise import Exercise, Wrong, behaves_like, close, played
from workbench.engine import registry


def spiteful_die(answer: Any) -> str:
    if close(answer, sum(range(1, 7)) / 6):
        raise Wrong("That is an ordinary d6. Here a 6 adds nothing.")
    if close(answer, sum(range(1, 6)) / 5):
        raise Wrong("A 6 is not rolled again: it counts as 0, and is still one face in six.")
    if not close(answer, sum(range(1, 6)) / 6):
        raise Wrong("Add up what the six faces are worth, and share that among them.")
    return "So eight dice average 20, and a d20 swings the total more than all of them together."


def shock(answer: Any) -> str:
    behaves_like(answer, lambda harm: 1 - (5 / 6) ** harm, [(1,), (2,), (6,), (12,), (0,)])
    return "Six dice are not a sure shock: one time in three, none shows a 6."


def worth_of_a_d20(answer: Any) -> str:
    if type(answer) is not int or not 1 <= answer <= 30:
        raise Wrong("The answer is a Strength: a whole number from 1 to 30.")

    def wins(strength: int) -> float:
        rabble = herotable.band("footmen", "attacker", rank="d6", strength=strength)
        duel = herotable.battle([rabble, herotable.band("footmen", "defender")], "Rank")
        game = registry.by_name("herotable").variant(battle=duel)
        return played(game, "aggressor", 2000).win_rate(0).value

    if (rate := wins(answer)) <= 0.5:
        raise Wrong(f"With Strength {answer} they win only {rate:.0%} of duels.")
    if (fewer := wins(answer - 1)) > 0.5:
        raise Wrong(f"Less will do: with {answer - 1} they already win {fewer:.0%}.")
    return f"They win {rate:.0%}, and with one less {fewer:.0%}."


def mixed_strategy(answer: Any) -> str:
    if not (close(answer, 0.5, 0.5)):
        raise Wrong("The answer is a chance, from 0 to 1.")
    holds, charges = 70 * answer + 40 * (1 - answer), 30 * answer + 60 * (1 - answer)
    if abs(holds - charges) > 1:
        reply = "hold" if holds < charges else "charge"
        raise Wrong(f"They will always {reply}, and you win only {min(holds, charges):.0f}%.")
    return f"You win {holds:.0f}% whatever they do, even if you tell them your plan."


EXERCISES = (
    Exercise(spiteful_die, ("The faces are worth 1, 2, 3, 4, 5 and 0.",)),
    Exercise(
        shock,
        (
            "It is easier to find the chance that no die shows a 6.",
            "One die misses five times in six, so `harm` dice all miss with (5 / 6) ** harm.",
        ),
    ),
    Exercise(
        worth_of_a_d20,
        (
            "A d20 averages 7 more than a d6. How many of exercise 3.1's dice make that up?",
            "Call duel(9), duel(10) and so on, until the first seat wins over half.",
        ),
    ),
    Exercise(
        mixed_strategy,
        (
            "Choose p so that you win as often when they hold as when they charge.",
            "Solve 70p + 40(1 - p) = 30p + 60(1 - p).",
        ),
    ),
)
