"""Compiled records and lists do what Python's do, and refuse what the checked ones refuse."""

import os
import subprocess
import sys
from enum import IntEnum
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, strategies as st

import workbench as wb
from workbench.engine.native import machine_code
from workbench.engine.state.checked import checked_copy
from workbench.engine.state.layout import struct_of
from workbench.engine.state.packing import pack, unpack
from workbench.engine.state.rules import rules_struct


class Suit(IntEnum):
    CUPS = 0
    COINS = 1


class Card(wb.Record):
    suit: Suit
    rank: wb.Int8 = 3

    def worth(self, bonus=1):
        return self.rank + bonus * (self.suit == Suit.COINS)


class Things(wb.Record):
    hand: list[wb.Int8] = wb.pile(5)
    grid: list[list[int]] = wb.array(2, 3, fill=-1)
    cards: list[Card] = wb.array(2)
    plans: list[wb.Move] = wb.pile(2)
    view: float
    operation: int
    a: int
    b: int


class Rules(wb.Rules):
    style: Literal["plain", "fancy"] = wb.rule("fancy", "A word.")


def operate(t, rules, dice):
    a, b = t.a, t.b
    match t.operation:
        case 0:
            t.hand.append(a * 40)
        case 1:
            t.view = t.hand.pop(a)
        case 2:
            t.hand.insert(a, b)
        case 3:
            t.hand.remove(a)
        case 4:
            t.hand.sort()
            t.hand.reverse()
        case 5:
            t.grid[a][b] = t.hand[b] // a
        case 6:
            t.hand[:] = t.grid[a % 2][:b]
        case 7:
            t.view = max(t.hand) - min(t.grid[0]) + sum(t.hand) + t.hand.count(a) + any(t.hand)
        case 8:
            t.hand.extend((a, b))
            dice.shuffle(t.hand)
        case 9:
            spare = wb.copy_of(t.cards[0])
            spare.rank, spare.suit = spare.worth(bonus=a), Suit.COINS
            wb.copy_into(t.cards[b], spare)
        case 10:
            wb.reset(t.cards[a])
            wb.fill(t.grid, b)
        case 11:
            t.plans.append(wb.Move(1, a * 10_000, b))
        case 12:
            counts = wb.ints(4)
            for index, card in enumerate(t.hand):
                counts[card % 4] += index
            wb.log("{}", a, to=0)
            t.view = counts[a] + (b in t.hand) + (rules.style == "fancy") + dice.fraction()
            t.view += 2 * (rules.style in ("plain", "fancy"))
    return 0


SHAPES = struct_of(Things), rules_struct(Rules), struct_of(wb.Dice)
SMALL = st.integers(-4, 4)


@given(st.lists(st.tuples(st.integers(0, 12), SMALL, SMALL), min_size=10, max_size=40))
def test_both_speeds_agree_on_results_and_on_errors(steps):
    address = machine_code.address_of(operate, SHAPES)
    things = checked_copy(Things, Things())
    for things.operation, things.a, things.b in steps:
        packed = [pack(*pair) for pair in zip(SHAPES, (things, Rules(), wb.Dice()), strict=True)]
        failed = machine_code.run(address, *(each.ctypes.data for each in packed)) is None
        try:
            operate(things, Rules(), wb.Dice())
        except (IndexError, ValueError, OverflowError, ZeroDivisionError):
            assert failed
        else:
            assert not failed
            assert unpack(SHAPES[0], packed[0][0]) == things


def test_dice_are_even_and_never_change():
    dice = wb.Dice()
    assert [dice.roll(20) for _ in range(5)] == [18, 9, 1, 20, 3]  # SplitMix64 from a seed of 0
    counts = np.bincount([dice.roll() for _ in range(12_000)])[1:]
    assert abs(counts - 2000).max() < 4 * (12_000 * 5 / 36) ** 0.5


@pytest.mark.slow
def test_a_second_process_compiles_nothing_and_a_damaged_cache_is_rebuilt(tmp_path):
    script = (
        "import workbench as wb\n"
        "from workbench.bots.arena import Arena\n"
        "from workbench.engine.native.machine_code import assembled\n"
        "batch = Arena(wb.game('tic-tac-toe'), 'search:9', 1).play(0, 9)\n"
        "print(len(assembled), batch.signature.sum())"
    )

    def run():
        environment = os.environ | {"WORKBENCH_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment).split()

    (compiled, games), second = run(), run()
    assert int(compiled) > 0
    assert second == [b"0", games]
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert run() == [compiled, games]
