"""How lines grow, meet, push and run home. A variant may replace any function here."""

import workbench as wb
from workbench.games.subversion.nodes import lock, release, run_into, spare
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, Line, Phase, State
from workbench.games.subversion.tracks import first_edge, free_track, turn_round, ways_on
from workbench.games.subversion.wording import tell_line
from workbench.parts.hexes import opposite


def connect(s: State, source: int, edge: int) -> None:
    line = s.lines[s.line_count]
    s.line_count += 1
    line.phase = Phase.REACHING
    line.source, line.source_edge, line.target = source, edge, NONE
    line.head, line.heading = source, edge
    s.nodes[source].edges_in_use |= 1 << edge


def oppose(s: State, line: Line) -> None:
    line.phase = Phase.PUSHING
    s.nodes[line.target].edges_in_use |= 1 << line.target_edge


def cut(line: Line, going_home: int) -> None:
    line.phase, line.near, line.far = Phase.CUT, going_home, line.span - going_home


def leave(s: State, line: Line) -> None:
    """The mover gives up its end of an opposed line."""
    if s.nodes[line.source].owner == s.player:
        turn_round(line)
    line.phase, line.leaving = Phase.FILLING, True


def reach(s: State, rules: Rules, line: Line) -> bool:
    """Grow a line by `s.units_left`. False if it stops at a fork, for its owner to choose."""
    source = s.nodes[line.source]
    while line.phase == Phase.REACHING:
        if line.near == line.span:
            meet_what_is_ahead(s, rules, line)
        if line.phase != Phase.REACHING or s.units_left == 0:
            break
        ways = ways_on(s, rules, line.head, line.heading)
        if spare(source) == 0 or (line.near == line.span and ways == 0):
            tell_line(s, rules, line, "dry" if spare(source) == 0 else "blocked")
            line.phase = Phase.RETREATING
        elif line.near < line.span:
            source.programs -= 1
            line.near += 1
            s.units_left -= 1
        elif wb.count_bits(ways) > 1:
            return False
        else:
            enter_next_tile(s, rules, line, first_edge(ways))
    return True


def enter_next_tile(s: State, rules: Rules, line: Line, way_out: int) -> None:
    line.head = rules.board.beyond(line.head, line.heading)
    s.held[line.head] |= (1 << opposite(line.heading)) + (1 << way_out)
    line.heading = way_out
    line.span += rules.tile_length


def meet_what_is_ahead(s: State, rules: Rules, line: Line) -> None:
    ahead, entry = rules.board.beyond(line.head, line.heading), opposite(line.heading)
    if rules.board.is_node(ahead) and ahead != line.source and line.span > 0:
        line.target, line.target_edge = ahead, entry
        come_to_rest(s, line, Phase.ESTABLISHED)
        tell_line(s, rules, line, "arrives")
        return
    for index in range(s.line_count):
        other = s.lines[index]
        is_head_on = (
            other.phase == Phase.REACHING and other.head == ahead and other.heading == entry
        )
        if is_head_on and other.span > 0 and s.nodes[other.source].owner != s.player:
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
        turn_round(line)
    come_to_rest(s, line, Phase.OPPOSED if line.far == line.span // 2 else Phase.PUSHING)
    tell_line(s, rules, line, "head-on")


def come_to_rest(s: State, line: Line, phase: Phase) -> None:
    line.phase, line.since = phase, s.turns_taken


def push(s: State, rules: Rules, line: Line) -> None:
    """The defender's programs run out, and the attacker's go home as fast."""
    defender, units = s.nodes[line.target], min(rules.connect_speed, line.span // 2 - line.far)
    if units > spare(defender):
        tell_line(s, rules, line, "gives way")
        leave(s, line)
        return
    defender.programs -= units
    s.nodes[line.source].programs += units
    line.near, line.far = line.near - units, line.far + units
    if line.far == line.span // 2:
        come_to_rest(s, line, Phase.OPPOSED)
        tell_line(s, rules, line, "even")


def bring_leaver_home(s: State, rules: Rules, line: Line) -> None:
    leaver, units = s.nodes[line.target], min(rules.disconnect_speed, line.far)
    leaver.programs += units
    line.far -= units
    if line.far == 0:
        line.leaving = False
        release(leaver, line.target_edge)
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


def run_off(s: State, rules: Rules, line: Line) -> None:
    """Each part of a cut or withdrawn line runs into the node that it touches."""
    source, units = s.nodes[line.source], min(rules.disconnect_speed, line.near)
    source.programs += units
    line.near -= units
    if line.near == 0:
        release(source, line.source_edge)
    if line.phase == Phase.CUT and line.far > 0:
        units = min(rules.disconnect_speed, line.far)
        line.far -= units
        run_into(s, rules, line, units)


def move_line(s: State, rules: Rules, line: Line) -> bool:
    """Move whatever of this line is the mover's. False if it waits at a fork."""
    if line.phase == Phase.REACHING:
        if s.nodes[line.source].owner == s.player and not reach(s, rules, line):
            return False
    elif line.phase == Phase.PUSHING and s.nodes[line.target].owner == s.player:
        push(s, rules, line)
    if line.leaving and s.nodes[line.target].owner == s.player:
        bring_leaver_home(s, rules, line)
    if s.nodes[line.source].owner == s.player:
        if line.phase == Phase.FILLING and not line.leaving:
            fill(s, rules, line, min(rules.connect_speed, line.span - line.near))
        if line.phase == Phase.CUT or line.phase == Phase.RETREATING:
            run_off(s, rules, line)
    return True


def clear_away(s: State, rules: Rules) -> None:
    """Free the tracks of lines that have emptied, and keep the rest in order of age."""
    kept = 0
    for index in range(s.line_count):
        line = s.lines[index]
        is_running_off = line.phase == Phase.CUT or line.phase == Phase.RETREATING
        if is_running_off and line.near + line.far == 0 and not line.leaving:
            free_track(s, rules, line)
            wb.reset(line)
        if line.phase != Phase.GONE:
            if kept < index:
                wb.copy_into(s.lines[kept], line)
                wb.reset(line)
            kept += 1
    s.line_count = kept
