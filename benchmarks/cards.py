"""Card games from a sheet: python benchmarks/cards.py

Needs the `bench` extra. A buying plan beside pyminion's, on one thread in processor time; the wait
for figures after an edit; a table of 500 cards; how often a sound set is flagged; and the whole
report on Bazaar.
"""

import logging
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from pyminion.bots.bot import Bot, BotDecider
from pyminion.expansions.base import base_set, gold, province, silver, smithy
from pyminion.game import Game
from timing import games_a_second, seconds

import workbench as wb

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "workbench/cli/starter/cards"
PLAN = "buy Prize; Gold; one Smith; Silver; play Smith"


class OneSmith(BotDecider):
    has_smith = False

    def action_priority(self, player, game):
        yield smithy

    def buy_priority(self, player, game):
        money = player.state.money
        if 4 <= money < 6 and not self.has_smith:
            self.has_smith = True
            yield smithy
        yield from (card for card, cost in ((province, 8), (gold, 6), (silver, 3)) if money >= cost)


def pyminions_turns():
    player = Bot(decider=OneSmith())
    game = Game([player], [base_set], [smithy], log_stdout=False)
    game.start()
    prizes = next(pile for pile in game.supply.piles if pile.name == "Province")
    last = len(prizes) - 4
    while len(prizes) > last:
        player.take_turn(game)
    return player.turns


def beside_pyminion(game):
    logging.disable()
    alone = game.with_cards(ROOT / "tests/cards/plain.csv").variant(players=1, goal=4)
    turns = wb.simulate(alone, PLAN, 20_000, progress=False).table.length.mean()
    ours, began = games_a_second(alone, PLAN), time.thread_time()
    their_turns = np.mean([pyminions_turns() for _ in range(1_000)])
    theirs = 1_000 / (time.thread_time() - began)
    print(f"{ours:,.0f} games a second, of {turns:.2f} turns;", end=" ")
    print(f"pyminion {theirs:,.0f}, of {their_turns:.2f}: {ours / theirs:.0f} times")


def after_an_edit(game):
    def figures(path):
        return wb.simulate(game.with_cards(path), game.quick_bot, 2_000, progress=False)

    text = game.cards.file.read_text()
    figures(game.cards.file)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "cards.csv")).write_text(text + "Newcomer,money,5,8,,,3\n")
        print(f"{game.name}: 2,000 games {seconds(lambda: figures(path)):.2f} s after a new row")


def five_hundred(game):
    rows = game.cards.table
    more = [rows[1 + n % 3] | {"name": f"Coin {n}"} for n in range(500 - len(rows))]
    large = game.variant(cards=[*rows, *more])
    print(f"500 cards: {games_a_second(large, 'keen', at_least=0.3):,.0f} games a second")
    taken = seconds(lambda: wb.card_report(large, "keen", 40, progress=False))
    print(f"500 cards: a report of 40 games a card in {taken:.0f} s")


def false_alarms(game, tries=20):
    reports = (wb.card_report(game, "keen", 300, seed, progress=False) for seed in range(tries))
    flagged = sum(bool(each.too_strong or each.never_worth_it or each.pairs) for each in reports)
    print(f"the starter's cards are flagged in {flagged} of {tries} reports")


def whole_report(game):
    began, spent = time.perf_counter(), time.process_time()
    report = wb.card_report(game, progress=False)
    wall, spent = time.perf_counter() - began, time.process_time() - spent
    print(f"{report}\n\n{wall:.0f} s on {os.cpu_count()} cores; {spent:.0f} s of processor time")


if __name__ == "__main__":
    starter, bazaar = wb.game(STARTER), wb.game("bazaar")
    beside_pyminion(starter)
    after_an_edit(bazaar)
    five_hundred(starter)
    false_alarms(starter)
    whole_report(bazaar)
