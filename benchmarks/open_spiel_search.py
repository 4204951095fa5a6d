"""Our search beside OpenSpiel's C++ MCTSBot on Connect Four: python benchmarks/open_spiel_search.py

Needs the `bench` extra. Both use one random playout a simulation and one core, and ours keeps its
bounds checks. Times are the thread's own, so other work on the machine counts against neither.
"""

import statistics
import sys
import time

import pyspiel
from timing import share

import workbench as wb
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.bots.compiling import prepare

SIMULATIONS = 5000
OURS, THEIRS = wb.game("connect-four"), pyspiel.load_game("connect_four")


def their_bot(seed: int, *, solve: bool) -> pyspiel.MCTSBot:
    """With the exploration constant of OpenSpiel's own examples."""
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(THEIRS, playouts, 2.0, SIMULATIONS, 1000, solve, seed, False)


def their_rate(seed: int) -> float:
    """Over one game. The solver is off, as it would end searches early."""
    simulations, began = 0, time.thread_time()
    state, bot = THEIRS.new_initial_state(), their_bot(seed, solve=False)
    while not state.is_terminal():
        root = bot.mcts_search(state)
        simulations += root.explore_count
        state.apply_action(root.best_child().action)
    return simulations / (time.thread_time() - began)


def our_rate(first: int, games: int) -> float:
    began = time.thread_time()
    batch = Arena(OURS, f"search:{SIMULATIONS}", 1).play(first, games)
    return batch.simulations / (time.thread_time() - began)


def score(budget: int, games: int) -> str:
    """Ours against theirs with its solver on, seats alternating; a draw is half a win."""
    points, thought = 0.0, {True: 0.0, False: 0.0}
    for index in range(games):
        match, state = wb.Match(OURS, 1, index), THEIRS.new_initial_state()
        bot, seat = their_bot(index, solve=True), index % 2
        while not match.over:
            ours, began = match.player == seat, time.thread_time()
            move = decide(match, f"search:{budget}") if ours else f"drop {bot.step(state) + 1}"
            thought[ours] += time.thread_time() - began
            match.play(move)
            state.apply_action(int(move.split()[1]) - 1)
        points += (state.returns()[seat] + 1) / 2
    return f"{share(points, games)}, in {thought[True] / thought[False]:.2f} of their time"


def main(games: int = 500, rounds: int = 9) -> None:
    prepare(OURS, "search")
    pairs = [(our_rate(8 * each, 8), their_rate(each)) for each in range(rounds)]
    ours, theirs = (statistics.harmonic_mean(rates) for rates in zip(*pairs, strict=True))
    ratios = sorted(a / b for a, b in pairs)
    print(f"Simulations a second: ours {ours:,.0f}, OpenSpiel's {theirs:,.0f}")
    spread = f"rounds from {ratios[0]:.1f} to {ratios[-1]:.1f}"
    print(f"Ratio: {ours / theirs:.1f}, {spread}", flush=True)
    if games:
        print(f"At equal simulations: {score(SIMULATIONS, games)}", flush=True)
        budget = int(0.7 * SIMULATIONS * ours / theirs)  # their solver ends some searches early
        print(f"At equal time: {score(budget, games)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
