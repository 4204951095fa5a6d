"""One device's page, and the pages that are redrawn together."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from workbench.table.apart import TooSlow, apart
from workbench.ui.kit.markup import error_text, words

Parts = dict[str, str]
Reply = dict[str, str] | None
"""A `remark`, a link to `go` to, or a `download` and its `content`."""

FAULT = "The game's code has failed. The host's page says why."


class Screen(ABC):
    """A page is named parts of HTML, and a part is sent only when it differs from the last time.

    So the messages that a device gets, and their number, follow from what `draw` shows it.
    """

    has_charts = may_read_errors = False
    most_bytes = 64_000

    def __init__(self, audience: "Audience") -> None:
        self.audience = audience
        self.width = 1200
        self.send: Callable[[Parts], None] = lambda _: None

    @abstractmethod
    def draw(self) -> Parts:
        """Called on a thread."""

    @abstractmethod
    async def act(self, action: str, value: Any, stamp: object) -> Reply: ...

    async def opened(self) -> None:
        await self.audience.refresh()

    def fault(self, error: Exception) -> Parts:
        """Only the host reads an error, which may quote a secret."""
        self.audience.fault = error_text(error)
        return {"fault": words("wb-error", self.audience.fault if self.may_read_errors else FAULT)}


class Audience:
    """Hold `lock` to change what its screens draw."""

    def __init__(self) -> None:
        self.screens: list[Screen] = []
        self.lock = asyncio.Lock()
        self.fault = ""

    async def show(self) -> None:
        """With the lock held."""
        if screens := list(self.screens):
            try:
                drawn = await apart(lambda: _draw(screens))
            except TooSlow as error:
                drawn = [screen.fault(error) for screen in screens]
            for screen, parts in zip(screens, drawn, strict=True):
                screen.send(parts)

    async def refresh(self) -> None:
        async with self.lock:
            await self.show()


def _draw(screens: Iterable[Screen]) -> list[Parts]:
    drawn = []
    for screen in screens:
        try:
            drawn.append(screen.draw())
        except Exception as error:
            if isinstance(error.__cause__ or error, TooSlow):
                raise TooSlow from error
            drawn.append(screen.fault(error))
    return drawn
