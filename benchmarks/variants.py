"""The worked variants of each game's page: python -m benchmarks.variants [GAME ...]

For each, the processor time to its first compiled game, and how its adapted bots use it.
"""

import sys
import time

import workbench as wb
from tests.games.worked_variants import GAMES, variants
from workbench.bots.arena import Arena


def use_of(variant: wb.Game) -> str:
    added = [kind for kind in variant.kinds if kind not in variant.base.kinds]
    if not added:
        results = wb.simulate(variant, games=400, progress=False)
        return f"length {results.mean('length')}"
    report = wb.move_report(variant, games=400, progress=False)
    return ", ".join(f"`{kind}` is played in {report[kind].games} of games" for kind in added)


for name in sys.argv[1:] or GAMES:
    Arena(wb.game(name), "random", 1).play(0, 1)
    for variant in variants(name):
        began = time.process_time()
        Arena(variant, "random", 1).play(0, 1)
        taken = time.process_time() - began
        print(f"{name}, {variant.name}: compiled in {taken:.1f} s; {use_of(variant)}", flush=True)
