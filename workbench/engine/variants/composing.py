"""Weaving a variant's additions into a game's own functions. All of it compiles."""

from typing import Any

from workbench.engine.definition import Hook
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import OFFERED, Move, Moves
from workbench.engine.state.primitives import fill
from workbench.engine.variants.additions import NewMove, StateField


def offering(legal_moves: Hook, added: NewMove, kind: int) -> Hook:
    offer = added.offer

    def with_new_moves(s: Any, rules: Any, moves: Moves) -> None:
        legal_moves(s, rules, moves)
        offer(s, rules, moves)
        for index in range(len(moves)):
            move = moves[index]
            if move.kind == OFFERED:
                moves[index] = Move(kind, move.a, move.b, move.c)

    return with_new_moves


def applying(apply: Hook, added: NewMove, kind: int) -> Hook:
    apply_added = added.apply

    def with_new_move(s: Any, rules: Any, move: Move, dice: Dice) -> None:
        if move.kind == kind:
            apply_added(s, rules, move, dice)
        else:
            apply(s, rules, move, dice)

    return with_new_move


def keeping_secret(is_secret: Hook, added: NewMove, kind: int) -> Hook:
    secret = added.secret

    def with_new_move(s: Any, rules: Any, move: Move) -> bool:
        return secret if move.kind == kind else bool(is_secret(s, rules, move))

    return with_new_move


def concealing(conceal: Hook, name: str, field: StateField) -> Hook:
    entries_of, default = _reader(name), field.default
    blank = _blank_list if len(field.sizes) > 1 else _blank_number

    def with_new_field(s: Any, rules: Any, seat: int) -> None:
        conceal(s, rules, seat)
        entries = entries_of(s)
        for owner in range(len(entries)):
            if owner != seat:
                blank(entries, owner, default)

    return with_new_field


def imagining(imagine: Hook, also: Hook) -> Hook:
    def with_new_field(s: Any, rules: Any, seat: int, dice: Dice) -> None:
        imagine(s, rules, seat, dice)
        also(s, rules, seat, dice)

    return with_new_field


def _reader(name: str) -> Hook:
    """`lambda s: s.<name>`, since compiled code cannot look an attribute up by a string."""

    def read(s: Any) -> Any:
        return s.field

    read.__code__ = read.__code__.replace(co_names=(name,))
    return read


def _blank_number(entries: Any, owner: int, default: Any) -> None:
    entries[owner] = default


def _blank_list(entries: Any, owner: int, default: Any) -> None:
    fill(entries[owner], default)
