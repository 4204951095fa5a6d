import json
import re
from dataclasses import replace

import pytest

import workbench as wb
from tests.learners import COINS
from tests.study.tuning.test_sweep import Watcher, watch
from workbench.bots.learning import training
from workbench.bots.network import names
from workbench.study.keeping.scenario_file import save_scenario
from workbench.study.running import training as timing
from workbench.study.running.job import Job

__all__ = ["watch"]

pytestmark = pytest.mark.usefixtures("brief_training")
FEW = {"games": 200, "progress": False}
HASHED = re.compile("learned@[0-9a-f]{12}")


class Stopper(Watcher):
    """Stops a training that has made some headway."""

    def count(self, games, activity):
        self.wants_stop = bool(re.match("training the bots: [1-9]", activity))

    def say(self, text):
        return False


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(training.Training, "run", lambda *_: pytest.fail("It trained."))


@pytest.fixture
def lost_weights(monkeypatch):
    """As on another computer."""

    def lose():
        from workbench.engine.native import disk_cache

        load = disk_cache.load
        monkeypatch.setattr(names, "_known", {})
        monkeypatch.setattr(disk_cache, "load", lambda key: None if "@" in key else load(key))
        training._trained.clear()

    return lose


def test_checking_arguments_trains_nothing(shipped, no_training):
    assert Job(shipped, "learned:2", 10, 0).unplayed.bots == ("learned:2",) * 2
    with pytest.raises(wb.BadInput, match="figure"):
        wb.sweep(shipped, goal=[5, 6], figures="nonsense")
    assert wb.simulate(COINS, games=2, progress=False).bots == ("search",) * 2


def test_results_name_the_weights_and_reopen_with_the_same_intervals(shipped, tmp_path):
    results = wb.simulate(shipped, workers=1, **FEW)
    assert HASHED.fullmatch(results.bots[0])
    assert (results.about.bots_text, results.about.trainings) == ("learned", training.TRAININGS)
    assert results.mean("length").scatter.freedom == training.TRAININGS - 1
    assert wb.simulate(shipped, results.bots, **FEW).estimates == results.estimates
    results.save(tmp_path / "games.csv")
    reopened = wb.Results.load(tmp_path / "games.csv", shipped)
    assert (reopened.about, reopened.estimates) == (results.about, results.estimates)


def test_a_replay_trains_lost_weights_again_and_refuses_others(shipped, lost_weights, monkeypatch):
    results = wb.simulate(shipped, **FEW)
    lost_weights()
    assert len(results.replay(7).history) == results.table.moves[7]
    lost_weights()
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 96_000)
    with pytest.raises(wb.BadInput, match="training now gives others"):
        results.replay(7)


def test_each_side_of_a_comparison_adapts_and_a_seed_trains_apart(shipped):
    before = wb.simulate(shipped, **FEW)
    after = wb.compare(before, shipped.variant(goal=30), progress=False).after
    assert (after.about.bots_text, after.bots != before.bots) == ("learned", True)
    apart = wb.compare(before, wb.simulate(shipped, "learned/1", **FEW))
    assert apart.names == ("learned", "learned/1")
    assert apart.after.bots != before.bots
    assert wb.simulate(shipped, games=1, seed=5, progress=False).bots == before.bots


def test_own_figures_follow_their_games_trainings(shipped):
    results = wb.simulate(shipped, **FEW)
    rows = results.table.won_0
    blanked = results.estimate("", results.table.length.where(rows))
    assert results.estimate("", results.table.length[rows]).scatter == blanked.scatter
    with pytest.warns(UserWarning, match="leaves out the luck"):
        assert results.estimate("", results.table.length[rows].to_numpy()).scatter is None


def test_the_other_studies_default_to_learned_and_show_its_notes(shipped, monkeypatch):
    monkeypatch.setattr(wb.LearnedBot, "notes", ["It is <b>new</b>."])
    for study in (
        wb.sweep(shipped, goal=[6, 12], **FEW),
        wb.rank_rules(shipped, "length", {"goal": [6]}, **FEW),
        wb.tune(shipped, {"length": (1, 50)}, {"goal": [6, 12]}, **FEW),
        wb.skill(shipped, without=["roll"], **FEW),
        wb.audit(shipped, games=24, progress=False),
    ):
        assert "About learned: It is <b>new</b>.\n" in repr(study)
        assert any(figure.scatter for figure in study.estimates.values())


def test_notes_are_shown_and_stored(small_bot, tmp_path):
    from workbench.ui.pages.summaries import results_heading

    bot = replace(small_bot, sharpness=1.25, is_finished=False)
    wb.simulate(COINS, [bot, "random"], **FEW).save(tmp_path / "games.parquet")
    results = wb.Results.load(tmp_path / "games.parquet")
    note = f"About {bot.name}: Its training was stopped early."
    assert note in results.to_dict()["notes"]
    assert note in repr(results)
    assert note in repr(wb.compare(results, results))
    assert note in results_heading(results)


def test_a_precision_that_trainings_rule_out_ends_and_says_so(small_bot):
    other = wb.train(COINS, effort=0.001, seed=1, progress=False)
    mixed = replace(small_bot, trainings=(*small_bot.trainings, *other.trainings))
    results = wb.simulate(COINS, [mixed, "random"], precision=0.03, progress=False)
    assert "trainings differ too much" in results.games_text
    assert results.games < 50_000
    assert "may hide a change" in repr(wb.compare(results, results))


def test_a_stop_during_training_raises_stopped(watch, monkeypatch):
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 2_000_000)
    watch(Stopper())
    with pytest.raises(training.Stopped):
        wb.simulate(COINS, "learned", workers=1)


def test_a_long_training_says_so_as_it_begins(watch, monkeypatch):
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 2_000_000_000)
    monkeypatch.setattr(timing, "TIMING_SECONDS", 0.1)
    watcher = watch(Watcher())
    with pytest.raises(training.Stopped):
        wb.sweep(COINS, goal=[6, 7, 8], bots="learned", workers=1)
    assert watcher.remarks[0][1].startswith("Training for up to 3 variants will take about")


def test_an_interpreted_training_says_how_long_however_short():
    progress = timing.TrainingProgress.of(COINS, "learned")
    progress.seconds = 5
    assert progress.warning() == ""
    progress.trainings[0].is_interpreted = True
    assert "about 5 seconds, since these rules run interpreted" in progress.warning()


def test_a_checkpoint_is_taken_up_only_by_the_same_weights(shipped, tmp_path, monkeypatch):
    wb.simulate(shipped, games=50, checkpoint=tmp_path, progress=False)
    resumed = wb.simulate(shipped, checkpoint=tmp_path, **FEW)
    whole = wb.simulate(shipped, **FEW)
    assert (resumed.about, resumed.estimates) == (whole.about, whole.estimates)
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 96_000)
    with pytest.raises(wb.BadInput, match="bots now play differently"):
        wb.simulate(shipped, checkpoint=tmp_path, **FEW)


def test_a_scenario_keeps_a_bot_that_was_given_by_its_weights(tmp_path, lost_weights, monkeypatch):
    game = wb.game("tic-tac-toe")
    bot = wb.train(game, effort=0.002, progress=False)
    settings = {"against": None, "games": 40, "seed": 1, "question": ""}
    path = save_scenario(tmp_path / "kept", game, bots=[bot, "random"], **settings)
    lost_weights()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    *cells, expectation = ("".join(c["source"]) for c in json.loads(path.read_text())["cells"])
    exec("\n".join(cells), notebook := {})
    assert notebook["after"].bots == (bot.name, "random")
    assert eval(expectation, notebook)
