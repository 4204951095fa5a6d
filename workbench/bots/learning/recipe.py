"""The learner's settings, and the network that it starts from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.bots.network.features import adviser_key
from workbench.bots.network.records import DENSE, FIXED_ROWS, ONE, SEAT_BIAS, VALUE, VALUE_SLOPE
from workbench.bots.network.weights import Weights
from workbench.engine.state.vectors import LANES

CONSTANT = 4.0
"""What lane 0 of each layer always holds. Its own input is kept below zero, so it never learns."""
FIRST_ADVICE, OTHER_ADVICE = 7.0, 2.0
"""What an untrained network adds to the score of its advisers' moves."""


@dataclass(frozen=True)
class Recipe:
    """A pair gives a setting at the start of a training and at its end."""

    rate: tuple[float, float]
    """The size of each layer's step, as about the square root of twice its KL divergence."""
    entropy_bonus: tuple[float, float]
    """In deviations of the advantage, shared among a seat's decisions in one game."""
    new_row_noise: float
    lifts_new_kinds: bool
    """Whether a kind of move that the network does not know starts out as one worth trying."""


FROM_NOTHING = Recipe((0.12, 0.02), (0.6, 0.1), new_row_noise=0.05, lifts_new_kinds=False)
CARRYING_ON = Recipe((0.08, 0.02), (0.3, 0.1), new_row_noise=0.0, lifts_new_kinds=True)
ADAPTING = replace(CARRYING_ON, rate=(0.05, 0.025), entropy_bonus=(0.1, 0.1))


def noise(seed: int, count: int) -> NDArray[np.float32]:
    """Rows of mean 0 and variance 1, but for the constant's lane. NumPy never changes raw bits."""
    bits = np.random.PCG64(seed).random_raw((count, LANES)) >> 48
    rows: NDArray[np.float32] = ((bits / 32768 - 1) * math.sqrt(3)).astype(np.float32)
    rows[:, 0] = 0
    return rows


def untrained(seed: int, advisers: Sequence[str]) -> Weights:
    """A network that does as its first adviser says, or with none moves at random."""
    keys = np.array([adviser_key(name) for name in advisers], np.int64)
    rows, drawn = np.zeros((FIXED_ROWS + len(keys), LANES), np.float32), noise(seed, FIXED_ROWS)
    rows[DENSE + 1 : SEAT_BIAS] = drawn[DENSE + 1 : SEAT_BIAS] / 8
    rows[SEAT_BIAS:FIXED_ROWS] = drawn[SEAT_BIAS] / 8
    rows[VALUE] = drawn[VALUE] / 32
    rows[DENSE, 0] = rows[SEAT_BIAS:FIXED_ROWS, 0] = -1
    rows[ONE, 0], rows[VALUE_SLOPE, 0] = CONSTANT, 0.5 / CONSTANT
    rows[FIXED_ROWS:, 0] = OTHER_ADVICE / CONSTANT
    rows[FIXED_ROWS : FIXED_ROWS + 1, 0] = FIRST_ADVICE / CONSTANT
    return Weights.rounded(keys, rows, 0.5, 0.5)
