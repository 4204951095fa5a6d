"""What a commander notices about an order or an answer, whichever band it is for."""

import workbench as wb
from workbench.games.herotable.answers import next_to_answer
from workbench.games.herotable.bots import is_worn, might
from workbench.games.herotable.deployment import next_to_place
from workbench.games.herotable.ground import NOBODY, can_shoot, distance_to, is_enemy
from workbench.games.herotable.movement import gap_to_enemies
from workbench.games.herotable.orders import planned_square
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, Kind, Stage, State

FAR_ENOUGH = 4
"""Squares, beyond which one distance is as good as another."""


def features(s: State, rules: Rules, move: wb.Move, found: wb.Features) -> None:
    if s.stage == Stage.COMMAND:
        of_order(s, rules, s.bands[s.writing[s.player]], move, found)
    elif move.kind == Kind.PLACE:
        band = s.bands[next_to_place(s, rules)]
        found.add(arm(band), allies_at(s, band, move.a, move.b))
        found.add(arm(band), min(FAR_ENOUGH, gap_to_enemies(s, band, move.a, move.b)))
    elif next_to_answer(s, s.player) != NOBODY:
        band = s.bands[next_to_answer(s, s.player)]
        found.add(band.in_melee, band.plan.doing)
        found.add(band.in_melee, odds(s, band, band.x, band.y), is_worn(band))


def of_order(s: State, rules: Rules, band: Band, move: wb.Move, found: wb.Features) -> None:
    x, y = planned_square(band)
    written, before = len(band.plan.orders) + band.plan.busy, gap_to_enemies(s, band, x, y)
    last = band.plan.orders[-1] if band.plan.orders else band.plan.order
    found.add(written, last.kind if written else -1, min(FAR_ENOUGH, before))
    has_target = any(can_shoot(s, rules, band, other) for other in s.bands)
    found.add(arm(band), has_target, min(2, band.exhaustion), min(2, before))
    if move.kind == Kind.MOVE:
        x, y = x + move.a, y + move.b
    gap = gap_to_enemies(s, band, x, y)
    found.add(arm(band), gap - before, min(FAR_ENOUGH, gap), min(2, written))
    found.add(allies_at(s, band, x, y), min(2, gap), odds(s, band, x, y))


def arm(band: Band) -> int:
    return 1 if band.bows else 2 if band.cavalry else 3 if band.ninja else 0


def allies_at(s: State, band: Band, x: int, y: int) -> int:
    """Those whose orders so far will bring them to this square."""
    count = 0
    for other in s.bands:
        if other.on_board() and other.seat == band.seat and other.index != band.index:
            count += planned_square(other) == (x, y)
    return count


def odds(s: State, band: Band, x: int, y: int) -> int:
    """Its side's share of the might within a square of this one, in sixths."""
    ours, theirs = might(band), 0.0
    for other in s.bands:
        is_near = other.on_board() and distance_to(other, x, y) <= 1
        if is_near and is_enemy(band, other):
            theirs += might(other) * other.seen
        elif is_near and other.index != band.index:
            ours += might(other)
    return int(6 * ours / max(1.0, ours + theirs))
