"""Each game's speed and its cost of compiling: python benchmarks/compiled.py [GAME]...

Interpreted games run on plain objects, with none of the checks that a board adds.
"""

import inspect
import os
import subprocess
import sys
import tempfile
import time

from timing import moves_a_second

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.compiling import prepare
from workbench.engine.native.machine_code import assembled

REPLACED = {
    "connect-four": "makes_line",
    "crazy-eights": "can_play",
    "decoys": "can_attack",
    "go-fish": "lay_down_books",
    "goblins": "shelter",
    "hearts": "can_play",
    "herotable": "roll_shocks",
    "kuhn-poker": "faces_bet",
    "resistance": "may_sabotage",
    "subversion": "attack_roll",
}
"""For each game, a rule that a designer might well replace."""


def replacing(game: wb.Game) -> str:
    """Processor seconds from a new version of one rule to its first compiled games."""
    name = REPLACED[game.base_name]
    original = game.functions[name]
    arguments = ", ".join(inspect.signature(original).parameters)
    scope = {"original": original}
    exec(f"def replacement({arguments}):\n    return original({arguments})", scope)
    began = time.process_time()
    variant, report = game.variant(**{name: scope["replacement"]}), []
    for bot in (game.quick_bot, "search:2"):
        Arena(variant, bot, 1).play(0, 1)
        report.append(f"{time.process_time() - began:.1f} s")
    return f"replacing {name}: {report[0]} to the quick bot's first game, {report[1]} the search's"


def games_a_second(game: wb.Game, bot: str) -> float:
    prepare(game, bot)
    games, began = 0, time.thread_time()
    while (taken := time.thread_time() - began) < (8 if bot == "search" else 1):
        games += Arena(game, bot, 1).play(games, 1 + games // 2).count
    return games / taken


def compiling(game: wb.Game) -> str:
    """Processor seconds and entry points compiled for the quick bot, and then for the search."""
    report = []
    for bot in (game.quick_bot, "search"):
        before, began = len(assembled), time.process_time()
        prepare(game, bot)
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
    rates = ", ".join(f"{bot} {games_a_second(game, bot):,.1f}" for bot in game.bots)
    print(f"  games a second on one thread: {rates}\n  {replacing(game)}")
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
