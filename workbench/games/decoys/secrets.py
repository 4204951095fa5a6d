"""What each player can infer of the other's secrets, from where the pieces have rested."""

import workbench as wb
from workbench.games.decoys.layout import NUMBERS
from workbench.games.decoys.rules import MOST_PIECES, Rules
from workbench.games.decoys.state import Piece, Role, Side, State

GUESSES = MOST_PIECES * NUMBERS
# A guess at the Spy and its number gains weight with the piece's rests on that number's objectives
# and with its steps, and is halved by each rest elsewhere. That fits players who bluff a little.
DOUBLINGS_PER_REST = 2
STEPS_OF_DOUBT = 3


def evidence(s: State, rules: Rules, piece: Piece, number: int) -> float:
    """The weight, from public facts, of the guess that this is the Spy and has this number."""
    if not piece.in_play:
        return 0.0
    on_number = len(piece.rested & s.numbered[number])
    weight = float((STEPS_OF_DOUBT + piece.steps) << DOUBLINGS_PER_REST * on_number)
    weight /= 1 << (len(piece.rested) - on_number)
    if piece.shown and rules.secret_roles:
        return weight / 20  # it was the Soldier, but may have traded roles since
    return weight


def could_be_spy(rules: Rules, side: Side, index: int) -> bool:
    """Without secret roles only a Spy attacks, so an attack rules the other pieces out."""
    if rules.secret_roles or side.pieces[index].shown:
        return True
    return not any(side.pieces[n].shown and side.pieces[n].in_play for n in range(rules.pieces))


def weigh_guesses(s: State, rules: Rules, seat: int, weights: list[float]) -> float:
    """Fill weights[piece * 3 + number - 1] for this seat's secrets; give their total."""
    side, total = s.sides[seat], 0.0
    for index in range(rules.pieces):
        if could_be_spy(rules, side, index):
            for number in range(1, NUMBERS + 1):
                weight = evidence(s, rules, side.pieces[index], number)
                weights[index * NUMBERS + number - 1] = weight
                total += weight
    return total


def suspicion(s: State, rules: Rules, seat: int, chances: list[float]) -> int:
    """Fill in the chance that each of a seat's pieces is its Spy; give the likeliest piece."""
    side, total, likeliest = s.sides[seat], 0.0, 0
    for index in range(rules.pieces):
        weight = 0.0
        if could_be_spy(rules, side, index):
            for number in range(1, NUMBERS + 1):
                weight += evidence(s, rules, side.pieces[index], number)
        chances[index] = weight
        total += weight
    for index in range(rules.pieces):
        chances[index] /= total
        if chances[index] > chances[likeliest]:
            likeliest = index
    return likeliest


def imagine(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    for owner in range(2):
        if owner != seat:
            imagine_side(s, rules, owner, dice)


def imagine_side(s: State, rules: Rules, owner: int, dice: wb.Dice) -> None:
    side = s.sides[owner]
    for piece in side.pieces:
        piece.role = Role.DECOY
    if side.choices_made == 0:
        return
    weights = wb.floats(GUESSES)
    weigh_guesses(s, rules, owner, weights)
    spy, number = divmod(dice.weighted(weights), NUMBERS)
    side.pieces[spy].role = Role.SPY
    if side.choices_made > rules.roles:
        side.number = number + 1
        side.captured = side.pieces[spy].rested & s.numbered[side.number]
    for role in range(Role.SOLDIER, Role.SPY + min(side.choices_made, rules.roles)):
        side.pieces[pick_for_role(side, rules, role, dice)].role = role  # type: ignore[assignment]


def pick_for_role(side: Side, rules: Rules, role: int, dice: wb.Dice) -> int:
    free = wb.empty_list(MOST_PIECES)
    for index in range(rules.pieces):
        if side.pieces[index].role == Role.DECOY:
            if role == Role.SOLDIER and side.pieces[index].shown:
                return index
            free.append(index)
    return free[dice.below(len(free))]


def invariants(s: State, rules: Rules) -> None:
    """What holds in every real or imagined position."""
    for side in s.sides:
        roles = sorted(piece.role for piece in side.pieces if piece.role != Role.DECOY)
        assert roles == list(range(Role.SPY, Role.SPY + min(side.choices_made, rules.roles)))
        assert all(piece.in_play for piece in side.pieces if piece.role == Role.SPY)
        assert side.captured <= s.numbered[side.number]
