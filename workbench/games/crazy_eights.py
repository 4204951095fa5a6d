"""Crazy Eights: an example of a card game with hidden hands."""

from enum import IntEnum

import workbench as wb
from workbench.parts import cards, pictures, sheets
from workbench.parts.cards import Card


class Rules(wb.Rules):
    players: int = wb.rule(2, "Players at the table.", low=2, high=5)
    hand_size: int = wb.rule(7, "Cards dealt to each player.", low=1, high=10)
    wild_rank: int = wb.rule(8, "The rank that goes on anything; 0 for none.", low=0, high=14)


class Suit(IntEnum):
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)

    def __str__(self) -> str:
        return cards.SUITS[self]


class State(wb.CardState):
    deck: list[wb.Int8] = wb.pile(52, seen_by="nobody")
    hands: list[list[wb.Int8]] = wb.pile(5, 52, seen_by="owner")
    discards: list[wb.Int8] = wb.pile(52)
    suit: wb.Int8  # the suit to follow
    passes: wb.Int8  # in a row


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.deck.extend(Card)
    s.shuffle(s.deck, dice)
    for turn in range(rules.hand_size * rules.players):
        s.draw(s.deck, s.hands[turn % rules.players])
    s.suit = cards.suit(s.draw(s.deck, s.discards))


@wb.move
def play(s: State, rules: Rules, card: Card) -> wb.Script:
    """Play a card. After a wild one, name the suit."""
    wb.require(card in s.hands[s.player] and can_play(s, rules, card))
    s.move(card, s.hands[s.player], s.discards)
    s.suit, s.passes = cards.suit(card), 0
    if not s.hands[s.player]:
        s.win(s.player)
        return
    if cards.rank(card) == rules.wild_rank:
        s.suit = yield wb.ask(s.player, Suit, "call")
    s.player = (s.player + 1) % rules.players


@wb.move
def draw(s: State, rules: Rules) -> None:
    """Draw a card, if you can play none."""
    wb.require(len(s.deck) > 0 and is_stuck(s, rules))
    s.draw(s.deck, s.hands[s.player])


@wb.move
def pass_(s: State, rules: Rules) -> None:
    """Pass, if you can neither play nor draw. If all pass, nobody wins."""
    wb.require(len(s.deck) == 0 and is_stuck(s, rules))
    s.passes += 1
    if s.passes == rules.players:
        s.end()
    else:
        s.player = (s.player + 1) % rules.players


def can_play(s: State, rules: Rules, card: int) -> bool:
    """Whether this card may go on the discards."""
    ranks = rules.wild_rank, cards.rank(s.discards[-1])
    return cards.suit(card) == s.suit or cards.rank(card) in ranks


def is_stuck(s: State, rules: Rules) -> bool:
    return not any(can_play(s, rules, card) for card in s.hands[s.player])


def features(s: State, rules: Rules, move: wb.Move, found: wb.Features) -> None:
    """For learned bots: how much of the hand could follow this card, or this call."""
    is_card, wild = move.kind == 0, rules.wild_rank
    suit, rank = (cards.suit(move.a), cards.rank(move.a)) if is_card else (move.a, -1)
    hand = [card for card in s.hands[s.player] if cards.rank(card) != wild]
    found.add(rank == wild, suit == s.suit, sum(cards.suit(card) == suit for card in hand))
    found.add(rank == wild, suit == s.suit, sum(cards.rank(card) == rank for card in hand))
    found.add(rank == wild, sum(cards.suit(card) == suit for card in s.discards) // 2)


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    drawing = "draw" if "draw" in view.moves.values() else None
    task = "Name the suit." if view.clicks("call") else "Match the suit or the rank, or else draw."
    picture = wb.Scene(10, 2.3 + 2.3 * rules.players, prompt=task if view.moves else "")
    pictures.pile(picture, 1, 0.9, s.deck, "Deck", drawing)
    pictures.pile(picture, 3, 0.9, s.discards, "Discards")
    picture.text(4.4, 0.9, f"Suit to follow: {cards.SUITS[s.suit]}", align="start")
    for seat in range(rules.players):
        y = 3.8 + 2.3 * seat
        picture.text(0.1, y - 1.15, view.names[seat], size=0.3, align="start", bold=True)
        pictures.hand(picture, 0.1, y, sorted(s.hands[seat]), view.clicks("play"))
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    return {
        "Play": "Deal [hand_size] each, and turn one up. In turn, play on it, drawing until you "
        "can. [can_play: Match its suit or rank.] "
        "With no deck, pass; if all pass, it is a draw. Cards left score 1.",
        "Wild cards": f"Rank {rules.wild_rank} goes on anything, and its player names the suit.",
    }


GAME = wb.define(
    "crazy-eights",
    summary="Match the suit or the rank; an eight goes on anything. The first empty hand wins.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    setup=setup,
    moves=[play, draw, pass_],
    replaceable=[can_play],
    kinds=("play", "call", "draw", "pass"),
    endings=("empty_hand", "blocked"),
    score=lambda s, rules, seat: len(s.hands[seat]),
    best_score="lowest",
    played_for="win",
    features=features,
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(cards.name(card), "") for card in range(52)]),
    search=wb.Search(budget=200),
)
