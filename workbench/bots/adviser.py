"""Asking one bot for single moves, in positions that are kept elsewhere."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from workbench.bots import compiling
from workbench.bots.backends import (
    CHOOSE,
    Backend,
    Compiled,
    CompiledFailure,
    Interpreted,
    Stop,
)
from workbench.bots.context import Context, Request
from workbench.bots.learning.recipe import untrained
from workbench.bots.learning.training import advisers_of, trained
from workbench.bots.lineup import Bot, Player, read_bot
from workbench.bots.network.bot import LearnedBot
from workbench.bots.network.inputs import MOST_CHANGES
from workbench.bots.orders import count_move
from workbench.bots.own import Past
from workbench.bots.seating import new_context, orders_for
from workbench.engine.blame import blaming, rule_error
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.dice import Dice, game_key
from workbench.engine.state.layout import MOVES, struct_of
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import position_of

INTERPRETED_BUDGET = 30
"""The most that a board's search bot simulates while it has no machine code."""


class Adviser:
    """One bot, ready to choose a move in any position of one variant."""

    def __init__(
        self,
        game: Game,
        bot: Bot,
        backend: Backend,
        stop: Stop | None = None,
        copies: dict[Any, Any] | None = None,
    ) -> None:
        self._backend = backend
        self._state, self._memory = struct_of(game._logic.state), struct_of(game._definition.memory)
        self._context = new_context(game, [bot] * game.seats, backend, stop, copies)

    def choose(
        self,
        state: Any,
        key: int,
        decisions: int,
        memory: Record,
        index: int,
        made: Sequence[int] = (),
    ) -> Move:
        """The move that it makes in the game with this key. `memory` is brought up to date.

        `made` has its orders' counters.
        """
        backend, context = self._backend, self._context
        seat = context.seats[state.player]
        seat.decisions, seat.is_fresh, context.key = decisions, True, key
        if made:
            backend.fields(seat.orders).made[:] = made
        backend.write(self._state, context.state, state)
        backend.write(self._memory, seat.memory, memory)
        position = backend.call(CHOOSE, context, Request(first=index))
        copy_into(memory, backend.read(self._memory, seat.memory))
        move: Move = backend.read(MOVES, context.moves)[position]
        return move

    def as_script(self, context: Context) -> Callable[..., int]:
        """For a seat in an interpreted loop, so that a search there keeps its compiled speed."""

        def script(view: Any, rules: Any, moves: Moves, dice: Dice, memory: Record) -> int:
            seat = context.seats[view.player]
            made = seat.orders.made if seat.has_orders else ()
            decisions = seat.decisions - 1
            move = self.choose(context.state, context.key, decisions, memory, context.index, made)
            return position_of(move, moves)

        return script


def choose_move(match: Match, bot: Player) -> str:
    """The bot's move for a board: a search thinks less, interpreted, until it is compiled."""
    seated = [trained(match.game, read_bot(match.game, bot))]
    if not seated[0].is_heavy or compiling.is_ready(match.game, seated, CHOOSE):
        return decide(match, bot)
    compiling.start_compiling(match.game, seated)
    hurried = seated[0]._replace(budget=min(seated[0].budget, INTERPRETED_BUDGET))
    return _choice(match, hurried, Interpreted())


def decide(match: Match, bot: Player, *, compiled: bool = True) -> str:
    """The bot's move for the player, from that seat's view: the one it makes in a simulation."""
    game, seated = match.game, trained(match.game, read_bot(match.game, bot))
    if not (compiled and seated.is_heavy) or compiling.obstacle(game, [seated], CHOOSE):
        return _choice(match, seated, Interpreted())
    try:
        return _choice(match, seated, Compiled())
    except CompiledFailure:
        return _choice(match, seated, Interpreted(checked=True))


def features_met(match: Match) -> list[int]:
    """The keys of all that a learned bot reads here: a blank network asks for every one."""
    game = match.game
    blank = LearnedBot(game.base_name, (untrained(0, ()),), advisers_of(game), 1.0, 0)
    adviser = Adviser(game, Bot("learned", 0, effort=1, learned=blank), Interpreted())
    mind = adviser._context.mind
    mind.wanted, mind.most_wanted = defaultdict(int), MOST_CHANGES
    with blaming(game, match.seed, match.index):
        adviser.choose(match._state, 0, 0, game._definition.memory(), 0)
    advice = [mind.terms[index].first for index in range(mind.term_count)]
    return [*mind.wanted.values(), *advice]


def _counters(match: Match, bot: Bot) -> Sequence[int]:
    if not (bot.listed or bot.orders):
        return ()
    orders = orders_for(match.game, bot, Interpreted())
    for frame in match._frames:
        if frame.move and frame.mover == match.player:
            count_move(orders, frame.move)
    return orders.made


def _choice(match: Match, bot: Bot, backend: Backend) -> str:
    if match.over:
        raise BadInput("The game is over, so there is no move to choose.")
    game, player, legal = match.game, match._state.player, match._legal()
    memory = match._memories.setdefault((player, bot.name), game._definition.memory())
    key, decisions = game_key(match.seed, match.index), match.movers.count(player)
    try:
        match._memories[Past] = Past.of(match)
        adviser = Adviser(game, bot, backend, copies=match._memories)
        made = _counters(match, bot)
        return legal[adviser.choose(match._state, key, decisions, memory, match.index, made)]
    except (CompiledFailure, WorkbenchError):
        raise
    except Exception as error:
        raise rule_error(error, game, match.seed, match.index) from error
