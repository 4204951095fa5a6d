"""The Goblin-Tribe Simulator, put together."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import workbench as wb
from workbench.games.goblins import (
    bots,
    checks,
    metrics,
    opening,
    people,
    play,
    printing,
    scene,
    secrets,
    skills,
    toughs,
    wording,
)
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import load_tables
from workbench.games.goblins.terms import Ending, Kind


def _charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, Any]:
    from workbench.games.goblins.tools.charts import charts

    return charts(rules, tallies, games)


def _outcome(rules: Rules) -> Literal["seats", "won-lost"] | list[wb.Side]:
    """In a group, the players win or lose as one tribe."""
    if rules.mode != "group":
        return "seats"
    tribe = range(rules.tribe_seats)
    return [wb.Side("Tribe", seats=tribe), wb.Side("Environment", seats=[len(tribe)])]


def _with_bolder_thieves() -> dict[str, Any]:
    """The shipped tables, in which Steal is easier, and finds things as Explore does."""
    tables = load_tables()
    steal = tables["actions"]["steal"]
    steal["difficulty"] = 12
    for row in steal["success"]:
        row.update(finds=1, discoveries=1)
    return tables


REPLACEABLE = [
    play.notoriety, play.rise_of, play.pick_reckoning, checks.opposition_after_reckoning,
    checks.action_score, checks.defence_score, checks.shelter, checks.losses, toughs.recruit_cost,
    toughs.promotion_cost, people.appetite, people.forage, people.eat, people.mood_drift,
    people.crowding_anger, people.conceive, people.grow, people.cycle_roll, play.is_blissful,
    play.has_ended,
]  # fmt: skip

GAME = wb.define(
    "goblins",
    title="The Goblin-Tribe Simulator",
    summary="Steer a goblin tribe to a population of 100, and leave an adventure site behind.",
    rules=Rules,
    state=State,
    setup=opening.setup,
    play=play.play,
    moves=[play.declare, toughs.recruit, toughs.promote, skills.train, skills.learn],
    replaceable=REPLACEABLE,
    seats=lambda rules: rules.tribe_seats + (rules.mode != "solo"),
    seat_names=wording.seat_names,
    kinds=Kind,
    endings=Ending,
    outcome=_outcome,
    length_unit="cycles",
    max_moves=50_000,
    imagine=secrets.imagine,
    secret_line=wording.secret_line,
    move_name=wording.move_name,
    standing=bots.standing,
    invariants=secrets.invariants,
    bots={b.__name__: b for b in (bots.forager, bots.raider, bots.builder, bots.balanced)},
    search=wb.Search(budget=300, guide="balanced", horizon=40, caution=1.5),
    learning=wb.Learning(weights=Path(__file__).with_name("learned.bot"), advisers=["balanced"]),
    metrics=metrics.Metrics,
    observe=metrics.observe,
    scene=scene.scene,
    charts=_charts,
    rulebook=printing.rulebook,
    printables=printing.printables,
    taken_by=("learn",),
    map_field="tables",
    read_map=load_tables,
    reports={"Save adventure site": "workbench.games.goblins.tools.site:REPORT"},
    lesson="workbench.games.goblins.tools.lesson:LESSON",
    presets={
        "solo": wb.Preset("One player, against the dice.", mode="solo"),
        "two-player": wb.Preset("A rival plays the environment, in secret.", mode="two-player"),
        "group": wb.Preset("A referee, and three players with a Tough each.", mode="group"),
        "hard-times": wb.Preset(
            "Stealing rivals exploring, and hunger and anger bite.",
            tables=_with_bolder_thieves(),
            harvest=75,
            hunger_limit=1,
            mood_limit=4,
        ),
        "example": wb.Preset(
            "The throw and the assignment of the designer's example.",
            throw=(5, 4, 4, 1),
            passages=(4, 6, 8, 8),
            assignment=("mining", "shaman", "leader", "discoveries"),
        ),
    },
)
