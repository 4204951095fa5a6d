"""The command phase: what may be written in a band's list, and how long each order takes."""

import workbench as wb
from workbench.games.herotable.battle import FEATS
from workbench.games.herotable.ground import LEAPS, NEIGHBOURS, NOBODY, is_enemy, is_on_board
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import NEAREST, VOLLEY, Band, Kind, State

FEAT_COUNT = len(FEATS)


def next_to_command(s: State, seat: int, after: int) -> int:
    for band in s.bands:
        if band.index > after and band.seat == seat and band.on_board():
            return band.index
    return NOBODY


def planned_square(band: Band) -> tuple[int, int]:
    """Where the band's moves will take it. A charge or an avoid cannot be foreseen."""
    x, y = (band.plan.to_x, band.plan.to_y) if band.plan.busy else (band.x, band.y)
    for order in band.plan.orders:
        if order.kind == Kind.MOVE or order.kind == Kind.LEAVE:
            x, y = x + order.a, y + order.b
    return x, y


def offer_orders(s: State, rules: Rules, band: Band, moves: wb.Moves) -> None:
    orders = band.plan.orders
    moves.add(Kind.DONE)
    if band.plan.busy and len(orders) == 0:
        moves.add(Kind.CANCEL)
    x, y = planned_square(band)
    if len(orders) + band.plan.busy >= rules.max_orders or not is_on_board(x, y):
        return
    if len(orders) > 0 and orders[-1].kind == Kind.CONTINUE:
        return
    offer_movement(rules, band, x, y, moves)
    for kind in (Kind.HOLD, Kind.MELEE, Kind.AVOID):
        moves.add(kind)
    offer_targets(s, band, Kind.CHARGE, moves)
    if band.bows:
        offer_targets(s, band, Kind.SHOOT, moves)
        moves.add(Kind.PREPARE)
    for feat in range(FEAT_COUNT if rules.feats else 0):
        unused = band.feats >> feat & 1 and wb.Move(Kind.FEAT, feat) not in orders
        if unused and (feat != VOLLEY or band.bows):
            moves.add(Kind.FEAT, feat)
    if len(orders) > 0 or band.plan.busy:
        moves.add(Kind.CONTINUE)


def offer_movement(rules: Rules, band: Band, x: int, y: int, moves: wb.Moves) -> None:
    for across, up in NEIGHBOURS:
        if is_on_board(x + across, y + up):
            moves.add(Kind.MOVE, across, up)
            if rules.forced_march:
                moves.add(Kind.MOVE, across, up, 1)
            if rules.fine_movement:
                moves.add(Kind.EDGE, across, up)
        elif across * up == 0:
            moves.add(Kind.LEAVE, across, up)
    if rules.ninja_leaps and band.ninja:
        for across, up in LEAPS:
            if is_on_board(x + across, y + up):
                moves.add(Kind.MOVE, across, up)


def offer_targets(s: State, band: Band, kind: int, moves: wb.Moves) -> None:
    moves.add(kind, NEAREST)
    for other in s.bands:
        if is_enemy(band, other) and other.seen:
            moves.add(kind, other.index)


def move_segments(rules: Rules, band: Band, across: int, up: int, forced: bool) -> int:
    """How long a move takes on open ground."""
    if abs(across) + abs(up) == 3:
        segments = rules.leap_segments
    else:
        segments = rules.diagonal_segments if across and up else rules.straight_segments
    segments -= rules.cavalry and band.cavalry
    segments -= band.edge_x == across and band.edge_y == up
    return max(1, segments - forced)


def shot_segments(rules: Rules, band: Band) -> int:
    """How long a shot takes."""
    return 1 if band.prepared else rules.shot_segments


def is_done(band: Band) -> bool:
    """Whether its list is finished. `continue` does not prolong a phase."""
    plan = band.plan
    if plan.busy and not plan.repeating:
        return False
    return len(plan.orders) == 0 or plan.orders[0].kind == Kind.CONTINUE
