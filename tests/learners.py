"""Trainings of a moment, and a small game that comes trained."""

import secrets

import pytest

import workbench as wb
from tests.toys import coins
from workbench.bots.learning import training
from workbench.bots.learning.trainer import Trainer
from workbench.study.train import train  # before any test patches the constants that it imports

COINS = coins()


@pytest.fixture
def brief_training(monkeypatch):
    """Also, nothing that an earlier test trained is found in the cache."""
    fresh = secrets.token_hex(8)
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 48_000)
    monkeypatch.setattr(training, "_learner_digest", lambda: fresh)


@pytest.fixture
def nothing_cached(monkeypatch):
    """Finished trainings are forgotten. Machine code and checkpoints are not."""
    monkeypatch.setattr(training.Training, "cached", lambda self: None)


def run_until(is_time, stopped, monkeypatch):
    """Stop a training once `is_time` says so. It is asked before each batch, of later runs too."""
    advance = Trainer.advance

    def watched(each, pool):
        if is_time(each.progress):
            stopped.stop.set()
        advance(each, pool)

    monkeypatch.setattr(Trainer, "advance", watched)
    with pytest.raises(training.Stopped):
        stopped.run(1)


@pytest.fixture(scope="session")
def small_bot():
    return train(COINS, effort=0.01, progress=False)


@pytest.fixture(scope="session")
def shipped(small_bot, tmp_path_factory):
    path = small_bot.save(tmp_path_factory.mktemp("shipped") / "coins.bot")
    return coins(learning=wb.Learning(weights=path))
