"""What one seat knows of the cards that it cannot see.

It knows facts of the form "so many cards of that pile are each one of these", and no card counts
towards two of them. A set of cards is a number with a bit for each. The facts are always true, and
follow only from what the seat saw; where the whole truth has no such form, less is kept.
"""

from enum import IntEnum
from typing import Annotated, Any

from workbench.engine.state.layout import Int, Int16, pile
from workbench.engine.state.primitives import empty_list
from workbench.engine.state.records import Record

KINDS_OF_CARD = 63
ANY = (1 << KINDS_OF_CARD) - 1
ANYWHERE = -1
MOST_FACTS = 56
NOT_A_CARD = "A card in a secret pile is a number from 0 to 62. For more, annotate it as wb.Card."


class _Bits(IntEnum):
    """Marks a number whose size means nothing, as an enum's does not."""


def bit(card: int) -> int:
    if not 0 <= card < KINDS_OF_CARD:
        raise ValueError(NOT_A_CARD)
    return 1 << card


def bits(cards: Any) -> int:
    found = 0
    for card in cards:
        found |= bit(card)
    return found


class Mind(Record):
    """Each list has an entry for each fact."""

    piles: list[Int16] = pile(MOST_FACTS)
    depths: list[Int16] = pile(MOST_FACTS)
    """For a card whose place in a stack is known, its index; otherwise `ANYWHERE`."""
    counts: list[Int16] = pile(MOST_FACTS)
    cards: list[Annotated[int, Int(64, _Bits)]] = pile(MOST_FACTS)
    minded: Annotated[int, Int(64, _Bits)]
    """Spares most searches: see `may_know`."""

    def may_know(self, place: int) -> bool:
        """True if it has a fact about this pile, and seldom otherwise."""
        return self.minded >> (place & 31) & 1 == 1

    def put(self, place: int, cards: int, depth: int, count: int) -> None:
        """So many further cards of a pile are each one of these."""
        if cards == ANY or count == 0:
            return
        alike = -1
        self.minded |= 1 << (place & 31)
        for fact in range(len(self.piles)):
            if self.piles[fact] == place and self.depths[fact] == ANYWHERE:
                alike = fact
                if self.cards[fact] == cards and depth == ANYWHERE:
                    self.counts[fact] += count
                    return
        if len(self.piles) < MOST_FACTS:
            self.piles.append(place)
            self.depths.append(depth)
            self.counts.append(count)
            self.cards.append(cards)
        elif alike >= 0:
            self.cards[alike] |= cards
            self.counts[alike] += count

    def take(self, place: int, among: int, depth: int, size: int) -> int:
        """One of these cards leaves a pile of this size. Give those that it may have been."""
        possible, in_all, narrowest = 0, ANY, -1
        for fact in range(len(self.piles)):
            if self.piles[fact] != place:
                continue
            size -= self.counts[fact]
            cards = self.cards[fact]
            if depth == ANYWHERE:
                self.depths[fact] = ANYWHERE
            if depth != ANYWHERE and self.depths[fact] == depth:
                self._lessen(fact)
                return cards & among
            if self.depths[fact] == ANYWHERE and cards & among:
                possible, in_all = possible | cards, in_all & cards
                narrowest = fact if cards == in_all else narrowest
        # Whichever fact the card came from, one from the narrowest can stand in for it there.
        if narrowest >= 0 and self.cards[narrowest] == in_all:
            self._lessen(narrowest)
        elif possible:
            self._blur(place, among)
        return among if size > 0 else among & possible

    def _blur(self, place: int, among: int) -> None:
        """One card left one of these facts: of A, B and C, there remain (A or B) and (B or C)."""
        sets = empty_list(MOST_FACTS)
        for fact in range(len(self.piles) - 1, -1, -1):
            is_loose = self.piles[fact] == place and self.depths[fact] == ANYWHERE
            if is_loose and self.cards[fact] & among:
                sets.append(self.cards[fact])
                self._lessen(fact)
        sets.sort()
        for index in range(1, len(sets)):
            self.put(place, sets[index - 1] | sets[index], ANYWHERE, 1)

    def _lessen(self, fact: int) -> None:
        self.counts[fact] -= 1
        if self.counts[fact] == 0:
            self._drop(fact)

    def _drop(self, fact: int) -> None:
        last = len(self.piles) - 1
        self.piles[fact], self.depths[fact] = self.piles[last], self.depths[last]
        self.counts[fact], self.cards[fact] = self.counts[last], self.cards[last]
        self.piles.pop()
        self.depths.pop()
        self.counts.pop()
        self.cards.pop()
        self.minded = 0
        for place in self.piles:
            self.minded |= 1 << (place & 31)

    def forget(self, place: int) -> None:
        for fact in range(len(self.piles) - 1, -1, -1):
            if self.piles[fact] == place:
                self._drop(fact)

    def lose_order(self, place: int) -> None:
        for fact in range(len(self.piles)):
            if self.piles[fact] == place:
                self.depths[fact] = ANYWHERE

    def learn_none(self, place: int, cards: int, size: int) -> None:
        for fact in range(len(self.piles)):
            if self.piles[fact] == place:
                self.cards[fact] &= ~cards
                size -= self.counts[fact]
        self.put(place, ANY & ~cards, ANYWHERE, size)

    def learn_some(self, place: int, cards: int, size: int) -> None:
        if self.count_within(place, cards) == 0:
            self.put(place, self.take(place, cards, ANYWHERE, size), ANYWHERE, 1)

    def count_within(self, place: int, cards: int) -> int:
        """How many of a pile's cards are sure to be among these."""
        found = 0
        for fact in range(len(self.piles)):
            if self.piles[fact] == place and not self.cards[fact] & ~cards:
                found += self.counts[fact]
        return found
