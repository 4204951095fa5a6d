"""The lab's Table tab: the rules on the controls, for people with their own devices."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import workbench
from workbench.engine.game import Game
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, join, words
from workbench.ui.kit.surface import Reply, Surface

OPEN = "Let other devices on this network join"


class Hosting:
    def __init__(self, game: Callable[[], Game], playtests_of: Callable[[Game], Path]) -> None:
        self._game, self._playtests_of = game, playtests_of
        self._is_open, self._table = False, ""
        self.widget = Surface(self._receive)
        self._draw()

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        if action == "open":
            self._is_open = bool(value)
        if action == "host" or self._table:
            game, address = self._game(), "0.0.0.0" if self._is_open else "127.0.0.1"
            table = workbench.host(game, host=address, playtests=self._playtests_of(game))
            self._table = table._html("tick the box above")
        self._draw()
        return None

    def _draw(self) -> None:
        about = (
            "People play these rules on their own phones. Their games are kept with the version."
        )
        row = button("Host a table", "host"), markup.checkbox(OPEN, "open", self._is_open)
        self.widget.html = join(words("wb-muted", about), box("wb-row", row), self._table)
