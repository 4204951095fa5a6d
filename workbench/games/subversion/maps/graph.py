"""A map as a graph, and what the graph says about it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import networkx as nx

from workbench.games.subversion.maps.model import (
    NEUTRAL,
    SEAT_NAMES,
    HexMap,
    track_name,
    track_through,
)
from workbench.parts import hexes
from workbench.parts.hexes import Hex


def map_graph(hexmap: HexMap, tile_length: int = 2) -> nx.MultiGraph:
    """Nodes and forks as vertices, and the tracks between them as edges.

    An edge has a `length` in units and the `hexes` that it passes. Half of a fork's own length goes
    to each of its edges, so a path's length is the programs that a line along it needs.
    """
    graph = nx.MultiGraph(name=hexmap.name)
    ends: dict[tuple[Hex, int], str] = {}
    for at, site in hexmap.nodes.items():
        held = (
            {"owner": "neutral", "threshold": site.amount}
            if site.owner == NEUTRAL
            else {"owner": SEAT_NAMES[site.owner], "programs": site.amount}
        )
        graph.add_node(site.name, kind="node", q=at[0], r=at[1], target=site.target, **held)
        ends |= {(at, edge): site.name for edge in range(6)}
    for at, tile in hexmap.connectors.items():
        for track in (track for track in tile if len(track) > 2):
            name = f"fork {at[0]},{at[1]} {track_name(track)}"
            while name in graph:
                name += "'"
            graph.add_node(name, kind="fork", q=at[0], r=at[1])
            ends |= {(at, edge): name for edge in track}
    for start, name in ends.items():
        passed, end = _follow(hexmap, start, ends)
        forks = sum(at not in hexmap.nodes for at in (start[0], end[0]))
        if end in ends and start < end and (passed or forks):
            length = (len(passed) + forks / 2) * tile_length
            graph.add_edge(name, ends[end], length=length, hexes=(start[0], *passed, end[0]))
    return graph


def _follow(
    hexmap: HexMap, start: tuple[Hex, int], ends: dict[tuple[Hex, int], str]
) -> tuple[list[Hex], tuple[Hex, int]]:
    """The plain connectors that lie beyond an edge, and the hex and edge where they stop."""
    (at, edge), passed = start, list[Hex]()
    while True:
        at, entry = hexes.neighbour(at, edge), hexes.opposite(edge)
        track = track_through(hexmap.connectors.get(at, ()), entry)
        if (at, entry) in ends or not track:
            return passed, (at, entry)
        passed.append(at)
        edge = sum(track) - entry


def distances(hexmap: HexMap, graph: nx.MultiGraph) -> dict[str, dict[str, float]]:
    """Units between each pair of nodes that are joined at all, through other nodes or not."""
    return {
        site.name: nx.single_source_dijkstra_path_length(graph, site.name, weight="length")
        for site in hexmap.nodes.values()
    }


class Remark(NamedTuple):
    text: str
    hexes: tuple[Hex, ...]


class Route(NamedTuple):
    """The shortest way between two nodes that passes no other."""

    ends: tuple[str, str]
    units: int
    turns: int
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class Survey:
    graph: nx.MultiGraph
    routes: list[Route]
    chokes: list[Remark]
    faults: list[Remark]
    reach: dict[str, list[int | None]]
    """For each neutral node, the turns of laying line from each seat's nearest node."""


def survey(hexmap: HexMap, tile_length: int = 2, connect_speed: int = 2) -> Survey:
    graph = map_graph(hexmap, tile_length)
    away = [_away_from(hexmap, graph, seat) for seat in range(hexmap.players)]
    reach = {
        site.name: [
            math.ceil(units[site.name] / connect_speed) if site.name in units else None
            for units in away
        ]
        for site in hexmap.nodes.values()
        if site.owner == NEUTRAL
    }
    faults = [*_cut_off(hexmap, away), *_loose_track(hexmap, graph)]
    routes = sorted(_routes(hexmap, graph, connect_speed))
    return Survey(graph, routes, list(_chokes(hexmap, graph)), faults, reach)


def _homes(hexmap: HexMap, seat: int) -> list[str]:
    return [site.name for site in hexmap.nodes.values() if site.owner == seat]


def _away_from(hexmap: HexMap, graph: nx.MultiGraph, seat: int) -> dict[str, float]:
    homes = _homes(hexmap, seat)
    return nx.multi_source_dijkstra_path_length(graph, homes, weight="length") if homes else {}


