"""What a screen edits. A document has its own file, its own draft and its own undo history."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from workbench.engine.errors import BadInput, FileTaken, WorkbenchError
from workbench.engine.storage.files import read_bytes
from workbench.study.running.progress import in_report
from workbench.ui.kit.drafts import Bookmark, Draft, Drafts
from workbench.ui.kit.paths import is_shared, short

T = TypeVar("T")

MOST_UNDONE = 200
GESTURE_SECONDS = 1.0
"""Changes to one control that follow each other this closely, as in a drag, are undone as one."""


@dataclass(frozen=True)
class Kind(Generic[T]):
    """How one kind of content is stored. Content is immutable, and compares by value."""

    name: str
    game: str
    suffixes: tuple[str, ...]
    """Of the files that `write` makes. The first is the usual one."""
    read: Callable[[Path], T]
    write: Callable[[T, Path, bool], object]
    """Its last argument is `overwrite`."""
    to_data: Callable[[T], Any]
    """As JSON values, for a draft. It must cope with content that is not yet fit to save."""
    from_data: Callable[[Any], T]
    imports: tuple[str, ...] = ()
    """Suffixes of files that `read` takes and `write` cannot make."""
    recognises: Callable[[Path], object] | None = None
    """Whether Open should offer a file, where trying `read` would be too slow."""
    most_drafts: int | None = None


@dataclass(eq=False)
class Document(Generic[T]):
    content: T
    saved: T | None
    """What it was when it was begun, opened or last saved. None for an upload."""
    name: str
    """The file name to suggest, while it has no file."""
    file: Path | None = None
    digest: str = ""
    draft_id: str = ""
    earlier: list[T] = field(default_factory=list)
    later: list[T] = field(default_factory=list)

    @property
    def is_unsaved(self) -> bool:
        return self.content != self.saved

    @property
    def title(self) -> str:
        return short(self.file) if self.file else self.name


class Documents(Generic[T]):
    """A screen's documents, of which one is `current`. Leaving one never loses its changes.

    `screen` says what the screen was opened on, so that the same call later finds its place again.
    """

    def __init__(self, kind: Kind[T], content: T, name: str, screen: str) -> None:
        self.kind = kind
        self.current = Document(content, content, name)
        self.notes: dict[str, str] = {}
        self.warning = ""
        """Why unsaved work is not being kept on disk, if it is not."""
        self._known = [self.current]
        self._drafts = Drafts(f"{kind.game} {kind.name}", screen)
        self._gesture: tuple[object, float] = None, 0

    @property
    def content(self) -> T:
        return self.current.content

    def edit(self, content: T, gesture: object = None) -> None:
        document, now = self.current, time.monotonic()
        if content == document.content:
            return
        last, then = self._gesture
        if gesture is None or gesture != last or now - then > GESTURE_SECONDS:
            document.earlier = [*document.earlier[1 - MOST_UNDONE :], document.content]
        document.content, document.later = content, []
        self._keep()
        self._gesture = gesture, now

    def undo(self) -> None:
        self._step(self.current.earlier, self.current.later)

    def redo(self) -> None:
        self._step(self.current.later, self.current.earlier)

    def _step(self, towards: list[T], away: list[T]) -> None:
        if towards:
            away.append(self.content)
            self.current.content = towards.pop()
            self._keep()

    def discard_changes(self) -> None:
        """An upload has nothing to go back to, so it gives way to the screen's first document."""
        document = self.current
        if document.saved is not None:
            self.edit(document.saved)
        else:
            self._drafts.remove(document.draft_id)
            self._switch(self._known[0])

    def new(self, content: T, name: str) -> None:
        self._switch(Document(content, content, name))

    def begin_at(self, content: T) -> None:
        """Move the start of a document that holds no work yet, as a game does until you move."""
        self.current.content = self.current.saved = content

    def upload(self, path: Path) -> None:
        """Take the content of a file that is not ours to save to."""
        is_ours = path.suffix.lower() in self.kind.suffixes
        name = path.name if is_ours else path.stem + self.kind.suffixes[0]
        self._switch(Document(self.kind.read(path), None, name))

    def open(self, path: Path, blank: T | None = None) -> None:
        """With any unsaved changes to the file as it now is. `blank` stands in for a new file."""
        if path.suffix.lower() not in self.kind.suffixes:
            self.upload(path)
            return
        is_new = blank is not None and not path.exists()
        content = blank if blank is not None and is_new else self.kind.read(path)
        file, digest = path.resolve(), _digest(path)
        for document in reversed(self._known):
            if (document.file, document.digest) == (file, digest):
                self._switch(document)
                return
        for draft_id, draft in self.other_drafts().items():
            if draft.file and (Path(draft.file).resolve(), draft.digest) == (file, digest):
                self.open_draft(draft_id)
                return
        self._switch(Document(content, content, path.name, file, digest))

    def open_draft(self, draft_id: str) -> None:
        if draft_id not in self._drafts.ids():
            raise BadInput("That work has been saved or discarded since.")
        for document in self._known:
            if document.draft_id == draft_id and self._drafts.is_as_left(draft_id):
                self._switch(document)
                return
        draft = self._drafts.take(draft_id)
        content = self.kind.from_data(draft.content)
        saved = None if draft.saved is None else self.kind.from_data(draft.saved)
        file = Path(draft.file).resolve() if draft.file else None
        earlier = [] if saved is None else [saved]
        self._switch(Document(content, saved, draft.name, file, draft.digest, draft_id, earlier))

    def other_drafts(self) -> dict[str, Draft]:
        """Unsaved work of this kind besides the current document's, the newest first."""
        others = (each for each in self._drafts.ids() if each != self.current.draft_id)
        return {each: draft for each in others if (draft := self._drafts.peek(each))}

    def changed_at(self, draft_id: str) -> float:
        return self._drafts.changed_at(draft_id)

    def left_unsaved(self) -> str:
        """The draft that this screen had open when it was last left, if it is still there."""
        draft_id = "" if in_report() else self._drafts.bookmark().draft
        return draft_id if draft_id in self._drafts.ids() else ""

    def resume(self) -> None:
        """Go back to the unsaved work that this screen was left on; in the app, to a file too."""
        if in_report():
            return
        bookmark = self._drafts.bookmark()
        self.notes = bookmark.notes | self.notes
        if draft_id := self.left_unsaved():
            self.open_draft(draft_id)
        elif bookmark.file and is_shared() and Path(bookmark.file).exists():
            self.open(Path(bookmark.file))

    def follow(self, content: T, name: str) -> None:
        """Show what something else has chosen, in the document that holds it if there is one."""
        document = self.current
        if content == document.content:
            return
        if document.earlier[-1:] == [content]:
            self.undo()
        elif document.later[-1:] == [content]:
            self.redo()
        elif known := next((d for d in reversed(self._known) if d.content == content), None):
            self._switch(known)
        else:
            self._find(content, name)

    def _find(self, content: T, name: str) -> None:
        """After a restart, it may be in a draft, or in the file that was last open."""
        data, file = self.kind.to_data(content), self._drafts.bookmark().file
        for draft_id, draft in self.other_drafts().items():
            if draft.content == data:
                self.open_draft(draft_id)
                return
        with suppress(BadInput):
            if file and self.kind.read(path := Path(file)) == content:
                self._switch(Document(content, content, path.name, path.resolve(), _digest(path)))
                return
        self.new(content, name)

    def is_open(self, path: Path) -> bool:
        """Whether this is the current document's file, and nothing else has changed it."""
        document = self.current
        return document.file == path.resolve() and document.digest == _digest(path)

    def save(self, path: Path, overwrite: bool = False) -> None:
        """To the document's own file or a new one. Any other is replaced only with `overwrite`."""
        document = self.current
        is_own_file = document.file == path.resolve()
        if path.exists() and not (overwrite or self.is_open(path)):
            changed = "has been changed by something else since it was opened here"
            raise FileTaken(short(path), changed if is_own_file else "is not the one that is open")
        # In the app, even insisting replaces no file of another kind: it is not the visitor's.
        self.kind.write(document.content, path, overwrite and (is_own_file or not is_shared()))
        document.file, document.digest = path.resolve(), _digest(path)
        document.saved, document.name = document.content, path.name
        self._keep()

    def note(self, name: str, text: str) -> None:
        """Keep something that was typed beside the document, such as a comment."""
        if self.notes.get(name, "") != text:
            self.notes[name] = text
            self._keep()

    def _switch(self, document: Document[T]) -> None:
        others = [each for each in self._known[1:] if each is not document]
        self._known = [self._known[0], *others[-20:], document]
        self.current = document
        self._keep()

    def _keep(self) -> None:
        """Bring the current document's draft, and the screen's bookmark, up to date."""
        document, to_data = self.current, self.kind.to_data
        self._gesture = None, 0
        if in_report():
            return
        file = short(document.file) if document.file else None
        try:
            if document.is_unsaved:
                draft = Draft(
                    name=document.name,
                    file=file,
                    digest=document.digest,
                    content=to_data(document.content),
                    saved=None if document.saved is None else to_data(document.saved),
                )
                document.draft_id = self._drafts.write(document.draft_id, draft)
                if self.kind.most_drafts:
                    self._drafts.keep_only(self.kind.most_drafts)
            else:
                self._drafts.remove(document.draft_id)
                document.draft_id = ""
            bookmark = Bookmark(draft=document.draft_id, file=file, notes=self.notes)
            if bookmark != self._drafts.bookmark():
                self._drafts.set_bookmark(bookmark)
            self.warning = ""
        except WorkbenchError as error:
            self.warning = f"Unsaved work will not outlive a restart. {error}"


def _digest(path: Path) -> str:
    with suppress(BadInput):
        return hashlib.sha256(read_bytes(path)).hexdigest()
    return ""
