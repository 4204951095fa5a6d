"""What the scripted bots think each order is worth. Zero or less is not worth giving."""

from enum import IntEnum

import workbench as wb
from workbench.games.subversion.board import UNREACHABLE
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.nodes import has_free_connection, level
from workbench.games.subversion.rules import INTRUDER, Rules
from workbench.games.subversion.state import NONE, Line, Phase, State
from workbench.games.subversion.tracks import has_edge, ways_on

FARTHEST_LOOK = 400
"""Tiles that a bot looks along from one edge."""
URGENT = 100.0
SUPPLY = 0.05
"""The worth of a line to a friend. Any line to another node that is worth running beats it."""


class Style(IntEnum):
    RUSHER = 0
    EXPANDER = 1
    TURTLE = 2
    TACTICIAN = 3


def mean_roll(rules: Rules, programs: int) -> float:
    return level(rules, programs) * rules.dice_per_level * (rules.die_sides + 1) / 2


def way_worth(
    s: State, rules: Rules, style: Style, source: int, cell: int, edge: int, laid: int, funds: int
) -> float:
    return max(0.0, best_way(s, rules, style, source, cell, edge, laid, funds)[0])


def best_way(
    s: State, rules: Rules, style: Style, source: int, cell: int, edge: int, laid: int, funds: int
) -> tuple[float, int, int]:
    """The best node that a line can reach by leaving a cell by this edge: worth, node and span.

    The line is already `laid` units long, and it and its node have `funds` programs between them.
    """
    cells, edges = wb.empty_list(FARTHEST_LOOK), wb.empty_list(FARTHEST_LOOK)
    spans, forks = wb.empty_list(FARTHEST_LOOK), wb.empty_list(FARTHEST_LOOK)
    cells.append(cell)
    edges.append(edge)
    spans.append(laid)
    best, target, length, looked = -1.0, NONE, 0, 0
    while looked < len(cells):
        cell, edge, span = cells[looked], edges[looked], spans[looked]
        looked += 1
        beyond, ways = rules.board.beyond(cell, edge), ways_on(s, rules, cell, edge)
        if rules.board.is_node(beyond) and beyond != source and 0 < span < funds:
            worth = target_worth(s, rules, style, source, beyond, span, funds)
            if worth > best:
                best, target, length = worth, beyond, span
        if wb.count_bits(ways) > 1:
            if beyond in forks:
                continue
            forks.append(beyond)
        for way in range(6 if ways and span < funds else 0):
            if has_edge(ways, way) and len(cells) < FARTHEST_LOOK:
                cells.append(beyond)
                edges.append(way)
                spans.append(span + rules.tile_length)
    return best, target, length


def target_worth(
    s: State, rules: Rules, style: Style, source: int, target: int, span: int, funds: int
) -> float:
    node = s.nodes[target]
    if node.owner == s.player:
        return SUPPLY / span if is_worth_linking(s, rules, style, source, target) else 0.0
    travel, roll = span / rules.connect_speed, mean_roll(rules, funds - span)
    prize = 2.0 if rules.hack and target in rules.board.targets else 1.0
    if node.owner == NEUTRAL:
        threshold, needed = rules.board.amounts[target], points_needed(s, rules, target)
        liking = 0.2 if style == Style.RUSHER else 4.0 if style == Style.EXPANDER else 1.0
        if is_attacked_by(s, target, s.player):
            liking /= 4
        return SUPPLY + prize * liking * (threshold + 10) / (travel + needed / roll + 2)
    if not dares_attack(s, rules, style, target, span, funds):
        return 0.0
    return SUPPLY + prize * (node.programs / 2 + 20) / (travel + node.programs / roll + 2)


def points_needed(s: State, rules: Rules, neutral: int) -> int:
    """For the mover to take this node."""
    node, threshold = s.nodes[neutral], rules.board.amounts[neutral]
    return threshold + (-node.points if node.claimant == s.player else node.points)


def at_fork(s: State, rules: Rules) -> tuple[int, int, int, int]:
    """For `best_way`: the moving line's source, its fork, its length by then and its funds."""
    line = s.lines[s.moving]
    fork, funds = rules.board.beyond(line.head, line.heading), s.nodes[line.source].programs
    return line.source, fork, line.span + rules.tile_length, funds + line.near


