"""A folder that keeps a study's games as it runs: one results file for each run."""

from __future__ import annotations

import os
import re
import time
import warnings
from contextlib import suppress
from pathlib import Path

from workbench.engine.errors import BadInput, FileTaken
from workbench.engine.game import Game
from workbench.engine.storage.files import FileBusy
from workbench.study.results.results import Results

SAVE_SECONDS = 2.0
PLAY_PER_SAVE = 20
"""A large file is saved less often, so that saving takes at most a twentieth of the time."""


class Checkpoint:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        from workbench.study.results.results_file import check_destination

        if not isinstance(folder, str | os.PathLike):
            raise BadInput(f"checkpoint must be the path of a folder, not {folder!r}.")
        self.folder = Path(folder).expanduser()
        if self.folder.exists() and not self.folder.is_dir():
            raise BadInput(f"{self.folder} is a file. A checkpoint is a folder.")
        check_destination(self.folder / "games.parquet")
        self._saved: dict[str, int] = {}
        self._due = time.monotonic() + SAVE_SECONDS

    def path(self, game: Game, key: str) -> Path:
        name = re.sub(r"[^\w-]", "_", game.base_name)[:40]
        return self.folder / f"{name}-{key}.parquet"

    def load(self, game: Game, key: str) -> Results | None:
        path = self.path(game, key)
        if not path.exists():
            return None
        try:
            results = Results.load(path, game)
        except BadInput as error:
            raise BadInput(f"{error} Delete that file to play its games again.") from None
        self._saved[key] = results.games
        return results

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, game: Game, key: str, results: Results) -> None:
        from workbench.study.results.results_file import earlier_results, games_in

        def has_as_many(path: Path) -> str | None:
            if reason := earlier_results()(path):
                return reason
            return "holds as many games" if games_in(path) >= results.games else None

        if results.games > self._saved.get(key, 0):
            began = time.monotonic()
            try:
                with suppress(FileTaken):  # another run on this folder has got further
                    results._save(self.path(game, key), guard=has_as_many)
                self._saved[key] = results.games
            except FileBusy as error:  # the games are worth more than one save of them
                warnings.warn(f"{error} The study goes on, and that file lags.", stacklevel=1)
            now = time.monotonic()
            self._due = now + max(SAVE_SECONDS, PLAY_PER_SAVE * (now - began))
