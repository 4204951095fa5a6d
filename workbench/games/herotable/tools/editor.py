"""The battle editor: paint terrain, build bands, place them, and save the battle."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, product
from pathlib import Path
from typing import Any

import ipywidgets

import workbench as wb
from workbench.engine.drawing.svg import scene_html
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
    square_of,
    stock_band,
)
from workbench.games.herotable.tools.after_action import after_action
from workbench.games.herotable.tools.band_table import band_table, edited
from workbench.parts import pictures, squares
from workbench.parts.files import same_format
from workbench.ui.board.widget import Board
from workbench.ui.kit import markup
from workbench.ui.kit.beacon import Beacon
from workbench.ui.kit.document import Documents, Kind
from workbench.ui.kit.file_bar import FileBar
from workbench.ui.kit.file_forms import OpenForm, SaveForm
from workbench.ui.kit.markup import box, button, words
from workbench.ui.kit.paths import is_shared
from workbench.ui.kit.surface import Reply, Surface

SQUARES = list(product(range(SIZE), range(SIZE)))


FILE = "battle.toml"
ROSTERS = (".toml", ".json", *files.SHEETS)


def _write(battle: Battle, path: Path, overwrite: bool) -> None:
    """Save a battle. A roster's file stays a roster while the battle has no terrain."""
    is_sheet = path.suffix.lower() == ".csv"
    if is_sheet and battle.terrain != OPEN_FIELD:
        raise wb.BadInput(
            "A .csv file holds no terrain. Save as .toml, or export the roster alone."
        )
    was_roster = path.exists() and not same_format("roster", files.VERSION)(path)
    if is_sheet or (was_roster and battle.terrain == OPEN_FIELD):
        files.save_roster(battle.bands, path, overwrite=overwrite)
    else:
        files.save_battle(battle, path, overwrite=overwrite)


BATTLES = Kind(
    name="battle",
    game="herotable",
    suffixes=(".toml", ".csv"),
    imports=(".json", ".tsv", ".txt"),
    read=files.load_draft,
    write=_write,
    to_data=lambda battle: battle.model_dump(mode="json"),
    from_data=lambda data: files.draft_battle(**data),
)


