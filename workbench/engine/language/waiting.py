"""What a script keeps in the state while it waits, and the steps that all its questions share."""

from typing import Any

from workbench.engine.errors import Misplay
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import Int8, Int16, Int64, pile
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.records import Record

NO_ANSWER = -1
NO_OPTIONS = "There is nothing to choose from here. Ask only when there is, or offer a pass."
NOT_A_SEAT = "wb.ask_all was given a seat that the game does not have."


class Waiting(Record):
    """A game's own subclass has a record for each function, of its place and its variables."""

    turn: Int8
    """`s.player` as the rules know it, while another seat may be the one that is asked."""
    asked: Int16
    """A bit for each seat that `ask_all` asked."""
    waiting: Int16
    answers: list[Int16] = pile(MAX_SEATS)


def add_once(moves: Moves, seen: Int64, kind: int, a: int, b: int = 0, c: int = 0) -> int:
    """Offer a move unless it is there already. `seen` has a bit that spares most searches."""
    bit = 1 << min(62, a + 7 * b + 19 * c & 63)
    if not seen & bit or Move(kind, a, b, c) not in moves:
        moves.add(kind, a, b, c)
    return seen | bit


def ask_everyone(s: Any, count: int, seats: Any) -> bool:
    """This and `take_answer` say whether there is still someone to wait for."""
    script = s._script
    for _ in range(count):
        script.answers.append(NO_ANSWER)
    for seat in seats:
        if not 0 <= seat < count:
            raise Misplay(NOT_A_SEAT)
        script.asked |= 1 << seat
    script.waiting, script.turn = script.asked, s.player
    return _ask_the_next(s)


def take_answer(s: Any, answer: int) -> bool:
    s._script.answers[s.player] = answer
    s._script.waiting &= ~(1 << s.player)
    return _ask_the_next(s)


def _ask_the_next(s: Any) -> bool:
    script = s._script
    for seat in range(len(script.answers)):
        if script.waiting >> seat & 1:
            s.player = seat
            return True
    s.player, script.turn, script.asked = script.turn, 0, 0
    return False


def has_answered(s: Any, seat: int) -> bool:
    return (s._script.asked & ~s._script.waiting) >> seat & 1 == 1  # type: ignore[no-any-return]


def seats_waited_for(s: Any) -> tuple[int, ...]:
    """The seats that may move now: several, while everyone chooses at once."""
    waiting = s._script.waiting if hasattr(s, "_script") else 0
    return tuple(seat for seat in range(MAX_SEATS) if waiting >> seat & 1) or (int(s.player),)
