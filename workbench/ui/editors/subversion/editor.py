"""`wb.edit_map`: draw a Subversion map, and see whether it is fair."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from workbench.engine import registry
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.files import PathLike
from workbench.engine.game import Game
from workbench.engine.svg import scene_svg
from workbench.games.subversion import maps
from workbench.games.subversion.drawing import map_scene
from workbench.games.subversion.maps import HexMap, document
from workbench.games.subversion.maps.generator import LARGEST_SEED
from workbench.games.subversion.maps.graph import survey
from workbench.ui.assets import static_file, stylesheet
from workbench.ui.board import Board, play
from workbench.ui.editors.subversion import keeping, panel, toolbar, trials
from workbench.ui.editors.subversion.actions import draw_on, set_option
from workbench.ui.editors.subversion.desk import Desk
from workbench.ui.markup import words
from workbench.ui.paths import typed_path
from workbench.ui.static_html import in_report

SEEDS_SEARCHED = 30


def edit_map(source: PathLike | HexMap | Game | None = None) -> MapEditor:
    """An editor for Subversion's maps, in which bots try the map after every change.

    Args:
        source: A shipped map's name, a file (our JSON, or Tiled's TMX or JSON), a map, or a variant
            of Subversion, whose map is drawn on and whose rules the bots play by. A .json file that
            does not exist yet begins as a blank map.
    """
    game, file = registry.game("subversion"), None
    if isinstance(source, Game):
        if source.base_name != game.base_name:
            raise BadInput(f"This editor draws Subversion's maps. Use wb.lab for {source.title}.")
        game, hexmap = source, source.rules.hexmap
    elif source is None or isinstance(source, HexMap):
        hexmap = source or game.rules.hexmap
    elif not isinstance(source, str | os.PathLike):
        raise BadInput(f"Give a map, its name, a file or a game, not a {type(source).__name__}.")
    elif source in document.SHIPPED:
        hexmap = document.shipped(str(source))
    else:
        file = Path(source).expanduser().absolute()
        is_new = file.suffix == ".json" and not file.exists()
        hexmap = HexMap() if is_new else maps.load(source)
    keeper = keeping.Keeper(str(file or document.to_json(hexmap)), hexmap, file)
    editor = MapEditor(game, keeper, os.fspath(source) if file else None)  # type: ignore[arg-type]
    editor._receive("recover", None)
    return editor


class Sheet(anywidget.AnyWidget):
    """Each part is sent only when it changes. The browser alone follows a drag."""

    _esm = static_file("surface.js").partition("export default")[0] + static_file("map_editor.js")
    _css = stylesheet() + static_file("map_editor.css")
    top = traitlets.Unicode().tag(sync=True)
    bottom = traitlets.Unicode().tag(sync=True)
    fairness = traitlets.Unicode().tag(sync=True)
    analysis = traitlets.Unicode().tag(sync=True)
    drawing = traitlets.Unicode().tag(sync=True)
    heat = traitlets.Unicode().tag(sync=True)
    tools = traitlets.Dict().tag(sync=True)


class MapEditor:
    """What `wb.edit_map` returns."""

    def __init__(self, game: Game, keeper: keeping.Keeper, file_name: str | None = None) -> None:
        self._game, self._keeper = game, keeper
        self._desk = Desk(keeper.saved)
        self._settings = toolbar.Settings(game.quick_bot, file_name or toolbar.Settings.file)
        self._lock = threading.RLock()
        self._background = trials.Background(self._show_status)
        self._trial: trials.Trial | None = None
        self._board: Board | None = None
        self._drawn: HexMap | None = None
        self._message = ""
        self._fittings = 0
        self._changed: Callable[[HexMap], None] = lambda _: None
        self._sheet = Sheet()
        self._sheet.on_msg(lambda _, sent, __: self._receive(sent["action"], sent["value"]))
        self._widget = ipywidgets.VBox([self._sheet])

    @property
    def map(self) -> HexMap:
        """The map as it now stands."""
        return self._desk.map

    @property
    def game(self) -> Game:
        """Subversion on that map, to play or simulate."""
        return trials.on_map(self._game, self.map)

    def close(self) -> None:
        """Stop the bots and remove the editor. Unsaved work stays in its draft."""
        with self._lock:
            self._background.cancel()
            if self._board:
                self._board.close()
            self._sheet.close()
            self._widget.close()

    def __repr__(self) -> str:
        return f"<An editor of the map {self.map.name!r}: it shows in a running notebook>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if in_report():
            return {"image/svg+xml": scene_svg(map_scene(self.map))}
        return self._widget._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def _receive(self, action: str, value: Any) -> None:
        with self._lock:
            before, self._message = self.map, ""
            try:
                self._act(action, value)
                # Opening a map is no edit, so any draft of the one before it stays.
                if self.map is not before and action not in ("open", "start"):
                    self._keeper.note(self.map)
            except WorkbenchError as error:
                self._message = words("wb-error", str(error))
            self._draw()
        if self.map is not before:
            self._changed(self.map)

    def _act(self, action: str, value: Any) -> None:
        settings = self._settings
        match action:
            case "recover":
                if (draft := self._keeper.recover()) is not None and draft != self.map:
                    self._desk.change(draft)
                    self._say(
                        "Your unsaved work is back. Undo returns to the map as it was opened."
                    )
            case "offer draft":  # the lab's rules, not a draft, say which map is in force
                if (draft := self._keeper.recover()) is not None and draft != self.map:
                    self._desk.later.append(draft)
                    self._say("Redo brings back your unsaved work.")
            case "start" if value:
                self._open(HexMap() if value == "blank" else document.shipped(value), None)
            case "open":
                file = typed_path(settings.file)
                self._open(maps.load(file), file)
            case "save":
                settings.file = str(self._keeper.save(self.map, settings.file))
                self._say(f"Saved as {settings.file}.")
            case "export" if value:
                tile_length = self._game.rules.tile_length
                self._say(f"Wrote {keeping.export(self.map, settings.file, value, tile_length)}.")
            case "generate":
                self._generate(settings.seed + int(value or 0))
            case "search":
                self._trial = None
                self._background.start(self._search)
            case "play":
                self._play()
            case "fit":
                self._fittings += 1
            case "bot":
                settings.bot = value
                self._start_trial()
            case "file" | "seed" | "rings" | "symmetric":
                set_option(settings, action, value)
            case _:
                draw_on(self._desk, action, value)

    def _say(self, text: str) -> None:
        self._message = words("wb-notice", text)

    def _open(self, hexmap: HexMap, file: Path | None) -> None:
        was_unsaved = self.map != self._keeper.saved
        self._desk.change(hexmap)
        self._keeper.opened(hexmap, file)
        self._fittings += 1
        if was_unsaved:
            self._say("The map before this one was not saved. Undo brings it back.")

    def _board_of(self, seed: int) -> HexMap:
        rings, symmetric = self._settings.rings, self._settings.symmetric
        return maps.generate(seed, self.map.players, rings=rings, symmetric=symmetric)

    def _generate(self, seed: int) -> None:
        self._desk.change(self._board_of(seed))
        self._settings.seed, self._drawn = seed, None
        self._fittings += 1

    def _search(self, stale: threading.Event) -> None:
        seeds = [(self._settings.seed + n + 1) % (LARGEST_SEED + 1) for n in range(SEEDS_SEARCHED)]
        found = trials.fairest(
            self._game,
            ((seed, self._board_of(seed)) for seed in seeds),
            stale,
            lambda seed: self._show_status(f"Bots are trying seed {seed}…", stale),
        )
        with self._lock:
            if found is None or stale.is_set():
                return
            self._generate(found)
            self._say(f"Seed {found} is the fairest that the bots found.")
            self._draw()
            self._keeper.note(self.map)
        self._changed(self.map)

    def _play(self) -> None:
        board = play(self.game)
        if self._board:
            self._board.close()
        self._board, self._widget.children = board, [self._sheet, board._widget]
        self._say("The board is under the editor.")

    def _draw(self) -> None:
        desk, sheet, rules = self._desk, self._sheet, self._game.rules
        with sheet.hold_sync():
            if self._drawn is not self.map:
                self._drawn = self.map
                found = survey(self.map, rules.tile_length, rules.connect_speed)
                sheet.drawing = panel.drawing(self.map, found)
                sheet.analysis = panel.analysis(self.map, found, rules.connect_speed)
                self._start_trial()
            files = toolbar.file_bar(desk, self._settings, unsaved=self.map != self._keeper.saved)
            sheet.top = files + toolbar.tool_bar(desk) + toolbar.node_bar(desk)
            sheet.bottom = self._message + toolbar.generator_bar(self._settings)
            sheet.tools = {
                "tool": desk.tool,
                "unit": panel.UNIT,
                "selection": sorted(desk.selection),
                "clipboard": list(desk.clipboard),
                "images": [[image.mirror, image.sixths] for image in desk.symmetry],
                "fittings": self._fittings,
            }

    def _start_trial(self) -> None:
        self._background.cancel()
        self._trial, hexmap, bot = None, self.map, self._settings.bot
        try:
            hexmap.check_playable()
        except BadInput as error:
            self._show_trial(f"Bots will play it once they can. {error}")
            return
        self._show_trial("Bots are playing… The first time, their code takes a while to compile.")
        games = trials.SEARCH_BOT_GAMES if bot == "search" else trials.GAMES

        def job(stale: threading.Event) -> None:
            def report(trial: trials.Trial) -> None:
                with self._lock:
                    if not stale.is_set():
                        self._trial = trial
                        self._show_trial("")

            trials.try_map(trials.on_map(self._game, hexmap), bot, games, 1, stale, report)

        if not in_report():
            self._background.start(job)

    def _show_status(self, status: str, stale: threading.Event) -> None:
        with self._lock:
            if not stale.is_set():
                self._trial = None
                self._show_trial(status)

    def _show_trial(self, status: str) -> None:
        bots, bot = self._game.bots, self._settings.bot
        self._sheet.fairness = panel.fairness(self.map, self._trial, status, bots, bot)
        self._sheet.heat = panel.heat(self.map, self._trial)


class RuleEditor:
    """The same editor in the lab, where each playable map becomes the rule's value."""

    def __init__(self, change: Callable[[Any], None]) -> None:
        self._change = change
        self._editor: MapEditor | None = None
        self._value: Any = None
        self._error = ipywidgets.HTML()
        self.widget = ipywidgets.VBox([self._error])

    def show(self, value: Any, error: str) -> None:
        self._error.value = words("wb wb-error", error)
        if value == self._value:
            return
        self._value = value
        hexmap = (
            document.shipped(value) if isinstance(value, str) else document.from_document(value)
        )
        if self._editor is None:
            keeper = keeping.Keeper(f"lab {document.to_json(hexmap)}", hexmap, None)
            self._editor = MapEditor(registry.game("subversion"), keeper)
            self._editor._receive("offer draft", None)
            self._editor._changed = self._edited
            self.widget.children = [self._error, self._editor._widget]
        else:
            with self._editor._lock:
                self._editor._open(hexmap, None)
                self._editor._draw()

    def _edited(self, hexmap: HexMap) -> None:
        with suppress(BadInput):  # the editor itself says why a map cannot be played yet
            hexmap.check_playable()
            self._value = document.to_document(hexmap)
            self._change(self._value)
