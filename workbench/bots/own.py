"""A designer's own bot: a plain Python function of the view and the names of the legal moves."""

import random
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from workbench.bots.context import Context
from workbench.bots.loop import move_key
from workbench.engine import frames
from workbench.engine.code.hashes import hash_of_bot
from workbench.engine.definition import check_arguments
from workbench.engine.errors import BadInput, Misplay, shorten
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.dice import MOST_OUTCOMES, PLAY_STREAM, SETUP_STREAM, Dice
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.primitives import scramble
from workbench.engine.variants.code_change import written_out

OwnBot = Callable[[dict[str, Any], list[str]], str]
MARK = "#"
ADDED = r" (?=with(?:out)? )"
"""Splits a bot's name from what follows it."""
PATIENCE_SECONDS = 120

_known: dict[str, OwnBot] = {}
_global_chance = threading.RLock()


FROM_THE_DEAL = (
    "This bot remembers the game from its deal, with its moves in the seats' order, so it cannot "
    "take over in this position."
)
Steps = Iterator[tuple[Move | None, Any]]


class Past(NamedTuple):
    """A game so far, with every secret."""

    state: Any
    steps: Callable[[], Steps]
    """The set-up and then each move, with the state after it."""

    @classmethod
    def of(cls, match: Match) -> "Past":
        def steps() -> Steps:
            made = match._frames
            is_in_order = all(b.mover == a.state.player for a, b in pairwise(made))
            if match._start or not is_in_order:
                raise BadInput(FROM_THE_DEAL)
            return ((frame.move, frame.state) for frame in made)

        return cls(match._state, steps)

    @classmethod
    def in_loop(cls, game: Game, context: Context) -> "Past":
        def steps() -> Steps:
            if context.from_position:
                raise BadInput(FROM_THE_DEAL)
            s, luck = game._logic.state(), context.key if context.dice_key < 0 else context.dice_key
            frames.run(game, "setup", s, game.rules, Dice(_key=scramble(luck, SETUP_STREAM)))
            yield None, s
            dice = Dice(_key=scramble(luck, PLAY_STREAM))
            made = [[0] * len(seat.made) for seat in context.seats]
            for move in context.history:
                if context.dice_by_move:
                    dice._restart(move_key(luck, s.player, move.kind, made[s.player]))
                frames.run(game, "apply", s, game.rules, move, dice)
                yield move, s

        return cls(context.state, steps)


class Recalling(ABC):
    """One of our own bots, which works out all that its seat has seen from the game so far."""

    @abstractmethod
    def choose(self, game: Game, past: Past, moves: list[Move], dice: Dice) -> int:
        """A position in `moves`."""

    def __call__(self, view: dict[str, Any], moves: list[str]) -> str:
        raise BadInput("This bot needs the whole match. Give it a seat in wb.play or wb.simulate.")


class CarryingName(str):
    """A bot's name that brings its function along to another process."""

    def __reduce__(self) -> tuple[Any, ...]:
        name = re.split(ADDED, self)[0]
        return _arrived, (str(self), name, cloudpickle.dumps(_known[name]))


def _arrived(text: str, name: str, pickled: bytes) -> CarryingName:
    _known.setdefault(name, cloudpickle.loads(pickled))
    return CarryingName(text)


def name_of(bot: OwnBot, twin: int = 1) -> str:
    """Its own name and a hash of its code, so that results tell an edited bot from the old one."""
    word = re.sub(r"\W", "", getattr(bot, "__name__", type(bot).__name__))
    if isinstance(bot, FunctionType):
        check_arguments(bot, "A bot of your own", "view, moves")
        _known[f"{word}{MARK}{written_out({'bot': bot})[2][:6]}"] = bot  # in results of version 1
    name = f"{word}{MARK}{hash_of_bot(bot)[:6]}" + f"-{twin}" * (twin > 1)
    _known[name] = _fresh(bot)
    return name


def _fresh(bot: OwnBot) -> OwnBot:
    """A copy of an object, with its memory. A function is its own copy."""
    try:
        return deepcopy(bot)
    except Exception as error:
        raise BadInput(
            f"The bot {shorten(repr(bot))} cannot be copied ({error}), and each seat needs a copy "
            "of its own. Keep what cannot be copied outside the object."
        ) from error


def function_named(name: str) -> OwnBot:
    if name not in _known:
        raise BadInput(
            f"The bot {shorten(name)} is a Python function that is not loaded here. Run the cell "
            "that defines it, and pass the function itself in place of its name."
        )
    return _known[name]


def as_script(
    name: str, game: Game, context: Context, copies: dict[Any, Any]
) -> Callable[..., int]:
    """The bot as the interpreted loop calls it. `copies` keeps one for each seat, for one game."""
    original = function_named(name)

    def script(view: Any, rules: Any, moves: Moves, dice: Dice, memory: Any) -> int:
        if isinstance(original, Recalling):
            return original.choose(
                game, copies.get(Past) or Past.in_loop(game, context), moves, dice
            )
        place = "copy", name, context.state.player
        if copies.get(place, [None])[0] != context.key:
            copies[place] = context.key, _fresh(original)
        bot = copies[place][1]
        names = [frames.name_of(game, view, move, moves) for move in moves]
        with _seeded(dice.below(MOST_OUTCOMES)):
            choice = bot(frames.as_data(game, view), list(names))
        if not isinstance(choice, str) or choice not in names:
            raise Misplay(
                f"The bot {getattr(bot, '__name__', bot)} returned {shorten(repr(choice))}. "
                f"It must return one of its `moves`: {shorten(repr(names))}."
            )
        return names.index(choice)

    return script


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """`random.choice(moves)` is the first bot that anyone writes, and its games must repeat."""
    if not _global_chance.acquire(timeout=PATIENCE_SECONDS):
        raise BadInput(
            f"A bot of your own has thought about one move for over {PATIENCE_SECONDS} seconds. "
            "If it is in an endless loop, restart Python to stop it."
        )
    before = random.getstate(), np.random.get_state()
    try:
        random.seed(seed)
        np.random.seed(seed)
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
        _global_chance.release()
