"""That shipped weights are kept where they help, and dropped where they only mislead."""

import itertools
from dataclasses import replace

import pytest

import workbench as wb
from tests.learners import run_until
from tests.toys import GUESS, coins
from workbench.bots.arena import Arena
from workbench.bots.learning import training
from workbench.bots.learning.recipe import FROM_NOTHING
from workbench.bots.learning.training import Training
from workbench.bots.network.features import key_of
from workbench.bots.network.records import FIXED_ROWS

pytestmark = pytest.mark.usefixtures("brief_training")


def shipping(bot, folder):
    return coins(learning=wb.Learning(weights=bot.save(folder / "coins.bot")))


@pytest.fixture
def misled(small_bot, tmp_path):
    """Its bot is sure that it should guess, which in this variant gains nothing."""

    def gain(s, rules, move, dice):
        return 0 if move.kind == GUESS else dice.roll(6)

    (weights,) = small_bot.trainings
    rows = weights.rows.copy()
    rows[FIXED_ROWS + list(weights.keys).index(key_of("move guess")), 0] = 2000
    stubborn = replace(small_bot, trainings=(replace(weights, rows=rows),))
    return shipping(stubborn, tmp_path).variant(gain=gain)


def test_a_habit_that_training_cannot_shift_is_not_handed_on(misled):
    arena = Arena(misled, "learned", 1)
    bot = arena.bots[0].learned
    assert bot.decisions == Training.behind_name(misled).decisions
    assert len({each.hash for each in bot.trainings}) == training.TRAININGS
    assert all("roll" in arena.replay(index).history for index in range(8))
    assert "began from nothing" in str(wb.simulate(misled, "learned", 8, progress=False).notes)


def test_weights_that_help_are_kept(tmp_path):
    skilled = Training(coins(), 300_000, [1], None).run(1)
    game = shipping(skilled, tmp_path)
    bot = Training.behind_name(game).run(1)
    assert bot.decisions > skilled.decisions
    assert len({each.hash for each in bot.trainings}) == training.TRAININGS
    assert "from nothing" not in str(wb.simulate(game, "learned", 8, progress=False).notes)


def test_half_keep_weights_that_make_no_difference(shipped):
    def gain(s, rules, move, dice):
        return dice.roll(6)

    level = Training.behind_name(shipped.variant(gain=gain))
    level.run(1)
    assert [each.recipe is FROM_NOTHING for each in level.trainers] == [False] * 4 + [True] * 4


@pytest.mark.parametrize("batches", [3, 9])
def test_a_stop_before_or_after_the_choice_changes_nothing(
    misled, nothing_cached, monkeypatch, batches
):
    whole, stopped = Training.behind_name(misled).run(2), Training.behind_name(misled)
    calls = itertools.count(1)
    run_until(lambda _: next(calls) == batches, stopped, monkeypatch)
    assert (stopped.trainers[0].recipe is FROM_NOTHING) == (batches == 9)
    again = Training.behind_name(misled)
    assert again.run(1).hash == whole.hash
    assert again.share_done == 1
