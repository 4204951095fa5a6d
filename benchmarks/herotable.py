"""How well `learned` plays Herotable with equal forces: python benchmarks/herotable.py"""

from timing import duel

import workbench as wb

GAMES = 2_000

if __name__ == "__main__":
    game = wb.game("herotable")
    for rival in ("random", *game.scripts):
        print(duel(game, "learned", rival, GAMES), flush=True)
