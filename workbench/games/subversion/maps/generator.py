"""Random boards, laid from tiles of seven hexes: a heart, and six petals that lead out of it."""

import networkx as nx

import workbench as wb
from workbench.games.subversion.maps import edits
from workbench.games.subversion.maps.model import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    NEUTRAL,
    HexMap,
    Site,
    check_number,
    tile_of,
)
from workbench.parts import hexes, pools
from workbench.parts.hexes import Hex

MOST_RINGS = 3
LARGEST_SEED = 999_999
START_PROGRAMS = 30
THRESHOLDS = (6, 8, 10, 12, 15, 20)
NODE_CHANCE = 0.7
EXTRA_ROUTE_CHANCE = 0.6
_SYMMETRY_FOR = {2: "half turn", 3: "third turns", 4: "two mirrors"}
_TO_NEXT_HEART = tuple(hexes.turned((2, 1), sixths) for sixths in range(6))


def generate(seed: int, players: int = 2, *, rings: int = 1, symmetric: bool = True) -> HexMap:
    """A connected board of a central tile and `rings` rings of tiles around it.

    Hexes have no quarter turn, so a symmetric board for four is one quarter, mirrored twice.
    """
    check_number(seed, "A board's seed", 0, LARGEST_SEED)
    check_number(players, "The number of players", FEWEST_PLAYERS, MOST_PLAYERS)
    check_number(rings, "The number of rings", 1, MOST_RINGS)
    dice = pools.seeded_dice(seed)
    symmetry = edits.SYMMETRIES[_SYMMETRY_FOR[players] if symmetric else "none"]
    is_quarter = len(symmetry) == MOST_PLAYERS
    hearts = _quarter(rings) if is_quarter else [_heart(at) for at in hexes.within(rings)]
    joined = _join(hearts, edits.NO_SYMMETRY if is_quarter else symmetry, dice)
    starts = _starts(hearts, 1 if symmetric else players, dice)
    gates = _gates(hearts) if is_quarter else []
    board = HexMap(f"Board {seed}", players)
    for seat, start in enumerate(starts):
        board = edits.stamp(board, {start: Site("", seat, START_PROGRAMS)}, symmetry)
    # Rivals who can reach each other only through a third node mostly end in a stalemate.
    goals = [gate[0] for gate in gates] or list(board.nodes)
    highway = [at for goal in goals for at in nx.shortest_path(joined, starts[0], goal)]
    settled = {image.hex(at) for at in highway for image in symmetry}
    for heart in hearts:
        if heart not in settled:
            settled |= {image.hex(heart) for image in symmetry}
            is_first = len(board.nodes) == players
            if is_first or _needs_node(heart, joined, board) or dice.chance(NODE_CHANCE):
                site = Site("", NEUTRAL, dice.choice(THRESHOLDS))
                board = edits.stamp(board, {heart: site}, symmetry)
    board = edits.stamp(board, _tracks(joined, board, gates), symmetry)
    for gate in gates:
        board = edits.lay_route(board, gate, symmetry)
    return board


def _heart(place: Hex) -> Hex:
    """The middle hex of the tile at this place in the grid of tiles."""
    return 2 * place[0] - place[1], place[0] + 3 * place[1]


def _quarter(rings: int) -> list[Hex]:
    """Tiles south-east of the origin, clear of both axes."""
    around = [hexes.add(_heart(place), (1, 2)) for place in hexes.within(rings + 1)]
    clear = [(q, r) for q, r in around if r >= 2 and 2 * q + r >= 4]
    return sorted(clear, key=lambda at: (hexes.distance(at), at))[: 3 * rings + 1]


def _gates(hearts: list[Hex]) -> list[list[Hex]]:
    """A route over each axis, from the quarter's nearest heart to its mirror image."""
    west = min(hearts, key=lambda at: (2 * at[0] + at[1], -at[1]))
    q, r = north = min(hearts, key=lambda at: (at[1], -at[0]))
    return [[west, hexes.mirrored(west)], [north, (q + r, 0), (q + r, -r)]]


def _join(hearts: list[Hex], symmetry: edits.Symmetry, dice: wb.Dice) -> nx.Graph:
    """Routes between neighbouring tiles: enough to connect them all, and some more."""
    pairs = [(at, hexes.add(at, step)) for at in hearts for step in _TO_NEXT_HEART[:3]]
    pairs = [pair for pair in pairs if pair[1] in hearts]
    dice.shuffle(pairs)
    joined = nx.empty_graph(hearts)
    for one, other in pairs:
        if not nx.has_path(joined, one, other) or dice.chance(EXTRA_ROUTE_CHANCE ** len(symmetry)):
            joined.add_edges_from((image.hex(one), image.hex(other)) for image in symmetry)
    return joined


def _starts(hearts: list[Hex], wanted: int, dice: wb.Dice) -> list[Hex]:
    """One of the outermost hearts, then those that are farthest from the starts so far."""
    edge = max(map(hexes.distance, hearts))
    starts = [dice.choice([at for at in hearts if hexes.distance(at) >= edge - 1])]
    while len(starts) < wanted:
        starts.append(max(hearts, key=lambda at: min(hexes.distance(at, s) for s in starts)))
    return starts


def _needs_node(heart: Hex, joined: nx.Graph, board: HexMap) -> bool:
    """Without one, it would be a dead end, or one of two mere bends in a row."""
    bends = [at for at in joined[heart] if joined.degree(at) == 2 and at not in board.nodes]
    return bool(joined.degree(heart) < 2 or (joined.degree(heart) == 2 and bends))


def _tracks(joined: nx.Graph, board: HexMap, gates: list[list[Hex]]) -> edits.Piece:
    """Petals that carry each route, and in a heart with no node, one track that joins them."""
    piece = {}
    for heart in joined:
        petals = [_TO_NEXT_HEART.index(hexes.subtract(other, heart)) for other in joined[heart]]
        for edge in petals:
            piece[hexes.neighbour(heart, edge)] = tile_of([(hexes.opposite(edge), (edge + 1) % 6)])
        if heart not in board.nodes:
            outward = [hexes.line(*gate[:2])[1] for gate in gates if gate[0] == heart]
            piece[heart] = tile_of([petals + [hexes.edge_towards(heart, at) for at in outward]])
    return piece
