"""`wb.import_games` and `wb.export_games`: games that people played, as logs."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike, saving
from workbench.study.logs.log_files import Entry, entries
from workbench.study.logs.log_format import (
    Accepted,
    Imported,
    LogFormat,
    Rejection,
    Unreadable,
    count_endings,
)
from workbench.study.results.results import Results

_EXPORTED = {"exportedBy": "Workbench"}


def _format_of(game: Game) -> LogFormat:
    kind: type[LogFormat] | None = game.tool("log_format")
    if kind is None:
        raise BadInput(f"{game.title} has no log format, so it cannot be imported or exported.")
    return kind(game)


def import_games(game: Game | str, path: PathLike) -> Imported:
    """Replay logs through a game's rules. A bad game is listed, and the rest still load.

    Args:
        game: A game that has a log format, or its name.
        path: One game's JSON, a JSON Lines file, or a folder of either.
    """
    return read_games(game, path, keep=True)


def read_games(
    game: Game | str, path: PathLike, *, keep: bool, leaving_out: Path | None = None
) -> Imported:
    """Without `keep` the games are only counted, so memory does not grow with them."""
    log_format = _format_of(game := registry.game(game))
    if not str(path).strip():
        raise BadInput("Give the path of a log, or of a folder of logs.")
    kept: list[tuple[str, Accepted]] = []
    rejected: list[Rejection] = []
    unreadable = 0

    def accepted(found: Iterable[Entry]) -> Iterator[Accepted]:
        nonlocal unreadable
        for entry in found:
            try:
                played = _read(log_format, entry)
            except BadInput as error:
                rejected.append(Rejection(entry.place, str(error)))
                unreadable += isinstance(error, Unreadable)
                continue
            kept.extend([(entry.place, played)] * keep)
            yield played

    endings = count_endings(game, accepted(entries(Path(path).expanduser(), leaving_out)))
    if not rejected and not any(endings.values()):
        raise BadInput(f"There are no games in {path}.")
    return log_format.imported(game, kept, tuple(rejected), endings, unreadable)


def _read(log_format: LogFormat, entry: Entry) -> Accepted:
    if entry.fault:
        raise Unreadable(entry.fault)
    try:
        played = log_format.read(entry.document)
    except BadInput:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:  # an unexpected shape
        raise Unreadable(f"It does not fit the format. {type(error).__name__}: {error}") from None
    if played.ending is None:
        raise BadInput("The log stops before the game is over.")
    return played


def export_games(
    games: Results | Iterable[Match], path: PathLike, *, overwrite: bool = False
) -> Path:
    """Write simulated games, or finished matches, as JSON Lines in their game's log format."""
    with (
        saving(path, _only_exported_games, overwrite) as draft,
        draft.open("w", encoding="utf-8") as file,
    ):
        file.writelines(json.dumps(_EXPORTED | each) + "\n" for each in _documents(games))
    return Path(path).expanduser()


def _only_exported_games(path: Path) -> str | None:
    opening = json.dumps(_EXPORTED).removesuffix("}").encode()
    with path.open("rb") as file:
        is_ours = all(line.startswith(opening) for line in file if line.strip())
    return None if is_ours else "holds something other than games that Workbench exported"


def _documents(games: Results | Iterable[Match]) -> Iterator[dict[str, Any]]:
    if not isinstance(games, Results):
        for match in [games] if isinstance(games, Match) else games:
            if not match.over:
                raise BadInput("Only finished games can be exported.")
            yield _format_of(match.game).write(match)
    elif games.game is None or games.is_loaded or games.start is not None:
        yield from _documents(map(games.replay, range(games.games)))
    else:
        yield from _format_of(games.game).write_results(games)
