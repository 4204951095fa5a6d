"""A trained bot, and what it knows of its own strength."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bots.network import bot_file
from workbench.bots.network.records import FIXED_ROWS, new_vectors
from workbench.bots.network.trials import HALFWAY, Trial, pooled
from workbench.bots.network.weights import Weights, slots_for
from workbench.engine.storage.files import PathLike

HASH_LENGTH = 12
NOTICEABLE = 0.03
"""The least gain that is worth a note: points of win rate, or of two deviations of the score."""


class Tables(NamedTuple):
    slots: NDArray[np.int64]
    rows: NDArray[np.float32]
    """One training after another."""


@dataclass(frozen=True, eq=False, repr=False)
class LearnedBot:
    """What `wb.train` gives. Pass it wherever a bot is named."""

    game: str
    """The name of the game whose variants it can play."""
    trainings: tuple[Weights, ...]
    """They play one game each, in turn."""
    advisers: tuple[str, ...]
    sharpness: float
    decisions: int
    """That every training has learned from, with those of a bot that they all started from."""
    trials: tuple[Trial, ...] = ()
    """How it did against each opponent as it learned. The last ones are of the bot as it is."""
    is_finished: bool = True

    @cached_property
    def hash(self) -> str:
        """Of all that decides its moves."""
        parts = [each.hash for each in self.trainings], self.advisers, self.sharpness
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:HASH_LENGTH]

    @property
    def name(self) -> str:
        """What results call it: `learned@` and a hash of its weights."""
        return f"learned@{self.hash}"

    @property
    def last_trials(self) -> list[Trial]:
        """How it did against each rival, at the end of its training."""
        return pooled([trial for trial in self.trials if trial.decisions == self.decisions])

    @property
    def notes(self) -> list[str]:
        """What to bear in mind when reading its figures."""
        notes = [] if self.is_finished else ["Its training was stopped early."]
        least = NOTICEABLE * 2 * self.trainings[0].spread
        for trial in self.last_trials:
            if trial.opponent == HALFWAY and trial.gain - trial.margin > least:
                notes.append("It was still improving when its training ended.")
            elif trial.opponent != HALFWAY and trial.gain + trial.margin < 0:
                notes.append(f"It does worse than the bot {trial.opponent}.")
        return notes

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write it to a file of numbers, which `wb.load_bot` opens."""
        return bot_file.write(path, vars(self) | {"hash": self.hash}, overwrite)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.game}, {self.decisions:,} decisions>"


def load_bot(path: PathLike) -> LearnedBot:
    """Open a bot that `save` or `workbench train` wrote."""
    fields, written_hash = bot_file.read(path)
    bot = LearnedBot(**fields)
    if bot.hash != written_hash:
        raise bot_file.damaged(path, "its weights are not those that were saved")
    return bot


@lru_cache(maxsize=8)
def tables_of(bot: LearnedBot) -> Tables:
    keys = np.unique(np.concatenate([each.keys for each in bot.trainings]))
    rows = new_vectors(len(bot.trainings) * (FIXED_ROWS + len(keys)))
    return Tables(
        slots_for(keys), np.concatenate([each.rows_for(keys) for each in bot.trainings], out=rows)
    )
