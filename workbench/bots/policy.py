"""A learned bot's choice of move: the network's forward pass, inside the game loop."""

import math
from typing import Any

from workbench.bots.context import Context, Seat
from workbench.bots.network.inputs import add_term, list_changes, list_terms
from workbench.bots.network.records import (
    DENSE,
    ONE,
    SEAT_BIAS,
    SIXTEENTHS,
    VALUE,
    VALUE_SLOPE,
    Mind,
    Step,
)
from workbench.engine.definition import MOST_ADVISERS
from workbench.engine.state.base import State
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import Moves
from workbench.engine.state.primitives import scramble
from workbench.engine.state.vectors import LANES, Vector, lane, total, where_positive, zeros

FAINT = 0.02
"""Outside training, a move is never made if it is this much less likely than the favourite."""


def pick(ctx: Context) -> int:
    """The position, in `ctx.moves`, of the move that a learned bot makes from `ctx.view`."""
    mind, dice, count = ctx.mind, ctx.bot_dice, len(ctx.moves)
    seat = ctx.seats[ctx.view.player]
    first = mind.steps[mind.step_count].chances
    step = weigh_moves(ctx, ctx.view, ctx.moves, dice)
    if not seat.learns:
        return drawn(mind, first, count, dice.fraction() * sharpen(mind, seat, first, count))
    step.entropy = softmax(mind, first, count)
    step.value = value_of(ctx, ctx.state, step)
    if dice.chance(mind.exploration):
        # A kind first, so that one new move is tried even among a hundred old ones.
        step.chosen = explored(ctx.moves, dice)
    else:
        step.chosen = drawn(mind, first, count, dice.fraction())
    chance = mind.chances[first + step.chosen]
    by_luck = mind.exploration / kinds_offered(ctx.moves) / run_length(ctx.moves, step.chosen)
    step.trust = min(1.0, chance / ((1 - mind.exploration) * chance + by_luck))
    if (
        mind.step_count < mind.most_steps
        and max(step.changes, step.terms, step.chances) < mind.room
    ):
        mind.step_count += 1
    return step.chosen


def weigh_moves(ctx: Context, view: State, moves: Moves, dice: Dice) -> Step:
    """Score each move, in `log_chances`. `view` is all that the network and its advisers get."""
    mind, player = ctx.mind, view.player
    seat, last, step = ctx.seats[player], mind.steps[mind.step_count], next_step(mind)
    if seat.is_fresh:
        start_afresh(ctx, player)
    mind.change_count, mind.term_count = last.changes, last.terms
    mind.encode(mind.words, view)
    list_changes(mind, seat.network, player)
    list_terms(mind, seat.network, player, moves)
    ask_advisers(ctx, view, moves, dice)
    step.seat, step.changes, step.terms = player, mind.change_count, mind.term_count
    step.chances = last.chances + len(moves)
    rows, base, scores = seat.network.rows, seat.first_row, mind.log_chances
    sums = mind.sums[player]
    for index in range(last.changes, step.changes):
        change = mind.changes[index]
        sums = sums + rows[base + change.row] * (change.sixteenths / SIXTEENTHS)
    mind.sums[player] = sums
    run_layers(mind, seat, player)
    hidden = hidden_at(mind, mind.step_count + 1)
    for index in range(last.chances, step.chances):
        scores[index] = 0.0
    for index in range(last.terms, step.terms):
        term = mind.terms[index]
        score = total(rows[base + term.row] * hidden)
        for position in range(last.chances + term.first, last.chances + term.end):
            scores[position] += score
    return step


def next_step(mind: Mind) -> Step:
    step: Step = mind.steps[mind.step_count + 1]
    return step


def start_afresh(ctx: Context, player: int) -> None:
    mind = ctx.mind
    ctx.seats[player].is_fresh = False
    mind.sums[player] = zeros()
    for word in range(player * mind.word_count, (player + 1) * mind.word_count):
        mind.seen[word] = 0
    for adviser in range(ctx.seats[player].network.adviser_count):
        ctx.forget(mind.memories[player * MOST_ADVISERS + adviser])


def ask_advisers(ctx: Context, view: State, moves: Moves, dice: Dice) -> None:
    mind, network = ctx.mind, ctx.seats[view.player].network
    for index in range(network.adviser_count):
        adviser, memory = network.advisers[index], view.player * MOST_ADVISERS + index
        ctx.copy(ctx.scratch, view)  # a script may scribble on its view
        advice = adviser.script(ctx.scratch, ctx.rules, moves, dice, mind.memories[memory])
        add_term(mind, network, adviser.key, advice)
        add_term(mind, network, scramble(adviser.key, mind.kind_keys[moves[advice].kind]), advice)


