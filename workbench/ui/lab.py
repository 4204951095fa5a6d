"""`wb.lab`: rule controls, live charts and the board, together."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from workbench.bots import arena
from workbench.bots.lineup import Bots
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.page import Study
from workbench.study.results import Results
from workbench.study.run import LARGEST_SEED, MOST_GAMES, whole_number
from workbench.study.simulate import DEFAULT_BOTS, DEFAULT_SEED, require_game
from workbench.ui import markup
from workbench.ui.board import play
from workbench.ui.controls import RuleControl, editor_title
from workbench.ui.display import show_game
from workbench.ui.explorer import Replays
from workbench.ui.lab_figures import LabFigures
from workbench.ui.lab_keeping import Keeping
from workbench.ui.lab_studies import Studies
from workbench.ui.markup import badge, box, error_text, words
from workbench.ui.measuring import Measurer, Question, Reading
from workbench.ui.static_html import in_report
from workbench.ui.surface import Surface

GAME_COUNTS = (50, 200, 1_000, 5_000, 20_000)
REPLAY_TAB = 1


def lab(
    game: Game,
    bots: Bots = DEFAULT_BOTS,
    games: int = 200,
    seed: int = DEFAULT_SEED,
    *,
    against: Game | None = None,
) -> Lab:
    """Controls for a game's rules, with figures that follow them and a board to try them on.

    Args:
        game: The rules to begin from.
        bots: One bot for every seat, or one a seat.
        games: How many games to play after each change.
        seed: Both sides play the same seeds, so that they differ only by the rules.
        against: The rules to show alongside. By default, the game's unchanged rules.
    """
    game = require_game(game)
    against = game.base if against is None else require_game(against)
    if against.base_name != game.base_name:
        raise BadInput(f"{game.title} cannot be set against {against.title}, another game.")
    lineup = tuple(arena.lineup(game, bots))
    games = whole_number("games", games, 1, MOST_GAMES)
    return Lab(Question(game, against, lineup, games, whole_number("seed", seed, 0, LARGEST_SEED)))


class Lab:
    """What `wb.lab` returns. `game` and `results` are what it shows."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._given = self._start = question.game
        self._preset = ""
        self._changes: dict[str, Any] = {}  # to `_start`, as the controls have them
        self._fault = ""
        self._controls: dict[str, RuleControl] = {}
        self._measurer = Measurer(self._show_reading)
        self._figures = LabFigures(self._replay)
        self._board = play(question.game)
        self._replays = Replays("Click a game in the chart to step through it here.")
        self._keeping = Keeping(question.game, self._load_rules)
        self._studies = Studies(lambda: replace(self._question, game=self.game))
        self._header = Surface(self._receive)
        self._rules = ipywidgets.VBox().add_class("wb-lab-rules")
        self._tabs = ipywidgets.Tab()
        top = ipywidgets.HBox([self._rules, self._figures.widget]).add_class("wb-lab-top")
        self._widget = ipywidgets.VBox([self._header, top, self._tabs]).add_class("wb-lab")
        self._widget.add_class("wb-explorer")
        self._begin_from(question.game)

    @property
    def game(self) -> Game:
        """The variant that the controls describe."""
        if self._fault:
            raise BadInput(f"The lab's rules cannot be played. {self._fault}")
        return self._question.game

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
        self._widget.close()

    def __repr__(self) -> str:
        return f"<The lab for {self._given.title}: it shows in a running notebook>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if in_report():
            return show_game(self._question.game)
        return self._widget._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def _begin_from(self, game: Game, preset: str = "") -> None:
        with self._measurer.lock:
            self._start, self._preset, self._changes = game, preset, {}
            if list(game.fields) != list(self._controls) or not self._tabs.children:
                self._build_controls(game)
            self._update(move_entries=True)

    def _build_controls(self, game: Game) -> None:
        self._controls = {
            name: self._controls.get(name) or RuleControl(game, info, partial(self._change, name))
            for name, info in game.fields.items()
        }
        self._rules.children = [control.widget for control in self._controls.values()]
        editors = [
            (editor_title(name), control.editor.widget)
            for name, control in self._controls.items()
            if control.editor is not None
        ]
        tabs = [
            ("Play", self._board._widget),
            ("Replay", self._replays.widget),
            *editors,
            ("Studies", self._studies.widget),
            ("Python and files", self._keeping.widget),
        ]
        self._tabs.children = [widget for _, widget in tabs]
        self._tabs.titles = [title for title, _ in tabs]

    def _change(self, name: str, value: Any) -> None:
        with self._measurer.lock:
            self._changes[name] = value
            if value == self._start.fields[name].value:
                del self._changes[name]
            self._update()

    def _update(self, *, move_entries: bool = False) -> None:
        """Rebuild the variant from the controls, and bring everything else into step."""
        self._measurer.cancel()
        try:
            game = self._start.variant(**self._changes) if self._changes else self._start
            self._board._offer(game)
            self._question, self._fault = replace(self._question, game=game), ""
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            self._fault = error_text(error)
        for name, info in self._start.fields.items():
            draft = replace(info, value=self._changes.get(name, info.value))
            control = self._controls[name]
            control.show(draft.value, self._fault, move_entry=move_entries)
            # Valid rules may have tidied the draft back into what it was.
            control.label(draft if self._fault else game.fields[name], self._question.against)
        self._header.html = self._header_html()
        self._studies.refresh()
        self._keeping.show(None if self._fault else Reading(self._question))
        if self._fault:
            self._figures.fail(self._fault)
        elif not in_report():
            self._figures.wait()
            self._measurer.ask(self._question)

    def _show_reading(self, reading: Reading) -> None:
        self._keeping.reading = reading
        self._figures.show(reading)

    def _replay(self, results: Results, game: int) -> None:
        self._tabs.selected_index = REPLAY_TAB
        self._replays.open(results, game)

    def _load_rules(self, path: str) -> None:
        self._begin_from(self._given.with_rules(path))

    def _header_html(self) -> str:
        question, game = self._question, self._question.game
        presets = {"": "none"} | {name: name for name in self._given.presets}
        counts = {str(count): f"{count:,}" for count in sorted({*GAME_COUNTS, question.games})}
        lineup = ",".join(dict.fromkeys(question.bots) if self._is_uniform else question.bots)
        bots = {name: name for name in (*game.bots, *self._pairings(), lineup)}
        menus = [
            ("Preset", "preset", presets, self._preset),
            ("Bots", "bots", bots, lineup),
            ("Games", "games", counts, str(question.games)),
        ]
        row = box(
            "wb-row",
            words("wb-title", f"{game.title} lab"),
            *(markup.labelled(menu[0], markup.choice(*menu)) for menu in menus if len(menu[2]) > 1),
            markup.button("Reset", "preset", "", enabled=self._is_touched),
        )
        code = (badge(name, "changed", tip) for name, tip in game.code_changes.items())
        return row + box(
            "wb-row",
            words("wb-muted", self._given.presets.get(self._preset, game.summary)),
            *code,
        )

    @property
    def _is_uniform(self) -> bool:
        return len(set(self._question.bots)) == 1

    @property
    def _is_touched(self) -> bool:
        return bool(self._changes) or self._start is not self._given

    def _pairings(self) -> list[str]:
        game = self._question.game
        if game.seats != 2:
            return []
        return [f"{a},{b}" for a in game.bots for b in game.bots if a != b]

    def _receive(self, action: str, value: str, _stamp: str | None) -> None:
        actions: dict[str, Callable[[str], None]] = {
            "preset": self._choose_preset,
            "bots": lambda bots: self._ask(bots=tuple(bots.split(","))),
            "games": lambda games: self._ask(games=int(games)),
        }
        try:
            actions[action](value)
        except Exception as error:  # noqa: BLE001 - a preset may not fit a designer's variant
            self._header.html = self._header_html() + words("wb-error", error_text(error))

    def _choose_preset(self, name: str) -> None:
        self._begin_from(self._given.preset(name) if name else self._given, name)

    def _ask(self, **settings: Any) -> None:
        with self._measurer.lock:
            self._question = replace(self._question, **settings)
            self._update()
