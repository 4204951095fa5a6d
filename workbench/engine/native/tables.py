"""Constant lists whose rows differ in length, such as each point's neighbours on a board."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import lower_constant

from workbench.engine.native.types import ListType
from workbench.engine.state.layout import Int, Pile, Shape

_ROWS = (list, tuple, range)


class RaggedList:
    """A constant list of lists, packed as piles so that its rows may differ in length."""

    def __init__(self, rows: Any, shape: Pile) -> None:
        self._numba_type_ = ListType(shape, frozen=True)
        self.packed = np.zeros(1, shape.dtype)
        _fill(self.packed[0], rows)


def ragged_table(rows: Any) -> RaggedList | None:
    """The rows as a `RaggedList`, if they are whole numbers and differ in length."""
    level, lengths = [rows], []
    while level and all(type(each) in _ROWS for each in level):
        lengths.append({len(each) for each in level})
        level = [item for each in level for item in each]
    are_numbers = all(isinstance(each, int) and not isinstance(each, bool) for each in level)
    if not (are_numbers and level and any(len(each) > 1 for each in lengths)):
        return None
    shape: Shape = Int(64)
    for each in reversed(lengths):
        shape = Pile(shape, max(each))
    assert isinstance(shape, Pile)
    return RaggedList(rows, shape)


def _fill(pile: Any, items: Any) -> None:
    pile["count"] = len(items)
    for position, item in enumerate(items):
        if isinstance(item, int):
            pile["items"][position] = item
        else:
            _fill(pile["items"][position], item)


@lower_constant(ListType)
def _table(context: Any, builder: Any, _type: ListType, table: RaggedList) -> Any:
    content = bytearray(table.packed.tobytes())
    value = ir.Constant(ir.ArrayType(ir.IntType(8), len(content)), content)
    stored = cgutils.global_constant(builder, builder.module.get_unique_name(".table"), value)
    stored.align = 8
    return builder.bitcast(stored, cgutils.voidptr_t)
