"""Kuhn poker: three cards and one bet, the smallest game in which bluffing pays."""

import workbench as wb
from workbench.parts import cards, pictures, sheets

CHECK, BET, CALL, FOLD = range(4)
SHOWDOWN, FOLDED = range(2)


class Rules(wb.Rules):
    ante: int = wb.rule(1, "Chips that each player puts in first.", low=1, high=5, origin="stated")
    bet: int = wb.rule(1, "Chips in a bet.", low=1, high=10, origin="stated")


class State(wb.State):
    deck: list[wb.Int8] = wb.pile(3)
    hands: list[list[wb.Int8]] = wb.pile(2, 1)
    unseen: list[wb.Int8] = wb.pile(3)
    stakes: list[wb.Int8] = wb.array(2)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    cards.new_deck(s.deck, 3, dice)
    cards.deal(s.deck, s.hands, 2, 1)
    wb.fill(s.stakes, rules.ante)


def faces_bet(s: State) -> bool:
    """Whether the player must call or fold."""
    return s.stakes[0] != s.stakes[1]


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    moves.add(FOLD if faces_bet(s) else CHECK)
    moves.add(CALL if faces_bet(s) else BET)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if move.kind in (BET, CALL):
        s.stakes[s.player] += rules.bet
    if move.kind == FOLD:
        s.win(1 - s.player, FOLDED)
    elif move.kind == CALL or (move.kind == CHECK and s.player == 1):
        s.win(0 if s.hands[0][0] > s.hands[1][0] else 1, SHOWDOWN)
    s.player = 1 - s.player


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
    legal_moves=legal_moves,
    apply=apply,
    replaceable=[faces_bet, winnings],
    conceal=cards.conceal,
    imagine=cards.imagine,
    seat_names=("First", "Second"),
    kinds=("check", "bet", "call", "fold"),
    endings=("showdown", "fold"),
    score=score,
    bots={"equilibrium": equilibrium},
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(face, "") for face in "JQK"]),
)
