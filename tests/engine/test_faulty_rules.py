"""A designer's mistake is reported at its line, with the seed, and never as a figure."""

import warnings

import numpy as np
import pytest

import workbench as wb
from tests.toys import coins, played
from workbench.bots.arena import Arena

BASE = coins()


def raises(s, rules, move, dice):
    if s.length > 6:
        raise ValueError(f"too late, at {s.length}")
    return 1


def out_of_bounds(s, rules, move, dice):
    return 1 + s.coins[move.a]


def overflows(s, rules, move, dice):
    s.scores[1 - s.player] -= 100
    return 0


def divides(s, rules, move, dice):
    return 6 // move.a


def loops(s, rules, move, dice):
    step = 1
    while step > 0:
        step = step * 2 % 7
    return step


def never_ends(s, rules, move, dice):
    return 0


def misspells(s, rules, move, dice):
    s.scroes = 1
    return 1


def reads_an_unset_variable(s, rules, move, dice):
    if move.a > 0:
        points = 1
    return points


def rolls_its_own_dice(s, rules, move, dice):
    return np.random.randint(1, 4)


def gives_a_fraction(s, rules, move, dice):
    return 1.5


@pytest.mark.filterwarnings("ignore::workbench.CompileWarning")
@pytest.mark.parametrize(
    ("gain", "message"),
    [
        (raises, r"ValueError: too late, at 7\n.*raises, .*test_faulty_rules.py, line \d+: raise"),
        (out_of_bounds, r"IndexError.*\n.*line \d+: return 1 \+ s.coins\[move.a\]"),
        (overflows, r"scores\[...\] holds -128 to 127, not -200\n.*line \d+: s.scores\["),
        (divides, r"ZeroDivisionError.*\n.*return 6 // move.a"),
        (loops, r"went round 1,000,000 times.*\n.*loops, .*test_faulty_rules.py"),
        (never_ends, r"did not end.*\n.*look at never_ends, .*test_faulty_rules.py"),
        (reads_an_unset_variable, r"UnboundLocalError.*\n.*return points"),
        (rolls_its_own_dice, r"Take all chance from `dice`.*\n.*look at rolls_its_own_dice"),
        (gives_a_fraction, r"holds whole numbers, not 1.5.*\n.*\n.*look at gives_a_fraction"),
        (misspells, r"Did you mean 'scores'\?\n.*s.scroes = 1"),
    ],
)
def test_the_error_points_at_the_rule(gain, message):
    with pytest.raises(wb.RuleError, match=r"game \d+ of seed 7\. (?s:.*)" + message):
        wb.simulate(BASE.variant(gain=gain), "random", 50, seed=7, progress=False)
    assert wb.simulate(BASE, "random", 50, progress=False).games == 50


def test_an_error_met_only_in_the_searchs_imagination_is_traced_too():
    with pytest.raises(wb.RuleError, match=r"game 0 of seed 1(?s:.*)s.coins\[move.a\]"):
        Arena(BASE.variant(gain=out_of_bounds), "search:50", 1).play(0, 1)


def test_a_failed_move_leaves_the_match_as_it_was():
    match = played(BASE.variant(gain=divides), "hide 1", "hide 1")
    with pytest.raises(wb.RuleError, match="ZeroDivisionError"):
        match.play("roll")
    assert (match.length, match.player) == (2, 0)


def test_an_error_in_the_set_up_gives_the_fix_and_blames_nothing_else():
    def setup(s, rules, dice):
        s.end(ending="draw")

    with pytest.raises(wb.RuleError, match="Use its position in `endings`") as caught:
        wb.Match(coins(setup=setup))
    assert "look at" not in str(caught.value)


def test_a_rule_that_cannot_compile_runs_with_one_warning():
    def gain(s, rules, move, dice):
        return sum(map(abs, (coin for coin in s.coins)))

    def same_in_a_loop(s, rules, move, dice):
        return s.coins[0] + s.coins[1]

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        slow = [Arena(BASE.variant(gain=gain), "search:5", 1).play(0, 9) for _ in range(2)]
    assert [each.category for each in caught] == [wb.CompileWarning]
    assert "return sum(map(abs, (coin for coin in s.coins)))" in str(caught[0].message)
    assert "make a list, with [square brackets]" in str(caught[0].message)
    fast = Arena(BASE.variant(gain=same_in_a_loop), "search:5", 1).play(0, 9)
    assert list(slow[0].signature) == list(fast.signature)


def test_recursion_never_reaches_machine_code():
    def deeper(depth):
        return deeper(depth + 1)

    game = BASE.variant(gain=lambda s, rules, move, dice: deeper(0))
    with pytest.warns(wb.CompileWarning, match="calls itself"), pytest.raises(wb.RuleError):
        Arena(game, "random", 1).play(0, 1)


class Wordy(wb.State):
    title: str


class Unsized(wb.State):
    cards: list[list[int]]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"apply": None}, r"has no `apply`. Write `def apply\(s, rules, move, dice\):`"),
        ({"imagine": None}, "has no `imagine`"),
        ({"setup": lambda s: None}, r"must take \(s, rules, dice\)"),
        ({"state": Wordy}, "Wordy.title is a str"),
        ({"state": Unsized}, "Unsized.cards needs the number of its lists"),
        ({"seats": 11}, "1 to 10 seats"),
        ({"legal_move": None}, "Did you mean 'legal_moves'"),
    ],
)
def test_a_badly_defined_game_is_refused_with_the_fix(parts, message):
    with pytest.raises(wb.BadInput, match=message):
        coins(**parts)
