"""The adjustable rules of Herotable."""

from functools import cached_property
from typing import Self

import pydantic

import workbench as wb
from workbench.games.herotable.battle import (
    FEATS,
    GROUND,
    SIDES,
    SIZE,
    Battle,
    Heroband,
    rank_dice,
    square_of,
)
from workbench.games.herotable.files import shipped_battle
from workbench.games.herotable.state import HIGH, MOST_BANDS, MOST_ORDERS, WOODS, Band, Status

SQUARES = SIZE * SIZE


class Field(wb.Record):
    """The battle as the rules read it."""

    bands: list[Band] = wb.array(MOST_BANDS)
    ground: list[wb.Int8] = wb.array(SQUARES)
    sight: list[list[bool]] = wb.array(SQUARES, SQUARES)  # [from][to]


class Rules(wb.Rules):
    battle: Battle = wb.rule(
        shipped_battle("crossroads"), "The bands, their places and the ground."
    )
    distance: int = wb.rule(
        1, "Squares from the defender at which the attacker starts.", low=0, high=2, origin="stated"
    )
    attacker_seat: int = wb.rule(0, "The seat that attacks.", low=0, high=1)
    max_orders: int = wb.rule(4, "Orders in a band's list.", low=1, high=MOST_ORDERS)
    max_segments: int = wb.rule(12, "Segments in an action phase, at most.", low=1, high=24)
    max_phases: int = wb.rule(30, "Action phases before it is a draw.", low=1, high=100)
    straight_segments: int = wb.rule(
        2, "Segments for a move along a row or column.", low=1, high=6, origin="stated"
    )
    diagonal_segments: int = wb.rule(
        3, "Segments for a diagonal move.", low=1, high=8, origin="stated"
    )
    shot_segments: int = wb.rule(
        2, "Segments for a shot that is not prepared.", low=1, high=6, origin="stated"
    )
    missile_range: int = wb.rule(2, "The longest shot, in squares.", low=1, high=7, origin="stated")
    stop_confusion: int = wb.rule(
        1, "Confusion for each band of a side that calls a stop.", low=0, high=4
    )
    interruption_dice: int = wb.rule(
        2, "Dice lost by a band that goes on when attacked.", low=0, high=10
    )
    spite_in_total: bool = wb.rule(False, "Spite also adds to the total.", origin="stated")
    spite_harm: int = wb.rule(
        1, "Exhaustion for each die of spite.", low=0, high=3, origin="stated"
    )
    skill_in_melee: bool = wb.rule(False, "Half of Skill adds to the melee pool.", origin="stated")
    skirmish_harm: int = wb.rule(
        1, "Exhaustion for losing a skirmish.", low=0, high=5, origin="stated"
    )
    rest_needs: int = wb.rule(2, "Exhaustion that a band needs before it rests.", low=1, high=10)
    rest_casualties: int = wb.rule(
        1, "Casualties that a rest adds.", low=0, high=5, origin="stated"
    )
    die_sides: int = wb.rule(6, "Sides of the dice in a pool.", low=2, high=20, origin="stated")
    spite_face: int = wb.rule(6, "The face that is spite.", low=1, high=20, origin="stated")
    shock_face: int = wb.rule(6, "The face that is a shock.", low=1, high=20, origin="stated")
    strength_per_die: int = wb.rule(
        1, "Strength for each die in a melee.", low=1, high=5, origin="stated"
    )
    skill_per_missile_die: int = wb.rule(
        1, "Skill for each die in a volley.", low=1, high=5, origin="stated"
    )
    skill_per_skirmish_die: int = wb.rule(
        1, "Skill for each die in a skirmish.", low=1, high=5, origin="stated"
    )
    hero_risk: float = wb.rule(
        0.0, "The chance that a shock fells the hero.", low=0.0, high=1.0, origin="idea"
    )
    limit_break: bool = wb.rule(False, "Shocks store up a second Rank roll.", origin="idea")
    limit_break_cost: int = wb.rule(3, "Shocks that buy a second Rank roll.", low=1, high=10)
    cavalry: bool = wb.rule(False, "Cavalry move a segment quicker.", origin="idea")
    ninja_leaps: bool = wb.rule(False, "Ninjas may move like a chess knight.", origin="idea")
    leap_segments: int = wb.rule(4, "Segments for a ninja's leap.", low=1, high=8)
    terrain: bool = wb.rule(False, "Rough ground, woods and high ground count.", origin="idea")
    rough_difficulty: int = wb.rule(
        15, "What d20 + Skill must reach to cross rough ground at speed.", low=1, high=30
    )
    high_ground_dice: int = wb.rule(1, "Extra dice against a lower enemy.", low=0, high=5)
    flanking: bool = wb.rule(False, "Extra dice against a flanked or confused band.", origin="idea")
    flanking_dice: int = wb.rule(
        2, "Extra dice against a band engaged from another direction.", low=0, high=6
    )
    confusion_dice: int = wb.rule(1, "Extra dice against a confused band.", low=0, high=6)
    visibility: bool = wb.rule(
        False, "A side sees only the enemies in its bands' sight.", origin="idea"
    )
    sight_range: int = wb.rule(4, "How far a band sees, in squares.", low=1, high=7)
    fine_movement: bool = wb.rule(
        False, "A band may stand on an edge or corner of its square.", origin="idea"
    )
    forced_march: bool = wb.rule(
        False, "A move may be a segment quicker, for exhaustion.", origin="idea"
    )
    march_exhaustion: int = wb.rule(1, "Exhaustion for a forced march.", low=0, high=5)
    feats: bool = wb.rule(False, "Bands may use their Feats, once a battle each.", origin="idea")
    volley_dice: int = wb.rule(2, "Extra dice for the volley Feat.", low=0, high=10)
    shield_wall_defense: int = wb.rule(3, "Extra Defense behind a shield wall.", low=0, high=10)
    rally_recovery: int = wb.rule(
        3, "Exhaustion that a rally clears from each band nearby.", low=0, high=10
    )

    @pydantic.model_validator(mode="after")
    def _faces_exist(self) -> Self:
        for name in ("spite_face", "shock_face"):
            if getattr(self, name) > self.die_sides:
                raise ValueError(
                    f"{name} is {getattr(self, name)}, but die_sides is {self.die_sides}"
                )
        return self

    @cached_property
    def field(self) -> Field:
        field = Field()
        for index, band in enumerate(self.battle.bands):
            field.bands[index] = fielded(band, index, SIDES.index(band.side) ^ self.attacker_seat)
        squares = [divmod(square, SIZE)[::-1] for square in range(SQUARES)]
        if self.terrain:
            field.ground = [[*GROUND.values()].index(self.battle.ground(*at)) for at in squares]
        field.sight = [[_in_sight(field.ground, a, b) for b in squares] for a in squares]
        return field


