"""The battle editor: paint terrain, build bands, place them, and save the battle."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, product
from typing import Any

import ipywidgets

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.scene import Scene
from workbench.engine.svg import scene_html
from workbench.games.herotable import drawing, files
from workbench.games.herotable.battle import (
    GROUND,
    OPEN_FIELD,
    SIDES,
    SIZE,
    STOCK,
    Battle,
    Heroband,
    checked_bands,
    numbered,
    square_name,
    square_of,
    stock_band,
)
from workbench.ui import markup
from workbench.ui.board import Board, play
from workbench.ui.herotable.band_table import band_table, edited
from workbench.ui.markup import box, button, words
from workbench.ui.paths import new_file, typed_path
from workbench.ui.surface import Surface

SQUARES = list(product(range(SIZE), range(SIZE)))


class BattleEditor:
    """The draft may lack a side, as it must between two edits; only a whole battle is passed on."""

    def __init__(
        self, change: Callable[[Any], None], on_play: Callable[[], None] | None = None
    ) -> None:
        self._change, self._on_play = change, on_play
        self._draft = files.shipped_battle("crossroads")
        self._shown: Any = None
        self._earlier: list[Battle] = []
        self._brush = "w"
        """A terrain mark, or the number of the band that a click places."""
        self._error = self._notice = ""
        self.widget = Surface(self._receive)

    def show(self, value: Any, error: str) -> None:
        if value != self._shown:
            self._shown, self._draft = value, files.make_battle(**value)
        self._error = error
        self._draw()

    def _receive(self, action: str, value: Any, _stamp: str | None) -> None:
        before, self._error, self._notice = self._draft, "", ""
        try:
            self._act(action, value)
            if self._draft != before and action != "undo":
                self._earlier.append(before)
            whole = files.make_battle(**self._draft.model_dump())
            if self._draft != before:
                self._shown = whole.model_dump(mode="json")
                self._change(self._shown)
            if action == "save":
                self._notice = f"Saved {self._save(whole, value)}."
            elif action == "play" and self._on_play:
                self._on_play()
        except BadInput as error:
            self._error = str(error)
        self._draw()

    def _act(self, action: str, value: Any) -> None:
        bands = self._draft.bands
        match action.split()[0]:
            case "brush":
                self._brush = value
            case "undo" if self._earlier:
                self._draft = self._earlier.pop()
            case "title":
                self._set(name=value[:80])
            case "paint" if self._brush in GROUND:
                self._paint(value)
            case "paint" if int(self._brush) < len(bands):
                self._set(bands=edited(bands, f"band {self._brush} square", value[-1]))
            case "band":
                self._set(bands=edited(bands, action, value))
            case "add":
                self._add(stock_band(value, action.split()[1]))
            case "remove":
                self._brush = "w"
                self._set(bands=bands[: int(value)] + bands[int(value) + 1 :])
            case "open":
                self._draft = files.load_battle(typed_path(value))
            case "roster":
                loaded = files.load_roster(typed_path(value))
                sides = {band.side for band in loaded}
                self._set(bands=(*loaded, *(band for band in bands if band.side not in sides)))

    def _set(self, **parts: Any) -> None:
        self._draft = self._draft.model_copy(update=parts)

    def _paint(self, names: list[str]) -> None:
        rows = [line.split() for line in self._draft.terrain.splitlines()]
        for x, y in map(square_of, names):
            rows[SIZE - 1 - y][x] = self._brush
        self._set(terrain="".join(" ".join(row) + "\n" for row in rows))

    def _add(self, band: Heroband) -> None:
        taken = {other.name.lower() for other in self._draft.bands if other.side == band.side}
        names = (band.name + f" {number}" * (number > 1) for number in count(1))
        named = band.model_copy(update={"name": next(n for n in names if n.lower() not in taken)})
        self._set(bands=checked_bands(numbered([*self._draft.bands, named])))

    @staticmethod
    def _save(battle: Battle, name: str) -> object:
        path = new_file(name, ".toml")
        is_sheet = path.suffix.lower() == ".csv"
        return (
            files.save_roster(battle.bands, path) if is_sheet else files.save_battle(battle, path)
        )

    def _draw(self) -> None:
        brushes = (
            button(
                kind.title() + " ground" * (kind != "woods"),
                "brush",
                mark,
                pressed=mark == self._brush,
            )
            for mark, kind in GROUND.items()
        )
        tools = box(
            "wb-row",
            markup.field("text", "title", "Battle's name", value=self._draft.name),
            *brushes,
            button("Undo", "undo", enabled=bool(self._earlier), keys="u U"),
            button("Play this battle", "play") if self._on_play else "",
        )
        adders = (
            words("wb-heading", f"Add to the {side}")
            + box("wb-row", *(button(kind.title(), f"add {side}", kind) for kind in STOCK))
            for side in SIDES
        )
        side = box(
            "wb-side",
            *adders,
            words("wb-heading", "Files"),
            _file_form("save", "Save", "battle.toml"),
            words("wb-muted", "A name that ends in .csv saves the roster for a spreadsheet."),
            _file_form("open", "Open a battle"),
            _file_form("roster", "Load a roster"),
            words("wb-muted", "A roster replaces the sides that it lists."),
            words("wb-muted", "" if self._on_play else "Terrain counts if the rule terrain is on."),
            words("wb-notice", self._notice),
        )
        stage = box("wb-stage", scene_html(self._scene(), live=True))
        table = band_table(self._draft.bands, list(Heroband.model_fields), self._row_buttons)
        self.widget.html = (
            tools + box("wb-columns", stage, side) + words("wb-error", self._error) + table
        )

    def _row_buttons(self, row: int) -> str:
        place = button("Place", "brush", row, pressed=self._brush == str(row))
        return box("wb-row", place + button("✕", "remove", row, tip="Remove this band"))

    def _scene(self) -> Scene:
        bands, placing = self._draft.bands, self._brush not in GROUND
        scene = Scene(SIZE + drawing.MARGIN, SIZE + 0.4, pixels=420)
        scene.prompt = "Click a square for the band." if placing else "Click or drag to paint."
        drawing.draw_field(scene, {square: self._draft.ground(*square) for square in SQUARES})
        letters = drawing.initials([b.name for b in bands], [b.side for b in bands])
        placed = defaultdict(list)
        for band, letter in zip(bands, letters, strict=True):
            if band.square:
                placed[square_of(band.square)].append((band, letter))
        for square, here in placed.items():
            for (band, letter), (x, y, radius) in zip(
                here, drawing.spots(*square, len(here)), strict=True
            ):
                faint = 0.5 if band.arrives > 1 else None
                scene.token(x, y, SIDES.index(band.side), letter, radius=radius, opacity=faint)
        for square in SQUARES:
            name = square_name(*square)
            scene.rect(*drawing.corner(*square), fill="none", paint=name, tip=name)
        return scene


def _file_form(action: str, label: str, name: str = "") -> str:
    entry = markup.field("text", None, f"{label}: file", value=name, placeholder="file name")
    return markup.form(action, entry, label)


class BattleWorkshop:
    """The editor on its own. `game` has the battle as it is drawn, so any terrain counts."""

    def __init__(self, game: Game) -> None:
        if game.base_name != "herotable":
            raise BadInput(f"Battles belong to herotable, not to {game.base_name}.")
        self._start = game
        shows_idle_terrain = game.rules.battle.terrain != OPEN_FIELD and not game.rules.terrain
        self.game = (
            game.variant(game.rules.battle.name, terrain=True) if shows_idle_terrain else game
        )
        self.board: Board | None = None
        self._editor = BattleEditor(self._change, self._play)
        self._editor.show(game.fields["battle"].value, "")
        self._box = ipywidgets.VBox([self._editor.widget])

    def _change(self, battle: dict[str, Any]) -> None:
        terrain = self._start.rules.terrain or battle["terrain"] != OPEN_FIELD
        self.game = self._start.variant(battle["name"], battle=battle, terrain=terrain)

    def _play(self) -> None:
        if self.board:
            self.board.close()
        self.board = play(self.game)
        self._box.children = [self._editor.widget, self.board._widget]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self._box._repr_mimebundle_(**options)
