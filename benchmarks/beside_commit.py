"""Each game's speed beside another commit's: python benchmarks/beside_commit.py COMMIT [GAME ...]

Games a second of one thread. The two trees take turns, and each keeps its best of five. No game
is checked by playing it again.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
GAMES = ("decoys", "resistance", "subversion", "herotable", "goblins")
WORKER = """
import sys, time
import workbench as wb
from workbench.bots.arena import Arena

game = wb.game(sys.argv[1])
for bot in sys.stdin:
    bot = game.quick_bot if bot.strip() == "script" else bot.strip()
    arena, games = Arena(game, bot, 1), 0
    arena.outcomes(0, 1)
    began = time.thread_time()
    while (taken := time.thread_time() - began) < 0.4:
        games += len(arena.outcomes(games, min(1024, 1 + games))[0])
    print(games / taken, flush=True)
"""


def worker(tree: Path | str, name: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", WORKER, name]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=tree, env=environment, text=True, **pipes)


def rate(process: subprocess.Popen[str], bot: str) -> float:
    print(bot, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main(commit: str, *names: str) -> None:
    with tempfile.TemporaryDirectory() as then:
        archive = subprocess.run(
            ["git", "archive", commit], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "x", "-C", then], input=archive.stdout, check=True)
        for name in names or GAMES:
            with worker(then, name) as old, worker(ROOT, name) as new:
                for bot in ("random", "script"):
                    rounds = [(rate(old, bot), rate(new, bot)) for _ in range(5)]
                    before, now = map(max, zip(*rounds, strict=True))
                    print(
                        f"{name}, {bot}: {now:,.0f} games a second, {now / before:.2f} times",
                        flush=True,
                    )


if __name__ == "__main__":
    main(*sys.argv[1:])
