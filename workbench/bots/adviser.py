"""Asking one bot for single moves, in positions that are kept elsewhere."""

from collections.abc import Callable
from typing import Any

from workbench.bots.backends import CHOOSE, Speed, Stop
from workbench.bots.context import Order, Table
from workbench.bots.lineup import Bot
from workbench.bots.seating import lay_table
from workbench.engine.entries import position_of
from workbench.engine.game import Game
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import MOVES, struct_of
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.records import Record


class Adviser:
    def __init__(
        self,
        game: Game,
        bot: Bot,
        speed: Speed,
        stop: Stop | None = None,
        copies: dict[Any, Any] | None = None,
    ) -> None:
        self._speed = speed
        self._state, self._memory = struct_of(game._logic.state), struct_of(game._definition.memory)
        self._table = lay_table(game, [bot] * game.seats, speed, stop, copies)

    def choose(self, state: Any, key: int, decisions: int, memory: Record) -> Move:
        """The move that it makes in the game with this key. `memory` is brought up to date."""
        speed, table = self._speed, self._table
        seat = table.seats[state.player]
        seat.decisions, table.key = decisions, key
        speed.write(self._state, table.state, state)
        speed.write(self._memory, seat.memory, memory)
        position = speed.call(CHOOSE, table, Order())
        copy_into(memory, speed.read(self._memory, seat.memory))
        move: Move = speed.read(MOVES, table.moves)[position]
        return move

    def as_script(self, table: Table) -> Callable[..., int]:
        """For a seat at an interpreted table, so that a search there keeps its compiled speed."""

        def script(view: Any, rules: Any, moves: Moves, dice: Dice, memory: Record) -> int:
            decisions = table.seats[view.player].decisions - 1
            return position_of(self.choose(table.state, table.key, decisions, memory), moves)

        return script
