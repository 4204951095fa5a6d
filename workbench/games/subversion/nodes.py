"""Nodes: their levels and connections; attacks, neutral nodes and capture; and generation."""

import workbench as wb
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import DICE_SHOWN, MOST_LINES, Line, Node, Phase, State
from workbench.games.subversion.wording import tell_attack, tell_capture, tell_cut_arriving


def rounded_up(amount: int, each: int) -> int:
    return (amount + each - 1) // each


def level(rules: Rules, programs: int) -> int:
    """The level of a node that has so many programs."""
    return max(1, rounded_up(programs, rules.programs_per_level))


def connections(rules: Rules, node: Node) -> int:
    """How many lines a node can have at once."""
    return rounded_up(level(rules, node.programs), rules.levels_per_connection)


def is_locked(s: State, number: int, edge: int) -> bool:
    return s.locked_until[6 * number + edge] >= s.length


def lock(s: State, number: int, edge: int, until: int) -> None:
    s.locked_until[6 * number + edge] = until


def has_free_connection(s: State, rules: Rules, number: int) -> bool:
    node, locked = s.nodes[number], sum(is_locked(s, number, edge) for edge in range(6))
    return len(node.edges_in_use) + locked < connections(rules, node)


def spare(node: Node) -> int:
    """A node keeps its last program."""
    return max(0, node.programs - 1)


# Attack


def attack_along(s: State, rules: Rules, line: Line, dice: wb.Dice) -> None:
    """A line attacks from the turn after it came to rest."""
    if line.phase not in (Phase.ESTABLISHED, Phase.OPPOSED) or line.since == s.turns_taken:
        return
    if s.is_mine(line.source) and not s.is_mine(line.target):
        attack(s, rules, line.source, line.target, dice)
    elif line.phase == Phase.OPPOSED and s.is_mine(line.target):
        attack(s, rules, line.target, line.source, dice)


def attack_roll(s: State, rules: Rules, node: Node, dice: wb.Dice) -> int:
    """The total that a node rolls to attack: dice for each of its levels."""
    total = 0
    for _ in range(level(rules, node.programs) * rules.dice_per_level):
        face = dice.roll(rules.die_sides)
        total += face
        if len(s.rolled[s.player]) < DICE_SHOWN:
            s.rolled[s.player].append(face)
    return total


def attack(s: State, rules: Rules, attacker: int, victim: int, dice: wb.Dice) -> None:
    node, first_die = s.nodes[victim], len(s.rolled[s.player])
    total = attack_roll(s, rules, s.nodes[attacker], dice)
    tell_attack(s, rules, attacker, victim, total, first_die)
    if node.owner == NEUTRAL:
        add_points(s, rules, victim, total)
        return
    destroy(s, node, min(total, node.programs))
    if node.programs == 0:
        capture(s, rules, victim)
        settle(rules, s.nodes[attacker], node)


def run_into(s: State, rules: Rules, line: Line, arriving: int) -> None:
    """Programs from the far part of a cut line reach its target."""
    node = s.nodes[line.target]
    tell_cut_arriving(s, rules, line.target, arriving)
    if node.owner == NEUTRAL:
        s.ledger.spent += arriving
        add_points(s, rules, line.target, arriving)
        return
    if node.owner != s.player:
        spent = min(arriving, node.programs)
        destroy(s, node, spent)
        s.ledger.spent += spent
        arriving -= spent
        if node.programs == 0:
            capture(s, rules, line.target)
            if arriving + line.far == 0:
                settle(rules, s.nodes[line.source], node)
    node.programs += arriving


def destroy(s: State, node: Node, programs: int) -> None:
    node.programs -= programs
    node.harm += programs
    s.ledger.destroyed += programs


# Neutral nodes


def add_points(s: State, rules: Rules, number: int, points: int) -> None:
    """The mover's points on a neutral node first wear down a rival's."""
    node = s.nodes[number]
    node.points += points if node.claimant == s.player else -points
    if node.points < 0:
        node.claimant, node.points = s.player, -node.points
    if node.points >= rules.board.amounts[number]:
        tell_capture(s, rules, number)
        s.ledger.claimed += node.points
        node.owner, node.programs, node.points = s.player, node.points, 0


# Capture


def settle(rules: Rules, attacker: Node, taken: Node) -> None:
    """A captured node gets its garrison from its captor, as far as that can spare it."""
    sent = min(rules.garrison, spare(attacker))
    attacker.programs -= sent
    taken.programs += sent


def capture(s: State, rules: Rules, number: int) -> None:
    """The mover takes a drained node. Its programs out on lines vanish."""
    tell_capture(s, rules, number)
    node = s.nodes[number]
    node.owner, node.edges_in_use = s.player, set()
    for edge in range(6):
        lock(s, number, edge, 0)
    s.captures += 1
    for line in s.lines:
        lose_line(s, line, number)


def lose_line(s: State, line: Line, fallen: int) -> None:
    if line.phase == Phase.GONE:
        return
    if line.is_contested() and fallen in (line.source, line.target):
        if line.source == fallen:
            line.turn_round()
        line.phase = Phase.FILLING
    if line.far_node() == fallen:
        s.ledger.vanished += line.far
        line.far, line.leaving = 0, False
    if line.source == fallen:
        s.ledger.vanished += line.near
        line.near = 0
        line.phase = Phase.RETREATING


# Generation


def programs_made(rules: Rules, node: Node) -> int:
    """The programs that a node gains each time that it generates."""
    return rounded_up(level(rules, node.programs), rules.levels_per_program)


def generate(s: State, rules: Rules) -> None:
    """Add programs to the mover's nodes, where they are due."""
    if rules.generation_period == 0:
        return
    helped = wb.empty_list(MOST_LINES)
    for line in s.lines:
        one, other = s.nodes[line.source], s.nodes[line.target]
        if rules.link_bonus and is_link(s, line) and one.programs != other.programs:
            helped.append(line.source if one.programs < other.programs else line.target)
    for number in range(rules.board.node_count):
        node = s.nodes[number]
        if node.owner == s.player and (s.length % rules.generation_period == 0 or number in helped):
            made = max(0, min(programs_made(rules, node), rules.max_programs - node.programs))
            node.programs += made
            s.ledger.generated += made


def is_link(s: State, line: Line) -> bool:
    if line.phase != Phase.ESTABLISHED:
        return False
    return s.nodes[line.source].owner == s.nodes[line.target].owner
