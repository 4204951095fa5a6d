"""The games and positions that the conformance checks look at."""

import dataclasses
import random
from functools import cached_property

from workbench.bots.arena import Arena
from workbench.engine.game import Game
from workbench.engine.match import Match, StartPosition

MOVES_WANTED = 600
"""Short games are played until there are this many moves, and long ones are cut down to two."""
POSITIONS = 40


class Fault(Exception):
    """A check's verdict, in plain words."""


class Sample:
    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed, self.random = game, seed, random.Random(seed)

    @cached_property
    def matches(self) -> list[Match]:
        """Whole games, by turns at random and by the game's quick bot, with every field checked."""
        played: list[Match] = []
        while len(played) < 2 or sum(len(each._frames) for each in played) < MOVES_WANTED:
            bot = self.game.quick_bot if len(played) % 2 else "random"
            played.append(Arena(self.game, bot, self.seed, compiled=False).replay(len(played)))
        return played

    @cached_property
    def positions(self) -> list[Match]:
        """Unfinished positions: a game's opening, and others from anywhere."""
        places = [(match, step) for match in self.matches for step in range(len(match.history))]
        chosen = places[:8] + self.random.sample(places, min(POSITIONS, len(places)))
        return [match.at(step) for match, step in chosen]


def twin_of(match: Match, seat: int, world: int) -> Match:
    """The same match, with all that this seat cannot know imagined afresh."""
    imagined = Match._started(match.game, match.seed, world, StartPosition(match, seat))
    if hasattr(match._state, "_quiet"):  # the twin keeps the match's moves, and so their count
        imagined._state.length, imagined._state._quiet = match.length, [*match._state._quiet]
    twin = match.copy()
    twin._frames[-1] = dataclasses.replace(match._frames[-1], state=imagined._state)
    return twin


def hiding(game: Game, it: str = "that") -> str:
    """How to hide a field, in the way that this game is written."""
    return f"Blank {it} in conceal" if game._definition.conceal else f"Give {it} a `seen_by=`"


def where(match: Match) -> str:
    return f"in game {match.index} of seed {match.seed}, after {len(match.history)} moves"
