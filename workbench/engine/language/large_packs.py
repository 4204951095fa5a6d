"""What a seat knows of cards that come from a table, or that lie in piles of secret size.

`minds` has a bit for each kind of card, which a table has no room for. Here a seat knows two
things. Piles between which cards have passed unseen form a group, and it knows which cards each
group holds in all: so a player knows their own deck, and a rival's deck and hand together. And it
has glimpses: single cards that it saw go into a pile.
"""

from typing import Any

from workbench.engine.language.card_state import EVERYONE, PUBLIC, WHOLE_PILE, count_in
from workbench.engine.language.dealing import HIDDEN
from workbench.engine.language.minds import ANYWHERE
from workbench.engine.state.base import SPECTATOR
from workbench.engine.state.card_types import MOST_CARDS, NO_CARD, Card
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import Int16, pile
from workbench.engine.state.records import Record

MOST_GLIMPSES = 24
ALONE = 0
"""The group of a pile that is mixed with no other. Then come one for each pack, and the rest."""
NOT_A_CARD = f"A card in a secret pile is a number from 0 to {MOST_CARDS - 1}."


class Glimpses(Record):
    """Each list has an entry for each card whose pile a seat is sure of."""

    piles: list[Int16] = pile(MOST_GLIMPSES)
    depths: list[Int16] = pile(MOST_GLIMPSES)
    cards: list[Card] = pile(MOST_GLIMPSES)

    def put(self, place: int, depth: int, card: int) -> None:
        if len(self.piles) == MOST_GLIMPSES:
            self.drop(0)
        self.piles.append(place)
        self.depths.append(depth)
        self.cards.append(card)

    def drop(self, fact: int) -> None:
        self.piles.pop(fact)
        self.depths.pop(fact)
        self.cards.pop(fact)

    def take(self, place: int, depth: int, card: int) -> bool:
        """This card, or a `HIDDEN` one, leaves a pile. Give whether its place told what it was."""
        if depth == ANYWHERE:
            self.lose_order(place)
        for fact in range(len(self.piles)):
            if depth != ANYWHERE and self.piles[fact] == place and self.depths[fact] == depth:
                self.drop(fact)
                return True
        for fact in range(len(self.piles) - 1, -1, -1):
            is_loose = self.piles[fact] == place and self.depths[fact] == ANYWHERE
            if is_loose and card in (HIDDEN, self.cards[fact]):
                self.drop(fact)
                if card != HIDDEN:
                    break
        return False

    def lose_order(self, place: int) -> None:
        for fact in range(len(self.piles)):
            if self.piles[fact] == place:
                self.depths[fact] = ANYWHERE

    def forget(self, place: int) -> None:
        for fact in range(len(self.piles) - 1, -1, -1):
            if self.piles[fact] == place:
                self.drop(fact)


def checksum(cards: Any, is_stack: bool) -> int:
    total = 0
    for index in range(len(cards)):
        mixed = (cards[index] + 3) * (40_503 + 1_234 * index * is_stack) & 0xFFFFF
        total += mixed * (mixed >> 7 | 1)
    return total


def note(s: Any, cards: Any, place: int) -> None:
    if place != PUBLIC:
        s._memory.sums[place] = checksum(cards, s._is_stack(place))


def watched(s: Any, cards: Any) -> int:
    """A pile's number. If it was changed as a plain list, it could hold any card of its pack."""
    place: int = s._place_of(cards)
    if place == PUBLIC or s._memory.is_view:
        return PUBLIC
    if s._memory.sums[place] != checksum(cards, s._is_stack(place)):
        lose_track(s, place)
        note(s, cards, place)
    return place


def lose_track(s: Any, place: int) -> None:
    for seat in range(SPECTATOR, s._memory.seats):
        s._memory.minds[seat].forget(place)
        join(s._memory.groups[seat], place, s._pack_of(place))


def join(groups: Any, place: int, group: int) -> None:
    """Put a pile in a group, with all that it is mixed with."""
    old, groups[place] = groups[place], group
    if old not in (ALONE, group):
        for other in range(len(groups)):
            if groups[other] == old:
                groups[other] = group


def group_of(s: Any, groups: Any, place: int) -> int:
    """Any other group would give a secret size away."""
    group: int = s._pack_of(place) if s._hides_size(place) else groups[place]
    return group


def mix(s: Any, groups: Any, one: int, other: int) -> None:
    first, second = group_of(s, groups, one), group_of(s, groups, other)
    if first == second != ALONE or one == other:
        return
    group = min(first, second) if first and second else first + second
    if group == ALONE:
        group = s._pack_of(len(groups))
        while group in groups:
            group += 1
    join(groups, one, group)
    join(groups, other, group)


