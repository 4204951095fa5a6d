"""What happened at every move of some games between bots: the raw material of an audit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots import compiling, loop, policy
from workbench.bots.arena import Arena
from workbench.bots.backends import (
    Backend,
    Compiled,
    CompiledFailure,
    Interpreted,
    Stop,
)
from workbench.bots.context import HISTORY, Context
from workbench.bots.lineup import Bot, Bots, read_bot
from workbench.bots.reward import win_value
from workbench.bots.seating import entries_needed, new_context
from workbench.engine.blame import blaming
from workbench.engine.definition import MOST_MOVES
from workbench.engine.game import Game
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.dice import game_key
from workbench.engine.state.layout import Array, Int64, Pointer, array, struct_of
from workbench.engine.state.moves import Move
from workbench.engine.state.packing import pack
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import EntryPoint, entry_points

STANDING_STREAM = 1 << 20


class Step(Record):
    """What is noted before each move of a trace."""

    seat: int
    legal: int
    offered: Int64
    kind: int
    length: int
    judged: bool
    standing: list[float] = array(MAX_SEATS)


STEPS = Array(struct_of(Step), MOST_MOVES)


class Retracing(Record):
    steps: Annotated[list[Step], Pointer(STEPS)]
    points: int
    playouts: int


@dataclass(frozen=True)
class Trace:
    """One game. The first five arrays have an item for each move."""

    index: int
    seat: NDArray[np.int32]
    legal: NDArray[np.int32]
    """How many moves were legal."""
    offered: NDArray[np.int64]
    """A bit for each of `game.kinds` that was legal."""
    kind: NDArray[np.int32]
    lengths: NDArray[np.int32]
    judged_at: NDArray[np.intp]
    """The moves before which the position was judged."""
    standing: NDArray[np.float64]
    """For each of those, each seat's expected result from 0 to 1, with every secret known."""
    is_by_network: bool
    """If so, `standing` has only what the mover's network expects, on a scale of its own."""
    winners: NDArray[np.bool_]
    ending: int
    """A position in `game.endings`, or -1 for a game that was cut short."""
    length: int
    signature: int
    metrics: dict[str, float]


def trace_games(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    count: int,
    *,
    playouts: int = 0,
    points: int = 40,
    max_moves: int = MOST_MOVES,
    stop: Stop | None = None,
) -> list[Trace]:
    """The games that an `Arena` plays. Safe on many threads at once.

    Up to `points` evenly spaced positions of each are judged: by the mean of `playouts` games that
    the search's playout bot finishes, or with 0 by the game's `standing` (NaN if it has none).
    Where a trained bot plays, its network judges every decision instead.
    A game is cut short at `max_moves`, or at its own.
    """
    arena = Arena(game, bots, seed, stop=stop)
    arena.context.may_stall = True
    arena.context.max_moves = min(max_moves, arena.context.max_moves)
    network = next((bot.learned for bot in arena.bots if bot.learned), None)
    judges = [Bot("learned", 0, effort=1, learned=network) if network else read_bot(game, "search")]
    entry, standing = APPRAISE if network else RETRACE, entry_points(game._logic)["standing"]
    needed = [*entries_needed(game, judges).values(), standing, entry]

    def retracer(backend: Backend) -> Callable[[int], NDArray[Any]]:
        context = new_context(game, judges * game.seats, backend, None)
        context.standing = backend.function(standing)

        def steps_of(index: int) -> NDArray[Any]:
            context.key, context.index = game_key(seed, index), index
            how = Retracing(points=points, playouts=playouts)
            return _steps(backend, entry, context, arena.last_moves(), how)

        return steps_of

    steps_of = retracer(Interpreted() if compiling.obstacles_to(needed) else Compiled())
    traces = []
    for index in range(first, first + count):
        for outcome, metrics in zip(*arena.outcomes(index, 1), strict=True):
            with blaming(game, seed, index):
                try:
                    steps = steps_of(index)
                except CompiledFailure:  # Python either plays on, or raises the real error
                    steps = retracer(Interpreted())(index)
            traces.append(_trace(game, index, steps, outcome, metrics, bool(network)))
        if stop and stop.is_set():
            break
    return traces


