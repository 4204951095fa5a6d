"""Seating a rival beside a context, and playing duels with it."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bots import compiling, own
from workbench.bots.backends import Backend, Compiled, CompiledFailure, Interpreted, Stop, held
from workbench.bots.context import HISTORY, BotKind, Context
from workbench.bots.lineup import Bot, read_bot
from workbench.bots.orders import LONGEST_ROUTINE
from workbench.bots.plans import Habit
from workbench.bots.replies.duel import (
    END_NUMBERS,
    NOTE_NUMBERS,
    ROUTINE_NUMBERS,
    Duel,
    play_duels,
)
from workbench.bots.seating import entries_needed, new_context, orders_for
from workbench.engine.blame import failure
from workbench.engine.errors import WorkbenchError
from workbench.engine.game import Game
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import MOVES, struct_of
from workbench.engine.variants.entries import EntryPoint, entry_points

DUELS = EntryPoint(play_duels, (struct_of(Context), struct_of(Context), struct_of(Duel)))  # type: ignore[arg-type]
NOTE = np.dtype([(name, "i8") for name in ("game", "seat", "offered", "kind", "a", "b", "c")])
END = np.dtype([(name, "i8") for name in ("ending", "moves", "has_winner")])
_SCRIPT = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 6)
"""As Numba calls one: where its answer goes, where an error would, and then its arguments."""


class Duels(NamedTuple):
    worths: NDArray[np.float64]
    """By routine, and then by game."""
    ends: NDArray[np.void]
    notes: NDArray[np.void]


def draw_share(game: Game) -> float:
    """What a game with no winner counts for."""
    return 0.0 if game.seats == 1 or game.outcome == "won-lost" else 1 / game.seats


def entries_of(game: Game, bots: Sequence[Bot]) -> list[EntryPoint]:
    return [*entries_needed(game, bots).values(), entry_points(game._logic)["standing"]]


class Side:
    """One bot in every seat of a held context. With `beside`, it shares that context's game."""

    def __init__(
        self,
        game: Game,
        bot: Bot,
        backend: Backend,
        stop: Stop | None,
        beside: Context | None = None,
    ) -> None:
        self._game, self._bot, self._backend = game, bot, backend
        is_called_back = bot.is_own and isinstance(backend, Compiled)
        seated = bot._replace(name="random") if is_called_back else bot
        self.context = context = new_context(game, [seated] * game.seats, backend, stop)
        if beside is not None:
            context.state, context.history = beside.state, beside.history
        if is_called_back:
            self._twin = new_context(game, [bot] * game.seats, Interpreted(), stop)
            self._callback = _SCRIPT(self._ask_python)
            for seat in context.seats[: game.seats]:
                seat.kind = BotKind.SCRIPTED
                seat.script = ctypes.cast(self._callback, ctypes.c_void_p).value  # type: ignore[assignment]

    def hold(self) -> Any:
        self._held = held(self._backend, self.context)
        return self._held

    def _ask_python(self, answer: Any, *_: object) -> int:
        """So that only the user's function is interpreted, and not the game or the network."""
        backend, ours, twin, game = self._backend, self.context, self._twin, self._game
        try:
            state, now = struct_of(game._logic.state), backend.fields(self._held)
            twin.key, twin.state = int(now.key), (view := backend.read(state, ours.view))
            if isinstance(own.function_named(self._bot.name), own.Recalling):
                twin.state = backend.read(state, ours.state)
                twin.history = backend.read(HISTORY, ours.history)
            moves, dice = backend.read(MOVES, ours.moves), Dice(_key=int(now.bot_dice._key))
            answer[0] = twin.seats[0].script(view, game.rules, moves, dice, None)
        except BaseException:  # noqa: BLE001 - the games are played again in Python, which raises it
            return 1
        return 0


def duels(
    game: Game,
    bot: str,
    rival: str,
    seed: int,
    games: range,
    patience: int,
    habits: Sequence[Habit],
    is_noted: bool,
    stop: Stop | None,
) -> Duels:
    """Both bots must have their weights. A game is given up after `patience` moves."""
    bots = read_bot(game, bot), read_bot(game, rival)
    routines = np.zeros((len(habits) + 1, ROUTINE_NUMBERS), np.int64)
    for row, (moves, most, when_losing) in zip(routines, habits, strict=False):
        parts = [part for move in moves for part in move] + [0] * 4 * (LONGEST_ROUTINE - len(moves))
        row[:] = len(moves), most, when_losing, *parts

    def play(backend: Backend) -> Duels:
        ours = Side(game, bots[0], backend, stop)
        theirs, context = Side(game, bots[1], backend, stop, ours.context), ours.context
        worths, ends = np.zeros((max(1, len(habits)), len(games))), np.zeros(len(games), END)
        pages = np.zeros(1 + NOTE_NUMBERS * patience * len(games) * is_noted, np.int64)
        context.diary, context.keeps_diary = backend.share(pages), is_noted
        context.max_moves = patience
        context.standing = backend.function(entry_points(game._logic)["standing"])
        for seat in context.seats[: game.seats * bool(habits)]:
            seat.has_orders, seat.orders = True, orders_for(game, bots[0], backend)
        if not bots[0].budget:  # a search keeps the game's own idea of a draw
            context.draw_value = draw_share(game)
        duel = Duel(seed=seed, first=games.start, count=len(games), routine_count=len(habits))
        duel.routines, duel.worths = backend.share(routines.ravel()), backend.share(worths.ravel())
        duel.ends = backend.share(ends.view(np.int64).reshape(END_NUMBERS * len(games)))
        backend.invoke(DUELS, ours.hold(), theirs.hold(), held(backend, duel))
        if bots[0].budget and game.played_for == "win":
            worths[:, ends["has_winner"] == 0] = draw_share(game)
        return Duels(worths, ends, pages[1 : 1 + pages[0]].copy().view(NOTE))

    if reason := compiling.obstacles_to([*entries_of(game, bots), DUELS]):
        compiling.warn_once(game, reason)
    try:
        try:
            return play(Interpreted(checked=True) if reason else Compiled())
        except CompiledFailure:
            return play(Interpreted(checked=True))
    except WorkbenchError:
        raise
    except Exception as error:
        raise failure(error, game, "while a reply was tried") from error
