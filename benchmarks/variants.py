"""The worked variants of each game's page: python -m benchmarks.variants [GAME ...]

For each, how its adapted bots use it, in 400 games.
"""

import sys

import workbench as wb
from tests.games.worked_variants import GAMES, variants


def use_of(variant: wb.Game) -> str:
    added = [kind for kind in variant.kinds if kind not in variant.base.kinds]
    if not added:
        results = wb.simulate(variant, games=400, progress=False)
        return f"length {results.mean('length')}"
    report = wb.move_report(variant, games=400, progress=False)
    return ", ".join(f"`{kind}` is played in {report[kind].games} of games" for kind in added)


for name in sys.argv[1:] or GAMES:
    for variant in variants(name):
        print(f"{name}, {variant.name}: {use_of(variant)}", flush=True)
