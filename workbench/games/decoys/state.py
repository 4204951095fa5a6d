"""What changes during a game of Decoys."""

from enum import IntEnum

import workbench as wb
from workbench.games.decoys.board import square_at
from workbench.games.decoys.layout import MOST_OBJECTIVES, NUMBERS
from workbench.games.decoys.rules import MOST_PIECES, Rules

PIECE_LETTERS = ("ABCDEF", "UVWXYZ")
"""By seat. Letters, because numbers are the objectives'."""


class Role(IntEnum):
    UNKNOWN = -1
    DECOY = 0
    SPY = 1
    SOLDIER = 2
    TAILOR = 3
    TINKER = 4


class Kind(IntEnum):
    """For bots and the board: the moves, by the names that the rules give them."""

    PICK_ROLE, PICK_NUMBER, STEP, ATTACK, DISGUISE, END_TURN = range(6)


class Ending(IntEnum):
    EXIT = 0
    SPY_CAUGHT = 1
    TURN_LIMIT = 2


class Piece(wb.Record):
    x: wb.Int8
    y: wb.Int8
    in_play: bool
    role: Role = wb.secret(seen_by="owner")
    shown: bool  # it has attacked
    steps: wb.Int16
    rested: set[int]  # the objectives on which it has stood through an enemy turn

    def square(self) -> int:
        return square_at(self.x, self.y)

    def called(self, s: "State", rules: Rules) -> str:
        pairs = zip(s.sides, PIECE_LETTERS, strict=True)
        letters = (pair for side, own in pairs for pair in zip(side.pieces, own, strict=True))
        return next(letter for piece, letter in letters if piece is self)


class Side(wb.Record):
    pieces: list[Piece] = wb.array(MOST_PIECES)
    choices_made: wb.Int8  # its roles first, then its number
    number: wb.Int8 = wb.secret(seen_by="owner")  # 0 until it is chosen
    captured: set[int] = wb.secret(seen_by="owner")
    captured_on: list[wb.Int16] = wb.array(MOST_OBJECTIVES, seen_by="owner")  # each one's turn
    disguises_used: wb.Int8 = wb.secret(seen_by="owner")


def the_player(s: "State", rules: Rules, seat: int) -> bool:
    return seat == s.player


class State(wb.State):
    """`length` is the number of the turn: both players have one turn of each number."""

    sides: list[Side] = wb.array(2)
    numbers: list[wb.Int8] = wb.array(MOST_OBJECTIVES)  # of each objective
    numbered: list[set[int]] = wb.array(NUMBERS + 1)  # the objectives of each number
    points: wb.Int8 = wb.secret(
        seen_by=the_player, shown_as=lambda s: s.points + s.points_spent_unseen
    )
    points_spent_unseen: wb.Int8 = wb.secret(seen_by=the_player)
