"""Turning a seat's view and its legal moves into rows of the network.

Little changes between two decisions, so only the difference from the seat's last view is listed,
as in a chess engine's NNUE. A field that is still as it starts has no row.
"""

from typing import Any

from workbench.bots.network.records import SIXTEENTHS, UNKNOWN, Leaf, Mind, Network
from workbench.engine.state.features import MOST_FEATURES
from workbench.engine.state.moves import Moves
from workbench.engine.state.primitives import scramble

EXACT_BELOW = 128
"""Each smaller number has a row of its own. Larger ones share, eight rows to each doubling."""
PLACES_TOLD_APART = 8
"""The first items of a pile count by place; all count as a bag, and the last as its top."""
MOST_TERMS_EACH = 4 + MOST_FEATURES
MOST_CHANGES = 1 << 17
"""In one decision. More are not seen."""

CARDS_BELOW = -(1 << 40)
"""Cards' codes lie just under this, where no number of a game is likely to."""

_VALUE, _SIZE, _COUNT, _BAG, _TOP, _PLACE = range(6)
_ROLES = _PLACE + PLACES_TOLD_APART


def row_for(mind: Mind, network: Network, key: int) -> int:
    slot = key & network.slot_mask
    while network.slots[2 * slot] != key:
        if network.slots[2 * slot] == 0:
            if mind.wanted[0] < mind.most_wanted:
                mind.wanted[0] += 1
                mind.wanted[mind.wanted[0]] = key
            return UNKNOWN
        slot = (slot + 1) & network.slot_mask
    row: int = network.slots[2 * slot + 1]
    return row


def number_at(words: Any, first: int, place: int, bits: int) -> int:
    word: int = words[first + (place >> 6)]
    if bits == 64:
        return word
    sign = 1 << (bits - 1)
    return ((word >> (place & 63) & (2 * sign - 1)) ^ sign) - sign


def code_for(mind: Mind, card: int) -> int:
    code: int = mind.card_codes[card] if 0 <= card < mind.card_count else 0
    return code


def value_at(mind: Mind, words: Any, first: int, leaf: Leaf, item: int) -> int:
    """A leaf's number. A float becomes whole sixteenths, read from its bits."""
    bits = number_at(words, first, leaf.place + item * leaf.stride, leaf.bits)
    if leaf.is_card:
        return CARDS_BELOW - code_for(mind, bits)
    if not leaf.is_float:
        return bits
    shift = min(63, max(0, 1071 - (bits >> 52 & 2047)))
    size = ((1 << 52) | bits & ((1 << 52) - 1)) >> shift
    return -size if bits < 0 else size


def level(number: int) -> int:
    """The number itself up to 16, and then eight more for each doubling."""
    size, doublings = ~number if number < 0 else number, 0
    while size >= 16:
        size, doublings = size >> 1, doublings + 1
    return ~(size + 8 * doublings) if number < 0 else size + 8 * doublings


def bucket(number: int) -> int:
    is_exact = -EXACT_BELOW < number < EXACT_BELOW or 2 * CARDS_BELOW < number <= CARDS_BELOW
    return number if is_exact else EXACT_BELOW * level(number)


def note(mind: Mind, network: Network, key: int, role: int, number: int, sixteenths: int) -> None:
    row = row_for(mind, network, scramble(key, bucket(number) * _ROLES + role))
    if row != UNKNOWN and mind.change_count - mind.steps[mind.step_count].changes < MOST_CHANGES:
        change = mind.changes[mind.change_count]
        change.row, change.sixteenths = row, sixteenths
        mind.change_count += 1


def note_number(
    mind: Mind, network: Network, key: int, role: int, usual: int, old: int, new: int
) -> None:
    if bucket(old) != bucket(new):
        if bucket(old) != bucket(usual):
            note(mind, network, key, role, old, -SIXTEENTHS)
        if bucket(new) != bucket(usual):
            note(mind, network, key, role, new, SIXTEENTHS)


def note_item(
    mind: Mind, network: Network, key: int, place: int, number: int, sixteenths: int
) -> None:
    note(mind, network, key, _BAG, number, sixteenths)
    if place < PLACES_TOLD_APART:
        note(mind, network, key, _PLACE + place, number, sixteenths)


def compare_number(mind: Mind, network: Network, leaf: Leaf, seat: int, first: int) -> None:
    old = value_at(mind, mind.seen, first, leaf, 0)
    new = value_at(mind, mind.words, 0, leaf, 0)
    if old != new:
        usual = value_at(mind, mind.blank, 0, leaf, 0)
        note_number(mind, network, leaf.key + seat, _VALUE, usual, old, new)
        if leaf.has_size and level(new) != level(old):
            note(mind, network, leaf.key + seat, _SIZE, 0, level(new) - level(old))


