"""How the scripted bots use hexes: to open a way out of a strong node, or to shut one in."""

from workbench.games.subversion.hand import can_take_hex, largest_node
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, Phase, State
from workbench.games.subversion.tactics import SUPPLY, URGENT, Style, has_better_use, way_worth
from workbench.games.subversion.tracks import has_edge, track_beyond, ways_on
from workbench.parts.hexes import opposite


def is_boxed_in(s: State, rules: Rules, style: Style) -> bool:
    """Whether the mover's largest node is idle, with programs to spare and nowhere to send them."""
    number = largest_node(s, rules)
    node = s.nodes[number]
    is_idle = not node.edges_in_use and node.programs > 4 * (rules.play_cost + rules.draw_cost)
    return is_idle and not has_better_use(s, rules, style, number, node.programs)


def best_block(s: State, rules: Rules, tile: int) -> tuple[float, int, int]:
    """As `best_bridge`, for a hex that stops a hostile line one tile short of the mover's node."""
    for line in s.lines:
        if line.phase != Phase.REACHING or s.nodes[line.source].owner == s.player:
            continue
        cell, ways = (
            rules.board.beyond(line.head, line.heading),
            ways_on(s, rules, line.head, line.heading),
        )
        if ways and can_take_hex(s, rules, cell) and leads_home(s, rules, cell, ways):
            for _ in range(6):
                tile = rules.board.turned[tile]
                if rules.board.tracks[tile][opposite(line.heading)] == 0:
                    return URGENT, cell, tile
    return 0.0, NONE, NONE


def leads_home(s: State, rules: Rules, cell: int, ways: int) -> bool:
    for edge in range(6):
        beyond = rules.board.beyond(cell, edge)
        if (
            has_edge(ways, edge)
            and rules.board.is_node(beyond)
            and s.nodes[beyond].owner == s.player
        ):
            return True
    return False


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