def run_layers(mind: Mind, seat: Seat, player: int) -> None:
    rows, base, layer = seat.network.rows, seat.first_row, 2 * (mind.step_count + 1)
    inputs = mind.sums[player] + rows[base + SEAT_BIAS + player]
    mind.layers[layer] = where_positive(inputs, inputs) + rows[base + ONE]
    mind.layers[layer + 1] = product(mind.layers, layer, rows, base + DENSE)


def product(vectors: Any, row: int, matrix: Any, first: int) -> Vector:
    """One of the vectors times the square matrix whose rows begin at `first`."""
    whole = zeros()
    for unit in range(LANES):
        whole = whole + matrix[first + unit] * lane(vectors, row, unit)
    return whole


def hidden_at(mind: Mind, step: int) -> Vector:
    """What moves and values are read from: the sum of both layers."""
    second = mind.layers[2 * step + 1]
    return mind.layers[2 * step] + where_positive(second, second)


def value_of(ctx: Context, s: State, step: Step) -> float:
    """What the mover expects, after `weigh_moves`. The network learns how far to trust `standing`.

    In training `s` is the true state. A value only judges moves afterwards, so nothing leaks.
    """
    seat, standing = ctx.seats[step.seat], ctx.standing(s, ctx.rules, step.seat)
    step.standing = 0.0 if standing < 0 else 2 * standing - 1
    rows, base = seat.network.rows, seat.first_row
    reading = rows[base + VALUE] + rows[base + VALUE_SLOPE] * step.standing
    return total(reading * hidden_at(ctx.mind, ctx.mind.step_count + 1))


def exp(x: float) -> float:
    """For x up to 0. The C library's differs between machines in its last bits."""
    y = max(x, -30.0) / 64
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24))))
    for _ in range(6):
        y *= y
    return y


def log(x: float) -> float:
    """For x from 1 to the most legal moves."""
    root = math.sqrt(math.sqrt(math.sqrt(math.sqrt(x))))
    y = (root - 1) / (root + 1)
    return 32 * y * (1 + y * y * (1 / 3 + y * y * (1 / 5 + y * y / 7)))


def highest(mind: Mind, first: int, count: int) -> float:
    top: float = mind.log_chances[first]
    for index in range(first + 1, first + count):
        top = max(top, mind.log_chances[index])
    return top


def softmax(mind: Mind, first: int, count: int) -> float:
    """Turn the scores into chances and their logarithms, and give the entropy."""
    chances, logs, top = mind.chances, mind.log_chances, highest(mind, first, count)
    whole = entropy = 0.0
    for index in range(first, first + count):
        chances[index] = exp(logs[index] - top)
        whole += chances[index]
    shift, share = top + log(whole), 1 / whole
    for index in range(first, first + count):
        chances[index] *= share
        logs[index] -= shift
        entropy -= chances[index] * logs[index]
    return entropy


def sharpen(mind: Mind, seat: Seat, first: int, count: int) -> float:
    """Turn the scores into the weights that a trained bot draws by, and give their sum."""
    top, whole = highest(mind, first, count), 0.0
    for index in range(first, first + count):
        below = (mind.log_chances[index] - top) * seat.network.sharpness
        weight = exp(below) if below > -4 else 0.0
        mind.chances[index] = weight if weight > FAINT else 0.0
        whole += mind.chances[index]
    return whole


def drawn(mind: Mind, first: int, count: int, left: float) -> int:
    chosen = 0
    for position in range(count):
        if mind.chances[first + position] > 0:
            chosen = position
            left -= mind.chances[first + position]
            if left < 0:
                break
    return chosen


def kinds_offered(moves: Moves) -> int:
    """Runs of one kind, that is."""
    runs = 1
    for position in range(1, len(moves)):
        runs += moves[position].kind != moves[position - 1].kind
    return runs


def run_length(moves: Moves, position: int) -> int:
    first = end = position
    while first > 0 and moves[first - 1].kind == moves[position].kind:
        first -= 1
    while end < len(moves) and moves[end].kind == moves[position].kind:
        end += 1
    return end - first


def explored(moves: Moves, dice: Dice) -> int:
    first = 0
    for _ in range(dice.below(kinds_offered(moves))):
        first += run_length(moves, first)
    return first + dice.below(run_length(moves, first))
