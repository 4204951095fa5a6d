"""Lesson 6: reading evidence, and balancing a game of your own."""

from statistics import NormalDist
from typing import Any

from workbench.course.exercise import (
    Wrong,
    close,
    lesson,
    measure,
    number,
    one_of,
    variant_of,
    with_hints,
)

Z = NormalDist().inv_cdf(0.975)


@with_hints(
    "Four times the games halve the interval. How often must ±10 be halved?",
    "Near 50%, the interval is about ±100 / sqrt(games) points.",
)
def games_needed(answer: Any) -> str:
    answer, wanted = number(answer), (Z * 0.5 / 0.01) ** 2
    if not close(answer, wanted, 0.06 * wanted):
        reach = f"±{100 * Z * 0.5 / answer**0.5:.1f} points" if answer > 0 else "nothing"
        raise Wrong(f"{answer:,g} games would give {reach}.")
    return "Ten times the precision costs a hundred times the games."


@with_hints("Each behaves with the chance 0.95, so all twenty do with the chance 0.95 ** 20.")
def false_alarm(answer: Any) -> str:
    if not close(answer, 1 - 0.95**20, 0.01):
        raise Wrong("Begin with the chance that all twenty behave, as a fraction of 1.")
    return "That is why a comparison widens its intervals when it looks at many figures."


@with_hints(
    "A head start alone jumps over the mark. Change a second rule as well.",
    'Try wb.tune(dig, {"won_0": (0.485, 0.515), "length": (10, 16)}, list(dig.fields)).',
)
def balanced(answer: Any) -> str:
    game = variant_of(answer, "dig", ("fortune", "spade_cost", "head_start"), most=3)
    first, is_fair = measure(game, "investor", 40_000, lambda r: r.win_rate(0), 0.48, 0.52)
    if not is_fair:
        raise Wrong(f"On fresh seeds the first player wins {first}, and the aim is 48% to 52%.")
    length, is_in_time = measure(game, "investor", 4000, lambda r: r.mean("length"), 10, 16)
    if not is_in_time:
        raise Wrong(f"A game lasts {length} moves, and the aim is 10 to 16.")
    return f"On fresh seeds the first player wins {first}, in {length} moves."


QUESTION = one_of(
    "c",
    hint="Who played those games? And what range of values does the interval leave open?",
    a="The interval is about these bots. People were not measured.",
    b="An interval never shows that two things are exactly equal.",
    c="Bots narrow down what is worth an evening with people. Now go and test it.",
)
LESSON = lesson(6, games_needed, false_alarm, balanced, QUESTION)
