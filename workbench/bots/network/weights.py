"""What one training has learned, as whole numbers, and the table in which its rows are found."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.bots.network.records import FIXED_ROWS
from workbench.engine.state.vectors import LANES

STEPS_TO_ONE = 128
"""Weights are whole numbers of these steps."""
MOST_ROWS = 1 << 16


@dataclass(frozen=True, eq=False)
class Weights:
    keys: NDArray[np.int64]
    """In rising order, one for each row after the fixed ones."""
    rows: NDArray[np.int16]
    centre: float
    spread: float
    """The value head's 0 and 1, on the scale of the game's rewards."""

    @classmethod
    def rounded(
        cls, keys: NDArray[np.int64], rows: NDArray[np.float32], centre: float, spread: float
    ) -> "Weights":
        """Without the rows that round to nothing."""
        whole = np.clip(np.rint(rows * STEPS_TO_ONE), -32767, 32767).astype(np.int16)
        order = np.argsort(keys)
        order = order[np.abs(whole[FIXED_ROWS + order]).max(axis=1, initial=0) > 1]
        kept = np.concatenate([whole[:FIXED_ROWS], whole[FIXED_ROWS + order]])
        return cls(keys[order], kept, centre, spread)

    @cached_property
    def hash(self) -> str:
        parts = self.keys.astype("<i8"), self.rows.astype("<i2"), [self.centre, self.spread]
        return hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in parts)).hexdigest()

    def rows_for(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """Its rows as the network reads them, laid out by sorted keys that include its own."""
        rows = np.zeros((FIXED_ROWS + len(keys), LANES), np.float32)
        places = FIXED_ROWS + np.searchsorted(keys, self.keys)
        rows[np.concatenate([np.arange(FIXED_ROWS), places])] = self.rows / np.float32(STEPS_TO_ONE)
        return rows


def slots_for(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """A hash table with linear probing, at most a third full, from each key to its row."""
    size = 1 << (3 * len(keys) + 15).bit_length()
    slots = np.zeros((size, 2), np.int64)
    waiting, places = np.arange(len(keys)), keys & (size - 1)
    while len(waiting):
        free, first = np.unique(places, return_index=True)
        first = first[slots[free, 0] == 0]
        slots[places[first]] = np.column_stack([keys[waiting[first]], FIXED_ROWS + waiting[first]])
        waiting, places = np.delete(waiting, first), (np.delete(places, first) + 1) & (size - 1)
    return slots.ravel()
