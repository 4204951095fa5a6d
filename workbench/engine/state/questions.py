"""The words that a script is written in. `engine.language` gives them their meaning."""

import inspect
from collections.abc import Callable, Generator, Iterable, Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, TypeVar, overload

from workbench.engine.errors import BadInput, Misplay
from workbench.engine.state.card_types import CardNumber
from workbench.engine.state.layout import Int

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Seat = Annotated[int, Int(8), "seat"]
"""A seat's number, as the type of a field or of a move's part."""
Secret = Annotated[T, "secret"]
"""`Secret[Card]` is a part of a move, or an answer, that the other seats are not told."""
Script = Generator[Any, Any, Any]
"""What a function that asks is annotated to return."""


class Words(tuple[str, ...]):
    """The words that a part of a move may be. Compiled code knows them by their positions."""

    __slots__ = ()


class Part(NamedTuple):
    """The type of one part of a move, or of one variable of a script."""

    of: Any = int
    """`int`, `bool`, `float`, an `IntEnum`, `Words`, or "seat"."""
    is_secret: bool = False
    is_list: bool = False

    @property
    def is_enum(self) -> bool:
        return inspect.isclass(self.of) and issubclass(self.of, IntEnum)

    @property
    def annotation(self) -> str:
        text = "wb.Seat" if self.of == "seat" else getattr(self.of, "__name__", "")
        text = "wb.Card" if self.of is CardNumber else text or f"Literal{list(self.of)}"
        text = f"list[{text}]" if self.is_list else text
        return f"wb.Secret[{text}]" if self.is_secret else text

    def word(self, value: int, seats: Sequence[str] = (), cards: Sequence[str] = ()) -> str:
        if self.of is CardNumber and value < len(cards):
            return cards[value] if value >= 0 else "nothing"
        if isinstance(self.of, Words):
            return self.of[value]
        if self.of == "seat" and 0 <= value < len(seats):
            return seats[value]
        if self.is_enum and value in list(self.of):
            member = self.of(value)
            has_words = self.of.__str__ is not IntEnum.__str__
            return str(member) if has_words else member.name.lower().replace("_", " ")
        if self.of is bool:
            return "yes" if value else "no"
        return f"seat {value}" if self.of == "seat" else str(value)


@overload
def move(wording: F, /) -> F: ...
@overload
def move(wording: str = "", /, *, secret: bool = False, beside: str = "") -> Callable[[F], F]: ...
def move(wording: Any = "", /, *, secret: bool = False, beside: str = "") -> Any:
    """Mark a function as a kind of move. `@wb.move("ask {player} for {rank}")` also words it.

    Args:
        wording: The move's name, with a `{hole}` for each part.
        secret: Whether the other seats are kept from knowing which move was made.
        beside: For a variant's added move, the kind of move that it is offered with.
    """
    options = {name: value for name, value in (("secret", secret), ("beside", beside)) if value}

    def marked(function: F) -> F:
        if not inspect.isfunction(function):
            raise BadInput(f"@wb.move marks a function written with `def`, not {function!r}.")
        vars(function)["_wording"] = wording if isinstance(wording, str) else ""
        vars(function).update({"_options": options} if options else {})
        return function

    return marked if isinstance(wording, str) else marked(wording)


def options_of(move: Callable[..., Any]) -> dict[str, Any]:
    return dict(vars(move).get("_options", {}))


def is_move(value: object) -> bool:
    return inspect.isfunction(value) and "_wording" in vars(value)


def require(condition: object) -> None:
    """At the top of a move: it is offered only where this holds."""


def ask(seat: int, options: Iterable[Any], name: str = "") -> Any:
    """`card = yield wb.ask(seat, hand)` waits for that seat to choose one of the options."""
    raise Misplay("wb.ask needs `yield` before it, in `play`, a move or a helper of theirs.")


def ask_all(
    options: Iterable[Any] | Callable[[int], Iterable[Any]],
    name: str = "",
    seats: Iterable[int] | None = None,
) -> Any:
    """`bids = yield wb.ask_all(s.hands)` waits for every seat to choose, unseen by the others."""
    raise Misplay("wb.ask_all needs `yield` before it, in `play`, a move or a helper of theirs.")


def turn(seat: int, *moves: Callable[..., Any], until: Any = None) -> Any:
    """`yield wb.turn(seat)` waits for that seat to make one of these moves, or of the game's.

    With `until`, a move or a tuple of moves, it goes on until one of those is made.
    """
    raise Misplay("wb.turn needs `yield` before it, in `play`, a move or a helper of theirs.")


def together(seats: Iterable[int], *moves: Callable[..., Any], until: Any = None) -> Any:
    """`yield wb.together(seats, approve, reject)` waits for each to make one of these, unseen.

    `until` is as for `turn`; or it is `lambda seat: ...`, which says when a seat has finished.
    """
    raise Misplay("wb.together needs `yield` before it, in `play`, a move or a helper of theirs.")


def word_for(value: object) -> Any:
    """The word of the language that a value is, or is a copy of; otherwise None."""
    code = value.__code__ if inspect.isfunction(value) else None
    words = require, ask, ask_all, turn, together
    return next((word for word in words if word.__code__ is code), None)
