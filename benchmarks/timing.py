"""What the benchmarks share."""

import math
import time
from collections.abc import Callable

import workbench as wb
from workbench.bots.arena import Arena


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


def share(count: float, games: int) -> str:
    rate = count / games
    return f"{rate:.1%} ± {196 * math.sqrt(rate * (1 - rate) / games):.1f}"


def duel(game: wb.Game, bot: str, rival: str, games: int) -> str:
    """Wins and losses of `bot` in a two-player game, with half of the games in each seat."""
    first = wb.simulate(game, [bot, rival], games // 2, seed=1, progress=False).table
    second = wb.simulate(game, [rival, bot], games // 2, seed=2, progress=False).table
    won, lost = first.won_0.sum() + second.won_1.sum(), first.won_1.sum() + second.won_0.sum()
    return f"{bot} against {rival}: wins {share(won, games)}, loses {lost / games:.1%}"
