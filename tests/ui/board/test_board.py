import threading

import pytest

import workbench as wb
from tests.ui.driver import attributes, picture, record, send, text, until
from tests.ui.race import RACE
from workbench.bots import compiling
from workbench.bots.adviser import choose_move


@pytest.fixture
def play():
    boards = []

    def open_board(*arguments, **options):
        boards.append(board := wb.play(*arguments, **options))
        until(lambda: "Compiling" not in text(board.widget))
        return board, board.widget

    yield open_board
    for board in boards:
        board.close()


def move(surface, name):
    until(lambda: name in attributes(surface, "move"))
    send(surface, "move", name)


def my_turn(surface):
    until(lambda: attributes(surface, "move"))


def test_a_human_plays_a_bot_to_the_end(play):
    board, surface = play(RACE.variant(goal=3), ["human", "first"], seed=4)
    move(surface, "hide 2")
    assert "Seed" not in text(surface)
    move(surface, "roll")
    assert board.match.history == ["hide 2", "hide 1", "roll"]
    assert "Blue wins" in text(surface)
    assert "hide 1" in text(surface)
    assert "Seed 4" in text(surface)


def test_secrets_and_their_number_never_reach_the_browser(play):
    """One bot hides 1. The other hides 3, and makes three unannounced moves on its turn."""
    seen = {}
    for bot in ("first", "last"):
        board, surface = play(RACE.variant(goal=40), ["human", bot], seed=1)
        pictures = record(surface)
        for name in ("hide 1", "roll", "roll"):
            move(surface, name)
        my_turn(surface)
        for line in range(6):
            send(surface, "seek", line)
        seen[bot] = [html.replace(" selected", "") for html in pictures]
        assert board.match.history.count("fidget") == (3 if bot == "last" else 0)
        assert {key for key in surface.get_state() if key[0] != "_"} == {
            *("html", "layout", "tabbable", "tooltip")
        }
    assert seen["first"] == seen["last"]


def test_a_curtain_falls_between_humans_with_secrets(play):
    curtains = []
    for bonus in ("hide 1", "hide 3"):
        _, surface = play(RACE, "human", seed=1)
        assert attributes(surface, "move") == []
        send(surface, "lift")
        move(surface, bonus)
        assert "Pass the screen to ■ Orange" in text(surface)
        curtains.append(picture(surface))
        send(surface, "forecast")
        assert "wb-forecast" not in surface.html
        send(surface, "lift")
        assert attributes(surface, "move") == ["hide 1", "hide 2", "hide 3"]
        curtains.append(picture(surface))
    assert curtains[:2] == curtains[2:]


def test_humans_with_no_secrets_need_no_curtain(play):
    board, surface = play(wb.game("tic-tac-toe"), "human")
    for _ in range(2):
        send(surface, "move", attributes(surface, "move")[0])
    assert board.match.movers == [0, 1]


def test_undo_takes_back_my_move_and_the_answer(play):
    board, surface = play(RACE.variant(goal=40), ["human", "last"], seed=1)
    move(surface, "hide 1")
    move(surface, "roll")
    my_turn(surface)
    send(surface, "undo")
    assert board.match.history == ["hide 1", "hide 3"]


def test_a_double_click_moves_once(play):
    board, surface = play(RACE, ["human", "first"], seed=1)
    move(surface, "hide 1")
    my_turn(surface)
    (stamp,) = attributes(surface, "stamp")
    for _ in range(2):
        send(surface, "move", "fidget", stamp)
    assert board.match.history.count("fidget") == 1


def test_real_dice_are_asked_for_at_set_up_and_for_every_seat(play):
    game = RACE.variant(goal=40, start_roll=True)
    board, surface = play(game, ["human", "first"], real_dice=True)
    assert "Roll a d4" in text(surface)
    send(surface, "roll", "3, 5")
    assert "A d4 shows 1 to 4, not '5'" in text(surface)
    assert "so far: 3" in text(surface)
    send(surface, "roll", " 4 ")
    move(surface, "hide 1")
    move(surface, "roll")
    send(surface, "roll", "6")
    until(lambda: "Roll a d6" in text(surface))
    send(surface, "roll", "2")
    assert board.match.view(0)["points"] == [13, 2]


