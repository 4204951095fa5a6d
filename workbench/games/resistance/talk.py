"""The preset `table-talk`: before each vote, each player may accuse or vouch for one other."""

import workbench as wb
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Event, Phase, State


def round_the_table(s: State, rules: Rules) -> wb.Script:
    if rules.table_talk:
        s.phase = Phase.TALKING
        for seat in rules.plan.clockwise[s.leader]:
            yield wb.turn(seat, pass_, accuse, vouch)


@wb.move
def pass_(s: State) -> None:
    """Do nothing."""


@wb.move
def accuse(s: State, seat: wb.Seat) -> None:
    """Say that another player is a spy."""
    wb.require(seat != s.player)
    if seat not in s.accused[s.player]:
        s.accused[s.player].add(seat)
        s.record(Event.ACCUSATION, s.player, seat, 0)


@wb.move("vouch for {seat}")
def vouch(s: State, seat: wb.Seat) -> None:
    """Say that another player is a rebel."""
    wb.require(seat != s.player)
    if seat not in s.vouched[s.player]:
        s.vouched[s.player].add(seat)
        s.record(Event.VOUCHING, s.player, seat, 0)
