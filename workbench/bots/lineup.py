"""Reading the names of bots: "search:500", "learned without attack", "buy Gold; Silver"."""

import os
import re
from collections.abc import Sequence
from types import FunctionType
from typing import Any, NamedTuple, cast

from workbench.bots import own
from workbench.bots.network import names
from workbench.bots.network.bot import LearnedBot, load_bot
from workbench.bots.network.bot_file import SUFFIX
from workbench.bots.plans import is_a_list, read_plan
from workbench.engine.code.hashes import hash_of_bot
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game

MOST_SIMULATIONS = 1_000_000
MOST_EFFORT = 1_000
MOST_SEEDS = 999_999_999
Player = str | own.OwnBot | LearnedBot | os.PathLike[str]
Bots = Player | Sequence[Player]


TRAININGS = 8
"""Behind the name "learned", so that a study can tell a rule's effect from a training's luck."""


class Bot(NamedTuple):
    """A bot's name, taken apart."""

    name: str
    budget: int
    """Simulations for each decision; 0 for any bot but the search and the expert."""
    without: tuple[str, ...] = ()
    """Kinds of move that it uses only when it has no other."""
    effort: int = 0
    """Above 0 for a bot that plays from a network."""
    learned: LearnedBot | None = None
    """That network, once it is trained."""
    seed: int = 0
    """Of its trainings: "learned/1" is trained apart from "learned"."""
    listed: str = ""
    """A priority list. `name` is then the bot that makes the choices of which it says nothing."""
    orders: tuple[str, ...] = ()
    """What else follows its name, such as "with one Smith"."""

    @property
    def is_own(self) -> bool:
        """Whether it is a plain Python function, which only the interpreted loop can call."""
        return own.MARK in self.name

    @property
    def is_heavy(self) -> bool:
        """Whether it is worth compiling for a single move."""
        return bool(self.budget or self.effort)

    @property
    def is_slow(self) -> bool:
        """Whether a move takes far longer than a network's."""
        return self.is_own or bool(self.budget)

    @property
    def trainings(self) -> int:
        """How many take turns to play for it, now or once it is trained."""
        return len(self.learned.trainings) if self.learned else TRAININGS if self.effort else 1

    @property
    def needs_training(self) -> bool:
        return bool(self.effort) and self.learned is None


def check_fit(bot: LearnedBot, game: Game) -> LearnedBot:
    if bot.game != game.base_name:
        raise BadInput(
            f"That bot learned to play {shorten(bot.game)}, not {game.base_name}. Train one for "
            f"{game.base_name} with wb.train, or name the bot 'learned'."
        )
    for name in bot.advisers:
        if name not in game._definition.bots:
            raise BadInput(
                f"That bot learned with advice from the bot {shorten(name)}, which "
                f"{game.base_name} no longer has. Train it again."
            )
    return bot


def read_bot(game: Game, text: Player) -> Bot:
    if callable(text):
        return Bot(own.name_of(text), 0)
    if not isinstance(text := _named(text), str):
        raise BadInput(
            "A bot is given by its name, such as 'learned', as what wb.train gives, or as a "
            f"function of (view, moves), not {shorten(repr(text))}."
        )
    head, *parts = (" ".join(part.split()) for part in re.split(own.ADDED, text))
    without = tuple(part[8:] for part in parts if part.removeprefix("without ") in game.kinds)
    orders = tuple(part for part in parts if part.removeprefix("without ") not in game.kinds)
    listed = head if head not in game.bots and is_a_list(game, head) else ""
    if listed or orders:
        read_plan(game, listed, orders)
    if listed:
        return Bot(game.quick_bot, 0, without, listed=listed, orders=orders)
    name, colon, number = (part.strip() for part in head.partition(":"))
    name, has_hash, digits = name.partition(names.MARK)
    name, has_seed, seed = name.partition("/")
    if own.MARK in name:
        own.function_named(name)
    elif (name := name if name in game.bots else name.lower()) not in game.bots:
        raise unknown(f"bot for {game.base_name}", name, game.bots)
    bot, settings = Bot(name, 0, without, orders=orders), game._definition
    learns = name in ("learned", "expert") and (bool(has_hash) or name not in settings.bots)
    if learns:
        learned = check_fit(names.bot_with(digits), game) if has_hash else None
        bot = bot._replace(effort=1, learned=learned)
    elif has_hash:
        raise unknown(f"bot for {game.base_name}", head, game.bots)
    if has_seed and not bot.needs_training:
        raise BadInput(f"Only 'learned' and 'expert' take a seed, so {shorten(head)!r} is no bot.")
    if has_seed:
        bot = bot._replace(seed=_number(seed, "seed", text, MOST_SEEDS, least=0))
    if name == "search" or (learns and name == "expert"):
        usual = settings.search.budget if name == "search" else settings.learning.expert_budget
        budget = _number(number, "budget", text, MOST_SIMULATIONS) if colon else usual
        return bot._replace(budget=budget)
    if colon and not bot.needs_training:
        raise BadInput(
            "Only the search bot and the expert take a budget, and 'learned' an effort; write "
            f"{head.partition(':')[0].strip()!r} alone."
        )
    return bot._replace(effort=_number(number, "effort", text, MOST_EFFORT)) if colon else bot


