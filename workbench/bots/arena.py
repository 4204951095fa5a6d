"""Playing numbered games between bots. Game i depends only on the variant, bots, seed and i."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots import compiling
from workbench.bots.adviser import Adviser
from workbench.bots.backends import (
    CHOOSE,
    PLAY,
    Compiled,
    CompiledFailure,
    Interpreted,
    Speed,
    Stop,
)
from workbench.bots.context import Method
from workbench.bots.lineup import Bot, Bots, Player, lineup, read_bot
from workbench.bots.recheck import checked_games
from workbench.bots.sitting import DISAGREEMENT, NO_REPEAT, Sitting
from workbench.engine.blame import Misplay, rule_error
from workbench.engine.entries import EntryPoint
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.frames import Onward
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.dice import game_key
from workbench.engine.variants.logic import MOST_KINDS

__all__ = [
    "Batch",
    "Stop",
    "choose_move",
    "decide",
    "is_compiled",
    "lineup",
    "play_games",
    "prepare",
    "replay_game",
    "sit_down",
]

INTERPRETED_BUDGET = 30
"""The most that a board's search bot simulates while it has no machine code."""


@dataclass(frozen=True)
class Batch:
    """The outcomes of games `first` to `first + count - 1`."""

    first: int
    count: int
    winners: NDArray[np.bool_]
    ending: NDArray[np.int32]
    length: NDArray[np.int32]
    moves: NDArray[np.int32]
    signature: NDArray[np.uint64]
    metrics: dict[str, NDArray[np.float64]]
    tallies: dict[str, NDArray[np.int64]]
    used: frozenset[str] = frozenset()
    """The kinds of move that were made, and the replaced rules that ran."""
    simulations: int = 0


def _bots(game: Game, bots: Bots) -> list[Bot]:
    return [read_bot(game, name) for name in lineup(game, bots)]


def _to_compile(game: Game, bots: Bots) -> tuple[list[Bot], EntryPoint]:
    """With a plain Python bot the loop is interpreted, and only asks a compiled search."""
    seated = _bots(game, bots)
    if any(bot.is_own for bot in seated):
        return [bot for bot in seated if bot.budget], CHOOSE
    return seated, PLAY


def is_compiled(game: Game, bots: Bots) -> bool:
    needed, loop = _to_compile(game, bots)
    return not needed or compiling.is_ready(game, needed, loop)


def prepare(game: Game, bots: Bots) -> bool:
    """Compile what these bots need. False, with one warning, if the game must run interpreted."""
    needed, loop = _to_compile(game, bots)
    if reason := needed and compiling.obstacle(game, needed, loop):
        compiling.warn_once(game, reason)
    return not reason


def _onward(game: Game, start: Match | None, seen_by: int | None) -> Onward | None:
    if start is None:
        if seen_by is not None:
            raise BadInput("seen_by needs a match to start from.")
        return None
    if (start.game.base_name, start.game.seats) != (game.base_name, game.seats):
        raise BadInput(
            f"A match of {start.game.base_name} for {start.game.seats} cannot go on as "
            f"{game.base_name} for {game.seats}."
        )
    return Onward(start.copy(), start._seat(seen_by))


def _speed(game: Game, bots: Bots, compiled: bool) -> Speed:
    if compiled and prepare(game, bots):
        return Compiled()
    return Interpreted(checked=game._has_users_code)


def sit_down(
    game: Game,
    bots: Bots,
    seed: int,
    onward: Onward | None = None,
    *,
    compiled: bool = True,
    stop: Stop | None = None,
) -> Sitting:
    seated, speed = _bots(game, bots), _speed(game, bots, compiled)
    if any(bot.is_own for bot in seated):
        sitting = Sitting(game, seated, seed, onward, Interpreted(game._has_users_code), stop)
        for seat, bot in zip(sitting.table.seats, seated, strict=False):
            if bot.budget and isinstance(speed, Compiled):
                seat.method = Method.SCRIPTED
                seat.script = Adviser(game, bot, speed, stop).as_script(sitting.table)
        return sitting
    return Sitting(game, seated, seed, onward, speed, stop)


