"""What changes during a battle."""

from enum import IntEnum
from typing import Any

import workbench as wb
from workbench.games.herotable.battle import MOST_PER_SIDE, SIZE

MOST_BANDS = 2 * MOST_PER_SIDE
MOST_ORDERS = 6
FACES_KEPT = 24
NEAREST = -1
"""As the target of a charge or a shot."""
UNSEEN = -1
"""As a coordinate, in a view."""
OPEN, ROUGH, WOODS, HIGH = 0, 1, 2, 3


class Kind(IntEnum):
    """The moves and questions, by the names that the rules give them.

    An order is kept as the move that wrote it: its kind, and then that move's parts.
    """

    HOLD, MOVE, LEAVE, EDGE, CHARGE, AVOID, MELEE, SHOOT, PREPARE, FEAT, CONTINUE = range(11)
    CANCEL, DONE = range(11, 13)
    PLACE, APPROACH = range(13, 15)
    PRESS_ON, ABORT, TAKE_CONFUSION, RETREAT, FIGHT_ALONE, GO_WITH_THEM = range(15, 21)
    GO_ON, STOP = range(21, 23)


class Feat(IntEnum):
    VOLLEY, SHIELD_WALL, RALLY = range(3)


class Stage(IntEnum):
    PLACING = 0
    COMMAND = 1
    INTERRUPTION = 2  # the bands have moved, and those attacked in mid-order must choose
    AFTERMATH = 3  # the dice are rolled; shocks are answered, and a stop may be called


class Status(IntEnum):
    ABSENT = 0
    UNPLACED = 1
    COMING = 2
    FIGHTING = 3
    RETREATED = 4
    SCATTERED = 5
    FALLEN = 6


class Question(IntEnum):
    NONE = 0
    INTERRUPTED = 1
    SHOCKED = 2
    SCATTERING = 3


class Ending(IntEnum):
    FIELD_HELD = 0
    BOTH_GONE = 1
    TURN_LIMIT = 2


class Plan(wb.Record):
    orders: list[wb.Move] = wb.pile(MOST_ORDERS)
    order: wb.Move  # under way, or else the last one
    busy: bool
    repeating: bool
    fleeing: bool
    progress: wb.Int8
    duration: wb.Int8
    to_x: wb.Int8
    to_y: wb.Int8
    doing: Kind  # in this segment; HOLD if the order does not apply
    finishing: bool
    answer: Kind  # HOLD until its question is answered

    def is_doing_feat(self, feat: int) -> bool:
        return self.doing == Kind.FEAT and self.order == wb.Move(Kind.FEAT, feat)


def its_side(band: "Band", rules: wb.Rules, seat: int) -> bool:
    return seat == band.seat


class Band(wb.Record):
    index: wb.Int8
    seat: wb.Int8
    status: Status
    rank: list[wb.Int8] = wb.array(2)  # the sides of each die; 0 for no second die
    strength: wb.Int8
    skill: wb.Int8
    defense: wb.Int8
    bows: bool
    cavalry: bool
    ninja: bool
    skirmishes: bool
    feats: set[Feat]  # those that are unused
    arrives: wb.Int8
    x: wb.Int8
    y: wb.Int8
    edge_x: wb.Int8
    edge_y: wb.Int8
    seen: bool = True  # by the enemy
    exhaustion: wb.Int16
    casualties: wb.Int16
    confusion: wb.Int16
    confusion_to_come: wb.Int16
    limit_break: wb.Int16
    alone: bool
    prepared: bool
    shield_wall: bool
    left_in: wb.Int16  # the phase in which it left the board
    came_from: wb.Int8  # into its melee; 0 if it stood there
    question: Question
    plan: Plan = wb.secret(seen_by=its_side)
    # The latest segment:
    from_x: wb.Int8
    from_y: wb.Int8
    dazed: bool
    in_melee: bool
    shooting_at: wb.Int8 = -1
    penalty: wb.Int8
    faces: list[wb.Int8] = wb.pile(FACES_KEPT)
    rank_roll: wb.Int16
    harm: wb.Int16
    shocks: wb.Int16

    def on_board(self) -> bool:
        return self.status == Status.FIGHTING

    def square(self) -> int:
        return self.y * SIZE + self.x

    def called(self, s: "State", rules: Any) -> str:
        return str(rules.battle.name_of(self.index))


class State(wb.State):
    """`length` counts the command phases."""

    stage: Stage
    segment: wb.Int8
    bands: list[Band] = wb.array(MOST_BANDS)
    approach_x: wb.Int8
    approach_y: wb.Int8
    writing: list[wb.Int8] = wb.array(2, seen_by="owner")  # the band that is getting its orders
    stopping: list[bool] = wb.array(2, seen_by="owner")
    began_confused: list[bool] = wb.array(2)
    clock: wb.Int16  # segments since the battle began
    first_melee: wb.Int16
    stops: wb.Int16
    harm_dealt: int
    missile_harm: int
    spite_dealt: int
