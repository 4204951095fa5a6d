"""Orders: what may be written in a band's list, and how long each takes."""

import workbench as wb
from workbench.games.herotable.ground import LEAPS, NEIGHBOURS, NOBODY, is_enemy, is_on_board
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import NEAREST, Band, Feat, Kind, State

STEPS_AND_LEAPS = NEIGHBOURS + LEAPS


@wb.move
def move(s: State, rules: Rules, across: int, up: int, forced: bool) -> None:
    """Move one square, at a forced march if the rules allow; or leap, if the band can."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    (x, y), can_leap = planned_square(band), rules.ninja_leaps and band.ninja
    wb.require((across, up) in (STEPS_AND_LEAPS if can_leap else NEIGHBOURS))
    wb.require(is_on_board(x + across, y + up))
    wb.require(not forced or (rules.forced_march and not is_leap(across, up)))
    band.plan.orders.append(wb.Move(Kind.MOVE, across, up, forced))


@wb.move
def leave(s: State, rules: Rules, across: int, up: int) -> None:
    """Retreat over the edge of the board."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    x, y = planned_square(band)
    wb.require((across, up) in NEIGHBOURS and across * up == 0)
    wb.require(not is_on_board(x + across, y + up))
    band.plan.orders.append(wb.Move(Kind.LEAVE, across, up))


@wb.move
def edge(s: State, rules: Rules, across: int, up: int) -> None:
    """Stand at an edge or a corner of the square."""
    band = s.bands[s.writing[s.player]]
    wb.require(rules.fine_movement and has_room(rules, band))
    x, y = planned_square(band)
    wb.require((across, up) in NEIGHBOURS and is_on_board(x + across, y + up))
    band.plan.orders.append(wb.Move(Kind.EDGE, across, up))


@wb.move
def charge(s: State, rules: Rules, target: int) -> None:
    """Charge the nearest enemy or a named one, within one square."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    wb.require(target in range(NEAREST, len(s.bands)) and can_name(s, band, target))
    band.plan.orders.append(wb.Move(Kind.CHARGE, target))


@wb.move
def avoid(s: State, rules: Rules) -> None:
    """Move straight away from the enemies that are near."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    band.plan.orders.append(wb.Move(Kind.AVOID))


@wb.move
def melee(s: State, rules: Rules) -> None:
    """Fight whoever is in the square."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    band.plan.orders.append(wb.Move(Kind.MELEE))


@wb.move
def hold(s: State, rules: Rules) -> None:
    """Do nothing for a segment."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band))
    band.plan.orders.append(wb.Move(Kind.HOLD))


@wb.move
def shoot(s: State, rules: Rules, target: int) -> None:
    """Shoot at the nearest enemy or a named one."""
    band = s.bands[s.writing[s.player]]
    wb.require(band.bows and has_room(rules, band))
    wb.require(target in range(NEAREST, len(s.bands)) and can_name(s, band, target))
    band.plan.orders.append(wb.Move(Kind.SHOOT, target))


@wb.move
def prepare(s: State, rules: Rules) -> None:
    """Make the next shot a quicker one."""
    band = s.bands[s.writing[s.player]]
    wb.require(band.bows and has_room(rules, band))
    band.plan.orders.append(wb.Move(Kind.PREPARE))


@wb.move
def feat(s: State, rules: Rules, which: Feat) -> None:
    """Use one of the band's feats, once a battle."""
    band = s.bands[s.writing[s.player]]
    wb.require(rules.feats and has_room(rules, band) and which in band.feats)
    wb.require(band.bows or which != Feat.VOLLEY)
    wb.require(wb.Move(Kind.FEAT, which) not in band.plan.orders)
    band.plan.orders.append(wb.Move(Kind.FEAT, which))


@wb.move
def continue_(s: State, rules: Rules) -> None:
    """Repeat the last order for the rest of the phase."""
    band = s.bands[s.writing[s.player]]
    wb.require(has_room(rules, band) and (band.plan.busy or len(band.plan.orders) > 0))
    band.plan.orders.append(wb.Move(Kind.CONTINUE))


@wb.move
def cancel(s: State) -> None:
    """Cancel the order that is under way."""
    plan = s.bands[s.writing[s.player]].plan
    wb.require(plan.busy and not plan.orders)
    plan.busy = plan.fleeing = False


@wb.move
def done(s: State) -> None:
    """Go on to the next band."""
    s.writing[s.player] = next_to_command(s, s.player, s.writing[s.player])


def has_room(rules: Rules, band: Band) -> bool:
    """A list ends when it is full, at a `continue`, and at the edge of the board."""
    orders = band.plan.orders
    if orders and orders[-1].kind in (Kind.CONTINUE, Kind.LEAVE):
        return False
    is_leaving = band.plan.busy and not is_on_board(band.plan.to_x, band.plan.to_y)
    return len(orders) + band.plan.busy < rules.max_orders and not is_leaving


def can_name(s: State, band: Band, target: int) -> bool:
    return target == NEAREST or (is_enemy(band, s.bands[target]) and s.bands[target].seen)


def is_leap(across: int, up: int) -> bool:
    return abs(across) + abs(up) == 3


def is_forced(order: wb.Move) -> bool:
    kind, _, _, forced = order
    return kind == Kind.MOVE and forced == 1


def next_to_command(s: State, seat: int, after: int) -> int:
    for band in s.bands:
        if band.index > after and band.seat == seat and band.on_board():
            return band.index
    return NOBODY


def planned_square(band: Band) -> tuple[int, int]:
    """Where the band's moves will take it. A charge or an avoid cannot be foreseen."""
    x, y = (band.plan.to_x, band.plan.to_y) if band.plan.busy else (band.x, band.y)
    for kind, across, up, _ in band.plan.orders:
        if kind in (Kind.MOVE, Kind.LEAVE):
            x, y = x + across, y + up
    return x, y


def move_segments(rules: Rules, band: Band, across: int, up: int, forced: bool) -> int:
    """How long a move takes on open ground."""
    if is_leap(across, up):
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
