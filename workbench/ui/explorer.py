"""Results in a notebook: a table, charts, and a board for whichever game is clicked."""

from collections.abc import Callable, Sequence

import ipywidgets

from workbench.engine.match import Match
from workbench.study.results.results import Results
from workbench.ui.board.widget import Board, replay_board
from workbench.ui.charts.widget import Charts
from workbench.ui.kit.beacon import Beacon
from workbench.ui.kit.markup import error_text, words
from workbench.ui.kit.surface import Surface


class Replays:
    """A place for a board that shows one simulated game at a time."""

    def __init__(self, placeholder: str = "") -> None:
        self.board: Board | None = None
        self._message = Surface(html=words("wb-muted", placeholder))
        self._place, self._beacon = ipywidgets.VBox([self._message]), Beacon()
        self.widget = ipywidgets.VBox([self._place, self._beacon]).add_class("wb-replays")

    def open(self, results: Results, game: int) -> None:
        caption = f"Game {game}; bots {results.about.bots_text}; seed {results.seed}"
        self.show(lambda: results.replay(game), caption)

    def show(self, replay: Callable[[], Match], caption: str, step: int | None = None) -> None:
        self._message.html = words("wb-muted", "Replaying the game…")
        try:
            match = replay()
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            self._message.html = words("wb-error", error_text(error))
            self._place.children = [self._message]  # not the last game, as if it were this one
            self._beacon.show_previous()
            return
        if self.board is None:
            self.board = replay_board(match, caption)
        else:
            self.board._review(match, caption)
        if step is not None:
            self.board._look_back(step)
        self._place.children = [self._message, self.board.widget]
        self._message.html = ""
        self._beacon.show_previous()

    def hide(self) -> None:
        self._place.children, self._message.html = [self._message], ""


def explorer(series: Sequence[Results], above: str, below: str) -> ipywidgets.VBox:
    replays = Replays()
    charts = Charts(replays.open)
    charts.show(series)
    parts = [Surface(html=above), charts, Surface(html=below), replays.widget]
    return ipywidgets.VBox(parts).add_class("wb-screen")
