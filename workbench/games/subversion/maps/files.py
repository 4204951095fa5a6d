"""Map files of every kind. Reading goes by what a file holds, and writing by its suffix."""

from pathlib import Path

import networkx as nx

from workbench.engine.errors import BadInput, unknown
from workbench.engine.files import PathLike, parse_document, read_text, write_atomically
from workbench.engine.svg import scene_svg
from workbench.games.subversion.maps import document, tiled_export, tiled_import
from workbench.games.subversion.maps.graph import map_graph
from workbench.games.subversion.maps.model import HexMap
from workbench.parts.hexes import Axis, Stagger

SUFFIXES = (".json", ".tmx", ".tmj", ".graphml", ".svg")


def load(source: PathLike) -> HexMap:
    """A shipped map by its name, or a file: our own JSON, or Tiled's TMX or JSON."""
    if isinstance(source, str) and source.isidentifier() and not Path(source).exists():
        return document.shipped(source.lower())
    text = read_text(source)
    content = None if text.lstrip().startswith("<") else parse_document(text, source)
    try:
        if content is None or ("format" not in content and "layers" in content):
            hexmap = tiled_import.read(content or text, Path(source).expanduser())
        else:
            hexmap = document.from_document(content)
        hexmap.check_playable()
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None
    return hexmap


def save(
    hexmap: HexMap,
    path: PathLike,
    *,
    tile_length: int = 2,
    stagger_axis: Axis = "y",
    stagger_index: Stagger = "odd",
) -> Path:
    """Write our own .json, Tiled's .tmx or .tmj, .graphml, or .svg to print and play on.

    `tile_length` is for the last two, and the stagger is for Tiled.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise unknown("kind of map file", suffix, SUFFIXES)
    if suffix == ".svg":
        # Imported here because the drawing is itself made from this package's maps.
        from workbench.games.subversion.drawing import print_scene

        return write_atomically(path, scene_svg(print_scene(hexmap, tile_length)))
    if suffix == ".graphml":
        return write_atomically(path, _graphml(hexmap, tile_length))
    hexmap.check_playable()  # or else the file could not be opened again
    if suffix == ".json":
        return write_atomically(path, document.to_json(hexmap))
    return tiled_export.write(hexmap, Path(path).expanduser(), stagger_axis, stagger_index)


def _graphml(hexmap: HexMap, tile_length: int) -> str:
    graph = map_graph(hexmap, tile_length)
    graph.graph["version"] = document.VERSION
    for number, (*_, way) in enumerate(graph.edges(data=True)):
        way |= {"id": f"track {number}", "hexes": " ".join(f"{q},{r}" for q, r in way["hexes"])}
    lines = nx.generate_graphml(graph, named_key_ids=True, edge_id_from_attribute="id")
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
