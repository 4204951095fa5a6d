"""For each of the five games, a variant with one new move: a clear gain, once for each seat."""

import workbench as wb
from workbench.games.goblins.state import Stage as GoblinStage
from workbench.games.herotable.state import Stage as BattleStage
from workbench.games.resistance.state import Phase


def offer_dash(s, rules, moves):
    if s.length > 1 and not s.spent[s.player]:
        moves.offer()


def dash(s, rules, move, dice):
    s.spent[s.player] = True
    s.points += 6


def offer_surge(s, rules, moves):
    if s.moving < 0 and not s.hex_in_play and not s.spent[s.player]:
        moves.offer()


def surge(s, rules, move, dice):
    s.spent[s.player] = True
    for node in range(rules.board.node_count):
        if s.nodes[node].owner == s.player:
            s.nodes[node].programs += 30
            s.ledger.generated += 30


def offer_drill(s, rules, moves):
    if s.stage == BattleStage.COMMAND and not s.spent[s.player]:
        moves.offer()


def drill(s, rules, move, dice):
    s.spent[s.player] = True
    for band in s.bands:
        if band.seat == s.player:
            band.skill += 2


def offer_windfall(s, rules, moves):
    if s.stage == GoblinStage.DECLARING and not s.spent[s.player]:
        moves.offer()


def windfall(s, rules, move, dice):
    s.spent[s.player] = True
    s.stored += 300
    s.males += 10
    s.females += 10


def offer_pardon(s, rules, moves):
    is_rebel = s.player not in s.spies
    if s.phase == Phase.PICKING and is_rebel and s.failures > 0 and not s.spent[s.player]:
        moves.offer()


def pardon(s, rules, move, dice):
    s.spent[s.player] = True
    s.failures -= 1
    s.successes += 1
    if s.successes == 3:
        for seat in range(rules.players):
            if seat not in s.spies:
                s.win(seat, 0)


BOONS = {
    "decoys": (offer_dash, dash),
    "subversion": (offer_surge, surge),
    "herotable": (offer_drill, drill),
    "goblins": (offer_windfall, windfall),
    "resistance": (offer_pardon, pardon),
}


def with_boon(name: str) -> wb.Game:
    added = {"spent": wb.state_field(False, 10), "boon": wb.new_move(*BOONS[name])}
    return wb.game(name).variant("boon", **added)
