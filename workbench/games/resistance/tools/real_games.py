"""Importing and exporting games of The Resistance, and the figures of imported ones."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

import workbench as wb
from workbench.bots.arena import Arena
from workbench.engine.errors import whole_number
from workbench.games.resistance.roles import SPECIAL_ROLES
from workbench.games.resistance.state import State
from workbench.games.resistance.tools.beside import bots_table, people_table, side_by_side
from workbench.games.resistance.tools.fitting import fit_habits
from workbench.games.resistance.tools.log_format import read_log, write_log
from workbench.games.resistance.tools.referee import Played, Referee
from workbench.study.logs.log_format import Imported, Unreadable

MOST_REPEATS, MOST_FOLDS = 10_000, 20
_LOGGED_RULES = {"players", "names", *(role.name.lower() for role in SPECIAL_ROLES)}
_BOT_SETTINGS = {"deduce_from_votes", "assumed_sabotage", "spy_cover", "merlin_cover", "habits"}


class RealGames(Imported):
    """Imported games, which can be compared with the bots' and fitted to."""

    bot = "humanlike"

    @property
    def table(self) -> pd.DataFrame:
        """One row an accepted game: source, players, roles, ending and each metric."""
        table = people_table([played for _, played in self._played])
        table.insert(0, "source", [place for place, _ in self._played])
        return table

    def fit_habits(self) -> dict[str, list[float]]:
        """A value for the rule `habits`, with which the humanlike bot plays as these people did."""
        return fit_habits(self._some())

    def beside(
        self, bots: str = "humanlike", repeats: int = 10, seed: int = 0, **rules: Any
    ) -> pd.DataFrame:
        """People's figures beside a bot's, which plays each game's table `repeats` times.

        `gap` is the bots' figure less the people's, in points for a share. Further keywords
        change the bots' rules, such as `habits=`.
        """
        repeats = whole_number("repeats", repeats, 1, MOST_REPEATS)
        if fixed := sorted(rules.keys() & _LOGGED_RULES):
            raise wb.BadInput(f"The bots sit at the people's tables, so {fixed[0]} cannot be set.")
        return side_by_side(self.table, bots_table(self._some(), bots, repeats, seed, **rules))

    def cross_validate(self, folds: int = 4, repeats: int = 40, seed: int = 0) -> pd.DataFrame:
        """As `beside`, but each game's table is played with habits fitted to the other folds."""
        games = self._some()
        folds = whole_number("folds", folds, 2, max(2, min(MOST_FOLDS, len(games))))
        repeats, parts = whole_number("repeats", repeats, 1, MOST_REPEATS), []
        if len(games) < folds:
            raise wb.BadInput("Cross-validation needs at least two games.")
        for fold in range(folds):
            fitted = fit_habits([game for n, game in enumerate(games) if n % folds != fold])
            parts.append(
                bots_table(games[fold::folds], self.bot, repeats, seed + fold + 1, habits=fitted)
            )
        return side_by_side(self.table, pd.concat(parts, ignore_index=True))

    def _some(self) -> Sequence[Played]:
        if not self._played:
            raise wb.BadInput("No game was accepted, so there is nothing to measure.")
        return [played for _, played in self._played]


class AvalonLogs(wb.LogFormat):
    """The logs of avalongame.online."""

    imported = RealGames

    def read(self, document: Any) -> Played:
        try:
            referee = Referee(read_log(document))
        except wb.BadInput as error:
            raise Unreadable(str(error)) from None
        return referee.replay()

    def write(self, match: wb.Match) -> dict[str, Any]:
        return self._written(match.state(None))

    def write_results(self, results: wb.Results) -> Iterator[dict[str, Any]]:
        """From each game's last state, since a `Match` for each would take far longer."""
        arena = Arena(self.game, results.seated(), results.seed)
        for index in range(results.games):
            arena.outcomes(index, 1)
            yield self._written(arena.last_state())

    def _written(self, s: State) -> dict[str, Any]:
        game = self.game
        if not s.over:
            raise wb.BadInput("Only finished games can be exported.")
        if odd := sorted({*game.changes, *game.code_changes} - _LOGGED_RULES - _BOT_SETTINGS):
            raise wb.BadInput(f"A log cannot hold a change to {odd[0]}. Use match.save instead.")
        return write_log(s, game.rules)
