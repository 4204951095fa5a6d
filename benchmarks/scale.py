"""Memory and time of a million games, against a tenth as many: python benchmarks/scale.py"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workbench as wb

BOT = "rusher"
ROUNDS = 3


def peak_megabytes() -> float:
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte


def seconds_for(games: int) -> float:
    began = time.perf_counter()
    repr(wb.simulate(wb.game("decoys"), BOT, games, progress=False))
    return time.perf_counter() - began


def main() -> None:
    # Compiling has a peak of its own, so another process fills the cache.
    warm = [sys.executable, "-m", "workbench", "simulate", "decoys", "--bots", BOT, "--games", "1"]
    subprocess.run(warm, check=True, capture_output=True)
    seconds_for(100)
    results = wb.simulate(wb.game("decoys"), BOT, 1_000_000, progress=False)
    print(f"{len(results.table):,} games of Decoys, {len(results.estimates)} figures")
    print(f"Peak memory with the table and figures: {peak_megabytes():.0f} MB (target: under 500)")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("games.csv", "games.parquet"):
            results.save(Path(folder, name))
            print(f"Peak after saving {name}: {peak_megabytes():.0f} MB")
    del results
    pairs = [(seconds_for(100_000), seconds_for(1_000_000)) for _ in range(ROUNDS)]
    small, large = (sum(side) / ROUNDS for side in zip(*pairs, strict=True))
    print(f"100,000 games: {small:.1f} s; 1,000,000: {large:.1f} s")
    print(f"Ten times the games take {large / small:.1f} times as long (target: at most 11)")


if __name__ == "__main__":
    main()
