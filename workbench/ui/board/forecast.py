"""Who wins from here? Bots play a position onward while the board stays free."""

import threading
from collections.abc import Callable

from workbench.bots.learning.training import as_shipped
from workbench.engine.drawing.svg import table_html
from workbench.engine.match import Match
from workbench.study.results.figures import main_keys
from workbench.study.running.job import Job
from workbench.study.running.run import Run
from workbench.ui.kit.background import REFRESH_SECONDS
from workbench.ui.kit.markup import box, error_text, words

GAMES = 200


class Forecast:
    """Win rates from a position, as `html`. Each game guesses anew what `seen_by` cannot know."""

    def __init__(self, match: Match, seen_by: int | None, on_change: Callable[[], None]) -> None:
        bots = as_shipped(match.game, match.game.default_bot)
        self._run = Run(Job(match.game, bots, GAMES, 0, match, seen_by)).start()
        self._knowledge = ""
        if match.game.has_secrets:
            self._knowledge = (
                ", from the true position"
                if seen_by is None
                else f", from what {match.game.seat_names[seen_by]} knows"
            )
        self.html = self._describe()
        threading.Thread(target=self._follow, args=[on_change], daemon=True).start()

    def cancel(self) -> None:
        self._run.cancel()

    def _follow(self, on_change: Callable[[], None]) -> None:
        done = False
        while not done:
            done = self._run.wait(REFRESH_SECONDS)
            self.html = self._describe()
            on_change()

    def _describe(self) -> str:
        run = self._run
        results = run.results()
        if run.error is not None:
            body = words("wb-error", error_text(run.error))
        elif not results.games:
            body = words("wb-muted", "Compiling the rules…" if run.compiling else "Playing…")
        else:
            rates = [results.estimates[key] for key in main_keys([results]) if key != "length"]
            body = table_html([], [[rate.name, repr(rate)] for rate in rates])
            games = f"{results.games} of {GAMES} {run.game.default_bot} games"
            body += words("wb-muted", games + self._knowledge)
        return box("wb-forecast", words("wb-heading", "Who wins from here?"), body)
