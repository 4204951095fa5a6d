"""Narrowing a bot's legal moves by its orders, inside the game loop. All of it compiles."""

from enum import IntEnum

from workbench.bots.network.records import Numbers
from workbench.engine.state.layout import array
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.records import Record

MOST_ORDERS = 64
ANY_KIND = -1
NO_LIMIT = 1 << 30
LONGEST_ROUTINE = 3
PROGRESS = MOST_ORDERS
"""The counter of the routine's moves."""


class Verb(IntEnum):
    BAR = 0
    TAKE = 1
    """Until its limit is reached."""
    TAKE_ONLY = 2
    """And bar it from then on."""


class Order(Record):
    verb: Verb
    move: Move
    is_exact: bool
    """Whether the move's numbers must match, as well as its kind."""
    part: int
    """If not 0, this part of the move is a card, which must have a rank."""
    first_rank: int
    counter: int
    limit: int


class Routine(Record):
    """Moves that are made in order, round and round, whenever the next is legal."""

    moves: list[Move] = array(LONGEST_ROUTINE)
    steps: int
    most: int
    when_losing: bool


class Orders(Record):
    routine: Routine
    orders: list[Order] = array(MOST_ORDERS)
    count: int
    ranks: Numbers
    """For each order about cards, each card's rank: the highest is taken first, and 0 never."""
    cards: int
    made: list[int] = array(MOST_ORDERS + 1)
    """By counter, the moves of this game that matched."""


def rank_of(orders: Orders, order: Order, move: Move) -> int:
    if order.move.kind not in (move.kind, ANY_KIND):
        return 0
    if order.part == 0:
        return 1 if not order.is_exact or move == order.move else 0
    card = move[order.part]
    rank: int = orders.ranks[order.first_rank + card] if 0 <= card < orders.cards else 0
    return rank


def obey(orders: Orders, moves: Moves) -> None:
    """Leave only the move that an order takes. A bar is lifted if it would leave none."""
    for index in range(orders.count):
        order = orders.orders[index]
        is_taking = order.verb != Verb.BAR and orders.made[order.counter] < order.limit
        best = kept = 0
        if is_taking:
            for position in range(len(moves)):
                rank = rank_of(orders, order, moves[position])
                if rank > best:
                    best, moves[0], kept = rank, moves[position], 1
        elif order.verb != Verb.TAKE:
            for move in moves:
                if rank_of(orders, order, move) == 0:
                    moves[kept] = move
                    kept += 1
        while 0 < kept < len(moves):
            moves.pop()
        if len(moves) == 1:
            return


def follow(orders: Orders, moves: Moves, position: int, is_losing: bool) -> int:
    """The routine's next move in place of the bot's own, if it is due."""
    routine, made = orders.routine, orders.made[PROGRESS]
    if made < routine.most and (made > 0 or is_losing or not routine.when_losing):
        for index in range(len(moves)):
            if moves[index] == routine.moves[made % routine.steps]:
                return index
    return position


def count_move(orders: Orders, move: Move) -> None:
    routine = orders.routine
    if routine.steps and move == routine.moves[orders.made[PROGRESS] % routine.steps]:
        orders.made[PROGRESS] += 1
    for index in range(orders.count):
        order = orders.orders[index]
        if order.limit < NO_LIMIT and rank_of(orders, order, move):
            orders.made[order.counter] += 1
