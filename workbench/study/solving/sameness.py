"""Which bytes of a state tell one position from another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.game import Game
from workbench.engine.state.layout import Array, Pile, Shape, Struct, struct_of


def layout_of(game: Game, width: int) -> tuple[NDArray[np.int64], list[tuple[int, ...]]]:
    """`Walk.mask` and `Walk.piles`. The length counts only if the rules read it."""
    state, mask = struct_of(game._logic.state), np.zeros(8 * width, np.int8)
    piles: list[tuple[int, ...]] = []
    ignored = () if game._logic.reads_length else ("length", "_quiet")

    def visit(shape: Shape, place: int) -> None:
        fields: Any = shape.dtype.fields
        if isinstance(shape, Struct):
            for field in shape.fields:
                if not (shape is state and field.name in ignored):
                    visit(field.shape, place + fields[field.name][1])
        elif isinstance(shape, Pile):
            piles.append((place, place + fields["items"][1], shape.item.dtype.itemsize, shape.size))
            mask[place : place + 2] = -1
            visit(Array(shape.item, shape.size), place + fields["items"][1])
        elif isinstance(shape, Array) and isinstance(shape.item, Struct | Pile | Array):
            for index in range(shape.size):
                visit(shape.item, place + index * shape.item.dtype.itemsize)
        else:
            mask[place : place + shape.dtype.itemsize] = -1

    visit(state, 0)
    return mask.view(np.int64), piles
