"""Decks and hands. A card is a number from 0, and a deck or hand is a `wb.pile` with its top last.

In the standard pack, 0 to 12 are the two to the ace of clubs. The other `SUITS` follow.
"""

from enum import IntEnum
from typing import Any

from workbench.engine.state.dice import Dice

HIDDEN = -1
"""What a card is in the view of a seat that cannot see it."""
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("♣", "♦", "♥", "♠")


class Suit(IntEnum):
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)


class Rank(IntEnum):
    TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(2, 15)

    def __str__(self) -> str:
        return RANKS[self - 2]


class Card(IntEnum):
    """The standard pack, as a type for piles and for the parts of moves."""

    # fmt: off
    (TWO_OF_CLUBS, THREE_OF_CLUBS, FOUR_OF_CLUBS, FIVE_OF_CLUBS, SIX_OF_CLUBS, SEVEN_OF_CLUBS,
     EIGHT_OF_CLUBS, NINE_OF_CLUBS, TEN_OF_CLUBS, JACK_OF_CLUBS, QUEEN_OF_CLUBS, KING_OF_CLUBS,
     ACE_OF_CLUBS) = range(13)
    (TWO_OF_DIAMONDS, THREE_OF_DIAMONDS, FOUR_OF_DIAMONDS, FIVE_OF_DIAMONDS, SIX_OF_DIAMONDS,
     SEVEN_OF_DIAMONDS, EIGHT_OF_DIAMONDS, NINE_OF_DIAMONDS, TEN_OF_DIAMONDS, JACK_OF_DIAMONDS,
     QUEEN_OF_DIAMONDS, KING_OF_DIAMONDS, ACE_OF_DIAMONDS) = range(13, 26)
    (TWO_OF_HEARTS, THREE_OF_HEARTS, FOUR_OF_HEARTS, FIVE_OF_HEARTS, SIX_OF_HEARTS, SEVEN_OF_HEARTS,
     EIGHT_OF_HEARTS, NINE_OF_HEARTS, TEN_OF_HEARTS, JACK_OF_HEARTS, QUEEN_OF_HEARTS,
     KING_OF_HEARTS, ACE_OF_HEARTS) = range(26, 39)
    (TWO_OF_SPADES, THREE_OF_SPADES, FOUR_OF_SPADES, FIVE_OF_SPADES, SIX_OF_SPADES, SEVEN_OF_SPADES,
     EIGHT_OF_SPADES, NINE_OF_SPADES, TEN_OF_SPADES, JACK_OF_SPADES, QUEEN_OF_SPADES,
     KING_OF_SPADES, ACE_OF_SPADES) = range(39, 52)
    # fmt: on

    def __str__(self) -> str:
        return name(self)


def of_suit(wanted: int) -> range:
    return range(13 * wanted, 13 * wanted + 13)


def of_rank(wanted: int) -> range:
    return range(wanted - 2, 52, 13)


def rank(card: int) -> int:
    """From 2 to 14, the ace."""
    return card % 13 + 2


def suit(card: int) -> int:
    """A position in `SUITS`."""
    return card // 13


def name(card: int) -> str:
    """Such as "Q♥". For move names and scenes, not for compiled rules."""
    return "?" if card == HIDDEN else RANKS[rank(card) - 2] + SUITS[suit(card)]


def new_deck(deck: list[int], kinds: int, dice: Dice, copies: int = 1) -> None:
    """Fill the deck with cards 0 to `kinds` - 1, and shuffle it."""
    deck.clear()
    for card in range(kinds):
        for _ in range(copies):
            deck.append(card)
    dice.shuffle(deck)


def draw(deck: list[int], hand: list[int], count: int = 1) -> int:
    """Move cards from the top of the deck. Give how many there were to take."""
    taken = min(count, len(deck))
    for _ in range(taken):
        hand.append(deck.pop())
    return taken


def deal(deck: list[int], hands: list[list[int]], seats: int, count: int) -> None:
    """One at a time round the table, while the deck lasts."""
    for _ in range(count):
        for seat in range(seats):
            draw(deck, hands[seat])


def move(card: int, source: list[int], target: list[int]) -> None:
    source.remove(card)
    target.append(card)


def reshuffle(discards: list[int], deck: list[int], dice: Dice, leave: int = 0) -> None:
    """Shuffle the discards, but for the top `leave`, into the deck."""
    while len(discards) > leave:
        deck.append(discards.pop(0))
    dice.shuffle(deck)


def conceal(s: Any, rules: Any, seat: int) -> None:
    """For `wb.define`: hides `s.deck` and the others' `s.hands`, and lists them in `s.unseen`."""
    hide(s.deck, s.unseen)
    for other in range(len(s.hands)):
        if other != seat:
            hide(s.hands[other], s.unseen)


def imagine(s: Any, rules: Any, seat: int, dice: Dice) -> None:
    """For `wb.define`: deals `s.unseen` at random into the places that `conceal` hid."""
    guess(s.deck, s.unseen, dice)
    for hand in s.hands:
        guess(hand, s.unseen, dice)


def hide(pile: list[int], unseen: list[int]) -> None:
    """Turn a pile face down. `unseen` is kept sorted, so that it tells nothing of who has what."""
    for place in range(len(pile)):
        if pile[place] != HIDDEN:
            unseen.append(pile[place])
            pile[place] = HIDDEN
    unseen.sort()


def guess(pile: list[int], unseen: list[int], dice: Dice) -> None:
    """Replace each hidden card with one taken at random from `unseen`."""
    for place in range(len(pile)):
        if pile[place] == HIDDEN:
            chosen = dice.below(len(unseen))
            pile[place] = unseen[chosen]
            unseen[chosen] = unseen[-1]
            unseen.pop()
