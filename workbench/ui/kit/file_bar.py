"""The row above every document: its name, whether it is saved, Open, Save, Undo and the rest."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import WorkbenchError
from workbench.engine.storage.files import first_free, never
from workbench.ui.kit.document import Document, Documents
from workbench.ui.kit.file_forms import OpenForm, SaveForm, download_of
from workbench.ui.kit.markup import badge, box, button, join, words
from workbench.ui.kit.paths import short
from workbench.ui.kit.surface import Reply

T = TypeVar("T")


class _SaveAs(SaveForm):
    """The document itself knows which file it may replace."""

    def _save(self, path: Path, insists: bool) -> None:
        self._write(path, insists)


class FileBar(Generic[T]):
    """A screen puts `html()` above its content, and passes on the actions that it `takes`.

    Its menus lie over the content, so that nothing moves when one opens. `exports` write other
    files, and `imports` read other files into the document; their actions begin with "file ".
    """

    def __init__(
        self,
        documents: Documents[T],
        exports: Sequence[SaveForm] = (),
        imports: Sequence[OpenForm] = (),
        *,
        with_undo: bool = True,
    ) -> None:
        kind = documents.kind
        self._documents, self._with_undo = documents, with_undo
        self._exports, self._imports = exports, imports
        self._open = OpenForm(
            "file open",
            "Open",
            kind.suffixes + kind.imports,
            kind.recognises or kind.read,
            documents.open,
            documents.upload,
        )
        self._save_as = _SaveAs("file save as", "Save", "", documents.save, kind.suffixes)
        self._menu = ""
        self._notice = ""
        self._notice_is_of: object = None

    def resume(self) -> None:
        """Bring back the work that the screen was left on, and say so."""
        try:
            self._documents.resume()
        except WorkbenchError as error:
            self.say(str(error))
        else:
            self.greet()

    def greet(self) -> None:
        if self._documents.current.is_unsaved:
            self.say("Your unsaved work is back.")
        elif self._documents.other_drafts():
            self.say("You have unsaved work under Open.")

    def say(self, text: str) -> None:
        """A few words in the bar, which go once the document changes."""
        self._notice, self._notice_is_of = text, self._documents.content

    def say_left(self, left: Document[T]) -> None:
        if left is not self._documents.current and left.is_unsaved:
            self.say("The work that you left is kept under Open.")

    def close_menu(self) -> None:
        self._menu = ""

    @staticmethod
    def takes(action: str) -> bool:
        return action.startswith("file ")

    def receive(self, action: str, value: Any) -> Reply:
        documents, self._notice = self._documents, ""
        match action:
            case "file menu":
                self._show_menu("" if value == self._menu else value or "")
            case "file save":
                if file := documents.current.file:
                    return self._saved(self._save_as, self._save_as.action, short(file))
                self._show_menu("save as")
            case "file download":
                name, write = documents.current.title, documents.kind.write
                return download_of(name, lambda path: write(documents.content, path, False))
            case "file undo":
                documents.undo()
            case "file redo":
                documents.redo()
            case "file discard":
                documents.discard_changes()
                self.close_menu()
            case _:
                return self._use_form(action, value)
        return None

    def _use_form(self, action: str, value: Any) -> Reply:
        for form in (self._save_as, *self._exports):
            if form.takes(action):
                return self._saved(form, action, value)
        left = self._documents.current
        if action == "file draft":
            self._documents.open_draft(value)
        else:
            next(f for f in (self._open, *self._imports) if f.takes(action)).receive(action, value)
        self.close_menu()
        if left is self._documents.current and self._open.takes(action) and left.is_unsaved:
            self.say("It is open already, with your changes. You can discard them under Open.")
        self.say_left(left)
        return None

    def _saved(self, form: SaveForm, action: str, name: str | None) -> Reply:
        reply = form.receive(action, name)
        if form.problem:
            self._menu = "save as" if form is self._save_as else "export"
        elif isinstance(reply, str):
            self.close_menu()
            self.say(reply)
            return None
        return reply

    def _show_menu(self, menu: str) -> None:
        self._menu, document = menu, self._documents.current
        for form in (self._save_as, *self._exports):
            form.problem = ""
        if menu == "save as":
            name = Path(document.title)
            free = first_free(name.with_suffix(""), name.suffix, never)
            self._save_as.name = str(name if document.file else free)
        for reader in (self._open, *self._imports):
            if menu == reader.action:
                reader.look()

    def html(self) -> Markup:
        documents, document = self._documents, self._documents.current
        is_current = self._notice_is_of is documents.content
        notice = documents.warning or (self._notice if is_current else "")
        menus = {form.action: f"{form.label}…" for form in self._imports}
        menus |= {"export": "Export…"} if self._exports else {}
        can_undo, can_redo = bool(document.earlier), bool(document.later)
        undo = button("Undo", "file undo", enabled=can_undo, keys="Ctrl+z u U", repeats=True)
        redo = button("Redo", "file redo", enabled=can_redo, keys="Ctrl+y Ctrl+Z", repeats=True)
        name = document.title if document.file or document.saved is None else "Untitled"
        row = box(
            "wb-row",
            self._menu_button("Open…", self._open.action),
            button(f"Save {documents.kind.name}", "file save", keys="Ctrl+s", tip="Ctrl+S"),
            self._menu_button("Save as…", "save as"),
            button("Download", "file download"),
            *(self._menu_button(label, menu) for menu, label in menus.items()),
            self._with_undo and [undo, redo],
            box(
                "wb-file-state",
                h.b[words("wb-file-name", name)],
                badge("unsaved", "changed") if document.is_unsaved else "",
                h.div(role="status", title=notice)[words("wb-muted", notice)],
            ),
        )
        return box("wb-files", row, box("wb-menu", self._menu_html()) if self._menu else "")

    def _menu_button(self, label: str, menu: str) -> Markup:
        return button(label, "file menu", menu, pressed=menu == self._menu)

    def _menu_html(self) -> str:
        if self._menu == "save as":
            heading = words("wb-heading", f"Save the {self._documents.kind.name} as")
            return heading + self._save_as.html(download=False)
        if self._menu == "export":
            return join(form.html() for form in self._exports)
        if self._menu == self._open.action:
            return self._unsaved_html() + self._open.html()
        return join(form.html() for form in self._imports if form.action == self._menu)

    def _unsaved_html(self) -> str:
        documents = self._documents
        entries = []
        for draft_id, draft in documents.other_drafts().items():
            when = time.strftime("%d %b, %H:%M", time.localtime(documents.changed_at(draft_id)))
            label = f"Changes to {draft.file}" if draft.file else f"Untitled {documents.kind.name}"
            entries.append(button(f"{label} ({when})", "file draft", draft_id))
        if documents.current.is_unsaved and self._with_undo:
            entries.append(button("Discard the changes on screen", "file discard"))
        return words("wb-heading", "Unsaved work") + box("wb-list", *entries) if entries else ""
