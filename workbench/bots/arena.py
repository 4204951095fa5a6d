"""Playing numbered games between bots. Game i depends only on the variant, bots, seed and i."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots import compiling, recheck
from workbench.bots.adviser import Adviser
from workbench.bots.backends import (
    DISAGREEMENT,
    PLAY,
    Backend,
    Compiled,
    CompiledFailure,
    Interpreted,
    Stop,
)
from workbench.bots.context import GAMES_PER_CALL, HISTORY, BotKind, Request
from workbench.bots.learning.training import with_weights
from workbench.bots.lineup import Bots, seated_bots
from workbench.bots.recheck import NO_REPEAT, Played
from workbench.bots.seating import new_context
from workbench.engine import frames
from workbench.engine.blame import blaming, rule_error
from workbench.engine.errors import BadInput, Misplay, RuleError, WorkbenchError, whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match, StartPosition
from workbench.engine.state.dice import game_key
from workbench.engine.state.layout import struct_of
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.narration import listening
from workbench.engine.state.primitives import marks
from workbench.engine.variants.entries import ILLEGAL_CHOICE
from workbench.engine.variants.logic import MOST_KINDS

FEWEST_PER_CALL, METRIC_BYTES = 256, 1 << 20


@dataclass(frozen=True)
class Batch:
    """The outcomes of games `first` to `first + count - 1`."""

    first: int
    count: int
    winners: NDArray[np.bool_]
    scores: NDArray[np.float64]
    """A column for each seat; none in a game that has no score."""
    ending: NDArray[np.int32]
    length: NDArray[np.int32]
    moves: NDArray[np.int32]
    signature: NDArray[np.uint64]
    metrics: dict[str, NDArray[np.float64]]
    tallies: dict[str, NDArray[np.int64]]
    """A row for each training of the bots."""
    used: frozenset[str] = frozenset()
    """The kinds of move that were made, and the replaced rules that ran."""
    simulations: int = 0


def start_position(game: Game, start: Match | None, seen_by: int | None) -> StartPosition | None:
    if start is None:
        if seen_by is not None:
            raise BadInput("seen_by needs a position to see: pass start=match as well.")
        return None
    if not isinstance(start, Match):
        raise BadInput(f"start must be a Match, not {type(start).__name__}.")
    if start.over:
        raise BadInput("That match is over. Play on from an earlier position: match.at(step).")
    if start.game.base_name != game.base_name:
        raise BadInput(f"That is a match of {start.game.title}, not of {game.title}.")
    if start.game.seats != game.seats:
        raise BadInput(f"A match for {start.game.seats} cannot go on as a game for {game.seats}.")
    seat = None if seen_by is None else whole_number("seen_by", seen_by, 0, game.seats - 1)
    return StartPosition(start.copy(), seat)


def _by_training(counts: NDArray[Any], first: int, trainings: int) -> NDArray[np.int64]:
    own = (counts[(each - first) % trainings :: trainings] for each in range(trainings))
    return np.stack([each.sum(axis=0, dtype=np.int64) for each in own])


class Arena:
    """Some bots seated at one variant, ready to play any game of one seed. Use one on each thread.

    With `dice_of`, every game has that game's deal and dice, and only the bots' chance varies.
    """

    fell_back = False
    """Whether machine code gave up on a game that Python can play, so that Python took over."""

    def __init__(
        self,
        game: Game,
        bots: Bots,
        seed: int,
        start: Match | None = None,
        seen_by: int | None = None,
        *,
        compiled: bool = True,
        stop: Stop | None = None,
        dice_of: int | None = None,
        dice_by_move: bool = False,
    ) -> None:
        bots = with_weights(game, bots, stop)
        self.game, self.bots, self.seed = game, seated_bots(game, bots), whole_number("seed", seed)
        self._start, self._stop = start_position(game, start, seen_by), stop or Stop()
        compiled = compiled and compiling.prepare(game, bots)
        # A plain Python bot needs the interpreted loop, which then asks a compiled search.
        is_mixed = any(bot.is_own for bot in self.bots)
        self._use(Compiled() if compiled and not is_mixed else Interpreted(game._has_users_code))
        for seat, bot in zip(self.context.seats, self.bots, strict=False):
            if bot.is_heavy and compiled and is_mixed:
                seat.kind = BotKind.SCRIPTED
                seat.script = Adviser(game, bot, Compiled(), stop).as_script(self.context)
        if dice_of is not None:
            self.context.dice_key, self.context.dice_by_move = game_key(seed, dice_of), dice_by_move

    def _use(self, backend: Backend) -> None:
        game, self._backend = self.game, backend
        self._metrics = game._definition.metrics()
        with blaming(game, self.seed, 0):
            self.context = new_context(game, self.bots, backend, self._stop)
            if self._start is None:
                return
            before, seen_by = self._start
            position, _ = frames.changed_state(game, before._state, lambda _: None)
            self.context.from_position = True
            self.context.position = backend.holding(struct_of(game._logic.state), position)
            if seen_by is None:
                for frame in before._frames[1:]:
                    seen = frame.state, before.game.rules, frame.move
                    frames.run(before.game, "observe", *seen, self._metrics)
            elif game.has_secrets:
                self.context.seen_by = seen_by

    def play(self, first: int, count: int) -> Batch:
        """Play some games, and check a sample. After `stop`, it has only those that finished."""
        game, ran = self.game, bytearray(1 + len(self.game._logic.replaced_rules))
        # Metrics so far would tell a seat what it cannot know, so a view's games have none.
        measured = self.context.seen_by < 0
        widths = {"winners": game.seats, "scores": game.seats if game.best_score else 0}
        names = (*widths, "ending", "length", "moves", "kinds", "signature")
        columns: dict[str, list[NDArray[Any]]] = {name: [] for name in names}
        figures: dict[str, list[NDArray[Any]]] = {name: [] for name in game.metrics}
        tallies: dict[str, Any] = dict.fromkeys(game.tallies, 0)
        trainings = math.lcm(*(bot.trainings for bot in self.bots))
        token, index = marks.set(ran), first
        try:
            for played, metrics in self._checked_outcomes(first, first + count):
                for name, parts in columns.items():  # now, while the wide rows are in the cache
                    parts.append(played[name][..., : widths.get(name)].copy())
                for name, parts in figures.items():
                    parts.append(metrics[name] + (0.0 if measured else np.nan))
                for name in tallies:
                    tallies[name] += _by_training(metrics[name], index, trainings) * measured
                index += len(played["ending"])
        finally:
            marks.reset(token)
        every = {name: np.concatenate(parts) for name, parts in columns.items()}
        kinds = int(np.bitwise_or.reduce(every["kinds"]))
        used = [kind for at, kind in enumerate(game.kinds) if kinds >> min(at, MOST_KINDS) & 1]
        used += [rule for slot, rule in enumerate(game._logic.replaced_rules) if ran[slot]]
        return Batch(
            first=first,
            count=len(every["ending"]),
            winners=every["winners"],
            scores=every["scores"],
            ending=every["ending"],
            length=every["length"],
            moves=every["moves"],
            signature=every["signature"].astype(np.uint64),
            metrics={name: np.concatenate(parts) for name, parts in figures.items()},
            tallies=tallies,
            used=frozenset(used),
            simulations=self.context.search.simulations,
        )

    def replay(self, index: int) -> Match:
        """One game as a match, with every move and roll."""
        self.outcomes(index, 1)
        match = Match._started(self.game, self.seed, index, self._start)
        for move in self.last_moves():
            if move not in match._legal():
                raise rule_error(Misplay(NO_REPEAT), self.game, self.seed, index)
            match._play(move)
        return match

    def outcomes(self, first: int, count: int) -> Played:
        """Play some games in one call of the game loop, with no check."""
        request = Request(seed=self.seed, first=first, count=count)
        finished = self._backend.results(request, self._metrics)
        try:
            self._backend.call(PLAY, self.context, request)
            return finished()
        except WorkbenchError:
            raise
        except Exception as error:
            index = first + min(request.finished, count - 1)
            is_explained = isinstance(self._backend, Interpreted) and self._backend.checked
            if is_explained and not isinstance(error, CompiledFailure):
                raise rule_error(error, self.game, self.seed, index) from error
            failure = error
        # With every check on, the game raises its real error, at once if its moves are known.
        self._retracing(self.last_moves()).outcomes(index, 1)
        if not isinstance(failure, CompiledFailure):
            self._retracing([]).outcomes(index, 1)
            raise rule_error(failure, self.game, self.seed, index)
        before = finished()
        vars(self).update(vars(self._retracing([], self._stop)), fell_back=True)
        rest = self.outcomes(index, first + count - index)
        compiling.warn_once(self.game, DISAGREEMENT)
        return np.concatenate([before[0], rest[0]]), np.concatenate([before[1], rest[1]])

    def last_moves(self) -> list[Move]:
        return list(self._backend.read(HISTORY, self.context.history))

    def last_state(self) -> Any:
        return self._backend.read(struct_of(self.game._logic.state), self.context.state)

    def _retracing(self, moves: list[Move], stop: Stop | None = None) -> "Arena":
        """An interpreted twin with every check on, which makes these moves before it asks a bot."""
        twin = copy.copy(self)
        twin._stop = stop or Stop()
        twin._use(Interpreted(checked=True))
        twin.context.history, twin.context.retraced = Moves(moves), len(moves)
        for setting in ("dice_key", "dice_by_move", "max_moves", "may_stall"):
            setattr(twin.context, setting, getattr(self.context, setting))
        return twin

    def _checked_outcomes(self, index: int, end: int) -> Iterator[Played]:
        """As many games at a time as make a call's cost vanish, with their metrics in the cache."""
        fitting = min(METRIC_BYTES // struct_of(type(self._metrics)).dtype.itemsize, GAMES_PER_CALL)
        at_once = max(FEWEST_PER_CALL, fitting * isinstance(self._backend, Compiled))
        is_users = self.game._has_users_code
        singly = recheck.FIRST_GAMES if is_users else 1
        while True:
            size = min(end - index, 1 if index < singly else at_once)
            with recheck.ALLOWANCE.earning():
                played = self.outcomes(index, size)
            recheck.refuse_nonsense(self.game, self.seed, index, played)
            if 0 < size == len(played[0]):  # the context still holds the last of them
                if index < singly and index * played[0]["moves"][0] < recheck.FIRST_MOVES:
                    self._play_again(index, played, ask_bots=is_users)
                elif recheck.ALLOWANCE.seconds > 0:
                    with recheck.ALLOWANCE.spending():
                        self._play_again(index + size - 1, played, ask_bots=False)
            yield played
            if (index := index + size) >= end or self._stop.is_set():
                return

    def _play_again(self, index: int, played: Played, *, ask_bots: bool) -> None:
        """Scripted bots can be asked again. A search is too slow, so its moves are just made."""
        moves = self.last_moves()
        ask_bots = ask_bots and not any(bot.is_heavy or bot.is_own for bot in self.bots)
        twin = self._retracing([] if ask_bots else moves)
        twin.context.max_moves, twin.context.may_stall = len(moves), True
        twin.context.legal_moves = recheck.refusing_twins(twin.context.legal_moves)
        try:
            with listening():
                again = twin.outcomes(index, 1)
        except RuleError as error:
            if ask_bots or ILLEGAL_CHOICE not in str(error):
                raise
            odd = "its legal moves"
        else:
            odd = recheck.difference(self.last_state(), played, twin.last_state(), again)
        if odd:
            fault = Misplay(f"{NO_REPEAT} It differs in {odd}.")
            raise rule_error(fault, self.game, self.seed, index)
