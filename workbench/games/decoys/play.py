"""The rules of play, numbered as on the game's page."""

import workbench as wb
from workbench.games.decoys.board import NO_OBJECTIVE, coordinates, square_at
from workbench.games.decoys.layout import NUMBERS
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import Ending, Piece, Role, Side, State
from workbench.games.decoys.wording import tell_attack, tell_capture


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    for seat, starts in enumerate(rules.board.starts):
        for index in range(rules.pieces):
            x, y = coordinates(starts[index % len(starts)])
            s.sides[seat].pieces[index] = Piece(x=x, y=y, in_play=True)
    s.numbers[: len(rules.board.numbers)] = rules.board.numbers
    if rules.dealt_numbers:
        deal_numbers(s, rules, dice)
    for objective in range(len(rules.board.objectives)):
        s.numbered[s.numbers[objective]].add(objective)


def deal_numbers(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Shuffle the numbers within each row of objectives."""
    rows = [coordinates(square)[1] for square in rules.board.objectives]
    for objective, row in enumerate(rows):
        other = objective - dice.below(objective - rows.index(row) + 1)
        s.numbers[objective], s.numbers[other] = s.numbers[other], s.numbers[objective]


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    yield wb.together((0, 1), pick_role, until=pick_number)
    begin_turn(s, rules, dice)
    while not s.over:
        yield wb.turn(s.player)


# 1. Each player secretly makes one piece the Spy, and picks a number


@wb.move
def pick_role(s: State, rules: Rules, piece: Piece, role: Role) -> None:
    """Make a piece the Spy; and with secret roles, others the Soldier, Tailor and Tinker."""
    side = s.sides[s.player]
    wb.require(side.choices_made < rules.roles and role == Role.SPY + side.choices_made)
    wb.require(piece in side.pieces and piece.in_play and piece.role == Role.DECOY)
    piece.role = role
    side.choices_made += 1


@wb.move("number {number}")
def pick_number(s: State, rules: Rules, number: int) -> None:
    """Pick the number whose objectives your Spy will capture."""
    side = s.sides[s.player]
    wb.require(side.choices_made == rules.roles and number in range(1, NUMBERS + 1))
    side.number = number
    side.choices_made += 1


# 2. A turn has points, and a point moves a piece


def begin_turn(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Give the player their points, and settle their captures."""
    if s.player == 0:
        s.length += 1
    s.points, s.points_spent_unseen = turn_points(s, rules, dice), 0
    capture(s, rules, s.sides[s.player])


def turn_points(s: State, rules: Rules, dice: wb.Dice) -> int:
    """The points that a player has to spend in this turn."""
    if not rules.rolled_points:
        return rules.move_points
    fewest = max(1, rules.move_points - rules.points_spread)
    return fewest - 1 + dice.roll(rules.move_points + rules.points_spread - fewest + 1)


@wb.move
def step(s: State, rules: Rules, piece: Piece, x: int, y: int) -> None:
    """Spend a point to move a piece one square. A Spy that enters the Exit wins."""
    wb.require(s.points > 0 and piece in s.sides[s.player].pieces and piece.in_play)
    wb.require((x, y) in [(piece.x + way.across, piece.y + way.up) for way in rules.board.ways])
    wb.require(can_step(s, rules, piece, x, y))
    piece.x, piece.y = x, y
    piece.steps += 1
    s.points -= 1
    if piece.square() == rules.board.exit:
        s.win(s.player, Ending.EXIT)


def can_step(s: State, rules: Rules, piece: Piece, x: int, y: int) -> bool:
    """Whether the player's piece may enter a neighbouring square. Pieces never block each other."""
    if square_at(x, y) == rules.board.exit:
        return piece.role == Role.SPY and can_exit(rules, s.sides[s.player])
    return rules.board.is_open[square_at(x, y)]


# 3. A Spy that stands on an objective of its number captures it


def capture(s: State, rules: Rules, side: Side) -> None:
    for piece in side.pieces:
        objective = rules.board.objective_at[piece.square()]
        if piece.in_play and objective != NO_OBJECTIVE:
            piece.rested.add(objective)
            if objective not in side.captured and can_capture(s, rules, piece, objective):
                side.captured.add(objective)
                side.captured_on[objective] = s.length
                tell_capture(s, piece)


def can_capture(s: State, rules: Rules, piece: Piece, objective: int) -> bool:
    """Whether a piece that has stood on an objective through the enemy's turn captures it."""
    if piece.role != Role.SPY or s.numbers[objective] != s.sides[s.player].number:
        return False
    enemies, here = s.sides[1 - s.player].pieces, piece.square()
    return not any(e.role == Role.TINKER and e.in_play and e.square() == here for e in enemies)


# 4. A Spy with three captures may enter the Exit


def can_exit(rules: Rules, side: Side) -> bool:
    """Whether this side's Spy may leave by the Exit."""
    return len(side.captured) >= rules.captures_needed


# 5. A Spy may attack


@wb.move
def attack(s: State, rules: Rules, spy: Piece, target: Piece, dice: wb.Dice) -> None:
    """Attack a piece. A hit on the Spy wins; a miss removes the decoy and ends the turn."""
    wb.require(s.points >= rules.attack_cost)
    wb.require(spy in s.sides[s.player].pieces and spy.in_play and is_attacker(rules, spy))
    wb.require(target in s.sides[1 - s.player].pieces and target.in_play)
    wb.require(can_attack(s, rules, spy, target))
    spy.shown = True
    s.points -= rules.attack_cost
    tell_attack(s, rules, target)
    if target.role == Role.SPY:
        s.win(s.player, Ending.SPY_CAUGHT)
    elif rules.miss_loses:
        s.win(1 - s.player, Ending.SPY_CAUGHT)
    else:
        target.in_play = False
        end_turn(s, rules, dice)


def is_attacker(rules: Rules, piece: Piece) -> bool:
    """Whether this piece may make attacks."""
    return piece.role == (Role.SOLDIER if rules.secret_roles else Role.SPY)


def can_attack(s: State, rules: Rules, spy: Piece, target: Piece) -> bool:
    """Whether the target is within reach: on the same square, or on a neighbouring one."""
    across, up = abs(spy.x - target.x), abs(spy.y - target.y)
    return max(across, up) <= 1 if rules.attack_diagonal else across + up <= 1


# 6. After the last turn it is a draw


@wb.move("end turn")
def end_turn(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Pass play to the other side, or end the game at the turn limit."""
    if s.player == 1 and s.length >= rules.max_turns:
        s.end(Ending.TURN_LIMIT)
    else:
        s.player = 1 - s.player
        begin_turn(s, rules, dice)


# The preset `tinker-tailor`


@wb.move(secret=True)
def disguise(s: State, rules: Rules, one: Piece, other: Piece) -> None:
    """The Tailor secretly trades two pieces' roles."""
    side = s.sides[s.player]
    wb.require(can_disguise(s, rules, side) and one in side.pieces and one.in_play)
    wb.require(other in side.pieces and other.in_play and one.role < other.role)
    one.role, other.role = other.role, one.role
    side.disguises_used += 1
    s.points -= rules.disguise_cost
    s.points_spent_unseen += rules.disguise_cost


def can_disguise(s: State, rules: Rules, side: Side) -> bool:
    """Whether this side's Tailor may disguise its Spy now."""
    if not rules.secret_roles or side.disguises_used >= rules.disguises:
        return False
    return s.points >= rules.disguise_cost and piece_with(side, Role.TAILOR) >= 0


def piece_with(side: Side, role: int) -> int:
    """The index of the piece in play that has this role, or -1."""
    return next((n for n, each in enumerate(side.pieces) if each.role == role and each.in_play), -1)
