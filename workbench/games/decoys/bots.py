"""Decoys' scripted bots. Each picks its Spy and number at random, so that neither can be read."""

import workbench as wb
from workbench.games.decoys import tactics
from workbench.games.decoys.play import piece_with
from workbench.games.decoys.rules import MOST_PIECES, Rules
from workbench.games.decoys.secrets import suspicion
from workbench.games.decoys.state import Kind, Role, State
from workbench.games.decoys.tactics import NONE

CERTAIN = 0.999
HUNTER_ATTACKS_AT = 0.6
BLUFFER_HIDES_BELOW = 0.5
VETERAN_ATTACKS_AT = 0.5
VETERAN_HIDES_BELOW = 0.4
VETERAN_DARES = 0.02
"""The chance, at each step, of walking into danger all the same, which ends a stand-off."""
WHIM = 0.15


def rusher(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Runs its Spy by the shortest route, and attacks only a Spy that is beyond doubt."""
    if is_choosing(s, rules):
        return moves[dice.below(len(moves))]
    choice = NONE if can_leave(s, rules) else tactics.strike_if_sure(s, rules, moves, CERTAIN, dice)
    return chosen(moves, run(s, rules, moves, dice) if choice == NONE else choice)


def bluffer(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Gives its points to the decoys whenever its Spy has begun to stand out."""
    if is_choosing(s, rules) or can_leave(s, rules):
        return rusher(s, rules, moves, dice)
    choice = tactics.strike_if_sure(s, rules, moves, CERTAIN, dice)
    spy = piece_with(s.sides[s.player], Role.SPY)
    if choice == NONE and tactics.own_suspicion(s, rules, spy) >= BLUFFER_HIDES_BELOW:
        choice = tactics.feint(s, rules, moves, dice)
    if choice == NONE:
        choice = run(s, rules, moves, dice)
    return chosen(moves, tactics.feint(s, rules, moves, dice) if choice == NONE else choice)


def hunter(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Runs its own route until one enemy piece is likely enough, then closes in and attacks it."""
    if is_choosing(s, rules) or can_leave(s, rules):
        return rusher(s, rules, moves, dice)
    chances = wb.floats(MOST_PIECES)
    suspect = suspicion(s, rules, 1 - s.player, chances)
    attacker = tactics.own_attacker(s, rules)
    if chances[suspect] < HUNTER_ATTACKS_AT or attacker == NONE:
        return chosen(moves, run(s, rules, moves, dice))
    choice = tactics.strike(s, rules, moves, suspect, dice)
    if choice == NONE:
        quarry = s.sides[1 - s.player].pieces[suspect].square()
        choice = tactics.step_toward(rules, moves, attacker, quarry, dice)
    return chosen(moves, choice)


def veteran(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Runs, strikes at even odds, keeps an exposed Spy out of reach, and feints with the rest."""
    if is_choosing(s, rules):
        return moves[dice.below(len(moves))]
    if can_leave(s, rules):
        return chosen(moves, run(s, rules, moves, dice))
    chances = wb.floats(MOST_PIECES)
    suspect = suspicion(s, rules, 1 - s.player, chances)
    choice = NONE
    if chances[suspect] >= VETERAN_ATTACKS_AT:
        choice = tactics.strike(s, rules, moves, suspect, dice)
    if choice == NONE:
        choice = run_with_care(s, rules, moves, chances, dice)
    return chosen(moves, tactics.feint(s, rules, moves, dice) if choice == NONE else choice)


def impulsive(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """The veteran, but it may attack on a whim: the search must not count on perfect restraint."""
    if dice.chance(WHIM):
        for move in moves:
            if move.kind == Kind.ATTACK:
                return move
    return veteran(s, rules, moves, dice)


def run_with_care(
    s: State, rules: Rules, moves: wb.Moves, chances: list[float], dice: wb.Dice
) -> int:
    """The Spy's next step: onward if it can end the turn unsuspected or out of reach."""
    index = piece_with(s.sides[s.player], Role.SPY)
    spy = s.sides[s.player].pieces[index]
    goal = tactics.spy_goal(s, rules, spy)
    steps = min(s.points, rules.board.steps[goal][spy.square()])
    resting = wb.copy_of(spy)
    tactics.walk(rules, resting, goal, steps)
    if tactics.threat_to(s, rules, resting, chances, rules.move_points) != NONE:
        # An unsuspected Spy need only keep clear of a stray attack.
        exposed = tactics.own_suspicion(s, rules, index) >= VETERAN_HIDES_BELOW
        reach = rules.move_points if exposed else rules.attack_cost + 1
        in_danger = tactics.threat_to(s, rules, resting, chances, reach) != NONE
        if in_danger and not dice.chance(VETERAN_DARES):
            threat = tactics.threat_to(s, rules, spy, chances, reach)
            return NONE if threat == NONE else tactics.step_away(rules, moves, index, threat)
    return NONE if steps == 0 else tactics.step_toward(rules, moves, index, goal, dice)


def run(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> int:
    """The Spy's next step, or none if it should rest where it is."""
    index = piece_with(s.sides[s.player], Role.SPY)
    spy = s.sides[s.player].pieces[index]
    goal = tactics.spy_goal(s, rules, spy)
    return NONE if goal == spy.square() else tactics.step_toward(rules, moves, index, goal, dice)


def is_choosing(s: State, rules: Rules) -> bool:
    return s.sides[s.player].choices_made <= rules.roles


def can_leave(s: State, rules: Rules) -> bool:
    """Whether the player's Spy can reach the Exit with the points left."""
    side = s.sides[s.player]
    if len(side.captured) < rules.captures_needed:
        return False
    spy = side.pieces[piece_with(side, Role.SPY)]
    return rules.board.steps[rules.board.exit][spy.square()] <= s.points


def chosen(moves: wb.Moves, position: int) -> wb.Move:
    """The move at that position; with none, the end of the turn."""
    if position != NONE:
        return moves[position]
    for move in moves:
        if move.kind == Kind.END_TURN:
            return move
    return moves[-1]


def standing(s: State, rules: Rules, seat: int) -> float:
    """A rough chance of winning, from who has more captures and whose Spy is better hidden."""
    if s.sides[1].choices_made <= rules.roles:
        return 0.5
    lead = 0.0
    for owner in range(2):
        side = s.sides[owner]
        chances = wb.floats(MOST_PIECES)
        suspicion(s, rules, owner, chances)
        progress = min(1.0, len(side.captured) / rules.captures_needed)
        merit = 0.35 * progress - 0.2 * chances[piece_with(side, Role.SPY)]
        lead += merit if owner == seat else -merit
    return 0.5 + lead
