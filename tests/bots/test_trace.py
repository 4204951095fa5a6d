"""Move-by-move traces, and games that share their dice."""

import numpy as np
import pytest

import workbench as wb
from workbench.bots import compiling
from workbench.bots.arena import Arena
from workbench.bots.trace import trace_games


@pytest.mark.parametrize("name", ["tic-tac-toe", "decoys"])
def test_a_trace_agrees_with_the_replay(name):
    game = wb.game(name)
    trace = trace_games(game, game.quick_bot, 4, 2, 1, playouts=2, points=3)[0]
    match = Arena(game, game.quick_bot, 4).replay(2)
    steps = range(len(match.history))
    assert list(trace.seat) == match.movers
    assert list(trace.legal) == [len(match.at(step).moves()) for step in steps]
    assert all(trace.offered >> trace.kind & 1)
    assert tuple(np.flatnonzero(trace.winners)) == match.winners
    assert trace.standing.shape == (3, 2)
    assert trace.judged_at[0] == 0


def test_playouts_judge_the_opening_of_tic_tac_toe():
    trace = trace_games(wb.game("tic-tac-toe"), "random", 0, 0, 1, playouts=4000)[0]
    assert trace.standing[0] == pytest.approx([737 / 1260 + 4 / 63, 121 / 420 + 4 / 63], abs=0.03)


def test_both_speeds_give_one_trace(monkeypatch):
    game = wb.game("tic-tac-toe")
    fast = trace_games(game, "random", 0, 0, 1, playouts=5)[0]
    monkeypatch.setattr(compiling, "obstacle", lambda *_: "made to run interpreted")
    monkeypatch.setattr(compiling, "warn_once", lambda *_: None)
    slow = trace_games(game, "random", 0, 0, 1, playouts=5)[0]
    np.testing.assert_equal(vars(fast), vars(slow))


def test_with_fixed_dice_only_the_bots_vary():
    game = wb.game("resistance")
    plain = Arena(game, "random", 1).play(0, 30)
    fixed = Arena(game, "random", 1, dice_of=9).play(0, 30)
    assert fixed.signature[9] == plain.signature[9]
    assert len(set(fixed.signature)) == 30
    assert len(np.unique(fixed.winners, axis=0)) == 2  # one deal: its spies win, or its rebels
    assert len(np.unique(plain.winners, axis=0)) > 2


def test_a_game_that_is_cut_short_has_no_ending():
    trace = trace_games(wb.game("tic-tac-toe"), "random", 0, 0, 1, max_moves=4)[0]
    assert (trace.ending, len(trace.seat), trace.winners.any()) == (-1, 4, False)
