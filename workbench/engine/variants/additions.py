"""What a variant can add to a game, beside a new rule: a state field, or a kind of move."""

from dataclasses import dataclass
from typing import Any

from workbench.engine.definition import ARGUMENTS, Hook, check_arguments
from workbench.engine.errors import BadInput


@dataclass(frozen=True)
class StateField:
    default: bool | int | float
    sizes: tuple[int, ...]
    secret: bool
    imagine: Hook | None


@dataclass(frozen=True)
class NewMove:
    offer: Hook
    apply: Hook
    secret: bool
    name: Hook | None


def state_field(
    default: bool | int | float = 0,
    *sizes: int,
    secret: bool = False,
    imagine: Hook | None = None,
) -> Any:
    """Add a number or switch to the state; with `sizes`, a list of them.

    A secret field has one entry for each seat, which only that seat can see. Bots take the others'
    entries to be the default, unless `imagine(s, rules, seat, dice)` fills them in.
    """
    if not isinstance(default, int | float):
        raise BadInput(f"A state field starts as a number, True or False, not {default!r}.")
    if secret and not sizes:
        raise BadInput("A secret field has an entry for each seat: give its size, such as 2.")
    if imagine is not None:
        check_arguments(imagine, "A state field's imagine", ARGUMENTS["imagine"])
    return StateField(default, sizes, secret, imagine)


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
