"""Reading Tiled's hexagonal maps.

A tile means what its properties say: `tracks` makes a connector, and `owner` a node.
"""

import base64
import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from workbench import BadInput
from workbench.games.subversion.maps import document
from workbench.games.subversion.maps.model import (
    FEWEST_PLAYERS,
    LONGEST_NAME,
    MOST_NODES,
    MOST_TILES,
    HexMap,
    Tile,
    with_edges,
)
from workbench.games.subversion.maps.tiled_files import (
    TILE_NUMBER,
    Fields,
    Tileset,
    from_xml,
    properties,
    tileset_of,
)
from workbench.games.subversion.maps.tiled_objects import Marker, class_of, markers, meaning_of
from workbench.parts import hexes
from workbench.parts.files import shorten
from workbench.parts.hexes import Axis, Point, Stagger

MOST_SQUARES = 1_000_000
"""Hexes in all the layers together, empty ones included."""
USUAL_PROGRAMS, USUAL_THRESHOLD = 30, 10
_FLIP_ACROSS, _FLIP_DOWN, _TURN_60, _TURN_120 = (1 << bit for bit in (31, 30, 29, 28))

Square = tuple[int, int]
"""A column and a row, as Tiled counts them."""


class Grid(NamedTuple):
    axis: Axis
    stagger: Stagger
    tile_width: int
    tile_height: int
    side: int

    def centre(self, column: int, row: int) -> Point:
        """In pixels."""
        along, between = self._steps
        place, line = (column, row) if self.axis == "y" else (row, column)
        pushed = (line % 2 == (self.stagger == "odd")) / 2
        centre = (place + 0.5 + pushed) * along, line * between + (2 * between - self.side) / 2
        return centre if self.axis == "y" else (centre[1], centre[0])

    @property
    def _steps(self) -> tuple[int, int]:
        """From hex to hex along a line, and from line to line. Tiled keeps both to whole pixels."""
        narrow, long = self.tile_width, self.tile_height
        if self.axis == "x":
            narrow, long = long, narrow
        return narrow // 2 * 2, (long - self.side) // 2 + self.side

    def moved(self, square: Square, pixels: complex) -> Square | None:
        """Where a hex is once it is drawn so far away, or None if that is between hexes."""
        if not pixels:
            return square
        along, between = self._steps
        there = complex(*self.centre(*square)) + pixels
        place, line = (there.real, there.imag) if self.axis == "y" else (there.imag, there.real)
        near = product(*(range(int(at) - 2, int(at) + 2) for at in (place / along, line / between)))
        squares = (at if self.axis == "y" else at[::-1] for at in near)
        hits = (at for at in squares if abs(complex(*self.centre(*at)) - there) <= along / 4)
        return next(((column, row) for column, row in hits), None)


