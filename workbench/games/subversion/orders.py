"""What a player can click on the board, and what each click would do."""

from collections.abc import Iterable

import workbench as wb
from workbench.games.subversion.maps.drawing import Canvas
from workbench.games.subversion.maps.model import NEUTRAL, TILES
from workbench.games.subversion.paths import point_on
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, Kind, Line, Phase, State
from workbench.games.subversion.themes import THEMES
from workbench.games.subversion.wording import node_name, tile_words
from workbench.parts.hexes import EDGE_WORDS, STEPS, Hex, Point, centre


def prompt(s: State, rules: Rules, moves: Iterable[wb.Move]) -> str:
    """What the player may do now, and nothing that they may not."""
    line = THEMES[rules.theme].line
    if s.moving != NONE:
        return f"Your {line} has reached a fork. Click the way that it goes."
    if s.hex_in_play and s.hex_place == NONE:
        return f"Click where the hex {tile_words(s.hex_in_play)} goes."
    if s.hex_in_play:
        return "Click one of the hexes round it, to say which way it lies."
    ways = {
        Kind.CONNECT: "click an arrow to connect",
        Kind.CUT: f"click a ring on your {line} to cut it",
        Kind.OPPOSE: f"press Oppose to meet an enemy's {line}",
        Kind.LEAVE: "press Leave to give up a fight",
        Kind.PLAY_HEX: "click a hex in your hand to play it",
        Kind.DRAW_HEX: "press Draw a hex",
    }
    kinds = {move.kind for move in moves}
    if offered := [text for kind, text in ways.items() if kind in kinds]:
        return f"You may {', '.join(offered)}, or press End turn."
    return "Press End turn." if len(kinds) > 1 else "You have no order to give. Press End turn."


