"""Reading the names of bots: "rusher", "search:500", "search without attack"."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game

MOST_SIMULATIONS = 1_000_000
Bots = str | Sequence[str]


class Bot(NamedTuple):
    name: str
    budget: int
    """Simulations for each decision; 0 for any bot but the search."""
    without: tuple[str, ...] = ()
    """Kinds of move that it uses only when it has no other."""


def read_bot(game: Game, text: str) -> Bot:
    if not isinstance(text, str):
        raise BadInput(f"A bot is given by its name, such as 'search', not {shorten(repr(text))}.")
    head, *without = (part.strip() for part in text.split(" without "))
    name, colon, budget = (part.strip() for part in head.partition(":"))
    name = name if name in game.bots else name.lower()
    if name not in game.bots:
        raise unknown(f"bot for {game.base_name}", name, game.bots)
    for kind in without:
        if kind not in game.kinds:
            raise unknown("kind of move", kind, game.kinds)
    if not colon:
        return Bot(name, game._definition.search.budget * (name == "search"), tuple(without))
    if name != "search":
        raise BadInput(f"Only the search bot takes a budget; write {name!r} alone.")
    digits = budget.replace("_", "")
    if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= MOST_SIMULATIONS):
        raise BadInput(f"The budget in {shorten(text)!r} must be from 1 to {MOST_SIMULATIONS:,}.")
    return Bot(name, int(digits), tuple(without))


def lineup(game: Game, bots: Bots) -> tuple[str, ...]:
    """A tidy name for each seat, from one bot for all or one bot for each."""
    given = bots.split(",") if isinstance(bots, str) else bots
    if not isinstance(given, Sequence):
        given = [given]
    names = []
    for text in given:
        bot = read_bot(game, text)
        head = f"{bot.name}:{bot.budget}" if ":" in text else bot.name
        names.append(" without ".join([head, *bot.without]))
    if len(names) not in (1, game.seats):
        raise BadInput(
            f"{game.name} has {game.seats} seat{'s' * (game.seats > 1)}, but {len(names)} bots "
            "were given. Name one bot for all, or one for each seat."
        )
    return tuple(names * (game.seats // len(names)))
