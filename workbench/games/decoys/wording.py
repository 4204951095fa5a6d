"""The names of moves, and the lines of the log."""

import workbench as wb
from workbench.games.decoys.board import square_at
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import PIECE_LETTERS, Kind, Piece, Role, State
from workbench.parts import squares

SEAT_NAMES = ("Blue", "Orange")


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    own, enemy = PIECE_LETTERS[s.player], PIECE_LETTERS[1 - s.player]
    match move:
        case Kind.PICK_ROLE, piece, role, _:
            return f"{own[piece]} is the {Role(role).name.title()}"
        case Kind.STEP, piece, x, y:
            is_leaving = square_at(x, y) == rules.board.exit
            return f"{own[piece]} to {'the Exit' if is_leaving else squares.name(x, y)}"
        case Kind.ATTACK, spy, target, _:
            return f"{own[spy]} attacks {enemy[target]}"
    first, second = sorted(move[1:3])
    return f"{own[first]} and {own[second]} trade roles"


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    if move.kind == Kind.DISGUISE:
        return ""
    return f"secretly picks {'roles' if rules.secret_roles else 'a Spy'} and a number"


@wb.narration
def tell_capture(s: State, piece: Piece) -> None:
    name = SEAT_NAMES[s.player]
    wb.log(f"{name}'s Spy captures {squares.name(piece.x, piece.y)}, unannounced.", to=s.player)


@wb.narration
def tell_attack(s: State, rules: Rules, target: Piece) -> None:
    if target.role == Role.SPY:
        wb.log("It is the Spy.")
    else:
        wb.log(
            "It is not the Spy" + (": a miss loses." if rules.miss_loses else ", and is removed.")
        )
