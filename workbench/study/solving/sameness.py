"""Which bytes of a state tell one position from another."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.code.digest import methods_of
from workbench.engine.code.linking import code_within, is_game_code, nested_code, references
from workbench.engine.game import Game
from workbench.engine.state.layout import Array, Pile, Shape, Struct, struct_of


def layout_of(game: Game, width: int) -> tuple[NDArray[np.int64], list[tuple[int, ...]]]:
    """`Walk.mask` and `Walk.piles`. The length counts only if the rules read it."""
    state, mask = struct_of(game._logic.state), np.zeros(8 * width, np.int8)
    piles: list[tuple[int, ...]] = []

    def visit(shape: Shape, place: int) -> None:
        fields: Any = shape.dtype.fields
        if isinstance(shape, Struct):
            for field in shape.fields:
                if not (shape is state and field.name == "length" and not reads_length(game)):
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


def _classes(shape: Shape) -> Iterator[type]:
    if isinstance(shape, Struct):
        yield shape.cls
        for field in shape.fields:
            yield from _classes(field.shape)
    elif isinstance(shape, Array | Pile):
        yield from _classes(shape.item)


def reads_length(game: Game) -> bool:
    """Whether any rule uses `s.length`, other than to add to it."""
    hooks = [game._logic.hooks[name] for name in ("setup", "legal_moves", "apply", "score")]
    methods = [methods_of(cls).values() for cls in _classes(struct_of(game._logic.state))]
    functions = [each for group in (hooks, *methods) for each in group if is_game_code(each)]
    for function in functions:
        called = (each for _, value in references(function) for each in code_within(value))
        functions += [f for f in dict.fromkeys(called) if is_game_code(f) and f not in functions]
        for code in nested_code(function.__code__):
            for before, step in pairwise(dis.get_instructions(code)):
                if (step.opname, step.argval) == (
                    "LOAD_ATTR",
                    "length",
                ) and before.opname != "COPY":
                    return True
    return False
