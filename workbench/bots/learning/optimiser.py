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
    VALUE,
    Floats,
    Numbers,
    Vectors,
)
from workbench.bots.policy import product
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.primitives import floats
from workbench.engine.state.records import Record
from workbench.engine.state.vectors import LANES, Vector, lane, total, zeros

SHARDS = 2
"""A batch is always played in this many parts, so that cores change nothing but the time."""
MOMENT_ROWS = 4 * LANES
SPARE_ROWS = 2 * LANES


class Optimiser(Record):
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
    moved: float
    input_size: float
    readout_size: float
    batches: int
    decisions: int
    readout_rate: float
    dense_rate: float
    input_rate: float
    floor: float
    """Rows whose gradients are smaller than this, as a rare feature's are, move more slowly."""
    input_floor: float
    damping: float
    back_damping: float


def take_step(optimiser: Optimiser) -> int:
    """Apply the shards' gradients, and clear them."""
    optimiser.input_size = optimiser.readout_size = 0.0
    for which in range(4):
        optimiser.samples[4 + which] += optimiser.decisions / (MOMENTS_EVERY + 1)
        if optimiser.batches < 8 or optimiser.batches % 4 == which:
            damping = optimiser.damping if which < 2 else optimiser.back_damping
            renew_inverse(optimiser, which * LANES, damping)
    move_dense(optimiser)
    for row in range(VALUE, DENSE):
        move_readout(optimiser, row)
    # Hundreds of inputs hardly vary. Unless they are centred, they all move as one huge bias.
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
            centred = gathered(optimiser, row) - spare[1 + seat] * mean
            spare[LANES + seat] += move_input(optimiser, row, centred) * mean
    for seat in range(MAX_SEATS):
        if decisions[seat]:
            move_input(optimiser, SEAT_BIAS + seat, spare[1 + seat])
            optimiser.weights[SEAT_BIAS + seat] -= spare[LANES + seat]
    return 0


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
    scale = scale_for(optimiser, row, total(step * gradient), optimiser.floor)
    optimiser.readout_size += optimiser.moved
    optimiser.weights[row] += step * (optimiser.readout_rate * scale)


def move_input(optimiser: Optimiser, row: int, gradient: Vector) -> Vector:
    step = whitened(optimiser, gradient, AT_FIRST)
    scale = scale_for(optimiser, row, total(step * gradient), optimiser.input_floor)
    optimiser.input_size += optimiser.moved
    change = step * (optimiser.input_rate * scale)
    optimiser.weights[row] += change
    return change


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
        optimiser.weights[DENSE + unit] += spare[unit] * (optimiser.dense_rate * scale)
