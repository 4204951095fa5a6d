"""Filling in the context with which the loop plays one variant between some bots."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.bots import own, policy
from workbench.bots.backends import Backend, Stop, held
from workbench.bots.context import HISTORY, NODES, BotKind, Context, Seat
from workbench.bots.lineup import Bot
from workbench.bots.minds import advise, prepare_mind
from workbench.bots.network.bot import LearnedBot, tables_of
from workbench.bots.orders import Orders
from workbench.bots.plans import read_plan
from workbench.bots.search import expert, ismcts
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.state.layout import MOVES, struct_of
from workbench.engine.variants.entries import EntryPoint, entry_points

_FOR_ANY_BOT = ("setup", "legal_moves", "apply", "observe", "copy", "forget")
_FOR_SECRETS = ("conceal", "imagine")
_FOR_SEARCH = ("standing", "playout")
_FOR_EXPERT = ("standing", "foresee")
_THINKING: dict[str, Any] = {
    "think search": ismcts.search,
    "think learned": policy.pick,
    "think expert": expert.ponder,
    "foresee": expert.foresee,
}
SHARED = {name: EntryPoint(each, (struct_of(Context),)) for name, each in _THINKING.items()}
"""Entry points that are the same for every game."""


def _script_of(game: Game, bot: Bot) -> str | None:
    search = game._definition.search
    if bot.name != "search":
        return None if bot.name == "random" or bot.is_own or bot.effort else f"bot {bot.name}"
    return f"bot {search.guide}" if search.guide else "suggest" if search.playout else None


def entries_needed(game: Game, bots: Sequence[Bot]) -> dict[str, EntryPoint]:
    """The game's functions that these bots call. Only those are compiled."""
    names = [*_FOR_ANY_BOT, *_FOR_SECRETS * game.has_secrets]
    names += ["score"] * bool(game.best_score) + ["standing"] * game._definition.search.by_standing
    names += ["standing"] * any(bot.effort and bot.orders for bot in bots)
    names += ["grant"] * bool(game._definition.grant)
    if any(bot.name == "search" for bot in bots):
        names += [*_FOR_SEARCH, *["is_secret"] * game.has_secrets]
        names += ["suggest"] * (game._definition.playout is not None)
    names += filter(None, (_script_of(game, bot) for bot in bots))
    names += [f"bot {name}" for bot in bots if bot.learned for name in bot.learned.advisers]
    names += ["features"] * any(bot.learned and game._definition.features for bot in bots)
    names += [f"think {bot.name}" for bot in bots if bot.is_heavy]
    names += _FOR_EXPERT * any(bot.effort and bot.budget for bot in bots)
    entries = entry_points(game._logic) | SHARED
    return {name: entries[name] for name in names}


def new_context(
    game: Game,
    bots: Sequence[Bot],
    backend: Backend,
    stop: Stop | None,
    copies: dict[Any, Any] | None = None,
) -> Context:
    definition, state = game._definition, struct_of(game._logic.state)
    functions = {
        name: backend.function(entry) for name, entry in entries_needed(game, bots).items()
    }
    context = Context(
        **{name: function for name, function in functions.items() if " " not in name},
        rules=backend.rules(game),
        has_secrets=game.has_secrets,
        seat_count=game.seats,
        kind_count=len(game.kinds),
        ending_count=len(game.endings),
        max_moves=definition.max_moves,
        state=backend.space(state),
        view=backend.space(state),
        moves=backend.space(MOVES),
        history=backend.space(HISTORY),
        stop=backend.stop(stop or Stop()),
    )
    _prepare_reward(context, game)
    for seat, bot in zip(context.seats, bots, strict=False):
        script = _script_of(game, bot)
        seat.kind = BotKind.SCRIPTED if script else BotKind.RANDOM
        if bot.is_heavy:
            seat.kind, seat.think = BotKind.THINKING, functions[f"think {bot.name}"]
        if bot.learned:
            _seat_learned(seat, bot.learned, game, backend)
        elif script:
            seat.script = functions[script]
        elif bot.is_own:
            seat.kind = BotKind.SCRIPTED
            seat.script = own.as_script(bot.name, game, context, {} if copies is None else copies)
        seat.budget, seat.memory = bot.budget, backend.space(struct_of(definition.memory))
        seat.banned = sum(1 << game.kinds.index(kind) for kind in set(bot.without))
        if bot.listed or bot.orders:
            seat.has_orders, seat.orders = True, orders_for(game, bot, backend)
    if any(bot.budget for bot in bots):
        _prepare_search(context, game, backend)
    if any(bot.learned for bot in bots):
        prepare_mind(context, game, backend)
    return context


def orders_for(game: Game, bot: Bot, backend: Backend) -> Orders:
    plan = read_plan(game, bot.listed, bot.orders)
    orders = Orders(count=len(plan.orders), cards=len(game.cards))
    orders.orders[: orders.count] = plan.orders
    if habit := plan.habit:
        if habit.when_losing and (not bot.effort or bot.budget):
            raise BadInput(
                f"Only a learned bot knows when it is losing, and {bot.name} is not one."
            )
        routine = orders.routine
        routine.moves[: len(habit.moves)], routine.steps = habit.moves, len(habit.moves)
        routine.most, routine.when_losing = habit.most, habit.when_losing
    orders.ranks = backend.share(np.array([*plan.ranks, 0], np.int64))
    return held(backend, orders)  # type: ignore[no-any-return]


def _seat_learned(seat: Seat, bot: LearnedBot, game: Game, backend: Backend) -> None:
    network, (slots, rows) = seat.network, tables_of(bot)
    network.sharpness = bot.sharpness
    network.slots, network.slot_mask = backend.share(slots), len(slots) // 2 - 1
    network.rows, network.versions = backend.share(rows), len(bot.trainings)
    network.rows_each = len(rows) // network.versions
    network.centre, network.spread = bot.trainings[0].centre, bot.trainings[0].spread
    advise(network, game, bot.advisers, backend)


def _prepare_reward(context: Context, game: Game) -> None:
    settings = game._definition.search
    context.has_scores, context.by_standing = bool(game.best_score), settings.by_standing
    if game.played_for == "score":
        context.score_weight = 1.0 if game.best_score == "highest" else -1.0
    equal_share = 1 / game.seats if game.seats > 1 else 0.0
    context.draw_value = equal_share if settings.draw_value is None else settings.draw_value


def _prepare_search(context: Context, game: Game, backend: Backend) -> None:
    settings, mcts = game._definition.search, context.search
    mcts.guided, mcts.own_kinds = game._definition.playout is not None, len(game._logic.own_kinds)
    mcts.exploration, mcts.caution = settings.exploration, settings.caution
    mcts.playout.horizon = settings.horizon
    learning = game._definition.learning
    mcts.network_horizon, mcts.network_caution = learning.expert_horizon, learning.expert_caution
    mcts.imagined_view = backend.space(struct_of(game._logic.state))
    mcts.world = backend.space(struct_of(game._logic.state))
    mcts.moves, mcts.nodes = backend.space(MOVES), backend.space(NODES)
