"""Leduc poker: six cards and two rounds of betting, small enough for `wb.solve`."""

from enum import IntEnum

import workbench as wb
from workbench.parts import pictures, sheets


class Face(IntEnum):
    JACK, QUEEN, KING, ACE = range(4)

    def __str__(self) -> str:
        return self.name.lower()


class Ending(IntEnum):
    SHOWDOWN, FOLD, SPLIT = range(3)


class Rules(wb.Rules):
    faces: int = wb.rule(3, "Faces in the pack, with two of each.", low=2, high=4, origin="stated")
    first_bet: int = wb.rule(2, "Chips in a first-round bet.", low=1, high=10, origin="stated")
    second_bet: int = wb.rule(4, "Chips in a second-round bet.", low=1, high=10, origin="stated")
    bets: int = wb.rule(2, "Bets and raises in a round, at most.", low=1, high=4, origin="stated")


class State(wb.CardState):
    deck: list[Face] = wb.pile(8, seen_by="nobody")
    hands: list[list[Face]] = wb.pile(2, 1, seen_by="owner")
    table: list[Face] = wb.pile(1)
    stakes: list[wb.Int8] = wb.array(2, fill=1)
    bets: wb.Int8


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    for card in range(2 * rules.faces):
        s.deck.append(Face(card // 2))
    s.shuffle(s.deck, dice)
    for hand in s.hands:
        s.draw(s.deck, hand)
    yield from betting(s)
    if not s.over:
        s.draw(s.deck, s.table)
        wb.log("The {} is turned up.", Face(s.table[0]), reveal=True)
        yield from betting(s)
    if not s.over:
        show_down(s)


def betting(s: State) -> wb.Script:
    s.bets = 0
    yield wb.turn(0)
    yield wb.turn(1)
    while s.stakes[0] != s.stakes[1]:
        yield wb.turn(1 - s.player)


@wb.move
def check(s: State) -> None:
    wb.require(s.bets == 0)


@wb.move
def fold(s: State) -> None:
    wb.require(s.bets > 0)
    s.win(1 - s.player, Ending.FOLD)


@wb.move
def call(s: State) -> None:
    wb.require(s.bets > 0)
    s.stakes[s.player] = s.stakes[1 - s.player]


@wb.move
def bet(s: State, rules: Rules) -> None:
    """Match the other player's stake, and add a bet to it."""
    wb.require(s.bets < rules.bets)
    s.stakes[s.player] = s.stakes[1 - s.player] + (rules.second_bet if s.table else rules.first_bet)
    s.bets += 1


def strength(s: State, seat: int) -> int:
    """A pair with the card on the table beats all else. Otherwise the higher card wins."""
    return len(Face) if s.hands[seat][0] == s.table[0] else s.hands[seat][0]


def show_down(s: State) -> None:
    if strength(s, 0) == strength(s, 1):
        s.end(Ending.SPLIT)
    else:
        s.win(0 if strength(s, 0) > strength(s, 1) else 1, Ending.SHOWDOWN)


def score(s: State, rules: Rules, seat: int) -> int:
    return s.stakes[1 - seat] if s.winners[seat] else -s.stakes[seat] if s.winners[1 - seat] else 0


def letter(card: int) -> str:
    return Face(card).name[0]


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    prompt = "A pair with the table's card wins, or else the higher card." if view.moves else ""
    picture = wb.Scene(7, 2.7, prompt=prompt, pixels=480)
    for seat in range(2):
        x = 1 + 5 * seat
        picture.text(x, 0.25, view.names[seat], size=0.3, bold=True)
        pictures.hand(picture, x - 0.5, 1.3, s.hands[seat], face=letter)
        picture.text(x, 2.35, f"Staked: {s.stakes[seat]}", size=0.28, fill="muted")
    picture.text(3.5, 0.25, "Table", size=0.3, fill="muted")
    pictures.hand(picture, 3, 1.3, s.table or [wb.NO_CARD], face=letter)
    picture.text(3.5, 2.35, f"Pot: {sum(s.stakes)}", size=0.28, bold=True)
    for name in view.moves.values():
        picture.button("Raise" if name == "bet" and s.bets else name.capitalize(), move=name)
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    return {
        "Play": "Shuffle two each of [faces] faces. Each player stakes 1 and takes a card. After a "
        "round of betting, turn up a card and bet again.",
        "Betting": "In turn, check or bet; facing a bet, fold, call or raise, up to [bets] bets in "
        f"a round. A bet is {rules.first_bet} in the first round, and then {rules.second_bet}.",
        "Score": "[strength] Your score is the chips that you win or lose.",
    }


GAME = wb.define(
    "leduc-poker",
    summary="One card each and one on the table, from a pack of six, and two rounds of betting.",
    rules=Rules,
    state=State,
    play=play,
    moves=[check, fold, call, bet],
    replaceable=[bet, strength],
    seat_names=("First", "Second"),
    endings=Ending,
    score=score,
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards(
        "Cards", [(letter(card // 2), "") for card in range(2 * rules.faces)]
    ),
)
