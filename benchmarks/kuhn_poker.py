"""Our search beside OpenSpiel's C++ ISMCTSBot on Kuhn poker: python benchmarks/kuhn_poker.py

Needs the `bench` extra. Each bot's policy is sampled at all twelve information sets, and OpenSpiel
then works out exactly what it wins and how far it can be exploited.
"""

import itertools
import time
from collections.abc import Callable, Iterator

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import expected_game_score, exploitability

import workbench as wb
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.bots.compiling import prepare

SIMULATIONS, SAMPLES = 1000, 100
OURS, THEIRS = wb.game("kuhn-poker"), pyspiel.load_game("kuhn_poker")
HISTORIES = {"": (), "p": ("check",), "b": ("bet",), "pb": ("check", "bet")}


def our_bets(card: int, history: str, bot: str) -> Iterator[bool]:
    seat = len(history) % 2
    for index in itertools.count():
        match = wb.Match(OURS, 1, index)
        if match.view(seat)["hands"][seat] == [card]:
            for move in HISTORIES[history]:
                match.play(move)
            yield decide(match, bot) in ("bet", "call")


def their_bets(card: int, history: str) -> Iterator[bool]:
    state, deal = THEIRS.new_initial_state(), [card, (card + 1) % 3]
    for action in [*deal[:: -1 if len(history) % 2 else 1], *map("pb".index, history)]:
        state.apply_action(action)
    bot = their_bot()
    while True:
        yield bot.step(state) == 1


def their_bot() -> pyspiel.ISMCTSBot:
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    playouts = pyspiel.RandomRolloutEvaluator(1, 1)
    return pyspiel.ISMCTSBot(1, playouts, 2.0, SIMULATIONS, -1, most_visited)


def sampled(bets: Callable[[int, str], Iterator[bool]], samples: int) -> policy.TabularPolicy:
    table = policy.TabularPolicy(THEIRS)
    for card, history in itertools.product(range(3), HISTORIES):
        rate = sum(itertools.islice(bets(card, history), samples)) / samples
        table.policy_for_key(f"{card}{history}")[:] = 1 - rate, rate
    return table


def chips(one: policy.TabularPolicy, other: policy.TabularPolicy) -> float:
    """What `one` wins a hand, over both seats."""
    start = THEIRS.new_initial_state()
    first = expected_game_score.policy_value(start, [one, other])[0]
    return (first + expected_game_score.policy_value(start, [other, one])[1]) / 2


def their_rate(games: int) -> float:
    bot, decisions, began = their_bot(), 0, time.thread_time()
    for deal in itertools.islice(itertools.cycle(itertools.permutations(range(3), 2)), games):
        state = THEIRS.new_initial_state()
        for card in deal:
            state.apply_action(card)
        while not state.is_terminal():
            state.apply_action(bot.step(state))
            decisions += 1
    return decisions * SIMULATIONS / (time.thread_time() - began)


def main() -> None:
    search = f"search:{SIMULATIONS}"
    prepare(OURS, search)
    began = time.thread_time()
    ours = Arena(OURS, search, 1).play(0, 6000).simulations / (time.thread_time() - began)
    theirs = their_rate(600)
    print(f"Simulations a second: {ours:,.0f}, theirs {theirs:,.0f}: {ours / theirs:.1f} times")
    policies = {
        "our search": sampled(lambda card, history: our_bets(card, history, search), SAMPLES),
        "ISMCTSBot": sampled(their_bets, SAMPLES),
        "random": policy.TabularPolicy(THEIRS),
    }
    for name, table in policies.items():
        wins = ", ".join(f"{chips(table, b):+.3f} against {a}" for a, b in policies.items())
        print(f"{name}: exploitable by {exploitability.exploitability(THEIRS, table):.3f}; {wins}")


if __name__ == "__main__":
    main()
