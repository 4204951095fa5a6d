"""My Game: a small deck-builder. Its cards are in cards.csv. Change anything, and it is yours."""

from pathlib import Path
from typing import Literal

import workbench as wb
from workbench.parts import pictures, tracks


class Card(wb.Row):
    """The columns of cards.csv, beside `name`. One with a default may be left empty."""

    kind: Literal["treasure", "action", "prize"] = "action"
    cost: int
    start: int = 0  # copies in each player's first deck
    copies: int = 8  # to print
    basic: bool = False  # the card report does not judge it
    coins: int = 0
    draw: int = 0
    points: int = 0
    partner: wb.Card  # another card's name
    bonus: int = 0  # coins, if the partner is on the table too
    effect: wb.Effect  # one of the `effects` at the bottom
    text: str = ""
    art: str = ""


class Rules(wb.Rules):
    cards: wb.Sheet[Card] = wb.rule(Path(__file__).with_name("cards.csv"), "The cards.")
    players: int = wb.rule(2, "Players at the table.", low=1, high=4)
    hand_size: int = wb.rule(5, "Cards in a hand.", low=3, high=8)
    goal: int = wb.rule(27, "Points that make this round the last.", low=1, high=60)
    rounds: int = wb.rule(40, "Rounds in a game, at most.", low=5, high=60)


class State(wb.CardState):
    decks: list[list[wb.Card]] = wb.pile(4, 100, seen_by="nobody")
    discards: list[list[wb.Card]] = wb.pile(4, 100)
    table: list[wb.Card] = wb.pile(100)  # the hand of the player whose turn it is
    points: list[int] = wb.array(4)
    coins: int


def take_turns(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    for card in range(len(rules.cards)):
        for seat in range(rules.players):
            for _ in range(rules.cards[card].start):
                give(s, rules, seat, card)
    while s.length < rules.rounds and max(s.points) < rules.goal:
        s.length += 1
        for seat in range(rules.players):
            s.player, s.coins = seat, 0
            draw(s, rules.hand_size, dice)
            if any(rules.cards[card].kind == "action" for card in s.table):
                yield wb.turn(seat, play, skip)
            for card in s.table:
                if rules.cards[card].kind == "treasure":
                    s.coins += coins_from(s, rules.cards[card])
            yield wb.turn(seat, buy, skip)
            s.draw(s.table, s.discards[seat], len(s.table))
    tracks.leader_wins(s, s.points, rules.players)


@wb.move
def play(s: State, rules: Rules, dice: wb.Dice, card: wb.Card) -> wb.Script:
    wb.require(card in s.table and rules.cards[card].kind == "action")
    draw(s, rules.cards[card].draw, dice)
    s.coins += coins_from(s, rules.cards[card])
    yield from rules.cards[card].effect(s, rules, dice)


@wb.move
def buy(s: State, rules: Rules, card: wb.Card) -> None:
    wb.require(rules.cards[card].cost <= s.coins)
    give(s, rules, s.player, card)


@wb.move
def skip(s: State) -> None:
    pass


def coins_from(s: State, row: Card) -> int:
    return row.coins + (row.bonus if row.bonus and row.partner in s.table else 0)


def draw(s: State, count: int, dice: wb.Dice) -> None:
    """Draw to the table. When the deck runs out, the discards are shuffled to make a new one."""
    deck = s.decks[s.player]
    short = count - len(deck)
    s.draw(deck, s.table, count)
    if short > 0:
        s.shuffle_in(s.discards[s.player], deck, dice)
        s.draw(deck, s.table, short)
    if count:
        wb.log("Seat {} draws {}.", s.player, count, reveal=True)


def give(s: State, rules: Rules, seat: int, card: wb.Card) -> None:
    s.discards[seat].append(card)
    s.points[seat] += rules.cards[card].points


def sweep(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """An effect: a card does this if its `effect` says "sweep"."""
    card = yield wb.ask(s.player, [*s.table, wb.NO_CARD], "trash")
    if card != wb.NO_CARD:
        s.table.remove(card)
        s.points[s.player] -= rules.cards[card].points


def keen(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """A scripted bot. Each list of moves ends with doing nothing, and the others name a card."""
    if moves[-1].a == wb.NO_CARD:
        return moves[-1]
    best, most = moves[-1], 1.0
    for move in moves[:-1]:
        row = rules.cards[move.a]
        worth = row.coins + 0.7 * row.draw + row.points * (0.6 + max(s.points) / rules.goal / 2)
        if row.kind == "action" and s.coins and s.length > 2:
            continue  # it buys actions only at the start, since a turn has room for one
        if worth * (1 + dice.fraction() / 4) > most + 0.3:
            best, most = move, worth
    return best


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    picture = wb.Scene(10.4, 0, prompt="Choose a card." if view.moves else "")
    picture.text(0, 0.2, "For sale", size=0.3, align="start", bold=True)
    every = range(len(rules.cards))
    y = pictures.card_rows(picture, 0, 0.5, rules.cards, every, view.clicks("buy"))
    label = f"{view.names[s.player]}'s cards. Coins: {s.coins}"
    picture.text(0, y + 0.3, label, size=0.3, align="start", bold=True)
    using = view.clicks("play") | view.clicks("trash")
    pictures.card_rows(picture, 0, y + 0.6, rules.cards, s.table, using)
    for name in sorted(set(view.moves.values()) - picture.moves()):
        picture.button(name.capitalize(), move=name)
    picture.table(f"First to {rules.goal}", [], zip(view.names, s.points, strict=False))
    picture.pixels = round(55 * max(picture.width, picture.height))
    return picture


GAME = wb.define(
    "my-game",
    summary="Buy better cards for your deck, and then buy prizes with them.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    play=take_turns,
    effects=[sweep],
    grant=give,  # lets the card report hand out free cards, to measure what each is worth
    length_unit="rounds",
    bots={"keen": keen},
    search=wb.Search(budget=30, guide="keen"),
    scene=scene,
)
