"""What the studies cost: python benchmarks/studies.py [overheads | audits [GAME]... | tuned]"""

import sys
import tempfile
import time

import workbench as wb
from workbench.study.running import ambient

TARGETS = "seats within 2 points, 12 to 20 turns, under 5% draws"


class Counter(ambient.Observer):
    games = 0

    def count(self, games: int, activity: str) -> None:
        self.games = games

    def say(self, text: str) -> bool:
        return True


def overheads() -> None:
    """Each study's games a second of processor time, against a plain simulation's."""
    game, bots, counter = wb.game("connect-four"), "search:30", Counter()
    ambient.observer.set(counter)
    wb.tune(game, "under 99 moves", "rows", bots=bots, games=10, progress=False)  # loads libraries
    with tempfile.TemporaryDirectory() as folder:
        studies = {
            "simulate": lambda: wb.simulate(game, bots, 20_000),
            "checkpoint": lambda: wb.simulate(game, bots, 20_000, checkpoint=folder),
            "precision": lambda: wb.simulate(game, bots, precision=0.007),
            "sweep": lambda: wb.sweep(
                game, rows=[5, 6, 7], columns=[6, 7, 8], bots=bots, games=2_000
            ),
            "rank_rules": lambda: wb.rank_rules(
                game, "length", "rows, columns", bots=bots, games=4_000
            ),
            "tune": lambda: wb.tune(game, "17 to 18 moves", "rows, columns", bots=bots, trials=30),
            "skill": lambda: wb.skill(game, ["search:29", "search:30", "search:31"], games=6_000),
        }
        rates = {}
        for name, study in studies.items():
            began = time.process_time()
            study()
            rates[name] = counter.games / (time.process_time() - began)
            print(f"{name}: {rates[name] / rates['simulate']:.0%} of simulate's games a second")


def audits(*names: str) -> None:
    for name in names or wb.games():
        game = wb.game(name)
        wb.audit(game, "search:2", 2, progress=False)  # compiles
        began = time.perf_counter(), time.process_time()
        found = wb.audit(game, progress=False).to_dict()
        clock, work = time.perf_counter() - began[0], time.process_time() - began[1]
        print(
            f"{name}: {clock:.0f} s, or {work:.0f} s of one core; "
            f"{found['games']:,} games by {found['bots'][0]}; {found['problems']}",
            flush=True,
        )


def tuned() -> None:
    """The search behind Subversion's preset."""
    print(wb.tune(wb.game("subversion"), TARGETS, bots="tactician", trials=300))


if __name__ == "__main__":
    wanted, *given = sys.argv[1:] or ["overheads"]
    {"overheads": overheads, "audits": audits, "tuned": tuned}[wanted](*given)
