"""Tracks: race courses, score tracks and the order of turns. Spaces are numbered from 0."""

from workbench.engine.state.base import State

TIED = -1


def advance(space: int, steps: int, last: int) -> int:
    """Forwards or backwards, stopping at either end."""
    return max(0, min(space + steps, last))


def around(space: int, steps: int, spaces: int) -> int:
    """On a loop. `around(s.player, 1, seats)` is the next seat."""
    return (space + steps) % spaces


def bounce(space: int, steps: int, last: int) -> int:
    """Steps left over at either end go back the other way."""
    return last - abs(last - (space + steps) % (2 * last))


def leader(scores: list[int], seats: int) -> int:
    """The seat that is furthest ahead, or `TIED`."""
    best, shared = 0, False
    for seat in range(1, seats):
        if scores[seat] > scores[best]:
            best, shared = seat, False
        elif scores[seat] == scores[best]:
            shared = True
    return TIED if shared else best


def leader_wins(s: State, scores: list[int], seats: int) -> None:
    """End the game with the default endings: a win for the highest score, or a draw on a tie."""
    best = leader(scores, seats)
    if best == TIED:
        s.end()
    else:
        s.win(best)
