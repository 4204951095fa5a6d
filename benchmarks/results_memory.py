"""The memory that loading a results CSV takes: python benchmarks/results_memory.py"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import workbench as wb

GAMES = 2_000_000


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def save(folder: Path) -> None:
    for name, games in (("small", 100), ("large", GAMES)):
        results = wb.simulate(wb.game("tic-tac-toe"), "random", games, progress=False)
        results.save(folder / f"{name}.csv")


def load(folder: Path) -> None:
    wb.Results.load(folder / "small.csv")  # so that the libraries do not count
    before, size = peak_bytes(), (folder / "large.csv").stat().st_size
    wb.Results.load(folder / "large.csv")
    print(f"{size / 1e6:.0f} MB of CSV took {(peak_bytes() - before) / size:.1f} times its size")


if __name__ == "__main__":
    if sys.argv[1:]:
        {"save": save, "load": load}[sys.argv[1]](Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            for step in ("save", "load"):  # apart, since a process's peak never falls
                subprocess.run([sys.executable, __file__, step, scratch], check=True)
