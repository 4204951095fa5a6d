"""`wb.edit_map`: draw a Subversion map, and see whether it is fair."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

import workbench as wb
from workbench.engine.drawing.svg import scene_svg
from workbench.games.subversion import maps
from workbench.games.subversion.maps import HexMap, document
from workbench.games.subversion.maps.drawing import map_scene
from workbench.games.subversion.maps.generator import LARGEST_SEED
from workbench.games.subversion.maps.graph import survey
from workbench.games.subversion.tools import panel, toolbar, trials
from workbench.games.subversion.tools.actions import draw_on, set_option
from workbench.games.subversion.tools.desk import Desk
from workbench.parts.files import PathLike
from workbench.ui.board.widget import Board
from workbench.ui.kit.assets import static_file, stylesheet
from workbench.ui.kit.background import Background
from workbench.ui.kit.beacon import Beacon
from workbench.ui.kit.document import Documents, Kind
from workbench.ui.kit.file_bar import FileBar
from workbench.ui.kit.file_forms import SaveForm
from workbench.ui.kit.paths import is_shared
from workbench.ui.kit.surface import SCRIPT, Html, Reply, Surface
from workbench.ui.lab.verdict import changes_text
from workbench.ui.pages.static_html import in_report

Begin = Callable[[FileBar[HexMap]], None]
"""Says, or brings back, what was left unsaved."""
SEEDS_SEARCHED = 30
FILE = "my-map.json"
EXPORTS = {
    "Export for Tiled": (".tmx", ".tmj"),
    "Export as GraphML": (".graphml",),
    "Export to print": (".svg",),
}
MAPS = Kind(
    name="map",
    game="subversion",
    suffixes=(".json", ".tmx", ".tmj"),
    read=maps.load,
    write=lambda hexmap, path, overwrite: maps.save(hexmap, path, overwrite=overwrite),
    to_data=document.to_document,
    from_data=document.from_document,
)


def edit_map(source: PathLike | HexMap | wb.Game | None = None) -> MapEditor:
    """The editor of a map, of a map's name or file, or of a variant. See `wb.edit_map`."""
    game, file = wb.game("subversion"), None
    if isinstance(source, wb.Game):
        game, hexmap = source, source.rules.hexmap
    elif source is None or isinstance(source, HexMap):
        hexmap = source or game.rules.hexmap
    elif not isinstance(source, str | os.PathLike):
        raise wb.BadInput(f"Give a map, its name, a file or a game, not a {type(source).__name__}.")
    elif source in document.SHIPPED:
        hexmap = document.shipped(str(source))
    else:
        file, hexmap = Path(source).expanduser().absolute(), HexMap()
    screen = "app" if is_shared() else str(file or document.to_json(hexmap))
    documents = Documents(MAPS, hexmap, FILE, screen)
    if file:
        documents.open(file, blank=hexmap if file.suffix == ".json" else None)
    return MapEditor(game, documents, FileBar.greet if file else FileBar.resume)


class Sheet(Surface):
    """The editor's widget. A part is sent only when it changes. Drags stay in the browser."""

    _esm = SCRIPT + static_file("map_editor.js", Path(__file__).parent)
    _css = stylesheet() + static_file("map_editor.css", Path(__file__).parent)
    top = Html().tag(sync=True)
    bottom = Html().tag(sync=True)
    fairness = Html().tag(sync=True)
    analysis = Html().tag(sync=True)
    drawing = Html().tag(sync=True)
    heat = Html().tag(sync=True)
    tools = traitlets.Dict().tag(sync=True)


