"""The adjustable rules of the Goblin-Tribe Simulator."""

import json
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BeforeValidator

import workbench as wb
from workbench.games.goblins import given
from workbench.games.goblins.tables import Book, Tables, load_tables
from workbench.games.goblins.terms import (
    DICE,
    FEATURES,
    LONGEST_CYCLE,
    LONGEST_GESTATION,
    LONGEST_YOUTH,
    MOST_CYCLES,
    MOST_LEVELS,
    MOST_PLAYERS,
    NOBODY,
    PLANS,
    SITES,
    Feature,
    has_opposition,
)

LONGEST_NAME = 60


class Opening(wb.Record):
    """What was typed in, as the rules read it. A zero, or NOBODY for a role, is left open."""

    faces: list[wb.Int8] = wb.array(DICE)
    passages: list[wb.Int8] = wb.array(DICE)
    roles: list[wb.Int8] = wb.array(DICE, fill=NOBODY)
    has_lair: bool
    lair: list[list[wb.Int16]] = wb.array(SITES, FEATURES)
    costs: list[wb.Int8] = wb.array(FEATURES)
    plans: list[wb.Int8] = wb.pile(PLANS)


@lru_cache(maxsize=16)
def _read(text: str) -> Tables:
    return Tables(json.loads(text))


def _checked_tables(document: Any) -> Any:
    text = json.dumps(document, default=repr)
    _read(text)
    return json.loads(text)


def _tidy_name(name: Any) -> str:
    tidy = " ".join(str("" if name is None else name).split())
    if len(tidy) > LONGEST_NAME or not tidy.replace("\u200d", "").isprintable():
        raise ValueError(f"a name has up to {LONGEST_NAME} printable characters")
    return tidy


def _throw(faces: Any) -> tuple[int, ...]:
    return given.four_numbers(faces, "a throw is", 1, 6)


def _passages(points: Any) -> tuple[int, ...]:
    return given.four_numbers(points, "it gives the points of", 3, 11)


def _price(points: int, feature: str) -> Any:
    return wb.rule(points, f"Points for {feature}.", low=1, high=12, origin="stated")


