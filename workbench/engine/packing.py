"""Moving records between Python objects and the bytes that compiled code works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.layout import Array, Choice, Entry, MoveShape, Pile, Pointer, Shape, Struct
from workbench.engine.moves import Move
from workbench.engine.records import blank_value


def pack(struct: Struct, record: object) -> NDArray[Any]:
    """An array of one element that holds the record."""
    packed = np.zeros(1, struct.dtype)
    if struct.fields:
        packed[0] = _nested(struct, record)
    return packed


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
