"""What a game tells its learned bots about a move."""

from workbench.engine.errors import Misplay
from workbench.engine.state.layout import Int64, array
from workbench.engine.state.records import Record

MOST_FEATURES = 8
TOO_MANY = f"`features` may add at most {MOST_FEATURES} features to a move."
_SPREAD = 4093


class Features(Record):
    """The list that a game's `features` fills, for one move."""

    _count: int
    _codes: list[Int64] = array(MOST_FEATURES)

    def add(self, a: int, b: int = 0, c: int = 0, d: int = 0) -> None:
        """Note up to four small whole numbers. The bot learns what each combination is worth."""
        if self._count == MOST_FEATURES:
            raise Misplay(TOO_MANY)
        code = ((int(a) * _SPREAD + int(b)) * _SPREAD + int(c)) * _SPREAD + int(d)
        self._codes[self._count] = code
        self._count += 1