def _steps(
    backend: Backend, entry: EntryPoint, context: Context, history: list[Move], how: Retracing
) -> NDArray[Any]:
    steps = np.zeros(len(history), STEPS.item.dtype)
    if isinstance(backend, Interpreted):
        context.history, how.steps = history, [Step() for _ in history]
        backend.invoke(entry, context, how)
        steps[:] = [pack(struct_of(Step), step)[0] for step in how.steps]
        return steps
    moves = np.zeros(1, HISTORY.dtype)
    moves["count"], moves["items"][0, : len(history)] = len(history), [*map(tuple, history)]
    vars(context)["history"], vars(how)["steps"] = moves.ctypes.data, steps.ctypes.data
    packed = pack(struct_of(Context), context), pack(struct_of(Retracing), how)
    backend.invoke(entry, *(each.ctypes.data for each in packed))
    return steps


def _trace(
    game: Game, index: int, steps: NDArray[Any], outcome: Any, metrics: Any, is_by_network: bool
) -> Trace:
    standing = steps["standing"][steps["judged"], : game.seats]
    return Trace(
        index=index,
        seat=steps["seat"].copy(),
        legal=steps["legal"].copy(),
        offered=steps["offered"].copy(),
        kind=steps["kind"].copy(),
        lengths=steps["length"].copy(),
        judged_at=np.flatnonzero(steps["judged"]),
        standing=standing if is_by_network else np.where(standing < 0, np.nan, standing),
        is_by_network=is_by_network,
        winners=outcome["winners"][: game.seats].copy(),
        ending=int(outcome["ending"]),
        length=int(outcome["length"]),
        signature=int(outcome["signature"]),
        metrics={name: float(metrics[name]) for name in game.metrics},
    )


def retrace(ctx: Context, how: Retracing) -> int:
    total = begin_again(ctx)
    for made in range(total):
        step = note_step(ctx, how, made)
        step.judged = made * how.points % total < how.points
        if step.judged:
            judge(ctx, step, how.playouts, scramble(ctx.key, STANDING_STREAM))
        ctx.apply(ctx.state, ctx.rules, ctx.history[made], ctx.dice)
    return 0


def appraise(ctx: Context, how: Retracing) -> int:
    loop.take_turns(ctx, ctx.index)
    ctx.bot_dice._restart(scramble(ctx.key, STANDING_STREAM))
    for seat in range(ctx.seat_count):
        policy.start_afresh(ctx, seat)
    for made in range(begin_again(ctx)):
        step = note_step(ctx, how, made)
        step.judged = step.legal > 1
        if step.judged:
            ctx.copy(ctx.view, ctx.state)
            if ctx.has_secrets:
                ctx.conceal(ctx.view, ctx.rules, step.seat)
            mover = ctx.seats[step.seat]
            weighed = policy.weigh_moves(ctx, mover, step.seat, ctx.view, ctx.moves, ctx.bot_dice)
            step.standing[step.seat] = policy.value_of(ctx, mover, ctx.state, weighed)
        ctx.apply(ctx.state, ctx.rules, ctx.history[made], ctx.dice)
    return 0


def begin_again(ctx: Context) -> int:
    ctx.retraced = len(ctx.history)
    loop.begin(ctx, ctx.key)
    return ctx.retraced


def note_step(ctx: Context, how: Retracing, made: int) -> Step:
    s, step = ctx.state, how.steps[made]
    ctx.legal_moves(s, ctx.rules, ctx.moves)
    step.seat, step.length = s.player, s.length
    step.legal, step.kind = len(ctx.moves), ctx.history[made].kind
    for legal in ctx.moves:
        step.offered |= 1 << legal.kind
    return step


def judge(ctx: Context, step: Step, playouts: int, key: int) -> None:
    mcts = ctx.search
    if playouts == 0:
        for seat in range(ctx.seat_count):
            step.standing[seat] = ctx.standing(ctx.state, ctx.rules, seat)
    for playout in range(playouts):
        # Every position meets the same luck, so that noise is not taken for a change of lead.
        mcts.playout.chance._restart(scramble(key, 2 * playout))
        mcts.playout.choices._restart(scramble(key, 2 * playout + 1))
        ctx.copy(mcts.world, ctx.state)
        ctx.playout(mcts.world, ctx.rules, mcts.moves, mcts.playout)
        for seat in range(ctx.seat_count):
            step.standing[seat] += win_value(ctx, mcts.world, seat) / playouts


_ARGUMENTS = struct_of(Context), struct_of(Retracing)
RETRACE = EntryPoint(retrace, _ARGUMENTS)  # type: ignore[arg-type]
APPRAISE = EntryPoint(appraise, _ARGUMENTS)  # type: ignore[arg-type]
