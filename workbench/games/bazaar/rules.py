"""Bazaar's rules, in the order of its rulebook. The cards' numbers are in cards.csv."""

import workbench as wb
from workbench.games.bazaar.state import MOST_OWNED, Player, Rules, State
from workbench.parts import tracks


def trade(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    for card in range(len(rules.cards)):
        s.stock.append(rules.cards[card].copies)
        for seat in range(rules.players):
            for _ in range(rules.cards[card].start):
                give(s, rules, seat, card)
    for seat in range(rules.players):
        draw(s, s.players[seat], s.players[seat].hand, rules.hand_size, dice)
    while s.length < rules.rounds and all(each.points < rules.goal for each in s.players):
        s.length += 1
        for seat in range(rules.players):
            yield from take_turn(s, rules, dice, seat)
    tracks.leader_wins(s, [each.points for each in s.players], rules.players)


def take_turn(s: State, rules: Rules, dice: wb.Dice, seat: int) -> wb.Script:
    """Lay out your hand, play a trader, count your money, buy a card, and draw a new hand."""
    me = s.players[seat]
    s.draw(me.hand, s.stall, len(me.hand))
    wb.log("Seat {} lays out a stall.", seat, reveal=True)
    s.coins, s.plays, s.buys, me.purse = me.purse, 1, 1, 0
    while s.plays > 0 and any(rules.cards[card].kind == "trader" for card in s.stall):
        yield wb.turn(seat, play, shop)
    s.plays = 0
    s.coins += sum(rules.cards[card].coins for card in s.stall if rules.cards[card].kind == "money")
    while s.buys > 0:
        yield wb.turn(seat, buy, done)
    me.purse = max(0, min(s.coins, rules.change))
    s.draw(s.played, me.discard, len(s.played))
    s.draw(s.stall, me.discard, len(s.stall))
    draw(s, me, me.hand, rules.hand_size, dice)


@wb.move
def play(s: State, rules: Rules, dice: wb.Dice, card: wb.Card) -> wb.Script:
    """Play a trader from your stall: take what it shows, and then do what it says."""
    wb.require(card in s.stall and rules.cards[card].kind == "trader")
    ware = rules.cards[card]
    s.move(card, s.stall, s.played)
    s.coins += ware.coins
    s.plays += ware.plays - 1
    s.buys += ware.buys
    draw(s, s.players[s.player], s.stall, ware.draw, dice)
    yield from ware.effect(s, rules, dice, ware)


@wb.move("go shopping")
def shop(s: State) -> None:
    s.plays = 0


@wb.move
def buy(s: State, rules: Rules, card: wb.Card) -> None:
    """Pay for a card from the market, and put it on your discard pile."""
    wb.require(can_gain(s, rules, card, s.coins))
    s.coins -= rules.cards[card].cost
    s.buys -= 1
    gain(s, rules, s.player, card)


@wb.move("end turn")
def done(s: State) -> None:
    s.buys = 0


def draw(s: State, me: Player, pile: list[wb.Card], count: int, dice: wb.Dice) -> None:
    """When your deck runs out, shuffle your discard pile to make a new one."""
    short = count - len(me.deck)
    s.draw(me.deck, pile, count)
    if short > 0:
        s.shuffle_in(me.discard, me.deck, dice)
        s.draw(me.deck, pile, short)
    if pile is s.stall and count > 0:
        wb.log("{} drawn.", count, reveal=True)


def can_gain(s: State, rules: Rules, card: int, coins: int) -> bool:
    return rules.cards[card].cost <= coins and s.stock[card] > 0


def gain(s: State, rules: Rules, seat: int, card: int) -> None:
    if card != wb.NO_CARD and s.stock[card] > 0:
        s.stock[card] -= 1
        give(s, rules, seat, card)


def give(s: State, rules: Rules, seat: int, card: int) -> None:
    me = s.players[seat]
    if len(me.owned) < MOST_OWNED:
        me.discard.append(card)
        me.owned.append(card)
        me.points += rules.cards[card].points


def trash_one(s: State, rules: Rules) -> wb.Script:
    card: wb.Card = yield wb.ask(s.player, [*s.stall, wb.NO_CARD], "trash")
    if card != wb.NO_CARD:
        s.stall.remove(card)
        s.players[s.player].owned.remove(card)
        s.players[s.player].points -= rules.cards[card].points
    return card


def gain_up_to(s: State, rules: Rules, cost: int) -> wb.Script:
    wares = [n for n in range(len(s.stock)) if can_gain(s, rules, n, cost)] or [wb.NO_CARD]
    card: wb.Card = yield wb.ask(s.player, wares, "gain")
    gain(s, rules, s.player, card)


def is_hit(s: State, rules: Rules, dice: wb.Dice, seat: int) -> wb.Script:
    """An attack hits each rival who does not discard a guard. All are asked, so that none tells."""
    if seat == s.player:
        return False
    rival = s.players[seat]
    guard: wb.Card = yield wb.ask(
        seat, [*(card for card in rival.hand if rules.cards[card].guards), wb.NO_CARD], "guard"
    )
    if guard != wb.NO_CARD:
        s.move(guard, rival.hand, rival.discard)
        draw(s, rival, rival.hand, 1, dice)
    return guard == wb.NO_CARD
