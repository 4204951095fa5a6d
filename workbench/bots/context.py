"""What the game loop and the search work on.

They know a game only by these entry points, so they are compiled once for all games. Interpreted,
the same fields hold Python functions and objects; compiled, they hold addresses.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any

from workbench.bots.network.records import Mind, Network, Numbers
from workbench.bots.orders import Orders
from workbench.engine.definition import MOST_MOVES
from workbench.engine.state.base import MAX_SEATS, State
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import (
    MOVES,
    Array,
    Int8,
    Int16,
    Int64,
    MoveShape,
    Pile,
    Pointer,
    array,
    struct_of,
)
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import Playout
from workbench.engine.variants.logic import MOST_KINDS

MOST_NODES = 1 << 20
DEEPEST_PATH = 512
MOST_RIVALS = 63
ROOT_NODES = MOST_RIVALS + 3
DIARY_ROOM = 1 << 22
UNFINISHED = -1

Function = Callable[..., int]
Opaque = Annotated[Any, Pointer(struct_of(Record))]
AnyState = Annotated[State, Pointer(struct_of(State))]
AnyMoves = Annotated[Moves, Pointer(MOVES)]


class Node(Record):
    """A move in the search tree. Node 0 is no node."""

    move: Move
    first_child: int
    sibling: int
    visits: int
    offered: int
    """Simulations in which the move was legal here."""
    children: Int16
    """Of a position that neither dice nor secrets can change: how many lie side by side."""
    tried: Int16
    bonus: float
    """The scale of its children's exploration bonus; in the expert's tree, its own prior."""
    mean: float
    """Of the rewards for whoever made the move."""
    inverse_sqrt_visits: float
    """Kept, because it is read far more often than it changes."""


class Flag(Record):
    is_set: bool


class Outcome(Record):
    """How one game ended."""

    winners: list[bool] = array(MAX_SEATS)
    scores: list[float] = array(MAX_SEATS)
    ending: int
    length: int
    moves: int
    choices: Int64
    """How many moves were legal, summed over the game."""
    kinds: Int64
    """A bit for each kind of move that was made."""
    signature: Int64


class BotKind(IntEnum):
    RANDOM = 0
    SCRIPTED = 1
    THINKING = 2


class Seat(Record):
    """The bot in one seat."""

    kind: BotKind
    script: Function
    """The scripted bot, or the search's guide."""
    think: Function
    """The search, the network or the expert. Each takes the context, and is compiled apart."""
    budget: int
    banned: Int64
    has_orders: bool
    orders: Annotated[Orders, Pointer(struct_of(Orders))]
    memory: Opaque
    decisions: int
    made: list[int] = array(MOST_KINDS + 1)
    """Its moves so far of each kind, if `dice_by_move`."""
    network: Network
    first_row: int
    """Of the version of its network that plays this game."""
    is_fresh: bool = True
    """Whether its network has seen nothing of this game yet."""
    learns: bool
    is_losing: bool
    """As its network judges, if a routine waits for that."""


NODES = Array(struct_of(Node), MOST_NODES)
HISTORY = Pile(MoveShape(), MOST_MOVES)


class SearchState(Record):
    """The search's settings and working space."""

    guided: bool
    own_kinds: int
    """Later kinds of move were added by a variant."""
    eager_nodes: list[bool] = array(ROOT_NODES)
    """The searcher's moves after which it goes on making added ones."""
    exploration: float
    bonus_weight: float
    """The exploration, on the scale of the rewards."""
    caution: float
    lowest: float
    highest: float
    """Of the rewards met in this search, in a game that is played for its score."""
    by_network: bool
    """Whether the search in hand is the expert's. The next four are for it alone."""
    network_horizon: int
    network_caution: float
    leaf: int
    imagined_view: AnyState
    world: AnyState
    moves: AnyMoves
    nodes: Annotated[list[Node], Pointer(NODES)]
    nodes_used: int
    playout: Playout
    depth: int
    path: list[int] = array(DEEPEST_PATH)
    path_seats: list[Int8] = array(DEEPEST_PATH)
    rewards: list[float] = array(MAX_SEATS)
    simulations: Int64


class Context(Record):
    """All that the loop needs to play games: the game's functions, the seats, and working space."""

    rules: Opaque
    setup: Function
    legal_moves: Function
    apply: Function
    observe: Function
    conceal: Function
    imagine: Function
    is_secret: Function
    score: Callable[..., float]
    standing: Callable[..., float]
    features: Function
    suggest: Function
    playout: Function
    copy: Function
    forget: Function
    foresee: Function
    grant: Function
    has_secrets: bool
    has_scores: bool
    score_weight: float
    """1 if bots play for a high score, -1 for a low one, and 0 if they play to win."""
    by_standing: bool
    draw_value: float
    seat_count: int
    kind_count: int
    ending_count: int
    max_moves: int
    may_stall: bool
    """Whether a game that reaches `max_moves` is given the ending `UNFINISHED`, not an error."""
    seats: list[Seat] = array(MAX_SEATS)
    search: SearchState
    mind: Mind
    state: AnyState
    view: AnyState
    scratch: AnyState
    moves: AnyMoves
    dice: Dice
    bot_dice: Dice
    index: Int64
    key: Int64
    """Of the game in hand."""
    dice_key: Int64 = -1
    """If not negative, every game has the deal and dice of the game with this key."""
    dice_by_move: bool
    """Whether those dice go with each seat's nth move of each kind, and not in one order."""
    history: Annotated[list[Move], Pointer(HISTORY)]
    retraced: int
    """Moves to take from the history and not from the bots."""
    is_watched: bool
    watch: Function
    """Takes the context, the `watcher` and a bot's choice, and gives the choice that stands."""
    watcher: Opaque
    choices: Int64
    from_position: bool
    position: AnyState
    seen_by: int = -1
    gifts: Numbers
    """From game `first_gifted` on, `gifts_each` cards for each seat; -1 is none."""
    gifts_each: int
    first_gifted: Int64
    keeps_diary: bool
    diary: Numbers
    """How many numbers follow, and then some for each move: see `diary.ENTRY`."""
    stop: Annotated[Flag, Pointer(struct_of(Flag))]


GAMES_PER_CALL = 8192
OUTCOMES = Array(struct_of(Outcome), GAMES_PER_CALL)
METRICS = Array(Pointer(struct_of(Record)), GAMES_PER_CALL)


class Request(Record):
    """Some games to play, and where their results go."""

    seed: Int64
    first: Int64
    count: int
    finished: int
    outcomes: Annotated[list[Outcome], Pointer(OUTCOMES)]
    metrics: Annotated[list[Any], Pointer(METRICS)]
