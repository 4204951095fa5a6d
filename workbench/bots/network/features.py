"""Finding the numbers in a game's state, each with a key that comes from its field's path.

Weights are kept by key, so they still fit when a field, a move or a seat is added.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bots.network.records import Leaf
from workbench.engine.state.card_types import is_card
from workbench.engine.state.layout import (
    Array,
    Flags,
    Float,
    Int,
    MoveShape,
    Pile,
    Shape,
    Struct,
    struct_of,
)
from workbench.engine.state.packing import pack


def key_of(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], "little") >> 2


def adviser_key(name: str) -> int:
    return key_of(f"adviser {name}")


def kind_keys(kinds: Sequence[str]) -> NDArray[np.int64]:
    return np.array([key_of(f"move {kind}") for kind in kinds], np.int64)


def _offset(shape: Shape, name: str) -> int:
    fields: Any = shape.dtype.fields
    return int(fields[name][1])


def _leaves(shape: Shape, path: str, at: int) -> Iterator[tuple[Leaf, range]]:
    """Each leaf under a shape that starts at this byte, with the words that it lies in."""
    words = range(at // 8, (at + shape.dtype.itemsize + 7) // 8)
    match shape:
        case Struct():
            for each in shape.fields:
                yield from _leaves(
                    each.shape, f"{path}.{each.name}", at + _offset(shape, each.name)
                )
        case Array(item, size):
            for index in range(size):
                yield from _leaves(item, f"{path}[{index}]", at + index * item.dtype.itemsize)
        case MoveShape():
            for name in shape.dtype.names or ():
                yield from _leaves(Int(16), f"{path}.{name}", at + _offset(shape, name))
        case Flags(keys=keys):
            for bit in range(len(keys)):
                yield Leaf(key=key_of(f"{path}{{{bit}}}"), place=8 * at + bit, bits=1), words
        case Pile(item):
            for leaf, _ in _leaves(item, f"{path}[]", at + _offset(shape, "items")):
                leaf.count_place, leaf.count_bits = 8 * at, 8 * shape.dtype["count"].itemsize
                leaf.stride = 8 * item.dtype.itemsize
                yield leaf, words
        case _:
            is_float = isinstance(shape, Float)
            leaf = Leaf(key=key_of(path), place=8 * at, bits=8 * shape.dtype.itemsize)
            leaf.is_float, leaf.is_card = is_float, is_card(shape)
            leaf.has_size = is_float or (isinstance(shape, Int) and not shape.enum)
            yield leaf, words


class Leaves(NamedTuple):
    records: list[Leaf]
    packed: NDArray[Any]


@cache
def leaves_of(state: Struct) -> tuple[Leaves, NDArray[np.int64]]:
    """The arrays for `Mind.leaves` and `Mind.leaves_in`."""
    found = list(_leaves(state, "s", 0))
    leaves_in = np.zeros(((state.dtype.itemsize + 7) // 8, 2), np.int64)
    for index, (_, words) in enumerate(found):
        for word in words:
            leaves_in[word] = leaves_in[word, 0] if leaves_in[word, 1] else index, index + 1
    leaves = [leaf for leaf, _ in found]
    packed = np.array([tuple(vars(leaf).values()) for leaf in leaves], struct_of(Leaf).dtype)
    return Leaves(leaves, packed), leaves_in.ravel()


@cache
def blank_words(state: Struct) -> NDArray[np.int64]:
    packed = pack(state, state.cls()).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.int64).copy()
