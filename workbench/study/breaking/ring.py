"""Where replies are trained, scouted for and measured."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learning.training import Training, shipped_bot
from workbench.bots.lineup import Player, lineup, name_of, read_bot
from workbench.bots.network.bot import LearnedBot
from workbench.bots.orders import LONGEST_ROUTINE, NO_LIMIT
from workbench.bots.plans import Habit, habit_text, nameable
from workbench.bots.replies.rivals import Duels, duels
from workbench.bots.replies.training import ReplyTraining
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.moves import Move
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner, other_seed

Mix = Mapping[str, float]
"""Each rival's share of the games."""

SCOUTS, NOTED_GAMES, NOTED_MOVES = 200, 400, 1_000_000
LEAST_PATIENCE, PATIENCE_FACTOR = 300, 10
"""A game is given up at so many times the usual number of moves."""
GAMES_A_CALL = 2_000
MOVES, SLOW_MOVES = 12, 1
"""What scouting makes for each decision of training; and against a slow rival."""
MOST_NAMED, MOST_CANDIDATES = 300, 200_000
REPEATS, REPEATS_TRIED = 30, (1, 3, 10, 30, 100)
ROUNDS_OF_GAMES, KEPT_SHARE, MOST_SCOUTING_GAMES = 2, 3, 128
CHOOSING_GAMES, NOTICEABLE = 400, 0.02


@dataclass(frozen=True)
class Plan:
    """A bot by its name, and the routine that it follows, if any."""

    base: str
    habit: Habit | None = None
    name: str = ""


@dataclass(frozen=True)
class Bout:
    """Some games of one bot, in each seat in turn, against a rival in all the others."""

    game: Game
    seed: int
    worths: NDArray[np.float64]
    ends: NDArray[np.void]
    notes: NDArray[np.void]
    """Every move of the first games."""

    def replay(self, index: int, most_moves: int | None = None) -> Match:
        match = Match(self.game, self.seed, index)
        for note in self.notes[self.notes["game"] == index][:most_moves].tolist():
            match._play(Move(*note[-4:]))
        return match


