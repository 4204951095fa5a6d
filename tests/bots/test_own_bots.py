"""Bots that a designer writes as plain Python functions."""

import pickle
import random

import pytest

import workbench as wb
from workbench.bots import own
from workbench.bots.arena import Arena
from workbench.bots.lineup import lineup

NOUGHTS = wb.game("tic-tac-toe")


def first(view, moves):
    return moves[0]


def anything(view, moves):
    return random.choice(moves)


def test_it_plays_the_moves_that_it_returns():
    results = wb.simulate(NOUGHTS, first, games=3, progress=False)
    assert results.win_rate(0).value == 1
    assert set(results.table.length) == {7}
    assert results.bots[0].startswith("first#")


def test_it_is_given_what_a_match_shows_its_seat():
    game, given = wb.game("decoys"), []

    def watcher(view, moves):
        given.append((view, moves))
        return moves[-1]

    match = Arena(game, [watcher, "random"], 1, compiled=False).replay(0)
    asked = [match.at(step) for step, seat in enumerate(match.movers) if seat == 0]
    assert given == [(each.view(0), each.moves()) for each in asked if len(each.moves()) > 1]
    assert len(given) > 2


def test_one_that_uses_random_repeats_and_leaves_random_alone():
    random.seed(5)
    before = random.getstate()
    runs = [wb.simulate(NOUGHTS, anything, 60, 3, workers=n, progress=False) for n in (1, 2)]
    assert runs[0].table.equals(runs[1].table)
    assert runs[0].table.length.nunique() > 2
    assert random.getstate() == before


def test_the_search_plays_it_as_it_would_interpreted():
    bots = [anything, "search:40"]
    fast, slow = (Arena(NOUGHTS, bots, 2, compiled=c).play(0, 8) for c in (True, False))
    assert list(fast.signature) == list(slow.signature)
    assert fast.winners[:, 1].sum() > fast.winners[:, 0].sum()


def test_bots_that_differ_only_in_a_setting_have_different_names():
    def nth(n):
        return lambda view, moves: moves[n % len(moves)]

    assert lineup(NOUGHTS, nth(1)) == lineup(NOUGHTS, nth(1))
    assert len(set(lineup(NOUGHTS, [nth(1), nth(2)]))) == 2


def test_its_name_carries_it_to_another_process(monkeypatch):
    names = lineup(NOUGHTS, first)
    sent = pickle.dumps(names)
    monkeypatch.setattr(own, "_known", {})
    with pytest.raises(wb.BadInput, match="not loaded here"):
        lineup(NOUGHTS, str(names[0]))
    assert Arena(NOUGHTS, pickle.loads(sent), 0).play(0, 1).length[0] == 7


@pytest.mark.parametrize(
    ("bot", "error", "words"),
    [
        (lambda view, moves: 0, wb.RuleError, "returned 0. It must return one of its `moves`"),
        (
            lambda view, moves: view["nothing"],
            wb.RuleError,
            r"(?s)KeyError.*test_own_bots.py, line",
        ),
        (lambda moves: moves[0], wb.BadInput, r"must take \(view, moves\)"),
    ],
)
def test_a_faulty_one_is_explained(bot, error, words):
    with pytest.raises(error, match=words):
        wb.simulate(NOUGHTS, bot, games=1, progress=False)


class Rememberer:
    """Plays its first legal move until it is asked for a second seat or a second game."""

    def __init__(self):
        self.asked = []

    def __call__(self, view, moves):
        assert all(seat == view["player"] and n < view["length"] for seat, n in self.asked)
        self.asked.append((view["player"], view["length"]))
        return moves[len(self.asked) > 1]


@pytest.mark.parametrize("bots", [Rememberer(), [Rememberer(), Rememberer()]])
def test_an_object_is_copied_for_each_seat_and_each_game(bots):
    results = wb.simulate(NOUGHTS, bots, games=40, workers=2, progress=False)
    assert results.replay(39).history[:3] == ["a3", "b3", "a2"]


def test_two_functions_that_look_alike_each_play_their_own_seat():
    def watcher(seats):
        return lambda view, moves: seats.add(view["player"]) or moves[0]

    one, other = set(), set()
    wb.compare(
        NOUGHTS, NOUGHTS.preset("misere"), [watcher(one), watcher(other)], 80, progress=False
    )
    assert (one, other) == ({0}, {1})
