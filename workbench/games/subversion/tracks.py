"""Finding the way along tracks, and which of them lie under a line."""

from workbench.games.subversion.board import OFF_BOARD
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import Line, State
from workbench.parts.hexes import opposite


def has_edge(edges: int, edge: int) -> bool:
    """Sets of edges, such as tracks, are kept as one bit for each edge."""
    return edges >> edge & 1 == 1


def first_edge(edges: int) -> int:
    return next((edge for edge in range(5) if has_edge(edges, edge)), 5)


def tile_on(s: State, rules: Rules, cell: int) -> int:
    for index in range(len(s.played_cells) - 1, -1, -1):
        if s.played_cells[index] == cell:
            return s.played_tiles[index]
    return rules.board.tiles[cell]


def track_beyond(s: State, rules: Rules, cell: int, edge: int) -> int:
    """The edges of the track that carries on from this edge of a cell; 0 if none does."""
    beyond = rules.board.beyond(cell, edge)
    if beyond == OFF_BOARD:
        return 0
    return rules.board.tracks[tile_on(s, rules, beyond)][opposite(edge)]


def ways_on(s: State, rules: Rules, cell: int, edge: int) -> int:
    """The edges by which a line could leave the next cell; 0 if there is no free track there."""
    track = track_beyond(s, rules, cell, edge)
    if track == 0 or s.held[rules.board.beyond(cell, edge)] & track:
        return 0
    return track - (1 << opposite(edge))


def next_step(s: State, rules: Rules, cell: int, edge: int) -> tuple[int, int]:
    """Following a line out of a cell: the next cell, and the edge by which the line leaves it."""
    beyond = rules.board.beyond(cell, edge)
    passed = s.held[beyond] & track_beyond(s, rules, cell, edge)
    return beyond, first_edge(passed - (1 << opposite(edge)))


def free_track(s: State, rules: Rules, line: Line) -> None:
    cell, edge = int(line.source), int(line.source_edge)
    for _ in range(line.span // rules.tile_length):
        entry = opposite(edge)
        cell, edge = next_step(s, rules, cell, edge)
        s.held[cell] -= (1 << entry) + (1 << edge)


def turn_round(line: Line) -> None:
    """Let a line's two ends trade the parts of source and target."""
    line.source, line.target = line.target, line.source
    line.source_edge, line.target_edge = line.target_edge, line.source_edge
    line.near, line.far = line.far, line.near
