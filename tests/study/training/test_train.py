import json

import pytest

import workbench as wb
from tests.learners import COINS
from tests.study.tuning.test_sweep import Watcher, watch
from workbench.bots.learning.training import Training
from workbench.study.learning_curve import LearningCurve
from workbench.ui.display import show_bot

__all__ = ["watch"]

pytestmark = pytest.mark.usefixtures("brief_training")
BRIEFLY = "train", "tic-tac-toe", "--effort", 0.002


class UntilACurve(Watcher):
    def show(self, draft):
        self.drafts.append(draft())
        self.wants_stop = len(self.drafts[-1].trials) > 1


def test_the_curve_grows_while_it_trains_and_a_stop_gives_the_bot_so_far(watch):
    watcher = watch(UntilACurve())
    bot = wb.train(COINS, effort=0.5, workers=1)
    assert not bot.is_finished
    assert "Gain in wins over random" in repr(watcher.drafts[-1])
    assert "Its training was stopped early." in repr(LearningCurve.of(bot))


def test_a_bot_shows_its_curve_and_its_last_trials(small_bot):
    html = show_bot(small_bot)["text/html"]
    trial = small_bot.last_trials[0]
    gain = LearningCurve.of(small_bot).estimates[f"Gain over {trial.opponent}"]
    assert (gain.value, gain.high) == (trial.gain, trial.gain + trial.margin)
    assert all(part in html for part in ("<wb-plot", small_bot.name, gain.signed_text))


def test_the_command_saves_a_bot_that_others_take(command, tmp_path):
    assert "Saved tic-tac-toe.bot." in command(*BRIEFLY).out
    assert "Saved tic-tac-toe-2.bot." in command(*BRIEFLY, "--start", "tic-tac-toe.bot").out
    first, second = (wb.load_bot(f"tic-tac-toe{end}.bot") for end in ("", "-2"))
    assert second.decisions == 2 * first.decisions
    played = command("simulate", "tic-tac-toe", "--bots", "tic-tac-toe.bot,random", "--json")
    assert json.loads(played.out)["bots"] == [first.name, "random"]


@pytest.mark.parametrize("out", ["bot.txt", "notes.bot", "notes.bot/inner.bot", "folder.bot"])
def test_a_bad_out_is_refused_before_any_training(command, tmp_path, monkeypatch, out):
    (tmp_path / "notes.bot").write_text("mine")
    (tmp_path / "folder.bot").mkdir()
    monkeypatch.setattr(Training, "run", lambda *_: pytest.fail("It trained."))
    refused = command(*BRIEFLY, "--out", out)
    assert (refused.code, out in refused.err) == (2, True)


def test_an_interrupt_saves_the_bot_so_far_beside_a_finished_one(command, watch):
    command(*BRIEFLY, "--out", "mine.bot")
    watch(UntilACurve())
    assert command("train", "tic-tac-toe", "--effort", 0.5, "--out", "mine.bot").code == 130
    assert wb.load_bot("mine.bot").is_finished
    assert not wb.load_bot("mine-partial.bot").is_finished
