"""Our own map format: readable, versioned JSON."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.storage.files import check_format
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
from workbench.parts.hexes import EDGE_NAMES, Hex

KIND, VERSION = "subversion-map", 1
SHIPPED = ("duel", "crossfire", "ladder", "triad", "wheel", "quadrants", "example", "mainframe")
OWNERS = {"neutral": NEUTRAL} | {name.lower(): seat for seat, name in enumerate(SEAT_NAMES)}
_MAP_KEYS = ("format", "version", "name", "players", "nodes", "connectors")
_NODE_KEYS = ("at", "name", "owner", "programs", "threshold", "target")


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
    _check_keys(document, _MAP_KEYS, "the map")
    nodes, connectors = _placed(document, "nodes"), _placed(document, "connectors")
    for at in nodes.keys() & connectors.keys():
        raise BadInput(f"There are two tiles on the hex {at}: a node and a connector.")
    check_size(list(nodes), [*nodes, *connectors])
    return HexMap(
        name=_tidy(document.get("name", HexMap.name)),
        players=_whole(document.get("players")),
        nodes=read_sites(nodes),
        connectors={at: _connector(entry, at) for at, entry in connectors.items()},
    )


def shipped(name: str) -> HexMap:
    if name not in SHIPPED:
        raise unknown("map", name, SHIPPED)
    file = files("workbench.games.subversion.maps") / "shipped" / f"{name}.json"
    return from_document(json.loads(file.read_text(encoding="utf-8")))


def _placed(document: Mapping[str, Any], key: str) -> dict[Hex, Mapping[str, Any]]:
    entries = document.get(key, [])
    if not isinstance(entries, list):
        raise BadInput(f"{key!r} must be a list.")
    found: dict[Hex, Mapping[str, Any]] = {}
    for number, entry in enumerate(entries, 1):
        given = entry.get("at") if isinstance(entry, dict) else None
        pair = [_whole(part) for part in given] if isinstance(given, list | tuple) else []
        if [type(part) for part in pair] != [int, int]:
            raise BadInput(f'Entry {number} of {key!r} needs "at": [q, r], two whole numbers.')
        if (at := (pair[0], pair[1])) in found:
            raise BadInput(f"There are two tiles on the hex {at}: see entry {number} of {key!r}.")
        found[at] = entry
    return found


def read_sites(entries: Mapping[Hex, Mapping[str, Any]]) -> dict[Hex, Site]:
    """Nodes from their fields. Any without a name is given a letter."""
    spare = unused_names(str(_tidy(entry.get("name"))) for entry in entries.values())
    return {at: _site(entry, at, next(spare)) for at, entry in entries.items()}


def _site(entry: Mapping[str, Any], at: Hex, spare_name: str) -> Site:
    place = f"the node at {at}"
    _check_keys(entry, _NODE_KEYS, place)
    given = entry.get("owner")
    owner = OWNERS.get("neutral" if given is None else str(given).strip().lower())
    if owner is None:
        raise BadInput(f"In {place}: {unknown('owner', given, OWNERS)}")
    wanted, other = ("threshold", "programs") if owner == NEUTRAL else ("programs", "threshold")
    if other in entry or wanted not in entry:
        kind = "has no owner" if owner == NEUTRAL else "has an owner"
        raise BadInput(f"The node at {at} {kind}, so it needs {wanted!r} and no {other!r}.")
    if not isinstance(target := entry.get("target", False), bool):
        raise BadInput(f"In {place}, 'target' must be true or false.")
    return Site(_tidy(entry.get("name", spare_name)), owner, _whole(entry[wanted]), target)


def _connector(entry: Mapping[str, Any], at: Hex) -> Tile:
    _check_keys(entry, ("at", "tracks"), f"the connector at {at}")
    return read_tile(entry.get("tracks"), f"at {at}")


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


def _check_keys(entry: Mapping[str, Any], known: Iterable[str], place: str) -> None:
    for key in entry:
        if key not in known:
            raise BadInput(f"In {place}: {unknown('field', key, known)}")


def _tidy(name: Any) -> Any:
    return " ".join(name.split()) if isinstance(name, str) else name


def _whole(number: Any) -> Any:
    """A whole number as people type it, such as "12" or 12.0. Anything else is left as it is."""
    if isinstance(number, str) and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", number):
        return int(number)
    return int(number) if isinstance(number, float) and number.is_integer() else number
