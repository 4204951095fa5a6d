"""Boards and charts as HTML that needs no kernel and no network, only `page_head` once a page."""

import json
import operator
import re
from collections.abc import Sequence
from itertools import takewhile

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.svg import scene_html
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.outcome import score_text
from workbench.study.results.results import Results
from workbench.study.running.progress import in_report as in_report
from workbench.ui.kit import markup
from workbench.ui.kit.assets import CHART_MARK, bokeh_script, static_file, style_element
from workbench.ui.kit.markup import box, button, join, seat_label, words


def page_head(charts: bool = True) -> Markup:
    """Styles and scripts for a page's <head>. `charts` adds BokehJS, which is 1.3 MB."""
    scripts = [static_file("replay.js")]
    if charts:
        scripts += [bokeh_script(), f"{{ const BokehJS = Bokeh; {static_file('plot.js')} }}"]
    return join(style_element(), (h.script[Markup(code)] for code in scripts))


def charts_html(series: Sequence[Results]) -> Markup:
    from bokeh.embed import components

    from workbench.ui.charts.data import Axes, chart_data
    from workbench.ui.charts.simulation import figures

    script, cells = components(figures(Axes.of(series), chart_data(series), clickable=False))
    grid = h.div(".wb-charts", {CHART_MARK: ""})[(box("", Markup(cell)) for cell in cells)]
    return join(grid, Markup(script))


def game_name(game: Game) -> str:
    return game.title if game.name == game.base_name else f"{game.title} ({game.name})"


def outcome_html(match: Match) -> Markup:
    names = Markup(" and ").join(seat_label(n, match.game.seat_names[n]) for n in match.winners)
    nobody = "Lost" if match.game.outcome == "won-lost" else "Nobody wins"
    verdict = names + (" wins" if len(match.winners) == 1 else " win") if names else nobody
    ending = str(match.ending).replace("_", " ")
    told = join(verdict, f": {ending}, after {match.length} {match.game.length_unit}")
    if not match.scores:
        return told
    seats = zip(match.game.seat_names, map(score_text, match.scores), strict=True)
    heading = "Scores, lowest best" if match.game.best_score == "lowest" else "Scores"
    return join(told, f". {heading}: ", ", ".join(f"{score} for {name}" for name, score in seats))


def position_after(match: Match, seat: int | None, lines: int) -> Match:
    """The match once the first `lines` of a seat's log have happened."""
    return match.at(match._log(seat)[lines - 1][0] if lines else 0)


def match_html(match: Match, first_step: int | None = None) -> Markup:
    """A game to step through. Unless it is over, it shows only what a spectator knows."""
    log = match._log(None)
    shown = sum(first_step is None or step <= first_step for step, _ in log)
    frames = []
    for number, (step, line) in enumerate([(0, None), *log]):
        position = match.at(step)
        said = seat_label(line.seat, line.text) if line else "The start"
        status = outcome_html(position) if position.over else f"{number} of {len(log)}"
        drawing = scene_html(position.scene(None, reveal=match.over))
        frames.append(drawing + box("wb-status", status) + box("", said))
    scrubber = box(
        "wb-row",
        button("◀", "step", -1, tip="Back"),
        markup.field("range", None, "Position in the game", min=0, max=len(log), value=shown),
        button("▶", "step", 1, tip="Forward"),
    )
    body = words("wb-title", game_name(match.game)) + scrubber + box("wb-frame", frames[shown])
    return join(h.div(".wb.wb-replay", data_game=_packed(frames))[body])


def _packed(frames: list[Markup]) -> str:
    """Frames are mostly alike, so store each element once. static/replay.js unpacks them."""
    pieces: dict[str, int] = {}
    packed, before = [], list[int]()
    for frame in frames:
        numbers = [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<[a-z])", frame)]
        shared = sum(takewhile(bool, map(operator.eq, before, numbers)))
        packed.append([shared, *numbers[shared:]])
        before = numbers
    return json.dumps({"pieces": list(pieces), "frames": packed}, separators=(",", ":"))
