"""The board of Subversion, and the picture of where the fighting happens."""

from collections.abc import Mapping
from typing import Any

import workbench as wb
from workbench.games.subversion.maps.drawing import Canvas, map_scene
from workbench.games.subversion.maps.model import NEUTRAL, TILES
from workbench.games.subversion.nodes import connections, is_locked, level
from workbench.games.subversion.orders import draw_orders, prompt
from workbench.games.subversion.paths import point_on
from workbench.games.subversion.play import nodes_held, targets_taken
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import DICE_SHOWN, Kind, Line, Phase, State
from workbench.games.subversion.themes import THEMES
from workbench.games.subversion.tracks import tile_on
from workbench.games.subversion.wording import report

PIXELS, PHONE_PIXELS = 680, 378
ROW_PIXELS = 30
HAND_PIXELS = 46


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    row = HAND_PIXELS if rules.hex_hand else ROW_PIXELS
    tint = THEMES[rules.theme].tint
    pixels = PHONE_PIXELS if view.narrow else PIXELS
    canvas = Canvas.around(rules.cells, pixels, tint, below=row * rules.board.players + 6)
    _ground(canvas, s, rules)
    for line in s.lines:
        _line(canvas, s, rules, line)
    _nodes(canvas, s, rules, view)
    for seat in range(rules.board.players):
        y = canvas.scene.height - (rules.board.players - seat - 0.5) * row / canvas.unit
        _tray(canvas, s, rules, view, seat, y)
    draw_orders(canvas, s, rules, view)
    canvas.scene.prompt = prompt(s, rules, view.moves) if view.moves else ""
    _panels(canvas.scene, s, rules, view)
    return canvas.scene


def _ground(canvas: Canvas, s: State, rules: Rules) -> None:
    tiles = {at: TILES[tile_on(s, rules, cell)] for cell, at in enumerate(rules.cells)}
    for at, tile in tiles.items():
        is_node = at in rules.hexmap.nodes
        fill = "shade" if is_node else "board" if tile else "none"
        canvas.hex(
            at, fill=fill, stroke="line", stroke_width=1, opacity=None if tile or is_node else 0.35
        )
    for cell in s.played_cells[-1:]:
        canvas.hex(rules.cells[cell], 0.94, fill="none", last=True)
    for at, tile in tiles.items():
        canvas.tracks(at, tile, stroke_width=0.12 * canvas.unit)


def _line(canvas: Canvas, s: State, rules: Rules, line: Line) -> None:
    """Each program is a small token. They are numbered from the front, so that they slide along."""
    point = point_on(canvas, s, rules, line)
    radius = min(0.21, 0.5 / rules.tile_length)
    parts = (
        (line.source, line.source_edge, range(line.near - 1, -1, -1)),
        (line.target, line.target_edge, range(line.span - line.far, line.span)),
    )
    for (node, edge, units), owner in zip(parts, (line.source, line.far_node()), strict=True):
        seat = s.nodes[owner].owner
        if units:
            path = [point(half / 2) for half in range(2 * min(units), 2 * max(units) + 3)]
            colour = canvas.scene.seat_colour(seat)
            canvas.scene.line(path, stroke=colour, stroke_width=0.15 * canvas.unit)
        for number, unit in enumerate(units):
            glide = f"{node} {edge} {number}"
            canvas.scene.token(*point(unit + 0.5), seat, radius=radius, stroke_width=1, glide=glide)
    seat = s.nodes[line.source].owner
    if line.phase == Phase.OPPOSED:
        canvas.scene.text(
            *point(line.near), "✕", size=0.55, bold=True, tip="Opposed: both ends attack"
        )
    elif line.phase == Phase.ESTABLISHED and s.nodes[line.target].owner != seat:
        arrow = [point(line.span - 0.3), point(line.span + 0.15)]
        canvas.scene.line(arrow, arrow=True, stroke=canvas.scene.seat_colour(seat), stroke_width=3)


