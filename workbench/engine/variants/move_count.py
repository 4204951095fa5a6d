"""Keeping `s.length`, where it counts moves, from telling how many secret ones a seat has made."""

import dis
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from workbench.engine.code.digest import methods_of
from workbench.engine.code.linking import code_within, is_game_code, nested_code, references
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import Array, Pile, Shape, Struct, struct_of
from workbench.engine.state.moves import Move

_RULES = ("setup", "legal_moves", "apply", "score", "conceal", "imagine", "is_secret")


def with_quiet_moves(hooks: Mapping[str, Any]) -> dict[str, Any]:
    """`s._quiet` counts each seat's secret moves that kept the turn. All of it compiles."""
    apply, conceal, is_secret = hooks["apply"], hooks["conceal"], hooks["is_secret"]

    def counting(s: Any, rules: Any, move: Move, dice: Dice) -> None:
        mover, is_hidden = s.player, is_secret(s, rules, move)
        apply(s, rules, move, dice)
        if is_hidden and s.player == mover:
            s._quiet[mover] += 1

    def uncounting(s: Any, rules: Any, seat: int) -> None:
        length = s.length
        conceal(s, rules, seat)
        is_untouched = s.length == length  # a game may hide it in its own way
        for mover in range(len(s._quiet)):
            if mover != seat and is_untouched:
                s.length -= s._quiet[mover]
            s._quiet[mover] = 0

    return {**hooks, "apply": counting, "conceal": uncounting}


def _classes(shape: Shape) -> Iterator[type]:
    if isinstance(shape, Struct):
        yield shape.cls
        for field in shape.fields:
            yield from _classes(field.shape)
    elif isinstance(shape, Array | Pile):
        yield from _classes(shape.item)


def uses_length(hooks: Mapping[str, Any], state: type) -> bool:
    """Whether any rule reads `s.length`, other than to add to it."""
    methods = [methods_of(cls).values() for cls in _classes(struct_of(state))]
    groups = [hooks[name] for name in _RULES], *methods
    functions = [each for group in groups for each in group if is_game_code(each)]
    for function in functions:
        called = (each for _, value in references(function) for each in code_within(value))
        functions += [f for f in dict.fromkeys(called) if is_game_code(f) and f not in functions]
        for code in nested_code(function.__code__):
            for before, step in pairwise(dis.get_instructions(code)):
                is_loaded = (step.opname, step.argval) == ("LOAD_ATTR", "length")
                if is_loaded and before.opname != "COPY":
                    return True
    return False
