"""Map files of every kind. Reading goes by what a file holds, and writing by its suffix."""

from pathlib import Path

import networkx as nx

from workbench import BadInput
from workbench.games.subversion.maps import document, drawing, tiled_export, tiled_import
from workbench.games.subversion.maps.graph import map_graph
from workbench.games.subversion.maps.model import HexMap
from workbench.parts import files, pictures
from workbench.parts.hexes import Axis, Stagger

SUFFIXES = (".json", ".tmx", ".tmj", ".graphml", ".svg")
_PICTURE = files.same_export("a picture", r'\A<svg [^>]*class="wb-drawing"')
_GRAPH = files.same_export("a map's graph", '<key id="threshold" for="node"')


def load(source: files.PathLike) -> HexMap:
    """A shipped map by its name, or a file: our own JSON, or Tiled's TMX or JSON."""
    if isinstance(source, str) and source.isidentifier() and not Path(source).exists():
        return document.shipped(source.lower())
    text = files.read_text(source)
    content = None if text.lstrip().startswith("<") else files.parse_document(text, source)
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
    path: files.PathLike,
    *,
    tile_length: int = 2,
    stagger_axis: Axis = "y",
    stagger_index: Stagger = "odd",
    overwrite: bool = False,
) -> Path:
    """Write our own .json, Tiled's .tmx or .tmj, .graphml, or .svg to print and play on.

    `tile_length` is for the last two, and the stagger is for Tiled.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise files.unknown("kind of map file", suffix, SUFFIXES)
    if suffix == ".svg":
        picture = f"{pictures.svg(drawing.print_scene(hexmap, tile_length))}\n{files.SEAL_COMMENT}"
        return files.save(path, picture, _PICTURE, overwrite)
    if suffix == ".graphml":
        graph = _graphml(hexmap, tile_length) + files.SEAL_COMMENT
        return files.save(path, graph, _GRAPH, overwrite)
    hexmap.check_playable()  # or else the file could not be opened again
    if suffix == ".json":
        guard = files.same_format(document.KIND, document.VERSION)
        return files.save(path, document.to_json(hexmap), guard, overwrite)
    target = Path(path).expanduser()
    return tiled_export.write(hexmap, target, stagger_axis, stagger_index, overwrite)


def _graphml(hexmap: HexMap, tile_length: int) -> str:
    graph = map_graph(hexmap, tile_length)
    graph.graph["version"] = document.VERSION
    for number, (*_, way) in enumerate(graph.edges(data=True)):
        way |= {"id": f"track {number}", "hexes": " ".join(f"{q},{r}" for q, r in way["hexes"])}
    lines = nx.generate_graphml(graph, named_key_ids=True, edge_id_from_attribute="id")
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