def _number(given: str, what: str, text: str, most: int, least: int = 1) -> int:
    digits = given.replace("_", "")
    if not (digits.isdecimal() and len(digits) < 10 and least <= int(digits) <= most):
        raise BadInput(f"The {what} in {shorten(text)!r} must be from {least} to {most:,}.")
    return int(digits)


def _named(bot: Any) -> Any:
    """A trained bot, or its file, as a name that finds it again. Anything else as it is."""
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.strip().endswith(SUFFIX)):
        bot = load_bot(bot.strip() if isinstance(bot, str) else bot)
    return names.carrying(bot.name, bot) if isinstance(bot, LearnedBot) else bot


def name_of(bot: Bot, *, numbered: bool) -> str:
    """The tidy name that `read_bot` reads as this bot."""
    head = f"{bot.name}{names.MARK}{bot.learned.hash}" if bot.learned else bot.name
    head += f"/{bot.seed}" * bool(bot.seed and bot.needs_training)
    number = bot.budget or bot.effort * bot.needs_training
    head = bot.listed or (f"{head}:{number}" if numbered and number else head)
    name = " ".join([head, *(f"without {kind}" for kind in bot.without), *bot.orders])
    if bot.learned:
        return names.carrying(name, bot.learned)
    return own.CarryingName(name) if bot.is_own else name


def by_name(bots: Bots) -> Bots:
    """The bots with each function or object replaced by a name that finds it again."""
    if callable(bots):
        return own.CarryingName(own.name_of(bots))
    if isinstance(bots, str) and "," in bots and not os.path.isfile(bots):  # noqa: PTH113 (never raises)
        return [_named(bot) for bot in bots.split(",")] if SUFFIX in bots else bots
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return cast(Bots, _named(bots))
    functions = list(dict.fromkeys(bot for bot in bots if isinstance(bot, FunctionType)))
    hashes = [hash_of_bot(function) for function in functions]
    # Two functions that look alike may still each keep a memory of their own.
    named = {
        function: own.CarryingName(own.name_of(function, hashes[: at + 1].count(hashes[at])))
        for at, function in enumerate(functions)
    }
    return [
        named[bot] if isinstance(bot, FunctionType) else cast(str, by_name(bot)) for bot in bots
    ]


def lineup(game: Game, bots: Bots) -> tuple[str, ...]:
    """A tidy name for each seat, from one bot for all or one bot for each."""
    bots = by_name(bots)
    given = bots.split(",") if isinstance(bots, str) else bots
    if not isinstance(given, Sequence):
        given = [given]
    seated = [
        name_of(read_bot(game, text), numbered=isinstance(text, str) and ":" in text)
        for text in given
    ]
    if len(seated) not in (1, game.seats):
        raise BadInput(
            f"{game.name} has {game.seats} seat{'s' * (game.seats > 1)}, but {len(seated)} bots "
            "were given. Name one bot for all, or one for each seat."
        )
    return tuple(seated * (game.seats // len(seated)))


def seated_bots(game: Game, bots: Bots) -> list[Bot]:
    return [read_bot(game, name) for name in lineup(game, bots)]
