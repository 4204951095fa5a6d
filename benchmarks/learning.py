"""The five games' learned bots: python benchmarks/learning.py [PART ...] [GAME ...]

The parts are speed, scripts, sides, search, expert, reply, loop and boon. By default, all.
"""

import itertools
import secrets
import sys
import time

import numpy as np
from boons import with_boon
from timing import gain_over, games_a_second, seconds

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.learning.training import as_shipped, shipped_bot, with_weights
from workbench.bots.lineup import Player, read_bot
from workbench.bots.replies.training import ReplyTraining
from workbench.study.train import decisions_of

SLOW_GAMES = {"decoys": 300, "resistance": 1000, "herotable": 200, "subversion": 20, "goblins": 60}
"""How many games a search or an expert plays."""
REPLY_EFFORTS = {"decoys": 2.5, "resistance": 1.5, "herotable": 1.4, "subversion": 0.9}
"""About a minute of one core."""
CHANGES = {
    "decoys": {"move_points": 4},
    "resistance": {"players": 7},
    "herotable": {"max_orders": 3},
    "subversion": {"generation_period": 1},
    "goblins": {"target_population": 120},
}


def speed(game: wb.Game) -> None:
    learned = games_a_second(game, as_shipped(game, "learned"))
    search = games_a_second(game, "search", at_least=4)
    print(
        f"  {learned:,.0f} games a second, {learned / search:,.0f} times the search's {search:.3g}"
    )


def scripts(game: wb.Game) -> None:
    for script in game.scripts:
        print(f"  against {script}: {gain_over(game, shipped_bot(game), script, 2000)}")


def rebels_win(game: wb.Game, rebels: Player, spies: Player) -> float:
    """Seats are dealt their sides, so each seating keeps the games whose deal fits it."""
    won = []
    for pair in itertools.combinations(range(5), 2):
        is_spy = np.isin(range(5), pair)
        bots = [spies if each else rebels for each in is_spy]
        winners = Arena(game, bots, 1).play(0, 1000).winners
        fitting = (winners == is_spy).all(axis=1) | (winners != is_spy).all(axis=1)
        won += list(winners[fitting][:, ~is_spy][:, 0])
    return float(np.mean(won))


def sides(game: wb.Game) -> None:
    if game.name == "resistance":
        for rival, bot in itertools.product(
            ("convention", "logician"), (shipped_bot(game), "convention")
        ):
            as_rebels, as_spies = rebels_win(game, bot, rival), 1 - rebels_win(game, rival, bot)
            print(f"  {bot} against {rival}: {as_rebels:.0%} as rebels, {as_spies:.0%} as spies")


def search(game: wb.Game) -> None:
    print(
        f"  against search: {gain_over(game, shipped_bot(game), 'search', SLOW_GAMES[game.name])}"
    )


def expert(game: wb.Game) -> None:
    bot, games = as_shipped(game, "expert")[0], SLOW_GAMES[game.name]
    print(f"  expert against learned: {gain_over(game, bot, shipped_bot(game), games)}")
    if game.seats > 1:
        print(f"  expert against search: {gain_over(game, bot, 'search', games)}")


def reply(game: wb.Game) -> None:
    if effort := REPLY_EFFORTS.get(game.name):
        bot, began = with_weights(game, "learned")[0], time.process_time()
        start, patience = read_bot(game, bot).learned, game._definition.max_moves
        decisions, seed = decisions_of(effort), secrets.randbelow(10**9)
        trained = ReplyTraining(game, decisions, seed, start, {bot: 1}, patience).run(1)
        taken = time.process_time() - began
        print(f"  a reply that is trained for {taken:.0f} s: {gain_over(game, trained, bot, 2000)}")


def loop(game: wb.Game) -> None:
    """With the code compiled and no training cached, on every core."""
    wb.simulate(game, "learned", 8, progress=False)
    variant, fresh = game.variant(**CHANGES[game.name]), f"learned/{secrets.randbelow(10**9)}"
    first = seconds(lambda: wb.simulate(variant, as_shipped(variant, fresh), 200, progress=False))
    whole = seconds(lambda: wb.simulate(variant, fresh, 2000, progress=False))
    print(f"  {variant.name}: 200 first games in {first:.1f} s; adapted and 2,000 in {whole:.1f} s")


def boon(game: wb.Game) -> None:
    variant = with_boon(game.name)
    adapted, unadapted = with_weights(variant, "learned")[0], shipped_bot(game)
    used = [
        np.mean(Arena(variant, bot, 1).outcomes(0, 200)[0]["kinds"] >> len(game.kinds) & 1)
        for bot in (adapted, unadapted)
    ]
    print(f"  a new move is used in {used[0]:.0%} of games, and unadapted in {used[1]:.0%}")
    print(f"  adapted against unadapted: {gain_over(variant, adapted, unadapted, 3000)}")


def main() -> None:
    parts = [speed, scripts, sides, search, expert, reply, loop, boon]
    for name in [name for name in SLOW_GAMES if name in sys.argv] or SLOW_GAMES:
        print(name)
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            part(wb.game(name))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
