"""Simultaneous choices: secret moves made in seat order, kept in a `wb.pile` until all are in."""

from workbench.engine.state.base import State
from workbench.engine.state.dice import Dice

HIDDEN = -1
"""What another seat's choice is in a view. Choices themselves are numbers from 0."""


def make(s: State, picks: list[int], choice: int, seats: int) -> bool:
    """Note the player's choice and pass the turn. True when it was the last: then settle them.

    Begin a round with seat 0 to move and no picks.
    """
    picks.append(choice)
    s.player = len(picks) % seats
    return len(picks) == seats


def hide(picks: list[int], seat: int) -> None:
    """For `conceal`: the seat sees who has chosen, but only its own choice."""
    for other in range(len(picks)):
        if other != seat:
            picks[other] = HIDDEN


def guess(picks: list[int], options: int, dice: Dice) -> None:
    """For `imagine`: each hidden choice is any of 0 to `options` - 1."""
    for seat in range(len(picks)):
        if picks[seat] == HIDDEN:
            picks[seat] = dice.below(options)


def guess_from(picks: list[int], hands: list[list[int]], dice: Dice) -> None:
    """For `imagine`: each hidden choice is one of that seat's cards, which it still holds."""
    for seat in range(len(picks)):
        if picks[seat] == HIDDEN:
            picks[seat] = dice.choice(hands[seat])
