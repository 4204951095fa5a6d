"""Games as PettingZoo environments."""

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import workbench as wb
from workbench.bots import move_survey
from workbench.pettingzoo import env


# PettingZoo advises against the dict observations that its own board games use.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("name", wb.games())
def test_it_passes_pettingzoos_own_tests(name, monkeypatch):
    monkeypatch.setattr(move_survey, "POSITIONS", 2_000)
    api_test(env(name), num_cycles=30)
    seed_test(lambda: env(name), num_cycles=10)


def test_actions_keep_their_meaning_and_the_winner_is_paid():
    table = env("tic-tac-toe", render_mode="ansi")
    table.reset(seed=1)
    for action in (0, 3, 1, 4, 2):
        assert table.last()[4]["moves"][action] == ("a3", "b3", "c3", "a2", "b2")[action]
        table.step(action)
    assert table.rewards == {"seat_0": 1, "seat_1": -1}
    assert table.render().startswith("Noughts: a3\nCrosses: a2")


def test_a_game_that_is_played_for_its_score_pays_that():
    table = env("kuhn-poker")
    table.reset(seed=1)
    for move in ("bet", "call"):
        assert set(table.rewards.values()) == {0}
        table.step({name: action for action, name in table.last()[4]["moves"].items()}[move])
    (winner,) = table.unwrapped.match.winners
    assert table.rewards == {f"seat_{winner}": 2, f"seat_{1 - winner}": -2}


def test_an_observation_holds_no_secret():
    table, seen = env("kuhn-poker"), {}
    for seed in range(40):
        table.reset(seed=seed)
        own = table.unwrapped.match.view(0)["hands"][0][0]
        seen.setdefault(own, set()).add(table.observe("seat_0")["observation"].tobytes())
        assert not table.observe("seat_1")["action_mask"].any()
    assert [len(each) for each in seen.values()] == [1, 1, 1]


def test_an_illegal_action_is_refused():
    table = env("tic-tac-toe")
    table.reset(seed=0)
    table.step(np.int64(4))
    with pytest.raises(wb.BadInput, match="Action 4 is not legal for seat_1"):
        table.step(4)


def test_a_move_that_the_survey_missed_takes_a_spare_action(monkeypatch):
    monkeypatch.setattr("workbench.pettingzoo.survey", lambda game: ((wb.Move(0, 4),), 8))
    table = env("tic-tac-toe")
    table.reset(seed=0)
    assert list(table.last()[4]["moves"].items())[:2] == [(0, "b2"), (1, "a3")]
    with pytest.raises(wb.BadInput, match="spare=16"):
        env("tic-tac-toe", spare=7).reset()
