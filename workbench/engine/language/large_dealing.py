"""As `dealing`, for `large_packs`: each hidden card is dealt again within its own group."""

from typing import Any

from workbench.engine.errors import Misplay
from workbench.engine.language.dealing import HIDDEN, NO_DEAL
from workbench.engine.language.large_packs import NOT_A_CARD, first_of, heap_of, note
from workbench.engine.language.minds import ANYWHERE
from workbench.engine.state.base import SPECTATOR
from workbench.engine.state.card_types import MOST_CARDS
from workbench.engine.state.dice import Dice

_GAPS = (132, 57, 23, 10, 4, 1)


def _row(s: Any, seat: int) -> int:
    return seat if seat < s._memory.seats else SPECTATOR


def hide(s: Any, cards: Any, seat: int, listed: Any) -> None:
    """List its cards with their heap, and leave face up only those that the seat is sure of."""
    place, memory = s._place_of(cards), s._memory
    mind = memory.minds[_row(s, seat)]
    if s._sees(seat, place):
        mind.forget(place)
        return
    heap = heap_of(s, memory.groups[_row(s, seat)], place)
    memory.held[heap] += len(cards)
    for index in range(len(cards)):
        if not 0 <= cards[index] < MOST_CARDS:
            raise ValueError(NOT_A_CARD)
        listed.append(heap * MOST_CARDS + cards[index])
        cards[index] = HIDDEN
    if s._hides_size(place):
        cards.clear()
    shown = 0
    for fact in range(len(mind.piles)):
        if mind.piles[fact] == place and mind.depths[fact] != ANYWHERE:
            cards[mind.depths[fact]] = mind.cards[fact]
        elif mind.piles[fact] == place and not s._is_stack(place):
            cards[shown] = mind.cards[fact]
            shown += 1


def close_view(s: Any, seat: int, listed: Any) -> None:
    memory = s._memory
    for gap in _GAPS:  # Shell's sort, since a deck may have hundreds of cards
        for end in range(gap, len(listed)):
            moving, at = listed[end], end
            while at >= gap and listed[at - gap] > moving:
                listed[at] = listed[at - gap]
                at -= gap
            listed[at] = moving
    for each in listed:
        memory.unseen.append(each % MOST_CARDS)
    for other in range(SPECTATOR, memory.seats):
        mind, is_own = memory.minds[other], other == _row(s, seat)
        while mind.piles and not is_own:
            mind.drop(len(mind.piles) - 1)
        for place in range(len(memory.sums)):
            if not is_own or s._hides_size(place):
                memory.groups[other][place] = s._pack_of(place)
    for place in range(len(memory.sums)):
        memory.sums[place] = 0
    memory.is_view = True


def start(s: Any, seat: int, firsts: Any) -> None:
    """Note where each heap starts in `unseen`, and take out the cards that were glimpsed."""
    memory = s._memory
    mind, groups = memory.minds[_row(s, seat)], memory.groups[_row(s, seat)]
    for heap in range(len(memory.held)):
        firsts.append(first_of(memory.held, heap) if memory.held[heap] else 0)
    for fact in range(len(mind.piles)):
        heap, index = heap_of(s, groups, mind.piles[fact]), 0
        while index < memory.held[heap] and memory.unseen[firsts[heap] + index] != mind.cards[fact]:
            index += 1
        _take(memory, firsts, heap, index)


def _take(memory: Any, firsts: Any, heap: int, index: int) -> int:
    if index >= memory.held[heap]:
        raise Misplay(NO_DEAL)
    card: int = memory.unseen[firsts[heap] + index]
    memory.held[heap] -= 1
    memory.unseen[firsts[heap] + index] = memory.unseen[firsts[heap] + memory.held[heap]]
    return card


def _any_card(memory: Any, firsts: Any, heap: int, dice: Dice) -> int:
    return _take(memory, firsts, heap, dice.below(max(1, memory.held[heap])))


def refill(s: Any, cards: Any, seat: int, firsts: Any, dice: Dice) -> None:
    place, memory = s._place_of(cards), s._memory
    if not s._sees(seat, place):
        mind = memory.minds[_row(s, seat)]
        for fact in range(len(mind.piles) if s._is_stack(place) else 0):
            if mind.piles[fact] == place and mind.depths[fact] == ANYWHERE:
                index = dice.below(len(cards))
                while cards[index] != HIDDEN:
                    index = dice.below(len(cards))
                cards[index] = mind.cards[fact]
        heap = heap_of(s, memory.groups[_row(s, seat)], place)
        for index in range(len(cards)):
            if cards[index] == HIDDEN:
                cards[index] = _any_card(memory, firsts, heap, dice)
    note(s, cards, place)


def share_out(s: Any, rooms: Any, sizes: Any, dice: Dice) -> None:
    """Each card that is left goes to any pile of secret size that has room."""
    for heap in range(1, s._pack_of(len(rooms))):
        for _ in range(s._memory.held[heap]):
            chosen, found = -1, 0
            for place in range(len(rooms)):
                if sizes[place] < rooms[place] and s._pack_of(place) == heap:
                    found += 1
                    chosen = place if dice.below(found) == 0 else chosen
            if chosen < 0:
                raise Misplay(NO_DEAL)
            sizes[chosen] += 1


def fill(s: Any, cards: Any, sizes: Any, firsts: Any, dice: Dice) -> None:
    place = s._place_of(cards)
    for _ in range(sizes[place]):
        cards.append(_any_card(s._memory, firsts, s._pack_of(place), dice))
    note(s, cards, place)
