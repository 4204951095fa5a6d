"""What the benchmarks share."""

import math
import time
from collections.abc import Callable

import numpy as np

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.context import GAMES_PER_CALL
from workbench.bots.lineup import Bots, Player


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def moves_a_second(game: wb.Game, bots: str, *, compiled: bool, at_least: float = 1.0) -> float:
    """On one thread, over doubling numbers of games until a run lasts long enough."""
    Arena(game, bots, 0, compiled=compiled).play(0, 0)
    games = 1
    while True:
        began = time.thread_time()
        batch = Arena(game, bots, 1, compiled=compiled).play(0, games)
        if (taken := time.thread_time() - began) >= at_least:
            return int(batch.moves.sum()) / taken
        games *= 2


def games_a_second(game: wb.Game, bots: Bots, *, at_least: float = 1.0) -> float:
    """As `moves_a_second`, compiled."""
    arena, games = Arena(game, bots, 1), 1
    while True:
        began = time.thread_time()
        arena.outcomes(0, games)
        if (taken := time.thread_time() - began) >= at_least or games == GAMES_PER_CALL:
            return games / taken
        games *= 2


def points(game: wb.Game, bot: Player, rival: Player, games: int) -> np.ndarray:
    """For each game, with `bot` in each seat in turn: 1 for its win, and between two, ½ a draw."""
    found = []
    for seat in range(game.seats):
        bots = [bot if each == seat else rival for each in range(game.seats)]
        winners = Arena(game, bots, 1).play(0, games // game.seats).winners
        found.append(winners[:, seat] + (game.seats == 2) * ~winners.any(axis=1) / 2)
    return np.concatenate(found)


def gain_over(game: wb.Game, bot: Player, rival: Player, games: int) -> str:
    """The bot's points against the rival; and unless par is a half, the rival's in its place."""
    found = points(game, bot, rival, games)
    text = f"{found.mean():.1%} ± {196 * found.std(ddof=1) / math.sqrt(len(found)):.1f}"
    if game.seats == 2:
        return f"{text} ({np.mean(found == 0.5):.0%} drawn)"
    return f"{text}, where the other has {points(game, rival, rival, games).mean():.1%}"


def share(count: float, games: int) -> str:
    rate = count / games
    return f"{rate:.1%} ± {196 * math.sqrt(rate * (1 - rate) / games):.1f}"


def duel(game: wb.Game, bot: str, rival: str, games: int) -> str:
    """Wins and losses of `bot` in a two-player game, with half of the games in each seat."""
    first = wb.simulate(game, [bot, rival], games // 2, seed=1, progress=False).table
    second = wb.simulate(game, [rival, bot], games // 2, seed=2, progress=False).table
    won, lost = first.won_0.sum() + second.won_1.sum(), first.won_1.sum() + second.won_0.sum()
    return f"{bot} against {rival}: wins {share(won, games)}, loses {lost / games:.1%}"
