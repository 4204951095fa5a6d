"""Moving records between Python objects and the bytes that compiled code works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.state.checked import CHECKED, checked_copy
from workbench.engine.state.layout import (
    Array,
    Bool,
    Choice,
    Entry,
    Flags,
    Float,
    Int,
    Keyed,
    Maybe,
    MoveShape,
    Pile,
    Pointer,
    Shape,
    Struct,
    VectorShape,
)
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.records import blank_value
from workbench.engine.state.rules import Rules, rules_struct

_AS_THEY_ARE = Int, Bool, Float, Pointer, Entry, VectorShape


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
        elif not isinstance(field.shape, Choice | Pile):
            kept = CHECKED.fitted(field.shape, value, f"rules.{field.name}")
            if kept != value and value == value:
                raise TypeError(f"rules.{field.name} is annotated to hold {kept!r}, not {value!r}")
    return pack(struct, rules)


def _nested(shape: Shape, value: Any) -> Any:
    match shape:
        case Struct():
            return tuple(_nested(each.shape, getattr(value, each.name)) for each in shape.fields)
        case Keyed(item, keys=keys):
            return [_nested(item, value[key]) for key in keys]
        case Array(item) if not isinstance(item, _AS_THEY_ARE):
            return [_nested(item, each) for each in value]
        case Flags(keys=keys):
            return sum(1 << keys.index(each) for each in value)
        case Maybe(item):
            return shape.nothing if value is None else _nested(item, value)
        case Pile(item, size):
            items, blank = _nested(Array(item, size), value), _nested(item, blank_value(item))
            return len(value), [*items, *[blank] * (size - len(value))]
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
        case Keyed(item, keys=keys):
            return {key: unpack(item, each) for key, each in zip(keys, packed, strict=True)}
        case Array(item) if not isinstance(item, _AS_THEY_ARE):
            return [unpack(item, each) for each in packed]
        case Flags(keys=keys):
            return {key for bit, key in enumerate(keys) if int(packed) >> bit & 1}
        case Maybe(item):
            return None if packed == shape.nothing else unpack(item, packed.astype(item.dtype))
        case Choice(words):
            return words[packed]
        case Pile(item, size):
            return unpack(Array(item, size), packed["items"][: packed["count"]])
        case MoveShape():
            return Move(*packed.tolist())
    return packed.tolist()
