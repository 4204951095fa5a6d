"""Writing a map for Tiled, as TMX or JSON, with our tileset's picture beside it."""

import io
import json
import math
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import workbench as wb
from workbench.games.subversion.maps.document import OWNERS, VERSION, site_fields
from workbench.games.subversion.maps.model import NEUTRAL, TILES, HexMap, Tile, track_name
from workbench.games.subversion.maps.tiled_import import MOST_SQUARES, Grid
from workbench.parts import hexes
from workbench.parts.files import SEAL, never, same_export, save
from workbench.parts.hexes import Axis, Point, Stagger
from workbench.parts.pictures import rgb

_NARROW, _LONG, _SIDE = 56, 64, 32  # a hex in pixels: across its edges, its corners, and one side
_COLUMNS = 18
_BORDER = 2  # empty hexes round the map, to draw on
_SMOOTHING = 3
# Tiled adds its version to whatever it saves, and what was drawn there may be more than we read.
_EXPORTED = same_export("a Tiled map", r'(?s)\A(?!.*tiledversion).*"workbench_version"')
_CONTENTS: list[int | Tile] = [*OWNERS.values(), *TILES[1:]]
"""What each tile of the tileset is: a node's owner, or a connector."""


def write(hexmap: HexMap, path: Path, axis: Axis, stagger: Stagger, overwrite: bool) -> Path:
    if axis not in ("x", "y") or stagger not in ("odd", "even"):
        raise wb.BadInput("stagger_axis is 'x' or 'y', and stagger_index is 'odd' or 'even'.")
    tiled = _tiled_map(hexmap, axis, stagger)
    text = _tmx(tiled) if path.suffix.lower() == ".tmx" else json.dumps(tiled, indent=1)
    save(path, text + "\n", _EXPORTED, overwrite)
    picture = path.with_name(tiled["tilesets"][0]["image"])
    if not picture.exists():  # a designer may have repainted it
        save(picture, _tileset_picture(axis), never)
    return path


def _tile_size(axis: Axis) -> tuple[int, int]:
    return (_NARROW, _LONG) if axis == "y" else (_LONG, _NARROW)


def _properties(values: dict[str, Any]) -> list[dict[str, Any]]:
    kinds = {str: "string", int: "int", bool: "bool"}
    return [{"name": name, "type": kinds[type(v)], "value": v} for name, v in values.items()]


