"""Our search beside OpenSpiel's C++ MCTSBot on Connect Four: python benchmarks/open_spiel_search.py

Needs the `bench` extra. Both use one random playout a simulation and one core, and ours keeps its
bounds checks. Times are the thread's own, so other work on the machine counts against neither.
"""

import time

import pyspiel
from timing import share

import workbench as wb
from workbench.bots import arena

SIMULATIONS = 5000
OURS, THEIRS = wb.game("connect-four"), pyspiel.load_game("connect_four")


def their_bot(seed: int, *, solve: bool) -> pyspiel.MCTSBot:
    """With the exploration constant of OpenSpiel's own examples."""
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(THEIRS, playouts, 2.0, SIMULATIONS, 1000, solve, seed, False)


def their_rate(games: int) -> float:
    """The solver is off, as it would end searches early."""
    simulations, began = 0, time.thread_time()
    for seed in range(games):
        state, bot = THEIRS.new_initial_state(), their_bot(seed, solve=False)
        while not state.is_terminal():
            root = bot.mcts_search(state)
            simulations += root.explore_count
            state.apply_action(root.best_child().action)
    return simulations / (time.thread_time() - began)


def our_rate(games: int) -> float:
    arena.prepare(OURS, "search")
    began = time.thread_time()
    batch = arena.play_games(OURS, f"search:{SIMULATIONS}", 1, 0, games)
    return batch.simulations / (time.thread_time() - began)


def score(budget: int, games: int) -> str:
    """Ours against theirs with its solver on, seats alternating; a draw is half a win."""
    points = 0.0
    for index in range(games):
        match, state = wb.Match(OURS, 1, index), THEIRS.new_initial_state()
        bot, seat = their_bot(index, solve=True), index % 2
        while not match.over:
            ours = match.player == seat
            move = (
                arena.decide(match, f"search:{budget}") if ours else f"drop {bot.step(state) + 1}"
            )
            match.play(move)
            state.apply_action(int(move.split()[1]) - 1)
        points += (state.returns()[seat] + 1) / 2
    return share(points, games)


def main(games: int = 200) -> None:
    theirs, ours = their_rate(6), our_rate(30)
    print(f"Simulations a second: ours {ours:,.0f}, OpenSpiel's {theirs:,.0f}")
    print(f"Ratio: {ours / theirs:.1f} (target: at least 5)", flush=True)
    print(f"Score at equal simulations: {score(SIMULATIONS, games)} (target: at least 45%)")


if __name__ == "__main__":
    main()
