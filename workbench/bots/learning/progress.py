"""All that a training needs in order to go on: its weights, its optimiser and its league."""

import copy
import math

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learning.optimiser import MOMENT_ROWS, SHARDS
from workbench.bots.learning.practice import MOST_OPPONENTS
from workbench.bots.network.records import FIXED_ROWS, new_vectors
from workbench.bots.network.trials import Trial
from workbench.bots.network.weights import MOST_ROWS, Weights

PAST_SELVES, REPLIES = 4, 8
HALFWAY_SELF, FIRST_REPLY = 1 + PAST_SELVES, 2 + PAST_SELVES
RANDOM, FIRST_SCRIPT = FIRST_REPLY + REPLIES, FIRST_REPLY + REPLIES + 1
"""The league, after the learner and its past selves. Those before `RANDOM` have weights."""
MOST_WANTED = 1 << 15
FEW_ROWS, FREE_BATCHES = 600, 32
PULL, DRIFT = 0.1, 0.03
"""The shares of their gap by which a small network and its anchor near each other each batch."""


class Progress:
    def __init__(self, start: Weights, kinds: int) -> None:
        self.keys, self.centre, self.spread = start.keys, start.centre, start.spread
        self.rows = _with_room(np.stack([start.rows_for(start.keys)] * FIRST_REPLY), RANDOM)
        self.mean, self.averaged = new_vectors(MOST_ROWS), 0
        self.new_kinds = np.zeros((SHARDS, 2 * kinds))
        self.wanted = np.zeros((SHARDS, 1 + MOST_WANTED), np.int64)
        self.squares, self.updates = np.zeros((2, MOST_ROWS))
        self.boosts, self.samples = np.ones(MOST_ROWS), np.zeros(8)
        self.covariances, self.inverses = new_vectors(2, MOMENT_ROWS)
        self.anchor, self.anchored = new_vectors(FEW_ROWS), 0
        self.moments = new_vectors(SHARDS, MOMENT_ROWS)
        self.played, self.won = np.zeros((2, MOST_OPPONENTS))
        self.batches = self.decisions = self.snapshots = self.points = 0
        self.replies = self.replying = self.reply_due = self.reply_gap = 0
        """How many have begun; the batches left to the one in hand; and when the next begins."""
        self.advantage_square = self.decisions_a_game = 0.0
        self.input_square = self.input_size = self.readout_size = 0.0
        self.trials: list[Trial] = []

    @property
    def used(self) -> int:
        return FIXED_ROWS + len(self.keys)

    @property
    def reply_place(self) -> int:
        """Of the latest reply. While that learns, it holds the learner, which waits."""
        return FIRST_REPLY + (self.replies - 1) % REPLIES

    def weights(self) -> Weights:
        keys = self.keys  # read once, since the trainer's thread may add to them
        rows = self.rows[self.reply_place if self.replying else 0, : FIXED_ROWS + len(keys)]
        return Weights.rounded(keys, rows, self.centre, self.spread)

    def remember_self(self, place: int) -> None:
        self.rows[place, : self.used] = self.rows[0, : self.used]
        self.played[place] = self.won[place] = 0

    def set_learner_aside(self) -> None:
        """For the next reply, which goes on from the last: a cunning plan takes long to learn."""
        latest = self.reply_place if self.replies % REPLIES else 0
        self.replies += 1
        self.remember_self(self.reply_place)
        self.rows[0, : self.used] = self.rows[latest, : self.used]

    def trade_places(self, place: int) -> None:
        self.rows[[0, place], : self.used] = self.rows[[place, 0], : self.used]
        self.played[place] = self.won[place] = 0

    def add_to_mean(self) -> None:
        self.averaged += 1
        mean = self.mean[: self.used]
        mean += (self.rows[0, : self.used] - mean) / np.float32(self.averaged)

    def pull_to_anchor(self) -> None:
        """Bluff and call chase each other in widening circles, unless held to a slow copy."""
        rows, anchor = self.rows[0, : self.used], self.anchor[: self.used]
        anchor[self.anchored :] = rows[self.anchored :]
        self.anchored = self.used if self.batches > FREE_BATCHES else 0
        gap = rows - anchor
        rows -= gap * np.float32(PULL)
        anchor += gap * np.float32(DRIFT)

    def settle_on_mean(self) -> None:
        """Self-play circles its goal and noise shakes it, so the mean is better than the last."""
        self.rows[0, : self.used] = self.mean[: self.used]

    def shares(self, opponents: int, league: float, random: float) -> list[float]:
        """Most games go to the opponents that it beats least. The rest are self-play."""
        lost = 1 - (self.won + 0.5) / (self.played + 1)
        shares = lost * lost + 0.01
        shares[0] = shares[HALFWAY_SELF] = shares[opponents:] = 0
        shares[FIRST_REPLY + self.replies : RANDOM] = 0
        shares[FIRST_REPLY:RANDOM] /= 2
        shares[1:HALFWAY_SELF] /= 2 * PAST_SELVES
        shares[RANDOM] *= random
        shares *= league / max(math.fsum(shares), league, 1e-9)
        shares[0] = 1 - math.fsum(shares)
        return list(shares.tolist())

    def trimmed(self) -> "Progress":
        """Without its unused rows, to be stored. `widened` undoes it."""
        twin = copy.copy(self)
        twin.rows = self.rows[: FIRST_REPLY + self.replies, : self.used]
        twin.mean = self.mean[: self.used]
        return twin

    def widened(self) -> "Progress":
        self.rows, self.mean = _with_room(self.rows, RANDOM), _with_room(self.mean[None], 1)[0]
        return self


def _with_room(rows: NDArray[np.float32], versions: int) -> NDArray[np.float32]:
    wide = new_vectors(versions, MOST_ROWS)
    wide[: len(rows), : rows.shape[1]] = rows
    return wide