def _tiled_map(hexmap: HexMap, axis: Axis, stagger: Stagger) -> dict[str, Any]:
    places = {at: hexes.to_offset(at, axis, stagger) for at in hexmap.hexes}
    # An even corner keeps the stagger as it is.
    left, top = ((min(p[n] for p in places.values()) - _BORDER) // 2 * 2 for n in (0, 1))
    places = {at: (column - left, row - top) for at, (column, row) in places.items()}
    width, height = (max(p[n] for p in places.values()) + 1 + _BORDER for n in (0, 1))
    if width * height > MOST_SQUARES:
        raise wb.BadInput(
            f"The map is spread over {width:,} by {height:,} hexes: too wide for Tiled."
        )
    data = [0] * (width * height)
    for at, (column, row) in places.items():
        content = hexmap.nodes[at].owner if at in hexmap.nodes else hexmap.connectors[at]
        data[row * width + column] = _CONTENTS.index(content) + 1
    grid = Grid(axis, stagger, *_tile_size(axis), _SIDE)
    points = []
    for number, (at, site) in enumerate(hexmap.nodes.items(), 1):
        x, y = grid.centre(*places[at])
        fields = {k: v for k, v in site_fields(site).items() if k not in ("name", "owner")}
        point = {"id": number, "name": site.name, "x": x, "y": y, "point": True, "visible": True}
        points.append(point | {"properties": _properties(fields)})
    q, r = hexes.from_offset(left, top, axis, stagger)
    about = {"name": hexmap.name, "players": hexmap.players, "corner_q": q, "corner_r": r}
    layer = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    size = {"width": width, "height": height}
    return {
        "type": "map",
        "version": "1.8",
        "orientation": "hexagonal",
        "renderorder": "right-down",
        **size,
        "tilewidth": grid.tile_width,
        "tileheight": grid.tile_height,
        "infinite": False,
        "hexsidelength": _SIDE,
        "staggeraxis": axis,
        "staggerindex": stagger,
        "nextlayerid": 3,
        "nextobjectid": len(points) + 1,
        "properties": _properties(about | {"workbench_version": VERSION, "workbench_seal": SEAL}),
        "tilesets": [_tileset(axis)],
        "layers": [
            {"type": "tilelayer", "id": 1, "name": "Tiles", **size, **layer, "data": data},
            {"type": "objectgroup", "id": 2, "name": "Nodes", **layer, "objects": points},
        ],
    }


def _tileset(axis: Axis) -> dict[str, Any]:
    name, (width, height) = f"subversion-{'pointy' if axis == 'y' else 'flat'}", _tile_size(axis)
    meanings = [{"owner": owner} for owner in OWNERS]
    meanings += [{"tracks": " ".join(map(track_name, tile))} for tile in TILES[1:]]
    return {
        "firstgid": 1,
        "name": name,
        "tilewidth": width,
        "tileheight": height,
        "tilecount": len(meanings),
        "columns": _COLUMNS,
        "image": f"{name}.png",
        "imagewidth": width * _COLUMNS,
        "imageheight": height * math.ceil(len(meanings) / _COLUMNS),
        "tiles": [{"id": n, "properties": _properties(each)} for n, each in enumerate(meanings)],
    }


def _tmx(tiled: dict[str, Any]) -> str:
    def element(
        parent: ElementTree.Element, tag: str, fields: dict[str, Any]
    ) -> ElementTree.Element:
        skipped = ("type", "point", "image", "imagewidth", "imageheight")
        plain = {k: v for k, v in fields.items() if k not in skipped and not isinstance(v, list)}
        written = {k: str(int(v) if isinstance(v, bool) else v) for k, v in plain.items()}
        made = ElementTree.SubElement(parent, tag, written)
        if "properties" in fields:
            listed = ElementTree.SubElement(made, "properties")
            for each in fields["properties"]:
                value = each["value"] if each["type"] == "string" else json.dumps(each["value"])
                ElementTree.SubElement(listed, "property", each | {"value": value})
        return made

    root = element(ElementTree.Element("file"), "map", tiled)
    (tileset,), (tiles, nodes) = tiled["tilesets"], tiled["layers"]
    written = element(root, "tileset", tileset)
    size = {"width": tileset["imagewidth"], "height": tileset["imageheight"]}
    element(written, "image", {"source": tileset["image"], **size})
    for tile in tileset["tiles"]:
        element(written, "tile", tile)
    data, width = tiles["data"], tiles["width"]
    rows = (",".join(map(str, data[start : start + width])) for start in range(0, len(data), width))
    csv = element(element(root, "layer", tiles), "data", {"encoding": "csv"})
    csv.text = "\n" + ",\n".join(rows) + "\n"
    group = element(root, "objectgroup", nodes)
    for point in nodes["objects"]:
        element(element(group, "object", point), "point", {})
    ElementTree.indent(root, " ")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode")


@cache
def _tileset_picture(axis: Axis) -> bytes:
    from PIL import Image, ImageDraw

    width, height = _tile_size(axis)
    size = width * _COLUMNS, height * math.ceil(len(_CONTENTS) / _COLUMNS)
    picture = Image.new("RGBA", (size[0] * _SMOOTHING, size[1] * _SMOOTHING))
    pen = ImageDraw.Draw(picture)
    for number, content in enumerate(_CONTENTS):
        row, column = divmod(number, _COLUMNS)
        centre = (column + 0.5) * width * _SMOOTHING, (row + 0.5) * height * _SMOOTHING
        _paint(pen, content, centre, 0 if axis == "y" else 30)
    file = io.BytesIO()
    picture.resize(size, Image.Resampling.BOX).save(file, "PNG")
    return file.getvalue()


def _paint(pen: Any, content: int | Tile, centre: Point, tilt: int) -> None:
    radius, ground, ink = _SIDE * _SMOOTHING - 1, rgb("board"), rgb("wall")

    def offset(degrees: float, length: float) -> complex:
        return length * complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))

    def points(*offsets: complex) -> list[Point]:
        return [(centre[0] + each.real, centre[1] + each.imag) for each in offsets]

    corners = points(*(offset(tilt + 30 + 60 * corner, radius) for corner in range(6)))
    pen.polygon(corners, fill=ground, outline=rgb("line"), width=_SMOOTHING)
    if isinstance(content, int):
        colour = "white" if content == NEUTRAL else rgb(wb.Scene.seat_colour(content))
        pen.circle(centre, 0.6 * radius, fill=colour, outline=ink, width=2 * _SMOOTHING)
        label = list(OWNERS)[content + 1][0].upper()
        fill = ink if content == NEUTRAL else "white"
        pen.text(centre, label, fill=fill, anchor="mm", font_size=0.7 * radius)
        return
    for track in content:
        ends = [offset(tilt + 60 * edge, radius * hexes.WIDTH / 2) for edge in track]
        curves = [
            points(*((1 - step / 12) ** 2 * one + (step / 12) ** 2 * other for step in range(13)))
            for one, other in combinations(ends, 2)
        ]
        for curve in curves:
            pen.line(curve[2:-2], fill=ground, width=12 * _SMOOTHING, joint="curve")
        for curve in curves:
            pen.line(curve, fill=ink, width=5 * _SMOOTHING, joint="curve")
        if len(track) > 2:
            pen.circle(centre, 0.2 * radius, fill=ink)
