"""Exact answers: python benchmarks/solving.py

Needs the `bench` extra. Leduc poker beside OpenSpiel's C++ CFR+, then Pig, and then how soon a game
that is too large is refused. All in processor time on one thread, with the code compiled.
"""

import contextlib
import resource
import time

import pyspiel
from pig import GAME as PIG

import workbench as wb

GAP = 0.001


def timed(work):
    work()
    began = time.process_time()
    return work(), time.process_time() - began


def open_spiels(**settings):
    """Only its iterations are timed, and not the checks of its gap."""
    game, spent = pyspiel.load_game("leduc_poker", settings), 0.0
    solver = pyspiel.CFRPlusSolver(game)
    while pyspiel.exploitability(game, solver.average_policy()) > GAP:
        began = time.process_time()
        for _ in range(10):
            solver.evaluate_and_update_policy()
        spent += time.process_time() - began
    return spent


def refuse(game):
    with contextlib.suppress(wb.BadInput):
        wb.solve(game, progress=False)


if __name__ == "__main__":
    leduc, ours = timed(lambda: wb.solve(wb.game("leduc-poker"), gap=GAP, progress=False))
    print(f"Leduc poker: {leduc.values[0]:.4f} to a gap of {leduc.gap:.5f} in {ours:.2f} s")
    for settings in ({}, {"suit_isomorphism": True}):
        theirs = open_spiels(**settings)
        print(f"  OpenSpiel {settings}: {theirs:.1f} s, {theirs / ours:.0f} times as long")
    pig, taken = timed(lambda: wb.solve(PIG, progress=False))
    print(f"Pig: {pig.values[0]:.4%}, of {pig.positions:,} positions, in {taken:.1f} s")
    for name in ("connect-four", "bazaar"):
        print(f"{name} is refused in {timed(lambda: refuse(wb.game(name)))[1]:.1f} s")  # noqa: B023
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10:,} MB in all")
