"""The four orders, each with what its line then does."""

import workbench as wb
from workbench.games.subversion.nodes import has_free_connection, is_locked, lock, run_into, spare
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import MOST_LINES, NONE, Edge, Line, Phase, State
from workbench.games.subversion.tracks import (
    first_edge,
    free_track,
    has_edge,
    is_fork,
    take_track,
    ways_on,
)
from workbench.games.subversion.wording import tell_line
from workbench.parts.hexes import opposite

MOST_CUTS_OFFERED = 3_000
"""The engine's list of moves has an end. Past this many, a line is cut only at its ends."""


def move_the_lines(s: State, rules: Rules) -> wb.Script:
    """Move whatever of each line is the mover's."""
    for index, line in enumerate(s.lines):
        if line.phase == Phase.REACHING and s.is_mine(line.source):
            s.moving = index
            yield from reach(s, rules, line)
            s.moving = NONE
        elif line.phase == Phase.PUSHING and s.is_mine(line.target):
            push(s, rules, line)
        if line.leaving and s.is_mine(line.target):
            bring_leaver_home(s, rules, line)
        if line.phase == Phase.FILLING and s.is_mine(line.source) and not line.leaving:
            fill(s, rules, line, min(rules.connect_speed, line.span - line.near))
        if line.phase in (Phase.CUT, Phase.RETREATING) and s.is_mine(line.source):
            run_off(s, rules, line)


def clear_away(s: State, rules: Rules) -> None:
    """Free the tracks of lines that have emptied."""
    for index in range(len(s.lines) - 1, -1, -1):
        line = s.lines[index]
        is_running_off = line.phase in (Phase.CUT, Phase.RETREATING) and not line.leaving
        if line.phase == Phase.GONE or (is_running_off and line.near + line.far == 0):
            free_track(s, rules, line)
            del s.lines[index]


# Connect


@wb.move
def connect(s: State, rules: Rules, node: int, edge: Edge) -> None:
    """Start a line from one of your nodes, along a free track."""
    wb.require(node in range(rules.board.node_count) and s.is_mine(node))
    wb.require(can_connect(s, rules, node) and ways_on(s, rules, node, edge))
    wb.require(edge not in s.nodes[node].edges_in_use and not is_locked(s, node, edge))
    s.nodes[node].edges_in_use.add(edge)
    line = Line(phase=Phase.REACHING, source=node, source_edge=edge, target=NONE)
    line.head, line.heading = node, edge
    s.lines.append(line)


def can_connect(s: State, rules: Rules, number: int) -> bool:
    """Whether a node can send out another line."""
    node = s.nodes[number]
    return spare(node) > 0 and len(s.lines) < MOST_LINES and has_free_connection(s, rules, number)


def reach(s: State, rules: Rules, line: Line) -> wb.Script:
    """A line grows, and its owner chooses at each fork. Blocked or dry, it comes home."""
    source, units = s.nodes[line.source], rules.connect_speed
    while True:
        if line.near == line.span:
            meet_what_is_ahead(s, rules, line)
        if line.phase != Phase.REACHING or units == 0:
            return
        ways = ways_on(s, rules, line.head, line.heading)
        if spare(source) == 0 or (line.near == line.span and not ways):
            tell_line(s, rules, line, "dry" if spare(source) == 0 else "blocked")
            line.phase = Phase.RETREATING
            return
        if line.near < line.span:
            source.programs -= 1
            line.near += 1
            units -= 1
        elif is_fork(ways):
            way = yield wb.ask(s.player, [edge for edge in Edge if has_edge(ways, edge)], "fork")
            take_track(s, rules, line, way)
        else:
            take_track(s, rules, line, first_edge(ways))


def meet_what_is_ahead(s: State, rules: Rules, line: Line) -> None:
    ahead, entry = rules.board.beyond(line.head, line.heading), opposite(line.heading)
    if rules.board.is_node(ahead) and ahead != line.source and line.span > 0:
        line.target, line.target_edge = ahead, Edge(entry)
        come_to_rest(s, line, Phase.ESTABLISHED)
        tell_line(s, rules, line, "arrives")
        return
    for other in s.lines:
        is_head_on = (
            other.phase == Phase.REACHING and other.head == ahead and other.heading == entry
        )
        if is_head_on and other.span > 0 and not s.is_mine(other.source):
            meet_head_on(s, rules, line, other)
            return


