"""A local Dask cluster beside threads, on the same cores: python benchmarks/cluster.py"""

import numpy as np
from distributed import Client, LocalCluster
from timing import seconds

import workbench as wb
from workbench.study.running.run import usable_cores

RUNS = (("decoys", "search", 120), ("decoys", "hunter", 1_000_000))
ROUNDS = 2


def main() -> None:
    cores = usable_cores()
    cluster = LocalCluster(
        n_workers=cores,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, Client(cluster) as client:
        for name, bots, games in RUNS:
            game, taken, found = wb.game(name), np.zeros(2), []

            def play(games: int, scheduler: object, game=game, bots=bots, found=found) -> None:
                found.append(wb.simulate(game, bots, games, scheduler=scheduler, progress=False))

            for scheduler in (None, client):
                play(8 * cores, scheduler)  # compiles, or loads the compiled code
            for _ in range(ROUNDS):
                taken += [seconds(lambda s=s, n=games: play(n, s)) for s in (None, client)]
            assert found[-1].table.equals(found[-2].table)
            threads, workers = ROUNDS * games / taken
            print(
                f"{games:,} games of {name} by {bots}: {threads:,.1f} a second on {cores} threads, "
                f"{workers:,.1f} on {cores} workers: {workers / threads:.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
