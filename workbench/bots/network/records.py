"""What the network works on. Its lists are NumPy arrays, which compiled code knows by address."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.definition import MOST_ADVISERS
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.features import MOST_FEATURES, Features
from workbench.engine.state.layout import (
    Array,
    Float,
    Int,
    Int64,
    Pointer,
    Shape,
    VectorShape,
    array,
    struct_of,
)
from workbench.engine.state.records import Record
from workbench.engine.state.vectors import LANES

# The rows that every network begins with. After them come those of the features it has met.
UNKNOWN, ONE, VALUE, VALUE_SLOPE, DENSE = range(5)
SEAT_BIAS = DENSE + LANES
FIXED_ROWS = SEAT_BIAS + MAX_SEATS

SIXTEENTHS = 16
"""Inputs are whole numbers of these, so that sums of rounded weights are exact in any order."""


def _list_of(shape: Shape) -> Pointer:
    return Pointer(Array(shape, 1 << 22))


Vectors = Annotated[Any, _list_of(VectorShape())]
Numbers = Annotated[Any, _list_of(Int(64))]
Floats = Annotated[Any, _list_of(Float())]


def new_vectors(*counts: int) -> NDArray[np.float32]:
    """Zeros that begin on a cache line. Pages that are never touched take no memory."""
    size = int(np.prod(counts)) * LANES
    numbers = np.zeros(size + 16, np.float32)
    first = -numbers.ctypes.data % 64 // 4
    return numbers[first : first + size].reshape(*counts, LANES)


class Leaf(Record):
    """One number of the packed state, or one number of each item in a pile. Places are in bits."""

    key: Int64
    place: int
    bits: int
    is_float: bool
    has_size: bool
    """Whether more of it means more of something, as it does not for an enum."""
    is_card: bool
    count_place: int
    count_bits: int
    """0 unless it is a pile."""
    stride: int


class Change(Record):
    """An input that differs from what the seat saw last."""

    row: int
    sixteenths: int


class Term(Record):
    """A row that counts towards the scores of the legal moves from `first` up to `end`."""

    row: int
    first: int
    end: int


class Step(Record):
    """One decision. Its changes, terms and chances end where these say."""

    seat: int
    changes: int
    terms: int
    chances: int
    chosen: int
    kind: int
    """Of the first move on offer."""
    entropy: float
    standing: float
    """From -1 to 1."""
    value: float


Steps = Annotated[Any, _list_of(struct_of(Step))]
Changes = Annotated[Any, _list_of(struct_of(Change))]


class Adviser(Record):
    """A scripted bot whose choice is one more feature of a move."""

    key: Int64
    script: Callable[..., int]


class Network(Record):
    """The weights of one bot: a row for each feature, found by its key, in each of its versions."""

    slots: Numbers
    """A hash table of key, row, key, row and so on."""
    slot_mask: int
    rows: Vectors
    rows_each: int
    versions: int
    centre: float
    spread: float
    """What a value of 0 is as a reward, and what each 1 adds."""
    sharpness: float
    """What the moves' scores are multiplied by, outside training."""
    adviser_count: int
    advisers: list[Adviser] = array(MOST_ADVISERS)


class Mind(Record):
    """The working space of all the learned bots in one game."""

    leaves: Annotated[Any, _list_of(struct_of(Leaf))]
    leaves_in: Numbers
    """For each word of the state: the first leaf that lies in it, and the one after the last."""
    word_count: int
    kind_keys: Numbers
    card_codes: Numbers
    """A card is known by a code for its name, so that its weights follow it to another row."""
    card_count: int
    card_parts: Numbers
    """For each kind of move, the part that is a card, or 0."""
    encode: Callable[..., int]
    """Packs a state into `words`."""
    words: Numbers
    blank: Numbers
    """The words of a state whose fields are as they start."""
    seen: Numbers
    """By slot, the words last seen. Each seat has a slot, and from MAX_SEATS on an imagined one."""
    sums: Vectors
    """For each slot, the sum of the rows of the features in `seen`."""
    most_advisers: int
    memories: Annotated[Any, _list_of(Pointer(struct_of(Record)))]
    steps: Steps
    """Step 0 is blank. The decision in hand follows the `step_count` that are kept."""
    step_count: int
    most_steps: int
    room: int
    """For changes, terms and chances. Decisions past these limits are not learned from."""
    changes: Changes
    change_count: int
    terms: Annotated[Any, _list_of(struct_of(Term))]
    term_count: int
    has_features: bool
    found: Annotated[Features, Pointer(struct_of(Features))]
    last_codes: list[Int64] = array(MOST_FEATURES)
    last_terms: list[int] = array(MOST_FEATURES)
    """The game's features of the move before, whose terms the next move may share."""
    chances: Floats
    log_chances: Floats
    layers: Vectors
    """For each step: the first layer's output, and the second's before it is rectified."""
    wanted: Numbers
    """Keys that were met and have no row. Its first number says how many."""
    most_wanted: int
    new_kinds: Floats
    """For each kind with no row: how often it was offered, and the sum of its log chances."""
