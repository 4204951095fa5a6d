"""A match being played at a board: who sits where, who may look, bots' turns and real dice."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from workbench.bots.adviser import choose_move
from workbench.bots.learning.training import Stopped, as_shipped
from workbench.bots.lineup import Player, by_name, lineup
from workbench.bots.own import MARK
from workbench.engine.errors import BadInput, RollNeeded, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.running.run import thread_count
from workbench.study.running.training import TrainingProgress
from workbench.ui.board.pace import Pace
from workbench.ui.kit.markup import error_text

HUMAN = "human"
BEAT_SECONDS = 0.4

Attempt = Callable[[list[int] | None], Match]


@dataclass(frozen=True)
class PendingRoll:
    """A step that waits for a real die. `attempt` takes all of the step's rolls."""

    sides: int
    rolls: list[int]
    attempt: Attempt
    is_setup: bool = False


def fits(game: Game, player: str) -> bool:
    """Whether this is a human, a user's own bot, or one of the game's, with any settings."""
    return MARK in player or re.split("[:@/ ]", player)[0] in (HUMAN, *game.bots)


def opponent(game: Game) -> str:
    """The strongest bot that needs no training."""
    return "expert" if game.default_bot == "learned" else game.default_bot


def move_of(match: Match, bot: str) -> str:
    """Nobody waits at a board for shipped weights to adapt, so they play as they are."""
    return choose_move(match, as_shipped(match.game, bot)[0])


def seating(game: Game, seats: Player | Sequence[Player] | None) -> list[str]:
    """One "human" or bot for each seat. By default a human has the first, and a bot the rest."""
    if seats is None:
        return [HUMAN] + [opponent(game)] * (game.seats - 1)
    given = seats.split(",") if isinstance(seats, str) else seats
    named = cast(list[str], by_name(given if isinstance(given, Sequence) else [given]))
    names = [
        name if type(name) is not str and isinstance(name, str) else str(name).strip()
        for name in named
    ]
    if len(names) == 1:
        names *= game.seats
    if len(names) != game.seats:
        raise BadInput(f"{game.title} has {game.seats} seats, but {len(names)} players were given.")
    for name in names:
        if name != HUMAN:
            if not fits(game, name):
                raise unknown("player", name, [HUMAN, *game.bots])
            lineup(game, name)
    return names


