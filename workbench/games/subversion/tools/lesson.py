"""Lesson 4: maps and snowballing."""

from typing import Any, NamedTuple

import workbench as wb
from workbench.course import Wrong, lesson, with_hints
from workbench.course.exercise import behaves_like, measure, one_of, variant_of, whole_answer
from workbench.engine import registry
from workbench.study.estimate import estimate_mean

MAY_CHANGE = ("board_seed", "random_board")


class Node(NamedTuple):
    programs: int


@with_hints(
    "Levels round up: 1 to 10 programs are level 1, and 11 are level 2.",
    "Levels 1 to 3 have one connection. How many programs does level 4 begin at?",
)
def threshold(answer: Any) -> str:
    answer = whole_answer(answer, "a number of programs", 2, 999)
    game = registry.by_name("subversion")
    here, below = (game.functions["connections"](game.rules, Node(n)) for n in (answer, answer - 1))
    if here < 2:
        raise Wrong(f"A node of {answer} programs has only one connection.")
    if below >= 2:
        raise Wrong(f"A node of {answer - 1} programs already has {below}.")
    return "Nodes start with 30, so a single program can matter far more than its size."


@with_hints("`node.programs` is its size. A node of exactly 20 makes nothing.")
def catch_up(answer: Any) -> str:
    cases = [(None, Node(programs)) for programs in (1, 19, 20, 21, 200)]
    behaves_like(answer, lambda rules, node: 2 if node.programs < 20 else 0, cases)
    return "Will it bring more comebacks? Decide before you run the next cell."


@with_hints(
    "Sweep board_seed, and look for the seed at which the two curves are furthest apart.",
    "Then answer with boards.variant(board_seed=...).",
)
def unfair_board(answer: Any) -> str:
    game = variant_of(answer, "subversion", MAY_CHANGE, most=2)
    if not game.rules.random_board:
        raise Wrong("Start from the preset `random-board`.")
    lead, is_right = measure(game, "tactician", 400, _lead, low=0.2)
    if not is_right:
        raise Wrong(f"The better seat wins only {100 * lead.value:.0f} points more often, not 20.")
    points = f"{100 * lead.value:.0f} points"
    return f"One seat leads by {points}, on a board that is the same from both sides."


def _lead(results: wb.Results) -> wb.Estimate:
    """By how much the better seat's win rate exceeds the other's."""
    first, second = results.outcomes.winners.T.astype(float)
    gap = first - second
    return estimate_mean(gap if gap.mean() > 0 else -gap, limits=(-1, 1))


QUESTION = one_of(
    "a",
    hint="Which figures clearly moved in the comparison, and which did not?",
    a="Fewer stalemates means more games that the leader finishes off.",
    b="The comeback rate was measured, and did not clearly rise.",
    c="Both sides met the same seeds, and the fall in draws is far beyond noise.",
)
LESSON = lesson(4, threshold, catch_up, unfair_board, QUESTION)