def meet_head_on(s: State, rules: Rules, line: Line, other: Line) -> None:
    """Two hostile lines become one. The longer is the attacker, or else the one that was met."""
    source, gap = s.nodes[line.source], other.span - other.near
    if gap > spare(source):
        return
    source.programs -= gap
    line.near, line.far, line.span = line.near + gap, other.near, line.span + other.span
    line.target, line.target_edge = other.source, other.source_edge
    wb.reset(other)
    if line.near <= line.far:
        line.turn_round()
    come_to_rest(s, line, Phase.OPPOSED if line.far == line.span // 2 else Phase.PUSHING)
    tell_line(s, rules, line, "head-on")


def come_to_rest(s: State, line: Line, phase: Phase) -> None:
    line.phase, line.since = phase, s.turns_taken


# Cut


@wb.move
def cut(s: State, line: Line, going_home: int) -> None:
    """Cut one of your lines. So many of its programs run home, and the rest run on."""
    wb.require(line in s.lines and can_cut(s, line))
    wb.require(going_home in range(0, line.span + 1, cuts_apart(s, line)))
    line.phase, line.near, line.far = Phase.CUT, going_home, line.span - going_home


def can_cut(s: State, line: Line) -> bool:
    return line.phase == Phase.ESTABLISHED and s.is_mine(line.source)


def cuts_apart(s: State, line: Line) -> int:
    offered = 0
    for older in s.lines:
        if older is line:
            break
        if can_cut(s, older) and offered + older.span < MOST_CUTS_OFFERED:
            offered += older.span + 1
    return 1 if offered + line.span < MOST_CUTS_OFFERED else line.span


def run_off(s: State, rules: Rules, line: Line) -> None:
    """Each part of a cut or withdrawn line runs into the node that it touches."""
    source, units = s.nodes[line.source], min(rules.disconnect_speed, line.near)
    source.programs += units
    line.near -= units
    if line.near == 0:
        source.edges_in_use.discard(line.source_edge)
    if line.phase == Phase.CUT and line.far > 0:
        units = min(rules.disconnect_speed, line.far)
        line.far -= units
        run_into(s, rules, line, units)


# Oppose


@wb.move
def oppose(s: State, rules: Rules, line: Line) -> None:
    """Push an attacker's line back to the middle."""
    wb.require(line in s.lines and line.phase == Phase.ESTABLISHED and not s.is_mine(line.source))
    wb.require(can_oppose(s, rules, line))
    line.phase = Phase.PUSHING
    s.nodes[line.target].edges_in_use.add(line.target_edge)


def can_oppose(s: State, rules: Rules, line: Line) -> bool:
    """Whether the mover can oppose a line: it takes a connection, and half the line plus one."""
    node = s.nodes[line.target]
    if node.owner != s.player or is_locked(s, line.target, line.target_edge):
        return False
    return spare(node) >= line.span // 2 and has_free_connection(s, rules, line.target)


def push(s: State, rules: Rules, line: Line) -> None:
    """The defender's programs run out, and the attacker's go home as fast."""
    defender, units = s.nodes[line.target], min(rules.connect_speed, line.span // 2 - line.far)
    if units > spare(defender):
        tell_line(s, rules, line, "gives way")
        give_way(s, line)
        return
    defender.programs -= units
    s.nodes[line.source].programs += units
    line.near, line.far = line.near - units, line.far + units
    if line.far == line.span // 2:
        come_to_rest(s, line, Phase.OPPOSED)
        tell_line(s, rules, line, "even")


# Leave


@wb.move
def leave(s: State, line: Line) -> None:
    """Give up your end of an opposed line."""
    wb.require(line in s.lines and line.is_contested())
    wb.require(s.is_mine(line.source) or s.is_mine(line.target))
    give_way(s, line)


def give_way(s: State, line: Line) -> None:
    if s.is_mine(line.source):
        line.turn_round()
    line.phase, line.leaving = Phase.FILLING, True


def bring_leaver_home(s: State, rules: Rules, line: Line) -> None:
    leaver, units = s.nodes[line.target], min(rules.disconnect_speed, line.far)
    leaver.programs += units
    line.far -= units
    if line.far == 0:
        line.leaving = False
        leaver.edges_in_use.discard(line.target_edge)
        lock(s, line.target, line.target_edge, s.length + rules.lockout)
    if line.phase == Phase.FILLING:
        fill(s, rules, line, units)


def fill(s: State, rules: Rules, line: Line, units: int) -> None:
    """The source takes over track that the other side has left empty."""
    source = s.nodes[line.source]
    sent = min(units, spare(source))
    source.programs -= sent
    line.near += sent
    if sent < units:
        tell_line(s, rules, line, "dry")
        line.phase = Phase.RETREATING
    elif line.near == line.span:
        come_to_rest(s, line, Phase.ESTABLISHED)
