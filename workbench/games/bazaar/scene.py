"""Bazaar's board and its rulebook."""

from collections.abc import Sequence
from typing import Any

import workbench as wb
from workbench.games.bazaar.state import Kind, Rules, State
from workbench.parts import pictures

PROMPTS = {
    Kind.PLAY: "Play a trader from your stall, or go shopping.",
    Kind.BUY: "Buy a card from the market, or end your turn.",
    Kind.DONE: "You can afford nothing.",
    Kind.GAIN: "Choose a card from the market to gain.",
    Kind.TRASH: "Choose a card on your stall to trash for good.",
    Kind.DISCARD: "Choose a card to discard.",
    Kind.GUARD: "You are attacked. You may discard a guard to be safe.",
    Kind.TAKE: "Take coins, or cards?",
    Kind.KNOCK_OFF: "Have your rival discard the top card of their deck?",
}


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    kinds = sorted({Kind(move.kind) for move in view.moves})
    picture = wb.Scene(14.6, 0, prompt=PROMPTS.get(kinds[0], "") if kinds else "")
    sheet, seats = rules.cards, range(rules.players)

    def show(title: str, held: Sequence[int], moves: dict[int, str], **look: Any) -> None:
        if view.narrow:
            pictures.card_list(picture, title, sheet, held, moves, notes=look.get("notes"))
        else:
            y, fill = picture.height, look.pop("fill", "muted")
            picture.text(0, y + 0.25, title, size=0.27, align="start", bold=True, fill=fill)
            pictures.card_rows(picture, 0, y + 0.5, sheet, held, moves, **look)

    for_sale = [card for card in range(len(sheet)) if s.stock[card] > 0]
    left = {card: f"{s.stock[card]} left" for card in for_sale}
    taking = view.clicks("buy") | view.clicks("gain")
    market = f"The market, in round {s.length}", for_sale, taking
    if not view.narrow:
        show(*market, notes=left)

    is_mine = view.seat is not None and not s.players[view.seat].hand
    using = view.clicks("play") | view.clicks("trash") | (view.clicks("discard") if is_mine else {})
    if not s.over:
        money = sum(sheet[card].coins for card in s.stall if sheet[card].kind == "money")
        coins = s.coins + money * (s.plays > 0)
        purse = f"Coins: {coins}, plays: {s.plays}, buys: {s.buys}"
        picture.prompt += f" {purse}." * view.narrow
        show(f"The stall. {purse}", s.stall, using)
    if s.played:
        show("Played", s.played, {}, brief=True)

    for seat in seats:
        me, mark = s.players[seat], picture.seat_mark(seat)
        if me.hand and not s.over:
            held = view.clicks("guard") | view.clicks("discard") if seat == view.seat else {}
            title = f"{mark} {view.names[seat]}: hand"
            show(title, me.hand, held, brief=True, fill=picture.seat_colour(seat))
    if view.narrow:
        show(*market, notes=left)
    clickable = picture.moves()
    for name in view.moves.values():
        if name not in clickable:
            picture.button(name[0].upper() + name[1:], move=name)
    picture.pixels = round(58 * max(picture.width, picture.height))

    rows = [
        (picture.seat_mark(seat), each.points, each.purse, len(each.deck), len(each.discard))
        for seat, each in zip(seats, s.players, strict=False)
    ]
    picture.table(f"First to {rules.goal}", ["", "Points", "Purse", "Deck", "Discard"], rows)
    owned = sorted({card for each in s.players for card in each.owned})
    counts = [[sheet[n].name, *(s.players[k].owned.count(n) or "" for k in seats)] for n in owned]
    picture.table("Who owns what", ["", *map(picture.seat_mark, seats)], counts)
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    start = " and ".join(f"{ware.start} × {ware.name}" for ware in rules.cards if ware.start)
    change = f" Keep up to {rules.change} of your unspent coins for next turn." * bool(rules.change)
    return {
        "Set up": f"Each player shuffles a deck of {start}, and draws {rules.hand_size}. The other "
        "cards are the market, in a pile for each name.",
        "Your turn": "Lay your hand face up as your stall, where all that you draw this turn goes "
        "too. You have one play and one buy. A play uses a trader on your stall: take what it "
        "shows, and then do what it says. Then add the coins of your money, and with each buy take "
        f"one card that you can pay for.{change} Discard your stall and what you played, and draw "
        f"{rules.hand_size}.",
        "Cards": "What you buy or gain goes on your discard pile. When your deck runs out, shuffle "
        "that to make a new one. A trashed card leaves the game.",
        "Icons": "A gold disc is a coin, a star a point, a blue card a card to draw, an arrow one "
        "more play, and a basket one more buy.",
        "The end": f"Once someone's cards are worth {rules.goal} points at the end of a round, or "
        f"after {rules.rounds} rounds, the most points win.",
    }
