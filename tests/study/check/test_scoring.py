"""`wb.check` finds what is wrong with a game's score."""

import math

import pytest

import workbench as wb
from tests import toys


def sound(s, rules, seat):
    return s.scores[seat]


def forgotten(s, rules, seat):
    pass


def endless(s, rules, seat):
    return math.inf


def only_at_the_end(s, rules, seat):
    return s.scores[seat] / int(s.over)


def meddling(s, rules, seat):
    s.hidden = 2
    return s.scores[seat]


def seatless(s, rules, seat):
    return s.scores[0]


def backwards(s, rules, seat):
    return -s.scores[seat]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::workbench.CompileWarning")
@pytest.mark.parametrize(
    ("score", "message"),
    [
        (forgotten, "look at forgotten"),
        (forgotten, "`score` must give a finite number"),
        (endless, "`score` must give a finite number"),
        (only_at_the_end, "Before the end, give the score so far"),
        (meddling, "score changes s.hidden"),
        (seatless, "Winners score the same as losers"),
        (backwards, 'best_score="lowest"'),
    ],
)
def test_a_bad_score_is_found(score, message):
    assert message in "\n".join(wb.check(toys.coins(score=score)).faults.values())


@pytest.mark.slow
@pytest.mark.parametrize(("score", "best"), [(sound, "highest"), (backwards, "lowest")])
def test_a_sound_score_passes(score, best):
    assert wb.check(toys.coins(score=score, best_score=best)).faults == {}
