"""A map as compiled rules read it. Hexes are numbered as cells, and a node's cell is its number."""

import workbench as wb
from workbench.games.subversion.maps.graph import distances, map_graph
from workbench.games.subversion.maps.model import (
    MOST_NODES,
    TILE_NUMBERS,
    TILES,
    HexMap,
    track_through,
    turned_tile,
)
from workbench.parts import hexes
from workbench.parts.hexes import Hex

MOST_CELLS = 2_400
"""A map's tiles, and the empty hexes beside them on which a hex may be played."""
OFF_BOARD = -1
UNREACHABLE = 30_000
DECK = (
    *[((0, 3),)] * 3,
    *[((0, 2),)] * 3,
    ((0, 1),),
    ((0, 2, 4),),
    ((0, 2, 3),),
    ((0, 3), (1, 4)),
)
"""What hexes are drawn from, with replacement: straights, bends, forks and a crossing."""


class Board(wb.Record):
    players: int
    node_count: int
    owners: list[wb.Int8] = wb.pile(MOST_NODES)
    amounts: list[int] = wb.pile(MOST_NODES)  # programs, or a neutral node's threshold
    targets: list[wb.Int8] = wb.pile(MOST_NODES)
    apart: list[list[wb.Int16]] = wb.array(MOST_NODES, MOST_NODES)  # in tiles, as the game begins
    tiles: list[wb.Int16] = wb.pile(MOST_CELLS)  # by cell; 0 is no connector
    neighbours: list[wb.Int16] = wb.pile(6 * MOST_CELLS)
    tracks: list[list[wb.Int8]] = wb.array(len(TILES), 6)  # by tile and edge: a bit for each edge
    turned: list[wb.Int16] = wb.array(len(TILES))  # each tile, a sixth of a turn clockwise
    deck: list[wb.Int16] = wb.array(len(DECK))

    def beyond(self, cell: int, edge: int) -> int:
        return self.neighbours[6 * cell + edge]

    def is_node(self, cell: int) -> bool:
        return 0 <= cell < self.node_count


_TRACKS = [[sum(1 << e for e in track_through(tile, edge)) for edge in range(6)] for tile in TILES]
_TURNED = [TILE_NUMBERS[turned_tile(tile, 1)] for tile in TILES]


def cells_of(hexmap: HexMap, *, with_margin: bool) -> tuple[Hex, ...]:
    tiles = [*hexmap.nodes, *sorted(hexmap.connectors)]
    margin = [hexes.neighbour(at, edge) for at in tiles for edge in range(6) if with_margin]
    return tuple(dict.fromkeys(tiles + margin))[:MOST_CELLS]


def build_board(hexmap: HexMap, cells: tuple[Hex, ...]) -> Board:
    sites = list(hexmap.nodes.values())
    number = {at: cell for cell, at in enumerate(cells)}
    board = Board(
        players=hexmap.players,
        node_count=len(sites),
        owners=[site.owner for site in sites],
        amounts=[site.amount for site in sites],
        targets=[node for node, site in enumerate(sites) if site.target],
        tiles=[TILE_NUMBERS[hexmap.connectors.get(at, ())] for at in cells],
        neighbours=[
            number.get(hexes.neighbour(at, edge), OFF_BOARD) for at in cells for edge in range(6)
        ],
        tracks=_TRACKS,
        turned=_TURNED,
        deck=[TILE_NUMBERS[tile] for tile in DECK],
    )
    tiles_apart = distances(hexmap, map_graph(hexmap, 1))
    for row, site in zip(board.apart, sites, strict=False):
        row[: len(sites)] = [round(tiles_apart[site.name].get(s.name, UNREACHABLE)) for s in sites]
    return board
