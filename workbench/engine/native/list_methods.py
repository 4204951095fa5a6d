"""Python's list operations, written in the subset that compiles, for arrays and piles."""

from typing import Any

from workbench.engine.state.moves import OFFERED, Move
from workbench.engine.state.primitives import copy_into, copy_of, resize


def contains(items: Any, value: Any) -> bool:
    for item in items:
        if item == value:
            return True
        if value != value and item != item:
            raise ValueError
    return False


def count(items: Any, value: Any) -> int:
    found = 0
    for item in items:
        found += item == value
    return found


def index(items: Any, value: Any) -> int:
    for position in range(len(items)):
        if items[position] == value:
            return position
    raise ValueError


def find(items: Any, value: Any) -> int:
    for position in range(len(items)):
        if items[position] == value:
            return position
    return -1


def any_of(items: Any) -> bool:
    return count(items, 0) < len(items)


def all_of(items: Any) -> bool:
    return not contains(items, 0)


def largest(items: Any) -> Any:
    best = items[0]
    for item in items:
        best = item if item > best else best  # noqa: FURB136
    return best


def smallest(items: Any) -> Any:
    best = items[0]
    for item in items:
        best = item if item < best else best  # noqa: FURB136
    return best


def is_not_empty(items: Any) -> bool:
    return len(items) > 0


def is_empty(items: Any) -> bool:
    return len(items) == 0


def equal(items: Any, others: Any) -> bool:
    if len(items) != len(others):
        return False
    for position in range(len(items)):  # noqa: SIM110
        if items[position] != others[position]:
            return False
    return True


def unequal(items: Any, others: Any) -> bool:
    return not equal(items, others)


def get_slice(items: Any, part: slice) -> Any:
    start, stop, step = part.indices(len(items))
    return [items[position] for position in range(start, stop, step)]


def set_slice(items: Any, part: slice, values: Any) -> None:
    start, stop, step = part.indices(len(items))
    count, end = len(values), len(items)
    more = count - len(range(start, stop, step))
    if more and (step != 1 or items is values):
        raise ValueError
    if more > 0:
        resize(items, end + more)
        for position in range(end - 1, max(start, stop) - 1, -1):
            items[position + more] = items[position]
    elif more < 0:
        for position in range(stop, end):
            items[position + more] = items[position]
        resize(items, end + more)
    if step < 0 and items is values:
        reverse(items)
        return
    for offset in range(count):
        items[start + offset * step] = values[offset]


def refill(items: Any, values: Any) -> None:
    """By way of a copy, since the values may be the list's own records."""
    spare, count = copy_of(items), 0
    for value in values:
        if count == len(spare):
            resize(spare, count + 1)
        spare[count] = value
        count += 1
    resize(spare, count)
    copy_into(items, spare)


def swap(items: Any, one: int, other: int) -> None:
    """Compiled code has its own form of this for the state's lists, which may hold records."""
    items[one], items[other] = items[other], items[one]


def fill(items: Any, value: Any) -> None:
    for position in range(len(items)):
        items[position] = value


def sort(items: Any) -> None:
    for end in range(1, len(items)):
        for position in range(end, 0, -1):
            if items[position - 1] <= items[position]:
                break
            if not items[position] < items[position - 1]:
                raise ValueError  # a NaN, which each way of sorting leaves somewhere else
            items[position - 1], items[position] = items[position], items[position - 1]


def sort_by(items: Any, keys: Any, backwards: bool) -> None:
    for end in range(1, len(items)):
        if keys[end] != keys[end] or keys[0] != keys[0]:
            raise ValueError
        for at in range(end, 0, -1):
            if not (keys[at - 1] < keys[at] if backwards else keys[at] < keys[at - 1]):
                break
            swap(items, at - 1, at)
            keys[at - 1], keys[at] = keys[at], keys[at - 1]


def surely(value: Any) -> Any:
    """A variable that began as None, and no longer is. Compiled code has its own form of this."""
    return value


def value_at(keys: Any, values: Any, key: Any) -> Any:
    return values[index(keys, key)]


def value_or(keys: Any, values: Any, key: Any, default: Any) -> Any:
    return value_at(keys, values, key) if contains(keys, key) else default


def copy(items: Any) -> Any:
    return list(items)


def joined(items: Any, others: Any) -> Any:
    return list(items) + list(others)


def reverse(items: Any) -> None:
    for position in range(len(items) // 2):
        swap(items, position, len(items) - 1 - position)


def append(items: Any, value: Any) -> None:
    end = len(items)
    resize(items, end + 1)
    items[end] = value


def extend(items: Any, values: Any) -> None:
    for position in range(len(values)):
        append(items, values[position])


def extended(items: Any, values: Any) -> Any:
    extend(items, values)
    return items


def insert(items: Any, position: int, value: Any) -> None:
    place = min(position, len(items)) if position >= 0 else max(0, position + len(items))
    append(items, value)
    for later in range(len(items) - 1, place, -1):
        swap(items, later, later - 1)


def pop(items: Any, position: int = -1) -> Any:
    value = items[position]
    for later in range(position + 1 + len(items) * (position < 0), len(items)):
        items[later - 1] = items[later]
    resize(items, len(items) - 1)
    return value


def pop_record(items: Any, position: int = -1) -> Any:
    """It is kept just past the end."""
    items[position]
    for later in range(position + 1 + len(items) * (position < 0), len(items)):
        swap(items, later - 1, later)
    value = items[-1]
    resize(items, len(items) - 1)
    return value


def set_records(items: Any, part: slice, values: Any) -> None:
    changed = list(items)
    changed[part] = list(values)
    refill(items, changed)


def delete(items: Any, position: int) -> None:
    items.pop(position)


def remove(items: Any, value: Any) -> None:
    items.pop(index(items, value))


def clear(items: Any) -> None:
    resize(items, 0)


def add(moves: Any, kind: int, a: int = 0, b: int = 0, c: int = 0) -> None:
    append(moves, Move(kind, a, b, c))


def offer(moves: Any, a: int = 0, b: int = 0, c: int = 0) -> None:
    append(moves, Move(OFFERED, a, b, c))


OF_ANY_LIST = {each.__name__: each for each in (count, index, sort, reverse, copy)}
OF_A_PILE = OF_ANY_LIST | {
    each.__name__: each for each in (append, extend, insert, pop, remove, clear, add, offer)
}
FOR_RECORDS: dict[Any, Any] = {pop: pop_record, set_slice: set_records}
"""What takes the place of each, for a list whose items are places and not values."""
