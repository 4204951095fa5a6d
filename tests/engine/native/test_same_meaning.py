"""Compiled code means what Python means, or refuses."""

import random
from collections import Counter
from enum import Enum
from functools import cached_property

import numpy as np
import pytest

import workbench as wb
from tests.engine.native import fuzzing
from tests.toys import coins
from workbench.bots import recheck
from workbench.bots.arena import Arena
from workbench.engine.native.functions import CannotCompile


@pytest.mark.parametrize("seed", range(3))
def test_random_rules_agree(seed):
    """`benchmarks/fuzz.py` runs as many as you like."""
    chance = random.Random(seed)
    counts = Counter(fuzzing.outcomes([fuzzing.random_case(chance) for _ in range(12)], seed))
    assert counts.keys() <= {"same", "both fail", "stops"}
    assert counts["same"] > 10 * counts["stops"]


AGREEING = [
    "v = None if t.flag else t.a\nt.b = (v == 1) + 2 * (v != t.b) + 4 * (not v) + 8 * (v is None)",
    "totals = [0]\ntotals.append(t.x)\nt.x = totals[1]",
    "totals = [0]\ntotals.insert(0, t.x)\nt.x = totals[0]",
    "totals = [0]\ntotals.extend([t.x])\nt.x = totals[1]",
    "seen = {1}\nseen.add(t.x)\nt.a = len(seen)",
    "t.x = max(t.x, t.y)\nt.y = min(t.shares)",
    "t.x = round(t.x, 2) + round(2.675 * t.a, 2)",
    "t.x = sum([t.x, 0.1, 0.2, 1e16, -1e16]) + sum(t.shares) + sum(c * 0.1 for c in t.row)",
    "t.x = math.sqrt(t.a) + math.log(t.b)",
    "t.x = math.hypot(t.x, t.y)",
    "t.x = t.x ** t.y",
    "t.x = t.x ** 3",
    "t.a = int(t.x)",
    "t.a = t.a >> t.b",
    "t.a = wb.count_bits(t.a)",
    "t.row[::-1] = t.row\nt.hand[1:2] = [7, 8, 9]",
    "t.flag = t.cards[t.a % 2] is t.cards[0]",
    "t.flag = [t.a, t.b] in PAIRS",
    "if t.flag:\n late = 3\nt.a = late",
    "for late in t.hand:\n pass\nt.a = late",
    "if t.flag:\n late = 3\nlate += 1",
    "t.out.extend(sorted({c % 3 for c in t.hand}))",
    "for _ in t.row:\n counts = wb.ints(2)\n counts[0] += 1\n t.a += counts[0]",
]
STOPPING = [
    "t.shares.sort()",
    "t.a = t.b * 2**62 // 2**61",
    "t.x = 2 ** -abs(t.a)",
    "t.a = (1 << t.b) % 7",
]
REFUSED = [
    "t.flag = isinstance(t.flag, int)",
    "t.a = TRUTHS[0] + TRUTHS[0]",
    "totals = [0, 0]\ntotals[0] += t.x\nt.x = totals[0]",
    "totals = [0]\ntotals += [t.x]\nt.x = totals[1]",
    "totals = [0, 0]\ntotals[:] = [t.x, t.y]\nt.x = totals[1]",
    "totals = [[0], [0]]\ntotals[0][0] = t.x\nt.x = totals[0][0]",
    "pairs = [(0, 0)]\npairs[0] = (1, t.x)\nt.x = pairs[0][1]",
    "seen = [False]\nseen[0] += 2\nt.a = seen[0]",
    "worth = {1: 0}\nworth[1] += t.x\nt.x = worth[1]",
    "worth = {1: 0, 2: t.x}\nt.x = worth[2]",
    "worth = {1: 0}\nt.flag = t.x in worth",
    "t.a = len(range(t.x))",
    "t.a = [1, 2][t.x]",
    "t.a = ~t.flag",
    "t.flag = t.a is t.b",
    "t.flag = t.a == Colour.RED",
    "t.flag = (t.a, t.b) in PAIRS",
    "t.a = round(t.a * 15, -1)",
    "for c in {c * 8 for c in t.row}:\n t.out.append(c)",
    "t.out.extend(list({c * 8 for c in t.row}))",
    "t.a = {c * 8 for c in t.row}.pop()",
    "t.a = SMALL[0] * SMALL[0]",
    "old = wb.ints(1)\nfor c in t.row:\n new = wb.ints(1)\n new[0] = old[0] + c\n old = new",
    "rows = [t.row]\nfor c in t.row:\n rows.append(wb.copy_of(t.row))\n t.row[0] += 1",
]


