"""Playing games at one table, and tracing a failure back to its line."""

from typing import Any

from numpy.typing import NDArray

from workbench.bots.backends import PLAY, CompiledFailure, Interpreted, Speed, Stop
from workbench.bots.context import GAMES_PER_CALL, HISTORY, Order
from workbench.bots.lineup import Bot
from workbench.bots.seating import lay_table
from workbench.engine import frames
from workbench.engine.blame import Misplay, blaming, rule_error
from workbench.engine.errors import RuleError, WorkbenchError
from workbench.engine.frames import Onward
from workbench.engine.game import Game
from workbench.engine.match import whole_number
from workbench.engine.state.layout import struct_of
from workbench.engine.state.moves import Move, Moves

NO_REPEAT = (
    "Played again, the game differs. Take all chance from `dice`, keep all that "
    "changes in the state, and change the state only in setup and apply."
)
DISAGREEMENT = (
    "Compiled, it meets an error that it does not meet interpreted. Look for a scratch list that "
    "overflows, a number beyond 64 bits, or a whole number to a negative power."
)
FEWEST_PER_CALL, METRIC_BYTES = 256, 1 << 20


class Sitting:
    """One table, at which games of one seed are played one after another."""

    def __init__(
        self,
        game: Game,
        bots: list[Bot],
        seed: int,
        onward: Onward | None,
        speed: Speed,
        stop: Stop | None = None,
    ) -> None:
        self.game, self.bots, self.seed, self.onward, self.speed = game, bots, seed, onward, speed
        self.metrics = game._definition.metrics()
        with blaming(game, whole_number(seed, "A seed"), 0):
            self.table = lay_table(game, bots, speed, stop)
            if onward:
                self._start_from(onward)

    def _start_from(self, onward: Onward) -> None:
        game, table = self.game, self.table
        position, _ = frames.changed_state(game, onward.match._state, lambda _: None)
        table.from_position = True
        table.position = self.speed.holding(struct_of(game._logic.state), position)
        if onward.seen_by is None:
            before = onward.match.game
            for frame in onward.match._frames[1:]:
                frames.run(before, "observe", frame.state, before.rules, frame.move, self.metrics)
        elif game.has_secrets:
            table.seen_by = onward.seen_by

    @property
    def games_per_call(self) -> int:
        """Enough that the cost of a call is lost in them, while their metrics stay in the cache."""
        if isinstance(self.speed, Interpreted):
            return FEWEST_PER_CALL
        fitting = METRIC_BYTES // struct_of(type(self.metrics)).dtype.itemsize
        return max(FEWEST_PER_CALL, min(fitting, GAMES_PER_CALL))

    def play(self, first: int, count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        order = Order(seed=self.seed, first=first, count=count)
        finished = self.speed.results(order, self.metrics)
        try:
            self.speed.call(PLAY, self.table, order)
            return finished()
        except WorkbenchError:
            raise
        except Exception as error:
            if isinstance(self.speed, Interpreted) and self.speed.checked:
                raise rule_error(error, self.game, self.seed, first + order.finished) from error
            failure = error
        raise self._explained(first + min(order.finished, count - 1), failure)

    def history(self) -> list[Move]:
        return list(self.speed.read(HISTORY, self.table.history))

    def retracing(self, moves: list[Move]) -> "Sitting":
        """An interpreted twin with every check on, which makes these moves before it asks a bot."""
        again = Sitting(self.game, self.bots, self.seed, self.onward, Interpreted(checked=True))
        again.table.history, again.table.retraced = Moves(moves), len(moves)
        for setting in ("dice_key", "max_moves", "may_stall"):
            setattr(again.table, setting, getattr(self.table, setting))
        return again

    def _explained(self, index: int, failure: Exception) -> RuleError:
        """Play the failed game again with every check on, to raise its error with a traceback."""
        for retraced in (self.history(), []):  # a bot's memory may need the whole game replayed
            self.retracing(retraced).play(index, 1)
        cause = Misplay(DISAGREEMENT) if isinstance(failure, CompiledFailure) else failure
        return rule_error(cause, self.game, self.seed, index)
