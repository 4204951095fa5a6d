"""A small deck-builder, as a newcomer would write it: names throughout, and choices in effects."""

from dataclasses import dataclass
from enum import IntEnum

import workbench as wb
from workbench.parts import tracks


class Card(IntEnum):
    COPPER, SILVER, ESTATE, PROVINCE, SMITHY, MILITIA, CELLAR = range(7)


@dataclass(frozen=True)
class Info:
    cost: int
    coins: int = 0
    points: int = 0
    action: bool = False


CARDS = {
    Card.COPPER: Info(0, 1),
    Card.SILVER: Info(3, 2),
    Card.ESTATE: Info(2, points=1),
    Card.PROVINCE: Info(6, points=6),
    Card.SMITHY: Info(4, action=True),
    Card.MILITIA: Info(4, 2, action=True),
    Card.CELLAR: Info(2, action=True),
}


class Player(wb.Record):
    deck: list[Card] = wb.pile(60, seen_by="nobody")
    hand: list[Card] = wb.pile(60, seen_by="owner")
    discard: list[Card] = wb.pile(60)


class State(wb.CardState):
    players: list[Player] = wb.array(2)
    supply: list[int] = wb.array(len(Card), fill=6)
    in_play: list[Card] = wb.pile(60)
    coins: int


def draw(s, me, count, dice):
    for _ in range(count):
        if not me.deck:
            s.draw(me.discard, me.deck, len(me.discard))
            s.shuffle(me.deck, dice)
        s.draw(me.deck, me.hand)


def discard_down(s, seat, size):
    them = s.players[seat]
    while len(them.hand) > size:
        card = yield wb.ask(seat, them.hand, "discard")
        s.move(card, them.hand, them.discard)


@wb.move("play {card}")
def action(s, dice, card: Card):
    me = s.players[s.player]
    wb.require(card in me.hand and CARDS[card].action)
    s.move(card, me.hand, s.in_play)
    wb.log("{} is played.", Card(card).name)
    s.coins += CARDS[card].coins
    if card == Card.SMITHY:
        draw(s, me, 3, dice)
    elif card == Card.MILITIA:
        yield from discard_down(s, 1 - s.player, 3)
    else:
        dropped = 0
        while me.hand:
            if not (yield wb.ask(s.player, [True, False], "another")):
                break
            yield from discard_down(s, s.player, len(me.hand) - 1)
            dropped += 1
        draw(s, me, dropped, dice)


@wb.move
def buy(s, card: Card):
    wb.require(s.supply[card] > 0 and CARDS[card].cost <= s.coins)
    s.supply[card] -= 1
    s.players[s.player].discard.append(card)


@wb.move
def skip(s):
    pass


def score(s, rules, seat):
    me = s.players[seat]
    return sum(CARDS[card].points for card in me.deck + me.hand + me.discard)


def play(s, rules, dice):
    for me in s.players:
        me.discard.extend([Card.COPPER] * 7 + [Card.ESTATE] * 3)
        draw(s, me, 5, dice)
    for _ in range(12):
        for seat, me in enumerate(s.players):
            s.coins = 0
            yield wb.turn(seat, action, skip)
            for card in list(me.hand):
                if CARDS[card].coins and not CARDS[card].action:
                    s.move(card, me.hand, s.in_play)
                    s.coins += CARDS[card].coins
            yield wb.turn(seat, buy, skip)
            s.draw(s.in_play, me.discard, len(s.in_play))
            s.draw(me.hand, me.discard, len(me.hand))
            draw(s, me, 5, dice)
    tracks.leader_wins(s, [score(s, rules, seat) for seat in range(2)], 2)


GAME = wb.define("mini", state=State, play=play, score=score)
