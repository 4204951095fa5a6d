"""What Decoys' bots can work out from a view: routes, strikes and threats."""

import workbench as wb
from workbench.games.decoys.board import FAR, coordinates, square_at
from workbench.games.decoys.layout import NUMBERS
from workbench.games.decoys.play import can_attack, is_attacker
from workbench.games.decoys.rules import MOST_PIECES, Rules
from workbench.games.decoys.secrets import suspicion
from workbench.games.decoys.state import Kind, Piece, Role, State
from workbench.parts import squares

NONE = -1
"""In place of a position in `moves`, when a tactic has nothing to offer."""
SLIGHT_CHANCE = 0.03


def next_goal(s: State, rules: Rules, square: int, number: int, done: set[int]) -> int:
    """The next square on the quickest route round a number's objectives and out."""
    board = rules.board
    goal, cheapest, left = board.exit, FAR * FAR, s.numbered[number] - done
    if len(s.numbered[number] & done) >= rules.captures_needed:
        return goal
    route = sum(1 << objective for objective in left)
    for objective in left:
        cost = rules.routes.leg[board.steps[board.objectives[objective]][square]]
        cost += rules.routes.onward[route - (1 << objective)][objective]
        if cost < cheapest:
            goal, cheapest = board.objectives[objective], cost
    return goal


def spy_goal(s: State, rules: Rules, spy: Piece) -> int:
    side = s.sides[s.player]
    return next_goal(s, rules, spy.square(), side.number, side.captured)


def step_toward(rules: Rules, moves: wb.Moves, index: int, goal: int, dice: wb.Dice) -> int:
    """A step that takes the piece nearest to the goal, at random among equals."""
    best = NONE, FAR, 0
    for position, (kind, piece, x, y) in enumerate(moves):
        if kind == Kind.STEP and piece == index:
            distance = rules.board.steps[goal][square_at(x, y)]
            best = squares.nearer(best, position, distance, dice)
    return best[0]


def step_away(rules: Rules, moves: wb.Moves, index: int, threat: int) -> int:
    chosen, farthest = NONE, -1
    for position, (kind, piece, x, y) in enumerate(moves):
        if kind == Kind.STEP and piece == index:
            distance = rules.board.steps[threat][square_at(x, y)]
            if distance > farthest:
                chosen, farthest = position, distance
    return chosen


def walk(rules: Rules, piece: Piece, goal: int, steps: int) -> None:
    square = piece.square()
    for _ in range(min(steps, rules.board.steps[goal][square])):
        square = rules.board.toward[goal][square]
    piece.x, piece.y = coordinates(square)


def can_strike(s: State, rules: Rules, attacker: Piece, target: Piece, points: int) -> bool:
    """Whether walking straight at the target brings it within reach, by the game's own rule."""
    if points < rules.attack_cost:
        return False
    if can_attack(s, rules, attacker, target):
        return True
    ghost = wb.copy_of(attacker)
    for _ in range(points - rules.attack_cost):
        ghost.x, ghost.y = coordinates(rules.board.toward[target.square()][ghost.square()])
        if can_attack(s, rules, ghost, target):
            return True
    return False


def threat_to(s: State, rules: Rules, piece: Piece, chances: list[float], points: int) -> int:
    """The square of the likeliest enemy Spy that could attack this piece next turn, or none."""
    threat, likeliest = NONE, SLIGHT_CHANCE
    for index in range(rules.pieces):
        enemy = s.sides[1 - s.player].pieces[index]
        if chances[index] > likeliest and can_strike(s, rules, enemy, piece, points):
            threat, likeliest = enemy.square(), chances[index]
    return threat


def own_attacker(s: State, rules: Rules) -> int:
    pieces, every = s.sides[s.player].pieces, range(rules.pieces)
    return next((n for n in every if pieces[n].in_play and is_attacker(rules, pieces[n])), NONE)


def strike(s: State, rules: Rules, moves: wb.Moves, suspect: int, dice: wb.Dice) -> int:
    """Attack the suspect, or step towards an attack that can still be made this turn."""
    for position, (kind, _, victim, _) in enumerate(moves):
        if kind == Kind.ATTACK and victim == suspect:
            return position
    attacker, target = own_attacker(s, rules), s.sides[1 - s.player].pieces[suspect]
    if attacker == NONE:
        return NONE
    if not can_strike(s, rules, s.sides[s.player].pieces[attacker], target, s.points):
        return NONE
    return step_toward(rules, moves, attacker, target.square(), dice)


def strike_if_sure(s: State, rules: Rules, moves: wb.Moves, sure: float, dice: wb.Dice) -> int:
    chances = wb.floats(MOST_PIECES)
    suspect = suspicion(s, rules, 1 - s.player, chances)
    return strike(s, rules, moves, suspect, dice) if chances[suspect] >= sure else NONE


def own_suspicion(s: State, rules: Rules, spy: int) -> float:
    """How sure the opponent can be that this is the player's Spy."""
    chances = wb.floats(MOST_PIECES)
    suspicion(s, rules, s.player, chances)
    return chances[spy]


def feint(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> int:
    """A step for the decoy that is nearest to resting on an objective of the number it acts out."""
    side = s.sides[s.player]
    actor, destination, nearest = NONE, 0, FAR
    for index in range(rules.pieces):
        piece = side.pieces[index]
        if piece.in_play and piece.role != Role.SPY:
            goal = next_goal(s, rules, piece.square(), acted_number(s, piece, index), piece.rested)
            distance = rules.board.steps[goal][piece.square()]
            if distance > (1 if goal == rules.board.exit else 0) and distance < nearest:
                actor, destination, nearest = index, goal, distance
    return NONE if actor == NONE else step_toward(rules, moves, actor, destination, dice)


def acted_number(s: State, piece: Piece, index: int) -> int:
    """The number that a decoy has rested on most. Until then, one that tells nothing."""
    best = index % NUMBERS + 1
    for number in range(1, NUMBERS + 1):
        rests = len(piece.rested & s.numbered[number])
        if rests > len(piece.rested & s.numbered[best]):
            best = number
    return best
