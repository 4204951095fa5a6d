"""Herotable, put together."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.games.herotable import (
    bots,
    bouts,
    fighting,
    ground,
    metrics,
    orders,
    play,
    printing,
    scene,
    secrets,
    story,
    wording,
)
from workbench.games.herotable.battle import TRAITS
from workbench.games.herotable.features import features
from workbench.games.herotable.files import load_battle, shipped_battle
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Ending, Kind, State

IDEAS = (
    *("limit_break", "cavalry", "ninja_leaps", "terrain", "flanking", "visibility"),
    *("fine_movement", "forced_march", "feats"),
)


def _battle(name: str, help: str, **more: Any) -> wb.Preset:
    return wb.Preset(help, battle=shipped_battle(name), **more)


def _with_skilled_archers() -> dict[str, Any]:
    battle = shipped_battle("crossroads").model_dump(mode="json")
    for band in battle["bands"]:
        if "bows" in band["traits"]:
            band["skill"] = 6
    return battle


def _drawn_up() -> dict[str, Any]:
    """The default battle, with each side's squares the mirror image of the other's."""
    battle = shipped_battle("crossroads").model_dump(mode="json")
    for band, square in zip(battle["bands"], ("d5", "d6", "e5", "d4", "d3", "e4"), strict=True):
        band["square"] = square
    return battle


def _traits(rules: Rules) -> dict[str, Any]:
    """For the card report: the battle where seat 0's first band lacks each trait, and has it."""

    def changes(trait: str, has_it: bool) -> dict[str, Any]:
        battle = rules.battle.model_dump(mode="json")
        side = "attacker" if rules.attacker_seat == 0 else "defender"
        band = next(band for band in battle["bands"] if band["side"] == side)
        band["traits"] = [each for each in band["traits"] if each != trait] + [trait] * has_it
        return {"battle": battle}

    return {trait: (changes(trait, False), changes(trait, True)) for trait in TRAITS}


ORDERS: list[Callable[..., Any]] = [
    orders.done, orders.cancel, orders.move, orders.leave, orders.edge, orders.hold, orders.melee,
    orders.avoid, orders.charge, orders.shoot, orders.prepare, orders.feat, orders.continue_,
]  # fmt: skip
REPLACEABLE = [
    bouts.usable, bouts.roll_pool, bouts.roll_rank, bouts.advantage, bouts.melee_roll,
    bouts.melee_bonus, bouts.melee_harm, bouts.defense_of, bouts.missile_harm, ground.can_shoot,
    fighting.can_skirmish, bouts.skirmish_roll, bouts.skirmish, fighting.rest, fighting.roll_shocks,
    fighting.scatters, fighting.fells_hero, orders.move_segments, orders.shot_segments,
    ground.can_see, play.holds_field,
]  # fmt: skip

GAME = wb.define(
    "herotable",
    summary="Both sides write orders at once, then watch them play out, segment by segment.",
    rules=Rules,
    state=State,
    setup=play.setup,
    play=play.play,
    moves=ORDERS,
    replaceable=REPLACEABLE,
    seat_names=story.seat_names,
    kinds=Kind,
    endings=Ending,
    length_unit="phases",
    max_moves=100_000,
    conceal=secrets.conceal,
    imagine=secrets.imagine,
    secret_line=wording.secret_line,
    move_name=wording.move_name,
    standing=bots.standing,
    features=features,
    invariants=secrets.invariants,
    bots={b.__name__: b for b in (bots.aggressor, bots.skirmisher, bots.cautious, bots.dodger)},
    search=wb.Search(budget=200, guide="aggressor", horizon=60, caution=1.5),
    learning=wb.Learning(
        weights=Path(__file__).with_name("learned.bot"),
        advisers=["aggressor", "skirmisher", "cautious"],
    ),
    metrics=metrics.Metrics,
    observe=metrics.observe,
    scene=scene.scene,
    rulebook=printing.rulebook,
    printables=printing.printables,
    charts=scene.charts,
    things=_traits,
    map_field="battle",
    read_map=load_battle,
    editors={"battle": "workbench.games.herotable.tools.editor:BattleEditor"},
    pages={
        "Battle editor": "workbench.games.herotable.tools.editor:BattleWorkshop",
        "Calculator": "workbench.games.herotable.tools.calculator:Calculator",
    },
    reports={
        "Save after-action report": "workbench.games.herotable.tools.after_action:REPORT",
        "Save survivors": "workbench.games.herotable.tools.after_action:SURVIVORS",
    },
    lesson="workbench.games.herotable.tools.lesson:LESSON",
    presets={
        "full": wb.Preset("Every idea.", hero_risk=0.05, **dict.fromkeys(IDEAS, True)),
        "balanced": wb.Preset(
            "A missile die for every 3 Skill, and archers of Skill 6.",
            skill_per_missile_die=3,
            battle=_with_skilled_archers(),
        ),
        "pitched": wb.Preset("Both sides start drawn up alike, face to face.", battle=_drawn_up()),
        "duel": _battle("duel", "Footmen against ninjas, one band each."),
        "ambush": _battle("ambush", "Ninjas wait in the woods.", terrain=True, visibility=True),
        "hill-fort": _battle("hill-fort", "A mob storms a hill.", terrain=True),
        "relief": _battle("relief", "Six a side, with reinforcements.", terrain=True),
    },
)
