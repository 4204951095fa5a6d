"""Bazaar, put together."""

from pathlib import Path

import workbench as wb
from workbench.games.bazaar import bots, rules, scene
from workbench.games.bazaar.effects import EFFECTS
from workbench.games.bazaar.state import Kind, Rules, State

GAME = wb.define(
    "bazaar",
    summary="Build a deck of money and traders, and be the first to buy palaces with it.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    play=rules.trade,
    effects=EFFECTS,
    replaceable=[rules.take_turn, rules.play, rules.buy, rules.draw, rules.is_hit],
    kinds=Kind,
    length_unit="rounds",
    score=lambda s, rules, seat: s.players[seat].points,
    played_for="win",
    standing=bots.standing,
    bots={"trader": bots.trader, "miser": bots.miser},
    search=wb.Search(budget=60, guide="trader", caution=1.5),
    learning=wb.Learning(weights=Path(__file__).with_name("learned.bot")),
    grant=rules.give,
    taken_by=("buy", "gain"),
    scene=scene.scene,
    rulebook=scene.rulebook,
)
