"""Tiled's maps, tilesets and templates, all put in the shape of its JSON."""

from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from workbench import BadInput
from workbench.parts.files import parse_document, read_text, shorten

Fields = dict[str, Any]
TILE_NUMBER = (1 << 28) - 1
"""The bits of a tile's number that are not flips or turns."""
_SIDES = ("width", "height")


def properties(holder: Fields) -> Fields:
    """By their names in lower case."""
    listed = holder.get("properties", [])
    if isinstance(listed, dict):
        raise BadInput("Its properties are as Tiled wrote them before 1.2. Save it in a later one.")
    return {str(each["name"]).strip().lower(): each["value"] for each in listed}


def read_linked(folder: Path, source: str, kind: str) -> Fields:
    """A tileset or template in a file of its own."""
    path = folder / source.replace("\\", "/")
    if not path.is_file():
        raise BadInput(f"Its {kind}, {path}, is missing.")
    text = read_text(path)
    try:
        is_xml = text.lstrip().startswith("<")
        return from_xml(text, kind) if is_xml else parse_document(text, path)
    except BadInput as error:
        raise BadInput(f"Its {kind}, {path}, cannot be read. {error}") from None


class Tileset:
    """Its file is read only when one of its tiles is used."""

    def __init__(self, entry: Fields, folder: Path) -> None:
        self.first, self._entry, self._folder = int(entry["firstgid"]), entry, folder

    @cached_property
    def fields(self) -> Fields:
        if "source" not in self._entry:
            return self._entry
        return read_linked(self._folder, self._entry["source"], "tileset")

    @cached_property
    def _tiles(self) -> dict[int, Fields]:
        if isinstance(tiles := self.fields.get("tiles", []), dict):
            raise BadInput("Its tileset is as Tiled wrote one before 1.2. Save it in a later one.")
        return {self.first + int(tile["id"]): tile for tile in tiles}

    def tile(self, number: int) -> Fields:
        return self._tiles.get(number & TILE_NUMBER, {})

    @property
    def offset(self) -> complex:
        """How far its pictures are drawn from their places."""
        offset = self.fields.get("tileoffset", {})
        return complex(float(offset.get("x", 0)), float(offset.get("y", 0)))

    def size_of(self, number: int) -> complex:
        tile, fields = self.tile(number), self.fields
        sizes = (tile.get(f"image{side}") or fields.get(f"tile{side}") or 0 for side in _SIDES)
        return complex(*map(float, sizes))


def tileset_of(number: int, tilesets: list[Tileset]) -> Tileset:
    """The one that begins last at or below the number, or else an empty one."""
    earlier = [tileset for tileset in tilesets if tileset.first <= number & TILE_NUMBER]
    return max(earlier, key=lambda tileset: tileset.first, default=_NO_TILES)


_NO_TILES = Tileset({"firstgid": 0}, Path())


def from_xml(text: str, kind: str = "map") -> Fields:
    if "<!ENTITY" in text:
        raise BadInput("It defines XML entities, which Tiled never does.")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise BadInput(f"It is not valid XML: {error}.") from None
    if root.tag != kind:
        raise BadInput(f"It is not a Tiled {kind}: it begins with <{shorten(root.tag)}>.")
    if kind == "template":
        return {child.tag: _fields(child) for child in root}
    return _fields(root)


def _fields(element: ElementTree.Element) -> Fields:
    kinds = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
    fields: Fields = dict(element.attrib)
    fields["properties"] = _properties(element)
    fields["layers"] = [_fields(e) | {"type": kinds[e.tag]} for e in element if e.tag in kinds]
    for tag in ("tileset", "tile", "object"):
        fields[f"{tag}s"] = [_fields(each) for each in element.iterfind(tag)]
    for switch in fields.keys() & {"visible", "infinite"}:
        fields[switch] = fields[switch] not in ("0", "false")
    for child in element:
        if child.tag in ("polygon", "polyline"):
            corners = (corner.split(",") for corner in child.attrib["points"].split())
            fields[child.tag] = [{"x": x, "y": y} for x, y in corners]
        elif child.tag == "image":
            fields |= {f"image{side}": child.get(side) for side in _SIDES if side in child.attrib}
        elif child.tag == "tileoffset":
            fields["tileoffset"] = child.attrib
        elif child.tag == "point":
            fields["point"] = True
        elif child.tag == "data":
            fields |= child.attrib | {"data": _data(child)}
            if chunks := child.findall("chunk"):
                fields["chunks"] = [chunk.attrib | {"data": _data(chunk)} for chunk in chunks]
    return fields


def _properties(holder: ElementTree.Element) -> list[Fields]:
    found = holder.iterfind("properties/property")
    return [{"name": each.get("name"), "value": _value(each)} for each in found]


def _value(element: ElementTree.Element) -> object:
    value = element.get("value", element.text or "")
    if element.get("type") == "class":
        return {member["name"]: member["value"] for member in _properties(element)}
    return value == "true" if element.get("type") == "bool" else value


def _data(element: ElementTree.Element) -> str:
    return " ".join(tile.get("gid", "0") for tile in element.iterfind("tile")) or element.text or ""
