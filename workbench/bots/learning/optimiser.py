"""Moving the weights along a batch's gradient.

The gradient is first multiplied by the inverse covariances of each layer's inputs and of the
gradients at its outputs (K-FAC, Martens and Grosse 2015). Otherwise one direction, the mean, takes
nearly the whole step, and the bot fixes on its favourite moves before it learns to look at the
position. Each row's step is then scaled by its own recent size, as in RMSProp.
"""

import math

from workbench.bots.learning.gradient import (
    AT_FIRST,
    AT_SECOND,
    FIRST_INPUT,
    MOMENTS_EVERY,
    OF_FIRST,
    OF_HIDDEN,
    READOUT,
    UNTOUCHED,
)
from workbench.bots.network.records import (
    DENSE,
    FIXED_ROWS,
    SEAT_BIAS,
    SIXTEENTHS,
    VALUE,
    Changes,
    Floats,
    Numbers,
    Steps,
    Vectors,
)
from workbench.bots.policy import product
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import array
from workbench.engine.state.primitives import floats
from workbench.engine.state.records import Record
from workbench.engine.state.vectors import LANES, Vector, lane, total, zeros

SHARDS = 2
"""A batch is always played in this many parts, so that cores change nothing but the time."""
PLANNED = -1
MOMENT_ROWS = 4 * LANES
SPARE_ROWS = 2 * LANES
DAMPING = 0.01, 0.003
"""Added to the variances of the layers, and of the gradients at them."""
READOUT_FLOOR, INPUT_FLOOR = 0.003, 0.01
"""A row that matters in less than this share of the decisions moves more slowly."""


class Trace(Record):
    """A shard's last game, as its `Mind` has it."""

    steps: Steps
    changes: Changes
    step_count: int


class Optimiser(Record):
    traces: list[Trace] = array(SHARDS)
    input_square: float
    """What `tried_on` has given lately."""
    weights: Vectors
    row_count: int
    rows_each: int
    rows: Vectors
    parts: Numbers
    presence: Floats
    moments: Vectors
    """These four are those of every shard's `Gradient`, one after the other."""
    covariances: Vectors
    inverses: Vectors
    identity: Vectors
    spare: Vectors
    squares: Floats
    updates: Floats
    boosts: Floats
    """What each row's rate is multiplied by."""
    samples: Floats
    """The weight of the samples in each covariance, and then of those not yet folded in."""
    moved: float
    input_size: float
    readout_size: float
    """How many rows took a full step, counting smaller steps as parts of one."""
    batches: int
    decisions: int
    rate: float
    readout_rate: float


