"""Lesson 1: hidden information and bluff."""

from itertools import product
from typing import Any, NamedTuple

from workbench.course import Wrong, lesson, with_hints
from workbench.course.exercise import behaves_like, close, measure, one_of, variant_of

MAY_CHANGE = ("move_points", "pieces", "captures_needed", "attack_cost", "miss_loses")


class Piece(NamedTuple):
    x: int
    y: int


@with_hints(
    "Give each piece a weight. They were 1, 1 and 1.",
    "The weights are now 4, 1 and 1. What share of their total is the first?",
)
def suspicion(answer: Any) -> str:
    weights = 4, 1, 1
    if close(answer, 100 * weights[0] / sum(weights), 1):
        raise Wrong("Nearly: give it as a fraction of 1, and not in per cent.")
    if not close(answer, weights[0] / sum(weights), 0.01):
        raise Wrong("The three chances must keep their proportions and still add up to 1.")
    return "One honest step, and a piece is twice as suspect as it was."


@with_hints(
    "Two pieces are in line if `across` or `up` is 0. Then their distance is across + up.",
    "Join two tests with `and`, and put brackets round the one that has an `or` in it.",
)
def pistols(answer: Any) -> str:
    def model(s: None, rules: None, spy: Piece, target: Piece) -> bool:
        across, up = abs(spy.x - target.x), abs(spy.y - target.y)
        return min(across, up) == 0 and across + up <= 2

    targets = (Piece(*square) for square in product(range(7), repeat=2))
    behaves_like(answer, model, [(None, None, Piece(3, 3), target) for target in targets])
    return "Now see what it does to the game."


@with_hints(
    "Games end early because catching a Spy is cheap. Which rule puts a price on it?",
    'Try wb.sweep(base, attack_cost=range(4), bots="veteran", figures="exit").',
)
def more_escapes(answer: Any) -> str:
    game = variant_of(answer, "decoys", MAY_CHANGE)
    escapes, is_right = measure(game, "veteran", 1000, lambda r: r.ending_rate("exit"), low=0.25)
    if not is_right:
        raise Wrong(f"Veterans reach the Exit in {escapes} of its games, and the aim is over 25%.")
    return f"Veterans now reach the Exit in {escapes} of games."


QUESTION = one_of(
    "c",
    hint="The bluffer spends points on decoys. Who takes any notice of what its decoys do?",
    a="Both bots see exactly what their seat may know, and no more.",
    b="Look at the intervals: they are far apart. This is no accident of the seeds.",
    c="A bluff costs time, and is worth it only against someone who is watching.",
)
LESSON = lesson(1, suspicion, pistols, more_escapes, QUESTION)
