"""What a study asks to have played."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench.bots.arena import start_position
from workbench.bots.learning.training import with_weights
from workbench.bots.lineup import Bots, by_name, lineup
from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.provenance import Provenance
from workbench.study.results.ledger import Ledger
from workbench.study.results.results import Results

MOST_GAMES = 100_000_000


@dataclass(frozen=True, eq=False)
class Job:
    """Games 0 to `games` - 1 of one variant, line-up and seed."""

    game: Game
    bots: Bots
    games: int
    seed: int
    start: Match | None = None
    seen_by: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "bots", by_name(self.bots))

    @cached_property
    def unplayed(self) -> Results:
        """Its results before any game. Raises if an argument is bad, and trains nothing."""
        self.game._check_unchanged()
        games = whole_number("games", self.games, 1, MOST_GAMES)
        position = start_position(self.game, self.start, self.seen_by)
        start = position.match if position else None
        bots, seed = lineup(self.game, self.bots), whole_number("seed", self.seed)
        about = Provenance.of(self.game, bots, seed, start, self.seen_by)
        return Results(about, Ledger(about, games).outcomes(), games, self.game, start)

    @property
    def seating(self) -> tuple[Any, ...]:
        """What an `Arena` takes after the game. The names bring bots and weights to a cluster.

        Bots that are not trained yet train here, unseen, so a `Run` or a `Runner` goes first.
        """
        checked = self.unplayed
        return with_weights(self.game, checked.bots), checked.seed, checked.start, self.seen_by

    @cached_property
    def trained(self) -> Results:
        """`unplayed`, with the bots of `seating`."""
        about = self.unplayed.about.with_trained(self.game, self.seating[0])
        return replace(self.unplayed, about=about)

    @cached_property
    def key(self) -> str:
        """The same for jobs that play the same games, however many of them."""
        about = self.unplayed.about
        position = self.start and [self.start.to_dict(), self.start.game._cache_key]
        text = json.dumps([self.game._cache_key, about.bots, about.seed, position, about.seen_by])
        return hashlib.sha256(text.encode()).hexdigest()[:16]
