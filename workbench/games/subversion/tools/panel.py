"""What the editor says about a map: the bots' verdict, and the map as a graph."""

import math
from collections.abc import Iterable
from functools import lru_cache

import htpy as h
from markupsafe import Markup

import workbench as wb
from workbench.engine.drawing.svg import bar_html, scene_svg, shapes_svg, table_html
from workbench.games.subversion.maps import HexMap
from workbench.games.subversion.maps.drawing import Canvas
from workbench.games.subversion.maps.graph import Remark, Survey
from workbench.games.subversion.maps.model import MOST_TILES, NEUTRAL, SEAT_NAMES, Tile
from workbench.games.subversion.tools.trials import Trial
from workbench.parts.hexes import Hex
from workbench.ui.kit.markup import box, choice, join, seat_label, words

UNIT = 20
"""A hex's radius in the editor's drawing, before any zoom."""
MOST_ROWS = 60
GRAPH_PIXELS = 270


def _canvas() -> Canvas:
    return Canvas(wb.Scene(), (0, 0), UNIT)


def drawing(hexmap: HexMap, survey: Survey) -> Markup:
    chokes = {at for choke in survey.chokes for at in choke.hexes}
    faults = {at: fault.text for fault in survey.faults for at in fault.hexes}
    layers = [
        _hex(at, hexmap.connectors.get(at, ()), at in chokes, faults.get(at)) for at in hexmap.hexes
    ]
    nodes = _canvas()
    nodes.sites(hexmap)
    grounds, tracks = (Markup().join(pair[layer] for pair in layers) for layer in (0, 1))
    return grounds + tracks + shapes_svg(nodes.scene, UNIT)


@lru_cache(maxsize=4 * MOST_TILES)
def _hex(at: Hex, tile: Tile, is_choke: bool, fault: str | None) -> tuple[Markup, Markup]:
    """A hex's ground and its tracks. An edit changes few hexes, so the rest are remembered."""
    ground, tracks = _canvas(), _canvas()
    ground.hex(at, fill="board" if tile else "shade", stroke="line", stroke_width=1)
    if fault:
        ground.hex(at, 0.92, fill="bad", opacity=0.25)
        ground.hex(at, 0.92, fill="none", stroke="bad", dashed=True, tip=fault)
    elif is_choke:
        ground.hex(at, 0.95, fill="gold", opacity=0.35)
    tracks.tracks(at, tile)
    return shapes_svg(ground.scene, UNIT), shapes_svg(tracks.scene, UNIT)


def heat(hexmap: HexMap, trial: Trial | None) -> Markup:
    canvas = _canvas()
    canvas.heat(hexmap, trial.harm if trial else ())
    return shapes_svg(canvas.scene, UNIT)


def fairness(
    hexmap: HexMap, trial: Trial | None, status: str, bots: Iterable[str], bot: str, rules: str
) -> Markup:
    chooser = choice("Bot", "bot", {name: name for name in bots}, bot)
    heading = box("wb-row", words("wb-heading", "Is it fair?"), box("wb-gap"), chooser)
    if trial is None:
        return heading + box("wb-map-trial", words("wb-muted", status))
    rows = [
        bar_html(seat_label(seat, SEAT_NAMES[seat]), repr(wins), wins.value, f"seat{seat}")
        for seat, wins in enumerate(trial.wins)
    ]
    rows.append(bar_html("Draws", repr(trial.draws), trial.draws.value, "muted"))
    harm = dict(zip((site.name for site in hexmap.nodes.values()), trial.harm, strict=False))
    fiercest = sorted(filter(harm.get, harm), key=harm.__getitem__, reverse=True)[:3]
    about = (
        f"{trial.draws.games:,} games{'' if trial.done else ' so far'}, each start moving first in "
        f"turn; {trial.length:.0f} turns on average. Rules: {rules}."
    )
    if fiercest:
        about += f" Halos show the fighting: most is at {', '.join(fiercest)}."
    verdict = words("wb-map-verdict", trial.verdict(SEAT_NAMES))
    return heading + box("wb-map-trial", verdict, box("wb-bars", *rows), words("wb-muted", about))


