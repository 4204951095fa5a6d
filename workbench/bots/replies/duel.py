"""Games of one seat against a rival, each with a context of its own. All of it compiles.

The two contexts share only the state and the history, so any bot can meet a network in training.
"""

from workbench.bots.context import BotKind, Context
from workbench.bots.learning.gradient import learn_from_game
from workbench.bots.learning.practice import (
    MOVES_FOR_A_DECISION,
    Practice,
    clear,
    settle,
    wants_more,
)
from workbench.bots.loop import begin, choose, take_turns
from workbench.bots.network.records import Floats, Numbers
from workbench.bots.orders import LONGEST_ROUTINE, count_move
from workbench.bots.reward import reward
from workbench.engine.state.dice import game_key
from workbench.engine.state.layout import Int64
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record

ROUTINE_NUMBERS = 3 + 4 * LONGEST_ROUTINE
"""Its steps, its most moves, whether it waits until it is losing, and then its moves."""
NOTE_NUMBERS, END_NUMBERS = 7, 3


class Duel(Record):
    """Game i has the bot in seat i % seats. With routines, each of them plays all the games."""

    seed: Int64
    first: Int64
    count: int
    routines: Numbers
    routine_count: int
    worths: Floats
    ends: Numbers
    """For each game: its ending, or -1 if it was given up; its moves; and whether anyone won."""


def play_duel(ctx: Context, rival: Context, key: int, seat: int) -> bool:
    """Give False if it was stopped. A game that reaches `max_moves` is left unfinished."""
    s = ctx.state
    begin(rival, key)
    begin(ctx, key)
    for _ in range(ctx.max_moves):
        if s.over or ctx.stop.is_set:
            break
        mover = ctx if s.player == seat else rival
        offered = mover.choices
        move = mover.moves[choose(mover)]
        if mover.seats[s.player].has_orders:
            count_move(mover.seats[s.player].orders, move)
        if ctx.keeps_diary:
            note(ctx, move, mover.choices - offered)
        ctx.history.append(move)
        ctx.apply(s, ctx.rules, move, ctx.dice)
    return not ctx.stop.is_set


def note(ctx: Context, move: Move, offered: int) -> None:
    for number in (ctx.index, ctx.state.player, offered, move.kind, move.a, move.b, move.c):
        ctx.diary[0] += 1
        ctx.diary[ctx.diary[0]] = number


def has_winner(ctx: Context) -> bool:
    found = False
    for seat in range(ctx.seat_count):
        found = found or ctx.state.winners[seat]
    return found


def worth(ctx: Context, seat: int) -> float:
    """As `reward`, but a game with no end is a draw however it stands."""
    if ctx.score_weight:
        return reward(ctx, ctx.state, seat)
    return 1.0 if ctx.state.winners[seat] else 0.0 if has_winner(ctx) else ctx.draw_value


def take_up(ctx: Context, duel: Duel, number: int) -> None:
    numbers, at = duel.routines, number * ROUTINE_NUMBERS
    for seat in range(ctx.seat_count):
        routine = ctx.seats[seat].orders.routine
        routine.steps, routine.most = numbers[at], numbers[at + 1]
        routine.when_losing = numbers[at + 2] == 1
        for step in range(routine.steps):
            n = at + 3 + 4 * step
            routine.moves[step] = Move(numbers[n], numbers[n + 1], numbers[n + 2], numbers[n + 3])


def play_duels(ctx: Context, rival: Context, duel: Duel) -> int:
    for number in range(max(1, duel.routine_count)):
        if duel.routine_count:
            take_up(ctx, duel, number)
        for slot in range(duel.count):
            index = duel.first + slot
            take_turns(ctx, index // ctx.seat_count)
            take_turns(rival, index // ctx.seat_count)
            ctx.index = index
            if not play_duel(ctx, rival, game_key(duel.seed, index), index % ctx.seat_count):
                return 0
            duel.worths[number * duel.count + slot] = worth(ctx, index % ctx.seat_count)
            duel.ends[END_NUMBERS * slot] = ctx.state.ending if ctx.state.over else -1
            duel.ends[END_NUMBERS * slot + 1] = len(ctx.history)
            duel.ends[END_NUMBERS * slot + 2] = 1 if has_winner(ctx) else 0
    return 0


def practise_against(ctx: Context, practice: Practice, rival: Context) -> int:
    """As `practise`, with the learner in one seat."""
    gradient, mind = practice.gradient, ctx.mind
    clear(practice)
    gradient.squared_advantages, gradient.until_sample = 0.0, 0
    for index in range(ctx.seat_count):
        learner = ctx.seats[index]
        learner.kind, learner.learns = BotKind.THINKING, True
        learner.network.slot_mask = practice.slot_mask
    while wants_more(practice):
        key = scramble(practice.key, practice.games)
        seat = key % ctx.seat_count
        take_turns(rival, key >> 8)
        mind.step_count = 0
        if not play_duel(ctx, rival, key, seat):
            break
        settle(ctx, practice, 0, 1 << seat)
        if not ctx.state.over:
            gradient.rewards[seat] = (worth(ctx, seat) - practice.centre) / practice.spread
        learn_from_game(ctx, gradient)
        practice.last_steps = mind.step_count
        practice.games += 1
        practice.decisions += max(mind.step_count, 1 + len(ctx.history) // MOVES_FOR_A_DECISION)
    return 0
