"""The bout calculator: two bands, and the distribution of harm in each kind of fighting."""

import math
from typing import Any

from markupsafe import Markup

import workbench as wb
from workbench.engine.drawing.svg import scene_html
from workbench.games.herotable.battle import SIDES, STOCK, stock_band
from workbench.games.herotable.tools.band_table import band_table, edited
from workbench.games.herotable.tools.bouts import KINDS, Taken, bout
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, join, words
from workbench.ui.kit.surface import Surface
from workbench.ui.lab.verdict import rules_text

BOUTS = 100_000
COLUMNS = ("name", "rank", "strength", "skill", "defense", "casualties", "traits")
WIDTH, HEIGHT, LEFT, BASE = 10, 5.6, 1.1, 4.4


class Calculator:
    def __init__(self, game: wb.Game) -> None:
        self._game = game
        self._bands = (stock_band("footmen", SIDES[0]), stock_band("archers", SIDES[1]))
        self._moving = [False, False]
        self._known = {kind: stock_band(kind) for kind in STOCK}
        self._charts: str = self._figured()
        self._known |= {f"{band.side}'s {band.name}": band for band in game.rules.battle.bands}
        self._widget = Surface(self._receive).add_class("wb-screen")
        self._draw()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self._widget._repr_mimebundle_(**options)

    def _receive(self, action: str, value: Any, _stamp: str | None) -> None:
        verb, row = action.split()[0], int(action.split()[1])
        bands = list(edited(self._bands, action, value) if verb == "band" else self._bands)
        if verb == "pick" and value:
            bands[row] = self._known[value].model_copy(update={"side": SIDES[row]})
        elif verb == "moving":
            self._moving[row] = bool(value)
        self._bands = bands[0], bands[1]
        self._charts = ""  # so that a failure leaves no figures for other bands
        try:
            self._charts = self._figured()
        finally:
            self._draw()

    def _figured(self) -> Markup:
        moving, sections = (self._moving[0], self._moving[1]), []
        for kind in KINDS:
            both = bout(self._game, *self._bands, kind, moving=moving, bouts=BOUTS)
            most = max(_reach(taken) for taken in both)
            charts = [
                box("wb-stage", scene_html(histogram(taken, seat, most, self._caveat(kind, seat))))
                for seat, taken in enumerate(both)
            ]
            sections.append(words("wb-heading", kind.title()) + box("wb-columns", *charts))
        note = (
            f"Exhaustion taken in one bout on open ground, from {both[0].mean.games:,} bouts of "
            f"{rules_text(self._game)}; 95% intervals."
        )
        return join(words("wb-muted", note), sections)

    def _caveat(self, kind: str, seat: int) -> str:
        enemy = self._bands[1 - seat]
        if kind == "missiles" and "bows" not in enemy.traits:
            return f", if {enemy.name} had bows"
        barred = kind == "skirmish" and any("no skirmish" in band.traits for band in self._bands)
        return ", if both could skirmish" * barred

    def _draw(self) -> None:
        self._widget.html = band_table(self._bands, COLUMNS, self._row_buttons) + self._charts

    def _row_buttons(self, row: int) -> Markup:
        options = {"": "pick a band"} | {name: name for name in self._known}
        picker = markup.choice(f"Pick band {row + 1}", f"pick {row}", options, "")
        return box("wb-row", picker, markup.checkbox("moving", f"moving {row}", self._moving[row]))


def _reach(taken: Taken) -> int:
    """The highest harm that is likely enough to draw."""
    return max((harm for harm, chance in enumerate(taken.chances) if chance > 0.001), default=0)


def histogram(taken: Taken, seat: int, most: int, caveat: str = "") -> wb.Scene:
    scene = wb.Scene(WIDTH, HEIGHT, pixels=380)
    scene.prompt = f"{scene.seat_mark(seat)} {taken.band} take {taken.mean}{caveat}"
    top, step = math.ceil(max(taken.chances) * 10) / 10, (WIDTH - LEFT) / (most + 1)
    for share in (0, top / 2, top):
        y = BASE - (BASE - 0.7) * share / top
        scene.line([(LEFT, y), (WIDTH, y)], stroke="line", stroke_width=1)
        scene.text(LEFT - 0.1, y, f"{share:.0%}", size=0.32, align="end", fill="muted")
    for harm in range(most + 1):
        chance = taken.chances[harm] if harm < len(taken.chances) else 0
        x, height = LEFT + harm * step, (BASE - 0.7) * chance / top
        colour, tip = scene.seat_colour(seat), f"{harm}: {chance:.1%}"
        scene.rect(x + 0.08 * step, BASE - height, 0.84 * step, height, fill=colour, tip=tip)
        if harm % (1 if most < 12 else 5 if most < 60 else 50) == 0:
            scene.text(x + step / 2, BASE + 0.3, harm, size=0.32, fill="muted")
    scene.text((LEFT + WIDTH) / 2, BASE + 0.85, "Exhaustion", size=0.34, fill="muted")
    scene.text(WIDTH, 0.25, f"A shock in {taken.shock}", size=0.34, align="end")
    return scene