def analysis(hexmap: HexMap, survey: Survey, connect_speed: int) -> Markup:
    place = {site.name: at for at, site in hexmap.nodes.items()}
    reach = [
        _row([name, *("none" if turns is None else turns for turns in by_seat)], [place[name]])
        for name, by_seat in survey.reach.items()
    ]
    routes = [
        _row([" – ".join(route.ends), route.turns, route.units], route.hexes)
        for route in survey.routes[:MOST_ROWS]
    ]
    return join(
        _remarks("Faults", survey.faults, "wb-map-faults"),
        _section("As a graph, in turns", scene_svg(_graph(hexmap, survey, connect_speed))),
        _remarks("Choke points", survey.chokes, "wb-map-chokes"),
        _table("Turns to each neutral node", ["", *SEAT_NAMES[: hexmap.players]], reach),
        _table("Routes", ["Between", "Turns", "Programs"], routes, len(survey.routes)),
    )


def _lit(hexes: Iterable[Hex]) -> dict[str, str]:
    return {"data-light": " ".join(f"{q},{r}" for q, r in hexes)}


def _row(cells: list[object], hexes: Iterable[Hex]) -> h.Element:
    return h.tr(_lit(hexes))[[h.td[str(cell)] for cell in cells]]


def _section(title: str, body: h.Node, kind: str = "", count: int = 0) -> Markup:
    more = words("wb-muted", f"and {count - MOST_ROWS:,} more" * (count > MOST_ROWS))
    body = body or words("wb-muted", "None.")
    return box(f"wb-map-section {kind}", words("wb-heading", title), body, more)


def _table(title: str, header: list[str], rows: list[h.Element], count: int = 0) -> Markup:
    return _section(title, table_html(header, rows) if rows else "", count=count)


def _remarks(title: str, remarks: list[Remark], kind: str) -> Markup:
    lines = [h.p(_lit(remark.hexes))[remark.text] for remark in remarks[:MOST_ROWS]]
    return _section(title, lines, kind, len(remarks))


def _graph(hexmap: HexMap, survey: Survey, connect_speed: int) -> wb.Scene:
    graph = survey.graph
    places = {name: (data["q"], data["r"]) for name, data in graph.nodes(data=True)}
    if not places:
        return wb.Scene()
    canvas = Canvas.around(hexmap.hexes, GRAPH_PIXELS)
    scene, pixel = canvas.scene, 1 / canvas.unit
    is_roomy = len(places) <= 30
    labels = []
    for one, other, way in graph.edges(data=True):
        start, end = canvas.centre(places[one]), canvas.centre(places[other])
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if graph.number_of_edges(one, other) > 1 or one == other:
            middle = canvas.centre(way["hexes"][len(way["hexes"]) // 2])
        scene.line([start, middle, end], stroke="line", stroke_width=1.5)
        labels.append((middle, f"{round(way['length'] / connect_speed, 1):g}"))
    for middle, turns in labels if is_roomy else ():
        if all(math.dist(middle, canvas.centre(at)) > 9 * pixel for at in places.values()):
            scene.circle(*middle, 6 * pixel, fill="paper")
            scene.text(*middle, turns, size=10 * pixel, fill="muted")
    for name, at in places.items():
        site, radius = hexmap.nodes.get(at), (9 if is_roomy else 4) * pixel
        label = name[:2] * is_roomy
        if site is None:
            scene.circle(*canvas.centre(at), 2.5 * pixel, fill="muted")
        elif site.owner == NEUTRAL:
            scene.circle(*canvas.centre(at), radius, fill="paper", stroke="muted", tip=name)
            scene.text(*canvas.centre(at), label, size=10 * pixel, bold=True)
        else:
            scene.token(*canvas.centre(at), site.owner, label, radius=radius, tip=name)
    return scene
