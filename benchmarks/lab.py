"""How long after a change the lab has first figures, and the search bot's 200 games."""

import statistics
import time
from collections.abc import Callable

import workbench as wb

GAMES = 200


def seconds_until(condition: Callable[[], bool], since: float) -> float:
    while not condition():
        time.sleep(0.01)
    return time.perf_counter() - since


def main() -> None:
    lab = wb.lab(wb.game("decoys"), "search", games=GAMES)

    def settled() -> bool:
        return lab._keeping.reading.done

    seconds_until(settled, time.perf_counter())  # compiling, and the unchanged rules
    first, full = [], []
    for points in (2, 4, 6):
        began = time.perf_counter()
        lab._controls["move_points"].entry.value = points
        first.append(seconds_until(lambda: lab.results is not None, began))
        full.append(seconds_until(settled, began))
        print(f"move_points={points}: first figures {first[-1]:.2f} s, all {full[-1]:.1f} s")
    first_median, full_median = statistics.median(first), statistics.median(full)
    print(f"First figures come {full_median / first_median:.0f} times sooner than {GAMES} games.")
    lab.close()


if __name__ == "__main__":
    main()
