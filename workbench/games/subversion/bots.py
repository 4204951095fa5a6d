"""Subversion's scripted bots. Each gives its most valuable order until none is worth giving."""

import workbench as wb
from workbench.games.subversion import bridging, tactics
from workbench.games.subversion.maps.model import MOST_PLAYERS, NEUTRAL
from workbench.games.subversion.play import targets_taken
from workbench.games.subversion.rules import INTRUDER, Rules
from workbench.games.subversion.state import NONE, Kind, State
from workbench.games.subversion.tactics import URGENT, Style
from workbench.games.subversion.tracks import ways_on

WHIM = 0.4
"""How much chance may add to an order's worth, so that close choices differ from game to game."""
NODE_WORTH = 6
"""In programs, when judging who is ahead."""


def rusher(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Goes for the nearest enemy whatever the odds, and takes neutral nodes only to get there."""
    return best_order(s, rules, moves, dice, Style.RUSHER)


def expander(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Takes neutral nodes first, and attacks only nodes that are no larger than its own."""
    return best_order(s, rules, moves, dice, Style.EXPANDER)


def turtle(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Opposes, keeps its links and grows. It attacks only with a wide lead."""
    return best_order(s, rules, moves, dice, Style.TURTLE)


def tactician(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Weighs neutral nodes against enemies, and gangs up on a node. It guides the search."""
    return best_order(s, rules, moves, dice, Style.TACTICIAN)


def best_order(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, style: Style) -> wb.Move:
    best, choice = 0.0, len(moves) - 1  # ending the turn comes last
    judged_line, going_home = NONE, NONE
    for position, (kind, subject, detail, _) in enumerate(moves):
        if kind == Kind.CUT:
            if subject != judged_line:
                going_home = tactics.best_cut(s, rules, style, s.lines[subject])
                judged_line = subject
            worth = 1.0 if detail == going_home else 0.0
        else:
            worth = order_worth(s, rules, kind, subject, detail, style)
        if worth > 0:
            worth *= 1 + WHIM * dice.fraction()
        if worth > best:
            best, choice = worth, position
    return moves[choice]


def order_worth(s: State, rules: Rules, kind: int, subject: int, edge: int, style: Style) -> float:
    match kind:
        case Kind.CONNECT:
            funds = s.nodes[subject].programs
            return tactics.way_worth(s, rules, style, subject, subject, edge, 0, funds)
        case Kind.FORK:
            return fork_worth(s, rules, subject, style)
        case Kind.OPPOSE:
            return tactics.SUPPLY if style == Style.RUSHER else URGENT
        case Kind.LEAVE:
            return tactics.leave_worth(s, rules, style, s.lines[subject])
        case Kind.END_TURN:
            return 0.0
    return hex_worth(s, rules, kind, subject, style)


def fork_worth(s: State, rules: Rules, edge: int, style: Style) -> float:
    source, fork, laid, funds = tactics.at_fork(s, rules)
    worth = tactics.way_worth(s, rules, style, source, fork, edge, laid, funds)
    return worth + (2e-6 if ways_on(s, rules, fork, edge) else 1e-6)


def hex_worth(s: State, rules: Rules, kind: int, choice: int, style: Style) -> float:
    if kind == Kind.DRAW_HEX:
        wants_hex = style == Style.TURTLE or bridging.is_boxed_in(s, rules, style)
        return 1e-6 if wants_hex else 0.0
    if kind > Kind.END_TURN:  # a variant's own kind of move
        return 0.0
    is_choosing = kind == Kind.PLAY_HEX
    held = s.hands[s.player][choice] if is_choosing else s.hex_in_play
    place = choice if kind == Kind.PLACE_HEX else s.hex_place
    worth, cell, tile = 0.0, NONE, NONE
    if style == Style.TURTLE:
        worth, cell, tile = bridging.best_block(s, rules, held)
    if worth == 0 and (not is_choosing or bridging.is_boxed_in(s, rules, style)):
        worth, cell, tile = bridging.best_bridge(s, rules, style, held, place)
    is_it = is_choosing or choice == (cell if kind == Kind.PLACE_HEX else tile)
    return worth if is_it else 0.0


def weigh(s: State, rules: Rules, strength: list[float]) -> None:
    """Fill in each seat's programs, in nodes and on lines, with something for each node."""
    for number in range(rules.board.node_count):
        node = s.nodes[number]
        if node.owner != NEUTRAL:
            strength[node.owner] += node.programs + NODE_WORTH
        elif node.claimant != NEUTRAL:
            strength[node.claimant] += node.points / 2
    for line in s.lines:
        if line.near > 0:
            strength[s.nodes[line.source].owner] += line.near
        if line.far > 0:
            strength[s.nodes[line.far_node()].owner] += line.far


def standing(s: State, rules: Rules, seat: int) -> float:
    """A seat's share of the strength, cubed because a lead tends to grow."""
    strength = wb.floats(MOST_PLAYERS)
    weigh(s, rules, strength)
    total = 0.0
    for each in strength:
        total += each * each * each
    share = strength[seat] * strength[seat] * strength[seat] / total
    if not rules.hack:
        return share
    progress = targets_taken(s, rules) / len(rules.board.targets)
    return (share + (progress if seat == INTRUDER else 1 - progress)) / 2
