import _thread
import pickle
import threading
import time

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.bots.arena import Arena
from workbench.bots.compiling import prepare
from workbench.engine.errors import BadInput, RuleError
from workbench.study.results.ledger import Ledger
from workbench.study.running.job import MOST_GAMES, Job
from workbench.study.running.run import Run


@pytest.fixture(scope="module")
def game():
    game = wb.game("tic-tac-toe")
    prepare(game, ("random", "search"))
    return game


def assert_same_games(a, b):
    pd.testing.assert_frame_equal(a.table, b.table)
    assert np.array_equal(a.outcomes.signature, b.outcomes.signature)
    assert a.tallies.keys() == b.tallies.keys()
    assert all(np.array_equal(a.tallies[name], b.tallies[name]) for name in a.tallies)


def test_workers_do_not_change_the_games():
    one, three = (wb.simulate(wb.game("decoys"), "rusher", 300, 4, workers=n) for n in (1, 3))
    assert one.tallies
    assert_same_games(one, three)


def test_early_batches_wait_for_the_games_before_them(game):
    whole = wb.simulate(game, "random", 30, 1)
    ledger = Ledger(whole.about, 30)
    counts = []
    for first in (20, 0, 10):
        ledger.add(Arena(game, whole.bots, 1).play(first, 10))
        counts.append(ledger.count)
    assert counts == [0, 10, 30]
    assert np.array_equal(ledger.outcomes().signature, whole.outcomes.signature)


def test_a_cancelled_run_keeps_the_first_games_and_can_be_resumed(game):
    run = Run(Job(game, "search:50", MOST_GAMES, 1), workers=3).start()
    while run.played < 50 and not run.done:
        time.sleep(0.01)
    run.cancel()
    assert run.wait(30)
    kept = run.results()
    assert "stopped before" in repr(kept)
    assert_same_games(kept, wb.simulate(game, "search:50", kept.games, 1))
    resumed = Run(Job(game, "search:50", kept.games + 40, 1), resume=kept).start()
    resumed.wait()
    assert_same_games(resumed.results(), wb.simulate(game, "search:50", kept.games + 40, 1))


def test_interpreted_games_come_in_while_compiling_and_are_the_same(game, monkeypatch):
    expected = wb.simulate(game, "random", 100_000, 2)
    compiled = threading.Event()
    monkeypatch.setattr("workbench.study.running.run.is_compiled", lambda *_: False)
    monkeypatch.setattr("workbench.study.running.run.prepare", lambda *_: compiled.wait(60))
    run = Run(Job(game, "random", 100_000, 2)).start()
    while not run.played and not run.done:
        time.sleep(0.01)
    assert run.compiling
    compiled.set()
    run.wait()
    assert not run.compiling
    assert_same_games(run.results(), expected)


@pytest.fixture
def interrupt_after_some_games(monkeypatch):
    play, once = Arena.play, threading.Lock()

    def play_and_interrupt(arena, first, count):
        if first > 2000 and once.acquire(blocking=False):
            _thread.interrupt_main()
        return play(arena, first, count)

    monkeypatch.setattr(Arena, "play", play_and_interrupt)


@pytest.mark.usefixtures("interrupt_after_some_games")
def test_an_interrupt_returns_the_games_so_far(game):
    assert 0 < wb.simulate(game, "random", MOST_GAMES, workers=1).games < MOST_GAMES


@pytest.mark.usefixtures("interrupt_after_some_games")
def test_an_interrupted_comparison_has_games_of_both_sides(game):
    comparison = wb.compare(game, game, "random", MOST_GAMES)
    assert 1000 < comparison.after.games <= comparison.before.games < MOST_GAMES


def test_comparing_variants_equals_comparing_their_results():
    base = wb.game("connect-four")
    small = base.variant("small", columns=5)
    before, after = (wb.simulate(side, "random", 300, 7) for side in (base, small))
    for comparison in (wb.compare(base, small, "random", 300, 7), wb.compare(before, small)):
        assert_same_games(comparison.before, before)
        assert_same_games(comparison.after, after)
    assert "no clear difference" in repr(wb.compare(before, before))


def test_a_rule_that_raises_gives_no_figures(game, monkeypatch):
    def fail(*_, **__):
        raise RuleError("no such square")

    monkeypatch.setattr(Arena, "play", fail)
    with pytest.raises(RuleError, match="no such square"):
        wb.simulate(game, "random")


def test_every_row_replays_as_it_was_recorded(game):
    results = wb.simulate(game, ["search:20", "random"], 12, 3)
    for index, row in results.table.iterrows():
        match = results.replay(index)
        assert (match.length, match.ending) == (row.length, row.ending)
        assert match.winners == tuple(seat for seat in (0, 1) if row[f"won_{seat}"])


def test_who_wins_from_here(game):
    results = wb.simulate(game, "random", 200)
    won = results.replay(results.table.length.idxmin())  # in five moves
    position = won.at(4)
    assert wb.simulate(position, "search:200", 50).win_rate(0).value == 1
    assert wb.simulate(position, "random", 200).replay(3).at(0).view(0) == position.view(0)
    assert not position.over
    with pytest.raises(BadInput, match="is over"):
        wb.simulate(won)


def test_a_position_goes_on_under_changed_rules_and_as_a_seat_sees_it():
    decoys = wb.game("decoys")
    position = wb.simulate(decoys, "rusher", 1).replay(0).at(12)
    slow = wb.simulate(position, "rusher", 200)
    fast = wb.simulate(decoys.variant(move_points=6), "rusher", 200, start=position)
    assert fast.mean("length").high < slow.mean("length").low
    guessed = wb.simulate(position, "rusher", 200, seen_by=0)
    assert not np.array_equal(guessed.outcomes.signature, slow.outcomes.signature)


def test_editing_the_table_leaves_the_figures_alone(game):
    results = wb.simulate(game, "random", 50)
    table = results.table
    table.loc[0, "length"] = 1000
    assert results.table.length.max() <= 9
    assert results.estimate("Long", results.table.length > 9).value == 0
    assert_same_games(pickle.loads(pickle.dumps(results)), results)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 2.5}, "games must be"),
        ({"games": 10**12}, "games must be"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"bots": "serch"}, "search"),
        ({"seen_by": 0}, "needs a position"),
    ],
)
def test_bad_arguments_are_named(game, options, message):
    with pytest.raises(BadInput, match=message):
        wb.simulate(game, **options)


def test_unknown_figures_are_named(game):
    results = wb.simulate(game, "random", 5)
    with pytest.raises(BadInput, match="length"):
        results.mean("lenght")
    with pytest.raises(BadInput, match="0 to 1"):
        results.win_rate(-1)
    with pytest.raises(BadInput, match="0 to 4"):
        results.replay(5)
