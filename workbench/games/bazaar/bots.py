"""Scripted bots. They judge a card by its columns, so they can play any sheet."""

import workbench as wb
from workbench.games.bazaar.state import Kind, Reward, Rules, State, Ware

WHIM = 0.6


def use_of(ware: Ware) -> float:
    """About how many coins it is worth in a hand."""
    extras = 0.2 * ware.plays + 0.1 * ware.buys + (0.9 if ware.effect else 0.0)
    return ware.coins + ware.draw + extras


def wish_for(s: State, rules: Rules, card: int, likes_traders: bool) -> float:
    """Early on a card is as good as it is useful, and towards the end as good as its points."""
    ware, owned = rules.cards[card], s.players[s.player].owned
    lateness = max(each.points for each in s.players) / rules.goal
    use = use_of(ware)
    if ware.kind == "trader":
        rivals = sum(rules.cards[n].kind == "trader" and rules.cards[n].plays == 0 for n in owned)
        is_crowded = ware.plays == 0 and 8 * rivals >= len(owned)
        use = use if likes_traders and not is_crowded else 0.0
    return (use - 1.2) * max(0.1, 1 - lateness) + ware.points * (0.3 + lateness)


def appeal(s: State, rules: Rules, move: wb.Move, likes_traders: bool) -> float:
    """Doing nothing has 0."""
    if move.kind == Kind.TAKE:
        return 1.0 if move.a == Reward.COINS else 0.0
    if move.kind in (Kind.SHOP, Kind.DONE) or move.a == wb.NO_CARD:
        return 0.0
    ware = rules.cards[move.a]
    if move.kind in (Kind.BUY, Kind.GAIN):
        return wish_for(s, rules, move.a, likes_traders)
    if move.kind == Kind.TRASH:
        return -wish_for(s, rules, move.a, True) if use_of(ware) <= 1 else -9.0
    if move.kind == Kind.DISCARD:
        return 1.1 - use_of(ware)
    if move.kind == Kind.KNOCK_OFF:
        return use_of(ware) - 1.1
    return 1 + use_of(ware) + 9 * ware.plays


def whim(mood: int, card: int) -> float:
    return 1 + WHIM * (mood * (card + 2) * (card + mood) % 101) / 101


def trader(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Buys what looks most useful, with a trader for every eight cards, and then turns to points.

    Its taste wavers, so that it tries every card that looks nearly as good as the best.
    """
    mood = dice.roll(1_000)  # one roll, so that a card that is barred changes no other's appeal
    return max(moves, key=lambda move: appeal(s, rules, move, True) * whim(mood, move.a))


def miser(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Buys only money and holdings."""
    return max(moves, key=lambda move: appeal(s, rules, move, False))


def standing(s: State, rules: Rules, seat: int) -> float:
    best_rival = max(s.players[other].points for other in range(rules.players) if other != seat)
    return 0.5 + (s.players[seat].points - best_rival) / (2 * rules.goal)
