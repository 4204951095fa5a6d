"""The games and positions that the conformance checks look at."""

import random
from functools import cached_property
from typing import Any

from workbench.bots import arena
from workbench.engine.game import Game
from workbench.engine.match import Match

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
            played.append(arena.replay_game(self.game, bot, self.seed, len(played), compiled=False))
        return played

    @cached_property
    def positions(self) -> list[Match]:
        """Unfinished positions: a game's opening, and others from anywhere."""
        places = [(match, step) for match in self.matches for step in range(len(match.history))]
        chosen = places[:8] + self.random.sample(places, min(POSITIONS, len(places)))
        return [match.at(step) for match, step in chosen]


def where(match: Match) -> str:
    return f"in game {match.index} of seed {match.seed}, after {len(match.history)} moves"


def first_difference(one: Any, other: Any, path: str = "s") -> str:
    """Such as 's.sides[1].number (2, then 3)'. Empty if the two are equal."""
    if hasattr(one, "_is_record") and hasattr(other, "_is_record"):
        parts = [
            (f"{path}.{name}", value, getattr(other, name)) for name, value in vars(one).items()
        ]
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        parts = [(f"{path}[{n}]", a, b) for n, (a, b) in enumerate(zip(one, other, strict=True))]
    else:
        return "" if one == other else f"{path} ({one!r}, then {other!r})"
    return next(filter(None, (first_difference(a, b, place) for place, a, b in parts)), "")
