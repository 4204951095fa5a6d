"""What a bot does, in the game's own words."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from workbench.bots.orders import NO_LIMIT
from workbench.bots.plans import Habit
from workbench.bots.vocabulary import listed_moves
from workbench.engine.state.moves import Move
from workbench.study.breaking.ring import Bout
from workbench.study.page import Example, Table
from workbench.study.text import listed

LEAST_DIFFERENCE, LEAST_ERRORS, MOST_TOLD = 0.03, 3.0, 3
LEAST_RATIO = 0.25
"""A rare move differs if by this share of its use."""
STALL_CHOICES = 6
MOVES_OF_A_STALL = 100


def _share(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


class Difference(NamedTuple):
    """In the share of a bot's choices."""

    name: str
    ours: float
    theirs: float

    def __str__(self) -> str:
        return f"{_share(self.ours)} are “{self.name}” (against {_share(self.theirs)})"


def routine_text(habit: Habit, names: Mapping[Move, str]) -> str:
    times = habit.most // len(habit.moves)
    often = {1: " at the first chance"}.get(times, f" up to {times} times")
    often = " over and over" if habit.most == NO_LIMIT else often
    moves = ", then ".join(f"“{names[move]}”" for move in habit.moves)
    return moves + often + " once it is losing" * habit.when_losing


class Style:
    """Of the bot in a bout: only its own moves count, and only where it had a choice."""

    def __init__(self, bout: Bout, names: Mapping[Move, str]) -> None:
        self.bout, self.game, notes = bout, bout.game, bout.notes
        self._names = listed_moves(bout.game) | dict(names)
        own = notes[(notes["seat"] == notes["game"] % self.game.seats) & (notes["offered"] > 1)]
        self.choices: dict[int, list[Move]] = {}
        for index, _, _, *move in own.tolist():
            self.choices.setdefault(index, []).append(Move(*move))

    def _kind(self, move: Move) -> str:
        return self.game.kinds[move.kind].replace("_", " ")

    def name(self, move: Move) -> str:
        return self._names.get(move) or self._kind(move)

    def _shares(self, *, by_kind: bool) -> dict[str, tuple[float, float]]:
        """Each with its standard error, from game to game."""
        word = self._kind if by_kind else self.name
        counts = [Counter(map(word, moves)) for moves in self.choices.values()]
        sizes, found = np.array([each.total() for each in counts]), {}
        for name in sorted({name for each in counts for name in each}):
            made = np.array([each[name] for each in counts])
            share = made.sum() / sizes.sum()
            found[name] = share, math.hypot(*(made - share * sizes)) / sizes.sum()
        return found

    def differences(self, other: "Style", *, by_kind: bool) -> list[Difference]:
        """Those that are clear, the largest first."""
        ours, theirs = self._shares(by_kind=by_kind), other._shares(by_kind=by_kind)
        kinds, found = {kind.replace("_", " ") for kind in self.game.kinds}, []
        for name in ours | theirs:
            (a, a_error), (b, b_error) = ours.get(name, (0, 0)), theirs.get(name, (0, 0))
            least = min(LEAST_DIFFERENCE, LEAST_RATIO * max(a, b, LEAST_DIFFERENCE))
            is_clear = abs(a - b) > max(least, LEAST_ERRORS * math.hypot(a_error, b_error))
            if is_clear and (by_kind or name not in kinds):
                found.append(Difference(name, a, b))
        return sorted(found, key=lambda each: -abs(each.ours - each.theirs) - each.ours / 10)

    @cached_property
    def openings(self) -> dict[str, float]:
        """The commonest first."""
        firsts = Counter(self.name(moves[0]) for moves in self.choices.values())
        return {name: count / firsts.total() for name, count in firsts.most_common()}

    @cached_property
    def favourites(self) -> str:
        shares = self._shares(by_kind=len(self.game.kinds) > 2)
        commonest = sorted(shares, key=lambda name: -shares[name][0])[:2]
        return listed([f"“{name}” ({shares[name][0]:.0%})" for name in commonest])

    @cached_property
    def _wins(self) -> list[int]:
        """In a game that is played for its score, those above its mean."""
        worths = self.bout.worths
        is_won = worths == 1 if self.game.played_for == "win" else worths > worths.mean()
        return list(np.flatnonzero(is_won & (self.bout.ends["has_winner"] == 1)).tolist())

    @cached_property
    def endings(self) -> dict[str, float]:
        """Of the games that it won, the commonest first."""
        counts = Counter(self.bout.ends["ending"][self._wins].tolist())
        words = [name.replace("_", " ") for name in self.game.endings]
        return {words[ending]: count / counts.total() for ending, count in counts.most_common()}

    @cached_property
    def stalls(self) -> dict[int, tuple[Move, ...]]:
        """Games with no winner that it ended by going round one or two moves, and those moves."""
        found = {}
        for index, moves in self.choices.items():
            last = moves[-STALL_CHOICES:]
            is_round = len(last) == STALL_CHOICES and last[2:] == last[:-2]
            if is_round and not self.bout.ends["has_winner"][index]:
                found[index] = tuple(sorted(set(last)))
        return found

    def told_against(self, other: "Style") -> list[str]:
        """Sentences on what it does differently."""
        lists = (self.differences(other, by_kind=each)[:MOST_TOLD] for each in (True, False))
        said = [f"Of its choices, {listed([*map(str, found)])}." for found in lists if found]
        for opening, share in list(self.openings.items())[:1]:
            if abs(share - (usual := other.openings.get(opening, 0))) > LEAST_DIFFERENCE:
                said.append(
                    f"It opens with “{opening}” in {share:.0%} of games, against {usual:.0%}."
                )
        if self._wins:
            ways = [
                f"{share:.0%} end in “{ending}” (against {other.endings.get(ending, 0):.0%})"
                for ending, share in list(self.endings.items())[:MOST_TOLD]
            ]
            said += [f"Of its wins, {listed(ways)}."] * (len(self.endings | other.endings) > 1)
            usually = f" (against {other._winning_moves})" if other._wins else ""
            said.append(f"Half of its wins come within {self._winning_moves} moves{usually}.")
        return said

    @property
    def _winning_moves(self) -> int:
        return math.ceil(float(np.median(self.bout.ends["moves"][self._wins])))

    def table(self, other: "Style", names: tuple[str, str]) -> Table:
        rows = [
            [each.name, _share(each.ours), _share(each.theirs)]
            for by_kind in (True, False)
            for each in self.differences(other, by_kind=by_kind)[: 3 * MOST_TOLD]
        ]
        return Table("Shares of their choices, where they clearly differ", ["", *names], rows)

    def examples(self) -> list[Example]:
        """A win of middling length from each of the first seats, and a stall if there is one."""
        game, moves, found = self.game, self.bout.ends["moves"], []
        for seat, name in enumerate(game.seat_names[:2]):
            wins = [n for n in self._wins if n in self.choices and n % game.seats == seat]
            for index in sorted(wins, key=moves.__getitem__)[len(wins) // 2 :][:1]:
                found.append(Example(f"it win as {name}", partial(self.bout.replay, index)))  # noqa: PERF401
        for index in list(self.stalls)[:1]:
            replay = partial(self.bout.replay, index, MOVES_OF_A_STALL)
            found.append(Example(f"it stall as {game.seat_names[index % game.seats]}", replay))
        return found
