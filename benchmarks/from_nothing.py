"""Small games learned with no script, on one core: python benchmarks/from_nothing.py [PART ...]

Kuhn poker needs the `bench` extra. Each effort is about a minute's worth.
"""

import dataclasses
import itertools
import sys
import time

import numpy as np
import pig
from timing import gain_over, games_a_second

import workbench as wb
from workbench.bots.adviser import Adviser
from workbench.bots.arena import Arena
from workbench.bots.backends import Interpreted
from workbench.bots.learning.training import Training
from workbench.bots.lineup import read_bot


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


def bet_chance(game: wb.Game, bot: wb.LearnedBot, card: int, moves: tuple[str, ...]) -> float:
    """Read from the weights that the bot draws its move by."""
    matches = (wb.Match(game, 1, index) for index in itertools.count())
    seat = len(moves) % 2
    match = next(each for each in matches if each.view(seat)["hands"][seat] == [card])
    for move in moves:
        match.play(move)
    adviser = Adviser(game, read_bot(game, bot), Interpreted())
    adviser.choose(match.state(seat), 0, 0, wb.Record(), 0)
    passive, bet = adviser._context.mind.chances[:2]
    return bet / (passive + bet)


def kuhn() -> None:
    from kuhn_poker import HISTORIES, OURS, THEIRS, exploitability, policy

    bot, table = trained(OURS, 6), policy.TabularPolicy(THEIRS)
    for card, (history, moves) in itertools.product(range(3), HISTORIES.items()):
        chance = bet_chance(OURS, bot, card, moves)
        table.policy_for_key(f"{card}{history}")[:] = 1 - chance, chance
    print(f"  a best reply takes {exploitability.exploitability(THEIRS, table):.3f} a hand")


def eights() -> None:
    game = wb.game("crazy-eights")
    print("  against search:", gain_over(game, trained(game, 2.4), "search", 2000))


def four() -> None:
    game = wb.game("connect-four")
    bot = trained(game, 7)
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
