"""How often a bot takes each option, in every position."""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum

import numpy as np

from workbench.bots import compiling, loop
from workbench.bots.backends import CHOOSE, Backend, Compiled, CompiledFailure, Interpreted, held
from workbench.bots.context import Context, Function
from workbench.bots.lineup import Bot
from workbench.bots.orders import NO_LIMIT
from workbench.bots.plans import read_plan
from workbench.bots.seating import new_context
from workbench.engine.definition import has_memory
from workbench.engine.errors import BadInput
from workbench.engine.state.layout import struct_of
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import EntryPoint, entry_points
from workbench.study.solving.graph import Column, Graph, Watch, with_listed_dice
from workbench.study.solving.walk import Indexes, Walk, code_of, load

SAMPLES, FEWEST_SAMPLES, MOST_SAMPLES = 60_000, 8, 4_000
"""In all; and then for one position."""
MOST_SLOW_SAMPLES = 500_000
CALLS, QUARTERS = 100, 4


class Way(IntEnum):
    SAMPLED = 0
    LISTED = 1
    """A script, with every outcome of its dice."""
    WEIGHED = 2
    """A network, which says how likely each move is."""


class Asking(Record):
    positions: Indexes
    first: int
    last: int
    way: Way
    first_sample: int
    samples: int
    training: int
    script: Function


def ask(ctx: Context, walk: Walk, asking: Asking) -> int:
    loop.take_turns(ctx, asking.training)
    for index in range(asking.first, asking.last):
        position = asking.positions[index]
        load(walk, position, ctx.state)
        if asking.way != Way.LISTED or not ask_listed(ctx, walk, asking, position):
            ask_sampled(ctx, walk, asking, position)
    return 0


def note(walk: Walk, position: int, move: Move, weight: float) -> None:
    for option in range(walk.first_option[position], walk.first_option[position + 1]):
        if walk.codes[option] == code_of(move):
            walk.weights[option] += weight


def ask_listed(ctx: Context, walk: Walk, asking: Asking, position: int) -> bool:
    player = ctx.state.player
    walk.dice._is_unlistable = False
    walk.dice._begin()
    for _ in range(MOST_SAMPLES):
        loop.list_moves(ctx)
        ctx.copy(ctx.view, ctx.state)
        if ctx.has_secrets:
            ctx.conceal(ctx.view, ctx.rules, player)
        chosen = asking.script(ctx.view, ctx.rules, ctx.moves, walk.dice, ctx.seats[player].memory)
        note(walk, position, ctx.moves[chosen], walk.dice._odds)
        if not walk.dice._advance():
            if walk.dice._is_unlistable:
                break
            return True
    for option in range(walk.first_option[position], walk.first_option[position + 1]):
        walk.weights[option] = 0.0
    return False


def ask_sampled(ctx: Context, walk: Walk, asking: Asking, position: int) -> None:
    """The weights are left as counts."""
    for sample in range(asking.first_sample, asking.first_sample + asking.samples):
        ctx.key = scramble(position, sample)
        ctx.seats[ctx.state.player].is_fresh = True
        chosen = loop.choose(ctx)
        if asking.way == Way.WEIGHED and len(ctx.moves) > 1:
            total = 0.0
            for index in range(len(ctx.moves)):
                total += ctx.mind.chances[index]
            for index in range(len(ctx.moves)):
                note(walk, position, ctx.moves[index], ctx.mind.chances[index] / total)
        else:
            note(walk, position, ctx.moves[chosen], 1.0)
        has_drawn = ctx.bot_dice._drawn > (1 if asking.way == Way.WEIGHED else 0)
        is_search = ctx.seats[ctx.state.player].budget > 0  # which has dice of its own
        if len(ctx.moves) == 1 or not (has_drawn or is_search):
            return


ASK = EntryPoint(ask, (struct_of(Context), struct_of(Walk), struct_of(Asking)))  # type: ignore[arg-type]


