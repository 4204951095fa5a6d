"""What a design's tools cost: python benchmarks/design.py [GAME BOTS GAMES]"""

import statistics
import sys
import tempfile
import time
from itertools import islice, product

from timing import seconds

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.context import GAMES_PER_CALL
from workbench.bots.learning.training import as_shipped
from workbench.bots.watching import Watcher, watch_games
from workbench.study.running.run import Run
from workbench.ui.lab.versions import Versions

VERSIONS, ROUNDS = 200, 7


def counting(name: str = "decoys", bot: str = "learned", games: str = "400") -> None:
    game, count = wb.game(name), int(games)
    bots, ratios = as_shipped(game, bot), []
    for _ in range(ROUNDS + 1):  # the first compiles
        began = time.thread_time()
        arena = Arena(game, bots, 0)
        for first in range(0, count, GAMES_PER_CALL):
            arena.outcomes(first, min(GAMES_PER_CALL, count - first))
        middle = time.thread_time()
        watch_games(game, bots, 0, 0, count, Watcher(), False, None)
        ratios.append((time.thread_time() - middle) / (middle - began))
    print(f"Counting the moves of {bot} at {name}: {statistics.median(ratios[1:]) - 1:+.1%}")


def versions() -> None:
    four, sizes = wb.game("connect-four"), product(range(3, 13), range(3, 13), (3, 4))
    with tempfile.TemporaryDirectory() as folder:
        design = wb.design(folder)
        for rows, columns, connect in islice(sizes, VERSIONS):
            variant = four.variant(rows=rows, columns=columns, connect=connect)
            design.measure(variant, "random", 20, progress=False)
        tab = seconds(lambda: Versions(wb.design(folder), lambda *_: None))
        listing = seconds(lambda: repr(wb.design(folder)))
        print(f"{len(design)} versions: listed in {listing:.2f} s; the lab's tab in {tab:.2f} s")
        started, start = [], Run.start
        Run.start = lambda run: started.append(run) or start(run)
        back = seconds(lambda: wb.design(folder).measure("v7", "random", 20))
        print(f"Going back: {back:.2f} s, and {len(started)} runs")


if __name__ == "__main__":
    versions()
    counting(*sys.argv[1:])
