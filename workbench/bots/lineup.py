"""Reading the names of bots: "rusher", "search:500", "search without attack"."""

from collections.abc import Sequence
from types import FunctionType
from typing import NamedTuple, cast

from workbench.bots import own
from workbench.engine.code.hashes import hash_of_bot
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game

MOST_SIMULATIONS = 1_000_000
Player = str | own.OwnBot
Bots = Player | Sequence[Player]


class Bot(NamedTuple):
    """A bot's name, taken apart."""

    name: str
    budget: int
    """Simulations for each decision; 0 for any bot but the search."""
    without: tuple[str, ...] = ()
    """Kinds of move that it uses only when it has no other."""

    @property
    def is_own(self) -> bool:
        """Whether it is a plain Python function, which only the interpreted loop can call."""
        return own.MARK in self.name


def read_bot(game: Game, text: Player) -> Bot:
    if callable(text):
        return Bot(own.name_of(text), 0)
    if not isinstance(text, str):
        raise BadInput(
            "A bot is given by its name, such as 'search', or as a function of (view, moves), "
            f"not {shorten(repr(text))}."
        )
    head, *without = (part.strip() for part in text.split(" without "))
    name, colon, budget = (part.strip() for part in head.partition(":"))
    if own.MARK in name:
        own.function_named(name)
    elif (name := name if name in game.bots else name.lower()) not in game.bots:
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


def by_name(bots: Bots) -> Bots:
    """The bots with each function or object replaced by a name that finds it again."""
    if callable(bots):
        return own.CarryingName(own.name_of(bots))
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return bots
    functions = list(dict.fromkeys(bot for bot in bots if isinstance(bot, FunctionType)))
    hashes = [hash_of_bot(function) for function in functions]
    # Two functions that look alike may still each keep a memory of their own.
    names = {
        function: own.CarryingName(own.name_of(function, hashes[: at + 1].count(hashes[at])))
        for at, function in enumerate(functions)
    }
    return [
        names[bot] if isinstance(bot, FunctionType) else cast(str, by_name(bot)) for bot in bots
    ]


def lineup(game: Game, bots: Bots) -> tuple[str, ...]:
    """A tidy name for each seat, from one bot for all or one bot for each."""
    bots = by_name(bots)
    given = bots.split(",") if isinstance(bots, str) else bots
    if not isinstance(given, Sequence):
        given = [given]
    names = []
    for text in given:
        bot = read_bot(game, text)
        head = f"{bot.name}:{bot.budget}" if isinstance(text, str) and ":" in text else bot.name
        name = " without ".join([head, *bot.without])
        names.append(own.CarryingName(name) if bot.is_own else name)
    if len(names) not in (1, game.seats):
        raise BadInput(
            f"{game.name} has {game.seats} seat{'s' * (game.seats > 1)}, but {len(names)} bots "
            "were given. Name one bot for all, or one for each seat."
        )
    return tuple(names * (game.seats // len(names)))


def seated_bots(game: Game, bots: Bots) -> list[Bot]:
    return [read_bot(game, name) for name in lineup(game, bots)]
