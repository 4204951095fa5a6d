"""Finding a trained bot again by the hash in its name, here or in another process."""

from collections import deque
from typing import Any
from weakref import WeakValueDictionary

from workbench.bots.network import bot as stored
from workbench.bots.network.bot import LearnedBot
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import PathLike

MARK = "@"

_known: WeakValueDictionary[str, LearnedBot] = WeakValueDictionary()
_recent: deque[LearnedBot] = deque(maxlen=16)


class WeightedName(str):
    """A bot's name that keeps its weights alive, and brings them along to another process."""

    bot: LearnedBot

    def __reduce__(self) -> tuple[Any, ...]:
        return carrying, (str(self), self.bot)


def carrying(text: str, bot: LearnedBot) -> WeightedName:
    name = WeightedName(text)
    name.bot = remember(bot)
    return name


def remember(bot: LearnedBot) -> LearnedBot:
    """Let its name find it from now on. Of two bots with one hash, the first is kept."""
    if bot.hash not in _known:
        from workbench.engine.native import disk_cache

        _known[bot.hash] = bot
        _recent.append(bot)
        disk_cache.store(bot.name, bot)
    return _known[bot.hash]


def load_bot(path: PathLike) -> LearnedBot:
    """Open a bot that `save` or `workbench train` wrote. Its name finds it from then on."""
    remember(bot := stored.load_bot(path))
    return bot


def bot_with(digits: str) -> LearnedBot:
    from workbench.engine.native import disk_cache

    if bot := _known.get(digits) or disk_cache.load(f"learned{MARK}{digits}"):
        return _known.setdefault(digits, bot)
    raise BadInput(
        f"The weights of learned{MARK}{digits} are not on this computer. Open their file with "
        "wb.load_bot, or name the bot 'learned' to train it again."
    )