def weigh_options(graph: Graph, bot: Bot, positions: Column, watch: Watch) -> Iterator[float]:
    """Fill in the graph's weights at these positions, in turn for each term of a weighted mean.

    A best reply also exploits the chance in a sample, by an amount that falls with its square root.
    So twice the figure from all of it, less the mean of those from its quarters, leaves that out.
    """
    game, counts = graph.game, graph.option_counts
    script = None if bot.is_heavy else game._logic.extended.bots.get(bot.name)
    plan = read_plan(game, bot.listed, bot.orders)
    is_counting = plan.habit or any(order.limit < NO_LIMIT for order in plan.orders)
    if (script and has_memory(script)) or is_counting:
        raise BadInput(
            f"The bot {bot.name} has a memory or counts its moves, so it cannot be asked about "
            "one position at a time. wb.exploit trains a reply to any bot."
        )
    is_plain = not (bot.without or plan.orders)
    positions = positions[counts[positions] > 1].astype(np.int32)
    samples = int(np.clip(SAMPLES // max(1, len(positions)), FEWEST_SAMPLES, MOST_SAMPLES))
    if bot.is_slow and samples * len(positions) > MOST_SLOW_SAMPLES:
        raise BadInput(
            f"The bot {bot.name} is too slow to be asked about {len(positions):,} positions. Make "
            "it one of the game's scripts, or use wb.exploit."
        )
    way = Way.WEIGHED if bot.effort and not bot.budget else Way.SAMPLED
    asking = Asking(way=Way.LISTED if script and is_plain else way)
    weights = graph["weights"][: graph.first_option[-1]]
    sizes = counts[counts > 0]

    def fill(first: int, samples: int) -> None:
        asking.first_sample, asking.samples, weights[:] = first, samples, 0
        if not (bot.name == "random" and is_plain):
            _ask_somehow(graph, [bot] * game.seats, asking, positions, watch)

    def make_shares() -> None:
        totals = np.repeat(np.add.reduceat(weights, np.cumsum(sizes) - sizes), sizes)
        weights[totals == 0] = 1
        weights[:] /= np.where(totals == 0, np.repeat(sizes, sizes), totals)

    trainings, quarter = len(bot.learned.trainings) if bot.learned else 1, samples // QUARTERS
    for asking.training in range(trainings):
        fill(0, quarter if asking.way == Way.SAMPLED else samples)
        # A bot that always made the same move in a first few samples is taken to use no chance.
        is_sampled = asking.way == Way.SAMPLED and np.count_nonzero(weights) > len(positions)
        if is_sampled:
            whole = np.zeros_like(weights)
            for number in range(QUARTERS):
                if number:
                    fill(number * quarter, quarter)
                whole += weights
                make_shares()
                yield -1 / QUARTERS / trainings
            weights[:] = whole
        make_shares()
        yield (1 + is_sampled) / trainings


def _ask_somehow(
    graph: Graph, bots: list[Bot], asking: Asking, positions: Column, watch: Watch
) -> None:
    if graph.is_compiled and not (bots[0].is_own or compiling.obstacle(graph.game, bots, CHOOSE)):
        with suppress(CompiledFailure):
            _ask(graph, bots, asking, positions, Compiled(), watch)
            return
    graph["weights"][:] = 0
    _ask(graph, bots, asking, positions, Interpreted(checked=True), watch)


def _ask(
    graph: Graph,
    bots: list[Bot],
    asking: Asking,
    positions: Column,
    backend: Backend,
    watch: Watch,
) -> None:
    asking.positions = backend.share(np.append(positions, np.int32(0)))
    if asking.way == Way.LISTED:
        entry = entry_points(graph.game._logic)[f"bot {bots[0].name}"]
        asking.script = backend.function(with_listed_dice(entry))
    context = new_context(graph.game, bots, backend, None)
    arguments = held(backend, context), graph.walk_for(backend), held(backend, asking)
    now, size = backend.fields(arguments[-1]), len(positions) // CALLS + 1
    for first in range(0, len(positions), size):
        now.first, now.last = first, min(first + size, len(positions))
        graph.invoke(backend, ASK, *arguments)
        watch(graph.positions, f"asking the bot: {first / len(positions):.0%}")
