"""Turning a secret pile face down for a seat, and dealing it again to fit what that seat knows."""

from typing import Any

from workbench.engine.errors import Misplay
from workbench.engine.language.minds import ANY, ANYWHERE, KINDS_OF_CARD, NOT_A_CARD, Mind, bit
from workbench.engine.state.dice import Dice
from workbench.engine.state.primitives import count_bits, empty_list

HIDDEN = -1
MOST_CARDS = 2048
SWAPS_A_CARD = 2
NO_DEAL = "No deal fits what this seat knows. Leave secret piles alone in `conceal` and `imagine`."


def hide(s: Any, pile: Any, seat: int, unseen: Any) -> None:
    """Count its cards in `unseen`, and leave face up only those that the seat is sure of."""
    place, mind = s._watched(pile), s._mind_of(seat)
    if s._sees(seat, place):
        mind.forget(place)
        return
    for index in range(len(pile)):
        if not 0 <= pile[index] < KINDS_OF_CARD:
            raise ValueError(NOT_A_CARD)
        unseen[pile[index]] += 1
        pile[index] = HIDDEN
    shown = 0
    for fact in range(len(mind.piles)):
        if mind.piles[fact] == place and count_bits(mind.cards[fact]) == 1:
            card = count_bits(mind.cards[fact] - 1)
            if mind.depths[fact] != ANYWHERE:
                pile[mind.depths[fact]] = card
            elif not s._is_stack(place):
                for _ in range(mind.counts[fact]):
                    pile[shown] = card
                    shown += 1


def keep_own_mind(s: Any, seat: int) -> None:
    for mind in s._memory.minds:
        if mind is not s._mind_of(seat):
            mind.piles.clear()
            mind.depths.clear()
            mind.counts.clear()
            mind.cards.clear()
            mind.minded = 0
    for place in range(len(s._memory.sums)):
        s._memory.sums[place] = 0
    s._memory.is_view = True


def list_slots(s: Any, pile: Any, seat: int, slots: Any, dice: Dice) -> None:
    """Add the cards that each place in a pile may hold."""
    place = s._place_of(pile)
    if not s._sees(seat, place):
        _list_slots(s._mind_of(seat), place, len(pile), slots, dice)


def _list_slots(mind: Mind, place: int, size: int, slots: Any, dice: Dice) -> None:
    first = len(slots)
    for _ in range(size):
        slots.append(ANY)
    for fact in range(len(mind.piles)):
        if mind.piles[fact] == place and mind.depths[fact] != ANYWHERE:
            slots[first + mind.depths[fact]] = mind.cards[fact]
    free = empty_list(MOST_CARDS)
    for slot in range(first, first + size):
        if slots[slot] == ANY:
            free.append(slot)
    for fact in range(len(mind.piles)):
        if mind.piles[fact] == place and mind.depths[fact] == ANYWHERE:
            for _ in range(mind.counts[fact]):
                slots[free.pop(dice.below(len(free)))] = mind.cards[fact]


def deal(slots: Any, unseen: Any, cards: Any, dice: Dice) -> None:
    """Move the unseen cards to `cards`, one that fits each slot, with the last slot's first."""
    for card in range(KINDS_OF_CARD):
        for _ in range(unseen[card]):
            cards.append(card)
        unseen[card] = 0
    dice.shuffle(cards)
    was_mended = False
    for slot in range(len(slots)):
        if not slots[slot] & bit(cards[slot]):
            _mend(slots, cards, slot, dice)
            was_mended = True
    # Mending favours some deals, and swaps at random wear that off.
    for _ in range(SWAPS_A_CARD * len(slots) if was_mended else 0):
        one, other = dice.below(len(slots)), dice.below(len(slots))
        if slots[one] & bit(cards[other]) and slots[other] & bit(cards[one]):
            cards[one], cards[other] = cards[other], cards[one]
    cards.reverse()
    slots.clear()


def _mend(slots: Any, cards: Any, wrong: int, dice: Dice) -> None:
    """Pass cards along the shortest chain of slots that fits this one, and spoils no other."""
    takers, queue = empty_list(MOST_CARDS), empty_list(MOST_CARDS)
    for _ in range(len(slots)):
        takers.append(-1)
    queue.append(wrong)
    takers[wrong], spare, start = wrong, cards[wrong], dice.below(len(slots))
    for taker in queue:
        for step in range(len(slots)):
            giver = start + step - (len(slots) if start + step >= len(slots) else 0)
            if takers[giver] >= 0 or not slots[taker] & bit(cards[giver]):
                continue
            takers[giver] = taker
            if slots[giver] & bit(spare) or not slots[giver] & bit(cards[giver]):
                while giver != wrong:
                    cards[giver], spare = spare, cards[giver]
                    giver = takers[giver]
                cards[wrong] = spare
                return
            queue.append(giver)
    raise Misplay(NO_DEAL)


def refill(s: Any, pile: Any, seat: int, cards: Any) -> None:
    place = s._place_of(pile)
    if not s._sees(seat, place):
        for index in range(len(pile)):
            pile[index] = cards.pop()
        if place in s._mind_of(seat).piles:
            s._note(pile, place)
