"""Small games learned with no script, on one core: python benchmarks/from_nothing.py [PART ...]

Kuhn poker needs the `bench` extra. Each effort is about a minute's worth.
"""

import dataclasses
import sys
import time

import numpy as np
import pig
from timing import gain_over, games_a_second

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.learning.training import Training


def trained(game: wb.Game, effort: float) -> wb.LearnedBot:
    """With no script to ask or to play against, and with no help from the cache."""
    parts = vars(dataclasses.replace(game._definition, bots={}))
    bare = wb.define(**parts)
    wb.train(bare, 0.001, workers=1, progress=False)
    Training.cached = lambda self: None
    began = time.process_time()
    bot = wb.train(bare, effort, workers=1, progress=False)
    print(f"{game.title}: effort {effort} took {time.process_time() - began:.0f} s")
    return bot


def hog() -> None:
    bot = trained(pig.GAME, 7)
    print("  against hold-at-20:", gain_over(pig.WITH_SCRIPT, bot, "hold-at-20", 100_000))


def noughts() -> None:
    game = wb.game("tic-tac-toe")
    bot = trained(game, 3)
    for rival in ("random", "search:10", "search:100", "search"):
        first = Arena(game, [bot, rival], 1).play(0, 1000).winners[:, 1]
        second = Arena(game, [rival, bot], 1).play(0, 1000).winners[:, 0]
        print(f"  loses {np.mean([first, second]):.2%} to {rival}")


def kuhn() -> None:
    import kuhn_poker
    from open_spiel.python.algorithms.exploitability import exploitability

    bot = trained(wb.game("kuhn-poker"), 6)
    table = kuhn_poker.sampled(lambda card, history: kuhn_poker.our_bets(card, history, bot), 1500)
    print(f"  a best reply takes {exploitability(kuhn_poker.THEIRS, table):.3f} a hand")


def eights() -> None:
    game = wb.game("crazy-eights")
    print("  against search:", gain_over(game, trained(game, 2.4), "search", 2000))


def four() -> None:
    game = wb.game("connect-four")
    bot = trained(game, 5)
    speeds = [games_a_second(game, each) for each in (f"expert@{bot.hash}:200", "search")]
    lengths = [
        Arena(game, each, 1).play(0, 40).moves.mean()
        for each in (f"expert@{bot.hash}:200", "search")
    ]
    budget = round(200 * speeds[0] * lengths[0] / (speeds[1] * lengths[1]))
    result = gain_over(game, f"expert@{bot.hash}:{budget}", "search", 400)
    print(f"  expert:{budget}, which thinks as long as search, against it: {result}")


if __name__ == "__main__":
    for part in (hog, noughts, kuhn, eights, four):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
