"""A band's list laid out in segments, as far as it can be foreseen."""

from typing import NamedTuple

import workbench as wb
from workbench.games.herotable.ground import is_on_board
from workbench.games.herotable.orders import is_forced, move_segments, shot_segments
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, Feat, Kind
from workbench.games.herotable.wording import order_name


class Stretch(NamedTuple):
    start: int
    """Segments from now."""
    segments: int
    name: str
    square: tuple[int, int] | None = None
    """Where a move ends."""


def stretches(rules: Rules, band: Band) -> list[Stretch]:
    ghost, plan = wb.copy_of(band), band.plan
    found = [Stretch(0, band.confusion, "confused")] if band.confusion and not plan.fleeing else []

    def add(segments: int, name: str, square: tuple[int, int] | None = None) -> None:
        found.append(Stretch(sum(each.segments for each in found), segments, name, square))

    if plan.busy:
        moves = (plan.to_x, plan.to_y) != (band.x, band.y) and is_on_board(plan.to_x, plan.to_y)
        name = order_name(rules, plan.order, band.x, band.y) if plan.doing != Kind.HOLD else "hold"
        add(plan.duration - plan.progress, name, (plan.to_x, plan.to_y) if moves else None)
        ghost.x, ghost.y = plan.to_x, plan.to_y
        _after(ghost, plan.order if plan.doing != Kind.HOLD else wb.Move(Kind.HOLD))
    for order in plan.orders:
        _, across, up, _ = order
        if order.kind == Kind.MOVE and not is_on_board(ghost.x + across, ghost.y + up):
            add(1, "hold")
            continue
        name, segments = order_name(rules, order, ghost.x, ghost.y), _segments(rules, ghost, order)
        if order.kind == Kind.MOVE:
            ghost.x, ghost.y = ghost.x + across, ghost.y + up
        add(segments, name, (ghost.x, ghost.y) if order.kind == Kind.MOVE else None)
        _after(ghost, order)
    return found


def _after(ghost: Band, order: wb.Move) -> None:
    """A readied shot and a place on an edge last until they are used, or the band moves."""
    if order.kind == Kind.PREPARE:
        ghost.prepared = True
    elif order.kind == Kind.EDGE:
        _, ghost.edge_x, ghost.edge_y, _ = order
    elif _is_shot(order):
        ghost.prepared = False
    elif order.kind in (Kind.MOVE, Kind.CHARGE, Kind.AVOID):
        ghost.prepared, ghost.edge_x, ghost.edge_y = False, 0, 0


def _is_shot(order: wb.Move) -> bool:
    return order.kind == Kind.SHOOT or order == wb.Move(Kind.FEAT, Feat.VOLLEY)


def _segments(rules: Rules, band: Band, order: wb.Move) -> int:
    if order.kind in (Kind.MOVE, Kind.LEAVE):
        _, across, up, _ = order
        return move_segments(rules, band, across, up, is_forced(order))
    if order.kind in (Kind.CHARGE, Kind.AVOID):
        return move_segments(rules, band, 0, 1, False)  # at the least: its direction is not known
    return shot_segments(rules, band) if _is_shot(order) else 1
