import pytest

import workbench as wb
from tests.learners import COINS
from tests.ui.driver import attributes, play_first_move, record, send, text, until
from workbench.bots.learning import training
from workbench.ui.board import session

pytestmark = pytest.mark.usefixtures("brief_training")


def test_the_lab_shows_the_shipped_bots_figures_while_its_bots_adapt(shipped):
    lab = wb.lab(shipped.variant(goal=20))
    status = lab._figures.status
    pictures = record(status)
    until(lambda: attributes(status, "phase")[0] in ("done", "failed"))
    assert any("by the shipped bot, not yet adapted" in picture for picture in pictures)
    assert "2,000 games by learned." in text(status)
    assert lab.results.estimates == wb.simulate(lab.game, games=2_000, progress=False).estimates
    lab.close()


def test_a_board_plays_the_shipped_weights_as_they_are(shipped, small_bot, monkeypatch):
    asked, choose = [], session.choose_move
    monkeypatch.setattr(training.Training, "run", lambda *_: pytest.fail("It trained."))
    monkeypatch.setattr(session, "choose_move", lambda m, bot: asked.append(bot) or choose(m, bot))
    board = wb.play(shipped.variant(goal=20), seed=1)
    play_first_move(board.widget)
    until(lambda: len(board.match.history) == 2)
    send(board.widget, "hint")
    until(lambda: board._state.hint)
    send(board.widget, "forecast")
    until(lambda: "200 of 200 learned games" in text(board.widget))
    assert board._session.seats == ["human", "expert"]
    assert asked == [f"expert@{small_bot.hash}"] * 2
    board.close()


def test_a_board_says_that_its_bot_is_training(monkeypatch):
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 2_000_000)
    board = wb.play(COINS, ["learned", "human"], seed=1)
    until(lambda: "Training the bots" in text(board.widget))
    send(board.widget, "seat", "0 random")
    until(lambda: board.match.history)
    assert "Training the bots" not in text(board.widget)
    board.close()
