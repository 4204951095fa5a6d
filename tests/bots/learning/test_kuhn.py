"""A long training ends near the equilibrium of a bluffing game, and does not circle away."""

import itertools

import pytest

import workbench as wb
from workbench.bots.adviser import Adviser
from workbench.bots.backends import Interpreted
from workbench.bots.lineup import read_bot

KUHN = wb.game("kuhn-poker")
HISTORIES = {"": (), "p": ("check",), "b": ("bet",), "pb": ("check", "bet")}


def bet_chance(bot, card, moves):
    seat, matches = len(moves) % 2, (wb.Match(KUHN, 1, index) for index in itertools.count())
    match = next(each for each in matches if each.view(seat)["hands"][seat] == [card])
    for move in moves:
        match.play(move)
    adviser = Adviser(KUHN, read_bot(KUHN, bot), Interpreted())
    adviser.choose(match.state(seat), 0, 0, wb.Record(), 0)
    passive, bet = adviser._context.mind.chances[:2]
    return bet / (passive + bet)


@pytest.mark.slow
def test_a_best_reply_takes_little_from_a_long_training():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python import policy
    from open_spiel.python.algorithms.exploitability import exploitability

    bot = wb.train(wb.define(**vars(KUHN._definition) | {"bots": {}}), 6, progress=False)
    theirs = pyspiel.load_game("kuhn_poker")
    table = policy.TabularPolicy(theirs)
    for card, (history, moves) in itertools.product(range(3), HISTORIES.items()):
        chance = bet_chance(bot, card, moves)
        table.policy_for_key(f"{card}{history}")[:] = 1 - chance, chance
    assert exploitability(theirs, table) < 0.025
