"""What a game's `scene` is told, beside the concealed state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.engine.errors import unknown
from workbench.engine.state.moves import Move


@dataclass(frozen=True)
class Viewpoint:
    """Who is looking at a scene, and what they may do."""

    seat: int | None
    """Who is looking; None for a spectator."""
    moves: Mapping[Move, str]
    """The moves that this seat may make now, with their names."""
    last: Move | None
    """The last move that this seat saw."""
    overlays: frozenset[str]
    names: tuple[str, ...]
    """A name for each seat."""
    revealed: bool
    """Whether the state holds every secret, as it does once the game is over."""
    recent: tuple[tuple[int, Move], ...] = ()
    """The last few dozen moves that this seat saw, each with its mover, oldest first."""
    kinds: tuple[str, ...] = ()
    narrow: bool = False
    """Whether the screen is a phone's, on which a drawing is about 380 pixels wide."""

    def clicks(self, kind: str, parts: int = 1) -> dict[Any, str]:
        """The names of this kind's legal moves, by their part; or by a tuple of so many parts."""
        if kind not in self.kinds:
            raise unknown("kind of move", kind, self.kinds)
        return {
            move.a if parts == 1 else move[1 : 1 + parts]: name
            for move, name in self.moves.items()
            if self.kinds[move.kind] == kind
        }
