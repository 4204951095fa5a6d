"""Finding every position of a game, breadth first. The same source runs interpreted and compiled.

A position has options, which are its legal moves, and an option has outcomes, which lead to
positions. Position 0 is before the set-up. With secrets, what each seat recalls is part of it.
"""

from collections.abc import Callable
from typing import Annotated, Any

from workbench.bots.context import AnyMoves, AnyState, Function, Opaque
from workbench.engine.errors import Misplay
from workbench.engine.state.layout import Array, Float, Int, Int64, Pointer, Shape, array
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record
from workbench.study.solving.dice import ListedDice

MOST_ITEMS = 1 << 27
MOST_DECLINED = 6
"""A seat that has passed up a win so many times running takes it, or Pig would have no end."""
WORK_OF_A_MOVE = 16
NO_SUCH_SEAT = "s.player is not one of the game's seats."
KIND_IS_TOLD = 1
"""In `told`. Each further bit is for a part of the move."""


def _list_of(shape: Shape) -> Pointer:
    return Pointer(Array(shape, MOST_ITEMS))


Bytes = Annotated[Any, _list_of(Int(8))]
Indexes = Annotated[Any, _list_of(Int(32))]
Words = Annotated[Any, _list_of(Int(64))]
Reals = Annotated[Any, _list_of(Float())]


class Walk(Record):
    rules: Opaque
    setup: Function
    legal_moves: Function
    apply: Function
    conceal: Function
    is_secret: Function
    score: Callable[..., float]
    copy: Function
    encode: Function
    decode: Function
    """Between a state and `words`."""
    before: AnyState
    after: AnyState
    view: AnyState
    moves: AnyMoves
    dice: ListedDice
    seats: int
    has_secrets: bool
    has_start: bool
    score_weight: float
    draw_value: float
    told: Words
    """For each kind of secret move, what the other seats hear of it."""

    width: int
    words: Words
    letters: Bytes
    """The same memory as `words`."""
    mask: Words
    """The bits that tell positions apart."""
    piles: Words
    """For each pile: where its count is, where its items are, an item's size, and its room."""
    pile_count: int
    views: list[Int64] = array(2)

    table: Indexes
    """A hash table of positions, by `keys`."""
    table_mask: int
    states: Words
    keys: Words
    players: Bytes
    declined: Bytes
    latest: Indexes
    """The last outcome that led to each."""
    first_option: Indexes
    values: Reals
    """For each position and seat. Higher is better."""
    choices: Indexes
    marks: Words
    """From here on, only with secrets. The key of the state alone."""
    recalls: Words
    lasts: Words
    """For each seat, the `sequences` of its last option."""
    situations: Words
    """A key of all that the player knows."""
    reach: Reals

    codes: Words
    first_outcome: Indexes
    weights: Reals
    """How often a bot takes each option."""
    sequences: Words

    targets: Indexes
    odds: Reals

    positions: int
    options: int
    outcomes: int
    position_room: int
    option_room: int
    outcome_room: int
    done: int
    work: Int64
    pause_at: Int64
    most_work: Int64


def code_of(move: Move) -> int:
    parts = (move.a & 65535) << 32 | (move.b & 65535) << 16 | (move.c & 65535)
    return (move.kind + 1) << 48 | parts


def key_of(walk: Walk, s: Any) -> int:
    """It leaves the state in `words`, without what its piles once held."""
    walk.encode(walk.words, s)
    letters, piles = walk.letters, walk.piles
    for at in range(0, 4 * walk.pile_count, 4):
        count = (letters[piles[at]] & 255) + 256 * (letters[piles[at] + 1] & 255)
        first, size = piles[at + 1], piles[at + 2]
        for place in range(first + count * size, first + piles[at + 3] * size):
            letters[place] = 0
    key = 1
    for index in range(walk.width):
        word = walk.words[index] & walk.mask[index]
        if word:
            key = scramble(scramble(key, index), word)
    return key


def key_after(walk: Walk) -> int:
    return key_of(walk, walk.after)


def load(walk: Walk, position: int, s: Any) -> None:
    for index in range(walk.width):
        walk.words[index] = walk.states[position * walk.width + index]
    walk.decode(s, walk.words)


def view_key(walk: Walk, s: Any, seat: int) -> int:
    walk.copy(walk.view, s)
    walk.conceal(walk.view, walk.rules, seat)
    return key_of(walk, walk.view)


def slot_of(walk: Walk, key: int) -> int:
    slot = key & walk.table_mask
    while walk.table[slot] and walk.keys[walk.table[slot]] != key:
        slot = (slot + 1) & walk.table_mask
    return slot


def explore(walk: Walk) -> int:
    """Carry on, in a table that may be new. Give 0 if there was no room for the next position."""
    if walk.positions > 1 and walk.table[slot_of(walk, walk.keys[1])] == 0:
        for position in range(1, walk.positions):
            walk.table[slot_of(walk, walk.keys[position])] = position
    while walk.done < walk.positions and walk.work < walk.pause_at:
        walk.options = walk.first_option[walk.done]  # it may have been left half done
        outcomes = walk.outcomes = walk.first_outcome[walk.options]
        if not (expand(walk, walk.done) if walk.done else begin(walk)):
            return 0
        if walk.has_secrets:
            for each in range(outcomes, walk.outcomes):
                walk.reach[walk.targets[each]] += walk.reach[walk.done] * walk.odds[each]
        walk.done += 1
        walk.first_option[walk.done] = walk.options
    return 1


