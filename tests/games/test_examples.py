from itertools import chain

import pytest

import workbench as wb
from tests.toys import played
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena

GAMES = 200_000


def test_random_tic_tac_toe_gives_the_exact_odds():
    results = wb.simulate(wb.game("tic-tac-toe"), "random", GAMES, seed=1, progress=False)
    measured = results.win_rate(0), results.win_rate(1), results.draw_rate()
    for estimate, exact in zip(measured, (0.584921, 0.288095, 0.126984), strict=True):
        assert abs(estimate.value - exact) < 4 * (exact * (1 - exact) / GAMES) ** 0.5


@pytest.mark.parametrize(
    ("changes", "columns", "winners"),
    [
        ({}, "1212121", (0,)),
        ({}, "1122334", (0,)),
        ({}, "12233434474", (0,)),
        ({}, "76655454414", (0,)),
        ({"connect": 3}, "715213", (1,)),
        ({"columns": 3, "rows": 3}, "111222333", ()),
    ],
)
def test_connect_four_ends_on_a_line_or_a_full_grid(changes, columns, winners):
    game = wb.game("connect-four").variant(**changes)
    match = played(game, *(f"drop {column}" for column in columns))
    assert (match.over, match.winners, match.length) == (True, winners, len(columns))


@pytest.mark.parametrize(("bot", "chips"), [("random", 1 / 8), ("equilibrium", -1 / 18)])
def test_kuhn_poker_has_its_known_values(bot, chips):
    results = wb.simulate(wb.game("kuhn-poker"), bot, 2 * GAMES, seed=1, progress=False)
    assert results.score(0).value == pytest.approx(chips, abs=4 * 1.5 / (2 * GAMES) ** 0.5)


def test_the_search_plays_kuhn_poker_for_chips():
    answers = {}
    for seed in range(20):
        match = wb.Match(wb.game("kuhn-poker"), seed)
        match.play("bet")
        answers.setdefault(match.view(1)["hands"][1][0], set()).add(decide(match, "search"))
    assert answers == {0: {"fold"}, 1: {"call"}, 2: {"call"}}


def test_crazy_eights_offers_the_cards_that_match_and_loses_none():
    game = wb.game("crazy-eights").variant(players=3)
    whole = Arena(game, "random", 2).replay(0)
    for match in map(whole.at, range(len(whole.history))):
        view = match.view(match.player)
        hand, top = view["hands"][match.player], view["discards"][-1]
        real = match.state(None, reveal=True)
        assert sorted(chain(*real.hands, real.deck, real.discards)) == list(range(52))
        fitting = [c for c in hand if c // 13 == view["suit"] or c % 13 in (6, top % 13)]
        offered = [move for move in match.moves() if move.startswith("play")]
        assert len(offered) == (0 if match.moves()[0].startswith("call") else len(fitting))
