"""Reading Tiled's hexagonal maps. TMX is first put in the shape of Tiled's JSON.

A tile means what its properties say: `tracks` makes a connector, and `owner` a node.
"""

import base64
import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from workbench.engine.errors import BadInput, shorten
from workbench.engine.files import parse_document, read_text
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
from workbench.parts import hexes
from workbench.parts.hexes import Axis, Point, Stagger

MOST_SQUARES = 1_000_000
"""Hexes in all the layers together, empty ones included."""
USUAL_PROGRAMS, USUAL_THRESHOLD = 30, 10
_FLIP_ACROSS, _FLIP_DOWN, _TURN_60, _TURN_120 = (1 << bit for bit in (31, 30, 29, 28))

Fields = dict[str, Any]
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
        width, height = self.tile_width, self.tile_height
        pushed = ((row if self.axis == "y" else column) % 2 == (self.stagger == "odd")) / 2
        if self.axis == "y":
            return (column + 0.5 + pushed) * width, row * (height + self.side) / 2 + height / 2
        return column * (width + self.side) / 2 + width / 2, (row + 0.5 + pushed) * height


def read(content: Fields | str, path: Path) -> HexMap:
    try:
        return _map(_from_xml(content) if isinstance(content, str) else content, path)
    except BadInput:
        raise
    except KeyError as error:
        raise BadInput(f"This Tiled map is damaged: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise BadInput(f"This Tiled map is damaged: {shorten(str(error), 120)}.") from None


def _map(tiled: Fields, path: Path) -> HexMap:
    grid, about = _grid(tiled), _properties(tiled)
    if int(about.get("workbench_version", 1)) > document.VERSION:
        raise BadInput("It was written by a newer Workbench. Upgrade Workbench to open it.")
    layers = list(_flattened(tiled["layers"]))
    meanings = _meanings(tiled["tilesets"], path)
    nodes: dict[Square, Fields] = {}
    connectors: dict[Square, Tile] = {}
    for square, number, layer in _tiles(layers):
        place = f"in layer {layer}, column {square[0]}, row {square[1]}"
        meaning = meanings.get(number & (_TURN_120 - 1), {})
        if square in nodes or square in connectors:
            raise BadInput(f"There are two tiles on one hex: the second is {place}.")
        if "tracks" in meaning:
            tile = document.read_tile(str(meaning["tracks"]).split(), place)
            connectors[square] = _oriented(tile, number, grid.axis)
        elif "owner" in meaning:
            nodes[square] = {"owner": str(meaning["owner"]).strip().lower()}
            if nodes[square]["owner"] not in document.OWNERS:
                raise BadInput(f"Unknown owner {shorten(repr(meaning['owner']))} {place}.")
        else:
            raise BadInput(
                f"Unknown tile {number & (_TURN_120 - 1)} {place}. Use the tileset that comes "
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

    described = _described(nodes, layers, grid)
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


def _properties(holder: Fields) -> Fields:
    return {
        str(each["name"]).strip().lower(): each["value"] for each in holder.get("properties", [])
    }


def _flattened(layers: list[Fields]) -> Iterator[Fields]:
    for layer in layers:
        yield from _flattened(layer["layers"]) if layer["type"] == "group" else [layer]


def _meanings(tilesets: list[Fields], path: Path) -> dict[int, Fields]:
    """Each tile's properties, by its number in the map."""
    meanings: dict[int, Fields] = {}
    for named in sorted(tilesets, key=lambda tileset: int(tileset["firstgid"])):
        first = int(named["firstgid"])
        tileset = _tileset_file(path.parent / named["source"]) if "source" in named else named
        meanings = {number: meaning for number, meaning in meanings.items() if number < first}
        meanings |= {first + int(t["id"]): _properties(t) for t in tileset.get("tiles", [])}
    return meanings


def _tileset_file(path: Path) -> Fields:
    if not path.is_file():
        raise BadInput(f"Its tileset, {path}, is missing.")
    text = read_text(path)
    return _from_xml(text) if text.lstrip().startswith("<") else parse_document(text, path)


def _tiles(layers: list[Fields]) -> Iterator[tuple[Square, int, str]]:
    room = MOST_SQUARES
    for layer in (layer for layer in layers if layer["type"] == "tilelayer"):
        name = shorten(repr(layer.get("name", "")))
        for chunk in layer.get("chunks", [layer]):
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
                if number:
                    yield (left + index % width, top + index // width), number, name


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


def _described(
    nodes: dict[Square, Fields], layers: list[Fields], grid: Grid
) -> dict[Square, Fields]:
    """Nodes with the name and numbers of the object that lies on each, in the objects' order."""
    told: dict[Square, Fields] = {}
    for thing in (thing for layer in layers for thing in layer.get("objects", [])):
        fields = _properties(thing)
        fields = {key: fields[key] for key in ("programs", "threshold", "target") if key in fields}
        down = -1 if "gid" in thing else 1  # a tile object is placed by its foot
        x = float(thing["x"]) + float(thing.get("width", 0)) / 2
        y = float(thing["y"]) + float(thing.get("height", 0)) / 2 * down
        reach = max(grid.tile_width, grid.tile_height) / 2
        gap, square = min(
            ((math.dist(grid.centre(*at), (x, y)), at) for at in nodes), default=(math.inf, (0, 0))
        )
        label = f"Object {thing.get('id')} {shorten(repr(thing.get('name', '')))} at ({x:g}, {y:g})"
        if gap <= reach and square not in told:
            told[square] = fields | ({"name": thing["name"]} if thing.get("name") else {})
        elif fields:
            raise BadInput(
                f"{label} {'shares its node with another' if gap <= reach else 'is not on a node'}."
            )
    described = {square: nodes[square] | told.get(square, {}) for square in [*told, *nodes]}
    for fields in described.values():
        # A node that was repainted keeps its number, whichever of the two it was.
        given = [fields.pop(key) for key in ("programs", "threshold") if key in fields]
        if fields["owner"] == "neutral":
            fields["threshold"] = given[-1] if given else USUAL_THRESHOLD
        else:
            fields["programs"] = given[0] if given else USUAL_PROGRAMS
    return described


def _from_xml(text: str) -> Fields:
    if "<!ENTITY" in text:
        raise BadInput("It defines XML entities, which Tiled never does.")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise BadInput(f"It is not valid XML: {error}.") from None
    if root.tag not in ("map", "tileset"):
        raise BadInput(f"It is not a Tiled map: it begins with <{shorten(root.tag)}>.")
    return _fields(root)


def _fields(element: ElementTree.Element) -> Fields:
    kinds = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
    fields: Fields = dict(element.attrib)
    fields["properties"] = [_property(each) for each in element.iterfind("properties/property")]
    fields["layers"] = [_fields(e) | {"type": kinds[e.tag]} for e in element if e.tag in kinds]
    for tag in ("tileset", "tile", "object"):
        fields[f"{tag}s"] = [_fields(each) for each in element.iterfind(tag)]
    if (data := element.find("data")) is not None:
        fields |= data.attrib | {"data": _data(data)}
        if chunks := data.findall("chunk"):
            fields["chunks"] = [chunk.attrib | {"data": _data(chunk)} for chunk in chunks]
    return fields


def _property(element: ElementTree.Element) -> Fields:
    value = element.get("value", element.text or "")
    is_switch = element.get("type") == "bool"
    return {"name": element.get("name"), "value": value == "true" if is_switch else value}


def _data(element: ElementTree.Element) -> str:
    return " ".join(tile.get("gid", "0") for tile in element.iterfind("tile")) or element.text or ""