def begin(walk: Walk) -> bool:
    walk.dice._begin()
    for _ in range(walk.most_work):
        if not walk.has_start:
            walk.setup(walk.after, walk.rules, walk.dice)
        if not arrive(walk, 0, 0):
            return False
        if not walk.dice._advance():
            break
    walk.options = 1
    walk.first_outcome[1] = walk.outcomes
    return not walk.dice._is_unlistable


def expand(walk: Walk, position: int) -> bool:
    s, first_new, can_win = walk.before, walk.positions, False
    load(walk, position, s)
    if s.over:
        note_end(walk, position, s)
        return True
    if not 0 <= s.player < walk.seats:
        raise Misplay(NO_SUCH_SEAT)
    walk.legal_moves(s, walk.rules, walk.moves)
    if walk.declined[position] >= MOST_DECLINED and takes_win(walk, position):
        return True
    if walk.options + len(walk.moves) >= walk.option_room:
        return False
    if walk.has_secrets:
        note_situation(walk, position)
    for move in walk.moves:
        walk.codes[walk.options], heard = code_of(move), 0
        if walk.has_secrets:
            walk.sequences[walk.options] = scramble(walk.situations[position], code_of(move))
            heard = heard_of(walk, move)
        walk.dice._begin()
        for _ in range(walk.most_work):
            walk.copy(walk.after, s)
            walk.apply(walk.after, walk.rules, move, walk.dice)
            can_win = can_win or is_sure_win(walk)
            if not arrive(walk, position, heard):
                return False
            if not walk.dice._advance():
                break
        walk.options += 1
        walk.first_outcome[walk.options] = walk.outcomes
    for new in range(first_new, walk.positions if can_win else 0):
        walk.declined[new] = walk.declined[position] + 1 if walk.players[new] == s.player else 0
    return not walk.dice._is_unlistable


def is_sure_win(walk: Walk) -> bool:
    if walk.score_weight != 0 or walk.has_secrets or walk.dice._used > 0:
        return False
    return walk.after.over and walk.after.winners[walk.before.player]


def takes_win(walk: Walk, position: int) -> bool:
    for move in walk.moves:
        walk.dice._begin()
        walk.copy(walk.after, walk.before)
        walk.apply(walk.after, walk.rules, move, walk.dice)
        if is_sure_win(walk):
            note_end(walk, position, walk.after)
            return True
    return False


def note_end(walk: Walk, position: int, s: Any) -> None:
    is_drawn = True
    for seat in range(walk.seats):
        is_drawn = is_drawn and not s.winners[seat]
    for seat in range(walk.seats):
        value = walk.draw_value if is_drawn else 1.0 if s.winners[seat] else 0.0
        if walk.score_weight != 0:
            value = walk.score_weight * walk.score(s, walk.rules, seat)
        walk.values[position * walk.seats + seat] = value


def note_situation(walk: Walk, position: int) -> None:
    offered = 0
    for move in walk.moves:
        offered ^= scramble(1, code_of(move))
    walk.situations[position] = scramble(walk.recalls[2 * position + walk.before.player], offered)
    for seat in range(walk.seats):
        walk.views[seat] = view_key(walk, walk.before, seat)


def heard_of(walk: Walk, move: Move) -> int:
    """What the other seats are told of a move, or 0."""
    if not walk.is_secret(walk.before, walk.rules, move):
        return code_of(move)
    told = walk.told[move.kind]
    a, b, c = move.a * (told >> 1 & 1), move.b * (told >> 2 & 1), move.c * (told >> 3 & 1)
    return -code_of(Move(move.kind, a, b, c)) if told & KIND_IS_TOLD else 0


def recall_of(walk: Walk, position: int, seat: int, heard: int) -> int:
    """A key of all that a seat has seen and done, once the move in hand is made."""
    if seat >= walk.seats:
        return 0
    seen = view_key(walk, walk.after, seat)
    recall: int = walk.recalls[2 * position + seat]
    if position and seat == walk.players[position]:
        return scramble(walk.sequences[walk.options], seen)
    if position and heard == 0 and seen == walk.views[seat]:
        return recall
    return scramble(scramble(recall, heard), seen)


def arrive(walk: Walk, position: int, heard: int) -> bool:
    """Add the outcome that `walk.after` holds to the option in hand."""
    walk.work += WORK_OF_A_MOVE + walk.width * (3 if walk.has_secrets else 1)
    is_full = walk.positions + 1 >= walk.position_room or walk.outcomes >= walk.outcome_room
    if is_full or walk.work > walk.most_work:
        return False
    first = second = 0
    if walk.has_secrets:
        first, second = recall_of(walk, position, 0, heard), recall_of(walk, position, 1, heard)
    mark = key_after(walk)
    key = scramble(scramble(mark, first), second) if walk.has_secrets else mark
    slot = slot_of(walk, key)
    target = walk.table[slot]
    if target == 0:
        target = walk.table[slot] = walk.positions
        walk.positions += 1
        walk.keys[target], walk.players[target] = key, walk.after.player
        for index in range(walk.width):
            walk.states[target * walk.width + index] = walk.words[index]
        if walk.has_secrets:
            walk.marks[target] = mark
            walk.recalls[2 * target], walk.recalls[2 * target + 1] = first, second
            for seat in range(2):
                walk.lasts[2 * target + seat] = walk.lasts[2 * position + seat]
            if position:
                walk.lasts[2 * target + walk.players[position]] = walk.sequences[walk.options]
    outcome = walk.latest[target]
    is_ours = walk.first_outcome[walk.options] <= outcome < walk.outcomes
    if not (is_ours and walk.targets[outcome] == target):
        outcome = walk.latest[target] = walk.outcomes
        walk.outcomes += 1
        walk.targets[outcome], walk.odds[outcome] = target, 0.0
    walk.odds[outcome] += walk.dice._odds
    return True
