"""Constant tables: rows of unequal length, as a board's neighbours, and rows with named parts."""

import ast
import dataclasses
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import lower_constant

from workbench.engine.native.types import ListType
from workbench.engine.state.layout import Choice, Int, Pile, Shape

_ROWS = (list, tuple, range)


class RaggedList:
    """A constant list of lists, packed as piles so that its rows may differ in length."""

    def __init__(self, rows: Any, shape: Pile) -> None:
        self._numba_type_ = ListType(shape, frozen=True)
        self.packed = np.zeros(1, shape.dtype)
        _fill(self.packed[0], rows)


def word_table(words: tuple[str, ...]) -> RaggedList:
    return RaggedList(range(len(words)), Pile(Choice(tuple(words)), len(words)))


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


def _is_named_row(value: Any) -> bool:
    is_instance = dataclasses.is_dataclass(value) and not isinstance(value, type)
    return (
        is_instance
        or type(value) is dict
        or (isinstance(value, tuple) and type(value) is not tuple)
    )


def has_rows(value: Any) -> bool:
    """Whether a constant is a dataclass, or a list or dict of those, dicts or named tuples."""
    if type(value) not in (list, tuple, dict):
        return _is_named_row(value)
    rows = value.values() if type(value) is dict else value
    return bool(rows) and (all(map(_is_named_row, rows)) or all(type(key) is str for key in value))


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _all_have(rows: Any, key: Any) -> bool:
    return all(key in (row if type(row) is dict else range(len(row))) for row in rows)


def column(table: Any, steps: list[str | ast.expr]) -> tuple[Any, list[ast.expr]] | None:
    """The numbers that these attributes and indexes can reach, and the indexes that are not known.

    They are one number, a list, or a dict by those indexes. None if they are not all numbers.
    """
    reached: dict[tuple[Any, ...], Any] = {(): table}
    keys, indexed = [], set[type]()
    try:
        for step in steps:
            if isinstance(step, str):
                reached = {key: getattr(row, step) for key, row in reached.items()}
            elif isinstance(step, ast.Constant) and _all_have(reached.values(), step.value):
                reached = {key: row[step.value] for key, row in reached.items()}
            else:
                keys.append(step)
                indexed |= {type(row) for row in reached.values()}
                reached = {
                    (*key, index): item
                    for key, row in reached.items()
                    for index, item in (row.items() if type(row) is dict else enumerate(row))
                }
    except (AttributeError, LookupError, TypeError):
        return None
    are_numbers = reached and all(isinstance(each, int | float) for each in reached.values())
    if not are_numbers or any(type(key) is ast.Slice or _is_text(key) for key in keys):
        return None
    if not keys:
        return reached[()], keys
    if len(keys) == 1 and indexed <= {list, tuple}:
        return list(reached.values()), keys
    if indexed != {dict}:
        return None
    return {key[0] if len(keys) == 1 else key: item for key, item in reached.items()}, keys


@lower_constant(ListType)
def _table(context: Any, builder: Any, _type: ListType, table: RaggedList) -> Any:
    content = bytearray(table.packed.tobytes())
    value = ir.Constant(ir.ArrayType(ir.IntType(8), len(content)), content)
    stored = cgutils.global_constant(builder, builder.module.get_unique_name(".table"), value)
    stored.align = 8
    return builder.bitcast(stored, cgutils.voidptr_t)