def draw_orders(canvas: Canvas, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    for line in s.lines:
        if line.phase == Phase.REACHING and line.near == line.span:
            colour = canvas.scene.seat_colour(s.nodes[line.source].owner)
            _arrow(canvas, rules.cells[line.head], line.heading, 1.15, colour, None, "On its way")
    if s.hex_place != NONE:
        _turnings(canvas, rules.cells[s.hex_place], view)
    for move, name in view.moves.items():
        match move:
            case Kind.CONNECT, node, edge, _:
                tip = f"Connect from {node_name(rules, node)} to the {EDGE_WORDS[edge]}"
                _arrow(canvas, rules.cells[node], edge, 1.45, "accent", name, tip)
            case Kind.FORK, edge, *_:
                line = s.lines[s.moving]
                fork = rules.cells[rules.board.beyond(line.head, line.heading)]
                _arrow(canvas, fork, edge, 1.05, "accent", name, f"Go {EDGE_WORDS[edge]}")
            case Kind.OPPOSE | Kind.LEAVE as kind, index, *_:
                _stand(canvas, s, rules, Kind(kind), s.lines[index], name)
            case Kind.CUT, index, going_home, _:
                _cut(canvas, s, rules, s.lines[index], going_home, name)
            case Kind.PLACE_HEX, cell, *_:
                canvas.hex(rules.cells[cell], 0.8, fill="accent", opacity=0.2, move=name, tip=name)
            case Kind.DRAW_HEX, *_:
                canvas.scene.button(f"Draw a hex ({rules.draw_cost})", move=name)
            case Kind.END_TURN, *_:
                canvas.scene.button("End turn", move=name)
    for (index, going_home), name in view.clicks("cut", parts=2).items():
        _preview_cut(canvas, s, rules, s.lines[index], going_home, name)


def _turnings(canvas: Canvas, at: Hex, view: wb.Viewpoint) -> None:
    """Each way that a hex can lie, in a ring round its place."""
    canvas.hex(at, 0.92, fill="gold")
    x, y = canvas.inside(canvas.centre(at), 2.5, 2.3)
    for (tile, name), step in zip(view.clicks("turn_hex").items(), STEPS, strict=False):
        across, down = centre(step)
        canvas.tracks(at, TILES[tile], stroke="black", when=name)
        canvas.loose_hex((x + across, y + down), 0.75, TILES[tile], name)


def _arrow(
    canvas: Canvas, at: Hex, edge: int, out: float, fill: str, move: str | None, tip: str
) -> None:
    (x, y), (ahead_x, ahead_y) = canvas.towards(at, edge, out), canvas.towards(at, edge, out + 1)
    across, down = ahead_x - x, ahead_y - y
    corners = [(0.5, 0), (-0.3, 0.42), (-0.3, -0.42)]
    points = [(x + a * across - b * down, y + a * down + b * across) for a, b in corners]
    canvas.scene.polygon(points, fill=fill, stroke="paper", stroke_width=1.5, move=move, tip=tip)


def _stand(canvas: Canvas, s: State, rules: Rules, kind: Kind, line: Line, name: str) -> None:
    """A label to click at the mover's end of a line, and a button that does the same."""
    is_source = s.nodes[line.source].owner == s.player
    step = min(1.4 * rules.tile_length / 2, line.span / 2)
    spot = point_on(canvas, s, rules, line)(step if is_source else line.span - step)
    other = node_name(rules, line.target if is_source else line.source)
    if kind == Kind.OPPOSE:
        tip = f"Oppose {other}: {line.span // 2} {THEMES[rules.theme].programs} go out"
    else:
        tip = f"Leave the fight with {other}, and be locked out for {rules.lockout} turns"
    word = kind.name.title()
    _label(canvas, spot, word, 12.5, fill="accent", ink="paper", move=name, tip=tip)
    own = node_name(rules, line.source if is_source else line.target)
    canvas.scene.button(f"{word} ({own} against {other})", move=name, tip=tip)


def _outcomes(s: State, rules: Rules, line: Line, going_home: int) -> tuple[str, str]:
    owner, onward = s.nodes[line.target].owner, line.span - going_home
    effect = "join" if owner == s.player else "claim" if owner == NEUTRAL else "strike"
    return (
        f"{going_home} back to {node_name(rules, line.source)}",
        f"{onward} {effect} {node_name(rules, line.target)}",
    )


def _cut(canvas: Canvas, s: State, rules: Rules, line: Line, going_home: int, name: str) -> None:
    spot = point_on(canvas, s, rules, line)(going_home)
    tip = "Cut here: {}, and {}".format(*_outcomes(s, rules, line, going_home))
    size = min(1, 2 / rules.tile_length)
    canvas.scene.circle(*spot, 0.11 * size, fill="paper", stroke="accent", stroke_width=1.5)
    canvas.scene.circle(*spot, 0.36 * size, fill="none", move=name, hover=name, tip=tip)


def _preview_cut(
    canvas: Canvas, s: State, rules: Rules, line: Line, going_home: int, name: str
) -> None:
    point = point_on(canvas, s, rules, line)
    onward = "good" if s.nodes[line.target].owner == s.player else "bad"
    for units, colour in (
        (range(going_home, -1, -1), "good"),
        (range(going_home, line.span + 1), onward),
    ):
        path = [point(unit) for unit in units]
        canvas.scene.line(path, stroke=colour, stroke_width=0.6 * canvas.unit, when=name)
    x, y = point(going_home)
    above = y - 0.5 - 14 / canvas.unit
    spot = (x, above if above > 0.4 else 2 * y - above)
    _label(canvas, spot, " · ".join(_outcomes(s, rules, line, going_home)), 13, when=name)


def _label(
    canvas: Canvas,
    spot: Point,
    text: str,
    pixels: float,
    *,
    fill: str = "ink",
    ink: str = "paper",
    move: str | None = None,
    tip: str | None = None,
    when: str | None = None,
) -> None:
    size = pixels / canvas.unit
    width, height = size * (0.62 * len(text) + 1), size * 1.7
    x, y = canvas.inside(spot, width / 2, height / 2)
    corner = x - width / 2, y - height / 2
    canvas.scene.rect(
        *corner,
        width,
        height,
        corner=height / 2,
        fill=fill,
        opacity=1,
        move=move,
        tip=tip,
        when=when,
    )
    canvas.scene.text(x, y, text, size=size, bold=True, fill=ink, opacity=1, when=when)