def first_to_compare(mind: Mind, leaf: Leaf, first: int, kept: int) -> int:
    """The first item in a word that changed, or the last that both piles have."""
    word, end = leaf.place >> 6, (leaf.place + kept * leaf.stride) >> 6
    while word < end and mind.words[word] == mind.seen[first + word]:
        word += 1
    return max(0, min(kept - 1, (64 * word - leaf.place) // leaf.stride))


def compare_pile(mind: Mind, network: Network, leaf: Leaf, seat: int, first: int) -> None:
    """Whatever lies beyond a pile's count is stale, may be secret, and is never read."""
    key = leaf.key + seat
    had = number_at(mind.seen, first, leaf.count_place, leaf.count_bits)
    has = number_at(mind.words, 0, leaf.count_place, leaf.count_bits)
    if had != has:
        note_number(mind, network, key, _COUNT, 0, had, has)
        note(mind, network, key, _SIZE, 0, level(has) - level(had))
    old = new = 0
    for item in range(first_to_compare(mind, leaf, first, min(had, has)), max(had, has)):
        if item < had:
            old = value_at(mind, mind.seen, first, leaf, item)
        if item < has:
            new = value_at(mind, mind.words, 0, leaf, item)
        if old != new or item >= min(had, has):
            if item < had:
                note_item(mind, network, key, item, old, -SIXTEENTHS)
            if item < has:
                note_item(mind, network, key, item, new, SIXTEENTHS)
    if old != new:
        note_number(mind, network, key, _TOP, 0, old, new)


def list_changes(mind: Mind, network: Network, seat: int, slot: int) -> None:
    """List how `words` differs from what the slot saw last, and let that be what it saw."""
    words, seen, first, done = mind.words, mind.seen, slot * mind.word_count, 0
    for word in range(mind.word_count):
        if words[word] != seen[first + word]:
            for index in range(max(done, mind.leaves_in[2 * word]), mind.leaves_in[2 * word + 1]):
                if mind.leaves[index].count_bits:
                    compare_pile(mind, network, mind.leaves[index], seat, first)
                else:
                    compare_number(mind, network, mind.leaves[index], seat, first)
                done = index + 1
            seen[first + word] = words[word]


def add_term(mind: Mind, network: Network, key: int, position: int) -> int:
    """Give the term's index, so that the next move can share it."""
    term = mind.terms[mind.term_count]
    term.row, term.first, term.end = row_for(mind, network, key), position, position + 1
    mind.term_count += 1
    return mind.term_count - 1


def list_terms(mind: Mind, network: Network, seat: int, moves: Moves) -> None:
    """A move is known by its kind, by its first number, by its other two, and by all of these."""
    of_kind = of_first = 0
    for position in range(len(moves)):
        move = moves[position]
        key, part = mind.kind_keys[move.kind], mind.card_parts[move.kind]
        a = code_for(mind, move.a) if part == 1 else move.a
        b = code_for(mind, move.b) if part == 2 else move.b
        c = code_for(mind, move.c) if part == 3 else move.c
        is_same_kind = position > 0 and moves[position - 1].kind == move.kind
        if is_same_kind:
            mind.terms[of_kind].end += 1
        else:
            of_kind = add_term(mind, network, key, position)
        if is_same_kind and moves[position - 1].a == move.a:
            mind.terms[of_first].end += 1
        else:
            of_first = add_term(mind, network, scramble(key + seat, 2 * a), position)
        if b or c:
            rest = scramble(key + seat, 2 * (b * 65536 + c) + 1)
            add_term(mind, network, rest, position)
            add_term(mind, network, scramble(rest, a), position)


def list_features(mind: Mind, network: Network, kind: int, position: int, shared: int) -> int:
    """Add the terms of what the game has `found` in a move. Every seat has the same rows for them.

    The move before is of the same kind and had `shared` features. Give this one's count.
    """
    for index in range(mind.found._count):
        code = mind.found._codes[index]
        if index < shared and code == mind.last_codes[index]:
            mind.terms[mind.last_terms[index]].end += 1
        else:
            key = scramble(scramble(mind.kind_keys[kind], -1 - index), code)
            mind.last_codes[index] = code
            mind.last_terms[index] = add_term(mind, network, key, position)
    return mind.found._count
