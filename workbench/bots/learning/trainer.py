"""One training: batches of games against a league, each followed by a step of the weights.

It depends only on the game, the recipe, the seed and the weights that it starts from.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.backends import Stop
from workbench.bots.learning.optimiser import SHARDS
from workbench.bots.learning.practice import (
    MOST_OPPONENTS,
)
from workbench.bots.learning.progress import (
    FEW_ROWS,
    FIRST_SCRIPT,
    HALFWAY_SELF,
    PAST_SELVES,
    RANDOM,
    Progress,
)
from workbench.bots.learning.recipe import CONSTANT, Recipe, noise
from workbench.bots.learning.shards import PRACTISE, TRY_OUT, Shards
from workbench.bots.network.features import kind_keys
from workbench.bots.network.trials import HALFWAY, Trial
from workbench.bots.network.weights import MOST_ROWS
from workbench.engine.game import Game
from workbench.engine.state.primitives import scramble

WARM_UP_BATCHES = 6
LEAGUE_SHARE = 0.6
"""The most games that are not pure self-play."""
LONG_TRAINING = 2_000_000
"""With more decisions than this there is time for shorter steps, which gather less noise."""
SMALL_GAME = 500.0
"""With fewer inputs than this, steps are shortened: all of a step is signal, and overshoots."""
NEW_KIND_LOG_CHANCE, NEW_KIND_BOOST = -1.5, 6.0
MEETINGS_FOR_A_ROW = 4, 12
"""In eight batches: at first, and later, when what is still unknown is rare."""
DECISIONS_A_TRIAL_MOVE = 10, 40
"""For the last trials, and for those that only draw the curve."""


class Trainer:
    is_self_play = True

    def __init__(
        self,
        game: Game,
        advisers: Sequence[str],
        progress: Progress,
        recipe: Recipe,
        seed: int,
        decisions: int,
        *,
        curve_points: int = 1,
        compiled: bool = True,
        stop: Stop | None = None,
    ) -> None:
        self.game, self.advisers, self.progress, self.recipe = game, advisers, progress, recipe
        self.seed, self.decisions, self.curve_points = seed, decisions, curve_points
        self.shards = self._shards(
            game, advisers, progress, seed, stop or Stop(), compiled=compiled
        )

    def _shards(self, *plan: Any, compiled: bool) -> Shards:
        return Shards(*plan, compiled=compiled)

    @property
    def is_done(self) -> bool:
        return self.progress.points == self.curve_points

    def advance(self, pool: Executor | None = None) -> None:
        """Learn from one batch, or take the trials that are due. With a pool, on two threads."""
        now = self.progress
        if now.decisions * self.curve_points >= (now.points + 1) * self.decisions:
            self._take_trials(pool)
            return
        league = LEAGUE_SHARE * (self.game.seats > 1)
        shares = now.shares(
            FIRST_SCRIPT + len(self.shards.scripts), league, self._between((0.2, 0.0))
        )
        bonus = self._between(self.recipe.entropy_bonus, eases=True)
        self.shards.objective = {
            "secret_bonus": self.recipe.secret_bonus * self.is_self_play,
            "entropy_bonus": bonus / max(2.0, now.decisions_a_game),
            "advantage_scale": 1 / math.sqrt(max(now.advantage_square or 1, 1e-3)),
        }
        if shards := self.shards.play(PRACTISE, now.batches, shares, self.recipe.batch, pool):
            self._learn(shards)

    def _between(self, ends: tuple[float, float], eases: bool = False) -> float:
        left = 1 - self.progress.decisions / self.decisions
        return ends[1] + (ends[0] - ends[1]) * left * (left if eases else 1)

    def _learn(self, shards: list[Any]) -> None:
        now, recipe = self.progress, self.recipe
        decisions = sum(int(each.decisions) for each in shards)
        games = sum(int(each.games) for each in shards)
        rate = self._between(recipe.rate) * min(1.0, now.batches / WARM_UP_BATCHES)
        rate *= math.sqrt((1 + now.input_size) / (1 + now.input_size + SMALL_GAME))
        rate *= math.sqrt(math.sqrt(min(1.0, LONG_TRAINING / self.decisions)))
        self.shards.step(decisions, rate)
        now.batches += 1
        now.decisions += decisions
        now.played = 0.98 * now.played + sum(np.array(each.played) for each in shards)
        now.won = 0.98 * now.won + sum(np.array(each.won) for each in shards)
        square = math.fsum(each.gradient.squared_advantages for each in shards) / decisions
        now.advantage_square += (square - now.advantage_square) / min(now.batches, 20)
        each = decisions / (games * (self.game.seats if self.is_self_play else 1))
        now.decisions_a_game += (each - now.decisions_a_game) / min(now.batches, 20)
        if now.batches == 1 and self.game.played_for == "score":
            self._scale_rewards(shards, games * self.game.seats)
        if now.batches < 8 or now.batches % 8 == 0:
            self._admit()
        may_circle = self.is_self_play and self.game.has_secrets
        if may_circle and now.used <= FEW_ROWS:  # in a large game noise breaks circles
            now.pull_to_anchor()
        is_last = now.decisions >= self.decisions
        if is_last or (
            now.decisions > recipe.averaged_from * self.decisions and now.batches % 4 == 0
        ):
            now.add_to_mean()
        if is_last:
            now.settle_on_mean()
        if now.decisions * 4 * PAST_SELVES >= (now.snapshots + 1) * self.decisions:
            now.remember_self(1 + now.snapshots % PAST_SELVES)
            now.snapshots += 1
            if now.snapshots == 2 * PAST_SELVES:
                now.remember_self(HALFWAY_SELF)

    def _scale_rewards(self, shards: list[Any], count: int) -> None:
        """Scores have no known range. The first batch, which moves no weight, measures them."""
        now = self.progress
        now.centre = math.fsum(each.rewards for each in shards) / count
        square = math.fsum(each.squared_rewards for each in shards) / count
        now.spread = math.sqrt(max(0.0, square - now.centre * now.centre)) or 1.0
        now.advantage_square = 1.0
        now.squares[:] = now.updates[:] = now.covariances[:] = now.samples[:] = 0

    def _admit(self) -> None:
        """Give a row to each feature that was met several times lately."""
        now = self.progress
        met = np.concatenate([wanted[1 : 1 + wanted[0]] for wanted in now.wanted])
        now.wanted[:, 0] = 0
        keys, counts = np.unique(met, return_counts=True)
        if len(
            keys := keys[counts >= MEETINGS_FOR_A_ROW[now.batches > 32]][: MOST_ROWS - now.used]
        ):
            new, seed = slice(now.used, now.used + len(keys)), scramble(self.seed, now.batches)
            now.rows[0, new] = noise(seed, len(keys)) * self.recipe.new_row_noise
            if self.recipe.lifts_new_kinds:
                self._lift_new_kinds(keys, now.used)
            now.keys = np.concatenate([now.keys, keys])
            self.shards.index()

    def _lift_new_kinds(self, keys: NDArray[np.int64], first_row: int) -> None:
        """Beside moves that it has learned to like, a new one would hardly ever be tried."""
        now = self.progress
        surveys = now.new_kinds.sum(axis=0).reshape(-1, 2)
        for key, (offered, log_chances) in zip(kind_keys(self.game.kinds), surveys, strict=True):
            for row in first_row + np.flatnonzero(keys == key):
                lift = max(0.0, NEW_KIND_LOG_CHANCE - log_chances / max(1.0, offered))
                now.rows[0, row, 0], now.boosts[row] = lift / CONSTANT, NEW_KIND_BOOST

    def _take_trials(self, pool: Executor | None) -> None:
        """Each opponent meets the same deals at every point, so that the curve is smooth."""
        now, trials = self.progress, []
        is_last = now.points + 1 == self.curve_points
        names = dict(enumerate(self.shards.scripts, FIRST_SCRIPT)) or {RANDOM: "random"}
        names |= {HALFWAY_SELF: HALFWAY} if is_last else {}
        moves = self.decisions // DECISIONS_A_TRIAL_MOVE[not is_last] // len(names) // SHARDS
        for opponent, name in names.items():
            shares = [float(each == opponent) for each in range(MOST_OPPONENTS)]
            if not (
                shards := self.shards.play(TRY_OUT, -opponent, shares, moves, pool)
            ):
                return
            games = sum(int(each.games) for each in shards)
            reward, par, square = (
                math.fsum(getattr(each, part) for each in shards) / games
                for part in ("rewards", "pars", "squared_rewards")
            )
            variance = max(0.0, square - (reward - par) ** 2) * games / (games - 1)
            done = self.decisions * (now.points + 1) // self.curve_points
            trials.append(Trial(done, name, games, reward, par, variance))
        now.trials, now.points = now.trials + trials, now.points + 1