class Session:
    """A match in play, with a human or a bot in each seat.

    Hold `lock` to call any method. `match` is replaced by each move, never changed in place.
    Bots play on a thread, which calls `on_change` with the lock held.
    """

    def __init__(self, match: Match, seats: list[str], on_change: Callable[[], None]) -> None:
        self.match = match
        self.seats = seats
        self.real_dice = False
        self.paused = False
        self.roll: PendingRoll | None = None
        self.error = ""
        self.activity = ""
        """Why the bots cannot move yet, if they are training."""
        self.lock = threading.RLock()
        self._on_change = on_change
        self._unveiled: int | None = None
        self._stale = threading.Event()
        self._pace = Pace()

    @property
    def humans(self) -> list[int]:
        return [seat for seat, name in enumerate(self.seats) if name == HUMAN]

    @property
    def viewer(self) -> int | None:
        """The seat whose knowledge the screen may show; None for a spectator's."""
        humans, player = self.humans, self.match.player
        if len(humans) == 1:
            return humans[0]
        if player in humans and (player == self._unveiled or not self.match.game.has_secrets):
            return player
        return None

    @property
    def curtain(self) -> bool:
        """Whether the screen waits to be passed to the human whose turn it is."""
        return self.match.player in self.humans and self.viewer is None and self.roll is None

    @property
    def awaits_click(self) -> bool:
        return self.viewer is not None and self.viewer == self.match.player and self.roll is None

    @property
    def undo_step(self) -> int | None:
        """Where the last move by a human began."""
        humans = self.humans
        steps = [step for step, seat in enumerate(self.match.movers) if seat in humans]
        return steps[-1] if steps else None

    def lift_curtain(self) -> None:
        self._unveiled = self.match.player

    def deal(self, game: Game, seed: int, index: int) -> None:
        """Begin a new game."""
        self.match, self._unveiled = Match(game, seed, index), None
        self.stop()
        self._attempt(lambda rolls: Match(game, seed, index, rolls), [], is_setup=True)

    def play(self, move: str) -> None:
        if self.awaits_click:
            self.paused = False
            self._attempt(_playing(self.match, move), [])

    def type_roll(self, text: str) -> None:
        """Take one or more faces, such as "5" or "5 4 4 1"."""
        faces = text.replace(",", " ").split()
        for face in faces or [""]:
            if (roll := self.roll) is None:
                return
            if not (face.isdecimal() and len(face) < 10 and 1 <= int(face) <= roll.sides):
                raise BadInput(f"A d{roll.sides} shows 1 to {roll.sides}, not '{face[:20]}'.")
            self._attempt(roll.attempt, [*roll.rolls, int(face)], is_setup=roll.is_setup)

    def use_real_dice(self, real: bool) -> None:
        self.real_dice = real
        if self.roll is not None and not real:
            self._attempt(self.roll.attempt, [])

    def undo(self) -> None:
        if self.roll is not None and self.match.player in self.humans and not self.roll.is_setup:
            self.roll = None
        elif (step := self.undo_step) is not None:
            self.go_to(self.match.at(step))

    def go_to(self, match: Match) -> None:
        """Carry on from a position, dropping whatever a bot had in mind."""
        self.stop()
        self.roll, self.error = None, ""
        self._show(match)
        if not (self.paused or match.over or match.player in self.humans):
            self._stale = threading.Event()
            arguments = (match, list(self.seats), self._stale)
            threading.Thread(target=self._run_bots, args=arguments, daemon=True).start()

    def resume(self) -> None:
        """Take up the game again after `seats` or `paused` changed."""
        if self.roll is None:
            self.go_to(self.match)

    def stop(self) -> None:
        self._stale.set()
        self.activity = ""

    def _show(self, match: Match) -> None:
        self.match = match
        if match.player != self._unveiled:
            self._unveiled = None

    def _attempt(self, attempt: Attempt, rolls: list[int], *, is_setup: bool = False) -> None:
        try:
            self.go_to(attempt(rolls if self.real_dice else None))
        except RollNeeded as needed:
            self.roll = PendingRoll(needed.sides, rolls, attempt, is_setup)

    def _run_bots(self, match: Match, seats: list[str], stale: threading.Event) -> None:
        try:
            with suppress(Stopped):
                self._train(match.game, seats, stale)
                self._play_bots(match, seats, stale)
        except Exception as error:  # noqa: BLE001 - a designer's rule or bot may raise anything
            with self.lock:
                if not stale.is_set():
                    self.error = error_text(error)
                    self._on_change()

    def _train(self, game: Game, seats: list[str], stale: threading.Event) -> None:
        """In a game with no weights. All bots train first, so no pause marks a secret move."""

        def tell(activity: str) -> None:
            with self.lock:
                if stale.is_set():
                    raise Stopped
                if activity != self.activity:
                    self.activity = activity
                    self._on_change()

        try:
            for name in sorted(set(seats) - {HUMAN}):
                training = TrainingProgress.of(game, as_shipped(game, name))
                training.run(thread_count(None), lambda now: tell(now.text))
        finally:
            tell("")

    def _play_bots(self, match: Match, seats: list[str], stale: threading.Event) -> None:
        while _bot_to_move(match, seats) and not stale.is_set():
            think, game = partial(self._think, match, seats, stale), match.game
            hiding = set(seats) - {HUMAN} if game.has_secrets and HUMAN in seats else ()
            (positions, unrolled), pause = self._pace.timed(think, BEAT_SECONDS, game, hiding)
            for position in positions:
                if stale.wait(pause):
                    return
                with self.lock:
                    if not stale.is_set():
                        self._show(position)
                        self._on_change()
                match, pause = position, BEAT_SECONDS
            if unrolled is not None:
                with self.lock:
                    if not stale.is_set():
                        self._attempt(unrolled, [])
                        self._on_change()
                return

    def _think(
        self, match: Match, seats: list[str], stale: threading.Event
    ) -> tuple[list[Match], Attempt | None]:
        """The positions to show next, and the move after them if it waits for real dice.

        Against a human with secrets about, all bots' moves up to that human's turn are made
        first and only those that look different are shown, so no pause marks a secret move.
        """
        viewer, positions = self.viewer, list[Match]()
        seen = _appearance(match, viewer)
        while not stale.is_set():
            assert match.player is not None
            attempt = _playing(match, move_of(match, seats[match.player]))
            try:
                match = attempt([] if self.real_dice else None)
            except RollNeeded:
                return positions, attempt
            before, seen = seen, _appearance(match, viewer)
            if seen != before or not _bot_to_move(match, seats):
                positions.append(match)
            hiding = match.game.has_secrets and HUMAN in seats
            if not _bot_to_move(match, seats) or (positions and not hiding):
                break
        return positions, None


def _bot_to_move(match: Match, seats: list[str]) -> bool:
    return match.player is not None and seats[match.player] != HUMAN


def _appearance(match: Match, viewer: int | None) -> object:
    return match.scene(viewer), [line.text for line in match.log(viewer)]


def _playing(match: Match, move: str) -> Attempt:
    def attempt(rolls: list[int] | None) -> Match:
        after = match.copy()
        after.play(move, rolls)
        return after

    return attempt
