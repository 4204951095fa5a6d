"""What a screen's figures are of, and what a change to the rules did, in a sentence."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

import htpy as h
from markupsafe import Markup

from workbench.engine.game import Game
from workbench.engine.state.rules import RuleInfo
from workbench.study.compare import Comparison
from workbench.study.page import value_text
from workbench.study.results.results import Results
from workbench.study.text import count_of, listed
from workbench.ui.kit.markup import box, join, words

if TYPE_CHECKING:
    from workbench.ui.lab.measuring import Reading

MOST_NAMED = 3


def changes_text(game: Game, against: Game | None = None, leaving_out: Container[str] = ()) -> str:
    """How a variant differs from another, or from the unchanged game: "move_points at 6"."""
    against = against or game.base
    parts = [
        _value_text(info)
        for name, info in game.fields.items()
        if name not in leaving_out
        and (name not in against.fields or info.value != against.fields[name].value)
    ]
    parts += [
        f"its own {name}"
        for name, change in game.code_changes.items()
        if name not in game.fields and against.code_changes.get(name) != change
    ]
    return listed(parts, most=5)


def _value_text(info: RuleInfo) -> str:
    if info.kind == "data":
        return f"its own {info.name}"
    return f"{info.name} {'at ' * (info.kind != 'bool')}{value_text(info.value)}"


def rules_text(game: Game) -> str:
    changes = changes_text(game)
    return f"{game.title} with {changes}" if changes else f"{game.title}, unchanged"


def players_text(reading: Reading) -> str:
    """Who played the games on show."""
    if reading.is_quick and reading.question.unadapted:
        return "the shipped bot, not yet adapted"
    return reading.series[0].about.bots_text


def verdict_html(reading: Reading) -> Markup:
    if not reading.series:
        return words("wb-muted", "Measuring…")
    if len(reading.series) == 1:
        return words("wb-muted", "Change a rule, and this says what the change does.")
    question, comparison = reading.question, Comparison(reading.series[1], reading.series[0])
    after = comparison.after
    subject = f"With {changes_text(question.game, question.against) or 'these rules'}"
    opening = subject if reading.done else f"So far, with {subject.removeprefix('With ')}"
    basis = f"{count_of(after.games, 'game')} by {players_text(reading)}"
    if comparison.untried and not comparison.changed:
        return words("", comparison.untried if reading.done else "Measuring…")
    if not comparison.changed:
        return box("", f"{opening}, no figure clearly differs after {basis}.")
    keys = comparison.worth_naming
    moves = [_move(comparison, key) for key in keys[:MOST_NAMED]]
    rest = len(keys) - MOST_NAMED
    more = f" {count_of(rest, 'more figure')} moved: see Every figure." * (rest > 0)
    return box("", f"{opening}: ", Markup("; ").join(moves), f".{more} {comparison.untried}")


def disagreement(comparison: Comparison) -> str:
    """Which verdicts the second bots give the other way."""
    if not (comparison.second and comparison.flips):
        return ""
    names = listed([f"“{plain_name(comparison.after, key)}”" for key in comparison.flips], most=3)
    bots = comparison.second.after.about.bots_text
    return f"This depends on how well the game is played: {bots} moves {names} the other way."


def _move(comparison: Comparison, key: str) -> Markup:
    change = comparison[key]
    before, after = change.values_text
    verb = "rises" if change.value > 0 else "falls"
    return join(h.b[plain_name(comparison.after, key)], f" {verb} from {before} to {after}")


def plain_name(results: Results, key: str) -> str:
    if results.figures[key].group == "endings":
        return f"Games that end by “{key.removeprefix('ending_').replace('_', ' ')}”"
    return results.estimates[key].label
