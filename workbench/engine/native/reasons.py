"""Numba's complaints, in a designer's words and with the way round."""

import re

_NO_FUNCTION = r"No implementation of function Function\(<(?:built-in function|class) '?"
_PLAINER = {
    _NO_FUNCTION + r"getitem.*": (
        "this cannot be indexed so; use a whole number, in a list whose items are all of one kind"
    ),
    _NO_FUNCTION + r"setitem.*": "this cannot be stored here; set one number at a time, or wb.fill",
    _NO_FUNCTION + r"(?:eq|ne)>.*": "these two cannot be compared; compare their items in a loop",
    _NO_FUNCTION + r"(\w+).*": r"`\1` does not take such values here; use a loop",
    r"(?:Cannot unify|Can't unify return type).*list.*": (
        "this is sometimes one kind of list and sometimes another; put list(...) round each"
    ),
    r"(?:Cannot unify|Can't unify return type).*": (
        "a variable or result must always be one kind of value; use -1 for 'nothing'"
    ),
    r"Untyped global name '(\w+)'.*class 'dict'.*": (
        r"`\1` can only be looked up or looped over, by its own name; otherwise use a tuple"
    ),
    r".*OverloadSelector.*Set\(.*": "a set from outside only works after `in`; use a tuple",
    r"Untyped global name '(\w+)'.*": r"`\1` cannot be used in compiled rules",
    r"Cannot infer the type of variable.*list\(undefined\).*": (
        "nothing shows what this empty list holds; use wb.empty_list(N)"
    ),
    r"Cannot capture the non-constant value.*": (
        "an inner function or lambda can only be called, or be a `key=`; define it outside"
    ),
}


def reason(error: Exception) -> str:
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    if "DictType[undefined" in text:
        return "nothing shows what this empty dict holds; to count things, use wb.ints(N)"
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    told = [line for line in lines if not line.startswith("Failed in")] or ["not supported"]
    for pattern, plainer in _PLAINER.items():
        if found := re.fullmatch(pattern, told[0]):
            return found.expand(plainer)
    return re.sub(r"(record|list)_[0-9a-f]{32}", r"\1", told[0]).rstrip(".:")
