"""One training: batches of games against a league, each followed by a step of the weights.

It depends only on the game, the recipe, the seed and the weights that it starts from.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from workbench.bots.backends import Backend, Compiled, CompiledFailure, Interpreted, Stop
from workbench.bots.context import BotKind, Context
from workbench.bots.learning.optimiser import MOMENT_ROWS, SHARDS, SPARE_ROWS, Optimiser, take_step
from workbench.bots.learning.practice import (
    MOST_OPPONENTS,
    Practice,
    practise,
    try_out,
    unobserved,
)
from workbench.bots.learning.progress import (
    FIRST_SCRIPT,
    HALFWAY_SELF,
    MOST_WANTED,
    PAST_SELVES,
    RANDOM,
    Progress,
)
from workbench.bots.learning.recipe import Recipe, noise
from workbench.bots.lineup import Bot
from workbench.bots.minds import PICK, advise, prepare_mind
from workbench.bots.network.records import DENSE, SEAT_BIAS
from workbench.bots.network.trials import HALFWAY, Trial
from workbench.bots.network.weights import MOST_ROWS, slots_for
from workbench.bots.seating import entries_needed, new_context
from workbench.engine.blame import rule_error
from workbench.engine.errors import RuleError, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import MoveShape, struct_of
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record
from workbench.engine.state.vectors import LANES
from workbench.engine.variants.entries import EntryPoint, entry_points

_ANY, _PRACTICE = struct_of(Record), (struct_of(Context), struct_of(Practice))
PRACTISE = EntryPoint(practise, _PRACTICE)  # type: ignore[arg-type]
TRY_OUT = EntryPoint(try_out, _PRACTICE)  # type: ignore[arg-type]
TAKE_STEP = EntryPoint(take_step, (struct_of(Optimiser),))  # type: ignore[arg-type]
UNOBSERVED = EntryPoint(unobserved, (_ANY, _ANY, MoveShape(), _ANY))  # type: ignore[arg-type]

MOST_STEPS, ROOM = 1 << 14, 1 << 21
WARM_UP_BATCHES = 6
MEETINGS_FOR_A_ROW = 4
DECISIONS_A_TRIAL_MOVE = 10, 40
"""For the last trials, and for those that only draw the curve."""


def entries_for(game: Game) -> list[EntryPoint]:
    """All the functions that a training calls."""
    scripts = [Bot(name, 0) for name in game._definition.bots]
    own = [*entries_needed(game, scripts).values(), entry_points(game._logic)["standing"]]
    return [*own, UNOBSERVED, PICK, PRACTISE, TRY_OUT, TAKE_STEP]


class Trainer:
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
        self.stop = stop or Stop()
        self.scripts = list(game._definition.bots)[: MOST_OPPONENTS - FIRST_SCRIPT]
        # Without secrets there is less reason to mix moves.
        self.sharpness = 1.0 if game.has_secrets else 2.0
        self._slots = np.zeros(8 * MOST_ROWS, np.int64)
        self._columns = np.zeros((LANES, LANES), np.float32)
        self._index()
        self._use(Compiled() if compiled else Interpreted(checked=True))

    @property
    def is_done(self) -> bool:
        return self.progress.points == self.curve_points

    def advance(self, pool: Executor | None = None) -> None:
        """Learn from one batch, or take the trials that are due. With a pool, on two threads."""
        now = self.progress
        if now.decisions * self.curve_points >= (now.points + 1) * self.decisions:
            self._take_trials(pool)
            return
        self._columns[:] = now.rows[0, DENSE:SEAT_BIAS].T
        league = self.recipe.league * (self.game.seats > 1)
        shares = now.shares(FIRST_SCRIPT + len(self.scripts), league, self._between((0.2, 0.0)))
        settings = {
            "wanted": self.recipe.batch,
            "exploration": self._between(self.recipe.exploration),
            "entropy_bonus": self._between(self.recipe.entropy_bonus),
            "advantage_scale": 1 / math.sqrt(max(now.advantage_square or 1, 1e-3)),
        }
        if shards := self._play(PRACTISE, now.batches, shares, settings, pool):
            self._learn(shards)

    def _between(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self.progress.decisions / self.decisions

    def _play(
        self,
        entry: EntryPoint,
        number: int,
        shares: list[float],
        settings: dict[str, float],
        pool: Executor | None,
    ) -> list[Any]:
        """Each shard's `Practice` after its games; or none if they were stopped."""
        now = self.progress
        for shard, (_, practice) in enumerate(self._shards):
            practice.key = scramble(scramble(self.seed, -1), number * SHARDS + shard)
            practice.slot_mask, practice.shares[:] = self._slot_mask, shares
            practice.centre, practice.spread = now.centre, now.spread
            for name, value in settings.items():
                setattr(practice, name, value)
        wanted, calls = now.wanted[:, 0].copy(), [held for held, _ in self._shards]
        waiting = [pool.submit(self._call, entry, held) for held in calls[1:]] if pool else []
        played = [self._call(entry, held) for held in (calls[:1] if pool else calls)]
        played += [each.result() for each in waiting]
        if entry is TRY_OUT or self.stop.is_set() or not all(played):
            now.wanted[:, 0] = wanted
        if not all(played):  # Python says what is wrong; or else it can play these games
            self._use(Interpreted(checked=True))
            return self._play(entry, number, shares, settings, None)
        return [] if self.stop.is_set() else [practice for _, practice in self._shards]

    def _call(self, entry: EntryPoint, held: list[Any]) -> bool:
        try:
            self._backend.invoke(entry, *held)
        except CompiledFailure:
            return False
        except WorkbenchError:
            raise
        except Exception as error:
            what = str(rule_error(error, self.game, 0, 0))
            raise RuleError(
                what.replace("in game 0 of seed 0", "while a bot trained", 1)
            ) from error
        return True

    def _learn(self, shards: list[Any]) -> None:
        now, recipe, optimiser = self.progress, self.recipe, self._backend.fields(self._optimiser)
        decisions = sum(int(each.decisions) for each in shards)
        games = sum(int(each.games) for each in shards)
        rate = self._between(recipe.rate) * min(1.0, now.batches / WARM_UP_BATCHES)
        optimiser.row_count, optimiser.decisions, optimiser.batches = (
            now.used,
            decisions,
            now.batches,
        )
        optimiser.input_rate = rate * recipe.input_rate / math.sqrt(1 + now.input_size)
        optimiser.readout_rate = rate * recipe.readout_rate / math.sqrt(1 + now.readout_size)
        optimiser.dense_rate = rate * recipe.dense_rate
        self._backend.invoke(TAKE_STEP, self._optimiser)
        now.input_size, now.readout_size = (
            float(optimiser.input_size),
            float(optimiser.readout_size),
        )
        now.batches, now.games = now.batches + 1, now.games + games
        now.decisions += decisions
        now.played = 0.98 * now.played + sum(np.array(each.played) for each in shards)
        now.won = 0.98 * now.won + sum(np.array(each.won) for each in shards)
        square = math.fsum(each.gradient.squared_advantages for each in shards) / decisions
        now.advantage_square += (square - now.advantage_square) / min(now.batches, 20)
        if now.batches == 1 and self.game.played_for == "score":
            self._scale_rewards(shards, games * self.game.seats)
        if now.batches < 8 or now.batches % 8 == 0:
            self._admit()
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
        if len(keys := keys[counts >= MEETINGS_FOR_A_ROW][: MOST_ROWS - now.used]):
            new, seed = slice(now.used, now.used + len(keys)), scramble(self.seed, now.batches)
            now.rows[0, new] = noise(seed, len(keys)) * self.recipe.new_row_noise
            now.boosts[new] = self.recipe.new_row_boost
            now.keys = np.concatenate([now.keys, keys])
            self._index()

    def _index(self) -> None:
        slots = slots_for(self.progress.keys)
        self._slots[: len(slots)], self._slot_mask = slots, len(slots) // 2 - 1

    def _take_trials(self, pool: Executor | None) -> None:
        """Each opponent meets the same deals at every point, so that the curve is smooth."""
        now, trials = self.progress, []
        is_last = now.points + 1 == self.curve_points
        names = dict(enumerate(self.scripts, FIRST_SCRIPT)) or {RANDOM: "random"}
        names |= {HALFWAY_SELF: HALFWAY} if is_last else {}
        moves = self.decisions // DECISIONS_A_TRIAL_MOVE[not is_last] // len(names) // SHARDS
        for opponent, name in names.items():
            shares = [float(each == opponent) for each in range(MOST_OPPONENTS)]
            if not (shards := self._play(TRY_OUT, -opponent, shares, {"wanted": moves}, pool)):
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

    def _use(self, backend: Backend) -> None:
        now, share = self.progress, backend.share
        gradients = np.zeros((SHARDS, MOST_ROWS, LANES), np.float32)
        parts, presence = np.zeros((SHARDS, MOST_ROWS), np.int64), np.zeros((SHARDS, MOST_ROWS))
        moments = np.zeros((SHARDS, MOMENT_ROWS, LANES), np.float32)

        def held(record: Record) -> Any:
            is_compiled = isinstance(backend, Compiled)
            return backend.holding(struct_of(type(record)), record) if is_compiled else record

        self._backend, self._shards = backend, []
        for shard in range(SHARDS):
            context, practice = self._seated(backend)
            context.mind.wanted, context.mind.most_wanted = share(now.wanted[shard]), MOST_WANTED
            into = practice.gradient
            into.rows, into.columns = share(gradients[shard]), share(self._columns)
            into.parts, into.presence = share(parts[shard]), share(presence[shard])
            into.moments = share(moments[shard])
            into.suffixes = share(np.zeros((MAX_SEATS + 1, LANES), np.float32))
            into.trace_decay, into.value_weight = self.recipe.trace_decay, self.recipe.value_weight
            both = [held(context), held(practice)]
            self._shards.append((both, backend.fields(both[1])))
        kept = "squares", "updates", "boosts", "samples", "covariances", "inverses"
        optimiser = Optimiser(
            **{name: share(getattr(now, name)) for name in kept},
            **{
                name: getattr(self.recipe, name)
                for name in ("floor", "input_floor", "damping", "back_damping")
            },
            weights=share(now.rows[0]),
            rows_each=MOST_ROWS,
            rows=share(gradients.reshape(-1, LANES)),
            parts=share(parts.ravel()),
            presence=share(presence.ravel()),
            moments=share(moments.reshape(-1, LANES)),
            identity=share(np.eye(LANES, dtype=np.float32)),
            spare=share(np.zeros((SPARE_ROWS, LANES), np.float32)),
        )
        self._optimiser = held(optimiser)

    def _seated(self, backend: Backend) -> tuple[Context, Practice]:
        game, entries = self.game, entry_points(self.game._logic)
        context = new_context(game, [Bot("random", 0)] * game.seats, backend, self.stop)
        context.observe, context.may_stall = backend.function(UNOBSERVED), True
        context.standing = backend.function(entries["standing"])
        prepare_mind(context, game, backend, steps=MOST_STEPS, room=ROOM)
        for seat in context.seats[: game.seats]:
            seat.network.slots, seat.network.sharpness = backend.share(self._slots), self.sharpness
            seat.network.rows = backend.share(self.progress.rows.reshape(-1, LANES))
            advise(seat.network, game, self.advisers, backend)
        practice = Practice(fewest_games=self.recipe.fewest_games)
        for version, opponent in enumerate(practice.opponents[:RANDOM]):
            opponent.kind, opponent.first_row = BotKind.LEARNED, version * MOST_ROWS
        for name, opponent in zip(self.scripts, practice.opponents[FIRST_SCRIPT:], strict=False):
            opponent.kind = BotKind.SCRIPTED
            opponent.script = backend.function(entries[f"bot {name}"])
        return context, practice