def take_step(optimiser: Optimiser) -> int:
    """Apply the shards' gradients, and clear them."""
    optimiser.input_size = optimiser.readout_size = 0.0
    for which in range(4):
        optimiser.samples[4 + which] += optimiser.decisions / (MOMENTS_EVERY + 1)
        if optimiser.batches < 8 or optimiser.batches % 4 == which:
            damping = DAMPING[which // 2]
            renew_inverse(optimiser, which * LANES, damping)
    move_dense(optimiser)
    for row in range(VALUE, DENSE):
        move_readout(optimiser, row)
    plan_inputs(optimiser)
    # Inputs that go together add up, so only trying their step on real games gives its size.
    size = max(tried_on(optimiser, optimiser.traces[0]), tried_on(optimiser, optimiser.traces[1]))
    optimiser.input_square += (size - optimiser.input_square) / min(optimiser.batches + 1, 8)
    rate = optimiser.rate / math.sqrt(max(optimiser.input_square, size / 2) + 1e-9)
    for row in range(SEAT_BIAS, optimiser.row_count):
        if optimiser.parts[row] == PLANNED:
            optimiser.weights[row] += gathered(optimiser, row) * rate
    return 0


def plan_inputs(optimiser: Optimiser) -> None:
    """Put the direction of each input's step in place of its gradient, and move the readouts.

    Hundreds of inputs hardly vary. Unless they are centred, they all move as one huge bias.
    """
    decisions, spare = floats(MAX_SEATS), optimiser.spare
    for seat in range(MAX_SEATS):
        decisions[seat] = presence_of(optimiser, SEAT_BIAS + seat)
        spare[1 + seat], spare[LANES + seat] = gathered(optimiser, SEAT_BIAS + seat), zeros()
    for row in range(FIXED_ROWS, optimiser.row_count):
        part = UNTOUCHED
        for shard in range(SHARDS):
            part = max(part, optimiser.parts[shard * optimiser.rows_each + row])
        if part == READOUT:
            move_readout(optimiser, row)
        elif part != UNTOUCHED:
            seat = part - FIRST_INPUT
            mean = presence_of(optimiser, row) / decisions[seat]
            plan_input(optimiser, row, gathered(optimiser, row) - spare[1 + seat] * mean)
            spare[LANES + seat] += optimiser.rows[row] * mean
    for seat in range(MAX_SEATS):
        if decisions[seat]:
            plan_input(optimiser, SEAT_BIAS + seat, spare[1 + seat])
            optimiser.rows[SEAT_BIAS + seat] -= spare[LANES + seat]


def tried_on(optimiser: Optimiser, trace: Trace) -> float:
    """The mean squared effect that the planned step would have on one game's decisions."""
    spare, whole, tried = optimiser.spare, 0.0, 0
    share = 1 / optimiser.samples[AT_FIRST // LANES]
    for seat in range(MAX_SEATS):
        spare[seat] = optimiser.rows[SEAT_BIAS + seat]
    for index in range(1, trace.step_count + 1):
        step = trace.steps[index]
        shift = spare[step.seat]
        for at in range(trace.steps[index - 1].changes, step.changes):
            change = trace.changes[at]
            shift = shift + optimiser.rows[change.row] * (change.sixteenths / SIXTEENTHS)
        spare[step.seat] = shift
        if index % 3 == 1:
            weighed = product(spare, step.seat, optimiser.covariances, AT_FIRST) * share
            whole, tried = whole + total((weighed + shift * DAMPING[1]) * shift), tried + 1
    return whole / max(1, tried)


def gathered(optimiser: Optimiser, row: int) -> Vector:
    whole = zeros()
    for shard in range(SHARDS):
        at = shard * optimiser.rows_each + row
        whole = whole + optimiser.rows[at]
        optimiser.rows[at], optimiser.parts[at] = zeros(), UNTOUCHED
    return whole


def presence_of(optimiser: Optimiser, row: int) -> float:
    whole = 0.0
    for shard in range(SHARDS):
        whole += optimiser.presence[shard * optimiser.rows_each + row]
        optimiser.presence[shard * optimiser.rows_each + row] = 0.0
    return whole


def renew_inverse(optimiser: Optimiser, first: int, damping: float) -> None:
    """Fold the new samples into a covariance, and invert it."""
    covariance, left, right = optimiser.covariances, optimiser.spare, optimiser.inverses
    which = first // LANES
    optimiser.samples[which] = 0.7 * optimiser.samples[which] + optimiser.samples[4 + which]
    optimiser.samples[4 + which] = 0.0
    share = 1 / optimiser.samples[which]
    for row in range(first, first + LANES):
        covariance[row] = covariance[row] * 0.7
        for shard in range(SHARDS):
            covariance[row] += optimiser.moments[shard * MOMENT_ROWS + row]
            optimiser.moments[shard * MOMENT_ROWS + row] = zeros()
        left[row - first] = covariance[row] * share + optimiser.identity[row - first] * damping
        right[row] = optimiser.identity[row - first]
    for pivot in range(LANES):  # Gauss-Jordan, which a damped covariance keeps stable
        scale = 1 / lane(left, pivot, pivot)
        of_left, of_right = left[pivot] * scale, right[first + pivot] * scale
        for row in range(LANES):
            factor = lane(left, row, pivot)
            left[row] -= of_left * factor
            right[first + row] -= of_right * factor
        left[pivot], right[first + pivot] = of_left, of_right


def whitened(optimiser: Optimiser, gradient: Vector, by: int) -> Vector:
    optimiser.spare[0] = gradient
    return product(optimiser.spare, 0, optimiser.inverses, by)


def scale_for(optimiser: Optimiser, row: int, square: float, floor: float) -> float:
    """What makes a step of this squared size at most about 1, going by the row's recent ones."""
    optimiser.updates[row] += 1
    mean = max(0.0, square) / (LANES * optimiser.decisions)
    optimiser.squares[row] += (mean - optimiser.squares[row]) / min(optimiser.updates[row], 20.0)
    usual = max(optimiser.squares[row], mean / 2) + floor
    optimiser.moved = mean / usual
    scale: float = optimiser.boosts[row] / math.sqrt(usual * optimiser.decisions * LANES)
    return scale


def move_readout(optimiser: Optimiser, row: int) -> None:
    gradient = gathered(optimiser, row)
    step = whitened(optimiser, gradient, OF_HIDDEN)
    scale = scale_for(optimiser, row, total(step * gradient), READOUT_FLOOR)
    optimiser.readout_size += optimiser.moved
    optimiser.weights[row] += step * (optimiser.readout_rate * scale)


def plan_input(optimiser: Optimiser, row: int, gradient: Vector) -> None:
    step = whitened(optimiser, gradient, AT_FIRST)
    optimiser.rows[row] = step * scale_for(optimiser, row, total(step * gradient), INPUT_FLOOR)
    optimiser.parts[row] = PLANNED
    optimiser.input_size += optimiser.moved


def move_dense(optimiser: Optimiser) -> None:
    spare, square = optimiser.spare, 0.0
    for unit in range(LANES):
        spare[LANES + unit] = whitened(optimiser, gathered(optimiser, DENSE + unit), AT_SECOND)
        optimiser.rows[DENSE + unit] = spare[0]
    for unit in range(LANES):
        spare[unit] = product(optimiser.inverses, OF_FIRST + unit, spare, LANES)
        square += total(spare[unit] * gathered(optimiser, DENSE + unit))
    scale = scale_for(optimiser, DENSE, square, 1e-9)
    for unit in range(LANES):
        optimiser.weights[DENSE + unit] += spare[unit] * (optimiser.rate * scale)
