"""What a script keeps in the state while it waits, and the steps that all its questions share."""

from typing import Any

from workbench.engine.errors import Misplay
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import Int8, Int16, Int64, pile
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.records import Record

NO_ANSWER = -1
NO_OPTIONS = "There is nothing to choose from here. Ask only when there is, or offer a pass."
NOT_A_SEAT = "The seats that choose at once include one that the game does not have."


class Waiting(Record):
    """A game's own subclass has a record for each function, of its place and its variables."""

    turn: Int8
    """`s.player` as the rules know it, while another seat may be the one that is asked."""
    asked: Int16
    """A bit for each seat that `ask_all` asked."""
    waiting: list[Int8] = pile(MAX_SEATS)
    """Those who have yet to choose at once, in the order in which bots are asked."""
    answers: list[Int16] = pile(MAX_SEATS)


def add_once(moves: Moves, seen: Int64, kind: int, a: int, b: int = 0, c: int = 0) -> int:
    """Offer a move unless it is there already. `seen` has a bit that spares most searches."""
    bit = 1 << min(62, a + 7 * b + 19 * c & 63)
    if not seen & bit or Move(kind, a, b, c) not in moves:
        moves.add(kind, a, b, c)
    return seen | bit


def wait_for(s: Any, count: int, seat: int) -> None:
    if not 0 <= seat < count:
        raise Misplay(NOT_A_SEAT)
    if seat not in s._script.waiting:
        s._script.waiting.append(seat)


def ask_the_next(s: Any) -> bool:
    """Whether there is still someone to wait for."""
    script = s._script
    if script.waiting:
        s.player = script.waiting[0]
        return True
    s.player, script.turn, script.asked = script.turn, 0, 0
    return False


def ask_everyone(s: Any, count: int, seats: Any) -> bool:
    script = s._script
    for _ in range(count):
        script.answers.append(NO_ANSWER)
    for seat in seats:
        wait_for(s, count, seat)
        script.asked |= 1 << seat
    script.turn = s.player
    return ask_the_next(s)


def take_answer(s: Any, answer: int) -> bool:
    s._script.answers[s.player] = answer
    s._script.waiting.remove(s.player)
    return ask_the_next(s)


def is_waiting(s: Any, seat: int) -> bool:
    """Whether several seats are choosing at once, and this one has yet to finish."""
    return seat in s._script.waiting


def has_answered(s: Any, seat: int) -> bool:
    return s._script.asked >> seat & 1 == 1 and not is_waiting(s, seat)


def seats_waited_for(s: Any) -> tuple[int, ...]:
    """The seats that may move now: several, while everyone chooses at once."""
    waiting = s._script.waiting if hasattr(s, "_script") else ()
    return tuple(sorted(waiting)) or (int(s.player),)
