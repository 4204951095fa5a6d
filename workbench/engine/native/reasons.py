"""Numba's complaints, in a designer's words and with the way round."""

import dataclasses
import re
from collections.abc import Mapping
from enum import Enum
from typing import Any

_TABLES = list, tuple, dict
_NO_FUNCTION = r"No implementation of function Function\(<(?:built-in function|class) '?"
_PLAINER = {
    _NO_FUNCTION + r"getitem.*": (
        "this cannot be indexed so; use a whole number, in a list whose items are all of one kind"
    ),
    _NO_FUNCTION + r"setitem.*": "this cannot be stored here; set one number at a time, or wb.fill",
    _NO_FUNCTION + r"(?:eq|ne)>.*": "these two cannot be compared; compare their items in a loop",
    _NO_FUNCTION + r"i(?:or|and|sub|xor)>.*": "this cannot be changed; write `x = x | y`",
    r"Unknown attribute '(\w+)' of type set\(.*": (
        r"a set that is worked out has no `\1` here; write `x = x | {1}` or `x = x - {1}`"
    ),
    r"(?:Cannot unify|Can't unify return type).*set_.*": (
        "this is sometimes a set of the state and sometimes a new one; write `.copy()` after it"
    ),
    _NO_FUNCTION + r"(?:i?(?:add|sub|mul|truediv|floordiv|mod)|lt|le|gt|ge)>.*": (
        "this arithmetic or comparison does not take such values; work on one number at a time"
    ),
    _NO_FUNCTION + r"(\w+).*": r"`\1` does not take such values here; use a loop",
    r"(?:Cannot unify|Can't unify return type).*list.*": (
        "this is sometimes one kind of list and sometimes another; put list(...) round each"
    ),
    r"(?:Cannot unify|Can't unify return type).*": (
        "a variable or result must always be one kind of value; use -1 for 'nothing'"
    ),
    r"Invalid use of getiter.*": (
        "this cannot be looped over; use a range, a list, an enum, or a tuple of like things"
    ),
    r".*OverloadSelector.*Set\(.*": "a set from outside only works after `in`; use a tuple",
    r"Cannot infer the type of variable.*list\(undefined\).*": (
        "nothing shows what this empty list holds; use wb.empty_list(N)"
    ),
    r"Cannot capture the non-constant value.*": (
        "an inner function or lambda can only be called, or be a `key=`; define it outside"
    ),
}


def unusable(name: str, value: Any) -> str:
    """Why compiled code has no form for something that a rule names, and what to write."""
    called = "a constant in this line" if name.startswith("_spelt_") else f"`{name}`"
    rows = list(value.values() if type(value) is dict else value) if type(value) in _TABLES else []
    is_instance = dataclasses.is_dataclass(value) and not isinstance(value, type)
    if is_instance or any(dataclasses.is_dataclass(row) or type(row) is dict for row in rows):
        return f"{called} can only be read one number at a time, as in CARDS[card].cost"
    if type(value) is dict:
        return (
            f"{called} can only be looked up or looped over, by its own name; otherwise use a tuple"
        )
    if type(value) in _TABLES:
        advice = "its items must all be numbers, or all be tuples of the same kind"
    elif isinstance(value, Enum) or (isinstance(value, type) and issubclass(value, Enum)):
        advice = "make it an IntEnum"
    elif getattr(value, "__module__", "") in ("collections", "itertools"):
        advice = "use a loop, or a Counter"
    else:
        advice = "use numbers, lists of them, the state, and functions of your own"
    return f"{called} cannot be used in compiled rules; {advice}"


def reason(error: Exception, names: Mapping[str, Any]) -> str:
    """`names` has the values of the globals that the function uses."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    if "DictType[undefined" in text:
        return "nothing shows what this empty dict holds; to count things, use a Counter"
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    told = [line for line in lines if not line.startswith("Failed in")] or ["not supported"]
    if found := re.match(r"Untyped global name '(\w+)'", told[0]):
        return unusable(found[1], names.get(found[1]))
    if found := re.search(r"TypingError: (.*)\s+raised from \S*workbench.engine.native", text):
        return found[1].rstrip(".")
    for pattern, plainer in _PLAINER.items():
        if found := re.fullmatch(pattern, told[0]):
            return found.expand(plainer)
    return re.sub(r"(record|list|set|dict)_[0-9a-f]{32}", r"\1", told[0]).rstrip(".:")
