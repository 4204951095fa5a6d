"""The memory and the calls with which a training plays its games and moves its weights."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from workbench.bots import compiling
from workbench.bots.backends import (
    DISAGREEMENT,
    Backend,
    Compiled,
    CompiledFailure,
    Interpreted,
    Stop,
    held,
)
from workbench.bots.context import BotKind, Context
from workbench.bots.learning.optimiser import (
    SHARDS,
    SPARE_ROWS,
    Optimiser,
    Trace,
    take_step,
)
from workbench.bots.learning.practice import (
    MOST_OPPONENTS,
    Practice,
    practise,
    try_out,
    unobserved,
)
from workbench.bots.learning.progress import (
    FIRST_SCRIPT,
    MOST_WANTED,
    RANDOM,
    Progress,
)
from workbench.bots.lineup import Bot
from workbench.bots.minds import advise, prepare_mind
from workbench.bots.network.records import DENSE, SEAT_BIAS, new_vectors
from workbench.bots.network.trials import Trial
from workbench.bots.network.weights import MOST_ROWS, slots_for
from workbench.bots.seating import SHARED, entries_needed, new_context
from workbench.engine.blame import failure
from workbench.engine.errors import WorkbenchError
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
FEWEST_GAMES = 4


def judging(game: Game) -> dict[str, EntryPoint]:
    """The game's functions that a learner calls, and a script does not."""
    names = ["standing", *["features"] * bool(game._definition.features)]
    return {name: entry_points(game._logic)[name] for name in names}


def entries_for(game: Game) -> list[EntryPoint]:
    """All the functions that a training calls."""
    scripts = [Bot(name, 0) for name in game.scripts]
    own = [*entries_needed(game, scripts).values(), *judging(game).values()]
    return [*own, UNOBSERVED, SHARED["think learned"], PRACTISE, TRY_OUT, TAKE_STEP]


def only(opponent: int) -> list[float]:
    """The league's shares when one opponent has all the games."""
    return [float(each == opponent) for each in range(MOST_OPPONENTS)]


