"""What a game is worth to a seat: the one thing that every thinking bot plays for."""

from workbench.bots.context import Context
from workbench.engine.state.base import State


def reward(ctx: Context, s: State, seat: int) -> float:
    """What a finished game is worth to a seat. Higher is better.

    In a game that is played for its score this is the score, on the game's own scale and negated
    if the lowest is best; a game that is cut short counts as it stands. Otherwise it runs from 0
    to 1, and a game that is cut short needs the `standing` entry point.
    """
    if ctx.score_weight:
        return ctx.score_weight * ctx.score(s, ctx.rules, seat)
    return win_value(ctx, s, seat)


def win_value(ctx: Context, s: State, seat: int) -> float:
    """From 0 for a loss to 1 for a win, whatever the scores."""
    if not s.over or ctx.by_standing:
        value = ctx.standing(s, ctx.rules, seat)
        return ctx.draw_value if value < 0 else value
    if s.winners[seat]:
        return 1.0
    for other in range(ctx.seat_count):
        if s.winners[other]:
            return 0.0
    return ctx.draw_value
