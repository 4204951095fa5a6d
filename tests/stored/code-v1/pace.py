"""The module beside `race.py`."""

from enum import IntEnum


class Lane(IntEnum):
    INNER = 0
    OUTER = 1


BONUS = {Lane.INNER: 0, Lane.OUTER: 1}


def stride(face, seat):
    return face + BONUS[seat]
