"""What a run's check of its own games costs, and how a report's replay grows with its moves."""

import time

import workbench as wb
from workbench.bots import recheck
from workbench.bots.arena import Arena
from workbench.ui.pages.static_html import match_html


def share_spent_checking(name: str, bots: str, games: int) -> float:
    game, usual, spent = wb.game(name), Arena._play_again, []

    def timed(*arguments, **options):
        began = time.perf_counter()
        usual(*arguments, **options)
        spent.append(time.perf_counter() - began)

    wb.simulate(game, bots, 2, progress=False)
    Arena._play_again, recheck.ALLOWANCE.seconds, began = timed, 0.0, time.perf_counter()
    wb.simulate(game, bots, games, workers=1, progress=False)
    Arena._play_again = usual
    return sum(spent) / (time.perf_counter() - began)


class Tally(wb.State):
    count: int


def replay_seconds(moves: int) -> float:
    def apply(s, rules, move, dice):
        s.count += 1
        if s.count == moves:
            s.win(0)

    def legal_moves(s, rules, legal):
        legal.add(0)

    parts = {"setup": lambda s, rules, dice: None, "legal_moves": legal_moves, "apply": apply}
    match = wb.Match(wb.define("tally", state=Tally, **parts))
    while not match.over:
        match.play("move")
    began = time.perf_counter()
    match_html(match)
    return time.perf_counter() - began


for run in (("connect-four", "random", 3_000_000), ("decoys", "veteran", 30_000)):
    print(f"{run[0]}, {run[1]}: {share_spent_checking(*run):.1%} of the run checks its own games")
replay_seconds(30)
print(f"A replay of 3,000 moves takes {replay_seconds(3000) / replay_seconds(300):.1f}x one of 300")
