"""Games in which a watcher is shown each choice, to count it or to put another in its place."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.arena import Arena
from workbench.bots.backends import Backend, Compiled, Stop
from workbench.bots.context import GAMES_PER_CALL, Context
from workbench.bots.lineup import Bots
from workbench.bots.network.records import Numbers
from workbench.engine.game import Game
from workbench.engine.state.layout import Int, Int64, struct_of
from workbench.engine.state.moves import Move
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import EntryPoint

PERIODS = 8
LEGAL, PLAYED = range(2)
MET, MOVER, WAS_LEGAL, WAS_CHOSEN, OPENING_NOTES = range(5)
ANY = -1
MOST_NOTES = 1 << 19


class Watcher(Record):
    notes: Numbers
    """`each` numbers for each game from `first` on."""
    each: int
    first: Int64
    period: int = 1
    """How much of a game's length is counted together."""
    seat: int = ANY
    kind: int = ANY
    """The opening is that seat's first choice among moves of that kind."""
    forced: Move


def count_moves(ctx: Context, watcher: Watcher, position: int) -> int:
    """By kind, the times that it is `LEGAL` and `PLAYED`: for each seat, and then each period."""
    s, notes, width = ctx.state, watcher.notes, 2 * ctx.kind_count
    row = (ctx.index - watcher.first) * watcher.each
    by_seat = row + s.player * width
    by_time = row + (ctx.seat_count + max(0, min(s.length // watcher.period, PERIODS - 1))) * width
    offered = 0
    for move in ctx.moves:
        if offered >> move.kind & 1 == 0:
            offered |= 1 << move.kind
            notes[by_seat + 2 * move.kind + LEGAL] += 1
            notes[by_time + 2 * move.kind + LEGAL] += 1
    notes[by_seat + 2 * ctx.moves[position].kind + PLAYED] += 1
    notes[by_time + 2 * ctx.moves[position].kind + PLAYED] += 1
    return position


def is_opening(watcher: Watcher, player: int, moves: list[Move]) -> bool:
    if len(moves) < 2 or (watcher.seat != ANY and watcher.seat != player):
        return False
    return watcher.kind == ANY or any(move.kind == watcher.kind for move in moves)


def force_opening(ctx: Context, watcher: Watcher, position: int) -> int:
    notes, row = watcher.notes, (ctx.index - watcher.first) * watcher.each
    if notes[row + MET] or not is_opening(watcher, ctx.state.player, ctx.moves):
        return position
    notes[row + MET], notes[row + MOVER] = 1, ctx.state.player
    for index in range(len(ctx.moves)):
        if ctx.moves[index] == watcher.forced:
            notes[row + WAS_LEGAL], notes[row + WAS_CHOSEN] = 1, 1 if index == position else 0
            return index
    return position


_ARGUMENTS = struct_of(Context), struct_of(Watcher), Int(64)
COUNT = EntryPoint(count_moves, _ARGUMENTS)  # type: ignore[arg-type]
FORCE = EntryPoint(force_opening, _ARGUMENTS)  # type: ignore[arg-type]
Watched = tuple[NDArray[Any], NDArray[np.int32]]
"""The games' outcomes, and a row of notes for each."""


class _WatchedArena(Arena):
    watch: tuple[EntryPoint, Watcher, NDArray[np.int64]] | None = None

    def _use(self, backend: Backend) -> None:
        super()._use(backend)
        self.attach()

    def attach(self) -> None:
        if self.watch is None:
            return
        (entry, watcher, notes), backend, context = self.watch, self._backend, self.context
        held = Watcher(**vars(watcher) | {"notes": backend.share(notes)})
        if isinstance(backend, Compiled):
            held = backend.holding(struct_of(Watcher), held)
        context.is_watched, context.watch, context.watcher = True, backend.function(entry), held

    def watched(self, entry: EntryPoint, watcher: Watcher, first: int, count: int) -> Watched:
        notes, had_fallen_back = np.zeros(count * watcher.each, np.int64), self.fell_back
        self.watch = entry, Watcher(**vars(watcher) | {"first": first}), notes
        self.attach()
        outcomes = self.outcomes(first, count)[0]
        if self.fell_back != had_fallen_back:  # one game was then noted twice
            return self.watched(entry, watcher, first, count)
        return outcomes, notes.reshape(count, -1)[: len(outcomes)].astype(np.int32)


def watch_games(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    count: int,
    watcher: Watcher,
    is_opening: bool,
    stop: Stop | None,
) -> Watched:
    """The watcher forces the opening, or else counts the moves."""
    each = OPENING_NOTES if is_opening else 2 * len(game.kinds) * (game.seats + PERIODS)
    watcher = Watcher(**vars(watcher) | {"each": each})
    arena, size = (
        _WatchedArena(game, bots, seed, stop=stop),
        min(GAMES_PER_CALL, MOST_NOTES // each),
    )
    parts = [
        arena.watched(FORCE if is_opening else COUNT, watcher, at, min(size, first + count - at))
        for at in range(first, first + count, size)
    ]
    outcomes, notes = map(np.concatenate, zip(*parts, strict=True))
    return outcomes, notes
