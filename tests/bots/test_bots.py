import threading

import numpy as np
import pytest

import workbench as wb
from tests.toys import coins, played
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.bots.backends import Stop
from workbench.bots.compiling import prepare
from workbench.bots.lineup import lineup

DECOYS = wb.game("decoys")


def wins_and_losses(game, bot, rival, games):
    first = wb.simulate(game, [bot, rival], games // 2, seed=1, progress=False).table
    second = wb.simulate(game, [rival, bot], games // 2, seed=2, progress=False).table
    return first.won_0.sum() + second.won_1.sum(), first.won_1.sum() + second.won_0.sum()


def test_search_beats_random_at_decoys():
    assert wins_and_losses(DECOYS, "search", "random", 100)[0] >= 90


@pytest.mark.parametrize("rival", ["rusher", "bluffer", "hunter", "veteran"])
def test_search_is_no_worse_than_a_scripted_bot(rival):
    wins, losses = wins_and_losses(DECOYS, "search", rival, 60)
    assert wins > losses


def test_search_seldom_stalls_at_decoys():
    assert wb.simulate(DECOYS, "search", 80, progress=False).ending_rate("turn_limit").value < 0.1


def test_search_never_loses_tic_tac_toe():
    assert wins_and_losses(wb.game("tic-tac-toe"), "search:2000", "random", 200)[1] == 0


def test_more_simulations_play_better():
    wins, losses = wins_and_losses(wb.game("connect-four"), "search:1000", "search:100", 60)
    assert wins > 3 * losses


class Pot(wb.State):
    total: int


def pot(seats):
    """In turn each seat adds 0 to 2. Even seats win together if the pot reaches the seat count."""

    def setup(s, rules, dice):
        s.total = 0

    def legal_moves(s, rules, moves):
        for amount in range(3):
            moves.add(0, amount)

    def apply(s, rules, move, dice):
        s.total += move.a
        s.player = (s.player + 1) % seats
        if s.player == 0:
            s.end()
            for seat in range(0 if s.total + dice.below(2) > seats else 1, seats, 2):
                s.win(seat)

    return wb.define(
        "pot", state=Pot, setup=setup, legal_moves=legal_moves, apply=apply, seats=seats
    )


@pytest.mark.parametrize("seats", [1, 10])
def test_search_plays_for_its_team_alone_or_among_ten(seats):
    bots = ["search:300", "random"] * 5
    results = wb.simulate(pot(seats), bots[:seats], 200, progress=False)
    assert results.win_rate(0).value > 0.95


def test_search_does_not_see_the_true_secret():
    moves = {decide(played(coins(), "hide 1", f"hide {coin}"), "search:200") for coin in (1, 2, 3)}
    assert len(moves) == 1


def test_a_match_gets_the_moves_of_the_simulated_game():
    simulated, match = Arena(DECOYS, "search:30,bluffer", 4).replay(2), wb.Match(DECOYS, 4, 2)
    while not match.over:
        match.play(decide(match, ["search:30", "bluffer"][match.player]))
    assert match == simulated


def test_a_deep_guided_search_is_the_same_at_both_speeds():
    def roller(s, rules, moves, dice):
        return moves[-1]

    game = coins(bots={"roller": roller}, search=wb.Search(guide="roller"))
    slow, fast = (Arena(game, "search:600", 1, compiled=each).play(0, 3) for each in (False, True))
    assert (list(slow.signature), slow.simulations) == (list(fast.signature), fast.simulations)


def test_a_bots_memory_lasts_one_game():
    class Count(wb.Record):
        asked: int

    def counter(s, rules, moves, dice, memory):
        memory.asked += 1
        return moves[memory.asked % 3]

    game = coins(bots={"counter": counter}, memory=Count)
    assert len(set(Arena(game, "counter", 1).play(0, 4).signature)) == 1
    assert Arena(game, "counter", 1).replay(3).history[:5:2] == [
        "hide 2",
        "guess 3",
        "guess 1",
    ]


def test_a_bot_can_be_denied_a_kind_of_move():
    batch = Arena(DECOYS, "hunter without attack", 1).play(0, 50)
    assert DECOYS.endings.index("spy_caught") not in batch.ending


def test_seeds_share_no_games_and_bots_leave_the_dice_alone():
    chance = DECOYS.preset("chance")
    one, two = (Arena(chance, "random", seed).play(0, 500).signature for seed in (1, 2))
    assert len(np.unique([one, two])) > 995  # a first-turn catch can repeat by chance
    rolls = [
        [roll for frame in Arena(chance, bots, 1).replay(0)._frames for roll in frame.rolls]
        for bots in ("rusher", "bluffer")
    ]
    assert rolls[0] == rolls[1][: len(rolls[0])]


def test_a_stop_ends_a_long_search_and_keeps_no_half_game():
    stop = Stop()
    prepare(DECOYS, "search")
    threading.Timer(0.2, stop.set).start()
    assert Arena(DECOYS, "search:1000000", 1, stop=stop).play(0, 5).count == 0


@pytest.mark.parametrize(
    ("bots", "message"),
    [("search:0", "from 1 to"), ("rusher:5", "Only the search"), ("a,b,c", "Unknown bot"),
     (["random"] * 3, "2 seats, but 3 bots"), (3, "by its name")],
)  # fmt: skip
def test_bad_bots_are_refused(bots, message):
    with pytest.raises(wb.BadInput, match=message):
        lineup(DECOYS, bots)
