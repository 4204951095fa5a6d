"""The editor's files: the one that is open, and a draft that outlives the kernel."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from workbench.engine.errors import BadInput
from workbench.engine.files import read_document, write_scratch
from workbench.games.subversion import maps
from workbench.games.subversion.maps import HexMap, document
from workbench.ui.paths import is_shared, new_file, typed_path

DRAFTS = ".map-drafts"


class Keeper:
    """`source` says what the editor was opened on; the same call later finds the same draft."""

    def __init__(self, source: str, opened: HexMap, file: Path | None) -> None:
        self.saved, self.file = opened, file
        if is_shared():  # or one student would open another's draft
            source += secrets.token_hex(8)
        self._draft = (
            Path.cwd() / DRAFTS / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.json"
        )

    def recover(self) -> HexMap | None:
        if not self._draft.exists():
            return None
        try:
            return _read(self._draft)
        except BadInput as error:
            aside = new_file(str(self._draft.with_suffix(".damaged")), "")
            with suppress(OSError):
                self._draft.replace(aside)
            raise BadInput(f"Unsaved work could not be read, and is now {aside}. {error}") from None

    def note(self, hexmap: HexMap) -> None:
        """Keep the map as a draft, playable or not, for as long as it is unsaved."""
        if hexmap != self.saved:
            write_scratch(self._draft, document.to_json(hexmap))
        else:
            with suppress(OSError):
                self._draft.unlink()

    def opened(self, hexmap: HexMap, file: Path | None) -> None:
        self.saved, self.file = hexmap, file

    def save(self, hexmap: HexMap, name: str) -> Path:
        """Only the open file is ever replaced, and only if nothing else has changed it."""
        path = _with_suffix(name, ".json")
        if not self._is_as_we_left_it(path):
            path = new_file(str(path), "")
        self.opened(hexmap, maps.save(hexmap, path))
        self.note(hexmap)
        return path

    def _is_as_we_left_it(self, path: Path) -> bool:
        try:
            is_open = self.file is not None and self.file.resolve() == path.resolve()
            return is_open and _read(path) == self.saved
        except BadInput:
            return False


def export(hexmap: HexMap, name: str, suffix: str, tile_length: int) -> Path:
    return maps.save(hexmap, new_file(str(_with_suffix(name, suffix)), ""), tile_length=tile_length)


def _with_suffix(name: str, suffix: str) -> Path:
    path = typed_path(name)
    stem = path.stem if path.suffix.lower() in maps.files.SUFFIXES else path.name
    return path.with_name(stem + suffix)


def _read(path: Path) -> HexMap:
    return document.from_document(read_document(path))
