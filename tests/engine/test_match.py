import copy
import pickle

import pytest

import workbench as wb
from tests.toys import coins, played

GAME = coins()


def test_a_match_is_played_by_name_and_undone():
    match = played(wb.game("tic-tac-toe"), "a1", "b2", " A2 ", "c3")
    match.play("a3")
    assert (match.over, match.winners, match.ending, match.player) == (True, (0,), "win", None)
    match.undo()
    assert (match.player, match.length, len(match.moves())) == (0, 4, 5)


def test_an_illegal_move_changes_nothing():
    match = played(GAME, "hide 1")
    with pytest.raises(wb.BadInput, match="'hide 4' is not a legal move for Seat 1 now"):
        match.play("hide 4")
    assert match.history == ["hide 1"]
    with pytest.raises(wb.BadInput, match="no move to undo"):
        wb.Match(GAME).undo()
    with pytest.raises(wb.BadInput, match="seat must be a whole number from 0 to 1"):
        match.view(2)


def test_undo_does_not_reroll():
    match = played(GAME, "hide 1", "hide 1", "roll", "roll", "roll", seed=3)
    scores = match.view(0)["scores"]
    for _ in range(3):
        match.undo()
    for _ in range(3):
        match.play("roll")
    assert match.view(0)["scores"] == scores


def test_real_dice_are_asked_for_and_checked():
    match = played(GAME, "hide 1", "hide 1")
    with pytest.raises(wb.RollNeeded) as asked:
        match.play("roll", rolls=[])
    assert asked.value.sides == 6
    for rolls, message in (([7], "1 to 6, not 7"), ([2, 2], "More rolls")):
        with pytest.raises(wb.BadInput, match=message):
            match.play("roll", rolls=rolls)
    match.play("roll", rolls=[5])
    assert match.view(None)["scores"] == [5, 0]


def test_views_and_logs_keep_secrets_until_the_end():
    match = played(GAME, "hide 2", "hide 3")
    assert [match.view(seat)["coins"] for seat in (0, 1, None)] == [[2, 0], [0, 3], [0, 0]]
    assert [line.text for line in match.log(0)] == ["hide 2", "makes a secret choice"]
    while not match.over:
        match.play("guess 3")
    assert match.view(None)["coins"] == [2, 3]
    assert match.log(None)[1].text == "hide 3"


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_is_equal_and_independent(clone):
    match = played(GAME, "hide 2", "hide 3", "roll")
    twin = clone(match)
    assert twin == match
    twin.play("roll")
    assert twin != match
    match.play("roll")
    assert twin == match


def test_a_game_with_no_scene_gets_a_button_for_each_move():
    assert wb.Match(GAME).scene(0).moves() == {"hide 1", "hide 2", "hide 3"}
