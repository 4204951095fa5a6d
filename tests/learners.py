"""Trainings of a moment, and a small game that comes trained."""

import secrets

import pytest

import workbench as wb
from tests.toys import coins
from workbench.bots.learning import training
from workbench.study.train import train  # before any test patches the constants that it imports

COINS = coins()


@pytest.fixture
def brief_training(monkeypatch):
    """Also, nothing that an earlier test trained is found in the cache."""
    fresh = secrets.token_hex(8)
    monkeypatch.setattr(training, "DECISIONS_AN_EFFORT", 48_000)
    monkeypatch.setattr(training, "_learner_digest", lambda: fresh)


@pytest.fixture(scope="session")
def small_bot():
    return train(COINS, effort=0.01, progress=False)


@pytest.fixture(scope="session")
def shipped(small_bot, tmp_path_factory):
    path = small_bot.save(tmp_path_factory.mktemp("shipped") / "coins.bot")
    return coins(learning=wb.Learning(weights=path))
