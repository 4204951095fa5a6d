"""Border: each of you drives a cart across the border, and guards it against the other's."""

from enum import IntEnum

import workbench as wb


class Cargo(IntEnum):
    WOOL, SILK = range(2)


class Order(IntEnum):
    WAVE, SEARCH = range(2)


class Rules(wb.Rules):
    profit: int = wb.rule(4, "Coins for silk that is waved through.", low=1, high=12)
    fine: int = wb.rule(6, "Coins lost for silk that is found.", low=0, high=12)
    apology: int = wb.rule(0, "Coins for wool that is searched.", low=0, high=12)


class State(wb.State):
    carts: list[Cargo] = wb.array(2, seen_by="owner")
    coins: list[int] = wb.array(2)


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    loads = yield wb.ask_all(Cargo, "load")
    for seat in range(2):
        s.carts[seat] = loads[seat]
    orders = yield wb.ask_all(Order, "guard")
    for seat in range(2):
        paid = payment(rules, s.carts[seat], orders[1 - seat])
        wb.log("Seat {} gets {} for its cart.", seat, paid, reveal=True)
        s.coins[seat] += paid
        s.coins[1 - seat] -= paid
    if s.coins[0] == 0:
        s.end()
    else:
        s.win(0 if s.coins[0] > 0 else 1)


def payment(rules: Rules, cargo: int, order: int) -> int:
    """What the guard pays the driver."""
    if cargo == Cargo.SILK:
        return -rules.fine if order == Order.SEARCH else rules.profit
    return rules.apology if order == Order.SEARCH else 0


GAME = wb.define(
    "border", rules=Rules, state=State, play=play, score=lambda s, rules, seat: s.coins[seat]
)
