"""Everyday Python that Numba lacks compiles, and does what Python does."""

import linecache
import pickle
import re
from collections import deque
from dataclasses import dataclass

import cloudpickle
import pytest
from hypothesis import given, strategies as st

import workbench as wb
from tests.toys import coins
from workbench.bots import compiling
from workbench.bots.lineup import Bot
from workbench.engine.code.snapshot import Snapshot
from workbench.engine.native import machine_code
from workbench.engine.native.functions import CannotCompile
from workbench.engine.native.idioms import spelt_out
from workbench.engine.state.checked import checked_copy
from workbench.engine.state.layout import struct_of
from workbench.engine.state.packing import pack, unpack
from workbench.parts import cards

LINES = [[0, 1], [1, 2, 3], []]
NEIGHBOURS = {0: [1], 1: [0, 2], 3: []}
WORTH = {(0, 1): 5, (2, 2): 7}
CORNERS = {0, 3}


class Table(wb.Record):
    hand: list[int] = wb.pile(6)
    piles: list[list[int]] = wb.pile(2, 6)
    out: list[int] = wb.pile(60)
    a: int


def loops(t):
    a = t.a
    t.out.append(sum(c * a for c in t.hand if c != 1 for _ in range(c)))
    t.out.append(any(all(p in t.hand for p in line) for line in LINES if a in line))
    t.out.append(any(t.piles) + 2 * all([c > a for c in t.hand]))  # noqa: C419
    t.out.append(next((c for c in reversed(t.hand) if c > a), -1))
    t.out.extend([sum(c > each for c in t.hand) for each in t.hand])
    for card in [c for c in t.hand if c > a] or t.hand:
        t.out.append(card)
    t.out.append(next(c for c in t.hand if c != a))


def orders(t):
    def worth(card):
        return sum(1 for other in t.hand if other % 2 == card % 2)

    t.out.append(min((c for c in t.hand if c > t.a), default=9))
    t.out.extend([c + 1 for c in sorted(t.hand, key=lambda c: c // 2, reverse=True)])
    t.out.append(max(range(len(t.hand)), key=lambda i: (t.hand[i] % 2, -t.hand[i] // 2)))
    t.out.append(min(t.hand, key=worth))
    t.out.append(len(max(t.piles, key=len)))
    t.hand.sort(key=lambda c: (c + t.a) % 2)


def constants(t):
    t.out.append((t.a in CORNERS) + 2 * (t.a in NEIGHBOURS) + WORTH.get((t.a, 2), 0))
    for point, near in NEIGHBOURS.items():
        t.out.append(point + len(near))
    t.out.extend((len(WORTH), sum(WORTH.values()), len({c % 2 for c in t.hand})))
    t.out.extend(c * 2 for c in t.hand)
    t.hand[:] = range(t.a)
    t.out.extend(NEIGHBOURS[t.a])
    t.out.extend(LINES[t.a])


def lists(t):
    wb.log(f"{cards.name(t.a)} of {len(t.hand)}", t.out.append(7))
    t.out += t.hand + t.piles[0]
    t.piles[1] += [t.a]
    t.out.append((t.hand == []) + 2 * (t.piles[1] == [1]) + len(t.hand.copy()))
    t.piles[0][:] = []
    best = None
    for card in reversed(t.hand):
        t.hand[0] += 1
        if best is None or card > best:
            best = card
    t.a = best
    del t.hand[1]


def replaces_a_pile(t):
    t.piles[0] = t.piles[t.a % 2]


SHAPE = struct_of(Table)
FEW = st.lists(st.integers(0, 3), max_size=6)


@pytest.mark.parametrize("rule", [loops, orders, constants, lists, replaces_a_pile])
@given(hand=FEW, piles=st.tuples(FEW, FEW), a=st.integers(-1, 3))
@pytest.mark.slow
def test_both_speeds_agree_on_results_and_on_errors(rule, hand, piles, a):
    table = checked_copy(Table, Table(hand=hand, piles=piles, a=a))
    packed = pack(SHAPE, table)
    failed = machine_code.run(_address(rule), packed.ctypes.data, 0, 0) is None
    try:
        rule(table)
    except (LookupError, ValueError, OverflowError, StopIteration, TypeError):
        assert failed
    else:
        assert not failed
        assert unpack(SHAPE, packed[0]) == table


_addresses = {}


def _address(rule):
    def entry(t, rules, dice):
        rule(t)
        return 0

    if rule not in _addresses:
        _addresses[rule] = machine_code.address_of(entry, (SHAPE,) * 3)
    return _addresses[rule]


def either_list(t):
    t.a = len([c for c in t.hand if c] or t.hand)


def passes_a_dict(t):
    t.a = len(NEIGHBOURS.copy())


def fails_inside_a_generator(t):
    t.a = 0
    t.a = sum(hex(c) for c in t.hand)


@pytest.mark.parametrize(
    ("rule", "advice", "line"),
    [
        (either_list, "put list(...) round each", 1),
        (passes_a_dict, "`NEIGHBOURS` can only be looked up", 1),
        (fails_inside_a_generator, "`hex` cannot be used", 2),
    ],
)
def test_what_still_does_not_compile_names_its_line_and_the_way_round(rule, advice, line):
    with pytest.raises(CannotCompile) as caught:
        _address(rule)
    assert advice in caught.value.reason
    assert caught.value.line == rule.__code__.co_firstlineno + line


def test_a_users_own_sum_is_left_alone():
    def sum(items):  # noqa: A001
        return 7

    def rule(t):
        return sum(c for c in t)

    assert spelt_out(rule) is rule


def test_a_file_edited_later_never_changes_a_rule(tmp_path):
    path, names = tmp_path / "rule.py", {}
    path.write_text("def rule(t):\n    return sum(c + 1 for c in t)\n")
    exec(compile(path.read_text(), str(path), "exec"), names)
    sent = cloudpickle.dumps(Snapshot()(names["rule"]))
    path.write_text("def rule(t):\n    return sum(c + 20 for c in t)\n")
    linecache.clearcache()
    assert spelt_out(names["rule"]) is names["rule"]
    kept = pickle.loads(sent)
    assert spelt_out(kept) is not kept
    assert spelt_out(kept)([1, 2]) == 5


@dataclass(frozen=True)
class Ware:
    name: str
    cost: int


WARES = [Ware("salt", 2), Ware("silk", 9)]


def test_every_line_that_cannot_compile_is_reported_at_once():
    def gain(s, rules, move, dice):
        ware = WARES[move.a % 2]
        counts = deque(s.coins)
        s.coins[0] = 0.5
        if s.coins[1.5]:
            s.coins.pop(half(s))
        return ware.cost + counts[1] + isinstance(move.a, int)

    def half(s):
        return s.coins / 2

    report = compiling.obstacle(coins().variant(gain=gain), [Bot("random", 0)])
    for words in (
        "ware = WARES",
        "be read one number",
        "a fraction does not fit",
        "use a loop, or a Counter",
        "`isinstance`",
    ):
        assert report.count(words) == 1
    lines = re.findall(r"line \d+: (.{6})", report)
    assert lines == ["ware =", "counts", "s.coin", "if s.c", "return", "return"]
