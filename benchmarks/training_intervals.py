"""How often a game, compared with itself under separate trainings, reports a difference.

python benchmarks/training_intervals.py [GAME] [--tries N] [--games N] [--effort X]

Every difference is a false alarm. Each try trains both sides afresh, so tries are independent.
"""

import argparse
from collections import Counter
from dataclasses import replace

import workbench as wb
from workbench.bots.learning.training import Training
from workbench.study.estimate import ALPHA
from workbench.study.results.figures import change_in, main_keys
from workbench.study.running.run import thread_count
from workbench.study.stats.intervals import share_interval


def played(game: wb.Game, effort: float, games: int, attempt: int) -> list[wb.Results]:
    """Both sides meet the same deals, as in any comparison."""
    trainings = (Training.behind_name(game, effort, 2 * attempt + side) for side in range(2))
    bots = [each.run(thread_count(None)) for each in trainings]
    return [wb.simulate(game, bot, games, attempt, progress=False) for bot in bots]


def games_only(results: wb.Results) -> wb.Results:
    return replace(results, about=results.about.model_copy(update={"trainings": 1}))


def main(name: str, tries: int, games: int, effort: float) -> None:
    game, alarms, widths = wb.game(name), Counter[tuple[str, str]](), Counter[str]()
    for attempt in range(tries):
        sides = played(game, effort, games, attempt)
        key = main_keys(sides)[0]
        for method, pair in (("With trainings", sides), ("Games only", [*map(games_only, sides)])):
            change = change_in(*pair, key, ALPHA)
            alarms[method, "any figure of the comparison"] += bool(wb.compare(*pair).changed)
            alarms[method, f"{key} alone"] += change.clear
            widths[method] += change.high - change.low
    print(f"{game.title}: {tries} tries of {games:,} games a side, at effort {effort:g}")
    for (method, what), count in sorted(alarms.items()):
        low, high = share_interval(count, tries, ALPHA)
        print(f"{method}, {what}: {count / tries:.1%} ({low:.1%} to {high:.1%})")
    ratio = widths["With trainings"] / widths["Games only"]
    print(f"With trainings, the interval of {key} is {ratio:.1f} times as wide.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("name", metavar="GAME", nargs="?", default="tic-tac-toe")
    parser.add_argument("--tries", type=int, default=200)
    parser.add_argument("--games", type=int, default=2_000)
    parser.add_argument(
        "--effort", type=float, default=0.02, help="of each training; 'learned' is 1"
    )
    main(**vars(parser.parse_args()))