def dares_attack(s: State, rules: Rules, style: Style, target: int, span: int, funds: int) -> bool:
    theirs = s.nodes[target].programs
    if style == Style.RUSHER:
        return True
    if style == Style.TURTLE:
        return funds >= 1.5 * theirs + span
    if is_attacked_by(s, target, s.player) or (rules.hack and s.player == INTRUDER):
        return True
    return funds >= theirs * (1.0 if style == Style.EXPANDER else 0.8)


def is_attacked_by(s: State, target: int, seat: int) -> bool:
    for line in s.lines:
        is_pressing = line.phase == Phase.ESTABLISHED or line.is_contested()
        if is_pressing and line.target == target and s.nodes[line.source].owner == seat:
            return True
    return False


def is_under_fire(s: State, number: int) -> bool:
    """Whether a hostile line that nobody opposes runs into this node."""
    for line in s.lines:
        is_into = line.phase == Phase.ESTABLISHED and line.target == number
        if is_into and s.nodes[line.source].owner != s.nodes[number].owner:
            return True
    return False


def depth(s: State, rules: Rules, number: int) -> int:
    """Tiles from one of the mover's nodes to the nearest enemy's."""
    nearest = UNREACHABLE
    for other in range(rules.board.node_count):
        if s.nodes[other].owner != s.player and s.nodes[other].owner != NEUTRAL:
            nearest = min(nearest, rules.board.apart[number][other])
    return nearest


def is_worth_linking(s: State, rules: Rules, style: Style, source: int, target: int) -> bool:
    if style == Style.TURTLE:
        return rules.link_bonus and rules.generation_period > 1
    return depth(s, rules, target) < depth(s, rules, source)


def has_better_use(s: State, rules: Rules, style: Style, number: int, funds: int) -> bool:
    """Whether a node with these programs would run a line to a node that is not a friend."""
    for edge in range(6):
        is_open = ways_on(s, rules, number, edge) != 0
        if is_open and way_worth(s, rules, style, number, number, edge, 0, funds) > SUPPLY:
            return True
    return False


def best_cut(s: State, rules: Rules, style: Style, line: Line) -> int:
    """How many of a line's programs should go home; NONE to leave it be."""
    source, target = s.nodes[line.source], s.nodes[line.target]
    is_needed_at_home = style != Style.RUSHER and is_under_fire(s, line.source)
    if is_needed_at_home and (
        target.owner == s.player or not has_free_connection(s, rules, line.source)
    ):
        return min(line.span, rules.disconnect_speed) if is_doomed(s, rules, line) else line.span
    if target.owner == s.player:
        return best_cut_of_link(s, rules, style, line)
    burst = min(line.span, rules.disconnect_speed)
    is_quicker = mean_roll(rules, source.programs) < min(burst, target.programs + 2)
    if target.owner != NEUTRAL and is_quicker and target.programs + 1 < line.span:
        return 0
    return NONE


def is_doomed(s: State, rules: Rules, line: Line) -> bool:
    """Whether the source is so weak that programs beyond one turn's run are safer elsewhere."""
    return s.nodes[line.source].programs < rules.programs_per_level


def best_cut_of_link(s: State, rules: Rules, style: Style, line: Line) -> int:
    source = s.nodes[line.source]
    if is_under_fire(s, line.target):
        return 0
    if has_better_use(s, rules, style, line.source, source.programs + line.span):
        return line.span
    if style == Style.TURTLE:
        return NONE
    is_forward = depth(s, rules, line.target) < depth(s, rules, line.source)
    return 0 if is_forward else line.span


def leave_worth(s: State, rules: Rules, style: Style, line: Line) -> float:
    is_source = s.nodes[line.source].owner == s.player
    own = s.nodes[line.source if is_source else line.target]
    enemy = s.nodes[line.target if is_source else line.source]
    if line.phase != Phase.OPPOSED or style == Style.RUSHER or style == Style.EXPANDER:
        return 0.0
    is_losing = own.programs <= mean_roll(rules, enemy.programs) and own.programs < enemy.programs
    return 1.0 if is_losing else 0.0
