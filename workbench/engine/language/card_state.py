"""`wb.CardState`: handling cards in the open, so that each seat remembers what it saw."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.engine.language.minds import ANY, ANYWHERE, bit, bits
from workbench.engine.state.base import SPECTATOR, State
from workbench.engine.state.card_types import NO_CARD
from workbench.engine.state.dice import Dice
from workbench.engine.state.primitives import empty_list, scramble

Card = TypeVar("Card", bound=int)
PUBLIC = EVERYONE = -1
WHOLE_PILE = 1 << 15


def checksum(pile: Any, is_stack: bool) -> int:
    total = 0
    for index in range(len(pile)):
        total += scramble(pile[index] + 1, index if is_stack else 0) >> 16
    return total


class CardState(State):
    """A state whose piles are handled with these methods. The top of a pile is its last card."""

    if TYPE_CHECKING:  # `secrets.py` gives each game its own
        _memory: Any

        def _place_of(self, pile: Any) -> int: ...
        def _sees(self, seat: int, place: int) -> bool: ...
        def _is_stack(self, place: int) -> bool: ...

    def move(self, card: int, source: list[Card], target: list[Card], shown: bool = False) -> None:
        """Put this card on another pile. With `shown`, everyone sees it on its way."""
        self._carry(source, source.index(card), target, shown, False)  # type: ignore[arg-type]

    def draw(
        self, source: list[Card], target: list[Card], count: int = 1, shown: bool = False
    ) -> int:
        """Move cards from the top, while they last. Give the last one, or -1 if there was none."""
        card = NO_CARD
        for _ in range(min(count, len(source))):
            card = source[-1]
            self._carry(source, len(source) - 1, target, shown, True)
        return card

    def gain(self, card: int, target: list[Card]) -> None:
        """Put a new card on a pile, in everyone's sight."""
        arriving = empty_list(1)
        arriving.append(card)
        self._carry(arriving, 0, target, True, False)

    def shuffle_in(self, source: list[Card], target: list[Card], dice: Dice) -> None:
        """Put all of one pile on another, and shuffle that."""
        self.draw(source, target, len(source))
        self.shuffle(target, dice)

    def shuffle(self, pile: list[Card], dice: Dice) -> None:
        """Those who knew what the pile holds still do, but not its order."""
        place = self._watched(pile)
        dice.shuffle(pile)
        if place != PUBLIC and self._memory.sums[place]:
            for mind in self._memory.minds:
                mind.lose_order(place)
            self._note(pile, place)

    def show(self, pile: list[Card], top: int = WHOLE_PILE, to: int = EVERYONE) -> None:
        """Let everyone, or one seat, look at a pile or at its top cards."""
        place = self._watched(pile)
        if place == PUBLIC:
            return
        first, is_stack = max(0, len(pile) - top), self._is_stack(place)
        for seat in range(SPECTATOR, len(self._memory.minds) - 1):
            if (to in (EVERYONE, seat)) and not self._sees(seat, place):
                mind = self._memory.minds[seat]
                for index in range(len(pile) - 1, first - 1, -1):
                    mind.take(place, bit(pile[index]), index if is_stack else ANYWHERE, index + 1)
                for index in range(first, len(pile)):
                    mind.put(place, bit(pile[index]), index if is_stack else ANYWHERE, 1)
        self._note(pile, place)

    def announce(self, pile: list[Card], cards: Iterable[int], to: int = EVERYONE) -> bool:
        """Tell everyone, or one seat, whether a pile has any of these cards. Give the answer."""
        place = self._watched(pile)
        if place == PUBLIC:
            return count_in(pile, cards) > 0
        wanted = bits(cards)
        has_one = bits(pile) & wanted != 0
        for seat in range(SPECTATOR, len(self._memory.minds) - 1):
            if (to in (EVERYONE, seat)) and not self._sees(seat, place):
                if has_one:
                    self._memory.minds[seat].learn_some(place, wanted, len(pile))
                else:
                    self._memory.minds[seat].learn_none(place, wanted, len(pile))
        self._note(pile, place)
        return has_one

    def at_least(self, seat: int, pile: list[Card], cards: Iterable[int]) -> int:
        """For bots and boards: how many of these cards a seat has seen that a pile must hold."""
        place = self._place_of(pile)
        if place == PUBLIC or self._sees(seat, place):
            return count_in(pile, cards)
        return self._known(seat, pile, place, bits(cards))

    def at_most(self, seat: int, pile: list[Card], cards: Iterable[int]) -> int:
        """As `at_least`: how many of the pile's cards it has not ruled out from being these."""
        place = self._place_of(pile)
        if place == PUBLIC or self._sees(seat, place):
            return count_in(pile, cards)
        return len(pile) - self._known(seat, pile, place, ANY & ~bits(cards))

    def _known(self, seat: int, pile: Any, place: int, cards: int) -> int:
        memory = self._memory
        if memory.is_view or memory.sums[place] == checksum(pile, self._is_stack(place)):
            return self._mind_of(seat).count_within(place, cards)  # type: ignore[no-any-return]
        return 0

    def _mind_of(self, seat: int) -> Any:
        minds = self._memory.minds
        return minds[seat if seat < len(minds) - 1 else SPECTATOR]

    def _watched(self, pile: Any) -> int:
        """A pile's number. If it was changed as a plain list, all forget what they knew of it."""
        place, memory = self._place_of(pile), self._memory
        if place == PUBLIC or memory.is_view:
            return PUBLIC
        if memory.sums[place] and memory.sums[place] != checksum(pile, self._is_stack(place)):
            memory.sums[place] = 0
            for mind in memory.minds:
                mind.forget(place)
        return place

    def _note(self, pile: Any, place: int) -> None:
        self._memory.sums[place] = checksum(pile, self._is_stack(place))

    def _carry(self, source: Any, index: int, target: Any, shown: bool, from_top: bool) -> None:
        origin, goal, sums = self._watched(source), self._watched(target), self._memory.sums
        card = source.pop(index)
        target.append(card)
        was_known = origin != PUBLIC and sums[origin] != 0
        if goal == PUBLIC and not was_known:
            return
        size = len(source) + (0 if origin == goal else 1)
        left = index if from_top and was_known and self._is_stack(origin) else ANYWHERE
        landed = len(target) - 1 if goal != PUBLIC and self._is_stack(goal) else ANYWHERE
        is_known, is_still_known = goal != PUBLIC and sums[goal] != 0, False
        for seat in range(SPECTATOR, len(self._memory.minds) - 1):
            mind = self._memory.minds[seat]
            sees_target = self._sees(seat, goal)
            cards = bit(card) if shown or sees_target or self._sees(seat, origin) else ANY
            if was_known and mind.may_know(origin):
                cards = mind.take(origin, cards, left, size)
                is_still_known = True
            if cards != ANY and not sees_target:
                mind.put(goal, cards, landed, 1)
                is_known = True
        if was_known:
            sums[origin] = checksum(source, self._is_stack(origin)) if is_still_known else 0
        if is_known:
            self._note(target, goal)


def count_in(pile: Any, cards: Any) -> int:
    found = 0
    for card in pile:
        found += card in cards
    return found
