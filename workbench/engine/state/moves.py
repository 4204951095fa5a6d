"""A move as the rules see it: a kind and up to three small numbers."""

from typing import NamedTuple

OFFERED = -1
"""The kind of a variant's added move until the engine gives it its number."""


class Move(NamedTuple):
    """What `a`, `b` and `c` mean is up to the kind. Each is from -32,768 to 32,767."""

    kind: int
    a: int = 0
    b: int = 0
    c: int = 0


class Moves(list[Move]):
    """The list that `legal_moves` fills."""

    def add(self, kind: int, a: int = 0, b: int = 0, c: int = 0) -> None:
        """Offer a move of this kind, with up to three numbers."""
        self.append(Move(kind, a, b, c))

    def offer(self, a: int = 0, b: int = 0, c: int = 0) -> None:
        """Add a move of the kind that a variant's `new_move` is offering."""
        self.append(Move(OFFERED, a, b, c))
