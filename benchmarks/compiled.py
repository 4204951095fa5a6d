"""Compiled against interpreted, and the cost of compiling: python benchmarks/compiled.py [GAME]...

Interpreted games run on plain objects, with none of the checks that a board adds.
"""

import os
import subprocess
import sys
import tempfile
import time

from timing import moves_a_second

import workbench as wb
from workbench.bots import arena
from workbench.engine.native.machine_code import assembled


def compiling(game: wb.Game) -> str:
    """Processor seconds and entry points compiled for the quick bot, and then for the search."""
    report = []
    for bot in (game.quick_bot, "search"):
        before, began = len(assembled), time.process_time()
        arena.prepare(game, bot)
        taken = time.process_time() - began
        report.append(f"{bot} {taken:.1f} s ({len(assembled) - before} compiled)")
    return ", ".join(report)


def in_new_process(name: str, cache: str) -> str:
    command = [sys.executable, __file__, "--compile", name]
    environment = os.environ | {"WORKBENCH_CACHE": cache}
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True
    ).stdout


def measure(name: str, cache: str) -> None:
    game = wb.game(name)
    print(f"{name}\n  first process:  {in_new_process(name, cache)}", end="")
    print(f"  second process: {in_new_process(name, cache)}", end="")
    for bot in dict.fromkeys(["random", game.quick_bot]):
        slow, fast = (moves_a_second(game, bot, compiled=each) for each in (False, True))
        print(
            f"  {bot}: {fast:,.0f} moves a second, {fast / slow:.0f} times interpreted", flush=True
        )


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        print(
            f"The game loop and search, once for all games: {in_new_process('tic-tac-toe', cache)}"
        )
        os.environ["WORKBENCH_CACHE"] = cache
        for name in names or [name for name in wb.games() if name != "tic-tac-toe"]:
            measure(name, cache)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--compile"]:
        print(compiling(wb.game(sys.argv[2])))
    else:
        main(sys.argv[1:])
