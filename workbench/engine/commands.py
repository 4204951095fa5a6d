"""Commands that are printed for people to paste into their shell."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w+=:./-]+")
_SPECIAL_IN_QUOTES = re.compile(r'["$`\\!%\n]')
_SPECIAL_TO_CMD = re.compile(r'[()%!^"<>&|]')


def command_text(words: Iterable[str]) -> str:
    """A command line in double quotes where needed, since cmd.exe keeps single ones."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL_IN_QUOTES.search(word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    if not re.search(r'["%!]|\\$', word):
        return f'"{word}"'
    # Once for the program's own reading of its arguments, and then for cmd.exe's.
    return _SPECIAL_TO_CMD.sub(r"^\g<0>", subprocess.list2cmdline([word]))
