"""The games behind a card report. In each, one seat is treated, and the seats take turns."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.context import DIARY_ROOM
from workbench.bots.diary import ENTRY, play_noted
from workbench.bots.learning.training import DECISIONS_AN_EFFORT, EFFORT_SHARES, Training
from workbench.bots.lineup import name_of, read_bot
from workbench.engine.game import Game
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner, other_seed

MOST_AT_ONCE = 500
Column = NDArray[Any]


class Trials:
    def __init__(self, job: Job, runner: Runner) -> None:
        self.game, self.games, self._job, self._runner = job.game, job.games, job, runner
        self.results = runner.one(job)
        self._bots = job.seating[0]
        longest = int(self.results.outcomes.moves.max()) * len(ENTRY.names or ())
        fitting = max(1, DIARY_ROOM // (2 * longest + 1))
        self._at_once = min(MOST_AT_ONCE, fitting, math.ceil(self.games / self.game.seats))

    def training(self, games: int) -> Column | None:
        """Which of the bots' trainings plays each of the first games."""
        count = self.results.about.trainings
        return np.arange(games) % count if count > 1 else None

    def diary(self) -> Column:
        """Every move of `results`."""
        calls = [(self._bots, self._job.seed, *each, True) for each in self._batches(self.games)]
        return np.concatenate([entries for _, entries in self._play(self.game, calls)])

    def wins(self, orders: Sequence[str], games: int) -> list[Column]:
        """For each order, whether the seat that was given it won each game, on the same deals."""
        batches, seats = self._batches(games), self.game.seats
        calls = [
            (self._ordered(order, turn % seats), self._job.seed, *batch, False)
            for order in orders
            for turn, batch in enumerate(batches)
        ]
        played = iter(self._play(self.game, calls))
        return [
            np.concatenate([next(played)[0][:, turn % seats] for turn in range(len(batches))])
            for _ in orders
        ]

    def first_seat_wins(self, variant: Game) -> Column:
        """With the same bots, which are not trained again."""
        calls = [(self._bots, self._job.seed, *each, False) for each in self._batches(self.games)]
        return np.concatenate([winners[:, 0] for winners, _ in self._play(variant, calls)])

    def winners_given(self, gifts: Column, purpose: object) -> Column:
        """Of fresh games, in which each seat starts with some free cards."""
        seed, firsts = other_seed(self._job.seed, purpose), range(0, len(gifts), MOST_AT_ONCE)
        calls = [(self._bots, seed, at, gifts[at : at + MOST_AT_ONCE], False) for at in firsts]
        return np.concatenate([winners for winners, _ in self._play(self.game, calls)])

    def chance(self, purpose: object) -> np.random.Generator:
        return np.random.default_rng(other_seed(self._job.seed, purpose))

    def adapted_to(self, variant: Game) -> "Trials":
        """The same trials of other rules, once the bots that learn have practised them."""
        seated = {}
        for name in dict.fromkeys(self._bots):
            bot = read_bot(variant, name)
            if bot.learned:
                decisions = DECISIONS_AN_EFFORT // EFFORT_SHARES["adapting"]
                seeds = range(len(bot.learned.trainings))
                learned = self._runner.adapt(Training(variant, decisions, seeds, bot.learned))
                bot = bot._replace(learned=learned)
            seated[name] = name_of(bot, numbered=":" in name)
        job = replace(self._job, game=variant, bots=[seated[name] for name in self._bots])
        return Trials(job, self._runner)

    def _ordered(self, order: str, seat: int) -> list[str]:
        bots = list(self._bots)
        bots[seat] = name_of(
            read_bot(self.game, f"{bots[seat]} {order}"), numbered=":" in bots[seat]
        )
        return bots

    def _batches(self, games: int) -> list[tuple[int, Column]]:
        """The first game of each, and its gifts, which are none."""
        sizes = {at: min(self._at_once, games - at) for at in range(0, games, self._at_once)}
        return [(at, np.zeros((size, self.game.seats, 0), np.int64)) for at, size in sizes.items()]

    def _play(self, game: Game, calls: list[Any]) -> list[tuple[Column, Column]]:
        each = sum(len(call[3]) for call in calls) // max(1, len(calls))
        return self._runner.each(play_noted, game, calls, each)