class Rules(wb.Rules):
    mode: Literal["solo", "two-player", "group"] = wb.rule(
        "solo", "Who plays the environment: the dice, a rival or a referee.", origin="idea"
    )
    target_population: int = wb.rule(
        100, "The population at which the tribe wins.", low=30, high=300, origin="stated"
    )
    maturing: int = wb.rule(
        1,
        "Cycles after which the young grow up by themselves; 0 for never.",
        low=0,
        high=LONGEST_YOUTH,
    )
    after_reckoning: Literal["reset", "halve", "keep"] = wb.rule(
        "reset", "What a reckoning does to the opposition."
    )
    max_cycles: int = wb.rule(
        40, "Cycles after which the tribe has stalled.", low=1, high=MOST_CYCLES
    )
    turns_per_cycle: int = wb.rule(
        5, "Turns in a cycle.", low=1, high=LONGEST_CYCLE, origin="stated"
    )
    first_rise: int = wb.rule(
        1, "The rise for opposition in phase 1.", low=1, high=6, origin="stated"
    )
    second_rise: int = wb.rule(
        2, "The rise for opposition in phase 2.", low=1, high=6, origin="stated"
    )
    third_rise: int = wb.rule(
        3, "The rise for opposition in phase 3.", low=1, high=6, origin="stated"
    )
    fertility: int = wb.rule(12, "Pups conceived each turn for 100 fed females.", low=0, high=100)
    gestation: int = wb.rule(
        2, "Turns for which a pup is on the way.", low=1, high=LONGEST_GESTATION
    )
    harvest: int = wb.rule(
        100, "Percent of the tables' Nosh that the tribe gets.", low=10, high=300
    )
    ferocity: int = wb.rule(
        130, "Percent of the tables' losses that a reckoning takes.", low=0, high=300
    )
    bloodlust: int = wb.rule(
        15,
        "A reckoning's losses are counted as if the tribe were this much larger.",
        low=0,
        high=100,
    )
    notoriety: int = wb.rule(
        10, "Each this many goblins add 1 to a reckoning's roll.", low=5, high=500
    )
    rumour: int = wb.rule(
        1, "What each cycle that has passed adds to a reckoning's roll.", low=0, high=5
    )
    reckoning_difficulty: int = wb.rule(
        11, "The difficulty of a reckoning, before its roll is added.", low=1, high=40
    )
    partial_margin: int = wb.rule(
        5, "How far a check may miss and be a partial success.", low=0, high=15
    )
    first_nosh: int = wb.rule(30, "Stored Nosh at the start.", low=0, high=200)
    larder: int = wb.rule(30, "Nosh that keeps, with no cold store.", low=0, high=500)
    nosh_per_life: int = wb.rule(
        4, "The deficit that starves one goblin, and the Nosh in an eaten one.", low=1, high=20
    )
    hunger_limit: int = wb.rule(
        2, "Turns of missed meals at which goblins eat each other.", low=1, high=10
    )
    crowding: int = wb.rule(
        25, "Each this many percent over the room costs a point of mood a turn.", low=5, high=200
    )
    mood_limit: int = wb.rule(
        8, "The mood, either way, at which goblins rebel or only breed.", low=2, high=10
    )
    rebellion_toll: int = wb.rule(
        20, "Percent of the active goblins that a rebellion kills.", low=0, high=100
    )
    tough_cost: int = wb.rule(
        5, "Noggin for a new Tough, and one more for each that there is.", low=1, high=30
    )
    level_cost: int = wb.rule(
        4, "Noggin for a level, and one more for each that the Tough has.", low=1, high=30
    )
    training_cost: int = wb.rule(1, "Noggin for a level of Mining or Crafting.", low=1, high=30)
    class_dice: int = wb.rule(
        3,
        "Levels whose dice go to the class's own ability.",
        low=1,
        high=MOST_LEVELS,
        origin="stated",
    )
    own_field_steps: int = wb.rule(
        2, "Steps that a level turns an outcome in its class's own field.", low=1, high=2
    )
    doubt: float = wb.rule(
        0.25, "The chance that a die lies between two corners.", low=0.0, high=1.0
    )
    pick_corners: bool = wb.rule(False, "The player names every corner, as when reading real dice.")
    assign_by_lot: bool = wb.rule(
        False, "The dice get their uses at random, to study the uses fairly."
    )
    players: int = wb.rule(3, "Players beside the referee, in a group.", low=2, high=MOST_PLAYERS)
    site_cost: int = wb.rule(
        3, "Menace for a site, which yields two a cycle until found.", low=1, high=20
    )
    threat_cost: int = wb.rule(6, "Menace for a threat.", low=1, high=20)
    spy_cost: int = wb.rule(3, "Menace for spying on the lair.", low=1, high=20)
    threat_strength: int = wb.rule(
        2, "What a threat adds to a reckoning's roll; twice this beside the lair.", low=0, high=10
    )
    exit_cost: int = _price(1, "an exit")
    section_cost: int = _price(1, "ten yards of passage")
    cube_cost: int = _price(1, "a cube of room")
    narrows_cost: int = _price(2, "a yard off a section's width or height")
    alcove_cost: int = _price(1, "an alcove")
    slope_cost: int = _price(1, "three yards of slope")
    steep_slope_cost: int = _price(1, "a yard of steep slope, or a break")
    boulders_cost: int = _price(1, "a section of boulders or stalagmites")
    flowstone_cost: int = _price(1, "a flowstone, flake or fissure")
    hole_cost: int = _price(4, "a natural hole")
    branch_cost: int = _price(2, "a branch")
    twist_cost: int = _price(2, "a twist")
    small_water_cost: int = _price(2, "small water")
    medium_water_cost: int = _price(4, "medium water")
    big_water_cost: int = _price(6, "big water")
    tribe_name: Annotated[str, BeforeValidator(_tidy_name)] = wb.rule(
        "", "The tribe's name; empty to roll one."
    )
    throw: Annotated[tuple[int, ...], BeforeValidator(_throw)] = wb.rule(
        (), "A real throw of four dice; empty to roll it.", origin="stated"
    )
    passages: Annotated[tuple[int, ...], BeforeValidator(_passages)] = wb.rule(
        (), "The points at the outward corner of each die of that throw.", origin="stated"
    )
    assignment: Annotated[tuple[str, ...], BeforeValidator(given.roles)] = wb.rule(
        (), "Each die's use, from the highest down; empty to choose in play."
    )
    lair: Annotated[dict[str, dict[str, int]], BeforeValidator(given.lair)] = wb.rule(
        {}, "Each site's features, for a given throw; empty to buy them in play."
    )
    plans: Annotated[tuple[str, ...], BeforeValidator(given.plans)] = wb.rule(
        (), "The only plans that may be declared; empty for all 19."
    )
    tables: Annotated[dict[str, Any], BeforeValidator(_checked_tables)] = wb.rule(
        load_tables(), "Outcomes, reckonings, discoveries, skills and names."
    )

    @pydantic.model_validator(mode="after")
    def _opening_is_possible(self) -> Self:
        if self.passages and not self.throw:
            raise ValueError("passages needs the throw that they belong to")
        if self.lair and not self.passages:
            raise ValueError("a lair needs the throw and passages that pay for it")
        if self.mode == "group" and "level" in self.assignment:
            raise ValueError("in a group the assignment makes two Toughs, so it has no 'level'")
        if self.passages:
            given.check_passages(self.throw, self.passages)
        if self.lair:
            given.check_lair(self.lair, *self._highest_first(), self._costs())
        return self

    def _highest_first(self) -> tuple[list[int], list[int]]:
        dice = sorted(
            zip(self.throw or [0] * DICE, self.passages or [0] * DICE, strict=True),
            key=lambda die: -die[0],
        )
        return [face for face, _ in dice], [points for _, points in dice]

    def _costs(self) -> list[int]:
        return [getattr(self, f"{feature.name.lower()}_cost") for feature in Feature]

    @cached_property
    def opening(self) -> Opening:
        faces, passages = self._highest_first()
        allowed = self.plans or given.PLAN_NAMES
        return Opening(
            faces=faces,
            passages=passages,
            roles=[given.ROLE_NAMES.index(name) for name in self.assignment] or [NOBODY] * DICE,
            has_lair=bool(self.lair),
            lair=given.lair_counts(self.lair, faces),
            costs=self._costs(),
            plans=[p for p in range(PLANS) if has_opposition(p) and given.PLAN_NAMES[p] in allowed],
        )

    @cached_property
    def texts(self) -> Tables:
        return _read(json.dumps(self.tables))

    @cached_property
    def book(self) -> Book:
        return self.texts.book

    @cached_property
    def tribe_seats(self) -> int:
        """The environment, if anyone plays it, has the seat after these."""
        return self.players if self.mode == "group" else 1
