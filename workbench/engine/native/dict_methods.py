"""A dict's and a Counter's operations, written in the subset that compiles.

`dicts.py` gives the first three their compiled form.
"""

from typing import Any

from workbench.engine.native.list_methods import find, sort_by
from workbench.engine.state.layout import Int64, Keyed, Shape, pile
from workbench.engine.state.records import Record

MOST_KEYS = 256


class Counts(Record):
    """A Counter that a rule makes. Its keys are in their order of coming, as Python's are."""

    keys: list[Int64] = pile(MOST_KEYS)
    counts: list[Int64] = pile(MOST_KEYS)


def inside(table: Any) -> Any:
    """The list of a state's values, or the `Counts`."""


def slot_of(table: Any, key: Any) -> Any:
    """Where a key's value is in that list; -1 if nowhere."""


def key_at(table: Any, slot: int) -> Any:
    """The key of a value in that list."""


def _get(table: Any, key: Any, default: Any = None) -> Any:
    return table[key] if key in table else default  # noqa: SIM401


def _items(table: Any) -> Any:
    return [(key, table[key]) for key in table]


def _length(table: Any) -> int:
    return len(table.keys())


def _is_empty(table: Any) -> bool:
    return len(table) == 0


def _is_not_empty(table: Any) -> bool:
    return len(table) > 0


def _equal(table: Any, other: Any) -> bool:
    return inside(table) == inside(other)  # type: ignore[no-any-return]


def _unequal(table: Any, other: Any) -> bool:
    return inside(table) != inside(other)  # type: ignore[no-any-return]


def _every_key(table: Any) -> Any:
    return [key_at(table, slot) for slot in range(len(inside(table)))]


def _has_key(table: Any, key: Any) -> bool:
    return slot_of(table, key) >= 0  # type: ignore[no-any-return]


def _value(table: Any, key: Any) -> Any:
    if slot_of(table, key) < 0:
        raise KeyError
    return inside(table)[slot_of(table, key)]


def _set_value(table: Any, key: Any, value: Any) -> None:
    if slot_of(table, key) < 0:
        raise KeyError
    inside(table)[slot_of(table, key)] = value


def _every_value(table: Any) -> Any:
    return inside(table)


def _counted_keys(table: Any) -> Any:
    return [key_at(table, slot) for slot, count in enumerate(inside(table)) if count]


def _is_counted(table: Any, key: Any) -> bool:
    return table[key] != 0  # type: ignore[no-any-return]


def _count(table: Any, key: Any) -> Any:
    return inside(table)[slot_of(table, key)] if slot_of(table, key) >= 0 else 0


def _zero(table: Any, key: Any) -> None:
    table[key] = 0


def _zero_all(table: Any) -> None:
    for slot in range(len(inside(table))):
        inside(table)[slot] = 0


def _keys_so_far(table: Any) -> Any:
    return list(inside(table).keys)


def _has_come(table: Any, key: Any) -> bool:
    return key in inside(table).keys


def _count_so_far(table: Any, key: Any) -> Any:
    slot = find(inside(table).keys, key)
    return inside(table).counts[slot] if slot >= 0 else 0


def _set_count(table: Any, key: Any, count: Any) -> None:
    if key not in table:
        inside(table).keys.append(key)
        inside(table).counts.append(0)
    inside(table).counts[find(inside(table).keys, key)] = count


def _counts(table: Any) -> Any:
    return [table[key] for key in table]


def _total(table: Any) -> Any:
    total = 0
    for key in table:
        total += table[key]
    return total


def _most_common(table: Any, n: int = MOST_KEYS) -> Any:
    items = table.items()
    sort_by(items, table.values(), True)
    return items[: max(0, n)]


def _elements(table: Any) -> Any:
    return [key for key in table for _ in range(table[key])]


def times(items: Any, item: Any) -> Any:
    """What an item counts for: in a Counter its count, and in a list 1."""


def _update(table: Any, items: Any) -> None:
    for item in items:
        table[item] += times(items, item)


def _subtract(table: Any, items: Any) -> None:
    for item in items:
        table[item] -= times(items, item)


_OF_ANY = {
    "get": _get,
    "items": _items,
    "len": _length,
    "not_": _is_empty,
    "bool": _is_not_empty,
}
_OF_A_DICT = _OF_ANY | {
    "keys": _every_key,
    "values": _every_value,
    "contains": _has_key,
    "getitem": _value,
    "setitem": _set_value,
    "eq": _equal,
    "ne": _unequal,
}
_OF_ANY_COUNTER = _OF_ANY | {
    "values": _counts,
    "total": _total,
    "most_common": _most_common,
    "elements": _elements,
    "update": _update,
    "subtract": _subtract,
}
_OF_A_STATES_COUNTER = (
    _OF_A_DICT
    | _OF_ANY_COUNTER
    | {
        "keys": _counted_keys,
        "contains": _is_counted,
        "getitem": _count,
        "delitem": _zero,
        "clear": _zero_all,
    }
)
_OF_A_RULES_COUNTER = _OF_ANY_COUNTER | {
    "keys": _keys_so_far,
    "contains": _has_come,
    "getitem": _count_so_far,
    "setitem": _set_count,
}


def for_shape(shape: Shape) -> dict[str, Any]:
    """The methods, and the operations by their names in `operator`."""
    if not isinstance(shape, Keyed):
        return _OF_A_RULES_COUNTER
    return _OF_A_STATES_COUNTER if shape.counts else _OF_A_DICT
