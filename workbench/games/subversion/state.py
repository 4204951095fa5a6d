"""What changes during a game of Subversion."""

from enum import IntEnum

import workbench as wb
from workbench.games.subversion.board import MOST_CELLS
from workbench.games.subversion.maps.model import MOST_NODES, MOST_PLAYERS
from workbench.games.subversion.rules import LARGEST_HAND, Rules

MOST_LINES = 96
MOST_HEXES_PLAYED = 48
DICE_SHOWN = 12
NONE = -1


class Kind(IntEnum):
    """For bots and the board: the moves and questions, by the names that the rules give them."""

    CONNECT, FORK, OPPOSE, CUT, LEAVE = range(5)
    DRAW_HEX, PLAY_HEX, PLACE_HEX, TURN_HEX = range(5, 9)
    END_TURN = 9


class Edge(IntEnum):
    E, SE, SW, W, NW, NE = range(6)


class Ending(IntEnum):
    CONQUEST = 0
    TURN_LIMIT = 1
    TARGETS_TAKEN = 2
    TRACED = 3


class Phase(IntEnum):
    """What a line is doing. `near` programs touch its source, and `far` ones its target."""

    GONE = 0
    REACHING = 1  # it grows, and has no target yet
    ESTABLISHED = 2  # it attacks, or links two friends
    CUT = 3  # both parts are the source's, and each runs into its end
    PUSHING = 4  # the target's programs push the source's back to the middle
    OPPOSED = 5  # it is split evenly, and both ends attack
    FILLING = 6  # the target has left or fallen, and the source fills the track
    RETREATING = 7  # the source ran dry while filling, so both sides go home


class Node(wb.Record):
    owner: wb.Int8
    claimant: wb.Int8  # whose points a neutral node holds
    programs: int
    points: int
    edges_in_use: set[Edge]  # each takes up one of its connections
    harm: int  # all that it has lost to dice and cuts

    def called(self, s: "State", rules: Rules) -> str:
        number = next(n for n, node in enumerate(s.nodes) if node is self)
        return rules.hexmap.nodes[rules.cells[number]].name


class Line(wb.Record):
    phase: Phase
    source: wb.Int8
    source_edge: Edge
    target: wb.Int8
    target_edge: Edge
    head: wb.Int16  # while reaching, its last cell
    heading: wb.Int8  # and the edge by which it will leave that cell
    leaving: bool  # the target's programs are on their way home
    span: wb.Int16  # units of track that it holds
    near: wb.Int16
    far: wb.Int16
    since: wb.Int16  # the value of `turns_taken` when it last came to rest

    def is_contested(self) -> bool:
        return self.phase == Phase.PUSHING or self.phase == Phase.OPPOSED

    def turn_round(self) -> None:
        """Let its two ends trade the parts of source and target."""
        self.source, self.target = self.target, self.source
        self.source_edge, self.target_edge = self.target_edge, self.source_edge
        self.near, self.far = self.far, self.near

    def far_node(self) -> int:
        """The node to which the far programs belong."""
        return self.source if self.phase == Phase.CUT else self.target


class Ledger(wb.Record):
    """Every way in which programs appear and vanish."""

    generated: wb.Int64
    claimed: wb.Int64  # points that became a neutral node's programs
    destroyed: wb.Int64  # by dice and by cuts
    spent: wb.Int64  # cut into a node that was not a friend
    vanished: wb.Int64  # out on the lines of a captured node
    paid: wb.Int64  # for hexes


class State(wb.State):
    """`length` is the number of the turn: every player has one turn of each number."""

    nodes: list[Node] = wb.array(MOST_NODES)
    lines: list[Line] = wb.pile(MOST_LINES)  # oldest first
    held: list[wb.Int8] = wb.pile(MOST_CELLS)  # by cell, the track under lines: see `tracks`
    locked_until: list[wb.Int16] = wb.pile(6 * MOST_NODES)  # by node and edge
    turns_taken: wb.Int16  # by all players together
    moving: wb.Int8 = NONE  # the line that waits at a fork
    hands: list[list[wb.Int16]] = wb.pile(MOST_PLAYERS, LARGEST_HAND)
    hex_in_play: wb.Int16  # the tile that is being played, or 0
    hex_place: wb.Int16 = NONE
    played_cells: list[wb.Int16] = wb.pile(MOST_HEXES_PLAYED)
    played_tiles: list[wb.Int16] = wb.pile(MOST_HEXES_PLAYED)
    rolled: list[list[wb.Int8]] = wb.pile(MOST_PLAYERS, DICE_SHOWN)  # in each seat's last turn
    captures: int
    ledger: Ledger

    def is_mine(self, number: int) -> bool:
        """Whether the mover owns this node."""
        return self.nodes[number].owner == self.player
