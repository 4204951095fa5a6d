"""Finding the way along tracks, and which of them lie under a line."""

import workbench as wb
from workbench.games.subversion.board import OFF_BOARD
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import Line, State
from workbench.parts.hexes import opposite


def has_edge(edges: int, edge: int) -> bool:
    """A track is its edges, with a bit for each, since a map may have thousands."""
    return edges >> edge & 1 == 1


def first_edge(edges: int) -> int:
    return next((edge for edge in range(5) if has_edge(edges, edge)), 5)


def is_fork(ways: int) -> bool:
    return wb.count_bits(ways) > 1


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


def take_track(s: State, rules: Rules, line: Line, way_out: int) -> None:
    """A growing line enters the next tile."""
    line.head = rules.board.beyond(line.head, line.heading)
    s.held[line.head] |= (1 << opposite(line.heading)) + (1 << way_out)
    line.heading = way_out
    line.span += rules.tile_length


def free_track(s: State, rules: Rules, line: Line) -> None:
    cell, edge = int(line.source), int(line.source_edge)
    for _ in range(line.span // rules.tile_length):
        entry = opposite(edge)
        cell, edge = next_step(s, rules, cell, edge)
        s.held[cell] -= (1 << entry) + (1 << edge)
