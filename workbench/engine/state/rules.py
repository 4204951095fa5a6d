"""A game's adjustable rules: each field has a range, a sentence of help and an origin."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, cast, get_args, get_type_hints

import pydantic
from pydantic.fields import FieldInfo

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.state.layout import (
    Bool,
    Choice,
    Field,
    Float,
    Int,
    Shape,
    Struct,
    is_record_class,
    per_class,
    struct_of,
    words_in,
)

Origin = Literal["stated", "placeholder", "idea", "house"]
RuleKind = Literal["int", "float", "bool", "choice", "data"]
R = TypeVar("R", bound="Rules")


class Rules(pydantic.BaseModel):
    """Subclass this and declare each field with `rule`.

    Numbers, switches and `Literal` words reach compiled code as they are. Any other field is data
    for a `cached_property`, which reaches it too if it is annotated as a number or a `Record`.
    """

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False
    )


def rule(
    default: Any,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    origin: Origin = "house",
) -> Any:
    """Declare a rule. A number needs `low` and `high`, the ends of its slider."""
    if origin not in get_args(Origin):
        raise unknown("origin", origin, get_args(Origin))
    if type(default) in (int, float) and (low is None or high is None):
        raise BadInput(f"The rule {shorten(help)!r} is a number, so it needs `low=` and `high=`.")
    extra: dict[str, Any] = {"origin": origin, "low": low, "high": high}
    return pydantic.Field(default, description=help, ge=low, le=high, json_schema_extra=extra)


@dataclass(frozen=True)
class RuleInfo:
    """One rule of one variant. `value` and `default` are fit for JSON."""

    name: str
    kind: RuleKind
    value: Any
    default: Any
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    help: str
    origin: Origin
    changed: bool


def describe_rule(name: str, field: FieldInfo, value: Any, default: Any) -> RuleInfo:
    extra: Any = field.json_schema_extra or {}
    shape = _shape_of(field.annotation)
    kinds: dict[type, RuleKind] = {Int: "int", Float: "float", Bool: "bool", Choice: "choice"}
    return RuleInfo(
        name=name,
        kind=kinds.get(type(shape), "data"),
        value=value,
        default=default,
        low=extra.get("low"),
        high=extra.get("high"),
        choices=shape.words if isinstance(shape, Choice) else (),
        help=field.description or "",
        origin=extra.get("origin", "house"),
        changed=value != default,
    )


def make_rules(cls: type[R], values: Mapping[str, Any]) -> R:
    """Validated rules, or one message about the first value that is wrong."""
    for name in values:
        if name not in cls.model_fields:
            raise unknown("rule", name, cls.model_fields)
    tidy = {name: _tidied(cls.model_fields[name], value) for name, value in values.items()}
    try:
        return cls(**tidy)
    except pydantic.ValidationError as error:
        raise BadInput(_explain(cls, error.errors()[0])) from None


def _tidied(field: FieldInfo, value: Any) -> Any:
    shape = _shape_of(field.annotation)
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool) and isinstance(shape, Int | Float):
        return str(value)  # so that it is refused: pydantic would read True as 1
    if not isinstance(value, str) or shape is None:
        return value
    if isinstance(shape, Choice):
        return {word.lower(): word for word in shape.words}.get(value.strip().lower(), value)
    return value.strip()


def _explain(cls: type[Rules], problem: Any) -> str:
    reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return f"These rules do not fit together: {reason}."
    name, *inside = problem["loc"]
    info = describe_rule(name, cls.model_fields[name], None, None)
    if info.kind == "data" or problem["type"] == "value_error":
        place = name + "".join(f"[{part!r}]" for part in inside)
        return f"Rule {place}: {reason}" + "." * (not reason.endswith("?"))
    span = f" from {info.low} to {info.high}" if info.low is not None else ""
    wanted = {
        "int": f"a whole number{span}",
        "float": f"a number{span}",
        "bool": "true or false",
        "choice": f"one of {', '.join(info.choices)}",
    }
    return f"Rule {name} must be {wanted[info.kind]}, not {shorten(repr(problem['input']))}."


def _shape_of(hint: Any) -> Shape | None:
    if words := words_in(hint):
        return Choice(words)
    if hasattr(hint, "_shape_for"):
        return cast(Shape, hint._shape_for(hint))
    if hint is int:
        return Int(64)
    if hint is bool or hint is float:
        return Bool() if hint is bool else Float()
    return None


@per_class
def rules_struct(cls: Any) -> Struct:
    """The part of the rules that compiled code can read."""
    shapes = {name: _shape_of(field.annotation) for name, field in cls.model_fields.items()}
    for name, member in inspect.getmembers_static(cls):
        if isinstance(member, cached_property):
            hint: Any = get_type_hints(member.func).get("return")
            shapes[name] = struct_of(hint) if is_record_class(hint) else _shape_of(hint)
    return Struct(cls, tuple(Field(name, shape) for name, shape in shapes.items() if shape))
