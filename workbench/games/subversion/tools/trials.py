"""Bots try a map in the background. Each seat takes its turn at moving first."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

import workbench as wb
from workbench.games.subversion.maps import HexMap
from workbench.study.estimate import estimate_mean
from workbench.study.running.job import Job
from workbench.study.running.run import Run
from workbench.ui.kit.background import wait_for

GAMES = 1_200
SEARCH_BOT_GAMES = 120
GAMES_PER_SEED = 120
FAIR_GAP = 0.1
"""Between the best and the worst start's win rates, the most that counts as fair."""


@dataclass(frozen=True)
class Trial:
    """A map's figures from the games so far. `harm` is programs destroyed a game, by node."""

    wins: list[wb.Estimate]
    draws: wb.Estimate
    length: wb.Estimate
    harm: list[float]
    shares: list[wb.Estimate]
    """Of the games that somebody won."""
    done: bool

    @property
    def gap(self) -> float:
        return max(map(float, self.wins)) - min(map(float, self.wins))

    def verdict(self, names: tuple[str, ...]) -> str:
        if self.draws.low > 0.5:
            return "Stalemate: most games reach the turn limit."
        seats = len(self.shares)
        if all(s.versus(1 / seats, among=seats).startswith("not") for s in self.shares):
            is_sure = (
                max(s.high for s in self.shares) - min(s.low for s in self.shares) < 2 * FAIR_GAP
            )
            return "Fair: no start is clearly favoured." if is_sure else "Too few games to tell."
        best = names[max(range(seats), key=lambda seat: self.wins[seat].value)]
        return f"{'Unfair' if self.gap > FAIR_GAP else 'Nearly fair'}: {best}'s start is the best."


def on_map(game: wb.Game, hexmap: HexMap) -> wb.Game:
    """These rules on another map."""
    first = game.rules.first_player % hexmap.players
    return game.variant(hexmap.name, map=hexmap, random_board=False, first_player=first)


def try_map(
    game: wb.Game,
    bot: str,
    games: int,
    seed: int,
    stale: threading.Event,
    report: Callable[[Trial], None] = lambda _: None,
    waiting: Callable[[str], None] = lambda _: None,
) -> Trial | None:
    """Bots play the map, and `report` gets the figures so far. None if it was cancelled.

    Until then, `waiting` is told how far their training has got.
    """
    runs = [
        Run(Job(game.variant(first_player=seat), bot, games // game.seats, seed), 1, preview=False)
        for seat in range(game.seats)
    ]
    try:
        for run in runs:
            run.start()
        while not stale.is_set():
            done = wait_for(runs)
            if all(run.played for run in runs):
                report(trial := _pooled(runs, done))
                if done:
                    return trial
            elif learning := next(filter(None, (run.training for run in runs)), None):
                waiting(f"{learning.text.capitalize()}…")
        return None
    finally:
        for run in runs:
            run.cancel()


def _pooled(runs: list[Run], done: bool) -> Trial:
    results = [run.results() for run in runs]
    each = min(result.games for result in results)  # or moving first would not cancel out
    winners = np.concatenate([result.outcomes.winners[:each] for result in results])
    lengths = np.concatenate([result.outcomes.length[:each] for result in results])
    decided = winners.sum(axis=1) > 0
    training = np.tile(np.arange(each) % results[0].about.trainings, len(results))
    return Trial(
        wins=[estimate_mean(won, is_share=True, training=training) for won in winners.T],
        draws=estimate_mean(~decided, is_share=True, training=training),
        length=estimate_mean(lengths, training=training),
        harm=np.mean([r.tallies["fighting"] / r.games for r in results], axis=0).tolist(),
        shares=[
            estimate_mean(won, is_share=True, training=training[decided])
            for won in winners[decided].T
        ],
        done=done,
    )


def fairest(
    game: wb.Game,
    boards: Iterable[tuple[int, HexMap]],
    stale: threading.Event,
    trying: Callable[[int], None],
) -> int | None:
    """The seed whose board has the closest win rates and the fewest draws.

    Its games have other dice than the trial that follows, which is therefore an honest check.
    """
    flaws: dict[int, float] = {}
    for seed, board in boards:
        trying(seed)
        trial = try_map(on_map(game, board), game.quick_bot, GAMES_PER_SEED, 0, stale)
        if trial is None:
            return None
        flaws[seed] = trial.gap + trial.draws.value
        if flaws[seed] < FAIR_GAP:
            break
    return min(flaws, key=flaws.__getitem__)
