"""The lab's ways to pass a variant on: its Python, a scenario, pages to print, or a hand-in."""

import shlex
import threading
from pathlib import Path
from typing import Any
from urllib.parse import quote

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import first_free, never
from workbench.study.classroom.folder import file_stem
from workbench.study.classroom.hand_in_file import hand_in, keep_earlier, work_of
from workbench.study.rulebook import unworded_text
from workbench.ui.kit import markup
from workbench.ui.kit.document import Documents
from workbench.ui.kit.file_forms import SaveForm, packed
from workbench.ui.kit.markup import box, button, error_text, words
from workbench.ui.kit.paths import for_teacher, is_shared, name_to_save, short
from workbench.ui.kit.surface import Reply, Surface
from workbench.ui.lab.measuring import Reading
from workbench.ui.pages.printing import print_and_play

HAND_INS = "hand-ins"
_SAID = "aim", "evidence"
_PROSE = {
    "question": "What does it ask?",
    "aim": "What were you aiming for?",
    "evidence": "What did the figures show?",
}


class Keeping:
    """The "Python and files" tab. `reading` is the lab's results, or None if its rules are faulty.

    What is typed here is kept with the lab's `documents`, so it comes back with the rules.
    """

    def __init__(self, game: Game, documents: Documents[Any]) -> None:
        self.reading: Reading | None = None
        self._stem, self._documents = game.base_name, documents
        self._print = SaveForm("print", "Save to print", f"{self._stem}-print.html", self._printed)
        self._scenario_name = f"{self._stem}-scenario.ipynb"
        self._scenario: Path | None = None
        self._is_saving = False
        self._handed_in: tuple[Path, object] | None = None
        self._python = self._scenario_error = ""
        self.widget = Surface(self._receive)

    def show(self, reading: Reading | None) -> None:
        self.reading, self._python = reading, ""
        if reading is not None:
            try:
                self._python = markup.code(reading.question.game.python())
            except Exception as error:  # noqa: BLE001 - a function's source may be out of reach
                self._python = words("wb-error", error_text(error))
        self._draw()

    def _typed(self, name: str) -> str:
        return self._documents.notes.get(name, "")

    def _playable(self) -> Reading:
        if self.reading is None:
            raise BadInput("These rules cannot be played, so nothing was saved.")
        return self.reading

    def _receive(self, action: str, text: Any, _stamp: str | None) -> Reply:
        try:
            if self._print.takes(action):
                return self._print.receive(action, text)
            if action in (*_PROSE, "student"):
                self._documents.note(action, text)
            elif action == "hand_in":
                self._hand_in(text)
            elif action == "scenario" and not self._is_saving:
                self._begin_scenario(text)
            elif action == "download hand-in" and self._handed_in:
                return packed([self._handed_in[0]])
            elif action == "download scenario" and self._scenario:
                ends = (".ipynb", ".baseline.toml", ".game.py", ".game-2.py")
                return packed([p for p in map(self._scenario.with_suffix, ends) if p.exists()])
            return None
        finally:
            self._draw()

    def _printed(self, path: Path, overwrite: bool) -> None:
        print_and_play(self._playable().question.game, path, overwrite=overwrite)

    def _hand_in(self, student: str) -> None:
        """Again, it replaces this lab's own file. A namesake at another screen gets another."""
        game, key = self._playable().question.game, f"hand-in of {file_stem(student)}"
        stem = for_teacher(HAND_INS) / f"{file_stem(student) or 'student'}-{file_stem(self._stem)}"
        is_again = self._typed(key) and self._typed(f"{key}: name") == student.strip()
        again = stem.with_name(Path(self._typed(key)).name) if is_again else None
        path, aim, evidence = again or first_free(stem, ".toml", never), *map(self._typed, _SAID)
        keep_earlier(path, work_of(game, student, aim, evidence))
        hand_in(game, student, path, aim=aim, evidence=evidence)
        for name, text in (
            (key, str(path)),
            (f"{key}: name", student.strip()),
            ("student", student),
        ):
            self._documents.note(name, text)
        self._handed_in = path, self._work()

    def _work(self) -> object:
        rules = self.reading and self.reading.question.game
        return rules, *map(self._typed, ("aim", "evidence", "student"))

    def _begin_scenario(self, name: str) -> None:
        self._scenario_name = name
        reading, path = self._playable(), name_to_save(name, [".ipynb"])
        if path.exists():
            raise BadInput(f"{path} already exists, and may hold your edits. Type another name.")
        self._is_saving, self._scenario, self._scenario_error = True, None, ""
        arguments = (reading, path, self._typed("question"))
        threading.Thread(target=self._save_scenario, args=arguments, daemon=True).start()

    def _save_scenario(self, reading: Reading, path: Path, asked: str) -> None:
        from workbench.study.keeping.scenario_file import save_scenario

        question = reading.question
        try:
            self._scenario = save_scenario(
                path,
                question.game,
                against=question.against,
                bots=question.bots[0] if len(set(question.bots)) == 1 else question.bots,
                games=question.games,
                seed=question.seed,
                question=asked.strip() or f"What do these rules do to {question.game.title}?",
                results=reading.series if reading.done else (),
            )
        except Exception as error:  # noqa: BLE001 - shown here, where a traceback would be lost
            self._scenario_error = error_text(error)
        self._is_saving = False
        self._draw()

    def _draw(self) -> None:
        name = markup.field("text", None, "Scenario: file name", value=self._scenario_name)
        student = markup.field(
            "text", "student", "Your name", value=self._typed("student"), placeholder="Your name"
        )
        question, aim, evidence = map(self._prose_field, _PROSE)
        columns = (
            [
                words("wb-heading", "Scenario: a notebook that measures this again"),
                question,
                markup.form("scenario", name, "Save as scenario"),
                box("wb-outcome", self._scenario_outcome()),
            ],
            [
                words("wb-heading", "Hand in to a teacher"),
                aim,
                evidence,
                markup.form("hand_in", student, "Hand in"),
                box("wb-outcome", self._hand_in_outcome()),
            ],
            [
                words("wb-heading", "Rules sheet, board and pieces"),
                words(
                    "wb-notice", unworded_text(self.reading.question.game) if self.reading else ""
                ),
                self._print.html(),
            ],
        )
        forms = box("wb-columns", *(box("wb-side", *parts) for parts in columns))
        code = box("wb-code", words("wb-heading", "Python for these rules"), self._python)
        self.widget.html = forms + code

    def _prose_field(self, name: str) -> Markup:
        label = _PROSE[name]
        look = {"placeholder": label, "style": "width:100%", "data_prose": ""}
        return markup.field("text", name, label, value=self._typed(name), **look)

    def _scenario_outcome(self) -> Markup:
        if self._is_saving:
            return words("wb-notice", "Measuring and saving the scenario…")
        if self._scenario is None:
            return words("wb-error", self._scenario_error)
        name = short(self._scenario)
        can_open = not is_shared() and not Path(name).is_absolute()
        link = h.a(href=quote(Path(name).as_posix()), data_file=True)[name]
        return box(
            "wb-notice",
            ["Saved ", link if can_open else name, ". To run it again:"],
            h.pre[shlex.join(["workbench", "scenario", "run", name])],
            button("Download", "download scenario"),
        )

    def _hand_in_outcome(self) -> str:
        if self._handed_in is None:
            return ""
        path, work = Path(HAND_INS, self._handed_in[0].name), self._handed_in[1]
        if work != self._work():
            return words("wb-notice", f"Your changes since are not in {path}. Hand in again.")
        return box("wb-notice", f"Saved {path}. ", button("Download", "download hand-in"))
