"""Getting a variant's machine code ready, or finding that it must run interpreted."""

import threading
import warnings
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from workbench.bots.backends import CHOOSE, PLAY, Compiled
from workbench.bots.lineup import Bot, Bots, seated_bots
from workbench.bots.seating import entries_needed
from workbench.engine.blame import place
from workbench.engine.errors import CompileWarning
from workbench.engine.game import Game
from workbench.engine.variants.entries import EntryPoint

_ready: WeakKeyDictionary[EntryPoint, str] = WeakKeyDictionary()
"""For each entry point that was tried: empty, or why it cannot be compiled."""
_BETWEEN_LINES = "\n\n  "
_warned: set[str] = set()
_in_background: set[tuple[int, ...]] = set()


def _entries(game: Game, bots: Sequence[Bot], loop: EntryPoint) -> list[EntryPoint]:
    return [*entries_needed(game, bots).values(), loop]


def is_ready(game: Game, bots: Sequence[Bot], loop: EntryPoint = PLAY) -> bool:
    return all(_ready.get(entry) == "" for entry in _entries(game, bots, loop))


def obstacle(game: Game, bots: Sequence[Bot], loop: EntryPoint = PLAY) -> str:
    """Compile what is missing. Give the lines that cannot be compiled and why, if any."""
    return obstacles_to(_entries(game, bots, loop))


def obstacles_to(entries: Sequence[EntryPoint]) -> str:
    found: list[str] = []
    for entry in entries:
        is_wanted = not found or entry.function.__module__ == EntryPoint.__module__  # not a loop
        if entry not in _ready and is_wanted:
            _ready[entry] = compile_entry(entry)
        found += filter(None, _ready.get(entry, "").split(_BETWEEN_LINES))
    return _BETWEEN_LINES.join(dict.fromkeys(found))


def compile_entry(entry: EntryPoint) -> str:
    """Compile one entry point. Give the lines that cannot be compiled and why, or ""."""
    try:
        from workbench.engine.native.functions import CannotCompile
        from workbench.engine.native.machine_code import obstacles_in
    except (
        ImportError,
        OSError,
    ) as error:  # llvmlite raises OSError
        return " ".join(f"Numba cannot be loaded ({error}). Install it to speed this up.".split())
    try:
        Compiled().function(entry)
    except CannotCompile as error:
        by_line: dict[tuple[str, int], str] = {}
        for each in (error, *obstacles_in(entry.function, entry.arguments)):
            by_line.setdefault((each.filename, each.line), each.reason)
        return _BETWEEN_LINES.join(
            f"{place(*at)}\n  ({why})" for at, why in sorted(by_line.items())
        )
    return ""


def warn_once(game: Game, reason: str) -> None:
    if reason not in _warned:
        _warned.add(reason)
        lines = "these lines" if _BETWEEN_LINES in reason else "this line"
        why = f"{lines} cannot be compiled:\n  {reason}" if "\n" in reason else reason
        message = f"{game.name} runs interpreted, about a hundred times slower, because {why}"
        warnings.warn_explicit(message, CompileWarning, "workbench", 0)


def start_compiling(game: Game, bots: Sequence[Bot]) -> None:
    """Get ready for `choose_move` without making anyone wait."""
    job = tuple(id(entry) for entry in _entries(game, bots, CHOOSE))
    if job in _in_background:
        return

    def work() -> None:
        try:
            obstacle(game, bots, CHOOSE)
        finally:
            _in_background.discard(job)

    _in_background.add(job)
    threading.Thread(target=work, name="workbench-compile", daemon=True).start()


def _to_compile(game: Game, bots: Bots) -> tuple[list[Bot], EntryPoint]:
    """With a plain Python bot the loop is interpreted, and only asks the heavy bots compiled."""
    seated = seated_bots(game, bots)
    if any(bot.is_own for bot in seated):
        return [bot for bot in seated if bot.is_heavy], CHOOSE
    return seated, PLAY


def is_compiled(game: Game, bots: Bots) -> bool:
    needed, loop = _to_compile(game, bots)
    return not needed or is_ready(game, needed, loop)


def prepare(game: Game, bots: Bots) -> bool:
    """Compile what these bots need. False, with one warning, if the game must run interpreted."""
    needed, loop = _to_compile(game, bots)
    if reason := needed and obstacle(game, needed, loop):
        warn_once(game, reason)
    return not reason
