"""The objects of a Tiled map: where Tiled shows each, and what it says."""

import cmath
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbench import BadInput
from workbench.games.subversion.maps.tiled_files import (
    Fields,
    Tileset,
    properties,
    read_linked,
    tileset_of,
)
from workbench.parts.files import shorten

KNOWN = ("programs", "threshold", "target", "owner", "tracks")


class Marker(NamedTuple):
    """An object, with all that it takes from its template and its tile."""

    label: str
    centre: complex
    name: str
    says: Fields
    """Those of its properties that mean something here."""
    custom_class: str
    layer: Fields


def meaning_of(holder: Fields, label: str) -> Fields:
    found = properties(holder)
    for name, value in found.items():
        if isinstance(value, dict) and {*KNOWN} & {name, *map(str.lower, value)}:
            raise BadInput(
                f"{label} has a property of a custom class, {shorten(repr(name))}, which is not "
                "read. Give it plain properties."
            )
    return {key: found[key] for key in KNOWN if key in found}


def markers(layers: list[Fields], tilesets: list[Tileset], folder: Path) -> Iterator[Marker]:
    @cache
    def template(source: str) -> tuple[Fields, list[Tileset]]:
        """A template's tile is numbered within the template's own tileset."""
        file = read_linked(folder, source, "template")
        own_folder = (folder / source.replace("\\", "/")).parent
        return file["object"], [Tileset(file["tileset"], own_folder)] if "tileset" in file else []

    for layer in layers:
        for placed in layer.get("objects", []):
            base, its_tilesets = template(placed["template"]) if "template" in placed else ({}, [])
            thing = base | placed
            number = int(thing.get("gid", 0))
            tileset = tileset_of(number, tilesets if "gid" in placed else its_tilesets)
            tile = tileset.tile(number)
            centre = layer["offset"] + _centre(thing, tileset, number)
            label = (
                f"Object {placed.get('id')} {shorten(repr(thing.get('name', '')))} "
                f"at ({centre.real:g}, {centre.imag:g})"
            )
            says = meaning_of(tile, label) | meaning_of(base, label) | meaning_of(placed, label)
            custom_class = class_of(thing) or class_of(tile)
            yield Marker(label, centre, thing.get("name", ""), says, custom_class, layer)


def class_of(holder: Fields) -> str:
    """Tiled 1.9 wrote "class" where the others write "type"."""
    return str(holder.get("type") or holder.get("class") or "")


def _centre(thing: Fields, tileset: Tileset, number: int) -> complex:
    size = _point(thing, "width", "height")
    if number:
        natural = tileset.size_of(number)
        size = complex(size.real or natural.real, size.imag or natural.imag)
        anchor = tileset.fields.get("objectalignment", "unspecified")
        anchor = "bottomleft" if anchor == "unspecified" else anchor
        across = ("left" in anchor) - ("right" in anchor)
        down = ("top" in anchor) - ("bottom" in anchor)
        middle = complex(across * size.real, down * size.imag) / 2 + tileset.offset
    elif corners := [_point(each) for each in thing.get("polygon") or thing.get("polyline") or []]:
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
    else:
        middle = 0 if thing.get("point") else size / 2
    return _point(thing) + middle * cmath.rect(1, math.radians(float(thing.get("rotation", 0))))


def _point(fields: Fields, x: str = "x", y: str = "y") -> complex:
    return complex(float(fields.get(x, 0)), float(fields.get(y, 0)))
