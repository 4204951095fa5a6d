"""Kuhn poker: three cards and one bet, the smallest game in which bluffing pays."""

import workbench as wb
from workbench.parts import pictures, sheets

SHOWDOWN, FOLDED = range(2)


class Rules(wb.Rules):
    ante: int = wb.rule(1, "Chips that each player puts in first.", low=1, high=5, origin="stated")
    bet: int = wb.rule(1, "Chips in a bet.", low=1, high=10, origin="stated")


class State(wb.CardState):
    deck: list[wb.Int8] = wb.pile(3, seen_by="nobody")  # the jack is 0, the queen 1, the king 2
    hands: list[list[wb.Int8]] = wb.pile(2, 1, seen_by="owner")
    stakes: list[wb.Int8] = wb.array(2)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.deck.extend(range(3))
    s.shuffle(s.deck, dice)
    for hand in s.hands:
        s.draw(s.deck, hand)
    s.stakes = [rules.ante, rules.ante]


@wb.move
def check(s: State) -> None:
    """Bet nothing. If both do so, the cards are compared."""
    wb.require(not faces_bet(s))
    if s.player == 1:
        compare_cards(s)
    s.player = 1 - s.player


@wb.move
def bet(s: State, rules: Rules) -> None:
    """Raise your stake."""
    wb.require(not faces_bet(s))
    s.stakes[s.player] += rules.bet
    s.player = 1 - s.player


@wb.move
def call(s: State, rules: Rules) -> None:
    """Match the bet, and compare the cards."""
    wb.require(faces_bet(s))
    s.stakes[s.player] += rules.bet
    compare_cards(s)
    s.player = 1 - s.player


@wb.move
def fold(s: State) -> None:
    """Give up the pot."""
    wb.require(faces_bet(s))
    s.player = 1 - s.player
    s.win(s.player, FOLDED)


def faces_bet(s: State) -> bool:
    """Whether the player must call or fold."""
    return s.stakes[0] != s.stakes[1]


def compare_cards(s: State) -> None:
    s.win(0 if s.hands[0][0] > s.hands[1][0] else 1, SHOWDOWN)


def winnings(s: State, seat: int) -> int:
    """The chips that a seat has won, or lost, once the hand is over."""
    return 0 if not s.over else s.stakes[1 - seat] if s.winners[seat] else -s.stakes[seat]


def score(s: State, rules: Rules, seat: int) -> int:
    return winnings(s, seat)


# Kuhn's equilibrium for a bet of one ante, with the first player bluffing one jack in six.
# The chance of betting or calling with a jack, a queen and a king.
OPENING = (1 / 6, 0.0, 1 / 2)
AFTER_A_CHECK = (1 / 3, 0.0, 1.0)
AFTER_A_BET = (0.0, 1 / 3, 1.0)
AFTER_A_CHECK_AND_BET = (0.0, 1 / 2, 1.0)


def equilibrium(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    if s.player == 0:
        chances = AFTER_A_CHECK_AND_BET if faces_bet(s) else OPENING
    else:
        chances = AFTER_A_BET if faces_bet(s) else AFTER_A_CHECK
    return moves[-1] if dice.chance(chances[s.hands[s.player][0]]) else moves[0]


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    prompt = "The higher card takes the pot, unless its holder folds." if view.moves else ""
    picture = wb.Scene(5, 2.7, prompt=prompt, pixels=360)
    for seat in range(2):
        x = 1 + 3 * seat
        picture.text(x, 0.25, view.names[seat], size=0.3, bold=True)
        pictures.hand(picture, x - 0.5, 1.3, s.hands[seat], face=lambda card: "JQK"[card])
        picture.text(x, 2.35, f"Staked: {s.stakes[seat]}", size=0.28, fill="muted")
    picture.circle(2.5, 1.3, 0.45, fill="gold", tip="The pot")
    picture.text(2.5, 1.3, sum(s.stakes), bold=True, fill="black")
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    return {
        "Play": f"Each player stakes {rules.ante} and takes a card. In turn, check or bet "
        f"{rules.bet}; facing a bet, call or fold. Unless someone folds, the higher card wins.",
        "Score": "The winner takes the pot. Your score is the chips that you win or lose.",
    }


GAME = wb.define(
    "kuhn-poker",
    summary="One card each from a jack, a queen and a king, and one round of betting.",
    rules=Rules,
    state=State,
    setup=setup,
    moves=[check, fold, bet, call],
    replaceable=[faces_bet, winnings],
    seat_names=("First", "Second"),
    kinds=("check", "bet", "call", "fold"),
    endings=("showdown", "fold"),
    score=score,
    bots={"equilibrium": equilibrium},
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(face, "") for face in "JQK"]),
)
