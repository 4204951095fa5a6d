"""Words for the move log. Only a match listens; compiled code skips the calls altogether."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import NamedTuple, ParamSpec

P = ParamSpec("P")


class Told(NamedTuple):
    """One line that a rule logged, and who hears it."""

    text: str
    audience: frozenset[int] | None
    """None is everyone."""
    reveals: bool = False

    def is_heard_by(self, seat: int | None) -> bool:
        return self.audience is None or seat in self.audience


_heard: ContextVar[list[Told] | None] = ContextVar("heard", default=None)


def log(
    text: str, *values: object, to: int | Iterable[int] | None = None, reveal: bool = False
) -> None:
    """Add `text.format(*values)` to the move log, for everyone or only `to` some seats.

    `reveal` tells `wb.check` that this move shows them something hidden on purpose.
    """
    if (heard := _heard.get()) is not None:
        audience = None if to is None else frozenset(to if isinstance(to, Iterable) else [to])
        heard.append(Told(text.format(*values) if values else text, audience, reveal))


def narration(function: Callable[P, None]) -> Callable[P, None]:
    """Mark a function that only calls `log`. It may hold any Python, and must change nothing."""

    @functools.wraps(function)
    def when_heard(*args: P.args, **kwargs: P.kwargs) -> None:
        if is_heard():
            function(*args, **kwargs)

    when_heard.only_narrates = True  # type: ignore[attr-defined]
    return when_heard


def is_heard() -> bool:
    return _heard.get() is not None


def only_narrates(value: object) -> bool:
    return (
        value is log
        or value is print
        or (type(value) is FunctionType and hasattr(value, "only_narrates"))
    )


@contextmanager
def listening() -> Iterator[list[Told]]:
    heard: list[Told] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)
