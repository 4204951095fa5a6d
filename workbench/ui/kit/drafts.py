"""Unsaved work on disk: one small JSON file for each document that has any."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import pydantic

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import read_bytes, write_scratch
from workbench.ui.kit.paths import drafts_folder


class Draft(pydantic.BaseModel):
    format: Literal["workbench-draft"] = "workbench-draft"
    version: Literal[1] = 1
    name: str
    file: str | None
    """From the working folder if it lies within it, so that the folder can move."""
    digest: str
    """Of that file, as it was when it was opened or last saved."""
    content: Any
    saved: Any


class Bookmark(pydantic.BaseModel):
    """Where a screen was left: the document that was open, and what was typed around it."""

    format: Literal["workbench-bookmark"] = "workbench-bookmark"
    version: Literal[1] = 1
    draft: str = ""
    file: str | None = None
    notes: dict[str, str] = {}


class Drafts:
    """The drafts of one kind of document, and the bookmark of one screen."""

    def __init__(self, kind: str, screen: str) -> None:
        self._folder = drafts_folder()
        self._prefix = _short_hash(kind)
        self._bookmark = self._folder / f"{_short_hash(kind + screen)}.bookmark"
        self._seen: dict[str, bytes] = {}

    def ids(self) -> list[str]:
        """The newest first."""
        return sorted(
            (path.stem for path in self._folder.glob(f"{self._prefix}-*.json")),
            key=self.changed_at,
            reverse=True,
        )

    def changed_at(self, draft_id: str) -> float:
        with suppress(OSError):
            return self._path(draft_id).stat().st_mtime
        return 0

    def peek(self, draft_id: str) -> Draft | None:
        with suppress(ValueError):
            return Draft.model_validate_json(self._bytes(draft_id))
        return None

    def take(self, draft_id: str) -> Draft:
        """Read a draft to carry on with it. One that is damaged is set aside."""
        raw, path = self._bytes(draft_id), self._path(draft_id)
        try:
            draft = Draft.model_validate_json(raw)
        except ValueError:
            aside = path.with_suffix(".damaged")
            with suppress(OSError):
                path.replace(aside)
            raise BadInput(f"Unsaved work could not be read, and is now {aside}.") from None
        self._seen[draft_id] = raw
        return draft

    def write(self, draft_id: str, draft: Draft) -> str:
        """Returns its id, which is a new one if another screen has changed this draft since."""
        if not self.is_as_left(draft_id):
            draft_id = f"{self._prefix}-{secrets.token_hex(6)}"
        raw = draft.model_dump_json().encode()
        self._write(self._path(draft_id), raw)
        self._seen[draft_id] = raw
        return draft_id

    def remove(self, draft_id: str) -> None:
        if self.is_as_left(draft_id):
            with suppress(OSError):
                self._path(draft_id).unlink()

    def keep_only(self, newest: int) -> None:
        for draft_id in self.ids()[newest:]:
            with suppress(OSError):
                self._path(draft_id).unlink()

    def is_as_left(self, draft_id: str) -> bool:
        return draft_id in self._seen and self._seen[draft_id] == self._bytes(draft_id)

    def bookmark(self) -> Bookmark:
        with suppress(ValueError):
            return Bookmark.model_validate_json(read_bytes(self._bookmark))
        return Bookmark()

    def set_bookmark(self, bookmark: Bookmark) -> None:
        self._write(self._bookmark, bookmark.model_dump_json().encode())

    def _path(self, draft_id: str) -> Path:
        return self._folder / f"{draft_id}.json"

    def _bytes(self, draft_id: str) -> bytes:
        with suppress(BadInput):
            return read_bytes(self._path(draft_id))
        return b""

    def _write(self, path: Path, raw: bytes) -> None:
        if not self._folder.exists():
            write_scratch(self._folder / ".gitignore", "*\n")
        write_scratch(path, raw)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
