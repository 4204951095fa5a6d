"""`wb.import_games` and `wb.export_games`: games that people played, as logs."""

from __future__ import annotations

import json
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.bots.arena import Arena
from workbench.engine import registry
from workbench.engine.errors import BadInput, whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike, saving
from workbench.games.resistance.game import GAME
from workbench.games.resistance.tools.log_format import read_log, write_log
from workbench.games.resistance.tools.referee import SPECIAL_ROLES, Played, Referee
from workbench.study.logs.log_files import Entry, entries
from workbench.study.results.results import Results
from workbench.study.text import count_of

if TYPE_CHECKING:
    import pandas as pd

REJECTIONS_SHOWN = 10
MOST_REPEATS = 10_000
_EXPORTED = {"exportedBy": "Workbench"}
_LOGGED_RULES = {"players", "names", *(role.name.lower() for role in SPECIAL_ROLES)}
_BOT_SETTINGS = {"deduce_from_votes", "assumed_sabotage", "spy_cover", "merlin_cover", "habits"}


class Rejection(NamedTuple):
    game: str
    """Its file, and its line there."""
    reason: str


@dataclass(frozen=True, repr=False)
class Imported:
    """The games in some logs. The accepted ones are numbered from 0."""

    _played: Sequence[Played]
    rejected: tuple[Rejection, ...]
    endings: dict[str, int]
    """How many of the accepted games ended each way, by the rules."""
    _unreadable: int = 0

    @property
    def accepted(self) -> int:
        return sum(self.endings.values())

    @property
    def games(self) -> int:
        return self.accepted + len(self.rejected)

    @property
    def table(self) -> pd.DataFrame:
        """One row an accepted game: source, players, roles, ending and each metric."""
        from workbench.games.resistance.tools.beside import people_table

        return people_table(self._played)

    def replay(self, index: int) -> Match:
        """An accepted game, with its players' names. A notebook shows it on the board."""
        if not 0 <= operator.index(index) < self.accepted:
            raise BadInput(f"There is no game {index}: {self.accepted:,} were accepted, from 0.")
        return self._played[index].match()

    def halves(self) -> tuple[Imported, Imported]:
        """The accepted games with even numbers, and those with odd: one to fit, one to test."""
        even, odd = self._played[::2], self._played[1::2]
        return Imported(even, (), _endings(even)), Imported(odd, (), _endings(odd))

    def fit_habits(self) -> dict[str, list[float]]:
        """A value for the rule `habits`, with which the humanlike bot plays as these people did."""
        from workbench.games.resistance.tools.fitting import fit_habits

        return fit_habits(self._some())

    def beside(
        self, bots: str = "humanlike", repeats: int = 10, seed: int = 0, **rules: Any
    ) -> pd.DataFrame:
        """People's figures beside a bot's, which plays each game's table `repeats` times.

        `gap` is the bots' figure less the people's, in points for a share. Further keywords
        change the bots' rules, such as `habits=`.
        """
        from workbench.games.resistance.tools.beside import bots_table, side_by_side

        repeats = whole_number("repeats", repeats, 1, MOST_REPEATS)
        if fixed := sorted(rules.keys() & _LOGGED_RULES):
            raise BadInput(f"The bots sit at the people's tables, so {fixed[0]} cannot be set.")
        return side_by_side(self.table, bots_table(self._some(), bots, repeats, seed, **rules))

    def _some(self) -> Sequence[Played]:
        if not self._played:
            raise BadInput("No game was accepted, so there is nothing to measure.")
        return self._played

    def to_dict(self) -> dict[str, Any]:
        """What `workbench import --json` prints."""
        return {
            "games": self.games,
            "accepted": self.accepted,
            "rejected": [rejection._asdict() for rejection in self.rejected],
            "endings": dict(self.endings),
        }

    def _summary(self, rejections: int) -> str:
        counts = f"{self.accepted:,} accepted, {len(self.rejected):,} rejected"
        endings = ", ".join(f"{name} {count:,}" for name, count in self.endings.items())
        lines = [f"{count_of(self.games, 'game')}: {counts}.", f"Endings: {endings}."]
        lines += [f"Rejected {game}. {reason}" for game, reason in self.rejected[:rejections]]
        if len(self.rejected) > rejections:
            lines.append(f"`.rejected` has {len(self.rejected) - rejections:,} more.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self._summary(REJECTIONS_SHOWN)


def _endings(games: Iterable[Played]) -> dict[str, int]:
    return dict.fromkeys(GAME.endings, 0) | Counter(game.ending for game in games)


def import_games(game: str, path: PathLike) -> Imported:
    """Replay logs through a game's rules. A bad game is listed, and the rest still load.

    Args:
        game: "resistance", the one game that has a log format.
        path: One game's JSON, a JSON Lines file, or a folder of either.
    """
    return read_games(game, path, keep=True)


def read_games(
    game: str, path: PathLike, *, keep: bool, leaving_out: Path | None = None
) -> Imported:
    """Without `keep` the games are only counted, so memory does not grow with them."""
    if (found := registry.game(game)).base_name != GAME.base_name:
        raise BadInput(f"Only games of resistance can be imported, not of {found.base_name}.")
    if not str(path).strip():
        raise BadInput("Give the path of a log, or of a folder of logs.")
    kept: list[Played] = []
    rejected: list[Rejection] = []
    unreadable = 0

    def accepted(found: Iterable[Entry]) -> Iterator[Played]:
        nonlocal unreadable
        for place, document, fault in found:
            referee = None
            try:
                if fault:
                    raise BadInput(fault)
                referee = Referee(read_log(document))
                played = referee.replay(place)
            except BadInput as error:
                rejected.append(Rejection(place, str(error)))
                unreadable += referee is None
                continue
            kept.extend([played] * keep)
            yield played

    endings = _endings(accepted(entries(Path(path).expanduser(), leaving_out)))
    if not rejected and not any(endings.values()):
        raise BadInput(f"There are no games in {path}.")
    return Imported(kept, tuple(rejected), endings, unreadable)


def export_games(
    games: Results | Iterable[Match], path: PathLike, *, overwrite: bool = False
) -> Path:
    """Write simulated games of The Resistance, or finished matches, as JSON Lines logs."""
    with (
        saving(path, _only_exported_games, overwrite) as draft,
        draft.open("w", encoding="utf-8") as file,
    ):
        for game, state in _last_states(games):
            if game.base_name != GAME.base_name or not state.over:
                raise BadInput("Only finished games of resistance can be exported.")
            if odd := sorted({*game.changes, *game.code_changes} - _LOGGED_RULES - _BOT_SETTINGS):
                raise BadInput(f"A log cannot hold a change to {odd[0]}. Use match.save instead.")
            file.write(json.dumps(_EXPORTED | write_log(state, game.rules)) + "\n")
    return Path(path).expanduser()


def _only_exported_games(path: Path) -> str | None:
    opening = json.dumps(_EXPORTED).removesuffix("}").encode()
    with path.open("rb") as file:
        is_ours = all(line.startswith(opening) for line in file if line.strip())
    return None if is_ours else "holds something other than games that Workbench exported"


def _last_states(games: Results | Iterable[Match]) -> Iterator[tuple[Game, Any]]:
    if not isinstance(games, Results):
        matches = [games] if isinstance(games, Match) else games
        yield from ((match.game, match._state) for match in matches)
    elif games.game is None or games.is_loaded or games.start is not None:
        yield from _last_states(map(games.replay, range(games.games)))
    else:  # a Match for each game would take far longer
        game = games.game
        arena = Arena(game, games.bots, games.seed)
        for index in range(games.games):
            arena.outcomes(index, 1)
            yield game, arena.last_state()
