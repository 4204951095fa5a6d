"""The Resistance: compiled logicians against interpreted ones, and how importing scales.

Given a path of real games, it checks the deduction panel's chances against them instead.
"""

import itertools
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import workbench as wb
from workbench.bots.arena import Arena
from workbench.games.resistance.panel import follow
from workbench.games.resistance.state import Role
from workbench.study.logs.importing import read_games

LOGGED_GAMES, ROUNDS = 150, 3


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def speed_up(players: int, bot: str) -> None:
    def play(games: int, compiled: bool = True) -> None:
        Arena(wb.game("resistance").variant(players=players), bot, 1, compiled=compiled).play(
            0, games
        )

    play(1)
    fast = seconds(lambda: play(4_000)) / 4_000
    slow = seconds(lambda: play(30, compiled=False)) / 30
    print(f"{players} {bot} bots: {1 / fast:,.0f} a second, {slow / fast:.0f} times interpreted")


def peak_memory(path: Path) -> int:
    tracemalloc.start()
    read_games("resistance", path, keep=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def import_growth(folder: Path) -> None:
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


def calibration(path: str) -> None:
    """How often a player is a spy, by the panel's chance to a plain rebel after each mission."""
    logs, said = wb.import_games("resistance", path), []
    for number in range(1, logs.accepted, 3):  # VOTE_WEIGHT was chosen on another third
        match = logs.replay(number)
        s, rules = match._state, match.game.rules
        for seat in [seat for seat in range(rules.players) if s.roles[seat] == Role.REBEL][:1]:
            steps = [step for step in follow(s, rules, seat)[0] if step.mission]
            others = [other for other in range(rules.players) if other != seat]
            said += [(step.chances[n], n in s.spies) for step in steps for n in others]
    table = pd.DataFrame(said, columns=["chance", "spy"])
    bands = pd.cut(table.chance, [0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1 - 1e-9])
    print(table.groupby(bands, observed=True).agg(["mean", "size"]).round(2))


if __name__ == "__main__":
    if sys.argv[1:]:
        calibration(sys.argv[1])
    else:
        for players, bot in itertools.product((5, 10), ("logician", "humanlike")):
            speed_up(players, bot)
        with tempfile.TemporaryDirectory() as folder:
            import_growth(Path(folder))
