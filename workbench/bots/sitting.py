"""Playing games at one table, and tracing a failure back to its line."""

from typing import Any
from weakref import WeakKeyDictionary

from numpy.typing import NDArray

from workbench.bots.lineup import Bot, read_bot
from workbench.bots.loop import NEVER_ENDS
from workbench.bots.seating import lay_table
from workbench.bots.speeds import PLAY, CompiledFailure, Interpreted, Speed, Stop
from workbench.bots.table import GAMES_PER_CALL, HISTORY, Order
from workbench.engine import frames
from workbench.engine.blame import Misplay, blaming, rule_error
from workbench.engine.errors import RuleError, WorkbenchError
from workbench.engine.frames import Onward
from workbench.engine.game import Game
from workbench.engine.layout import struct_of
from workbench.engine.logic import Logic
from workbench.engine.match import whole_number
from workbench.engine.moves import Move, Moves

NO_REPEAT = (
    "Played again, the game differs. Take all chance from `dice`, keep all that "
    "changes in the state, and change the state only in setup and apply."
)
DISAGREEMENT = (
    "Compiled, it meets an error that it does not meet interpreted. Look for a variable that is "
    "read before it is set, a scratch list that overflows, or a number beyond 64 bits."
)
FEWEST_PER_CALL, METRIC_BYTES = 256, 1 << 20
TRIAL_GAMES, TRIAL_MOVES = 8, 200
_tried: WeakKeyDictionary[Logic, set[type]] = WeakKeyDictionary()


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

    def _explained(self, index: int, failure: Exception) -> RuleError:
        """Play the failed game again with every check on, to raise its error with a traceback."""
        for retraced in (self.history(), []):  # a bot's memory may need the whole game replayed
            again = Sitting(self.game, self.bots, self.seed, self.onward, Interpreted(checked=True))
            again.table.history, again.table.retraced = Moves(retraced), len(retraced)
            for setting in ("dice_key", "max_moves", "may_stall"):
                setattr(again.table, setting, getattr(self.table, setting))
            again.play(index, 1)
        cause = Misplay(DISAGREEMENT) if isinstance(failure, CompiledFailure) else failure
        return rule_error(cause, self.game, self.seed, index)


def try_out(game: Game, bots: list[Bot], seed: int, onward: Onward | None, speed: Speed) -> None:
    """Before a user's code gives figures, see that it plays the same with every check on.

    Machine code does not notice an unset variable, nor plain objects a misspelt field.
    """
    if type(speed) in _tried.get(game._logic, ()):
        return
    stand_in = read_bot(game, game._definition.search.guide or "random")  # compiled with the search
    quick = [stand_in if bot.budget else bot for bot in bots]
    careful = Sitting(game, quick, seed, onward, Interpreted(checked=True))
    usual = Sitting(game, quick, seed, onward, speed)
    moves = 0
    for index in range(TRIAL_GAMES):
        try:
            expected = careful.play(index, 1)[0]
        except RuleError as error:
            if quick == bots or NEVER_ENDS not in str(error):
                raise
            break  # the search may end a game that its stand-in does not
        if expected != usual.play(index, 1)[0]:
            raise rule_error(Misplay(NO_REPEAT), game, seed, index)
        if (moves := moves + expected["moves"][0]) > TRIAL_MOVES:
            break
    _tried.setdefault(game._logic, set()).add(type(speed))
