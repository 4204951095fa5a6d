"""The net under every figure: a run plays a sample of its own games again, as a board would."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.sitting import NO_REPEAT, Sitting
from workbench.engine.blame import Misplay, rule_error
from workbench.engine.entries import ILLEGAL_CHOICE
from workbench.engine.errors import RuleError
from workbench.engine.state.layout import struct_of
from workbench.engine.state.narration import listening
from workbench.engine.state.primitives import marks
from workbench.engine.state.records import first_difference

SHARE_OF_THE_TIME = 0.02
FIRST_GAMES, FIRST_MOVES = 8, 200
"""A user's code is checked in each run's first games, until they have made about so many moves."""

_seconds_in_hand = 0.0

Played = tuple[NDArray[Any], NDArray[Any]]


def checked_games(sitting: Sitting, first: int, count: int, ran: bytearray) -> Iterator[Played]:
    """Outcomes and metrics, some games at a time. Replaced rules leave their marks in `ran`."""
    global _seconds_in_hand  # noqa: PLW0603 - a race between threads only shifts the sample
    opening = FIRST_GAMES if sitting.game._has_users_code else 1
    index, end = first, first + count
    while True:
        size = min(end - index, 1 if index < opening else sitting.games_per_call)
        began, token = time.perf_counter(), marks.set(ran)
        try:
            outcomes, metrics = sitting.play(index, size)
        finally:
            marks.reset(token)
        _refuse_nonsense(sitting, index, metrics)
        paused = time.perf_counter()
        _seconds_in_hand = min(1.0, _seconds_in_hand + SHARE_OF_THE_TIME * (paused - began))
        if 0 < size == len(outcomes):  # the table still holds the last of them
            if index < opening and index * outcomes["moves"][0] < FIRST_MOVES:
                _recheck(sitting, index, outcomes, metrics, with_bots=opening > 1)
            elif _seconds_in_hand > 0:
                _seconds_in_hand -= 1.0  # so that other threads do not spend it too
                try:
                    _recheck(sitting, index + size - 1, outcomes, metrics, with_bots=False)
                finally:
                    _seconds_in_hand += 1.0 - (time.perf_counter() - paused)
        yield outcomes, metrics
        if (index := index + size) >= end:
            return


def _recheck(
    sitting: Sitting, index: int, outcomes: NDArray[Any], metrics: NDArray[Any], *, with_bots: bool
) -> None:
    """Scripted bots can be asked again. A search is too slow, so only its moves are made again."""
    game, moves = sitting.game, sitting.history()
    with_bots = with_bots and not any(bot.budget or bot.is_own for bot in sitting.bots)
    again = sitting.retracing([] if with_bots else moves)
    again.table.max_moves, again.table.may_stall = len(moves), True
    legal_moves = again.table.legal_moves

    def each_once(s: Any, rules: Any, legal: Any) -> int:
        legal_moves(s, rules, legal)
        if len(set(legal)) < len(legal):
            twice = next(move for move in legal if legal.count(move) > 1)
            raise Misplay(f"legal_moves offers {twice} twice.")
        return 0

    again.table.legal_moves = each_once
    try:
        with listening():
            outcome, figures = again.play(index, 1)
    except RuleError as error:
        if with_bots or ILLEGAL_CHOICE not in str(error):
            raise
        raise rule_error(Misplay(NO_REPEAT), game, sitting.seed, index) from None
    state = sitting.speed.read(struct_of(game._logic.state), sitting.table.state)
    differs = first_difference(state, again.table.state) or _first_odd(outcomes[-1], outcome[0])
    if differs := differs or _first_odd(metrics[-1], figures[0]):
        raise rule_error(
            Misplay(f"{NO_REPEAT} It differs in {differs}."), game, sitting.seed, index
        )


def _first_odd(one: Any, other: Any) -> str:
    for name in one.dtype.names:
        has_nan = one[name].dtype.kind == "f"
        if not np.array_equal(one[name], other[name], equal_nan=has_nan):
            return {"choices": "its legal moves", "signature": "its moves"}.get(name, name)
    return ""


def _refuse_nonsense(sitting: Sitting, first: int, metrics: NDArray[Any]) -> None:
    game = sitting.game
    for name in game.metrics:
        values = metrics[name]
        is_share = name in game.shares
        odd = np.abs(values - 0.5) > 0.5 + 1e-9 if is_share else np.isinf(values)
        if odd.any():
            wanted = "a share, from 0 to 1" if is_share else "a finite number"
            fault = Misplay(f"The metric {name} is {values[odd][0]:g}, but it must be {wanted}.")
            raise rule_error(fault, game, sitting.seed, first + int(odd.argmax()))
