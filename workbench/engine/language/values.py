"""Hiding and imagining a secret that is no pile of cards: a number, a word, a set or a record."""

from collections.abc import Iterator
from typing import Any

from workbench.engine.language.dealing import HIDDEN
from workbench.engine.state.layout import Bool, Choice, Flags, Int, Maybe, Struct
from workbench.engine.state.primitives import reset
from workbench.engine.state.records import blank_value


def _is_numbered(each: Any) -> bool:
    """Whether it can hold `HIDDEN`, and has values to tell that from."""
    shape = each.shape.item if isinstance(each.shape, Maybe) else each.shape
    return isinstance(shape, Int) and bool(each.values)


def _is_drawn(each: Any, has_imagine: bool) -> bool:
    """Otherwise the game's own `imagine` fills it in."""
    can_be = _is_numbered(each) or isinstance(each.shape, Bool | Choice)
    return can_be and (bool(each.field.values) or not has_imagine)


def faults(each: Any, has_imagine: bool) -> Iterator[str]:
    if not (has_imagine or _is_drawn(each, has_imagine)):
        is_number = isinstance(each.shape, Int | Maybe)
        values = "`values=`, such as range(1, 7), or " * is_number
        yield f"needs {values}the game's own `imagine`, to say what it may be."
    elif _is_drawn(each, has_imagine) and HIDDEN in (*each.values, each.field.default):
        yield f"cannot hold {HIDDEN}, which stands for a value that a seat cannot see."
    if isinstance(each.shape, Flags) and not each.sizes and each.field.seen_by == "team":
        yield 'is one set of seats, so it is seen by each "owner", by "nobody" or by a function.'


def lines(each: Any, has_imagine: bool, names: dict[str, Any]) -> tuple[str, str]:
    """Source for `conceal` and for `imagine`. What that source calls is added to `names`."""
    field, shape = each.field, each.shape

    def called(function: Any, *given: str) -> str:
        names[name := f"given_{len(names)}"] = function
        return f"{name}({', '.join(given)})"

    is_ruled = callable(field.seen_by)
    seen = called(field.seen_by, each.holder, "rules", "seat") if is_ruled else each.seen("i0")
    unseen = is_blank = f"not ({seen})"
    shown = field.shown_as and f"{{}} = {called(field.shown_as, each.holder)}"
    if isinstance(shape, Flags) and not each.sizes and field.seen_by == "owner":
        hiding = f"is_in = seat in {{}}\n{shown or '{}.clear()'}\nif is_in: {{}}.add(seat)"
    elif shown:
        hiding = f"if {unseen}: {shown}"
    elif isinstance(shape, Flags | Struct):
        hiding = f"if {unseen}: " + (
            "{}.clear()" if isinstance(shape, Flags) else called(reset, "{}")
        )
    elif _is_numbered(each):
        # A field that starts as none of its values is seen to be unset until it is set.
        default = blank_value(shape, field.default)
        unset = "is None" if default is None else f"== {default}"
        is_set = "True" if default in each.values else f"not ({{}} {unset})"
        hiding = f"if {unseen} and {is_set}: {{}} = {HIDDEN}"
        is_blank = f"{is_set} and {{}} == {HIDDEN}"
    else:
        hiding = f"if {unseen}: {{}} = {blank_value(shape, field.default)!r}"
    drawing = f"if {is_blank}: {{}} = dice.choice({each.values})"
    return each.each(hiding), each.each(drawing) * _is_drawn(each, has_imagine)