class BattleEditor:
    """The editor of the rule `battle`. It allows a side with no band, which its owner reports."""

    def __init__(
        self,
        change: Callable[[Any], None],
        on_play: Callable[[], None] | None = None,
        start: Battle | None = None,
    ) -> None:
        self._change, self._on_play = change, on_play
        screen = "lab" if start is None else "app" if is_shared() else start.model_dump_json()
        self._documents = Documents(
            BATTLES, start or files.shipped_battle("crossroads"), FILE, screen
        )
        load = self._load_roster
        self._files = FileBar(
            self._documents,
            [
                SaveForm(
                    "file export", "Save roster", "roster.csv", self._save_roster, (".csv", ".toml")
                )
            ],
            [OpenForm("file roster", "Load a roster", ROSTERS, files.load_roster, load, load)],
        )
        self._brush = "w"
        """A terrain mark, or the number of the band that a click places."""
        self._error = ""
        self.widget = Surface(self._receive)

    @property
    def _draft(self) -> Battle:
        return self._documents.content

    def show(self, value: Any, error: str) -> None:
        self._documents.follow(BATTLES.from_data(value), FILE)
        self._error = error
        self._draw()

    def resume(self) -> None:
        self._changing(self._files.resume)

    def carry_on(self, match: wb.Match) -> None:
        """Begin the next battle: the same ground, and those who came through this one."""
        report = after_action(match)
        battle = match.game.rules.battle.model_copy(update={"bands": report.survivors})

        def begin() -> None:
            self._documents.new(match.game.rules.battle, FILE)
            self._documents.edit(battle)
            self._files.say(f"These are the survivors of {report.battle}.")

        self._changing(begin)

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        return self._changing(lambda: self._act(action, value))

    def _changing(self, act: Callable[[], Reply]) -> Reply:
        before = self._draft
        try:
            return act()
        finally:
            if self._brush not in GROUND and int(self._brush) >= len(self._draft.bands):
                self._brush = "w"
            if self._draft != before:
                self._change(BATTLES.to_data(self._draft))
            self._draw()

    def _act(self, action: str, value: Any) -> Reply:
        bands = self._draft.bands
        match action.split()[0]:
            case "brush":
                self._brush = value
            case "title":
                self._set(name=value[:80])
            case "paint" if self._brush in GROUND:
                self._paint(value)
            case "paint":
                self._set(bands=edited(bands, f"band {self._brush} square", value[-1]))
            case "band":
                self._set(bands=edited(bands, action, value))
            case "add":
                self._add(stock_band(value, action.split()[1]))
            case "remove":
                self._brush = "w"
                self._set(bands=bands[: int(value)] + bands[int(value) + 1 :])
            case "play" if self._on_play:
                self._on_play()
            case _:
                return self._files.receive(action, value)
        return None

    def _set(self, **parts: Any) -> None:
        self._documents.edit(self._draft.model_copy(update=parts))

    def _load_roster(self, path: Path) -> None:
        self._set(bands=files.with_roster(self._draft.bands, path))

    def _save_roster(self, path: Path, overwrite: bool) -> None:
        files.save_roster(self._draft.bands, path, overwrite=overwrite)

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
            words("wb-muted", "A roster that you load replaces the sides that it lists."),
            words("wb-muted", "" if self._on_play else "Terrain counts if the rule terrain is on."),
            words("wb-error", self._error),
        )
        stage = box("wb-stage", scene_html(self._scene(), live=True))
        table = band_table(self._draft.bands, list(Heroband.model_fields), self._row_buttons)
        self.widget.html = self._files.html() + tools + box("wb-columns", stage, side) + table

    def _row_buttons(self, row: int) -> str:
        place = button("Place", "brush", row, pressed=self._brush == str(row))
        return box("wb-row", place + button("✕", "remove", row, tip="Remove this band"))

    def _scene(self) -> wb.Scene:
        bands, placing = self._draft.bands, self._brush not in GROUND
        scene = wb.Scene(SIZE + drawing.MARGIN, SIZE + 0.4, pixels=420)
        scene.prompt = "Click a square for the band." if placing else "Click or drag to paint."
        drawing.draw_field(scene, {square: self._draft.ground(*square) for square in SQUARES})
        letters = drawing.initials([b.name for b in bands], [b.side for b in bands])
        placed = defaultdict(list)
        for band, letter in zip(bands, letters, strict=True):
            if band.square:
                placed[square_of(band.square)].append((band, letter))
        for square, here in placed.items():
            spots = pictures.crowd(*drawing.centre(*square), len(here))
            for (band, letter), (x, y, radius) in zip(here, spots, strict=True):
                faint = 0.5 if band.arrives > 1 else None
                scene.token(x, y, SIDES.index(band.side), letter, radius=radius, opacity=faint)
        for square in SQUARES:
            name = squares.name(*square)
            scene.rect(*drawing.corner(*square), fill="none", paint=name, tip=name)
        return scene


class BattleWorkshop:
    """The battle editor with a board below it. `game` turns terrain on if any is drawn."""

    def __init__(self, game: wb.Game) -> None:
        if game.base_name != "herotable":
            raise wb.BadInput(f"Battles belong to herotable, not to {game.base_name}.")
        self._start = game
        self._battle = game.fields["battle"].value
        self.board: Board | None = None
        self._has_been_shown = False
        self._editor = BattleEditor(self._change, self._play, game.rules.battle)
        self._editor.show(self._battle, "")
        self._beacon = Beacon()
        self._board_box = ipywidgets.VBox()
        parts = [self._editor.widget, self._board_box, self._beacon]
        self._box = ipywidgets.VBox(parts).add_class("wb-screen")

    @property
    def game(self) -> wb.Game:
        """Herotable with this battle. Raises BadInput while a side has no band."""
        start, battle = self._start, self._battle
        terrain = start.rules.terrain or battle["terrain"] != OPEN_FIELD
        if battle == start.fields["battle"].value and terrain == start.rules.terrain:
            return start
        files.make_battle(**battle)
        return start.variant(battle["name"], battle=battle, terrain=terrain)

    def _change(self, battle: dict[str, Any]) -> None:
        self._battle = battle
        try:
            game = self.game
        except wb.BadInput as error:
            self._editor.show(battle, f"It cannot be played yet. {error}")
        else:
            self._editor.show(battle, "")
            if self.board:
                self.board.offer(game)

    def _play(self) -> None:
        board = wb.play(self.game)
        board.sequel = "Next battle, with the survivors", self._carry_on
        if self.board:
            self.board.close()
        self.board, self._board_box.children = board, [board.widget]
        self._beacon.show_previous()

    def _carry_on(self, match: wb.Match) -> None:
        self._editor.carry_on(match)
        self._beacon.show_first()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self._has_been_shown:  # a script that shows no editor gets the battle that it gave
            self._has_been_shown = True
            self._editor.resume()
        return self._box._repr_mimebundle_(**options)
