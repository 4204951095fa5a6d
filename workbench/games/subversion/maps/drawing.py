"""Drawing a map: the same shapes serve the board, the editor, heat maps and print."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Unpack

import workbench as wb
from workbench.games.subversion.maps.model import (
    NEUTRAL,
    SEAT_NAMES,
    HexMap,
    Site,
    Tile,
    Track,
    track_name,
)
from workbench.parts import hexes
from workbench.parts.hexes import Hex, Point

NODE_RADIUS = 0.62
LONGEST_LABEL = 14
PRINTED_RADIUS = 96 / hexes.WIDTH
_MARGIN = 1.15
TINT = "#5f8f86"


class Canvas:
    """A scene in which things are placed by hex. A hex's radius is one unit."""

    def __init__(
        self, scene: wb.Scene, origin: Point, pixels_per_unit: float, tint: str = TINT
    ) -> None:
        self.scene, self.origin, self.unit = scene, origin, pixels_per_unit
        self.tint = tint

    @classmethod
    def around(
        cls,
        shown: Iterable[Hex],
        pixels: int = 0,
        tint: str = TINT,
        *,
        unit: float = 0,
        below: float = 0,
    ) -> "Canvas":
        """Room for these hexes and a strip `below`, within `pixels` or at `unit` pixels a unit."""
        xs, ys = zip(*map(hexes.centre, list(shown) or [hexes.ORIGIN]), strict=True)
        width, height = max(xs) - min(xs) + 2 * _MARGIN, max(ys) - min(ys) + 2 * _MARGIN
        unit = unit or min(40.0, pixels / max(width, height))
        height += below / unit
        scene = wb.Scene(width, height, pixels=round(unit * max(width, height)))
        return cls(scene, (_MARGIN - min(xs), _MARGIN - min(ys)), unit, tint)

    def centre(self, at: Hex) -> Point:
        x, y = hexes.centre(at)
        return x + self.origin[0], y + self.origin[1]

    def towards(self, at: Hex, edge: int, share: float = 1) -> Point:
        """The point that lies this share of the way from a hex's centre to one of its edges."""
        (x, y), (across, down) = self.centre(at), hexes.edge_middle(hexes.ORIGIN, edge)
        return x + share * across, y + share * down

    def along(self, at: Hex, entry: int, way_out: int, share: float) -> Point:
        """The point that lies this share of the way along a track."""
        points = self.towards(at, entry), self.centre(at), self.towards(at, way_out)
        weights = (1 - share) ** 2, 2 * share * (1 - share), share**2
        x, y = (sum(w * p[axis] for w, p in zip(weights, points, strict=True)) for axis in (0, 1))
        return x, y

    def hub(self, at: Hex, fork: Track) -> Point:
        """The middle of a fork's curves."""
        xs, ys = zip(*(self.towards(at, edge, 0.5) for edge in fork), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def hex(self, at: Hex, radius: float = 1, **style: Unpack[wb.Style]) -> None:
        self.scene.hexagon(*self.centre(at), radius, **style)

    def ground(self, hexmap: HexMap) -> None:
        for at in hexmap.hexes:
            self.hex(
                at, fill="shade" if at in hexmap.nodes else "board", stroke="line", stroke_width=1
            )

    def tracks(self, at: Hex, tile: Tile, **style: Unpack[wb.Style]) -> None:
        """A later track is given a border, so that it is seen to pass over an earlier one."""
        look: wb.Style = {"stroke": self.tint, "stroke_width": 0.17 * self.unit, **style}
        for number, track in enumerate(tile):
            for one, other in combinations(track, 2):
                points = [self.towards(at, one), self.centre(at), self.towards(at, other)]
                if number:
                    inner = [self.along(at, one, other, step / 10) for step in range(2, 9)]
                    border: wb.Style = {**look, "stroke": "board", "stroke_width": 0.4 * self.unit}
                    self.scene.line(inner, **border)
                self.scene.line(points, curved=True, **look)
            if len(track) > 2:
                hub: wb.Style = {**style, "fill": look["stroke"], "stroke": None}
                self.scene.circle(*self.hub(at, track), 0.22, **hub)

    def loose_hex(self, centre: Point, radius: float, tile: Tile, move: str | None) -> None:
        """A connector that is not on the map, at any size."""
        tip = " and ".join(map(track_name, tile))
        edge = "accent" if move else "line"
        self.scene.hexagon(
            *centre, radius, stroke=edge, stroke_width=2, move=move, hover=move, tip=tip
        )
        for track in tile:
            ends = [hexes.edge_middle(hexes.ORIGIN, edge) for edge in track]
            points = [(centre[0] + radius * x, centre[1] + radius * y) for x, y in ends]
            for one, other in combinations(points, 2):
                self.scene.line([one, centre, other], curved=True, stroke=self.tint, stroke_width=3)

    def inside(self, point: Point, across: float = 0.7, down: float = 0.7) -> Point:
        """The nearest point that is this far within the scene."""
        x = min(max(point[0], across), self.scene.width - across)
        return x, min(max(point[1], down), self.scene.height - down)

    def connectors(self, connectors: Mapping[Hex, Tile]) -> None:
        for at, tile in connectors.items():
            self.tracks(at, tile)

    def plain_node(self, at: Hex, owner: int, figure: str, _caption: str, tip: str) -> None:
        """For a phone: the figure alone, at a size that can be read however large the map is."""
        (x, y), pixel = self.centre(at), 1 / self.unit
        if owner == NEUTRAL:
            self.scene.circle(x, y, 12 * pixel, fill="paper", stroke="muted", tip=tip)
        else:
            self.scene.token(x, y, owner, radius=13 * pixel, tip=tip)
        ink = "ink" if owner == NEUTRAL else "white"
        self.scene.text(x, y, figure, size=13 * pixel, bold=True, fill=ink)

    def plain_name(self, at: Hex, site: Site) -> None:
        """Above the node, or below it at the top of the map."""
        (x, y), pixel = self.centre(at), 1 / self.unit
        y += 20 * pixel * (1 if y < 30 * pixel else -1)
        label = "★" * site.target + site.name[:3]
        self.scene.text(
            self.inside((x, y), 5 * pixel * len(label))[0], y, label, size=13 * pixel, bold=True
        )

    def node(self, at: Hex, owner: int, figure: str, caption: str, tip: str) -> None:
        """A seat's token or a neutral ring, with a figure, and a caption under that."""
        x, y = self.centre(at)
        if owner == NEUTRAL:
            self.scene.circle(
                x, y, NODE_RADIUS, fill="paper", stroke="muted", stroke_width=2, tip=tip
            )
        else:
            self.scene.token(
                x, y, owner, radius=NODE_RADIUS * (1.12 if owner % 2 == 0 else 1), tip=tip
            )
        ink = "ink" if owner == NEUTRAL else "white"
        size = min(0.56, 1.45 / max(1, len(figure)))
        self.scene.text(x, y - 0.1 * bool(caption), figure, size=size, bold=True, fill=ink)
        if caption:
            self.scene.text(x, y + 0.3, caption, size=0.3, fill=ink)

    def name(self, at: Hex, site: Site) -> None:
        x, y = self.centre(at)
        name = (
            site.name if len(site.name) <= LONGEST_LABEL else site.name[: LONGEST_LABEL - 1] + "…"
        )
        label = "★ " * site.target + name
        width = 0.25 * len(label) + 0.25
        if self.scene.width:
            x = self.inside((x, y), width / 2)[0]
        plate = "gold" if site.target else "paper"
        self.scene.rect(
            x - width / 2,
            y - 1.1,
            width,
            0.48,
            corner=0.2,
            fill=plate,
            stroke="line",
            stroke_width=1,
        )
        self.scene.text(
            x, y - 0.86, label, size=0.38, bold=True, fill="black" if site.target else "ink"
        )

    def sites(self, hexmap: HexMap) -> None:
        for at, site in hexmap.nodes.items():
            held = (
                f"neutral, threshold {site.amount}"
                if site.owner == NEUTRAL
                else f"{SEAT_NAMES[site.owner]}, {site.amount} programs"
            )
            self.node(at, site.owner, str(site.amount), "", f"{site.name}: {held}")
        for at, site in hexmap.nodes.items():
            self.name(at, site)

    def heat(self, hexmap: HexMap, harm: Sequence[float]) -> None:
        """A halo for each node, whose area follows the programs destroyed there."""
        most = max(harm, default=0) or 1
        for at, amount in zip(hexmap.nodes, harm, strict=False):
            if amount:
                radius = math.sqrt(NODE_RADIUS**2 + 2.2 * amount / most)
                self.scene.circle(*self.centre(at), radius, fill="bad", opacity=0.3)


def map_scene(hexmap: HexMap, pixels: int = 560, harm: Sequence[float] = ()) -> wb.Scene:
    """A map as a game begins."""
    canvas = Canvas.around(hexmap.hexes, pixels)
    canvas.ground(hexmap)
    canvas.connectors(hexmap.connectors)
    canvas.heat(hexmap, harm)
    canvas.sites(hexmap)
    return canvas.scene


def print_scene(hexmap: HexMap, tile_length: int) -> wb.Scene:
    """A map to play on with counters: hexes an inch across, and a spot for each unit of track."""
    canvas = Canvas.around(hexmap.hexes, unit=PRINTED_RADIUS, below=90)
    canvas.ground(hexmap)
    canvas.connectors(hexmap.connectors)
    scene = canvas.scene
    for at, tile in hexmap.connectors.items():
        for track in tile:
            for one, other in combinations(track, 2) if len(track) == 2 else ():
                for unit in range(tile_length):
                    spot = canvas.along(at, one, other, (unit + 0.5) / tile_length)
                    scene.circle(*spot, 0.4 / max(2, tile_length), fill="paper", stroke="wall")
            if len(track) > 2:
                scene.circle(*canvas.hub(at, track), 0.3, fill="paper", stroke="wall")
                scene.text(*canvas.hub(at, track), tile_length, size=0.36, bold=True)
    canvas.sites(hexmap)
    key = (
        "A coloured node shows its programs, and a white one its threshold.",
        f"A spot holds one program, and a fork holds {tile_length}.",
    )
    scene.text(0.3, scene.height - 1.2, hexmap.name, size=0.45, align="start", bold=True)
    for row, words in enumerate(key):
        scene.text(0.3, scene.height - 0.7 + 0.4 * row, words, size=0.26, align="start")
    return scene
