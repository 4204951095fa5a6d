"""How the scripted bots use hexes: to open a way out of a strong node that has none."""

from workbench.games.subversion.hand import can_take_hex, largest_node
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, State
from workbench.games.subversion.tactics import SUPPLY, Style, has_better_use, way_worth
from workbench.games.subversion.tracks import has_edge, track_beyond
from workbench.parts.hexes import opposite


def is_boxed_in(s: State, rules: Rules, style: Style) -> bool:
    """Whether the mover's largest node is idle, with programs to spare and nowhere to send them."""
    number = largest_node(s, rules)
    node = s.nodes[number]
    is_idle = node.edges_in_use == 0 and node.programs > 4 * (rules.play_cost + rules.draw_cost)
    return is_idle and not has_better_use(s, rules, style, number, node.programs)


def best_bridge(
    s: State, rules: Rules, style: Style, tile: int, only_cell: int
) -> tuple[float, int, int]:
    """The worth, cell and turned tile of the best way to lay a hex beside the largest node."""
    number = largest_node(s, rules)
    funds = s.nodes[number].programs - (0 if s.hex_in_play else rules.play_cost)
    best, best_cell, best_tile = SUPPLY, NONE, NONE
    for edge in range(6):
        cell = rules.board.beyond(number, edge)
        is_open = can_take_hex(s, rules, cell) and track_beyond(s, rules, number, edge) == 0
        for _ in range(6 if is_open and only_cell in (NONE, cell) else 0):
            tile = rules.board.turned[tile]
            for way in range(6):
                if way != opposite(edge) and has_edge(
                    rules.board.tracks[tile][opposite(edge)], way
                ):
                    worth = way_worth(s, rules, style, number, cell, way, rules.tile_length, funds)
                    if worth > best:
                        best, best_cell, best_tile = worth, cell, tile
    return best - SUPPLY, best_cell, best_tile
