"""The errors that Workbench raises on purpose. Each message names the cause and the place."""

import numbers
import re
from collections.abc import Iterable
from difflib import get_close_matches

LARGEST_SEED = 2**63 - 1
_MOST_CHOICES_LISTED = 12


class WorkbenchError(Exception):
    """Anything that Workbench can explain in one message."""


class BadInput(WorkbenchError, ValueError):
    """A name, value, move or file that cannot be used."""


class FileTaken(BadInput):
    """A save that would have replaced something other than an earlier save of its own kind."""

    def __init__(self, path: object, reason: str) -> None:
        super().__init__(path, reason)
        self.problem = f"{path} already exists, and {reason}."

    def __str__(self) -> str:
        return f"{self.problem} Choose another name, or pass overwrite=True to replace it."


class RuleError(WorkbenchError):
    """A game's own code raised an error or never finished."""


class Misplay(Exception):
    """The engine found a game's code at fault, though that code raised nothing itself."""


class RollNeeded(WorkbenchError):
    """A move needs one more real die than was typed in."""

    def __init__(self, sides: int) -> None:
        super().__init__(sides)
        self.sides = sides

    def __str__(self) -> str:
        return f"This needs one more roll of a d{self.sides}."


class CompileWarning(UserWarning):
    """A rule cannot be compiled, so the game runs interpreted."""


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def unknown(kind: str, name: object, choices: Iterable[str]) -> BadInput:
    """The error for a name that is not among the choices, with the nearest as a suggestion."""
    known, typed = list(choices), shorten(str(name))
    message = f"Unknown {kind} {typed!r}."
    if nearest := get_close_matches(typed.lower(), known, n=1):
        return BadInput(f"{message} Did you mean {nearest[0]!r}?")
    if not known:
        return BadInput(f"{message} There are none to choose from.")
    more = ", ..." if len(known) > _MOST_CHOICES_LISTED else "."
    return BadInput(f"{message} Choose from {', '.join(known[:_MOST_CHOICES_LISTED])}{more}")


def upgrade_step(message: str) -> str:
    """What to add to an error, if it is about an import from inside Workbench that is gone."""
    if not re.search(r"(No module named|cannot import name \S+ from) 'workbench\.", message):
        return ""
    return (
        "\nThat was a private part of Workbench. Take a game's rule from "
        'wb.game(NAME).functions["name"], and its types and constants from wb.game(NAME).names.'
    )


def whole_number(name: str, value: object, low: int = 0, high: int = LARGEST_SEED) -> int:
    """`value` as an int, or an error that names the argument. 1e6 counts as whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if not is_whole or not low <= (number := int(str(value))) <= high:
        raise BadInput(
            f"{name} must be a whole number from {low:,} to {high:,}, not {shorten(repr(value))}."
        )
    return number