def test_looking_back_and_playing_on(play):
    board, surface = play(wb.game("tic-tac-toe"), "random", seed=3)
    until(lambda: board.match.over)
    history = board.match.history
    send(surface, "seek", 2)
    send(surface, "step", 1)
    assert f"Looking back: 3 of {len(history)}" in text(surface)
    send(surface, "branch")
    assert board.match.history == history[:3]
    assert set(attributes(surface, "move")) == set(board.match.moves())


def test_a_hint_is_the_search_bots_move(play):
    board, surface = play(RACE, ["human", "first"], seed=1)
    send(surface, "hint")
    until(lambda: f"would play {choose_move(board.match, 'search')}" in text(surface))


def test_the_forecast_knows_only_what_my_seat_knows(play):
    answers = []
    for bot in ("first", "last"):
        _, surface = play(RACE, ["human", bot], seed=1)
        move(surface, "hide 1")
        my_turn(surface)
        send(surface, "forecast")
        until(lambda surface=surface: "200 of 200 search games" in text(surface))
        answers.append(text(surface).partition("Blue wins")[2])
    assert "from what Blue knows" in answers[0]
    assert answers[0] == answers[1]


def test_a_saved_game_is_opened_on_another_board_and_saved_to_the_same_file(play, tmp_path):
    board, surface = play(wb.game("tic-tac-toe"), "human")
    move(surface, "a1")
    assert "unsaved" in text(surface)
    send(surface, "file save as", f' "{tmp_path / "mine"}" ')
    assert "unsaved" not in text(surface)
    other, surface = play(wb.game("tic-tac-toe"), "human")
    send(surface, "file open", str(tmp_path / "mine"))
    assert other.match == board.match
    move(surface, "b2")
    send(surface, "file save")
    assert wb.Match.load(tmp_path / "mine.json").history == ["a1", "b2"]
    send(surface, "new")
    send(surface, "file save")
    assert wb.Match.load(tmp_path / "mine.json").history == ["a1", "b2"]


def test_a_new_board_offers_the_game_that_was_left_unsaved(play):
    left, surface = play(wb.game("tic-tac-toe").preset("misere"), "human")
    move(surface, "a1")
    board, surface = play(wb.game("tic-tac-toe"), "human")
    assert board.match.history == []
    assert "Carry on with your unsaved game" in text(surface)
    send(surface, "file draft", board._state.left_unsaved)
    assert board.match == left.match


def test_the_board_is_playable_while_the_rules_compile(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(compiling, "is_ready", lambda *_: False)
    monkeypatch.setattr(compiling, "obstacle", lambda *_: compiled.wait(60))
    board = wb.play(RACE)
    move(board.widget, "hide 1")
    my_turn(board.widget)
    assert "Compiling" in text(board.widget)
    compiled.set()
    until(lambda: "Compiling" not in text(board.widget))
    board.close()


def stumble(s, rules, dice):
    return s.points[7]


@pytest.mark.parametrize("seats", [["human", "first"], ["first", "first"]])
def test_a_rule_that_raises_is_shown_and_the_game_is_kept(play, seats):
    board, surface = play(RACE.variant(stride=stumble), seats, seed=5)
    if "human" in seats:
        move(surface, "hide 1")
        move(surface, "roll")
    until(lambda: "s.points[7]" in text(surface))
    assert board.match.history == ["hide 1", "hide 1"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seats": ["humman", "search"]}, "Did you mean 'human'"),
        ({"seats": ["human"] * 3}, "2 seats, but 3"),
        ({"seats": ["human", "search:x"]}, "budget"),
        ({"seed": -1}, "seed"),
        ({"overlays": "fog"}, "overlay"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(wb.BadInput, match=message):
        wb.play(RACE, **options)


def test_the_board_saves_a_games_own_report(tmp_path):
    board = wb.play(wb.game("goblins").variant(tribe_name="The Damp"), "human")
    send(board.widget, "report 0", str(tmp_path / "lair"))
    assert "The Damp" in (tmp_path / "lair.html").read_text(encoding="utf-8")
    assert "after-action" not in text(wb.play(wb.game("herotable"), "human").widget)