def read(content: Fields | str, path: Path) -> HexMap:
    try:
        return _map(from_xml(content) if isinstance(content, str) else content, path)
    except BadInput:
        raise
    except KeyError as error:
        raise BadInput(f"This Tiled map is damaged: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise BadInput(f"This Tiled map is damaged: {shorten(str(error), 120)}.") from None


def _map(tiled: Fields, path: Path) -> HexMap:
    grid, about = _grid(tiled), properties(tiled)
    if int(about.get("workbench_version", 1)) > document.VERSION:
        raise BadInput("It was written by a newer Workbench. Upgrade Workbench to open it.")
    layers = list(_flattened(tiled["layers"]))
    tilesets = [Tileset(entry, path.parent) for entry in tiled["tilesets"]]
    nodes: dict[Square, Fields] = {}
    connectors: dict[Square, Tile] = {}
    origin: complex | None = None
    for painted, number, layer in _tiles(layers, is_infinite=tiled.get("infinite", False)):
        place = f"in layer {layer['label']}, column {painted[0]}, row {painted[1]}"
        # Only where the layers lie against each other matters, so the first counts as unmoved.
        origin = layer["offset"] if origin is None else origin
        square = _shown_at(painted, layer, origin, grid)
        tile_fields = _tile(number, tileset_of(number, tilesets), grid)
        meaning = meaning_of(tile_fields, f"The tile {place}")
        if square in nodes or square in connectors:
            raise BadInput(f"There are two tiles on one hex: the second is {place}.")
        if "tracks" in meaning:
            tile = document.read_tile(str(meaning["tracks"]).split(), place)
            connectors[square] = _oriented(tile, number, grid.axis)
        elif "owner" in meaning:
            nodes[square] = meaning | {"owner": _owner(meaning), "class": class_of(tile_fields)}
            if nodes[square]["owner"] not in document.OWNERS:
                raise BadInput(f"Unknown owner {shorten(repr(meaning['owner']))} {place}.")
        else:
            raise BadInput(
                f"Unknown tile {number & TILE_NUMBER} {place}. Use the tileset that comes "
                "with an exported map."
            )
        if len(nodes) > MOST_NODES or len(nodes) + len(connectors) > MOST_TILES:
            raise BadInput(
                f"A map holds up to {MOST_NODES} nodes and {MOST_TILES:,} tiles; the one {place} "
                "is one too many."
            )
    corner = int(about.get("corner_q", 0)), int(about.get("corner_r", 0))

    def hex_of(square: Square) -> hexes.Hex:
        return hexes.add(hexes.from_offset(*square, grid.axis, grid.stagger), corner)

    described = _described(nodes, markers(layers, tilesets, path.parent), grid, origin or 0)
    sites = document.read_sites({hex_of(square): fields for square, fields in described.items()})
    seats = [FEWEST_PLAYERS, int(about.get("players", 0)), *(s.owner + 1 for s in sites.values())]
    return HexMap(
        name=str(about.get("name") or path.stem[:LONGEST_NAME]),
        players=max(seats),
        nodes=sites,
        connectors={hex_of(square): tile for square, tile in connectors.items()},
    )


def _grid(tiled: Fields) -> Grid:
    if (orientation := tiled.get("orientation")) != "hexagonal":
        raise BadInput(f"The map's orientation is {shorten(repr(orientation))}, not 'hexagonal'.")
    axis, stagger = tiled["staggeraxis"], tiled["staggerindex"]
    if axis not in ("x", "y") or stagger not in ("odd", "even"):
        raise BadInput("staggeraxis must be 'x' or 'y', and staggerindex 'odd' or 'even'.")
    width, height, side = (int(tiled[key]) for key in ("tilewidth", "tileheight", "hexsidelength"))
    return Grid(axis, stagger, width, height, side)


def _flattened(layers: list[Fields], group: Fields | None = None) -> Iterator[Fields]:
    """Each layer, with what its groups add: its `offset` in all, and whether it is `visible`."""
    group = group or {"offset": 0, "visible": True, "scrolls": False}
    for layer in layers:
        offset = complex(float(layer.get("offsetx", 0)), float(layer.get("offsety", 0)))
        whole = layer | {
            "label": shorten(repr(layer.get("name", ""))),
            "offset": group["offset"] + offset,
            "visible": group["visible"] and layer.get("visible", True),
            "scrolls": group["scrolls"]
            or any(float(layer.get(f"parallax{axis}", 1)) != 1 for axis in "xy"),
        }
        yield from _flattened(layer["layers"], whole) if layer["type"] == "group" else [whole]


def _check_still(layer: Fields) -> None:
    if layer["scrolls"]:
        raise BadInput(
            f"Layer {layer['label']} has a parallax factor, so where it lies depends on the view. "
            "Set that back to 1."
        )


def _shown_at(square: Square, layer: Fields, origin: complex, grid: Grid) -> Square:
    _check_still(layer)
    if not layer["visible"]:
        raise BadInput(
            f"Layer {layer['label']} is hidden, but holds tiles. Show it if they belong to the "
            "map, or else delete it."
        )
    if (moved := grid.moved(square, layer["offset"] - origin)) is None:
        raise BadInput(
            f"The offset of layer {layer['label']} puts its tiles between those of the first layer."
        )
    return moved


def _tile(number: int, tileset: Tileset, grid: Grid) -> Fields:
    """A drawing offset may line a picture up with its hex, but not carry it to another."""
    if tileset.offset:
        cell = complex(grid.tile_width, grid.tile_height)
        astray = tileset.offset + ((tileset.size_of(number) or cell) - cell).conjugate() / 2
        if abs(astray) >= min(cell.real, cell.imag) / 2:
            raise BadInput(
                f"The tileset {shorten(repr(tileset.fields.get('name', '')))} has a drawing offset "
                "(tileoffset) that shows its tiles on other hexes than they are painted on."
            )
    return tileset.tile(number)


def _tiles(layers: list[Fields], *, is_infinite: bool) -> Iterator[tuple[Square, int, Fields]]:
    room = MOST_SQUARES
    for layer in (layer for layer in layers if layer["type"] == "tilelayer"):
        name, data = layer["label"], layer.get("data") or ""
        is_unpainted = is_infinite and isinstance(data, str) and not data.strip()
        for chunk in layer.get("chunks", [] if is_unpainted else [layer]):
            width, height = int(chunk["width"]), int(chunk["height"])
            room -= width * height
            if room < 0 or min(width, height) < 0:
                raise BadInput(f"Layer {name} takes the map past {MOST_SQUARES:,} hexes.")
            numbers = _numbers(chunk["data"], layer, width * height, name)
            if len(numbers) != width * height:
                raise BadInput(
                    f"Layer {name} is {width} by {height}, but holds {len(numbers):,} tiles."
                )
            left, top = int(chunk.get("x", 0)), int(chunk.get("y", 0))
            for index, number in enumerate(numbers):
                if number & TILE_NUMBER:
                    yield (left + index % width, top + index // width), number, layer


def _numbers(data: str | list[int], layer: Fields, expected: int, name: str) -> list[int]:
    try:
        if isinstance(data, list):
            return [int(number) for number in data]
        if layer.get("encoding") != "base64":
            return [int(number) for number in data.replace(",", " ").split()]
        raw = _inflated(base64.b64decode(data), layer.get("compression") or "", 4 * expected + 1)
        if len(raw) <= 4 * expected:
            return [number for (number,) in struct.iter_unpack("<I", raw)]
    except (ValueError, TypeError, OSError, zlib.error, struct.error) as error:
        raise BadInput(f"Layer {name} is damaged: {shorten(str(error), 120)}.") from None
    raise BadInput(f"Layer {name} inflates past its size of {expected:,} tiles.")


def _inflated(raw: bytes, compression: str, most: int) -> bytes:
    """No more than `most` bytes are ever unpacked."""
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(wbits=zlib.MAX_WBITS | 32).decompress(raw, most)
    if compression == "zstd":
        import pyarrow

        return bytes(pyarrow.CompressedInputStream(pyarrow.BufferReader(raw), "zstd").read(most))
    if compression:
        raise ValueError(f"its compression, {compression!r}, is unknown")
    return raw


def _oriented(tile: Tile, number: int, axis: Axis) -> Tile:
    """Tiled flips a tile first, and then turns it."""
    tilt = axis == "x"
    if number & _FLIP_ACROSS:
        tile = with_edges(tile, lambda edge: 3 - tilt - edge)
    if number & _FLIP_DOWN:
        tile = with_edges(tile, lambda edge: -tilt - edge)
    sixths = bool(number & _TURN_60) + 2 * bool(number & _TURN_120)
    return with_edges(tile, lambda edge: edge + sixths)


def _owner(meaning: Fields) -> str:
    return str(meaning["owner"]).strip().lower()


def _described(
    nodes: dict[Square, Fields], found: Iterable[Marker], grid: Grid, origin: complex
) -> dict[Square, Fields]:
    """Nodes with the name and numbers of the object that lies on each, in the objects' order."""
    centres = {square: origin + complex(*grid.centre(*square)) for square in nodes}
    reach = max(grid.tile_width, grid.tile_height) / 2
    told: dict[Square, Marker] = {}
    for marker in (each for each in found if each.says or each.name or each.custom_class):
        gaps = ((abs(centre - marker.centre), at) for at, centre in centres.items())
        gap, square = min(gaps, default=(math.inf, (0, 0)))
        if marker.says:
            _check_still(marker.layer)
        if gap > reach:
            if marker.says.keys() & {"owner", "tracks"}:
                raise BadInput(f"{marker.label} is a tile. Paint it on a tile layer instead.")
            if marker.says:
                raise BadInput(f"{marker.label} is not on a node.")
        elif square not in told or (marker.says and not told[square].says):
            told[square] = marker
        elif marker.says:
            raise BadInput(f"{marker.label} shares its node with another.")
    return {square: _node(nodes[square], told.get(square), square) for square in [*told, *nodes]}


def _node(tile: Fields, marker: Marker | None, square: Square) -> Fields:
    says, owner = marker.says if marker else {}, tile["owner"]
    label = marker.label if marker else f"The tile at column {square[0]}, row {square[1]}"
    if "tracks" in says or _owner(tile | says) != owner:
        raise BadInput(f"{label} disagrees with the {owner} node under it. Paint the node instead.")
    keys = ("threshold", "programs") if owner == "neutral" else ("programs", "threshold")
    # A node that was repainted keeps its number, whichever of the two it was.
    given = [source[key] for source in (says, tile) for key in keys if key in source]
    if not given and (custom_class := (marker and marker.custom_class) or tile["class"]):
        raise BadInput(
            f"{label} is of the class {shorten(repr(custom_class))}, whose values Tiled does not "
            f"save in a map. Give it a property {keys[0]!r} of its own, or no class."
        )
    usual = USUAL_THRESHOLD if owner == "neutral" else USUAL_PROGRAMS
    node = {"owner": owner, keys[0]: given[0] if given else usual}
    node["target"] = (tile | says).get("target", False)
    return node | ({"name": marker.name} if marker and marker.name else {})
