"""`wb.lab`: rule controls, live charts and the board, together."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from workbench.bots.lineup import Bots, lineup, seated_bots
from workbench.engine.errors import BadInput, whole_number
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike
from workbench.study.page import Study
from workbench.study.results.results import Results
from workbench.study.running.job import MOST_GAMES
from workbench.study.simulate import DEFAULT_SEED, bots_for, require_game
from workbench.study.text import listed
from workbench.study.versions.design import Design, design as open_design
from workbench.study.versions.version_file import Version
from workbench.ui import manual
from workbench.ui.board.playtesting import DEFAULT_FOLDER
from workbench.ui.board.widget import play
from workbench.ui.display import show_game
from workbench.ui.explorer import Replays
from workbench.ui.kit import markup, visitors
from workbench.ui.kit.file_bar import FileBar
from workbench.ui.kit.markup import badge, box, error_text, words
from workbench.ui.kit.paths import for_teacher, is_shared
from workbench.ui.kit.surface import Reply, Surface
from workbench.ui.kit.tabs import Tabs
from workbench.ui.lab.controls import RuleControl, editor_title
from workbench.ui.lab.figures import LabFigures
from workbench.ui.lab.hosting import Hosting
from workbench.ui.lab.keeping import Keeping
from workbench.ui.lab.measuring import Measurer, Question, Reading
from workbench.ui.lab.rule_source import rules_in_code
from workbench.ui.lab.rules import Settings, rules_documents, usual_design, with_preset
from workbench.ui.lab.studies import Studies
from workbench.ui.lab.versions import Versions
from workbench.ui.pages.static_html import in_report

GAME_COUNTS = (50, 200, 1_000, 5_000, 20_000)


def lab(
    game: Game,
    bots: Bots | None = None,
    games: int | None = None,
    seed: int = DEFAULT_SEED,
    *,
    against: Game | None = None,
    design: Design | PathLike | None = None,
) -> Lab:
    """Controls for a game's rules, with figures that follow them and a board to try them on.

    Args:
        game: The rules to begin from.
        bots: One bot for every seat, or one a seat. By default, `game.default_bot`.
        games: How many games to play after each change: 200, or 2,000 of a trained bot.
        seed: Both sides play the same seeds, so that they differ only by the rules.
        against: The rules to show alongside. By default, the game's unchanged rules.
        design: The folder that keeps each version that is measured. By default, designs/GAME.
    """
    game = require_game(game)
    against = game.base if against is None else require_game(against)
    if against.base_name != game.base_name:
        raise BadInput(f"{game.title} cannot be set against {against.title}, another game.")
    names = lineup(game, bots_for(game, bots))
    if games is None:
        is_fast = all(bot.effort and not bot.budget for bot in seated_bots(game, names))
        games = 2_000 if is_fast else 200
    games = whole_number("games", games, 1, MOST_GAMES)
    if not isinstance(design, Design):
        design = usual_design(game) if design is None else open_design(design, game)
    return Lab(Question(game, against, names, games, whole_number("seed", seed)), design)


class Lab:
    """What `wb.lab` returns. `game` and `results` are what it shows."""

    def __init__(self, question: Question, design: Design) -> None:
        self.design = design
        self._question, self._first_against = question, question.against
        self._given = question.game
        self._documents = rules_documents(question.game, design)
        self._files = FileBar(self._documents)
        self._has_been_shown = False
        self._fault = ""
        self._controls: dict[str, RuleControl] = {}
        self._spans: Mapping[str, object] = {}
        self._versions = Versions(design, self._go_to)
        self._measurer = Measurer(self._show_reading, design._recall, self._versions.keep)
        self._figures = LabFigures(self._replay)
        self._board = play(question.game)
        self._board._state.playtest.also_in = self._versions.playtests_of
        if is_shared():
            self._board._state.playtest.folder = str(for_teacher(DEFAULT_FOLDER))
        self._replays = Replays("Click a game in the chart to step through it here.")
        self._keeping = Keeping(question.game, self._documents)
        self._studies = Studies(lambda: replace(self._question, game=self.game))
        self._hosting = Hosting(lambda: self.game, self._versions.playtests_of)
        self._header = Surface(self._receive)
        self._rules = ipywidgets.VBox().add_class("wb-lab-rules")
        self._functions, self._tabs = Surface(), Tabs()
        top = ipywidgets.HBox([self._rules, self._figures.widget]).add_class("wb-lab-top")
        if question.game._logic.hooks["charts"]:
            top.add_class("wb-with-maps")
        self._widget = ipywidgets.VBox([self._header, top, self._tabs.widget])
        self._widget.add_class("wb-lab").add_class("wb-screen")
        self._update()

    @property
    def game(self) -> Game:
        """The variant that the controls describe."""
        if self._fault:
            raise BadInput(f"The lab's rules cannot be played. {self._fault}")
        return self._question.game

    @property
    def against(self) -> Game:
        """The rules that are shown beside it."""
        return self._question.against

    @property
    def results(self) -> Results | None:
        """The variant's games on screen, or None while there are none."""
        reading = self._keeping.reading
        return reading.series[0] if reading is not None and reading.series else None

    @property
    def study(self) -> Study | Results | None:
        """What the Studies tab last found."""
        return self._studies.result

    def close(self) -> None:
        """Stop the simulations and remove the lab."""
        self._measurer.cancel()
        self._studies.stop()
        self._board.close()
        for control in self._controls.values():
            if control.editor is not None:
                control.editor.widget.close()
        self._widget.close()

    def __repr__(self) -> str:
        return f"<The lab for {self._given.title}: it shows in a running notebook>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if in_report():
            return show_game(self._question.game)
        if not self._has_been_shown:  # a script that shows no lab gets the rules that it gave
            self._has_been_shown = True
            self._files.resume()
            if is_shared():
                self._board._resume()
                self._resume_menus()
            self._update()
        return self._widget._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def _resume_menus(self) -> None:
        """In a notebook the cell chooses the bots and games. A page of the app has no cell."""
        for menu in ("bots", "games"):
            if choice := self._documents.notes.get(menu):
                self._act(menu, choice)

    def _build_controls(self, game: Game) -> None:
        self._controls = {
            name: self._controls.get(name) or RuleControl(game, info, partial(self._change, name))
            for name, info in game.fields.items()
        }
        self._rules.children = [control.widget for control in self._controls.values()]
        editors = {
            editor_title(name): [control.editor.widget, self._figures.echo]
            for name, control in self._controls.items()
            if control.editor is not None
        }
        self._tabs.set_pages(
            {
                "Play": [self._board.widget],
                **({} if is_shared() else {"Table": [self._hosting.widget]}),
                "Replay": [self._replays.widget],
                **editors,
                "Rules in code": [self._functions],
                "Versions": [self._versions.widget],
                "Studies": [self._studies.widget],
                "Python and files": [self._keeping.widget],
            }
        )

    def _go_to(self, way: str, version: Version, game: Game) -> None:
        """With the bots and games of its kept figures, so that nothing is played again."""
        with self._measurer.lock:
            question = replace(self._question, against=game) if way == "branch" else self._question
            runs = [run for run in version.figures if run.seed == question.seed]
            asked = [(tuple(run.bots.split(", ")), run.games) for run in runs]
            now = question.bots[:1] if self._is_uniform else question.bots
            if asked and (now, question.games) not in asked:
                with suppress(BadInput):  # as with a bot that was a function in another kernel
                    question = replace(question, bots=lineup(game, asked[0][0]), games=asked[0][1])
            self._question = question
            self._documents.edit(Settings.of_version(game, self._given))
            self._update()
            if way == "play":
                self._board._receive("new", None, None)
                self._tabs.choose("Play")

    def _change(self, name: str, value: Any) -> None:
        with self._measurer.lock:
            is_slider = isinstance(value, int | float) and not isinstance(value, bool)
            settings = self._documents.content.with_value(name, value)
            self._documents.edit(settings, gesture=name if is_slider else None)
            self._update(move_entries=False)

    def _update(self, *, move_entries: bool = True) -> None:
        """Rebuild the variant from the document, and bring everything else into step."""
        with self._measurer.lock:
            self._measurer.cancel()
            settings = self._documents.content
            try:
                game = settings.game(self._given)
                self._board.offer(game)
                self._question, self._fault = replace(self._question, game=game), ""
            except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
                self._fault = error_text(error)
            self._show_settings(settings, move_entries)
            if is_shared() and self._has_been_shown:
                visitors.note_rules(self._given, self._question.game, self._fault)
            self._draw_header()
            self._functions.html = rules_in_code(self._question.game)
            self._studies.refresh()
            self._keeping.show(None if self._fault else Reading(self._question))
            if self._fault:
                self._figures.fail(self._fault)
            elif not in_report():
                self._figures.wait()
                self._measurer.ask(self._question)

    def _show_settings(self, settings: Settings, move_entries: bool) -> None:
        start, question = settings.start(self._given), self._question
        spans = {name: (info.kind, info.low, info.high) for name, info in start.fields.items()}
        if spans != self._spans or not self._tabs.chosen:
            self._controls = {
                n: c for n, c in self._controls.items() if spans.get(n) == self._spans[n]
            }
            self._spans = spans
            self._build_controls(start)
        for name, info in start.fields.items():
            draft = replace(info, value=settings.values[name])
            control = self._controls[name]
            control.show(draft.value, self._fault, move_entry=move_entries)
            # Valid rules may have tidied the draft back into what it was.
            control.label(draft if self._fault else question.game.fields[name], question.against)

    def _show_reading(self, reading: Reading) -> None:
        self._keeping.reading = reading
        self._figures.show(reading)

    def _replay(self, results: Results, game: int) -> None:
        self._tabs.choose("Replay")
        self._replays.open(results, game)

    def _draw_header(self) -> None:
        question, game, settings = self._question, self._question.game, self._documents.content
        presets = {"": "none"} | {name: name for name in self._given.presets}
        if settings.preset and settings.changes(self._given):
            presets[settings.preset] += ", changed"
        counts = {str(count): f"{count:,}" for count in sorted({*GAME_COUNTS, question.games})}
        lineup = ",".join(dict.fromkeys(question.bots) if self._is_uniform else question.bots)
        bots = {name: name for name in (*game.bots, *self._pairings(), lineup)}
        menus = [
            ("Preset", "preset", presets, settings.preset),
            ("Bots", "bots", bots, lineup),
            ("Games", "games", counts, str(question.games)),
        ]
        is_changed = (settings, question.against) != (Settings.of(self._given), self._first_against)
        row = box(
            "wb-row",
            words("wb-title", f"{game.title} lab"),
            *(markup.labelled(menu[0], markup.choice(*menu)) for menu in menus if len(menu[2]) > 1),
            markup.button("Reset", "reset", enabled=is_changed),
            *[markup.button("Manual", "manual")] * (not is_shared()),
        )
        code = (badge(name, "changed", tip) for name, tip in game.code_changes.items())
        about = self._given.presets.get(settings.preset, game.summary)
        summary = box("wb-row wb-summary", words("wb-muted", about), *code)
        self._header.html = row + self._files.html() + summary

    @property
    def _is_uniform(self) -> bool:
        return len(set(self._question.bots)) == 1

    def _pairings(self) -> list[str]:
        game = self._question.game
        if game.seats != 2:
            return []
        return [f"{a},{b}" for a in game.bots for b in game.bots if a != b]

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        if action == "manual" and not is_shared():
            return f"The manual opens in a new tab, at {manual.show()}"
        with self._measurer.lock:
            before = self._documents.content, self._question
            try:
                return self._act(action, value)
            finally:
                if before[0] is self._documents.content and before[1] is self._question:
                    self._draw_header()
                else:
                    self._update()

    def _act(self, action: str, value: Any) -> Reply:
        if action in ("bots", "games"):
            self._documents.note(action, value)
        match action:
            case "bots":
                self._question = replace(self._question, bots=tuple(value.split(",")))
            case "games":
                self._question = replace(self._question, games=int(value))
            case "reset":
                self._question = replace(self._question, against=self._first_against)
                self._documents.edit(Settings.of(self._given))
            case "preset":
                settings, displaced = with_preset(self._documents.content, self._given, value)
                self._documents.edit(settings)
                if displaced:
                    return f"This preset needs its own {listed(displaced)}. Undo brings back yours."
            case _:
                return self._files.receive(action, value)
        return None
