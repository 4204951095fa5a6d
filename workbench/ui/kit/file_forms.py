"""The two forms through which every screen writes and reads files."""

import base64
import io
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.engine.errors import BadInput, FileTaken, WorkbenchError
from workbench.engine.storage.files import write_scratch
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, join, words
from workbench.ui.kit.paths import is_allowed, is_shared, name_to_open, name_to_save, short
from workbench.ui.kit.surface import Download, Reply

MOST_FILES_TRIED = 300
MOST_FOLDERS, DEEPEST = 200, 3


def packed(paths: Sequence[Path]) -> Download:
    """One file as it is, or several that belong together as a zip file."""
    if len(paths) == 1:
        return Download(paths[0].name, paths[0].read_bytes())
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.write(path, path.name)
    return Download(f"{paths[0].stem}.zip", content.getvalue())


def download_of(name: str, write: Callable[[Path], object]) -> Download:
    """Whatever `write` makes of this name, without leaving it in the working folder."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        write(path)
        return packed([path, *(other for other in Path(folder).iterdir() if other != path)])


class SaveForm:
    """A file name, a button that writes the file, and the question whether to replace one.

    `write` takes the path and `overwrite`. The form's actions all begin with `action`.
    """

    def __init__(
        self,
        action: str,
        label: str,
        name: str,
        write: Callable[[Path, bool], object],
        suffixes: Sequence[str] = (),
    ) -> None:
        self.action, self.label, self.name = action, label, name
        self.problem = ""
        """Why the last save waits for an answer, if it does."""
        self._write, self._suffixes = write, suffixes or [Path(name).suffix]
        self._written: set[Path] = set()

    def takes(self, action: str) -> bool:
        return action.removesuffix(" replace").removesuffix(" download") == self.action

    def receive(self, action: str, name: str | None) -> Reply:
        self.name = self.name if name is None else name
        path, self.problem = name_to_save(self.name, self._suffixes), ""
        if action.endswith(" download"):
            return download_of(path.name, lambda target: self._write(target, False))
        insists = action.endswith(" replace")
        try:
            self._save(path, insists)
        except FileTaken as error:
            if insists:
                raise BadInput(f"{error.problem} Choose another name.") from None
            self.problem = error.problem
            return None
        return f"Saved {short(path)}."

    def _save(self, path: Path, insists: bool) -> None:
        if path.exists() and not insists and path.resolve() not in self._written:
            raise FileTaken(short(path), "was not saved from here")
        self._write(path, insists and not is_shared())
        self._written.add(path.resolve())

    def html(self, *, download: bool = True) -> Markup:
        entry = markup.field("text", None, f"{self.label}: file name", value=self.name)
        more = markup.submit(f"{self.action} download", "Download") if download else ""
        question = box(
            "wb-notice wb-question",
            words("", self.problem),
            box("wb-row", button("Replace it", f"{self.action} replace"), "or type another name."),
        )
        return box(
            "", markup.form(self.action, entry, self.label, more), question * bool(self.problem)
        )


class OpenForm:
    """The files that exist, a field for any other, and an upload button.

    `recognises` says whether a file is worth offering; it may raise to say no.
    """

    def __init__(
        self,
        action: str,
        label: str,
        suffixes: Sequence[str],
        recognises: Callable[[Path], object],
        take: Callable[[Path], object],
        take_upload: Callable[[Path], object],
    ) -> None:
        self.action, self.label = action, label
        self._suffixes, self._recognises = suffixes, recognises
        self._take, self._take_upload = take, take_upload
        self._found: list[str] = []

    def takes(self, action: str) -> bool:
        return action.removesuffix(" upload") == self.action

    def look(self) -> None:
        """Find the files to offer: the nearest first, and of those the newest."""
        self._found = []
        for path in islice(_files_here(self._suffixes), MOST_FILES_TRIED):
            with suppress(WorkbenchError):
                if self._recognises(path):
                    self._found.append(path.as_posix())

    def receive(self, action: str, value: Any) -> None:
        if action == self.action:
            self._take(name_to_open(value, self._suffixes))
            return
        # Several may come together, such as a map and its tileset.
        with tempfile.TemporaryDirectory() as folder:
            paths = [
                write_scratch(Path(folder, Path(name).name), base64.b64decode(content))
                for name, content in value
            ]
            main = next((p for p in paths if p.suffix.lower() in self._suffixes), paths[0])
            try:
                self._take_upload(main)
            except BadInput as error:
                raise BadInput(str(error).replace(folder + os.sep, "")) from None

    def html(self) -> Markup:
        files = [button(name, self.action, name) for name in self._found]
        entry = markup.field("text", None, f"{self.label}: file name", placeholder="another file")
        upload = markup.field("file", f"{self.action} upload", "Upload", multiple=True)
        return join(
            words("wb-heading", "In this folder"),
            box("wb-list", *files) if files else words("wb-muted", "None yet."),
            markup.form(self.action, entry, self.label),
            words("wb-heading", "From your computer"),
            box("wb-row", upload),
        )


def _files_here(suffixes: Sequence[str]) -> Iterator[Path]:
    folders = [Path()]
    for folder in islice(folders, MOST_FOLDERS):  # it grows as it is read: breadth first
        with suppress(OSError):
            inside = [path for path in folder.iterdir() if _is_shown(path)]
            files = [path for path in inside if path.suffix.lower() in suffixes and path.is_file()]
            yield from sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)
            if len(folder.parts) < DEEPEST:
                folders += sorted(path for path in inside if path.is_dir())


def _is_shown(path: Path) -> bool:
    # Earlier releases kept unsaved maps, as map files, in .map-drafts.
    is_hidden = path.name.startswith((".", "__")) and path.name != ".map-drafts"
    return not is_hidden and is_allowed(path)
