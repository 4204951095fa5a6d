"""What a designer does to a map. Each function gives a new map, with the symmetry applied."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.games.subversion.maps.model import (
    NEUTRAL,
    HexMap,
    Site,
    Tile,
    tile_of,
    turned_tile,
    unused_names,
    with_edges,
)
from workbench.parts import hexes
from workbench.parts.hexes import Hex

Piece = Mapping[Hex, Site | Tile]
"""Some tiles, lifted from a map."""


@dataclass(frozen=True)
class Image:
    """One copy that a symmetry makes: mirrored east to west or not, and then turned."""

    mirror: bool = False
    sixths: int = 0
    seats: tuple[int, ...] = (0, 1, 2, 3)
    """Who owns the copy of each seat's node."""

    def hex(self, at: Hex) -> Hex:
        return hexes.turned(hexes.mirrored(at) if self.mirror else at, self.sixths)

    @property
    def inverse(self) -> "Image":
        return Image(self.mirror, self.sixths if self.mirror else -self.sixths)

    def piece(self, piece: Piece) -> Piece:
        """The same tiles in the image's place. Nodes keep their owners."""
        return {self.hex(at): self.content(content, players=0) for at, content in piece.items()}

    def content(self, content: Site | Tile, players: int) -> Site | Tile:
        if not isinstance(content, Site):
            return with_edges(content, lambda e: (3 - e if self.mirror else e) + self.sixths)
        if content.owner == NEUTRAL or self.seats[content.owner] >= players:
            return content
        return replace(content, owner=self.seats[content.owner])


Symmetry = Sequence[Image]
_ITSELF = Image()
NO_SYMMETRY: Symmetry = (_ITSELF,)
SYMMETRIES: dict[str, Symmetry] = {
    "none": NO_SYMMETRY,
    "mirror": (_ITSELF, Image(True, 0, (1, 0, 3, 2))),
    "half turn": (_ITSELF, Image(False, 3, (1, 0, 3, 2))),
    "third turns": (_ITSELF, Image(False, 2, (1, 2, 0, 3)), Image(False, 4, (2, 0, 1, 3))),
    "two mirrors": (
        _ITSELF,
        Image(True, 0, (1, 0, 3, 2)),
        Image(False, 3, (2, 3, 0, 1)),
        Image(True, 3, (3, 2, 1, 0)),
    ),
}


def lifted(hexmap: HexMap, chosen: Iterable[Hex]) -> Piece:
    everything: dict[Hex, Site | Tile] = {**hexmap.nodes, **hexmap.connectors}
    return {at: everything[at] for at in chosen if at in everything}


def shifted(piece: Piece, by: Hex) -> Piece:
    return {hexes.add(at, by): content for at, content in piece.items()}


def turned(piece: Piece, sixths: int, about: Hex) -> Piece:
    return {
        hexes.turned(at, sixths, about): tile
        if isinstance(tile, Site)
        else turned_tile(tile, sixths)
        for at, tile in piece.items()
    }


def middle(piece: Piece) -> Hex:
    """The piece's own hex that is nearest to its centre."""
    q, r = (sum(at[axis] for at in piece) / len(piece) for axis in (0, 1))
    return min(piece, key=lambda at: (at[0] - q) ** 2 + (at[1] - r) ** 2 + (sum(at) - q - r) ** 2)


def stamp(hexmap: HexMap, piece: Piece, symmetry: Symmetry = NO_SYMMETRY) -> HexMap:
    """Put tiles down in place of whatever is there. A node whose name is taken gets another."""
    nodes, connectors = dict(hexmap.nodes), dict(hexmap.connectors)
    done: set[Hex] = set()
    for image in symmetry:
        for source, original in piece.items():
            if (at := image.hex(source)) in done:
                continue
            done.add(at)
            content = image.content(original, hexmap.players)
            if isinstance(content, Site):
                connectors.pop(at, None)
                wanted = content.name if at == source or at not in nodes else nodes[at].name
                taken = [site.name.casefold() for where, site in nodes.items() if where != at]
                is_free = wanted and wanted.casefold() not in taken
                nodes[at] = replace(content, name=wanted if is_free else next(unused_names(taken)))
            else:
                nodes.pop(at, None)
                connectors[at] = content
    return replace(hexmap, nodes=nodes, connectors=connectors)


