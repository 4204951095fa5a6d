"""What is measured in each game."""

import workbench as wb
from workbench.games.goblins import lair
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import (
    CAUSES,
    CLASSES,
    DICE,
    MOST_CYCLES,
    PLANS,
    ROLES,
    Ending,
    Kind,
)

BANDS = 25
"""Of population, between none and the target."""


class Metrics(wb.Record):
    peak_population: float = wb.metric("The most goblins at any time.")
    reckonings: float = wb.metric("Reckonings in the game.")
    first_reckoning: float = wb.metric("The turn of the first reckoning.")
    levels_given_up: float = wb.metric("Levels that Toughs gave up.")
    skills: float = wb.metric("Skills learned.")
    room: float = wb.metric("Cubes of room at the end.")
    males: float = wb.metric("The highest die of the throw.")
    females: float = wb.metric("The second die.")
    children: float = wb.metric("The third die.")
    weak: float = wb.metric("The lowest die.")
    several_exits: float = wb.metric("The throw marked more than one exit.", share=True)
    census: list[list[wb.Int8]] = wb.array(
        MOST_CYCLES + 1,
        BANDS,
        help="Tribes still playing after each cycle, by 25ths of the target.",
    )
    endings: list[list[wb.Int8]] = wb.array(MOST_CYCLES + 1, 3, help="Games by cycle and ending.")
    deaths: list[int] = wb.array(CAUSES, help="Goblins dead, by cause.")
    last_straws: list[wb.Int8] = wb.array(CAUSES, help="Tribes destroyed, by the last death.")
    banes: list[wb.Int8] = wb.array(CAUSES, help="Tribes destroyed, by what killed the most.")
    bereaved: list[wb.Int8] = wb.array(CAUSES, help="Tribes that lost a goblin to each cause.")
    plans: list[wb.Int16] = wb.array(PLANS, help="Declarations of each plan.")
    roles: list[list[list[wb.Int8]]] = wb.array(
        DICE, ROLES, 2, help="Games by die and its use, not won and won."
    )
    toughs: list[list[list[wb.Int8]]] = wb.array(
        CLASSES, CLASSES + 1, 2, help="Games by the first Toughs' classes, not won and won."
    )
    _cycles_counted: int
    _peak: int
    _levels: int


def observe(s: State, rules: Rules, move: wb.Move, metrics: Metrics) -> None:
    population = s.population()
    metrics._peak = max(metrics._peak, population)
    kind, plan, _, _ = move
    if kind == Kind.DECLARE:
        metrics.plans[plan] += 1
    elif kind == Kind.GIVE_UP:
        metrics._levels += 1
    while metrics._cycles_counted < s.length:
        band = min(BANDS - 1, population * BANDS // rules.target_population)
        metrics.census[metrics._cycles_counted][band] += 1
        metrics._cycles_counted += 1
    if s.over:
        sum_up(s, metrics)


def sum_up(s: State, metrics: Metrics) -> None:
    metrics.peak_population, metrics.levels_given_up = metrics._peak, metrics._levels
    metrics.reckonings, metrics.skills = s.reckonings, s.works.learned.count(True)
    metrics.room = lair.room(s)
    if s.first_reckoning > 0:
        metrics.first_reckoning = s.first_reckoning
    metrics.males, metrics.females = s.throw[0].face, s.throw[1].face
    metrics.children, metrics.weak = s.throw[2].face, s.throw[3].face
    metrics.several_exits = s.throw[2].face == s.throw[3].face
    metrics.endings[s.length][s.ending] += 1
    metrics.deaths[:] = s.dead
    for cause, dead in enumerate(s.dead):
        metrics.bereaved[cause] = int(dead > 0)
    if s.ending == Ending.DESTROYED:
        metrics.last_straws[s.last_cause] += 1
        metrics.banes[s.dead.index(max(s.dead))] += 1
    won = int(s.ending == Ending.SPLIT)
    first = second = CLASSES
    for number, die in enumerate(s.throw):
        metrics.roles[number][die.role][won] += 1
        if die.role < CLASSES:
            first, second = min(first, die.role), max(first, die.role)
    metrics.toughs[first][second][won] += 1
