"""Trying to break games: python benchmarks/breaking.py

How often planted faults are found and sound games are flagged, and how much of what a perfect reply
gains a trained one does. Times are processor time, so clear WORKBENCH_CACHE of earlier trainings.
"""

import sys
import time
from pathlib import Path

from pig import WITH_SCRIPT as PIG

import workbench as wb

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.study.breaking.planted import RACE

SEEDS = range(10, 13)
QUIET = {"progress": False, "workers": 1}


def flagged(game):
    began = time.process_time()
    leagues = [wb.strategies(game, 1, 400, seed, effort=0.05, **QUIET) for seed in SEEDS]
    kinds = [fault.kind for each in leagues for fault in each.faults]
    taken = (time.process_time() - began) / len(SEEDS)
    print(f"{game.name}: {kinds} in {len(SEEDS)} leagues, of {taken:.0f} s each", flush=True)


def beside_exact(game, bot):
    exact, began = (
        wb.solve(game, progress=False).exploitability(bot, progress=False),
        time.process_time(),
    )
    gain = wb.exploit(game, bot, 100_000, **QUIET).gain
    taken = time.process_time() - began
    print(f"{game.name}, {bot}: gains {gain} in {taken:.0f} s; at best {exact:.3f}", flush=True)


if __name__ == "__main__":
    for fault in ("combination", "loop", "stall"):
        flagged(RACE.variant(fault=fault))
    names = "tic-tac-toe", "connect-four", "kuhn-poker", "leduc-poker"
    for game in (RACE, PIG, *map(wb.game, names)):
        flagged(game)
    beside_exact(wb.game("leduc-poker"), "random")
    beside_exact(PIG, "hold-at-20")
