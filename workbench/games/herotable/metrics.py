"""What is measured in each battle."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Ending, State


class Metrics(wb.Record):
    segments: float = wb.metric("Segments in the whole battle.")
    segments_after_melee: float = wb.metric("Segments from the first melee to a decided end.")
    missile_share: float = wb.metric(
        "Exhaustion from the enemy that came from missiles.", share=True
    )
    spite_share: float = wb.metric("Exhaustion from the enemy that came from spite.", share=True)
    stops: float = wb.metric("Emergency stops.")
    melees: list[list[wb.Int16]] = wb.array(SIZE, SIZE, help="Bands in a melee here, by x and y.")
    _clock: int


def observe(s: State, rules: Rules, move: wb.Move, metrics: Metrics) -> None:
    if s.clock != metrics._clock:
        metrics._clock = s.clock
        for band in s.bands:
            if band.in_melee:
                metrics.melees[band.x][band.y] += 1
    if s.over:
        metrics.segments, metrics.stops = s.clock, s.stops
        if s.first_melee and s.ending != Ending.TURN_LIMIT:
            metrics.segments_after_melee = s.clock - s.first_melee + 1
        if s.harm_dealt:
            metrics.missile_share = s.missile_harm / s.harm_dealt
            metrics.spite_share = s.spite_dealt / s.harm_dealt
