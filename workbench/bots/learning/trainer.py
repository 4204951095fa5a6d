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
from workbench.bots.learning.progress import (
    FEW_ROWS,
    FIRST_SCRIPT,
    HALFWAY_SELF,
    PAST_SELVES,
    RANDOM,
    Progress,
)
from workbench.bots.learning.recipe import CONSTANT, Recipe, noise
from workbench.bots.learning.shards import PRACTISE, Shards, only
from workbench.bots.network.features import kind_keys
from workbench.bots.network.trials import HALFWAY
from workbench.bots.network.weights import MOST_ROWS
from workbench.engine.game import Game
from workbench.engine.state.primitives import scramble

BATCH = 1024
"""Decisions in each shard."""
WARM_UP_BATCHES = 6
AVERAGED_FROM = 0.6
"""The share of the training after which the weights are averaged."""
REPLIES_BETWEEN = 0.15, 0.99
"""The part of a long training in which it looks for its own weaknesses."""
REPLY_BATCHES, REPLY_GAP, REPLY_RATE, TELLING_WINS = 80, 80, (0.08, 0.03), 0.57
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
        also: Sequence[Game] = (),
        curve_points: int = 1,
        compiled: bool = True,
        stop: Stop | None = None,
    ) -> None:
        self.game, self.advisers, self.progress, self.recipe = game, advisers, progress, recipe
        self.seed, self.decisions, self.curve_points = seed, decisions, curve_points
        mixed = set(game._definition.learning.unpredictable)
        self._unpredictable = sum(1 << game.kinds.index(kind) for kind in mixed)
        plan = advisers, progress, seed, stop or Stop()
        self.shards = self._shards(game, *plan, compiled=compiled)
        self._others = [self._shards(each, *plan, compiled=compiled) for each in also]

    def _shards(self, *plan: Any, compiled: bool) -> Shards:
        return Shards(*plan, compiled=compiled)

    @property
    def is_done(self) -> bool:
        return self.progress.points == self.curve_points

    @property
    def _in_turn(self) -> Shards:
        """Any other variants share every second batch."""
        turn, is_odd = divmod(self.progress.batches, 2)
        is_other = is_odd and self._others and not self.progress.replying
        return self._others[turn % len(self._others)] if is_other else self.shards

    def advance(self, pool: Executor | None = None) -> None:
        """Learn from one batch, or take the trials that are due. With a pool, on two threads."""
        now = self.progress
        if now.replying:
            self._train_reply(pool)
            return
        if now.decisions * self.curve_points >= (now.points + 1) * self.decisions:
            self._take_trials(pool)
            return
        league = LEAGUE_SHARE * (self.game.seats > 1)
        shares = now.shares(
            FIRST_SCRIPT + len(self.shards.scripts), league, self._between((0.2, 0.0))
        )
        bonus = self._between(self.recipe.entropy_bonus, eases=True)
        if shards := self._practise(shares, bonus, pool):
            self._learn(shards)
            self._begin_reply()

    def _practise(self, shares: list[float], bonus: float, pool: Executor | None) -> list[Any]:
        now = self.progress
        self._in_turn.objective = {
            "unpredictable": self._unpredictable if self.is_self_play and not now.replying else 0,
            "entropy_bonus": bonus / max(2.0, now.decisions_a_game),
            "advantage_scale": 1 / math.sqrt(max(now.advantage_square or 1, 1e-3)),
        }
        number = now.batches + (now.replying << 32)
        return self._in_turn.play(PRACTISE, number, shares, BATCH, pool)

    def _begin_reply(self) -> None:
        """Self-play alone leaves holes that only a rival who aims at them will show."""
        now, (first, last) = self.progress, REPLIES_BETWEEN
        is_long = self.is_self_play and self.game.seats > 1 and self.decisions > LONG_TRAINING
        ends = now.decisions + 3 * SHARDS * BATCH * REPLY_BATCHES
        has_time = first * self.decisions < now.decisions and ends < last * self.decisions
        if is_long and has_time and now.batches >= now.reply_due and now.used > FEW_ROWS:
            now.set_learner_aside()
            now.replying = REPLY_BATCHES

    def _train_reply(self, pool: Executor | None) -> None:
        """A reply learns to beat the learner as it stands, and then joins the league."""
        now, place = self.progress, self.progress.reply_place
        if not (shards := self._practise(only(place), self.recipe.entropy_bonus[1], pool)):
            return
        decisions, (first, last) = sum(int(each.decisions) for each in shards), REPLY_RATE
        self.shards.step(decisions, last + (first - last) * now.replying / REPLY_BATCHES)
        now.decisions += decisions
        now.played[place] = 0.95 * now.played[place] + sum(each.played[place] for each in shards)
        now.won[place] = 0.95 * now.won[place] + sum(each.won[place] for each in shards)
        if now.replying == 1:  # where replies find little, they come ever more seldom
            is_telling = now.won[place] > TELLING_WINS * now.played[place]
            now.reply_gap = REPLY_GAP if is_telling else 2 * max(REPLY_GAP, now.reply_gap)
            now.reply_due = now.batches + now.reply_gap
            now.trade_places(place)
        now.replying -= 1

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
        self._in_turn.step(decisions, rate)
        seats = self._in_turn.game.seats
        now.batches += 1
        now.decisions += decisions
        now.played = 0.98 * now.played + sum(np.array(each.played) for each in shards)
        now.won = 0.98 * now.won + sum(np.array(each.won) for each in shards)
        square = math.fsum(each.gradient.squared_advantages for each in shards) / decisions
        now.advantage_square += (square - now.advantage_square) / min(now.batches, 20)
        each = decisions / (games * (seats if self.is_self_play else 1))
        now.decisions_a_game += (each - now.decisions_a_game) / min(now.batches, 20)
        if now.batches == 1 and self.game.played_for == "score":
            self._scale_rewards(shards, games * seats)
        if now.batches < 8 or now.batches % 8 == 0:
            self._admit()
        may_circle = self.is_self_play and self.game.has_secrets
        if may_circle and now.used <= FEW_ROWS:  # in a large game noise breaks circles
            now.pull_to_anchor()
        is_last = now.decisions >= self.decisions
        if is_last or (now.decisions > AVERAGED_FROM * self.decisions and now.batches % 4 == 0):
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
            for shards in (self.shards, *self._others):
                shards.index()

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
            if not (trial := self.shards.try_out(opponent, -opponent, moves, pool)):
                return
            done = self.decisions * (now.points + 1) // self.curve_points
            trials.append(trial._replace(decisions=done, opponent=name))
        now.trials, now.points = now.trials + trials, now.points + 1