def _routes(hexmap: HexMap, graph: nx.MultiGraph, connect_speed: int) -> Iterator[Route]:
    names = {site.name for site in hexmap.nodes.values()}
    for start in names:

        def length(at: str, _: str, ways: dict[int, dict[str, float]]) -> float | None:
            is_stopped = at != start and at in names  # noqa: B023 - used within this turn
            return None if is_stopped else min(way["length"] for way in ways.values())

        units, paths = nx.single_source_dijkstra(graph, start, weight=length)
        for end in (end for end in names & units.keys() if start < end):
            passed = [
                at
                for one, other in nx.utils.pairwise(paths[end])
                for at in min(graph[one][other].values(), key=lambda way: way["length"])["hexes"]
            ]
            turns = math.ceil(units[end] / connect_speed)
            yield Route((start, end), round(units[end]), turns, tuple(dict.fromkeys(passed)))


def _chokes(hexmap: HexMap, graph: nx.MultiGraph) -> Iterator[Remark]:
    """Nodes, forks and tracks without which some nodes could not reach the others."""
    names = {site.name for site in hexmap.nodes.values()}
    used = graph.copy()
    while spurs := [name for name in used if name not in names and len(used[name]) < 2]:
        used.remove_nodes_from(spurs)

    def label(name: str) -> str:
        return name if name in names else f"the fork at {place(name)}"

    def place(name: str) -> Hex:
        return graph.nodes[name]["q"], graph.nodes[name]["r"]

    for name in sorted(nx.articulation_points(used)):
        yield Remark(f"Node {name}" if name in names else label(name).capitalize(), (place(name),))
    for one, other in sorted(nx.bridges(used)):
        (way,) = used[one][other].values()
        yield Remark(f"The track from {label(one)} to {label(other)}", way["hexes"])


def _cut_off(hexmap: HexMap, away: list[dict[str, float]]) -> Iterator[Remark]:
    for seat, units in enumerate(away):
        if not units:
            yield Remark(f"{SEAT_NAMES[seat]} has no node.", ())
    for at, site in hexmap.nodes.items():
        strangers = [
            SEAT_NAMES[seat] for seat, units in enumerate(away) if units and site.name not in units
        ]
        if strangers:
            yield Remark(f"Node {site.name} is unreachable for {', '.join(strangers)}.", (at,))


def _loose_track(hexmap: HexMap, graph: nx.MultiGraph) -> Iterator[Remark]:
    dead_ends = []
    for at, tile in hexmap.connectors.items():
        for edge in (edge for track in tile for edge in track):
            beyond = hexes.neighbour(at, edge)
            onward = track_through(hexmap.connectors.get(beyond, ()), hexes.opposite(edge))
            if beyond not in hexmap.nodes and not onward:
                dead_ends.append(at)
                yield Remark(f"Dead end at {at}, to the {hexes.EDGE_WORDS[edge]}.", (at,))
    for one, _, way in nx.selfloop_edges(graph, data=True):
        if graph.nodes[one]["kind"] == "node":
            yield Remark(f"A track leads from {one} back to itself.", way["hexes"])
    used = {at for *_, way in graph.edges(data=True) for at in way["hexes"]}
    if not dead_ends and (idle := tuple(at for at in hexmap.connectors if at not in used)):
        yield Remark(f"The ring of track at {idle[0]} reaches no node.", idle)


def features(hexmap: HexMap) -> dict[str, float]:
    """Gaps between the best and the worst start, which may tell of an unfair map.

    `neutral_gap` is in the thresholds of the neutral nodes that a player is nearest to,
    `first_step_gap` in tiles to the nearest neutral node, `exits_gap` in tracks out of a player's
    nodes, and `exposure_gap` in mean tiles to all nodes. `separation` is the fewest tiles between
    two players, and `chokes` counts the choke points.
    """
    graph = map_graph(hexmap, 1)
    seats = range(hexmap.players)
    away = [_away_from(hexmap, graph, seat) for seat in seats]
    far = float(len(hexmap.connectors))
    sites = list(hexmap.nodes.values())
    neutral = [site for site in sites if site.owner == NEUTRAL]

    def tiles(seat: int, name: str) -> float:
        return away[seat].get(name, far)

    def is_nearest(seat: int, name: str) -> bool:
        return all(tiles(seat, name) < tiles(rival, name) for rival in seats if rival != seat)

    by_seat: dict[str, list[float]] = {
        "neutral_gap": [sum(n.amount for n in neutral if is_nearest(s, n.name)) for s in seats],
        "first_step_gap": [min((tiles(s, n.name) for n in neutral), default=0) for s in seats],
        "exits_gap": [sum(graph.degree(name) for name in _homes(hexmap, s)) for s in seats],
        "exposure_gap": [sum(tiles(s, n.name) for n in sites) / len(sites) for s in seats],
    }
    apart = (tiles(a, name) for a, b in combinations(seats, 2) for name in _homes(hexmap, b))
    gaps = {name: float(max(values) - min(values)) for name, values in by_seat.items()}
    return gaps | {"separation": min(apart), "chokes": float(len(list(_chokes(hexmap, graph))))}
