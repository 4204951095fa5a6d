"""The rules in force in a scenario: each game's shipped rules, and what its variants changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.scenario.messages import Played

_LONGEST_VALUE = 600


@dataclass
class RuleRow:
    name: str
    default: str
    origin: str
    help: str
    changes: dict[str, list[str]] = field(default_factory=dict)
    """Each other value, and the variants that have it."""

    def note_change(self, value: str, variant: str) -> None:
        variants = self.changes.setdefault(value, [])
        if variant not in variants:
            variants.append(variant)


def rule_tables(played: Sequence[Played]) -> dict[str, dict[str, RuleRow]]:
    """By game and by rule."""
    games: dict[str, dict[str, RuleRow]] = {}
    for run in played:
        about = run.about
        rows = games.setdefault(about.title, {})
        for name, note in run.notes.items():
            row = rows.setdefault(name, RuleRow(name, _text(note.default), note.origin, note.help))
            if name in about.changes:
                row.note_change(_text(about.changes[name]), about.variant)
        in_words = run.changes if run.notes or run.changes else about.code_changes
        for name in (n for n in about.code_changes if n in in_words and n not in run.notes):
            row = rows.setdefault(name, RuleRow(name, "", "code", ""))
            row.note_change(in_words[name], about.variant)
    return {title: rows for title, rows in games.items() if rows}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:60]}… ({len(text):,} characters)"