class Colour(Enum):
    RED = 1


@pytest.fixture(autouse=True)
def more_names(monkeypatch):
    more = {
        "TRUTHS": np.array([True]),
        "Colour": Colour,
        "PAIRS": [[0, 1], [1, 1]],
        "SMALL": np.array([100], np.int8),
    }
    monkeypatch.setattr(fuzzing, "NAMES", fuzzing.NAMES | more)


def test_where_numba_differs_ours_agrees():
    assert set(fuzzing.outcomes(AGREEING, inputs=200)) == {"same", "both fail"}


def test_what_does_not_fit_in_64_bits_stops():
    assert set(fuzzing.outcomes(STOPPING, inputs=100)) == {"same", "stops", "both fail"}


@pytest.mark.parametrize("case", REFUSED)
def test_what_would_mean_something_else_is_refused(case):
    with pytest.raises(CannotCompile):
        next(fuzzing.outcomes([case]))


@pytest.mark.parametrize("bots", ["random", "search:3"])
def test_python_takes_over_where_machine_code_gives_up(bots, monkeypatch):
    def huge(s, rules, move, dice):
        return (1 << 62) * (1 + (s.length == 9)) // (1 << 62)

    def small(s, rules, move, dice):
        return 1 + (s.length == 9)

    monkeypatch.setattr("workbench.bots.compiling._warned", set())
    with pytest.warns(wb.CompileWarning, match="beyond 64 bits"):
        slow = wb.simulate(coins().variant(gain=huge, goal=5), bots, 30, progress=False)
    fast = wb.simulate(coins().variant(gain=small, goal=5), bots, 30, progress=False)
    assert slow.table.equals(fast.table)


def test_a_derived_rule_is_not_rounded_to_fit_its_annotation():
    class Rules(wb.Rules):
        target: int = wb.rule(25, "Twice the goal.", low=1, high=99)

        @cached_property
        def goal(self) -> int:
            return self.target / 2

    with pytest.raises(wb.RuleError, match=r"rules.goal holds whole numbers, not 12.5"):
        wb.simulate(coins(rules=Rules), "random", 5, progress=False)


@wb.narration
def meddle(s, rules):
    """Compiled code leaves this out, so it stands for any difference that the compiler misses."""
    s.scores[0] += rules.goal > 20


class Metrics(wb.Record):
    lead: float = wb.metric("The first seat's lead.")


@wb.narration
def note_the_lead(s, metrics):
    metrics.lead = s.scores[0] - s.scores[1]


def gain(s, rules, move, dice):
    meddle(s, rules)
    return 1


@pytest.mark.parametrize("bots", ["random", "search:4"])
def test_every_run_checks_its_own_games_whatever_ran_before(bots):
    game = coins().variant(gain=gain)
    assert wb.simulate(game, bots, 20, progress=False).games == 20
    with pytest.raises(wb.RuleError, match="Played again, the game differs"):
        wb.simulate(game.variant(goal=21), bots, 20, progress=False)


def test_the_check_compares_the_metrics():
    game = coins(metrics=Metrics, observe=lambda s, rules, move, metrics: note_the_lead(s, metrics))
    with pytest.raises(wb.RuleError, match="It differs in lead"):
        wb.simulate(game, "random", 20, progress=False)


def test_later_games_are_checked_as_time_allows(monkeypatch):
    game = coins().variant(gain=gain, goal=21)
    monkeypatch.setattr(recheck.ALLOWANCE, "seconds", -100.0)
    assert Arena(game, "random", 0).play(500, 50).count == 50
    monkeypatch.setattr(recheck.ALLOWANCE, "seconds", 0.0)
    with pytest.raises(wb.RuleError, match="game 549 of seed 0"):
        Arena(game, "random", 0).play(500, 50)
