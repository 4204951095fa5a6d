"""What changes during a game of Decoys."""

from enum import IntEnum

import workbench as wb
from workbench.games.decoys.board import square_at
from workbench.games.decoys.layout import MOST_OBJECTIVES, NUMBERS
from workbench.games.decoys.rules import MOST_PIECES


class Role(IntEnum):
    UNKNOWN = -1
    DECOY = 0
    SPY = 1
    SOLDIER = 2
    TAILOR = 3
    TINKER = 4


class Kind(IntEnum):
    PICK_ROLE = 0  # piece, role
    PICK_NUMBER = 1  # number
    STEP = 2  # piece, x, y
    ATTACK = 3  # piece, enemy piece
    DISGUISE = 4  # piece, piece
    END_TURN = 5


class Ending(IntEnum):
    EXIT = 0
    SPY_CAUGHT = 1
    TURN_LIMIT = 2


class Piece(wb.Record):
    x: wb.Int8
    y: wb.Int8
    in_play: bool
    role: Role  # secret
    shown: bool  # it has attacked
    steps: wb.Int16
    rested: wb.Int16  # a bit for each objective on which it has stood through an enemy turn

    def square(self) -> int:
        return square_at(self.x, self.y)


class Side(wb.Record):
    pieces: list[Piece] = wb.array(MOST_PIECES)
    choices_made: wb.Int8  # its roles first, then its number
    number: wb.Int8  # secret, and 0 until it is chosen
    captured: wb.Int16  # secret: a bit for each objective
    captured_on: list[wb.Int16] = wb.array(MOST_OBJECTIVES)  # secret: the turn of each capture
    disguises_used: wb.Int8  # secret


class State(wb.State):
    """`length` is the number of the turn: both players have one turn of each number."""

    sides: list[Side] = wb.array(2)
    numbers: list[wb.Int8] = wb.array(MOST_OBJECTIVES)  # of each objective
    numbered: list[wb.Int16] = wb.array(NUMBERS + 1)  # for each number, a bit for each objective
    points: wb.Int8
    points_spent_unseen: wb.Int8  # secret
