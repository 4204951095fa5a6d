"""What a card can do beyond its numbers. The column `effect` names one of these."""

import workbench as wb
from workbench.games.bazaar.rules import draw, gain, gain_up_to, is_hit, trash_one
from workbench.games.bazaar.state import Reward, Rules, State, Ware


def scrap(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    for _ in range(ware.amount):
        card = yield from trash_one(s, rules)
        if card == wb.NO_CARD:
            break


def barter(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    card = yield from trash_one(s, rules)
    if card != wb.NO_CARD:
        yield from gain_up_to(s, rules, rules.cards[card].cost + ware.amount)


def order(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    yield from gain_up_to(s, rules, ware.amount)


def rummage(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    me, dropped = s.players[s.player], 0
    while dropped < ware.amount:
        card: wb.Card = yield wb.ask(s.player, [*s.stall, wb.NO_CARD], "discard")
        if card == wb.NO_CARD:
            break
        s.move(card, s.stall, me.discard)
        dropped += 1
    draw(s, me, s.stall, dropped, dice)


def juggle(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    reward = yield wb.ask(s.player, Reward, "take")
    if reward == Reward.COINS:
        s.coins += ware.amount
    else:
        draw(s, s.players[s.player], s.stall, ware.amount, dice)


def bundle(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> None:
    s.coins += ware.amount * s.stall.count(ware.other)


def tax(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    for seat in range(rules.players):
        if (yield from is_hit(s, rules, dice, seat)):
            rival = s.players[seat]
            while len(rival.hand) > max(0, ware.amount):
                card = yield wb.ask(seat, rival.hand, "discard")
                s.move(card, rival.hand, rival.discard)


def lend(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    for seat in range(rules.players):
        if (yield from is_hit(s, rules, dice, seat)):
            gain(s, rules, seat, ware.other)


def pilfer(s: State, rules: Rules, dice: wb.Dice, ware: Ware) -> wb.Script:
    for seat in range(rules.players):
        rival = s.players[seat]
        hit = yield from is_hit(s, rules, dice, seat)
        if hit and rival.deck:
            s.show(rival.deck, top=1)
            wb.log("Seat {} shows the top card of their deck.", seat, reveal=True)
            card: wb.Card = yield wb.ask(s.player, (rival.deck[-1], wb.NO_CARD), "knock_off")
            if card != wb.NO_CARD:
                s.draw(rival.deck, rival.discard)


EFFECTS = [scrap, barter, order, rummage, juggle, bundle, tax, lend, pilfer]