def carry(
    s: Any, source: Any, index: int, count: int, target: Any, shown: bool, blind: bool
) -> None:
    """Move the card at `index`, or at `ANYWHERE` some from the top. `blind` keeps no glimpses."""
    origin, goal = watched(s, source), watched(s, target)
    size = len(source)
    for _ in range(count):
        target.append(source.pop(index))
    if count == 0 or origin == goal == PUBLIC:
        return
    is_from_top = index == ANYWHERE and origin != PUBLIC and s._is_stack(origin)
    first = len(target) - count
    for seat in range(SPECTATOR, s._memory.seats):
        mind, groups = s._memory.minds[seat], s._memory.groups[seat]
        sees_goal = s._sees(seat, goal)
        is_seen = shown or sees_goal or s._sees(seat, origin)
        keeps = not (sees_goal or blind or s._hides_size(goal))
        for step in range(count if mind.piles or (is_seen and keeps) else 0):
            card, left = target[first + step], size - 1 - step if is_from_top else ANYWHERE
            if (mind.take(origin, left, card if is_seen else HIDDEN) or is_seen) and keeps:
                mind.put(goal, first + step if s._is_stack(goal) else ANYWHERE, card)
        if not is_seen:
            mix(s, groups, origin, goal)
        if origin != PUBLIC and not source:
            groups[origin] = ALONE
    note(s, source, origin)
    note(s, target, goal)


class Handling:
    """What takes the place of the methods of `CardState`, which describes them."""

    def move(self: Any, card: int, source: Any, target: Any, shown: bool = False) -> None:
        carry(self, source, source.index(card), 1, target, shown, False)

    def draw(self: Any, source: Any, target: Any, count: int = 1, shown: bool = False) -> int:
        count = max(0, min(count, len(source)))
        carry(self, source, ANYWHERE, count, target, shown, False)
        last: int = target[-1] if count else NO_CARD
        return last

    def gain(self: Any, card: int, target: Any) -> None:
        place = watched(self, target)
        target.append(card)
        for seat in range(SPECTATOR, self._memory.seats):
            if not (self._sees(seat, place) or self._hides_size(place)):
                depth = len(target) - 1 if self._is_stack(place) else ANYWHERE
                self._memory.minds[seat].put(place, depth, card)
        note(self, target, place)

    def shuffle(self: Any, cards: Any, dice: Dice) -> None:
        place = watched(self, cards)
        dice.shuffle(cards)
        for mind in self._memory.minds:
            mind.lose_order(place)
        note(self, cards, place)

    def shuffle_in(self: Any, source: Any, target: Any, dice: Dice) -> None:
        carry(self, source, ANYWHERE, len(source), target, False, True)
        self.shuffle(target, dice)

    def show(self: Any, cards: Any, top: int = WHOLE_PILE, to: int = EVERYONE) -> None:
        place, first = watched(self, cards), max(0, len(cards) - top)
        if place == PUBLIC or self._hides_size(place):
            return
        is_stack = self._is_stack(place)
        for seat in range(SPECTATOR, self._memory.seats):
            if (to in (EVERYONE, seat)) and not self._sees(seat, place):
                mind = self._memory.minds[seat]
                for index in range(first, len(cards)):
                    mind.take(place, index if is_stack else ANYWHERE, cards[index])
                for index in range(first, len(cards)):
                    mind.put(place, index if is_stack else ANYWHERE, cards[index])
                if first == 0:
                    self._memory.groups[seat][place] = ALONE

    def announce(self: Any, cards: Any, wanted: Any, to: int = EVERYONE) -> bool:
        return count_in(cards, wanted) > 0

    def at_least(self: Any, seat: int, cards: Any, wanted: Any) -> int:
        return surely(self, seat, cards, wanted, True)

    def at_most(self: Any, seat: int, cards: Any, wanted: Any) -> int:
        return len(cards) - surely(self, seat, cards, wanted, False)


def surely(s: Any, seat: int, cards: Any, wanted: Any, are_in: bool) -> int:
    """How many of a pile's cards a seat knows to be among the wanted ones, or not to be."""
    memory, found = s._memory, 0
    place = s._place_of(cards)
    row = seat if seat < memory.seats else SPECTATOR
    is_seen = s._sees(seat, place)
    if not (is_seen or memory.is_view) and memory.sums[place] != checksum(
        cards, s._is_stack(place)
    ):
        return 0
    if is_seen or group_of(s, memory.groups[row], place) == ALONE:
        if is_seen or not memory.is_view:
            found = count_in(cards, wanted)
        else:
            first = first_of(memory.held, heap_of(s, memory.groups[row], place))
            for index in range(first, first + len(cards)):
                found += memory.unseen[index] in wanted
        return found if are_in else len(cards) - found
    mind = memory.minds[row]
    for fact in range(len(mind.piles)):
        found += mind.piles[fact] == place and (mind.cards[fact] in wanted) == are_in
    return found


def heap_of(s: Any, groups: Any, place: int) -> int:
    """In a view, `unseen` lists the hidden cards heap by heap: a group, or a pile that is alone."""
    return group_of(s, groups, place) or len(s._memory.held) - 1 - place


def first_of(held: Any, heap: int) -> int:
    first = 0
    for earlier in range(heap):
        first += held[earlier]
    return first
