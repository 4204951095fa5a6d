"""The lab's ways to keep a variant: its Python, a rules file, or a scenario notebook."""

from __future__ import annotations

import threading
from collections.abc import Callable
from html import escape

from workbench.engine.game import Game
from workbench.engine.svg import tag
from workbench.study.classroom.folder import file_stem
from workbench.study.classroom.hand_in_file import hand_in
from workbench.ui import markup
from workbench.ui.markup import box, error_text, words
from workbench.ui.measuring import Reading
from workbench.ui.paths import new_file, typed_path
from workbench.ui.printing import print_and_play
from workbench.ui.surface import Surface

HAND_INS = "hand-ins"


class Keeping:
    """`reading` is what the lab shows, or None while its rules are faulty."""

    def __init__(self, game: Game, load: Callable[[str], None]) -> None:
        self.reading: Reading | None = None
        self._stem = game.base_name
        self._load = load
        self._python = self._message = self._question = self._aim = self._evidence = ""
        self.widget = Surface(self._receive)

    def show(self, reading: Reading | None) -> None:
        self.reading, self._python = reading, ""
        if reading is not None:
            try:
                self._python = tag("pre", {}, escape(reading.question.game.python()))
            except Exception as error:  # noqa: BLE001 - a function's source may be out of reach
                self._python = words("wb-error", error_text(error))
        self._draw()

    def _draw(self) -> None:
        def file_form(action: str, label: str, name: str) -> str:
            return markup.form(action, markup.field("text", None, label, value=name), label)

        question = markup.field(
            "text", "question", "Question", placeholder="What does it ask?", style="width:100%"
        )
        code = box("wb-code", words("wb-heading", "Python for these rules"), self._python)
        files = box(
            "wb-side",
            words("wb-heading", "Rules file"),
            file_form("save", "Save rules", f"{self._stem}-rules.toml"),
            file_form("load", "Load rules", f"{self._stem}-rules.toml"),
            words("wb-heading", "Scenario: a notebook that measures this again"),
            question,
            file_form("scenario", "Save as scenario", f"{self._stem}-scenario.ipynb"),
            words("wb-heading", "Rules sheet, board and pieces"),
            file_form("print", "Save to print", f"{self._stem}-print.html"),
            markup.folded(
                "Hand in to a teacher",
                _long_field("aim", "What were you aiming for?"),
                _long_field("evidence", "What did the figures show?"),
                markup.form("hand_in", _long_field(None, "Your name", "190px"), "Hand in"),
            ),
            self._message,
        )
        self.widget.html = box("wb-columns", code, files)

    def _receive(self, action: str, text: str, _stamp: str | None) -> None:
        reading = self.reading
        if action in ("question", "aim", "evidence"):
            setattr(self, f"_{action}", text)
        elif action == "load":
            self._report(lambda: self._load_rules(text))
        elif reading is None:
            self._say("wb-error", "These rules cannot be played, so they were not saved.")
        elif action == "save":
            self._report(lambda: _save_rules(reading.question.game, text))
        elif action == "print":
            game = reading.question.game
            self._report(lambda: f"Saved {print_and_play(game, new_file(text, '.html'))}.")
        elif action == "hand_in":
            self._report(lambda: self._hand_in(reading.question.game, text))
        elif action == "scenario":
            self._say("wb-notice", "Measuring and saving the scenario…")
            job = [lambda: _save_scenario(reading, text, self._question)]
            threading.Thread(target=self._report, args=job, daemon=True).start()

    def _load_rules(self, name: str) -> str:
        path = typed_path(name)
        self._load(str(path))
        return f"Loaded {path}."

    def _hand_in(self, game: Game, student: str) -> str:
        path = new_file(f"{HAND_INS}/{file_stem(student)}-{file_stem(self._stem)}.toml", "")
        return f"Saved {hand_in(game, student, path, aim=self._aim, evidence=self._evidence)}."

    def _report(self, job: Callable[[], str]) -> None:
        try:
            self._say("wb-notice", job())
        except Exception as error:  # noqa: BLE001 - shown here, where a traceback would be lost
            self._say("wb-error", error_text(error))

    def _say(self, kind: str, text: str) -> None:
        self._message = words(kind, text)
        self._draw()


def _long_field(action: str | None, label: str, width: str = "100%") -> str:
    look = f"width:{width};margin:3px 0"
    return markup.field("text", action, label, placeholder=label, style=look)


def _save_rules(game: Game, name: str) -> str:
    path = new_file(name, ".toml")
    game.save(path)
    return f"Saved {path}."


def _save_scenario(reading: Reading, name: str, asked: str) -> str:
    from workbench.study.scenario_file import save_scenario

    question = reading.question
    path = save_scenario(
        new_file(name, ".ipynb"),
        question.game,
        against=question.against,
        bots=question.bots[0] if len(set(question.bots)) == 1 else question.bots,
        games=question.games,
        seed=question.seed,
        question=asked.strip() or f"What do these rules do to {question.game.title}?",
        results=reading.series if reading.done else (),
    )
    return f"Saved {path}."
