"""How one version of a game differs from another, in words that a player can read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Literal, NamedTuple, Self

from pydantic.fields import FieldInfo

from workbench.engine.game import Game
from workbench.engine.variants.additions import NamedMove, NewMove, StateField
from workbench.engine.variants.code_change import CodeChange, sentence_of
from workbench.engine.variants.extras import NewBot, NewEnding, NewMetric, NewParagraph
from workbench.study.page import value_text

CodeKind = Literal["rule", "move", "ending", "field", "paragraph", "metric", "bot", "function"]
"""A "function" is a replaced one that is no rule, as those that draw the board are."""
NEEDING_A_SENTENCE = ("rule", "move", "ending")
_ADDED: dict[type, CodeKind] = {
    NewMove: "move",
    NamedMove: "move",
    NewEnding: "ending",
    StateField: "field",
    NewParagraph: "paragraph",
    NewMetric: "metric",
    NewBot: "bot",
}
_NOUNS = {"field": "record of", "metric": "figure", "function": "function"}
_LONGEST_VALUE = 30


class Code(NamedTuple):
    """One of a variant's changes to the code."""

    kind: CodeKind
    hash: str
    sentence: str = ""


@dataclass(frozen=True)
class Outline:
    """A variant as plain data, so that versions can be told apart without running their code."""

    values: Mapping[str, Any]
    code: Mapping[str, Code]
    own_code: str = ""
    helps: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game) -> Self:
        code = {
            name: _code(game, name, change)
            for name, change in game._logic.changes.items()
            if not isinstance(change.value, FieldInfo)
        }
        values = {name: info.value for name, info in game.fields.items()}
        helps = {name: info.help for name, info in game.fields.items()}
        return cls(values, code, game._home.own_code, helps)


def _code(game: Game, name: str, change: CodeChange) -> Code:
    logic = game._logic
    if not isinstance(change.value, FunctionType):
        return Code(_ADDED[type(change.value)], change.hashes.stored, change.sentence)
    original = logic.public.functions[name]
    is_bot = original in (*logic.definition.bots.values(), logic.definition.playout)
    kind: CodeKind = "rule" if name in logic.rule_changes else "bot" if is_bot else "function"
    # A docstring that was copied along with the function still tells the old rule.
    is_new = change.sentence != sentence_of(original)
    return Code(kind, change.hashes.stored, change.sentence * is_new)


class Change(NamedTuple):
    name: str
    kind: CodeKind | Literal["value", "game"]
    brief: str
    """For the designer, such as "move_points 3 → 6"."""
    text: str
    """A sentence for players."""

    @property
    def is_rule(self) -> bool:
        return self.kind not in ("metric", "bot", "function")


def changes_between(before: Game | Outline, after: Game | Outline) -> list[Change]:
    """What players must know comes first: new rules, then values, then what is no rule."""
    old, new = (Outline.of(each) if isinstance(each, Game) else each for each in (before, after))
    found = [*_code_changes(old, new), *_value_changes(old, new)]
    if old.own_code != new.own_code:
        brief = "the game's own code"
        found.insert(0, Change("", "game", brief, "The game's own rules have been revised."))
    return sorted(found, key=lambda change: (not change.is_rule, change.kind == "field"))


def _code_changes(old: Outline, new: Outline) -> Iterator[Change]:
    for name, code in {**old.code, **new.code}.items():
        if old.code.get(name) == new.code.get(name):
            continue
        what = f"{_NOUNS.get(code.kind, code.kind)} “{in_words(name)}”"
        sentence = filled(code.sentence, new.values)
        is_replaced = code.kind in ("rule", "function")
        if name not in new.code:
            fate = "is as usual again" if is_replaced else "is gone"
            yield Change(name, code.kind, f"{name} {fate}", f"The {what} {fate}.")
        elif is_replaced or name in old.code:
            text = sentence if code.kind in ("rule", "paragraph") else ""
            told = f"The {what} is changed" + (f": {sentence}" if sentence else ".")
            yield Change(name, code.kind, f"{name} changed", text or told)
        else:
            yield Change(name, code.kind, f"{name} added", _addition(code.kind, what, sentence))


def _addition(kind: CodeKind, what: str, sentence: str) -> str:
    if sentence and kind in ("paragraph", "field", "metric"):
        return {"field": "Keep track of: ", "metric": "A new figure: "}.get(kind, "") + sentence
    return f"A new {what}" + (f": {sentence}" if sentence else ".")


def _value_changes(old: Outline, new: Outline) -> Iterator[Change]:
    for name, value in new.values.items():
        if name in old.values and old.values[name] == value:
            continue
        label = rule_label(name, new.helps.get(name, ""), new.values)
        now, was = _short(value), _short(old.values.get(name))
        if name not in old.values:
            yield Change(name, "value", f"{name} = {now}", f"{label}: {now}.")
        elif now and was:
            yield Change(name, "value", f"{name} {was} → {now}", f"{label}: {now} (was {was}).")
        else:
            yield Change(name, "value", f"{name} changed", f"{label}: changed.")


def _short(value: Any) -> str:
    """Empty for data that is too long to read in a sentence."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    is_long = len(str(value)) > _LONGEST_VALUE or "\n" in str(value)
    return "" if is_long or isinstance(value, dict) else value_text(value) or "none"


def rule_label(name: str, help: str, values: Mapping[str, Any]) -> str:
    """The first sentence of a rule's help, with no word of code in it."""
    first = re.split(r"(?<=[a-z)])\. ", help)[0].rstrip(".") or in_words(name).capitalize()
    return re.sub(
        r"\w+_\w+", lambda word: in_words(word[0]) if word[0] in values else word[0], first
    )


def filled(sentence: str, values: Mapping[str, Any]) -> str:
    """With each "[rule]" replaced by that rule's value."""
    return re.sub(
        r"\[(\w+)\]", lambda m: _short(values[m[1]]) if m[1] in values else m[0], sentence
    )


def in_words(name: str) -> str:
    return name.replace("_", " ")
