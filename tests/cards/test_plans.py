"""Bots without code."""

import pytest

import workbench as wb
from tests.cards.starter import GAME, PLAIN
from workbench.bots.adviser import decide, features_met
from workbench.bots.arena import Arena
from workbench.bots.network.features import kind_keys


def own_moves(game, bot, games=6, rival="keen"):
    arena = Arena(game, [bot, rival], 1, compiled=False)
    matches = map(arena.replay, range(games))
    return [[m for m, seat in zip(e.history, e.movers, strict=True) if seat == 0] for e in matches]


@pytest.mark.parametrize(
    ("plan", "turns"),
    [("buy Prize; Gold; Silver", 16.8), ("buy Prize; Gold; one Smith; Silver", 14.93)],
)
@pytest.mark.slow
def test_two_well_known_buying_plans_have_their_known_pace(plan, turns):
    alone = GAME.with_cards(PLAIN).variant(players=1, goal=4)
    assert wb.simulate(alone, plan, 40_000).table.length.mean() == pytest.approx(turns, abs=0.04)


def test_a_list_takes_the_first_that_it_can_and_nothing_else():
    games = own_moves(GAME, "buy Castle; one Smith; the dearest treasure; never Copper")
    assert [moves.count("buy Smith") for moves in games] == [1] * 6
    bought = {move for moves in games for move in moves if move.startswith("buy")}
    assert bought == {f"buy {name}" for name in ("Castle", "Smith", "Gold", "Jewel", "Silver")}
    assert all("play Smith" in moves for moves in games)


def test_any_bot_can_be_barred_from_a_card_or_made_to_take_it():
    assert not any("buy Silver" in moves for moves in own_moves(GAME, "random without Silver", 2))
    assert not any("play Smith" in moves for moves in own_moves(GAME, "keen without play smith"))
    assert [m[:2] for m in own_moves(GAME, "keen with two Copper", 2)] == [["buy Copper"] * 2] * 2


def test_a_numbered_move_is_known_by_its_name():
    game = wb.game("tic-tac-toe")
    assert [moves[0] for moves in own_moves(game, "random with b2", 3, "random")] == ["b2"] * 3
    assert [moves[0] for moves in own_moves(game, "c3; b2", 3, "random")] == ["c3"] * 3


def test_on_a_board_it_makes_the_moves_of_a_simulation():
    bot = "buy Castle; Gold; one Smith; Silver"
    played, match = Arena(GAME, bot, 0, compiled=False).replay(0), wb.Match(GAME)
    while not match.over:
        match.play(decide(match, bot))
    assert match.history == played.history


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("buy Smth; Gold", "Unknown move or card 'buy smth'. Did you mean 'buy smith'"),
        ("keen without two Gold", "takes no number"),
        (";", "names no move"),
        ("kean", "Did you mean 'keen'"),
    ],
)
def test_a_bad_plan_is_refused_before_any_game(bot, words):
    with pytest.raises(wb.BadInput, match=words):
        wb.simulate(GAME, bot)


def test_a_learned_bot_knows_a_card_by_its_name_and_not_its_row():
    rows = GAME.cards.table
    shuffled = GAME.variant(cards=[rows[1], rows[0], *rows[2:]])
    met = [set(features_met(wb.Match(game))) for game in (GAME, shuffled)]
    assert met[0] == met[1] > set(kind_keys(["buy"]))
