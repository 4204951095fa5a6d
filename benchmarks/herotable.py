"""How well the search plays Herotable with equal forces: python benchmarks/herotable.py"""

from timing import duel

import workbench as wb

GAMES = 100

if __name__ == "__main__":
    game = wb.game("herotable")
    for rival in game.bots[:-1]:
        print(duel(game, "search", rival, GAMES), flush=True)
