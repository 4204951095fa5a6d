"""Steps 1 to 5 of a segment: orders begin and advance, and those that finish take effect."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.bouts import usable
from workbench.games.herotable.ground import (
    FAR,
    NEIGHBOURS,
    NOBODY,
    can_shoot,
    distance_to,
    enemy_at,
    is_enemy,
    is_on_board,
    look_around,
    nearest_enemy,
    nearest_target,
    sign,
)
from workbench.games.herotable.orders import is_forced, move_segments, shot_segments
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import (
    NEAREST,
    ROUGH,
    Band,
    Feat,
    Kind,
    State,
    Status,
)
from workbench.games.herotable.story import tell_feat, tell_lost_shot, tell_moves
from workbench.parts import squares


def advance_orders(s: State, rules: Rules, dice: wb.Dice) -> None:
    for band in s.bands:
        band.from_x, band.from_y, band.shooting_at = band.x, band.y, NOBODY
        band.penalty = band.harm = band.shocks = band.rank_roll = 0
        band.in_melee = band.plan.finishing = False
        band.faces.clear()
        if band.on_board():
            advance(s, rules, band, dice)
    aim_charges(s)
    meet_head_on(s, dice)
    for band in s.bands:
        if band.plan.finishing and is_moving(band):
            finish_move(s, rules, band)
    look_around(s, rules)
    tell_moves(s, rules)
    for band in s.bands:
        band.in_melee = band.on_board() and enemy_at(s, band, band.x, band.y)
        if not band.in_melee:
            band.came_from = 0
    for band in s.bands:
        if band.plan.finishing and band.on_board():
            finish_other_order(s, rules, band, dice)


def advance(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    plan = band.plan
    band.dazed = band.confusion > 0 and not plan.fleeing
    if band.dazed:
        band.confusion -= 1
        return
    if not plan.busy:
        plan.repeating = len(plan.orders) > 0 and plan.orders[0].kind == Kind.CONTINUE
        if not plan.repeating:
            plan.order = plan.orders.pop(0) if len(plan.orders) > 0 else wb.Move(Kind.HOLD)
        begin_order(s, rules, band, dice)
    plan.progress += 1
    if plan.progress >= plan.duration:
        plan.finishing, plan.busy, plan.fleeing = True, False, False


def is_moving(band: Band) -> bool:
    return not band.dazed and band.plan.doing in (Kind.MOVE, Kind.LEAVE, Kind.CHARGE, Kind.AVOID)


def begin_order(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    """Fix where the order leads and how long it takes. One that does not apply is a hold."""
    plan = band.plan
    plan.busy, plan.progress, plan.duration = True, 0, 1
    plan.doing, plan.to_x, plan.to_y = Kind.HOLD, band.x, band.y
    match plan.order.kind:
        case Kind.MOVE | Kind.LEAVE:
            kind, across, up, _ = plan.order
            stays = is_on_board(band.x + across, band.y + up)
            if stays if kind == Kind.MOVE else not (stays or enemy_at(s, band, band.x, band.y)):
                set_out(rules, band, across, up, dice)
        case Kind.CHARGE:
            begin_charge(s, rules, band, dice)
        case Kind.AVOID:
            across, up = way_to_avoid(s, band, dice)
            if across or up:
                set_out(rules, band, across, up, dice)
        case Kind.SHOOT:
            plan.doing, plan.duration = Kind.SHOOT, shot_segments(rules, band)
        case Kind.FEAT:
            _, feat, _, _ = plan.order
            if feat in band.feats:
                plan.doing = Kind.FEAT
                plan.duration = shot_segments(rules, band) if feat == Feat.VOLLEY else 1
        case Kind.MELEE:
            plan.doing = Kind.MELEE if enemy_at(s, band, band.x, band.y) else Kind.HOLD
        case _:
            plan.doing = plan.order.kind  # type: ignore[assignment]
    if plan.repeating and plan.doing == Kind.SHOOT and target_of(s, rules, band, dice) == NOBODY:
        plan.doing, plan.duration = Kind.HOLD, 1


def set_out(rules: Rules, band: Band, across: int, up: int, dice: wb.Dice) -> None:
    plan = band.plan
    plan.doing, plan.to_x, plan.to_y = plan.order.kind, band.x + across, band.y + up  # type: ignore[assignment]
    plan.duration = move_segments(rules, band, across, up, is_forced(plan.order))
    if is_on_board(plan.to_x, plan.to_y):
        rough = rules.field.ground[plan.to_y * SIZE + plan.to_x] == ROUGH
        if rough and dice.below(20) + 1 + usable(band, band.skill) < rules.rough_difficulty:
            plan.duration += 1


def begin_charge(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    _, named, _, _ = band.plan.order
    chosen = nearest_enemy(s, band, band.x, band.y, dice) if named == NEAREST else named
    if chosen == NOBODY or not s.bands[chosen].on_board():
        return
    target = s.bands[chosen]
    if distance_to(band, target.x, target.y) == 0:
        band.plan.doing = Kind.MELEE
    elif distance_to(band, target.x, target.y) == 1:
        band.plan.order = wb.Move(Kind.CHARGE, named, chosen)
        set_out(rules, band, target.x - band.x, target.y - band.y, dice)


def way_to_avoid(s: State, band: Band, dice: wb.Dice) -> tuple[int, int]:
    """Straight away from the enemies within a square; failing that, to the farthest square."""
    reach, across, up, threats = FAR if band.plan.fleeing else 1, 0, 0, 0
    reach = min(reach, max(1, gap_to_enemies(s, band, band.x, band.y)))
    for other in s.bands:
        if is_enemy(band, other) and other.seen and distance_to(other, band.x, band.y) <= reach:
            across, up = across + sign(band.x - other.x), up + sign(band.y - other.y)
            threats += 1
    across, up = sign(across), sign(up)
    if threats == 0 or ((across != 0 or up != 0) and is_free(s, band, across, up)):
        return across, up
    farthest = NOBODY, 1, 0
    for way, (across, up) in enumerate(NEIGHBOURS):
        if is_free(s, band, across, up):
            gap = gap_to_enemies(s, band, band.x + across, band.y + up)
            farthest = squares.nearer(farthest, way, -gap, dice)
    return (0, 0) if farthest[0] == NOBODY else NEIGHBOURS[farthest[0]]


def is_free(s: State, band: Band, across: int, up: int) -> bool:
    x, y = band.x + across, band.y + up
    return is_on_board(x, y) and not enemy_at(s, band, x, y)


def gap_to_enemies(s: State, band: Band, x: int, y: int) -> int:
    return min((distance_to(o, x, y) for o in s.bands if is_enemy(band, o) and o.seen), default=FAR)


def aim_charges(s: State) -> None:
    """A charge follows its target to any square within 1 of the charger, and no farther."""
    for band in s.bands:
        if band.plan.finishing and band.plan.doing == Kind.CHARGE:
            _, _, chosen, _ = band.plan.order
            target = s.bands[chosen]
            x, y = target.x, target.y
            if target.plan.finishing and is_moving(target) and target.plan.doing != Kind.CHARGE:
                x, y = target.plan.to_x, target.plan.to_y
            if target.on_board() and is_on_board(x, y) and distance_to(band, x, y) <= 1:
                band.plan.to_x, band.plan.to_y = x, y


def is_bound(band: Band, from_x: int, from_y: int, to_x: int, to_y: int) -> bool:
    """Whether the band finishes just this move now."""
    if not (band.plan.finishing and is_moving(band) and band.x == from_x and band.y == from_y):
        return False
    return band.plan.to_x == to_x and band.plan.to_y == to_y


def meet_head_on(s: State, dice: wb.Dice) -> None:
    """Enemies that would swap squares meet in one of the two, by the toss of a coin."""
    for band in s.bands:
        x, y, to_x, to_y = band.x, band.y, band.plan.to_x, band.plan.to_y
        if not is_bound(band, x, y, to_x, to_y) or distance_to(band, to_x, to_y) != 1:
            continue
        if any(is_enemy(band, other) and is_bound(other, to_x, to_y, x, y) for other in s.bands):
            if dice.below(2) == 0:
                x, y, to_x, to_y = to_x, to_y, x, y
            for halted in s.bands:
                if is_bound(halted, x, y, to_x, to_y):
                    halted.plan.to_x, halted.plan.to_y = x, y


def finish_move(s: State, rules: Rules, band: Band) -> None:
    plan = band.plan
    band.prepared = band.shield_wall = False
    band.edge_x = band.edge_y = 0
    if plan.doing == Kind.LEAVE:
        band.status, band.left_in = Status.RETREATED, s.length
        return
    if plan.doing == Kind.MOVE and is_forced(plan.order):
        band.harm += rules.march_exhaustion
    if distance_to(band, plan.to_x, plan.to_y) > 0:
        band.came_from = sign(band.x - plan.to_x) + 3 * sign(band.y - plan.to_y)
    band.x, band.y = plan.to_x, plan.to_y


def target_of(s: State, rules: Rules, archer: Band, dice: wb.Dice) -> int:
    kind, named, _, _ = archer.plan.order
    if kind == Kind.FEAT or named == NEAREST:
        return nearest_target(s, rules, archer, dice)
    return named if can_shoot(s, rules, archer, s.bands[named]) else NOBODY


def finish_other_order(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    """These follow the moves, so a shot meets its target where that now stands."""
    plan = band.plan
    if plan.doing == Kind.SHOOT or plan.is_doing_feat(Feat.VOLLEY):
        band.shooting_at = NOBODY if band.in_melee else target_of(s, rules, band, dice)
        band.prepared = False
        if band.shooting_at == NOBODY:
            tell_lost_shot(rules, band)
            return
    if plan.doing == Kind.PREPARE:
        band.prepared = True
    elif plan.doing == Kind.EDGE:
        _, band.edge_x, band.edge_y, _ = plan.order
    elif plan.doing == Kind.FEAT:
        _, feat, _, _ = plan.order
        band.feats.discard(Feat(feat))
        band.shield_wall |= feat == Feat.SHIELD_WALL
        tell_feat(rules, band, feat)
        if feat == Feat.RALLY:
            rally(s, rules, band)


def rally(s: State, rules: Rules, band: Band) -> None:
    for ally in s.bands:
        if ally.on_board() and ally.seat == band.seat and distance_to(band, ally.x, ally.y) <= 1:
            ally.confusion = ally.confusion_to_come = 0
            ally.exhaustion = max(0, ally.exhaustion - rules.rally_recovery)
