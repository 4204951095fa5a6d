"""What some games leave behind for a role-playing table, for the board to offer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.engine.match import Match


class Report(NamedTuple):
    label: str
    file: str
    suffixes: tuple[str, ...]
    at_any_point: bool
    make: Callable[[Match, int | None], Any]
    """From what a seat knows. Each imports its own game, which other boards need not wait for."""


def _site(match: Match, seat: int | None) -> Any:
    from workbench.games.goblins.tools.site import site

    return site(match, seat)


def _after_action(match: Match, _seat: int | None) -> Any:
    from workbench.games.herotable.tools.after_action import after_action

    return after_action(match)


REPORTS = {
    "goblins": [Report("Save adventure site", "lair.html", (".html", ".md", ".json"), True, _site)],
    "herotable": [
        Report("Save after-action report", "battle.md", (".md", ".json"), False, _after_action),
        Report("Save survivors", "survivors.json", (".json",), False, _after_action),
    ],
}