class Shards:
    """The parts of a batch, each with a context and a gradient of its own."""

    def __init__(
        self,
        game: Game,
        advisers: Sequence[str],
        progress: Progress,
        seed: int,
        stop: Stop,
        *,
        compiled: bool,
    ) -> None:
        self.game, self.advisers, self.progress = game, advisers, progress
        self.seed, self.stop = seed, stop
        self.scripts = game.scripts[: MOST_OPPONENTS - FIRST_SCRIPT]
        # Without secrets there is less reason to mix moves.
        self.sharpness = 1.0 if game.has_secrets else 2.0
        self.objective: dict[str, float] = {}
        """The settings of each shard's `Gradient`."""
        self._slots = np.zeros(8 * MOST_ROWS, np.int64)
        self._columns = new_vectors(LANES)
        self.index()
        self._use(Compiled() if compiled else Interpreted(checked=True))

    def play(
        self,
        entry: EntryPoint,
        number: int,
        shares: list[float],
        wanted: int,
        pool: Executor | None,
    ) -> list[Any]:
        """Each shard's `Practice` after its games; or none if they were stopped."""
        now = self.progress
        self._columns[:] = now.rows[0, DENSE:SEAT_BIAS].T
        for shard, (_, practice) in enumerate(self._parts):
            practice.key = scramble(scramble(self.seed, -1), number * SHARDS + shard)
            practice.slot_mask, practice.shares[:] = self._slot_mask, shares
            practice.centre, practice.spread = now.centre, now.spread
            practice.wanted = wanted
            for name, value in self.objective.items():
                setattr(practice.gradient, name, value)
        gathering: Any = now.wanted[:, 0], now.new_kinds, now.moments
        before, calls = [each.copy() for each in gathering], [each[0] for each in self._parts]
        waiting = (
            [pool.submit(self._call, entry, arguments) for arguments in calls[1:]] if pool else []
        )
        played = [self._call(entry, arguments) for arguments in (calls[:1] if pool else calls)]
        played += [each.result() for each in waiting]
        if entry is TRY_OUT or self.stop.is_set() or not all(played):
            for each, earlier in zip(gathering, before, strict=True):
                each[:] = earlier
        if not all(played):  # Python says what is wrong; or else it can play these games
            self._use(Interpreted(checked=True))
            again = self.play(entry, number, shares, wanted, None)
            compiling.warn_once(self.game, DISAGREEMENT)
            return again
        return [] if self.stop.is_set() else [practice for _, practice in self._parts]

    def try_out(
        self, opponent: int, number: int, moves: int, pool: Executor | None
    ) -> Trial | None:
        """Measure the learner against one of its league, unless it is stopped."""
        if not (shards := self.play(TRY_OUT, number, only(opponent), moves, pool)):
            return None
        games = sum(int(each.games) for each in shards)
        reward, par, square = (
            math.fsum(getattr(each, part) for each in shards) / games
            for part in ("rewards", "pars", "squared_rewards")
        )
        variance = max(0.0, square - (reward - par) ** 2) * games / (games - 1)
        return Trial(self.progress.decisions, "", games, reward, par, variance)

    def _call(self, entry: EntryPoint, arguments: list[Any]) -> bool:
        try:
            self._backend.invoke(entry, *arguments)
        except CompiledFailure:
            return False
        except WorkbenchError:
            raise
        except Exception as error:
            raise failure(error, self.game, "while a bot trained") from error
        return True

    def step(self, decisions: int, rate: float) -> None:
        """Apply the gradients. The readouts share their rate among as many as moved last time."""
        now, optimiser = self.progress, self._backend.fields(self._optimiser)
        optimiser.row_count, optimiser.batches = now.used, now.batches
        optimiser.decisions, optimiser.rate = decisions, rate
        optimiser.input_square = now.input_square
        for trace, (_, practice) in zip(optimiser.traces, self._parts, strict=True):
            trace.step_count = practice.last_steps
        optimiser.readout_rate = rate / math.sqrt(1 + now.readout_size)
        self._backend.invoke(TAKE_STEP, self._optimiser)
        now.input_square = float(optimiser.input_square)
        now.input_size = float(optimiser.input_size)
        now.readout_size = float(optimiser.readout_size)

    @property
    def is_compiled(self) -> bool:
        return isinstance(self._backend, Compiled)

    def index(self) -> None:
        slots = slots_for(self.progress.keys)
        self._slots[: len(slots)], self._slot_mask = slots, len(slots) // 2 - 1

    def _use(self, backend: Backend) -> None:
        now, share = self.progress, backend.share
        gradients = new_vectors(SHARDS, MOST_ROWS)
        parts, presence = np.zeros((SHARDS, MOST_ROWS), np.int64), np.zeros((SHARDS, MOST_ROWS))

        self._backend, self._parts, traces = backend, [], []
        for shard in range(SHARDS):
            context, practice = self._seated(backend)
            context.mind.wanted, context.mind.most_wanted = share(now.wanted[shard]), MOST_WANTED
            context.mind.new_kinds = share(now.new_kinds[shard])
            traces.append(Trace(steps=context.mind.steps, changes=context.mind.changes))
            into = practice.gradient
            into.rows, into.columns = share(gradients[shard]), share(self._columns)
            into.parts, into.presence = share(parts[shard]), share(presence[shard])
            into.moments = share(now.moments[shard])
            into.suffixes = share(new_vectors(MAX_SEATS + 1))
            both = [held(backend, context), held(backend, practice)]
            self._parts.append((both, backend.fields(both[1])))
        kept = "squares", "updates", "boosts", "samples", "covariances", "inverses"
        optimiser = Optimiser(
            **{name: share(getattr(now, name)) for name in kept},
            weights=share(now.rows[0]),
            traces=traces,
            rows_each=MOST_ROWS,
            rows=share(gradients.reshape(-1, LANES)),
            parts=share(parts.ravel()),
            presence=share(presence.ravel()),
            moments=share(now.moments.reshape(-1, LANES)),
            identity=share(np.eye(LANES, dtype=np.float32)),
            spare=share(new_vectors(SPARE_ROWS)),
        )
        self._optimiser = held(backend, optimiser)

    def _seated(self, backend: Backend) -> tuple[Context, Practice]:
        game, entries = self.game, entry_points(self.game._logic)
        context = new_context(game, [Bot("random", 0)] * game.seats, backend, self.stop)
        context.observe, context.may_stall = backend.function(UNOBSERVED), True
        for name, entry in judging(game).items():
            setattr(context, name, backend.function(entry))
        for seat in context.seats[: game.seats]:
            seat.network.slots, seat.network.sharpness = backend.share(self._slots), self.sharpness
            seat.network.rows = backend.share(self.progress.rows.reshape(-1, LANES))
            seat.think = backend.function(SHARED["think learned"])
            advise(seat.network, game, self.advisers, backend)
        prepare_mind(context, game, backend, steps=MOST_STEPS, room=ROOM)
        practice = Practice(fewest_games=FEWEST_GAMES)
        for version, opponent in enumerate(practice.opponents[:RANDOM]):
            opponent.kind, opponent.first_row = BotKind.THINKING, version * MOST_ROWS
        for name, opponent in zip(self.scripts, practice.opponents[FIRST_SCRIPT:], strict=False):
            opponent.kind = BotKind.SCRIPTED
            opponent.script = backend.function(entries[f"bot {name}"])
        return context, practice
