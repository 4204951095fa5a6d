"""Moving records between Python objects and the bytes that compiled code works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.state.checked import checked_copy, fitted
from workbench.engine.state.layout import (
    Array,
    Choice,
    Entry,
    MoveShape,
    Pile,
    Pointer,
    Shape,
    Struct,
)
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.records import blank_value
from workbench.engine.state.rules import Rules, rules_struct


def pack(struct: Struct, record: object) -> NDArray[Any]:
    """An array of one element that holds the record."""
    packed = np.zeros(1, struct.dtype)
    if struct.fields:
        packed[0] = _nested(struct, record)
    return packed


def pack_rules(rules: Rules) -> NDArray[Any]:
    """The rules as bytes. A derived rule that does not fit its annotation is an error."""
    struct = rules_struct(type(rules))
    for field in struct.fields:
        value = getattr(rules, field.name)
        if isinstance(field.shape, Struct):
            copy_into(checked_copy(field.shape.cls, field.shape.cls()), value)
        elif not isinstance(field.shape, Choice):
            kept = fitted(field.shape, value, f"rules.{field.name}")
            if kept != value and value == value:
                raise TypeError(f"rules.{field.name} is annotated to hold {kept!r}, not {value!r}")
    return pack(struct, rules)


def _nested(shape: Shape, value: Any) -> Any:
    match shape:
        case Struct():
            return tuple(_nested(each.shape, getattr(value, each.name)) for each in shape.fields)
        case Array(Array() | Pile() | Struct() | MoveShape() as item):
            return [_nested(item, each) for each in value]
        case Pile(item, size):
            padded = [*value, *[blank_value(item)] * (size - len(value))]
            return len(value), _nested(Array(item, size), padded)
        case MoveShape():
            return tuple(value)
        case Choice(words):
            return words.index(value)
        case Pointer() | Entry():
            return value or 0
    return value


def unpack(shape: Shape, packed: Any) -> Any:
    """The Python value of one element of a packed array."""
    match shape:
        case Struct():
            values = {each.name: unpack(each.shape, packed[each.name]) for each in shape.fields}
            return shape.cls(**values)
        case Array(Array() | Pile() | Struct() | MoveShape() as item):
            return [unpack(item, each) for each in packed]
        case Pile(item, size):
            return unpack(Array(item, size), packed["items"][: packed["count"]])
        case MoveShape():
            return Move(*packed.tolist())
    return packed.tolist()
