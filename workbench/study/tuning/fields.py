"""The values that a study gives to a game's rules."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from workbench.engine.cards.cells import cell_named, is_cell
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game
from workbench.engine.state.rules import RuleInfo
from workbench.study.page import value_text
from workbench.study.text import told_apart

MOST_VALUES = 10_000
Fields = str | Iterable[str] | Mapping[str, Iterable[Any] | None]


VARIANT = "variant"


class Named(str):
    """A function or a variant among a sweep's values, as the name by which tables show it."""

    value: Any

    @classmethod
    def each(cls, values: Sequence[Any]) -> list["Named"]:
        names = (v.name if isinstance(v, Game) else v.__name__.strip("<>") for v in values)
        made = [cls(name) for name in told_apart(list(names))]
        for named, value in zip(made, values, strict=True):
            named.value = value
        return made


def sweep_fields(game: Game, fields: Fields) -> dict[str, list[Any] | None]:
    """As `named_fields`, where a dict may also give a replaceable rule a list of functions."""
    if not isinstance(fields, Mapping):
        return named_fields(game, fields)
    found: dict[str, list[Any] | None] = {}
    for name, values in fields.items():
        if name in game.fields or name not in game.functions:
            found |= named_fields(game, {name: values})
            continue
        functions = list(values) if isinstance(values, Iterable) else []
        if not functions or not all(map(inspect.isfunction, functions)):
            raise BadInput(f"{name} is a rule function, so give it a list of functions.")
        for function in functions:
            game.variant(**{name: function})  # a faulty one is a mistake, and not a clash
        found[name] = Named.each(functions)
    return found


def rule_named(game: Game, name: object) -> RuleInfo:
    if game.cards and is_cell(name):
        cell_named(game.cards, str(name))
    if not isinstance(name, str) or name not in game.fields:
        raise unknown("rule", name, game.fields)
    return game.fields[name]


def named_fields(game: Game, fields: Fields) -> dict[str, list[Any] | None]:
    """Each rule's checked values, or None where only its name was given."""
    if isinstance(fields, str):
        fields = [name.strip() for name in fields.split(",") if name.strip()]
    if not isinstance(fields, Iterable):
        raise BadInput(f"fields must be names of rules, or a dict of values, not {fields!r}.")
    given = fields if isinstance(fields, Mapping) else dict.fromkeys(fields)
    for name, values in given.items():
        if rule_named(game, name).kind == "data" and values is None:
            raise BadInput(f"{name} is not a number, a switch or a choice: list its values.")
    return {
        name: None if values is None else checked_values(game, name, values)
        for name, values in given.items()
    }


def checked_values(game: Game, name: str, values: object) -> list[Any]:
    """The values as the rule holds them, once each. Whether they fit other rules is seen later."""
    info = rule_named(game, name)
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise BadInput(
            f"Give {name} a list or a range of values, such as [{shorten(repr(values))}]."
        )
    given = list(islice(values, MOST_VALUES + 1))
    if not given:
        raise BadInput(f"{name} has no values to try: {shorten(repr(values))} is empty.")
    if len(given) > MOST_VALUES:
        raise BadInput(f"{name} has over {MOST_VALUES:,} values to try. Take larger steps.")
    tidy: dict[str, Any] = {}
    for value in given:
        held = _as_held(game, info, value)
        tidy.setdefault(repr(held), held)
    return list(tidy.values())


def _as_held(game: Game, info: RuleInfo, value: Any) -> Any:
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if type(value).__name__ == info.kind and _in_range(info, value):
        return value  # building thousands of variants only to check them would be slow
    try:
        return game.variant(**{info.name: value}).fields[info.name].value
    except BadInput as error:
        if is_clash(error):
            return value
        raise


def _in_range(info: RuleInfo, value: float) -> bool:
    return info.low is None or info.high is None or info.low <= value <= info.high


def is_clash(error: BadInput) -> bool:
    """Whether values that are each allowed were refused together."""
    return str(error).startswith("These rules do not fit together")


def all_values(info: RuleInfo, most: int) -> list[Any]:
    """A rule's values from end to end, its present one included: about `most` of them at most."""
    if info.kind in ("bool", "choice"):
        return list(info.choices) or [False, True]
    if info.low is None or info.high is None:
        raise BadInput(f"{info.name} has no range of its own: list its values.")
    even = (info.low + (info.high - info.low) * step / (most - 1) for step in range(most))
    return sorted({info.value, *(_fitted(info, value) for value in even)})


def nearby_values(info: RuleInfo) -> list[Any]:
    """Half as much and half as much again, or a switch's or a choice's other settings."""
    if info.kind in ("bool", "choice"):
        values = all_values(info, 2)
    else:
        step = abs(info.value) / 2 or ((info.high or 1) - (info.low or 0)) / 10
        step = max(1, int(step)) if info.kind == "int" else step
        values = [_fitted(info, info.value + sign * step) for sign in (-1, 1)]
    return [value for value in values if value != info.value]


def _fitted(info: RuleInfo, value: float) -> float:
    value = round(value) if info.kind == "int" else float(f"{value:.6g}")
    value = value if info.low is None else max(value, info.low)
    return value if info.high is None else min(value, info.high)


def changes_text(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in changes.items())


def variant_with(game: Game, changes: Mapping[str, Any]) -> Game:
    """The variant, named by these changes alone."""
    given = {name: v.value if isinstance(v, Named) else v for name, v in changes.items()}
    if isinstance(given.get(VARIANT), Game):
        game = given.pop(VARIANT)
    given = {k: v for k, v in given.items() if not (callable(v) and v is game.functions.get(k))}
    return game.variant(changes_text(changes) or game.name, **given)
