"""The game from start to end."""

import workbench as wb
from workbench.games.subversion import hand, lines, nodes
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.rules import INTRUDER, SYSTEM, Rules
from workbench.games.subversion.state import Ending, State
from workbench.games.subversion.wording import tell_report


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    board = rules.board
    s.player, s.length = rules.first_player, 1
    s.held = [0] * len(board.tiles)
    s.locked_until = [0] * (6 * board.node_count)
    for number in range(board.node_count):
        node = s.nodes[number]
        node.owner, node.claimant = board.owners[number], NEUTRAL
        node.programs = 0 if node.owner == NEUTRAL else board.amounts[number]
    for seat in range(board.players):
        s.nodes[board.owners.index(seat)].programs += starting_bonus(rules, seat)
        for _ in range(rules.hand_size if rules.hex_hand else 0):
            hand.deal_hex(s, rules, seat, dice)


def starting_bonus(rules: Rules, seat: int) -> int:
    """Programs added to a seat's first node."""
    skill = rules.skill * rules.programs_per_skill if rules.hack and seat == INTRUDER else 0
    return skill + (0 if seat == rules.first_player else rules.head_start)


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    while not s.over:
        yield wb.turn(s.player, until=end_turn)
        yield from lines.move_the_lines(s, rules)
        s.rolled[s.player].clear()
        for line in s.lines:
            nodes.attack_along(s, rules, line, dice)
        lines.clear_away(s, rules)
        nodes.generate(s, rules)
        check_victory(s, rules)
        if not s.over:
            pass_turn(s, rules)
    if rules.hack:
        tell_report(s, rules)


@wb.move("end turn")
def end_turn(s: State) -> None:
    """Give no more orders. Your lines then move and attack, and your nodes generate."""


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
