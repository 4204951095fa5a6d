"""The Resistance: compiled logicians against interpreted ones, and how importing scales."""

import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import workbench as wb
from workbench.bots.arena import Arena
from workbench.study.logs.importing import read_games

LEAST_SPEED_UP, MOST_GROWTH = 50, 11
LOGGED_GAMES, ROUNDS = 150, 3


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def speed_up(players: int, bot: str) -> float:
    def play(games: int, compiled: bool = True) -> None:
        Arena(wb.game("resistance").variant(players=players), bot, 1, compiled=compiled).play(
            0, games
        )

    play(1)
    fast = seconds(lambda: play(4_000)) / 4_000
    slow = seconds(lambda: play(30, compiled=False)) / 30
    print(f"{players} {bot} bots: {1 / fast:,.0f} a second, {slow / fast:.0f} times interpreted")
    return slow / fast


def peak_memory(path: Path) -> int:
    tracemalloc.start()
    read_games("resistance", path, keep=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def import_growth(folder: Path) -> float:
    game = wb.game("resistance").preset("avalon-court").variant(players=7)
    results = wb.simulate(game, "humanlike", LOGGED_GAMES, progress=False)
    few, many = wb.export_games(results, folder / "few.jsonl"), folder / "many.jsonl"
    many.write_bytes(few.read_bytes() * 10)
    read_few, read_many = (partial(wb.import_games, "resistance", path) for path in (few, many))
    read_few()
    # The short file is timed ten times over, so that both timings meet as much noise.
    times = [
        (sum(seconds(read_few) for _ in range(10)) / 10, seconds(read_many)) for _ in range(ROUNDS)
    ]
    growth = statistics.median(long / short for short, long in times)
    rate = 10 * LOGGED_GAMES / statistics.median(long for _, long in times)
    print(
        f"Importing: {rate:,.0f} games a second; ten times as many take {growth:.1f} times as long"
    )
    print(f"Counting them takes {peak_memory(many) / peak_memory(few):.2f} times the memory")
    return growth


def main() -> None:
    ratios = [speed_up(players, bot) for players in (5, 10) for bot in ("logician", "humanlike")]
    with tempfile.TemporaryDirectory() as folder:
        growth = import_growth(Path(folder))
    if min(ratios) < LEAST_SPEED_UP or growth > MOST_GROWTH:
        sys.exit(f"Missed a target: {LEAST_SPEED_UP} times interpreted, or {MOST_GROWTH} as long.")


if __name__ == "__main__":
    main()
