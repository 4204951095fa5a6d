"""What a variant can add around a game's moves: an ending, a metric, a bot or a paragraph."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.engine.definition import (
    BOT_ARGUMENTS,
    Definition,
    Hook,
    check_arguments,
    has_memory,
    words,
)
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.outcome import Declared as DeclaredOutcome, Side
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import Declared
from workbench.engine.state.moves import Move
from workbench.engine.variants.additions import reader


@dataclass(frozen=True)
class NewEnding:
    check: Hook
    side: str | None


@dataclass(frozen=True)
class NewMetric:
    help: str
    of: Hook | str
    share: bool

    @property
    def is_summed(self) -> bool:
        return isinstance(self.of, str) or len(inspect.signature(self.of).parameters) == 3


@dataclass(frozen=True)
class NewBot:
    choose: Hook


@dataclass(frozen=True)
class NewParagraph:
    heading: str
    text: str
    replace: bool


Extra = NewEnding | NewMetric | NewBot | NewParagraph


def new_ending(check: Hook, *, side: str | None = None) -> Any:
    """Add a way for the game to end.

    `check(s, rules)` runs after each move that has not ended it, and may call `s.win(seat)` or
    `s.end()`. Where sides are known by their endings, name the `side` that this one is a win for.
    """
    check_arguments(check, "A new ending's check", "s, rules")
    return NewEnding(check, side)


def new_metric(help: str, of: Hook | str, *, share: bool = False) -> Any:
    """Add a figure of each game, which `help` labels. A `share` runs from 0 to 1.

    `of` is a kind of move to count; or `of(s, rules)`, which is asked once the game is over; or
    `of(s, rules, move)`, which is asked after every move, and summed.
    """
    if not isinstance(help, str):
        raise BadInput('A metric begins with its label: wb.new_metric("Passes made.", "pass").')
    if not isinstance(of, str):
        has_move = inspect.isfunction(of) and of.__code__.co_argcount > 2
        check_arguments(of, "A new metric's function", "s, rules" + ", move" * has_move)
    return NewMetric(help, of, share)


def new_bot(choose: Hook) -> Any:
    """Add a scripted bot: `choose(s, rules, moves, dice)` returns one of `moves`."""
    check_arguments(choose, "A new bot", BOT_ARGUMENTS + ", memory" * has_memory(choose))
    return NewBot(choose)


def new_paragraph(heading: str, text: str, *, replace: bool = False) -> Any:
    """Add to the rulebook. Under one of its own headings, this follows or `replace`s the text."""
    for given in (heading, text):
        if not isinstance(given, str):
            raise BadInput(f"A paragraph is a heading and a text, not {shorten(repr(given))}.")
    return NewParagraph(heading, text, replace)


def extended(definition: Definition, added: Mapping[str, Extra]) -> Definition:
    """The definition with the added endings, metrics and bots."""
    endings = {name: each for name, each in added.items() if isinstance(each, NewEnding)}
    bots = {name: each.choose for name, each in added.items() if isinstance(each, NewBot)}
    fields = {
        name: Declared(
            default=0.0 if each.is_summed else math.nan, help=each.help, share=each.share
        )
        for name, each in added.items()
        if isinstance(each, NewMetric)
    }
    metrics, outcome = definition.metrics, definition.outcome
    if fields:
        members = {"__annotations__": dict.fromkeys(fields, float), **fields}
        metrics = type(metrics.__name__, (metrics,), members)
    return replace(
        definition,
        endings=(*words(definition.endings), *endings),
        outcome=lambda rules: _with_endings(
            outcome(rules) if callable(outcome) else outcome, endings
        ),
        metrics=metrics,
        bots={**definition.bots, **bots},
    )


def _with_endings(outcome: DeclaredOutcome, endings: Mapping[str, NewEnding]) -> DeclaredOutcome:
    if isinstance(outcome, str):
        return outcome
    names = [side.name for side in outcome]
    for each in endings.values():
        if each.side not in (None, *names):
            raise unknown("side", each.side, names)
    return [
        Side(
            side.name,
            endings=[*side.endings, *(n for n in endings if endings[n].side == side.name)],
        )
        if side.endings
        else side
        for side in outcome
    ]


def with_extras(
    hooks: dict[str, Any],
    added: Mapping[str, Extra],
    kinds: Sequence[str],
    endings: Sequence[str],
    link: Callable[[Any], Any],
) -> dict[str, Any]:
    """A game's functions, wrapped to reach the endings and fill the metrics. All of it compiles."""
    for name, each in added.items():
        if isinstance(each, NewEnding):
            hooks["apply"] = _ending(hooks["apply"], link(each.check), endings.index(name))
        elif isinstance(each, NewMetric):
            of = _counter(kinds.index(each.of)) if isinstance(each.of, str) else link(each.of)
            measuring = _summing if each.is_summed else _measuring_at_the_end
            hooks["observe"] = measuring(hooks["observe"], of, name)
    return hooks


def _ending(apply: Hook, check: Hook, ending: int) -> Hook:
    def with_new_ending(s: Any, rules: Any, move: Move, dice: Dice) -> None:
        apply(s, rules, move, dice)
        if not s.over:
            check(s, rules)
            if s.over:
                s.ending = ending

    return with_new_ending


def _counter(kind: int) -> Hook:
    def is_of_kind(s: Any, rules: Any, move: Move) -> bool:
        return move.kind == kind

    return is_of_kind


def _summing(observe: Hook, amount: Hook, name: str) -> Hook:
    read, write = reader(name), _writer(name)

    def with_new_metric(s: Any, rules: Any, move: Move, metrics: Any) -> None:
        observe(s, rules, move, metrics)
        write(metrics, read(metrics) + amount(s, rules, move))

    return with_new_metric


def _measuring_at_the_end(observe: Hook, measure: Hook, name: str) -> Hook:
    write = _writer(name)

    def with_new_metric(s: Any, rules: Any, move: Move, metrics: Any) -> None:
        observe(s, rules, move, metrics)
        if s.over:
            write(metrics, measure(s, rules) + 0.0)

    return with_new_metric


def _writer(name: str) -> Hook:
    def write(record: Any, value: float) -> None:
        record.field = value

    write.__code__ = write.__code__.replace(co_names=(name,))
    return write
