"""Our own map format: readable, versioned JSON."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, StrictBool

from workbench import BadInput
from workbench.games.subversion.maps.model import (
    NEUTRAL,
    SEAT_NAMES,
    HexMap,
    Site,
    Tile,
    check_size,
    tile_of,
    track_name,
    unused_names,
)
from workbench.parts.files import KnownKeys, Whole, check_format, shorten, unknown, validated
from workbench.parts.hexes import EDGE_NAMES, Hex

KIND, VERSION = "subversion-map", 1
SHIPPED = ("duel", "crossfire", "ladder", "triad", "wheel", "quadrants", "example", "mainframe")
OWNERS = {"neutral": NEUTRAL} | {name.lower(): seat for seat, name in enumerate(SEAT_NAMES)}
_Name = Annotated[str, AfterValidator(lambda name: " ".join(name.split()))]


class _Placed(BaseModel, extra="allow"):
    at: tuple[Whole, Whole]


class _Map(KnownKeys):
    format: str
    version: int
    name: _Name = HexMap.name
    players: Whole
    nodes: tuple[_Placed, ...] = ()
    connectors: tuple[_Placed, ...] = ()


class _Node(KnownKeys):
    name: _Name | None = None
    owner: str | None = None
    programs: Whole | None = None
    threshold: Whole | None = None
    target: StrictBool = False


class _Connector(KnownKeys):
    tracks: Any


def to_document(hexmap: HexMap) -> dict[str, Any]:
    return {
        "format": f"workbench-{KIND}",
        "version": VERSION,
        "name": hexmap.name,
        "players": hexmap.players,
        "nodes": [{"at": list(at), **site_fields(site)} for at, site in hexmap.nodes.items()],
        "connectors": [
            {"at": list(at), "tracks": [track_name(track) for track in tile]}
            for at, tile in sorted(hexmap.connectors.items(), key=lambda item: item[0][::-1])
        ],
    }


def site_fields(site: Site) -> dict[str, Any]:
    held = (
        {"threshold": site.amount}
        if site.owner == NEUTRAL
        else {"owner": SEAT_NAMES[site.owner].lower(), "programs": site.amount}
    )
    return {"name": site.name, **held} | ({"target": True} if site.target else {})


def to_json(hexmap: HexMap) -> str:
    """One tile a line, so that a change shows as one line in version control."""

    def written(value: object) -> str:
        if isinstance(value, list) and value:
            rows = ",\n".join(f"    {json.dumps(row, ensure_ascii=False)}" for row in value)
            return f"[\n{rows}\n  ]"
        return json.dumps(value, ensure_ascii=False)

    fields = (f'  "{key}": {written(value)}' for key, value in to_document(hexmap).items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def from_document(document: Mapping[str, Any]) -> HexMap:
    check_format(document, "This", KIND, VERSION)
    stored = validated(_Map, document)
    nodes, connectors = _by_hex(stored.nodes, "nodes"), _by_hex(stored.connectors, "connectors")
    check_size(list(nodes), [*nodes, *connectors])
    tiles = {
        at: read_tile(validated(_Connector, entry, f"The connector at {at}").tracks, f"at {at}")
        for at, entry in connectors.items()
    }
    return HexMap(stored.name, stored.players, read_sites(nodes), tiles)


def shipped(name: str) -> HexMap:
    if name not in SHIPPED:
        raise unknown("map", name, SHIPPED)
    file = files("workbench.games.subversion.maps") / "shipped" / f"{name}.json"
    return from_document(json.loads(file.read_text(encoding="utf-8")))


def _by_hex(entries: Iterable[_Placed], key: str) -> dict[Hex, Mapping[str, Any]]:
    found: dict[Hex, Mapping[str, Any]] = {}
    for number, entry in enumerate(entries, 1):
        if (at := entry.at) in found:
            raise BadInput(f"There are two tiles on the hex {at}: see entry {number} of {key!r}.")
        found[at] = entry.model_extra or {}
    return found


def read_sites(entries: Mapping[Hex, Mapping[str, Any]]) -> dict[Hex, Site]:
    """Nodes from their fields. Any without a name is given a letter."""
    nodes = {at: validated(_Node, entry, f"The node at {at}") for at, entry in entries.items()}
    spare = unused_names(node.name or "" for node in nodes.values())
    return {at: _site(node, at, next(spare)) for at, node in nodes.items()}


def _site(node: _Node, at: Hex, spare_name: str) -> Site:
    owner = OWNERS.get("neutral" if node.owner is None else node.owner.strip().lower())
    if owner is None:
        raise BadInput(f"The node at {at}: {unknown('owner', node.owner, OWNERS)}")
    wanted, other = ("threshold", "programs") if owner == NEUTRAL else ("programs", "threshold")
    if getattr(node, wanted) is None or getattr(node, other) is not None:
        kind = "has no owner" if owner == NEUTRAL else "has an owner"
        raise BadInput(f"The node at {at} {kind}, so it needs {wanted!r} and no {other!r}.")
    name = spare_name if node.name is None else node.name
    return Site(name, owner, getattr(node, wanted), node.target)


def read_tile(written: object, place: str) -> Tile:
    """A connector from its tracks' names, such as ["E-W", "NE-SW"]."""
    names = [written] if isinstance(written, str) else written
    tracks = [
        re.split(r"[-–,\s]+", str(name).strip().upper())
        for name in (names if isinstance(names, list) else [])
    ]
    edges = [edge for track in tracks for edge in track]
    is_sound = len(set(edges) & set(EDGE_NAMES)) == len(edges)
    if not (is_sound and tracks and min(map(len, tracks)) > 1):
        raise BadInput(
            f"Unknown tile {shorten(repr(written))} {place}. A track joins two or more of "
            f'{", ".join(EDGE_NAMES)}, as in "E-W", and no two tracks share an edge.'
        )
    return tile_of(map(EDGE_NAMES.index, track) for track in tracks)
