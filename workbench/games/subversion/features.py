"""What a player notices about an order in Subversion, on any map and from any seat."""

import workbench as wb
from workbench.games.subversion import tactics
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.nodes import level
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import NONE, Kind, Line, State
from workbench.games.subversion.tactics import Style, is_under_fire

FRIEND, UNCLAIMED, ENEMY = range(3)


def features(s: State, rules: Rules, move: wb.Move, found: wb.Features) -> None:
    if move.kind == Kind.CONNECT:
        of_way(s, rules, move.a, move.a, move.b, 0, s.nodes[move.a].programs, found)
    elif move.kind == Kind.FORK:
        source, fork, laid, funds = tactics.at_fork(s, rules)
        of_way(s, rules, source, fork, move.a, laid, funds, found)
    elif move.kind == Kind.CUT:
        of_cut(s, rules, s.lines[move.a], move.b, found)
    elif move.kind in (Kind.OPPOSE, Kind.LEAVE):
        line = s.lines[move.a]
        is_source = s.is_mine(line.source)
        own = s.nodes[line.source if is_source else line.target].programs
        enemy = s.nodes[line.target if is_source else line.source].programs
        found.add(line.phase, share(own, enemy))
        found.add(line.phase, share(own, line.span))


def of_way(
    s: State, rules: Rules, source: int, cell: int, edge: int, laid: int, funds: int,
    found: wb.Features,
) -> None:  # fmt: skip
    _, target, span = tactics.best_way(s, rules, Style.TACTICIAN, source, cell, edge, laid, funds)
    if target == NONE:
        found.add(NONE)
        return
    side, theirs = relation(s, target), programs_of(s, rules, target)
    is_joining = tactics.is_attacked_by(s, target, s.player)
    found.add(
        side, is_under_fire(s, source), is_under_fire(s, target), advance(s, rules, source, target)
    )
    found.add(side, is_joining, share(funds - span, theirs))
    found.add(side, share(funds, span), level(rules, funds) - level(rules, funds - span))
    found.add(side, min(8, span // rules.tile_length))


def of_cut(s: State, rules: Rules, line: Line, going_home: int, found: wb.Features) -> None:
    side, onward = relation(s, line.target), line.span - going_home
    part = 0 if going_home == 0 else 4 if onward == 0 else 1 + 3 * going_home // line.span
    is_pressed = is_under_fire(s, line.source)
    found.add(side, part, is_pressed, is_under_fire(s, line.target))
    found.add(side, part, share(onward, programs_of(s, rules, line.target)))
    found.add(side, part, share(s.nodes[line.source].programs, s.nodes[line.target].programs))


def relation(s: State, number: int) -> int:
    return FRIEND if s.is_mine(number) else UNCLAIMED if s.nodes[number].owner == NEUTRAL else ENEMY


def programs_of(s: State, rules: Rules, number: int) -> int:
    node = s.nodes[number]
    return tactics.points_needed(s, rules, number) if node.owner == NEUTRAL else node.programs


def advance(s: State, rules: Rules, source: int, target: int) -> bool:
    return tactics.depth(s, rules, target) < tactics.depth(s, rules, source)


def share(ours: int, theirs: int) -> int:
    """In tenths."""
    return 10 * ours // max(1, ours + theirs)