class MapEditor:
    """What `wb.edit_map` returns."""

    def __init__(
        self, game: wb.Game, documents: Documents[HexMap], begin: Begin | None = None
    ) -> None:
        self._game, self._documents = game, documents
        self._desk = Desk(documents)
        exports = [
            SaveForm(f"file export {ends[0]}", label, f"my-map{ends[0]}", self._export, ends)
            for label, ends in EXPORTS.items()
        ]
        self._files = FileBar(documents, exports)
        self._settings = toolbar.Settings(game.quick_bot)
        self._lock = threading.RLock()
        self._background = Background()
        self._trial: trials.Trial | None = None
        self._board: Board | None = None
        self._drawn: HexMap | None = None
        self._fitted: object = None
        self._fittings = 0
        self._sheet = Sheet(lambda action, value, _: self._receive(action, value))
        self._board_box, self._beacon = ipywidgets.VBox(), Beacon()
        self.widget = ipywidgets.VBox([self._sheet, self._board_box, self._beacon])
        self.widget.add_class("wb-screen")
        if begin:
            begin(self._files)
            self._draw()

    @property
    def map(self) -> HexMap:
        """The map as it now stands."""
        return self._desk.map

    @property
    def game(self) -> wb.Game:
        """Subversion on that map, to play or simulate."""
        return trials.on_map(self._game, self.map)

    def close(self) -> None:
        """Stop the bots and remove the editor. Unsaved work stays in its draft."""
        with self._lock:
            self._background.cancel()
            if self._board:
                self._board.close()
            self._sheet.close()
            self.widget.close()

    def __repr__(self) -> str:
        return f"<An editor of the map {self.map.name!r}: it shows in a running notebook>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if in_report():
            return {"image/svg+xml": str(scene_svg(map_scene(self.map)))}
        return self.widget._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def _receive(self, action: str, value: Any) -> Reply:
        before = self.map
        try:
            with self._lock:
                try:
                    return self._act(action, value)
                finally:
                    self._draw()
        finally:
            if self.map is not before:
                self._changed(self.map)

    def _changed(self, hexmap: HexMap) -> None:
        """For an editor whose map is also someone else's."""

    def _act(self, action: str, value: Any) -> Reply:
        settings = self._settings
        if self._files.takes(action):
            return self._files.receive(action, value)
        match action:
            case "start" if value:
                left = self._documents.current
                self._documents.new(HexMap() if value == "blank" else document.shipped(value), FILE)
                self._files.say_left(left)
            case "generate":
                self._generate(settings.seed + int(value or 0))
            case "search":
                self._trial = None
                self._background.start(self._search, self._show_status)
            case "play":
                self._play()
            case "fit":
                self._fittings += 1
            case "bot":
                settings.bot = value
                self._start_trial()
            case "seed" | "rings" | "symmetric":
                set_option(settings, action, value)
            case _:
                draw_on(self._desk, action, value)
        return None

    def _export(self, path: Path, overwrite: bool) -> None:
        maps.save(self.map, path, tile_length=self._game.rules.tile_length, overwrite=overwrite)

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
            self._files.say(f"Seed {found} is the fairest that the bots found.")
            self._draw()
        self._changed(self.map)

    def _play(self) -> None:
        board = wb.play(self.game)
        if self._board:
            self._board.close()
        self._board, self._board_box.children = board, [board.widget]
        self._beacon.show_previous()

    def _draw(self) -> None:
        desk, sheet, rules = self._desk, self._sheet, self._game.rules
        desk.select(desk.selection)
        if self._fitted is not self._documents.current:
            self._fitted, self._fittings = self._documents.current, self._fittings + 1
        with sheet.hold_sync():
            if self._drawn is not self.map:
                self._drawn = self.map
                found = survey(self.map, rules.tile_length, rules.connect_speed)
                sheet.drawing = panel.drawing(self.map, found)
                sheet.analysis = panel.analysis(self.map, found, rules.connect_speed)
                self._start_trial()
            bars = toolbar.map_bar(desk) + toolbar.tool_bar(desk) + toolbar.node_bar(desk)
            sheet.top = self._files.html() + bars
            sheet.bottom = toolbar.generator_bar(self._settings)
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
        except wb.BadInput as error:
            self._show_trial(f"Bots will play it once they can. {error}")
            return
        self._show_trial("Bots are playing… The first time, their code takes a while to compile.")
        games = trials.SEARCH_BOT_GAMES if bot in ("search", "expert") else trials.GAMES

        def job(stale: threading.Event) -> None:
            def report(trial: trials.Trial) -> None:
                with self._lock:
                    if not stale.is_set():
                        self._trial = trial
                        self._show_trial("")

            game, waiting = (
                trials.on_map(self._game, hexmap),
                partial(self._show_status, stale=stale),
            )
            trials.try_map(game, bot, games, 1, stale, report, waiting)

        if not in_report():
            self._background.start(job, self._show_status)

    def _show_status(self, status: str, stale: threading.Event) -> None:
        with self._lock:
            if not stale.is_set():
                self._trial = None
                self._show_trial(status)

    def _show_trial(self, status: str) -> None:
        bots, bot = self._game.bots, self._settings.bot
        rules = changes_text(self._game, leaving_out=("map", "random_board")) or "the standard ones"
        self._sheet.fairness = panel.fairness(self.map, self._trial, status, bots, bot, rules)
        self._sheet.heat = panel.heat(self.map, self._trial)


class RuleEditor(MapEditor):
    """The same editor in the lab, where the map, playable or not, is the rule's value."""

    def __init__(self, change: Callable[[Any], None]) -> None:
        game = wb.game("subversion")
        self._change = change
        super().__init__(game, Documents(MAPS, game.rules.hexmap, FILE, "lab"))

    def show(self, value: Any, _error: str) -> None:
        hexmap = document.shipped(value) if isinstance(value, str) else MAPS.from_data(value)
        with self._lock:
            self._documents.follow(hexmap, FILE)
            self._draw()

    def _changed(self, hexmap: HexMap) -> None:
        names = (name for name in document.SHIPPED if document.shipped(name) == hexmap)
        self._change(next(names, None) or MAPS.to_data(hexmap))