def fielded(given: Heroband, index: int, seat: int) -> Band:
    x, y = square_of(given.square) if given.square else (-1, -1)
    placed = Status.FIGHTING if given.square else Status.UNPLACED
    return Band(
        index=index,
        seat=seat,
        status=Status.COMING if given.arrives > 1 else placed,
        rank=[*rank_dice(given.rank), 0][:2],
        strength=given.strength,
        skill=given.skill,
        defense=given.defense,
        bows="bows" in given.traits,
        cavalry="cavalry" in given.traits,
        ninja="ninja" in given.traits,
        skirmishes="no skirmish" not in given.traits,
        feats={FEATS.index(feat) for feat in given.feats},
        arrives=given.arrives,
        casualties=given.casualties,
        x=x,
        y=y,
    )


def _in_sight(ground: list[int], start: tuple[int, int], end: tuple[int, int]) -> bool:
    """Woods between block it. A line that runs between two squares needs woods on both."""
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    if ground[start[1] * SIZE + start[0]] == HIGH or WOODS not in ground:
        return True
    for step in range(1, steps):
        along = [a * steps + (b - a) * step for a, b in zip(start, end, strict=True)]
        xs, ys = ({(2 * n + steps - tie) // (2 * steps) for tie in (0, 1)} for n in along)
        if all(ground[y * SIZE + x] == WOODS for x in xs for y in ys):
            return False
    return True
