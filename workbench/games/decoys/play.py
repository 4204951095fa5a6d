"""The rules of play, in the order of a rulebook. A variant may replace any function here."""

import workbench as wb
from workbench.games.decoys.board import NO_OBJECTIVE, coordinates, square_at
from workbench.games.decoys.layout import MOST_OBJECTIVES, NUMBERS
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import Ending, Kind, Piece, Role, Side, State
from workbench.games.decoys.wording import tell_attack, tell_capture


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    for seat in range(2):
        starts = rules.board.starts[seat]
        for index in range(rules.pieces):
            piece = s.sides[seat].pieces[index]
            piece.x, piece.y = coordinates(starts[index % len(starts)])
            piece.in_play = True
    for objective, number in enumerate(rules.board.numbers):
        s.numbers[objective] = number
    if rules.dealt_numbers:
        deal_numbers(s, rules, dice)
    for objective in range(len(rules.board.objectives)):
        s.numbered[s.numbers[objective]] |= 1 << objective


def deal_numbers(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Shuffle the numbers within each row of objectives."""
    rows = wb.empty_list(MOST_OBJECTIVES)
    for objective, square in enumerate(rules.board.objectives):
        rows.append(coordinates(square)[1])
        other = objective - dice.below(rows.count(rows[-1]))
        s.numbers[objective], s.numbers[other] = s.numbers[other], s.numbers[objective]


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    side = s.sides[s.player]
    if side.choices_made <= rules.roles:
        offer_secret_choices(side, rules, moves)
        return
    for index in range(rules.pieces):
        piece = side.pieces[index]
        if piece.in_play and s.points > 0:
            offer_steps(s, rules, index, moves)
        if piece.in_play and is_attacker(rules, piece) and s.points >= rules.attack_cost:
            for enemy in range(rules.pieces):
                target = s.sides[1 - s.player].pieces[enemy]
                if target.in_play and can_attack(s, rules, piece, target):
                    moves.add(Kind.ATTACK, index, enemy)
    if can_disguise(s, rules, side):
        for first in range(rules.pieces):
            for second in range(first + 1, rules.pieces):
                one, other = side.pieces[first], side.pieces[second]
                if one.in_play and other.in_play and one.role != other.role:
                    moves.add(Kind.DISGUISE, first, second)
    moves.add(Kind.END_TURN)


def offer_secret_choices(side: Side, rules: Rules, moves: wb.Moves) -> None:
    if side.choices_made < rules.roles:
        for index in range(rules.pieces):
            if side.pieces[index].role == Role.DECOY:
                moves.add(Kind.PICK_ROLE, index, Role.SPY + side.choices_made)
    else:
        for number in range(1, NUMBERS + 1):
            moves.add(Kind.PICK_NUMBER, number)


def offer_steps(s: State, rules: Rules, index: int, moves: wb.Moves) -> None:
    piece = s.sides[s.player].pieces[index]
    for across, up in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if can_step(s, rules, piece, piece.x + across, piece.y + up):
            moves.add(Kind.STEP, index, piece.x + across, piece.y + up)
    if rules.diagonal_moves:
        for across, up in ((1, 1), (1, -1), (-1, -1), (-1, 1)):
            if can_step(s, rules, piece, piece.x + across, piece.y + up):
                moves.add(Kind.STEP, index, piece.x + across, piece.y + up)


def can_step(s: State, rules: Rules, piece: Piece, x: int, y: int) -> bool:
    """Whether the player's piece may enter a neighbouring square. Pieces never block each other."""
    if square_at(x, y) == rules.board.exit:
        return piece.role == Role.SPY and can_exit(rules, s.sides[s.player])
    return rules.board.is_open[square_at(x, y)]


def can_exit(rules: Rules, side: Side) -> bool:
    """Whether this side's Spy may leave by the Exit."""
    return wb.count_bits(side.captured) >= rules.captures_needed


def is_attacker(rules: Rules, piece: Piece) -> bool:
    """Whether this piece may make attacks."""
    return piece.role == (Role.SOLDIER if rules.secret_roles else Role.SPY)


def can_attack(s: State, rules: Rules, spy: Piece, target: Piece) -> bool:
    """Whether the target is within reach: on the same square, or on a neighbouring one."""
    across, up = abs(spy.x - target.x), abs(spy.y - target.y)
    return max(across, up) <= 1 if rules.attack_diagonal else across + up <= 1


def can_disguise(s: State, rules: Rules, side: Side) -> bool:
    """Whether this side's Tailor may disguise its Spy now."""
    if not rules.secret_roles or side.disguises_used >= rules.disguises:
        return False
    return s.points >= rules.disguise_cost and piece_with(side, Role.TAILOR) >= 0


def piece_with(side: Side, role: int) -> int:
    """The index of the piece in play that has this role, or -1."""
    return next((n for n, each in enumerate(side.pieces) if each.role == role and each.in_play), -1)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    side = s.sides[s.player]
    match move.kind:
        case Kind.STEP:
            step(s, rules, side.pieces[move.a], move.b, move.c)
        case Kind.END_TURN:
            end_turn(s, rules, dice)
        case Kind.ATTACK:
            attack(s, rules, side.pieces[move.a], s.sides[1 - s.player].pieces[move.b], dice)
        case Kind.DISGUISE:
            disguise(s, rules, side.pieces[move.a], side.pieces[move.b])
        case Kind.PICK_ROLE:
            side.pieces[move.a].role = move.b  # type: ignore[assignment]
            side.choices_made += 1
        case Kind.PICK_NUMBER:
            side.number = move.a
            side.choices_made += 1
            s.player = 1 - s.player
            if s.player == 0:
                begin_turn(s, rules, dice)


def begin_turn(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Give the player their points, and settle their captures."""
    if s.player == 0:
        s.length += 1
    s.points, s.points_spent_unseen = turn_points(s, rules, dice), 0
    side = s.sides[s.player]
    for index in range(rules.pieces):
        piece = side.pieces[index]
        objective = rules.board.objective_at[piece.square()]
        if piece.in_play and objective != NO_OBJECTIVE:
            piece.rested |= 1 << objective
            if not side.captured >> objective & 1 and can_capture(s, rules, piece, objective):
                side.captured |= 1 << objective
                side.captured_on[objective] = s.length
                tell_capture(s, piece)


def turn_points(s: State, rules: Rules, dice: wb.Dice) -> int:
    """The points that a player has to spend in this turn."""
    if not rules.rolled_points:
        return rules.move_points
    fewest = max(1, rules.move_points - rules.points_spread)
    return fewest - 1 + dice.roll(rules.move_points + rules.points_spread - fewest + 1)


def can_capture(s: State, rules: Rules, piece: Piece, objective: int) -> bool:
    """Whether a piece that has stood on an objective through the enemy's turn captures it."""
    if piece.role != Role.SPY or s.numbers[objective] != s.sides[s.player].number:
        return False
    enemies, here = s.sides[1 - s.player].pieces, piece.square()
    return not any(e.role == Role.TINKER and e.in_play and e.square() == here for e in enemies)


def step(s: State, rules: Rules, piece: Piece, x: int, y: int) -> None:
    piece.x, piece.y = x, y
    piece.steps += 1
    s.points -= 1
    if piece.square() == rules.board.exit:
        s.win(s.player, Ending.EXIT)


def attack(s: State, rules: Rules, spy: Piece, target: Piece, dice: wb.Dice) -> None:
    """Attack a piece. A hit on the Spy wins; a miss removes the decoy and ends the turn."""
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


def disguise(s: State, rules: Rules, one: Piece, other: Piece) -> None:
    one.role, other.role = other.role, one.role
    s.sides[s.player].disguises_used += 1
    s.points -= rules.disguise_cost
    s.points_spent_unseen += rules.disguise_cost


def end_turn(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Pass play to the other side, or end the game at the turn limit."""
    if s.player == 1 and s.length >= rules.max_turns:
        s.end(Ending.TURN_LIMIT)
    else:
        s.player = 1 - s.player
        begin_turn(s, rules, dice)
