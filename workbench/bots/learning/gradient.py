"""Learning from one game: the gradient of an actor-critic objective."""

from workbench.bots.context import Context
from workbench.bots.network.records import (
    DENSE,
    ONE,
    SEAT_BIAS,
    SIXTEENTHS,
    UNKNOWN,
    VALUE,
    VALUE_SLOPE,
    Floats,
    Numbers,
    Vectors,
)
from workbench.bots.policy import hidden_at, product
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import Int64, array
from workbench.engine.state.primitives import floats
from workbench.engine.state.records import Record
from workbench.engine.state.vectors import LANES, Vector, lane, where_positive, zeros

TRACE_DECAY = 0.93
"""The lambda of generalised advantage estimation."""
UNTOUCHED, READOUT, FIRST_INPUT = 0, 1, 2
"""What `Gradient.parts` says of a row. A seat's inputs are FIRST_INPUT plus the seat."""
BARRIER = 0.3
"""The weight of the moves' mean log chance, beside the entropy's. Entropy alone stops pulling once
a move is rare, and a move that is never tried can never be found good again."""
UNPREDICTABLE_BONUS = 2.0
"""A bot grows good at whichever hiding place it favours, and so favours it more, unless held."""
NEGLIGIBLE = 1e-4
OF_HIDDEN, OF_FIRST, AT_FIRST, AT_SECOND = range(0, 4 * LANES, LANES)
"""Where `Gradient.moments` has the sums of outer products of two layers and two gradients."""
MOMENTS_EVERY = 8
SPARE = MAX_SEATS


class Gradient(Record):
    """The objective's settings, and the gradient that one shard has gathered."""

    rows: Vectors
    parts: Numbers
    presence: Floats
    """For an input's row, the sum of that input over the decisions."""
    suffixes: Vectors
    """For each seat, the gradient at its inputs from here to the game's end; and a spare."""
    columns: Vectors
    """The second layer's weights, transposed."""
    moments: Vectors
    until_sample: int
    entropy_bonus: float
    unpredictable: Int64
    """A bit for each kind of move that is held close to chance."""
    advantage_scale: float
    rewards: list[float] = array(MAX_SEATS)
    squared_advantages: float


def learn_from_game(ctx: Context, gradient: Gradient) -> None:
    """Go back through the decisions of the game just played, whose `rewards` are filled in."""
    mind, later = ctx.mind, floats(MAX_SEATS)
    for seat in range(ctx.seat_count):
        gradient.suffixes[seat] = zeros()
    for index in range(mind.step_count, 0, -1):
        step = mind.steps[index]
        seat = step.seat
        advantage = gradient.rewards[seat] - step.value
        gradient.rewards[seat] = step.value + TRACE_DECAY * advantage
        gradient.squared_advantages += advantage * advantage
        at_hidden = through_readouts(ctx, gradient, index, advantage)
        suffix = gradient.suffixes[seat] + through_layers(ctx, gradient, index, at_hidden)
        gradient.suffixes[seat] = suffix
        later[seat] += 1
        # An input stays until it changes again, so its change counts for every later decision.
        for at in range(mind.steps[index - 1].changes, step.changes):
            row, amount = mind.changes[at].row, mind.changes[at].sixteenths / SIXTEENTHS
            gradient.rows[row] += suffix * amount
            gradient.presence[row] += later[seat] * amount
            gradient.parts[row] = FIRST_INPUT + seat
    for seat in range(ctx.seat_count):
        gradient.rows[SEAT_BIAS + seat] += gradient.suffixes[seat]
        gradient.presence[SEAT_BIAS + seat] += later[seat]


def through_readouts(ctx: Context, gradient: Gradient, index: int, advantage: float) -> Vector:
    """Add the gradients of the value's and the moves' rows. Give the gradient at `hidden`."""
    mind = ctx.mind
    step, last = mind.steps[index], mind.steps[index - 1]
    chances, logs = mind.chances, mind.log_chances
    rows, hidden = ctx.seats[step.seat].network.rows, hidden_at(mind, index)
    gain, bonus = advantage * gradient.advantage_scale, gradient.entropy_bonus
    if gradient.unpredictable >> step.kind & 1:
        bonus = UNPREDICTABLE_BONUS
    gradient.rows[VALUE] += hidden * gain
    gradient.rows[VALUE_SLOPE] += hidden * (gain * step.standing)
    at_hidden = (rows[VALUE] + rows[VALUE_SLOPE] * step.standing) * gain
    barrier = BARRIER * bonus
    lift = barrier / (step.chances - last.chances)
    for at in range(last.chances, step.chances):  # the chances become the scores' gradients
        chances[at] = lift - chances[at] * (gain + barrier + bonus * (logs[at] + step.entropy))
    chances[last.chances + step.chosen] += gain
    for at in range(last.terms, step.terms):
        term, share = mind.terms[at], 0.0
        for position in range(last.chances + term.first, last.chances + term.end):
            share += chances[position]
        if abs(share) > NEGLIGIBLE and term.row != UNKNOWN:
            gradient.rows[term.row] += hidden * share
            gradient.parts[term.row] = READOUT
            at_hidden = at_hidden + rows[term.row] * share
    return at_hidden


def through_layers(ctx: Context, gradient: Gradient, index: int, at_hidden: Vector) -> Vector:
    """Add the second layer's gradient. Give the gradient at the first layer's inputs."""
    layers, first = ctx.mind.layers, 2 * index
    at_second = where_positive(layers[first + 1], at_hidden)
    for unit in range(LANES):
        gradient.rows[DENSE + unit] += at_second * lane(layers, first, unit)
    gradient.suffixes[SPARE] = at_second
    at_first = at_hidden + product(gradient.suffixes, SPARE, gradient.columns, 0)
    at_first = where_positive(layers[first] - ctx.seats[0].network.rows[ONE], at_first)
    gradient.until_sample -= 1
    if gradient.until_sample < 0:
        gradient.until_sample = MOMENTS_EVERY
        add_moment(gradient, OF_HIDDEN, hidden_at(ctx.mind, index))
        add_moment(gradient, OF_FIRST, layers[first])
        add_moment(gradient, AT_FIRST, at_first)
        add_moment(gradient, AT_SECOND, at_second)
    return at_first


def add_moment(gradient: Gradient, first: int, vector: Vector) -> None:
    gradient.suffixes[SPARE] = vector
    for unit in range(LANES):
        gradient.moments[first + unit] += vector * lane(gradient.suffixes, SPARE, unit)
