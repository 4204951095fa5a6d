"""Memory and time of a million games, against a tenth as many: python benchmarks/scale.py"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import workbench as wb

BOT = "hunter"


def peak_megabytes() -> float:
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte


def timed(games: int) -> tuple[wb.Results, np.ndarray]:
    """The results, and the seconds they took by the clock and on the processors."""
    began = np.array([time.perf_counter(), time.process_time()])
    results = wb.simulate(wb.game("decoys"), BOT, games, progress=False)
    repr(results)
    return results, [time.perf_counter(), time.process_time()] - began


def main() -> None:
    # Compiling has a peak of its own, so another process fills the cache.
    warm = [sys.executable, "-m", "workbench", "simulate", "decoys", "--bots", BOT, "--games", "1"]
    subprocess.run(warm, check=True, capture_output=True)
    timed(100)
    before = timed(100_000)[1]
    results, large = timed(1_000_000)
    print(f"{len(results.table):,} games of Decoys, {len(results.estimates)} figures")
    print(f"Peak memory with the table and figures: {peak_megabytes():.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("games.csv", "games.parquet"):
            results.save(Path(folder, name))
            print(f"Peak after saving {name}: {peak_megabytes():.0f} MB")
    small = (before + timed(100_000)[1]) / 2
    for kind, tenth, whole in zip(("Clock", "Processor"), small, large, strict=True):
        print(
            f"{kind} time: {tenth:.1f} s for 100,000 games, {whole:.1f} s for 1,000,000: "
            f"{whole / tenth:.1f} times as long"
        )


if __name__ == "__main__":
    main()
