"""A room's records and moves, in SQLite. What is saved outlives the process being killed."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import pydantic

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import write_scratch
from workbench.table.records import Record

R = TypeVar("R", bound=Record)

VERSION = 1
PRIVATE = ".workbench-room"
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, kind TEXT, content TEXT);
CREATE TABLE IF NOT EXISTS moves (
    key TEXT, number INTEGER, seat INTEGER, move TEXT, rolls TEXT, PRIMARY KEY (key, number)
);
PRAGMA user_version = {VERSION};
"""


class InUse(BadInput):
    """Another process is serving the folder."""


class Step(NamedTuple):
    seat: int
    move: str
    rolls: Sequence[int]


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / PRIVATE / "room.sqlite"
        self.problems: list[str] = []
        write_scratch(self.path.with_name(".gitignore"), "*\n")
        self.path.parent.chmod(0o700)  # it holds every key and every secret
        try:
            self._db = sqlite3.connect(self.path, timeout=0, check_same_thread=False)
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if self._db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                self.close()
                raise BadInput(f"{self.path} is from a later Workbench. Upgrade to open it.")
            self._db.executescript(_SCHEMA)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InUse(f"Another Workbench is serving {folder}. Use another folder.") from None
            raise BadInput(f"Cannot open {self.path}: {error}. Move it away to go on.") from None

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                yield self._db
        except sqlite3.Error as error:
            raise BadInput(f"The host's computer could not save that: {error}.") from None

    def all(self, kind: type[R]) -> list[R]:
        """The oldest first. Damaged ones stay in the file, and are named in `problems`."""
        found, query = [], "SELECT rowid, content FROM records WHERE kind = ? ORDER BY rowid"
        for row, content in self._db.execute(query, [kind.__name__]):
            try:
                found.append(kind.model_validate_json(content))
            except pydantic.ValidationError:
                self.problems.append(f"Record {row} of {self.path} is damaged, and is left out.")
        return found

    def save(self, record: Record, moves_kept: int | None = None) -> None:
        row = record.key, type(record).__name__, record.model_dump_json()
        with self._writing() as db:
            db.execute(
                "INSERT INTO records VALUES (?, ?, ?) "
                "ON CONFLICT (key) DO UPDATE SET content = excluded.content",
                row,
            )
            if moves_kept is not None:
                db.execute("DELETE FROM moves WHERE key = ? AND number >= ?", [row[0], moves_kept])

    def remove(self, record: Record) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM records WHERE key = ?", [record.key])
            db.execute("DELETE FROM moves WHERE key = ?", [record.key])

    def add_moves(self, record: Record, first: int, steps: Sequence[Step]) -> None:
        rows = [
            (record.key, number, seat, move, json.dumps(rolls))
            for number, (seat, move, rolls) in enumerate(steps, first)
        ]
        with self._writing() as db:
            db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", rows)

    def moves(self, record: Record) -> list[Step]:
        query = "SELECT seat, move, rolls FROM moves WHERE key = ? ORDER BY number"
        rows = self._db.execute(query, [record.key])
        return [Step(seat, move, json.loads(rolls)) for seat, move, rolls in rows]
