"""The design loop's speed on Decoys, and how well its bots play: python benchmarks/decoys.py"""

import os
import tempfile

from compiled import compiling
from timing import duel, seconds

import workbench as wb

GAMES = 2_000


def can_attack(s, rules, spy, target):
    return abs(spy.x - target.x) + abs(spy.y - target.y) <= 2


def main() -> None:
    base = wb.game("decoys")
    print(f"Cold: {compiling(base)}")
    print(f"A field changed: {compiling(base.variant(move_points=6))}")
    print(f"can_attack replaced: {compiling(base.variant(can_attack=can_attack))}")
    wb.simulate(base, "search", 2, progress=False)
    one, two = (
        seconds(lambda n=n: wb.simulate(base, "search", 200, workers=n, progress=False))
        for n in (1, 2)
    )
    print(f"200 search games: {one:.1f} s on one thread, {two:.1f} s on two: {one / two:.2f} times")
    for rival in ("random", *base.scripts):
        print(duel(base, "learned", rival, GAMES), flush=True)
    stalls = wb.simulate(base, "learned", GAMES, progress=False).ending_rate("turn_limit")
    print(f"learned with itself reaches the turn limit in {stalls}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["WORKBENCH_CACHE"] = cache
        main()
