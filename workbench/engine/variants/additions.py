"""What a variant can add to a game, beside a new rule: a state field, or a kind of move."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from workbench.engine.definition import ARGUMENTS, Hook, check_arguments
from workbench.engine.errors import BadInput
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import OFFERED, Move, Moves
from workbench.engine.state.primitives import fill

MOST_VALUES = 256


@dataclass(frozen=True)
class StateField:
    default: bool | int | float
    sizes: tuple[int, ...]
    secret: bool
    imagine: Hook | None
    help: str = ""
    values: tuple[int, ...] = ()


@dataclass(frozen=True)
class NewMove:
    offer: Hook
    apply: Hook
    secret: bool
    name: Hook | None


@dataclass(frozen=True)
class NamedMove:
    """A function that is marked @wb.move, under a name that the game does not have."""

    function: Hook


def state_field(
    default: bool | int | float = 0,
    *sizes: int,
    secret: bool = False,
    values: Iterable[int] = (),
    imagine: Hook | None = None,
    help: str = "",
) -> Any:
    """Add a number or switch to the state; with `sizes`, a list of them. `help` labels it.

    A secret field has one entry for each seat, which only that seat can see. Bots take the others'
    entries to be any of `values`, or else the default. `imagine(s, rules, seat, dice)` may fill
    them in instead.
    """
    if not isinstance(default, int | float):
        raise BadInput(f"A state field starts as a number, True or False, not {default!r}.")
    if secret and not sizes:
        raise BadInput("A secret field has an entry for each seat: give its size, such as 2.")
    values = tuple(map(int, islice(values, MOST_VALUES + 1)))
    if values and not (secret and len(sizes) == 1 and len(values) <= MOST_VALUES):
        raise BadInput(f"values= lists up to {MOST_VALUES} numbers, for a secret of one per seat.")
    if imagine is not None:
        check_arguments(imagine, "A state field's imagine", ARGUMENTS["imagine"])
    return StateField(default, sizes, secret, imagine, str(help), values)


def new_move(offer: Hook, apply: Hook, *, secret: bool = False, name: Hook | None = None) -> Any:
    """Add a kind of move.

    `offer(s, rules, moves)` calls `moves.offer(a, b, c)` for each such move that is legal now,
    `apply(s, rules, move, dice)` carries one out, and `name(s, rules, move)` may word it.
    """
    check_arguments(offer, "A new move's offer", ARGUMENTS["legal_moves"])
    check_arguments(apply, "A new move's apply", ARGUMENTS["apply"])
    if name is not None:
        check_arguments(name, "A new move's name", ARGUMENTS["move_name"])
    return NewMove(offer, apply, secret, name)


def with_fields(hooks: dict[str, Any], added: Mapping[str, StateField]) -> dict[str, Any]:
    """A game's functions, wrapped to take in the added fields. All of it compiles."""
    for name, each in added.items():
        if each.secret:
            hooks["conceal"] = _concealing(hooks["conceal"], name, each)
        if each.values:
            hooks["imagine"] = _imagining(hooks["imagine"], _guessing(name, each.values))
        if each.imagine:
            hooks["imagine"] = _imagining(hooks["imagine"], each.imagine)
    return hooks


def with_moves(
    hooks: dict[str, Any], added: Mapping[str, NewMove], kinds: Sequence[str], link: Hook
) -> dict[str, Any]:
    """As `with_fields`. These moves stand outside a script, so any decision may offer them."""
    for name, given in added.items():
        each = NewMove(link(given.offer), link(given.apply), given.secret, None)
        hooks["legal_moves"] = _offering(hooks["legal_moves"], each, kinds.index(name))
        hooks["apply"] = _applying(hooks["apply"], each, kinds.index(name))
        hooks["is_secret"] = _keeping_secret(hooks["is_secret"], each, kinds.index(name))
    return hooks


def _offering(legal_moves: Hook, added: NewMove, kind: int) -> Hook:
    offer = added.offer

    def with_new_moves(s: Any, rules: Any, moves: Moves) -> None:
        legal_moves(s, rules, moves)
        offer(s, rules, moves)
        for index in range(len(moves)):
            move = moves[index]
            if move.kind == OFFERED:
                moves[index] = Move(kind, move.a, move.b, move.c)

    return with_new_moves


def _applying(apply: Hook, added: NewMove, kind: int) -> Hook:
    apply_added = added.apply

    def with_new_move(s: Any, rules: Any, move: Move, dice: Dice) -> None:
        if move.kind == kind:
            apply_added(s, rules, move, dice)
        else:
            apply(s, rules, move, dice)

    return with_new_move


def _keeping_secret(is_secret: Hook, added: NewMove, kind: int) -> Hook:
    secret = added.secret

    def with_new_move(s: Any, rules: Any, move: Move) -> bool:
        return secret if move.kind == kind else bool(is_secret(s, rules, move))

    return with_new_move


def _concealing(conceal: Hook, name: str, field: StateField) -> Hook:
    entries_of, default = reader(name), field.default
    blank = _blank_list if len(field.sizes) > 1 else _blank_number

    def with_new_field(s: Any, rules: Any, seat: int) -> None:
        conceal(s, rules, seat)
        entries = entries_of(s)
        for owner in range(len(entries)):
            if owner != seat:
                blank(entries, owner, default)

    return with_new_field


def _imagining(imagine: Hook, also: Hook) -> Hook:
    def with_new_field(s: Any, rules: Any, seat: int, dice: Dice) -> None:
        imagine(s, rules, seat, dice)
        also(s, rules, seat, dice)

    return with_new_field


def _guessing(name: str, values: tuple[int, ...]) -> Hook:
    entries_of = reader(name)

    def guess(s: Any, rules: Any, seat: int, dice: Dice) -> None:
        entries = entries_of(s)
        for owner in range(len(entries)):
            if owner != seat:
                entries[owner] = values[dice.below(len(values))]

    return guess


def reader(name: str) -> Hook:
    """`lambda s: s.<name>`, since compiled code cannot look an attribute up by a string."""

    def read(s: Any) -> Any:
        return s.field

    read.__code__ = read.__code__.replace(co_names=(name,))
    return read


def _blank_number(entries: Any, owner: int, default: Any) -> None:
    entries[owner] = default


def _blank_list(entries: Any, owner: int, default: Any) -> None:
    fill(entries[owner], default)