def play_games(
    game: Game,
    bots: Bots,
    seed: int,
    first: int,
    count: int,
    *,
    start: Match | None = None,
    seen_by: int | None = None,
    compiled: bool = True,
    stop: Stop | None = None,
    dice_of: int | None = None,
) -> Batch:
    """Safe on many threads at once. After `stop`, the batch has only the games that finished.

    With `dice_of`, every game has that game's deal and dice, and only the bots' chance varies.
    """
    onward = _onward(game, start, seen_by)
    sitting = sit_down(game, bots, seed, onward, compiled=compiled, stop=stop)
    if dice_of is not None:
        sitting.table.dice_key = game_key(seed, dice_of)
    # Metrics so far would tell a seat what it cannot know, so a view's games have none.
    measured = seen_by is None or not game.has_secrets
    outcomes: list[NDArray[Any]] = []
    figures: dict[str, list[NDArray[Any]]] = {name: [] for name in game.metrics}
    tallies: dict[str, Any] = dict.fromkeys(game.tallies, 0)
    ran = bytearray(1 + len(game._logic.replaced_rules))
    for played, metrics in checked_games(sitting, first, count, ran):
        outcomes.append(played)
        for name, parts in figures.items():
            parts.append(metrics[name] + (0.0 if measured else np.nan))
        for name in tallies:
            tallies[name] += metrics[name].sum(axis=0, dtype=np.int64) * measured
        if stop and stop.is_set():
            break
    every = np.concatenate(outcomes)
    kinds = int(np.bitwise_or.reduce(every["kinds"]))
    used = [kind for at, kind in enumerate(game.kinds) if kinds >> min(at, MOST_KINDS) & 1]
    used += [rule for slot, rule in enumerate(game._logic.replaced_rules) if ran[slot]]
    return Batch(
        first=first,
        count=len(every),
        winners=every["winners"][:, : game.seats].copy(),
        ending=every["ending"].copy(),
        length=every["length"].copy(),
        moves=every["moves"].copy(),
        signature=every["signature"].astype(np.uint64),
        metrics={name: np.concatenate(parts) for name, parts in figures.items()},
        tallies=tallies,
        used=frozenset(used),
        simulations=sitting.table.thinking.simulations,
    )


def replay_game(
    game: Game,
    bots: Bots,
    seed: int,
    index: int,
    *,
    start: Match | None = None,
    seen_by: int | None = None,
    compiled: bool = True,
) -> Match:
    """One game of a run as a match, with every move and roll."""
    onward = _onward(game, start, seen_by)
    sitting = sit_down(game, bots, seed, onward, compiled=compiled)
    sitting.play(index, 1)
    match = Match._started(game, seed, index, onward)
    for move in sitting.history():
        if move not in match._legal():
            raise rule_error(Misplay(NO_REPEAT), game, seed, index)
        match._play(move)
    return match


def choose_move(match: Match, bot: Player) -> str:
    """The bot's move for a board: a search thinks less, interpreted, until it is compiled."""
    seated = [read_bot(match.game, bot)]
    if not seated[0].budget or compiling.is_ready(match.game, seated, CHOOSE):
        return decide(match, bot)
    compiling.start_compiling(match.game, seated)
    hurried = seated[0]._replace(budget=min(seated[0].budget, INTERPRETED_BUDGET))
    return _choice(match, hurried, Interpreted())


def decide(match: Match, bot: Player, *, compiled: bool = True) -> str:
    """The bot's move for the player, from that seat's view: the one it makes in a simulation."""
    game, seated = match.game, read_bot(match.game, bot)
    if not (compiled and seated.budget) or compiling.obstacle(game, [seated], CHOOSE):
        return _choice(match, seated, Interpreted())
    try:
        return _choice(match, seated, Compiled())
    except CompiledFailure:
        _choice(match, seated, Interpreted(checked=True))
        raise rule_error(Misplay(DISAGREEMENT), game, match.seed, match.index) from None


def _choice(match: Match, bot: Bot, speed: Speed) -> str:
    if match.over:
        raise BadInput("The game is over, so there is no move to choose.")
    game, player, legal = match.game, match._state.player, match._legal()
    memory = match._memories.setdefault((player, bot.name), game._definition.memory())
    key, decisions = game_key(match.seed, match.index), match.movers.count(player)
    try:
        adviser = Adviser(game, bot, speed, copies=match._memories)
        return legal[adviser.choose(match._state, key, decisions, memory)]
    except (CompiledFailure, WorkbenchError):
        raise
    except Exception as error:
        raise rule_error(error, game, match.seed, match.index) from error