def rearrange(
    hexmap: HexMap, chosen: Iterable[Hex], change: Callable[[Piece], Piece], symmetry: Symmetry
) -> HexMap:
    """Move or turn some tiles, and whatever lies on their images in the same way."""
    lifted_off: set[Hex] = set()
    placed: dict[Hex, Site | Tile] = {}
    for image in symmetry:
        found = lifted(hexmap, {image.hex(at) for at in chosen} - lifted_off)
        lifted_off |= found.keys()
        placed = {**image.piece(change(image.inverse.piece(found))), **placed}
    changed = stamp(remove(hexmap, lifted_off), placed)
    # A seat's first node is the one that gets its head start, so the nodes keep their order.
    rank = {site.name: place for place, site in enumerate(hexmap.nodes.values())}
    in_order = sorted(changed.nodes.items(), key=lambda node: rank.get(node[1].name, len(rank)))
    return replace(changed, nodes=dict(in_order))


def erase(hexmap: HexMap, chosen: Iterable[Hex], symmetry: Symmetry = NO_SYMMETRY) -> HexMap:
    """Remove tiles. A fork that led to one loses that arm."""
    gone = {image.hex(at) for at in chosen for image in symmetry} & set(hexmap.hexes)

    def pruned(at: Hex, tile: Tile) -> Tile:
        kept = ([e for e in track if hexes.neighbour(at, e) not in gone] for track in tile)
        return tile_of(
            arms if len(arms) > 1 else all_ for arms, all_ in zip(kept, tile, strict=True)
        )

    left = remove(hexmap, gone)
    return replace(left, connectors={at: pruned(at, tile) for at, tile in left.connectors.items()})


def remove(hexmap: HexMap, gone: set[Hex]) -> HexMap:
    """Lift tiles off, and leave their neighbours as they are."""
    return replace(
        hexmap,
        nodes={at: site for at, site in hexmap.nodes.items() if at not in gone},
        connectors={at: tile for at, tile in hexmap.connectors.items() if at not in gone},
    )


def lay_route(hexmap: HexMap, stops: Sequence[Hex], symmetry: Symmetry = NO_SYMMETRY) -> HexMap:
    """Lay track through these hexes, and straight between any that are not adjacent.

    A route that starts or ends on a track forks from it. One that passes over a track crosses it,
    unless they share an edge.
    """
    path = [*stops[:1], *(at for a, b in pairwise(stops) for at in hexes.line(a, b)[1:])]
    connectors = dict(hexmap.connectors)
    for image in symmetry if len(path) > 1 else ():
        route = [image.hex(at) for at in path]
        for step, at in enumerate(route):
            if at not in hexmap.nodes:
                beside = route[max(0, step - 1) : step] + route[step + 1 : step + 2]
                edges = {hexes.edge_towards(at, other) for other in beside}
                connectors[at] = _with_track(hexmap, at, connectors.get(at, ()), edges, connectors)
    return replace(hexmap, connectors=connectors)


def _with_track(
    hexmap: HexMap, at: Hex, tile: Tile, edges: set[int], connectors: Mapping[Hex, Tile]
) -> Tile:
    def leads_on(edge: int) -> bool:
        beyond = hexes.neighbour(at, edge)
        entries = [each for track in connectors.get(beyond, ()) for each in track]
        return beyond in hexmap.nodes or hexes.opposite(edge) in entries

    met = [track for track in tile if edges & set(track)]
    if len(edges) == 1 and not met:  # the route ends here
        if tile:
            # Carrying on from a loose end bends it; anywhere else the track gains an arm.
            met = [min(tile, key=lambda track: all(map(leads_on, track)))]
            edges = edges | (set(filter(leads_on, met[0])) or set(met[0][:1]))
            return tile_of([edges, *(track for track in tile if track not in met)])
        ahead = hexes.opposite(*edges)
        onward = [(ahead + bend) % 6 for bend in (0, 1, -1)]
        edges = edges | {next(filter(leads_on, onward), ahead)}
    return tile_of([edges.union(*met), *(track for track in tile if track not in met)])