def _nodes(canvas: Canvas, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    words, draw = THEMES[rules.theme], canvas.plain_node if view.narrow else canvas.node
    first_shape = len(canvas.scene.shapes)
    for number, (at, site) in enumerate(rules.hexmap.nodes.items()):
        node = s.nodes[number]
        if node.owner == NEUTRAL:
            tip = f"{site.name}: a neutral {words.node}, threshold {site.amount}"
            if node.points:
                colour = canvas.scene.seat_colour(node.claimant)
                canvas.scene.circle(*canvas.centre(at), 0.76, fill=colour)
                tip += f"; {view.names[node.claimant]} has {node.points} points"
            caption = f"of {site.amount}" if node.points else ""
            draw(at, NEUTRAL, str(node.points or site.amount), caption, tip)
            continue
        rank, used = level(rules, node.programs), len(node.edges_in_use)
        locked = [edge for edge in range(6) if is_locked(s, number, edge)]
        free = max(0, connections(rules, node) - used - len(locked))  # lines outlast a level
        tip = (
            f"{site.name}: {view.names[node.owner]}, {node.programs} {words.programs}, level "
            f"{rank}; connections: {used} in use, {free} free"
        )
        draw(at, node.owner, str(node.programs), f"L{rank}", tip)
        for edge in locked:
            until = f"Free again on turn {s.locked_until[6 * number + edge] + 1}"
            canvas.scene.text(*canvas.towards(at, edge), "⊘", size=0.7, fill="bad", tip=until)
    for at, site in rules.hexmap.nodes.items():
        if view.narrow:
            canvas.plain_name(at, site)
        else:
            canvas.name(at, site)
    if view.narrow:
        tips = (shape.style.get("tip", "") for shape in canvas.scene.shapes[first_shape:])
        canvas.scene.note(f"Each {words.node}", *(tip for tip in tips if ": " in tip))


def _tray(canvas: Canvas, s: State, rules: Rules, view: wb.Viewpoint, seat: int, y: float) -> None:
    """A seat's row under the map: its hexes, and the dice of its last turn."""
    scene, pixel = canvas.scene, 1 / canvas.unit
    scene.token(16 * pixel, y, seat, radius=7 * pixel)
    scene.text(30 * pixel, y, view.names[seat][:12], size=13 * pixel, align="start")
    x = 130 * pixel
    for place in range(rules.hand_size if rules.hex_hand else 0):
        if place < len(s.hands[seat]):
            move = view.moves.get(wb.Move(Kind.PLAY_HEX, place)) if seat == s.player else None
            canvas.loose_hex((x, y), 21 * pixel, TILES[s.hands[seat][place]], move)
        x += 42 * pixel
    if view.narrow and x + 27 * pixel * len(s.rolled[seat]) > scene.width:
        scene.note(f"{view.names[seat]} rolled", ", ".join(map(str, s.rolled[seat])))
        return
    for face in s.rolled[seat]:
        scene.die(x, y, face, size=23 * pixel)
        x += 27 * pixel
    if len(s.rolled[seat]) == DICE_SHOWN:
        scene.text(x, y, "…", size=13 * pixel, tip="The log has every total")


def _panels(scene: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    words, nodes = THEMES[rules.theme], s.nodes[: rules.board.node_count]
    rows = [
        (
            f"{scene.seat_mark(seat)} {name}",
            nodes_held(s, rules, seat),
            sum(node.programs for node in nodes if node.owner == seat),
        )
        for seat, name in enumerate(view.names)
    ]
    title = f"Turn {s.length} of {rules.max_turns}"
    scene.table(title, ["", "Holds", words.programs.capitalize()], rows)
    if rules.hack and s.over:
        scene.note("Report", *report(s, rules))
    elif rules.hack:
        scene.note("Targets ★", f"{targets_taken(s, rules)} of {len(rules.board.targets)} taken")


def charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, wb.Scene]:
    harm = [float(total) / games for total in tallies["fighting"]]
    picture = map_scene(rules.hexmap, 420, harm)
    picture.prompt = (
        f"The largest halo is {max(harm):.0f} {THEMES[rules.theme].programs} destroyed a game."
    )
    return {"Where the fighting happens": picture}
