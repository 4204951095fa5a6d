"""Lesson 7: dominant strategies and bluff."""

from typing import Any

from workbench.course.exercise import Wrong, close, lesson, one_of, variant_of, with_hints
from workbench.engine.match import Match
from workbench.study.solving.report import solve

_MOVES = ({"load wool", "load silk"}, {"guard wave", "guard search"})


@with_hints(
    "Begin with the guard. Is there any cargo against which waving does better than searching?",
    "Once you know what every guard will do, which cargo is better?",
)
def unbeatable_plan(answer: Any) -> str:
    items = {" ".join(each.lower().split()) for each in str(answer).split(";")} - {""}
    if not (isinstance(answer, str) and len(items) == 2 and all(items & each for each in _MOVES)):
        raise Wrong('Name one load and one order, in quotes, as in "load silk; guard wave".')
    if "guard wave" in items:
        raise Wrong("A rival who knows that you wave will load silk.")
    if "load silk" in items:
        raise Wrong("A rival who searches takes your fine every time.")
    return "Searching is never worse, so it is dominant, and then silk is never worth the risk."


@with_hints(
    "If a share p of carts hold silk, waving costs the guard 4 * p.",
    "Searching costs 2 * (1 - p) - 6 * p. For which p are the two equal?",
)
def bluffing_rate(answer: Any) -> str:
    if not close(answer, 2 / 12, 0.01):
        raise Wrong("At that share, one of the guard's two orders is still the better.")
    return "How often you should bluff depends on what the guard stands to lose."


@with_hints(
    "The share of silk is apology / (apology + profit + fine).",
    "Raise the apology, or lower the other two. wb.solve(mine).policy(wb.Match(mine)) shows it.",
)
def mended(answer: Any) -> str:
    game = variant_of(answer, "border", ("profit", "fine", "apology"), most=2)
    silk = solve(game, progress=False).policy(Match(game))["load silk"]
    if not 0.295 <= silk <= 0.505:
        raise Wrong(f"Perfect players load silk {silk:.0%} of the time, and the aim is 30% to 50%.")
    return f"Perfect players now load silk {silk:.0%} of the time, so every cart is a question."


QUESTION = one_of(
    "b",
    hint="At the perfect mix, how do the guard's two orders compare?",
    a="Against the perfect mix, searching and waving are worth the same.",
    b="The mix wins nothing by itself. It leaves the other player nothing to exploit.",
    c="A rival who always waves loses more to a player who always loads silk.",
)
LESSON = lesson(7, unbeatable_plan, bluffing_rate, mended, QUESTION)
