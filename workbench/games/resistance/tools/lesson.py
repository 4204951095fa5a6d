"""Lesson 2: deduction."""

from itertools import combinations, product
from math import comb
from typing import Any

from workbench.course import Wrong, lesson, with_hints
from workbench.course.exercise import behaves_like, measure, one_of, variant_of

MAY_CHANGE = ("secret_ballot", "max_rejections", "majority", "merlin", "percival", "table_talk")


@with_hints(
    "Count the teams that hold only rebels, and divide by the number of all teams.",
    "There are players - spies rebels, and comb(n, team) ways to pick a team from n.",
)
def clean_team(answer: Any) -> str:
    def model(players: int, spies: int, team: int) -> float:
        return comb(players - spies, team) / comb(players, team)

    behaves_like(answer, model, [(5, 2, 2), (5, 2, 3), (7, 3, 4), (10, 4, 5), (6, 0, 3)])
    return f"A blind team of three out of five is clean {model(5, 2, 3):.0%} of the time."


@with_hints(
    "Only spies sabotage, but a spy does not have to. `spies & team` is the spies aboard.",
    "There must have been at least as many spies aboard as there were sabotage cards.",
)
def still_possible(answer: Any) -> str:
    def model(spies: set[str], team: set[str], sabotages: int) -> bool:
        return len(spies & team) >= sabotages

    pairs = map(set, combinations("ABCDE", 2))
    behaves_like(answer, model, product(pairs, [set("AB"), set("BCD")], range(3)))
    return "A clean mission rules nothing out, since a spy may hold back."


@with_hints(
    "The rebels win by deducing. Take away something that they deduce from.",
    "Which rule hides who voted for which team?",
)
def even_sides(answer: Any) -> str:
    game = variant_of(answer, "resistance", MAY_CHANGE, most=2)
    rebels, is_right = measure(game, "logician", 3000, lambda r: r.mean("rebels_win"), 0.42, 0.58)
    if not is_right:
        raise Wrong(f"The rebels win {rebels} of its games, and the aim is 42% to 58%.")
    return f"The rebels now win {rebels}."


QUESTION = one_of(
    "b",
    hint="Rebels who ignore open votes do no better than rebels who cannot see them.",
    a="The missions are the same under both rules. Look at what else was hidden.",
    b="Votes are evidence, but only for as long as spies vote unlike rebels.",
    c="Spies know each other under both rules, so they learn nothing new.",
)
LESSON = lesson(2, clean_team, still_possible, even_sides, QUESTION)
