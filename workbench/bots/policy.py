"""A learned bot's choice of move: the network's forward pass, inside the game loop."""

import math
from typing import Any

from workbench.bots.context import Context, Seat
from workbench.bots.network.inputs import add_term, list_changes, list_features, list_terms, row_for
from workbench.bots.network.records import (
    DENSE,
    ONE,
    SEAT_BIAS,
    SIXTEENTHS,
    UNKNOWN,
    VALUE,
    VALUE_SLOPE,
    Mind,
    Network,
    Step,
)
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
    player = ctx.view.player
    seat = ctx.seats[player]
    if seat.is_fresh:
        seat.is_fresh = False
        start_afresh(ctx, player)
    first, wanted = mind.steps[mind.step_count].chances, mind.wanted[0]
    step = weigh_moves(ctx, seat, player, ctx.view, ctx.moves, dice)
    if seat.has_orders and seat.orders.routine.when_losing:
        seat.is_losing = is_losing(ctx, seat, step)
    if not seat.learns:
        return drawn(mind, first, count, dice.fraction() * sharpen(mind, seat, first, count))
    step.entropy, step.kind = softmax(mind, first, count), ctx.moves[0].kind
    step.value = value_of(ctx, seat, ctx.state, step)
    step.chosen = drawn(mind, first, count, dice.fraction())
    if mind.wanted[0] > wanted:
        note_new_kinds(mind, seat.network, ctx.moves, first)
    if (
        mind.step_count < mind.most_steps
        and max(step.changes, step.terms, step.chances) < mind.room
    ):
        mind.step_count += 1
    return step.chosen


def weigh_moves(ctx: Context, seat: Seat, slot: int, view: State, moves: Moves, dice: Dice) -> Step:
    """Score each move by a seat's network, in `log_chances`. It gets nothing but `view`."""
    mind, player = ctx.mind, view.player
    last, step = mind.steps[mind.step_count], next_step(mind)
    mind.change_count, mind.term_count = last.changes, last.terms
    mind.encode(mind.words, view)
    list_changes(mind, seat.network, player, slot)
    list_terms(mind, seat.network, player, moves)
    if mind.has_features:
        ask_features(ctx, seat.network, view, moves)
    ask_advisers(ctx, seat.network, slot, view, moves, dice)
    step.seat, step.changes, step.terms = player, mind.change_count, mind.term_count
    step.chances = last.chances + len(moves)
    rows, base, scores = seat.network.rows, seat.first_row, mind.log_chances
    sums = mind.sums[slot]
    for index in range(last.changes, step.changes):
        change = mind.changes[index]
        sums = sums + rows[base + change.row] * (change.sixteenths / SIXTEENTHS)
    mind.sums[slot] = sums
    run_layers(mind, seat, sums + rows[base + SEAT_BIAS + player])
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


def start_afresh(ctx: Context, slot: int) -> None:
    mind = ctx.mind
    mind.sums[slot] = zeros()
    for word in range(mind.word_count):
        mind.seen[slot * mind.word_count + word] = mind.blank[word]
    forget_advice(ctx, slot)


def forget_advice(ctx: Context, slot: int) -> None:
    for adviser in range(ctx.mind.most_advisers):
        ctx.forget(ctx.mind.memories[slot * ctx.mind.most_advisers + adviser])


def ask_features(ctx: Context, network: Network, view: State, moves: Moves) -> None:
    ctx.copy(ctx.scratch, view)
    count = 0
    for position in range(len(moves)):
        kind = moves[position].kind
        shared = count if position and moves[position - 1].kind == kind else 0
        ctx.features(ctx.scratch, ctx.rules, moves[position], ctx.mind.found)
        count = list_features(ctx.mind, network, kind, position, shared)


def ask_advisers(
    ctx: Context, network: Network, slot: int, view: State, moves: Moves, dice: Dice
) -> None:
    mind = ctx.mind
    for index in range(network.adviser_count):
        adviser, memory = network.advisers[index], slot * mind.most_advisers + index
        ctx.copy(ctx.scratch, view)  # a script may scribble on its view
        advice = adviser.script(ctx.scratch, ctx.rules, moves, dice, mind.memories[memory])
        add_term(mind, network, adviser.key, advice)
        add_term(mind, network, scramble(adviser.key, mind.kind_keys[moves[advice].kind]), advice)


def run_layers(mind: Mind, seat: Seat, inputs: Vector) -> None:
    rows, base, layer = seat.network.rows, seat.first_row, 2 * (mind.step_count + 1)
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


def value_of(ctx: Context, seat: Seat, s: State, step: Step) -> float:
    """What the mover expects, after `weigh_moves`. The network learns how far to trust `standing`.

    In training `s` is the true state. A value only judges moves afterwards, so nothing leaks.
    """
    standing = ctx.standing(s, ctx.rules, step.seat)
    step.standing = 0.0 if standing < 0 else 2 * standing - 1
    rows, base = seat.network.rows, seat.first_row
    reading = rows[base + VALUE] + rows[base + VALUE_SLOPE] * step.standing
    return total(reading * hidden_at(ctx.mind, ctx.mind.step_count + 1))


def is_losing(ctx: Context, seat: Seat, step: Step) -> bool:
    """Whether it expects under half of a draw. With secrets, `standing` could give them away."""
    if ctx.has_secrets:
        reading = seat.network.rows[seat.first_row + VALUE]
        value = total(reading * hidden_at(ctx.mind, ctx.mind.step_count + 1))
    else:
        value = value_of(ctx, seat, ctx.view, step)
    if ctx.score_weight:
        return value < -0.5
    return seat.network.centre + seat.network.spread * value < 0.5 / max(2, ctx.seat_count)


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


def note_new_kinds(mind: Mind, network: Network, moves: Moves, first: int) -> None:
    for position in range(len(moves)):
        kind = moves[position].kind
        is_first = position == 0 or moves[position - 1].kind != kind
        if is_first and row_for(mind, network, mind.kind_keys[kind]) == UNKNOWN:
            mind.new_kinds[2 * kind] += 1
            mind.new_kinds[2 * kind + 1] += mind.log_chances[first + position]
