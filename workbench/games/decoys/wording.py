"""The names of moves, and the lines of the log."""

import workbench as wb
from workbench.games.decoys.board import square_at
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import Kind, Piece, Role, State
from workbench.parts import squares

SEAT_NAMES = ("Blue", "Orange")
PIECE_LETTERS = ("ABCDEF", "UVWXYZ")
"""By seat. Letters, because numbers are the objectives'."""


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    own, enemy = PIECE_LETTERS[s.player], PIECE_LETTERS[1 - s.player]
    match move.kind:
        case Kind.PICK_ROLE:
            return f"{own[move.a]} is the {Role(move.b).name.title()}"
        case Kind.PICK_NUMBER:
            return f"number {move.a}"
        case Kind.STEP if square_at(move.b, move.c) == rules.board.exit:
            return f"{own[move.a]} to the Exit"
        case Kind.STEP:
            return f"{own[move.a]} to {squares.name(move.b, move.c)}"
        case Kind.ATTACK:
            return f"{own[move.a]} attacks {enemy[move.b]}"
        case Kind.DISGUISE:
            return f"{own[move.a]} and {own[move.b]} trade roles"
    return "end turn"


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
