"""The games that a learner plays against its league, in the same loop as any others."""

from collections.abc import Callable
from typing import Any

from workbench.bots.context import BotKind, Context, Opaque
from workbench.bots.learning.gradient import Gradient, learn_from_game
from workbench.bots.loop import play_game
from workbench.bots.reward import reward
from workbench.engine.state.layout import Int64, array
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record

MOST_OPPONENTS = 32
MOVES_FOR_A_DECISION = 16
"""So that a game of forced moves also uses up its effort."""


class Opponent(Record):
    kind: BotKind
    script: Callable[..., int]
    first_row: int
    """Of a past self."""


class Practice(Record):
    """One shard's part of a batch."""

    key: Int64
    wanted: int
    """Decisions, after which no other game is begun."""
    fewest_games: int
    slot_mask: int
    centre: float
    spread: float
    metrics: Opaque
    opponents: list[Opponent] = array(MOST_OPPONENTS)
    """The first is the learner itself."""
    shares: list[float] = array(MOST_OPPONENTS)
    played: list[float] = array(MOST_OPPONENTS)
    won: list[float] = array(MOST_OPPONENTS)
    """Games in which the learner's seats did better than the opponent's; a tie is half."""
    games: int
    last_steps: int
    decisions: int
    rewards: float
    squared_rewards: float
    """In a trial, of the differences from par."""
    pars: float
    gradient: Gradient


def unobserved(s: Any, rules: Any, move: Any, metrics: Any) -> int:
    return 0


def practise(ctx: Context, practice: Practice) -> int:
    gradient, mind = practice.gradient, ctx.mind
    clear(practice)
    gradient.squared_advantages, gradient.until_sample = 0.0, 0
    while wants_more(practice):
        key = scramble(practice.key, practice.games)
        ctx.bot_dice._restart(key)
        opponent = ctx.bot_dice.weighted(practice.shares)
        everyone = (1 << ctx.seat_count) - 1
        learners = 1 + ctx.bot_dice.below(everyone - 1) if opponent else everyone
        take_seats(ctx, practice, opponent, learners)
        mind.step_count = 0
        if not play_game(ctx, key, practice.metrics):
            break
        settle(ctx, practice, opponent, learners)
        learn_from_game(ctx, gradient)
        practice.last_steps = mind.step_count
        practice.games += 1
        practice.decisions += max(mind.step_count, 1 + len(ctx.history) // MOVES_FOR_A_DECISION)
    return 0


def try_out(ctx: Context, practice: Practice) -> int:
    """Play the games of a `Trial`, with the learner in each seat in turn."""
    clear(practice)
    ctx.mind.step_count = 0
    opponent = ctx.bot_dice.weighted(practice.shares)
    while wants_more(practice) or practice.games % ctx.seat_count:
        key, seat = scramble(practice.key, practice.games), practice.games % ctx.seat_count
        par = worth = 0.0
        for learners in (0, 1 << seat):
            take_seats(ctx, practice, opponent, learners)
            ctx.seats[seat].learns = False
            if not play_game(ctx, key, practice.metrics):
                return 0
            par, worth = worth, reward(ctx, ctx.state, seat)
            practice.decisions += 1 + len(ctx.history)
        practice.games += 1
        practice.rewards, practice.pars = practice.rewards + worth, practice.pars + par
        practice.squared_rewards += (worth - par) * (worth - par)
    return 0


def clear(practice: Practice) -> None:
    practice.games = practice.decisions = 0
    practice.rewards = practice.squared_rewards = practice.pars = 0.0
    for opponent in range(MOST_OPPONENTS):
        practice.played[opponent] = practice.won[opponent] = 0.0


def wants_more(practice: Practice) -> bool:
    return practice.decisions < practice.wanted or practice.games < practice.fewest_games


def take_seats(ctx: Context, practice: Practice, opponent: int, learners: int) -> None:
    for index in range(ctx.seat_count):
        seat, learns = ctx.seats[index], learners >> index & 1 == 1
        player = practice.opponents[0 if learns else opponent]
        seat.kind, seat.script, seat.first_row = player.kind, player.script, player.first_row
        seat.learns, seat.network.slot_mask = learns, practice.slot_mask


def settle(ctx: Context, practice: Practice, opponent: int, learners: int) -> None:
    ours = theirs = 0.0
    count = 0
    for seat in range(ctx.seat_count):
        worth = reward(ctx, ctx.state, seat)
        practice.gradient.rewards[seat] = (worth - practice.centre) / practice.spread
        practice.rewards += worth
        practice.squared_rewards += worth * worth
        if learners >> seat & 1:
            ours, count = ours + worth, count + 1
        else:
            theirs += worth
    lead = ours * (ctx.seat_count - count) - theirs * count
    practice.played[opponent] += 1
    practice.won[opponent] += 1.0 if lead > 0 else 0.0 if lead < 0 else 0.5
