"""A turn, in the order of a rulebook. A variant may replace any function here."""

import workbench as wb
from workbench import resize
from workbench.games.subversion import hand, lines
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.nodes import (
    attack,
    generate,
    has_free_connection,
    is_locked,
    spare,
)
from workbench.games.subversion.rules import INTRUDER, SYSTEM, Rules
from workbench.games.subversion.state import MOST_LINES, NONE, Ending, Kind, Line, Phase, State
from workbench.games.subversion.tracks import has_edge, ways_on
from workbench.games.subversion.wording import tell_report

MOST_CUTS_OFFERED = 3_000
"""The engine's list of moves has an end. Past this many, a line is cut only at its ends."""


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    board = rules.board
    s.player, s.length = rules.first_player, 1
    resize(s.held, len(board.tiles))
    wb.fill(s.held, 0)
    for _ in range(6 * board.node_count):
        s.locked_until.append(0)
    for number in range(board.node_count):
        node = s.nodes[number]
        node.owner, node.claimant = board.owners[number], NEUTRAL
        node.programs = 0 if node.owner == NEUTRAL else board.amounts[number]
    for seat in range(board.players):
        s.nodes[board.owners.index(seat)].programs += starting_bonus(rules, seat)
        for _ in range(rules.hand_size if rules.hex_hand else 0):
            hand.draw_hex(s, rules, seat, dice)


def starting_bonus(rules: Rules, seat: int) -> int:
    """Programs added to a seat's first node."""
    skill = rules.skill * rules.programs_per_skill if rules.hack and seat == INTRUDER else 0
    return skill + (0 if seat == rules.first_player else rules.head_start)


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.moving != NONE:
        line = s.lines[s.moving]
        for edge in range(6):
            if has_edge(ways_on(s, rules, line.head, line.heading), edge):
                moves.add(Kind.FORK, edge)
        return
    if s.hex_in_play:
        hand.offer_placing(s, rules, moves)
        return
    for number in range(rules.board.node_count):
        if s.nodes[number].owner == s.player and can_connect(s, rules, number):
            for edge in range(6):
                if is_way_out(s, rules, number, edge):
                    moves.add(Kind.CONNECT, number, edge)
    for index in range(s.line_count):
        offer_orders(s, rules, index, moves)
    if rules.hex_hand:
        hand.offer_hand(s, rules, moves)
    moves.add(Kind.END_TURN)


def can_connect(s: State, rules: Rules, number: int) -> bool:
    """Whether a node can send out another line."""
    node = s.nodes[number]
    return spare(node) > 0 and s.line_count < MOST_LINES and has_free_connection(s, rules, number)


def is_way_out(s: State, rules: Rules, number: int, edge: int) -> bool:
    node = s.nodes[number]
    if ways_on(s, rules, number, edge) == 0:
        return False
    return not has_edge(node.edges_in_use, edge) and not is_locked(s, number, edge)


def offer_orders(s: State, rules: Rules, index: int, moves: wb.Moves) -> None:
    line = s.lines[index]
    is_own = s.nodes[line.source].owner == s.player
    if line.is_contested() and (is_own or s.nodes[line.target].owner == s.player):
        moves.add(Kind.LEAVE, index)
    elif line.phase == Phase.ESTABLISHED and is_own:
        step = 1 if len(moves) + line.span < MOST_CUTS_OFFERED else line.span
        for going_home in range(0, line.span + 1, step):
            moves.add(Kind.CUT, index, going_home)
    elif line.phase == Phase.ESTABLISHED and can_oppose(s, rules, line):
        moves.add(Kind.OPPOSE, index)


def can_oppose(s: State, rules: Rules, line: Line) -> bool:
    """Whether the mover can oppose a line: it takes a connection, and half the line plus one."""
    node = s.nodes[line.target]
    if node.owner != s.player or is_locked(s, line.target, line.target_edge):
        return False
    return spare(node) >= line.span // 2 and has_free_connection(s, rules, line.target)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    match move.kind:
        case Kind.CONNECT:
            lines.connect(s, move.a, move.b)
        case Kind.OPPOSE:
            lines.oppose(s, s.lines[move.a])
        case Kind.CUT:
            lines.cut(s.lines[move.a], move.b)
        case Kind.LEAVE:
            lines.leave(s, s.lines[move.a])
        case Kind.DRAW_HEX:
            hand.pay(s, rules, rules.draw_cost)
            hand.draw_hex(s, rules, s.player, dice)
        case Kind.PLAY_HEX:
            hand.pay(s, rules, rules.play_cost)
            s.hex_in_play = s.hands[s.player].pop(move.a)
        case Kind.PLACE_HEX:
            s.hex_place = move.a
        case Kind.TURN_HEX:
            hand.lay_hex(s, move.a)
        case Kind.FORK:
            lines.enter_next_tile(s, rules, s.lines[s.moving], move.a)
            resolve_turn(s, rules, dice)
        case Kind.END_TURN:
            s.moving, s.units_left = 0, rules.connect_speed
            resolve_turn(s, rules, dice)


def resolve_turn(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Lines move, established lines attack, and nodes generate. A fork interrupts the first."""
    while s.moving < s.line_count:
        if not lines.move_line(s, rules, s.lines[s.moving]):
            return
        s.moving, s.units_left = s.moving + 1, rules.connect_speed
    s.moving, s.units_left = NONE, 0
    s.rolled[s.player].clear()
    for index in range(s.line_count):
        attack_along(s, rules, s.lines[index], dice)
    lines.clear_away(s, rules)
    generate(s, rules)
    check_victory(s, rules)
    if not s.over:
        pass_turn(s, rules)
    if s.over and rules.hack:
        tell_report(s, rules)


def attack_along(s: State, rules: Rules, line: Line, dice: wb.Dice) -> None:
    is_at_rest = line.phase == Phase.ESTABLISHED or line.phase == Phase.OPPOSED
    if not is_at_rest or line.since == s.turns_taken:
        return
    source, target = s.nodes[line.source], s.nodes[line.target]
    if source.owner == s.player and target.owner != s.player:
        attack(s, rules, line.source, line.target, dice)
    elif line.phase == Phase.OPPOSED and target.owner == s.player:
        attack(s, rules, line.target, line.source, dice)


def nodes_held(s: State, rules: Rules, seat: int) -> int:
    return sum(s.nodes[number].owner == seat for number in range(rules.board.node_count))


def targets_taken(s: State, rules: Rules) -> int:
    """How many of the starred nodes the intruder holds."""
    return sum(s.nodes[number].owner == INTRUDER for number in rules.board.targets)


def check_victory(s: State, rules: Rules) -> None:
    """End the game if the mover has won."""
    if rules.hack and targets_taken(s, rules) == len(rules.board.targets):
        s.win(INTRUDER, Ending.TARGETS_TAKEN)
    elif nodes_held(s, rules, s.player) + nodes_held(s, rules, NEUTRAL) == rules.board.node_count:
        s.win(s.player, Ending.CONQUEST)


def pass_turn(s: State, rules: Rules) -> None:
    """Play goes to the next seat that still has a node."""
    s.turns_taken += 1
    for _ in range(rules.board.players):
        s.player = (s.player + 1) % rules.board.players
        if s.player == rules.first_player:
            if s.length >= rules.max_turns:
                run_out_of_time(s, rules)
                return
            s.length += 1
        if nodes_held(s, rules, s.player) > 0:
            return


def run_out_of_time(s: State, rules: Rules) -> None:
    """End the game at the turn limit."""
    if rules.hack:
        s.win(SYSTEM, Ending.TRACED)
    else:
        s.end(Ending.TURN_LIMIT)
