import shlex
import sys

import pytest

from workbench.engine.commands import command_text

WORDS = ["my games/a.ipynb", "[1, 2]", "it's", "a&b", "", 'say "hi"', "$HOME", "50%", "a\\b", "é"]


def test_a_posix_shell_reads_back_every_word():
    assert shlex.split(command_text(WORDS)) == WORDS
    assert command_text(["$HOME", "`id`"]) == "'$HOME' '`id`'"


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_everyday_words_are_quoted_alike_everywhere(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    words = ["--set", "rows=5", "my games/a.ipynb", "[1, 2]", "a&b"]
    assert command_text(words) == '--set rows=5 "my games/a.ipynb" "[1, 2]" "a&b"'


@pytest.mark.parametrize(
    ("word", "text"),
    [
        (r"C:\My games", r'"C:\My games"'),
        ('a "b" & c', r'^"a \^"b\^" ^& c^"'),
        ("%PATH%", "^%PATH^%"),
    ],
)
def test_on_windows_cmd_is_given_its_own_escapes(word, text, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_text([word]) == text