class Ring:
    def __init__(self, game: Game, runner: Runner, seed: int, decisions: int) -> None:
        self.game, self.runner, self.seed, self.decisions = game, runner, seed, decisions
        self.patience = game._definition.max_moves
        quick = game.quick_bot
        sample = self.bout(quick, quick, 16, "patience")
        ended = sample.ends["moves"][sample.ends["ending"] >= 0]
        self.usual_moves = float(np.median(ended)) if len(ended) else LEAST_PATIENCE
        longest = max(LEAST_PATIENCE, round(PATIENCE_FACTOR * self.usual_moves))
        self.patience = min(self.patience, longest)
        self._at_random = self.bout("random", "random", SCOUTS, "random", is_noted=True)
        spread = float(self._at_random.worths.std())
        self.unit = 1.0 if game.played_for == "win" else 2 * spread or 1.0
        """The gap between a win and a loss; in scores, two deviations of random play's."""

    def ready(self, bot: Player) -> str:
        """Its name, once it has any weights that it needs."""
        if len(set(names := lineup(self.game, bot))) > 1:
            raise BadInput(f"Name one bot to play all the other seats, not {len(set(names))}.")
        job = Job(self.game, names, 1, 0)
        self.runner.train(job)
        return job.seating[0][0]  # type: ignore[no-any-return]

    def bout(
        self, bot: str, rival: str, games: int, purpose: object, *, is_noted: bool = False
    ) -> Bout:
        """Bouts with one purpose have the same deals and dice."""
        seed, seats = other_seed(self.seed, purpose), self.game.seats
        games = math.ceil(games / seats) * seats
        noted = min(games, NOTED_GAMES, NOTED_MOVES // self.patience) * is_noted
        size = max(1, min(GAMES_A_CALL, games // 4))
        cuts = sorted({*range(0, games, size), noted, games})
        calls = [
            (bot, rival, seed, range(first, end), self.patience, (), first < noted)
            for first, end in pairwise(cuts)
        ]
        worths, ends, notes = zip(*self.runner.each(duels, self.game, calls, size), strict=True)
        return Bout(self.game, seed, np.hstack(worths)[0], *map(np.concatenate, (ends, notes)))

    def worths(self, bot: str, mix: Mix, games: int, purpose: object) -> NDArray[np.float64]:
        bouts = [
            self.bout(bot, rival, math.ceil(games * share), (purpose, number))
            for number, (rival, share) in enumerate(mix.items())
        ]
        return np.concatenate([each.worths for each in bouts])

    def gain(self, bot: str, other: str, mix: Mix, games: int, purpose: object) -> Estimate:
        """How much better one bot does than another on the same deals, in `unit`s."""
        ours, theirs = (self.worths(each, mix, games, purpose) for each in (bot, other))
        return as_points((ours - theirs) / self.unit)

    def self_taught(self, purpose: object) -> str:
        seeds = [other_seed(self.seed, purpose)]
        training = Training(self.game, self.decisions, seeds, shipped_bot(self.game))
        return self._named(self.runner.adapt(training))

    def trained_against(self, mix: Mix, purpose: object, least: int = 0) -> str:
        """It starts from the network that it meets most, if there is one."""
        met = [read_bot(self.game, name).learned for name in sorted(mix, key=lambda n: -mix[n])]
        start = next(filter(None, met), shipped_bot(self.game))
        plan = max(least, self.decisions), other_seed(self.seed, purpose), start, mix, self.patience
        return self._named(self.runner.adapt(ReplyTraining(self.game, *plan)))

    def _named(self, bot: LearnedBot) -> str:
        return lineup(self.game, bot)[0]

    def reply_to(self, mix: Mix, purpose: object) -> Plan:
        """A trained reply, with the best routine that scouts find if that clearly adds to it."""
        base = self.trained_against(mix, purpose)
        plan = self.scouted(base, mix, purpose)
        if plan.habit is None:
            return plan
        gain = self.gain(plan.name, base, mix, CHOOSING_GAMES, (purpose, "choice"))
        return plan if gain.low > NOTICEABLE else Plan(base, None, base)

    @cached_property
    def names(self) -> dict[Move, str]:
        """Of the moves that random play chose, where they are few enough to name."""
        notes = self._at_random.notes
        made = np.unique(notes[notes["offered"] > 1][["kind", "a", "b", "c"]]).tolist()
        return (
            nameable(self.game, [Move(*each) for each in made]) if len(made) <= MOST_NAMED else {}
        )

    def scouted(self, base: str, mix: Mix, purpose: object) -> Plan:
        """The best routine for this bot. Neither learning nor chance finds a run of odd moves."""
        if not self.names:
            return Plan(base, None, base)
        rival, bot = max(mix, key=mix.__getitem__), read_bot(self.game, base)
        moves = self.decisions * (SLOW_MOVES if read_bot(self.game, rival).is_slow else MOVES)
        games = int(moves / self.usual_moves / (LONGEST_ROUTINE + 1))
        most = min(max(games // (ROUNDS_OF_GAMES * self._fewest_games), 8), MOST_CANDIDATES)
        chance, finalists = np.random.default_rng(other_seed(self.seed, purpose)), list[Habit]()
        for length in range(1, LONGEST_ROUTINE + 1):
            every = _habits(list(self.names), length, chance, may_wait=bool(bot.learned))
            finalists += _like(self._best(base, rival, list(islice(every, most)), games, purpose))
        finalists = sorted(
            dict.fromkeys(finalists), key=lambda habit: (habit.most, len(habit.moves))
        )
        best = self._best(base, rival, finalists, games, (purpose, "final"))
        ordered = bot._replace(orders=(f"with {habit_text(best, self.names)}",))
        return Plan(base, best, name_of(ordered, numbered=False))

    @property
    def _fewest_games(self) -> int:
        return max(2, self.game.seats)

    def _best(self, base: str, rival: str, habits: list[Habit], budget: int, of: object) -> Habit:
        """By successive halving on the same deals, in about so many games. Of equals, the first."""
        seed, totals, first = other_seed(self.seed, of), np.zeros(len(habits)), 0
        games = budget // (ROUNDS_OF_GAMES * len(habits)) // self.game.seats * self.game.seats
        games = min(max(games, self._fewest_games), MOST_SCOUTING_GAMES)
        while len(habits) > 1:
            size, deals = max(1, GAMES_A_CALL // games), range(first, first + games)
            call = base, rival, seed, deals, self.patience
            calls = [(*call, habits[at : at + size], False) for at in range(0, len(habits), size)]
            played: Sequence[Duels] = self.runner.each(duels, self.game, calls, size * games)
            totals += np.concatenate([each.worths.sum(axis=1) for each in played])
            ranked, count = np.argsort(-totals, kind="stable"), math.ceil(len(habits) / KEPT_SHARE)
            # While games are few, a tie for the lead says nothing.
            count = max(count, min(int((totals == totals.max()).sum()), len(habits) * 2 // 3))
            kept = np.sort(ranked[:count])
            habits, totals = [habits[at] for at in kept], totals[kept]
            first, games = first + games, min(games + games // 2, MOST_SCOUTING_GAMES)
        return habits[0]


def _habits(
    moves: list[Move], length: int, chance: np.random.Generator, *, may_wait: bool
) -> Iterator[Habit]:
    """In a random order."""
    count = len(moves) ** length
    for number in chance.choice(count, min(count, MOST_CANDIDATES), replace=False).tolist():
        run = tuple(moves[number // len(moves) ** at % len(moves)] for at in range(length))
        yield Habit(run, length)
        yield Habit(run, length * REPEATS)
        if may_wait and length < LONGEST_ROUTINE:
            yield Habit(run, NO_LIMIT, when_losing=True)


def _like(habit: Habit) -> list[Habit]:
    """The same round of moves or a part of it, more or less often. The simplest come first."""
    twice, sizes = habit.moves * 2, range(len(habit.moves))
    runs = dict.fromkeys(twice[first : first + size + 1] for size in sizes for first in sizes)
    return [
        Habit(run, min(NO_LIMIT, len(run) * times), habit.when_losing)
        for run in runs
        if len(run) == 1 or len(set(run)) > 1
        for times in ((NO_LIMIT,) if habit.when_losing else (*REPEATS_TRIED, NO_LIMIT))
    ]


def as_points(changes: NDArray[np.float64]) -> Estimate:
    """A mean of paired differences, which reads as points."""
    found = estimate_mean(changes)
    return Estimate(
        found.value, found.low, found.high, found.games, is_share=True, basis=found.basis
    )
