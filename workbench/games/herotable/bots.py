"""Herotable's scripted bots. They differ in the orders that they write and in their nerve."""

import workbench as wb
from workbench.games.herotable.answers import next_to_answer
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.bouts import usable
from workbench.games.herotable.deployment import next_to_place
from workbench.games.herotable.ground import (
    FAR,
    NOBODY,
    distance_to,
    is_on_board,
    nearest_enemy,
    nearest_target,
    sign,
)
from workbench.games.herotable.movement import gap_to_enemies
from workbench.games.herotable.orders import planned_square
from workbench.games.herotable.rules import SQUARES, Rules
from workbench.games.herotable.state import (
    NEAREST,
    Band,
    Feat,
    Kind,
    Question,
    Stage,
    State,
)

AGGRESSOR, SKIRMISHER, CAUTIOUS, DODGER = 0, 1, 2, 3


def aggressor(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Closes in and charges, shoots what is in range, and never gives ground."""
    return in_style(s, rules, moves, AGGRESSOR, dice)


def skirmisher(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Shoots or skirmishes, and gets out of any melee."""
    return in_style(s, rules, moves, SKIRMISHER, dice)


def cautious(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Rests when it can, charges only a weaker band, and retreats before it would scatter."""
    return in_style(s, rules, moves, CAUTIOUS, dice)


def dodger(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Never fights by choice: it shows whether a band can keep away for ever."""
    return in_style(s, rules, moves, DODGER, dice)


def in_style(s: State, rules: Rules, moves: wb.Moves, style: int, dice: wb.Dice) -> wb.Move:
    if s.stage == Stage.PLACING:
        return deploy(s, rules, moves, style, dice)
    if s.stage == Stage.COMMAND:
        wanted = next_order(s, rules, s.bands[s.writing[s.player]], style, dice)
    elif next_to_answer(s, s.player) != NOBODY:
        wanted = wb.Move(answer(s.bands[next_to_answer(s, s.player)], style))
    else:
        wanted = wb.Move(Kind.GO_ON)
    return wanted if wanted in moves else moves[0]


def deploy(s: State, rules: Rules, moves: wb.Moves, style: int, dice: wb.Dice) -> wb.Move:
    """Beside its allies, where totals add up; a skirmisher or a dodger stands anywhere."""
    band = s.bands[next_to_place(s, rules)]
    together = wb.empty_list(SQUARES)
    for position, (kind, x, y, _) in enumerate(moves):
        for ally in s.bands:
            beside = ally.on_board() and ally.seat == band.seat and kind == Kind.PLACE
            if beside and distance_to(ally, x, y) == 0 and position not in together:
                together.append(position)
    if len(together) == 0 or style in (SKIRMISHER, DODGER):
        return moves[dice.below(len(moves))]
    return moves[together[dice.below(len(together))]]


def might(band: Band) -> float:
    """About what it rolls in a melee, with its Defense."""
    ranks = (band.rank[0] + band.rank[1]) / 2
    return ranks + 2.5 * usable(band, band.strength) + band.defense


def is_worn(band: Band) -> bool:
    return 2 * (band.exhaustion + band.casualties) > band.strength


def answer(band: Band, style: int) -> int:
    timid = style in (SKIRMISHER, DODGER) or (style == CAUTIOUS and is_worn(band))
    if band.question == Question.INTERRUPTED:
        leaving = band.plan.doing == Kind.AVOID and timid
        return Kind.PRESS_ON if leaving or not band.in_melee else Kind.ABORT
    if band.question == Question.SHOCKED:
        return Kind.RETREAT if timid and band.in_melee else Kind.TAKE_CONFUSION
    return Kind.FIGHT_ALONE


def next_order(s: State, rules: Rules, band: Band, style: int, dice: wb.Dice) -> wb.Move:
    """Lists are short, so that the next command phase comes soon: one order, then `continue`."""
    written = len(band.plan.orders) + band.plan.busy
    if written >= min(2, rules.max_orders):
        return wb.Move(Kind.DONE)
    order = best_order(s, rules, band, style, dice)
    if written == 0 or order.kind == Kind.MOVE:
        return order
    first = band.plan.order if band.plan.busy else band.plan.orders[0]
    if first.kind == Kind.MELEE:
        return order
    return wb.Move(Kind.CONTINUE) if first.kind == order.kind else order


def best_order(s: State, rules: Rules, band: Band, style: int, dice: wb.Dice) -> wb.Move:
    x, y = planned_square(band)
    nearest = nearest_enemy(s, band, x, y, dice)
    if nearest == NOBODY:
        return wander(x, y, dice)
    enemy = s.bands[nearest]
    gap = distance_to(enemy, x, y)
    if style == DODGER:
        return dodge(s, band, x, y, gap, dice)
    if style == CAUTIOUS and gap > 0 and band.exhaustion >= rules.rest_needs:
        return wb.Move(Kind.HOLD)
    if gap == 0:
        if style == SKIRMISHER or (
            style == CAUTIOUS and is_worn(band) and might(band) < might(enemy)
        ):
            return wb.Move(Kind.AVOID)
        if is_worn(band) and has_feat(rules, band, Feat.RALLY):
            return wb.Move(Kind.FEAT, Feat.RALLY)
        return (
            wb.Move(Kind.FEAT, Feat.SHIELD_WALL)
            if has_feat(rules, band, Feat.SHIELD_WALL)
            else wb.Move(Kind.MELEE)
        )
    if nearest_target(s, rules, band, dice) != NOBODY:
        return (
            wb.Move(Kind.FEAT, Feat.VOLLEY)
            if has_feat(rules, band, Feat.VOLLEY)
            else wb.Move(Kind.SHOOT, NEAREST)
        )
    if gap > 1:
        return wb.Move(Kind.MOVE, sign(enemy.x - x), sign(enemy.y - y))
    if style == SKIRMISHER or (style == CAUTIOUS and might(band) < might(enemy)):
        return wb.Move(Kind.HOLD)
    return wb.Move(Kind.CHARGE, NEAREST)


def has_feat(rules: Rules, band: Band, feat: int) -> bool:
    planned = wb.Move(Kind.FEAT, feat) in band.plan.orders
    return rules.feats and feat in band.feats and not planned


def wander(x: int, y: int, dice: wb.Dice) -> wb.Move:
    """With no enemy in sight, head for a square near the middle."""
    across, up = sign(2 + dice.below(4) - x), sign(2 + dice.below(4) - y)
    return wb.Move(Kind.MOVE, across, up) if across or up else wb.Move(Kind.HOLD)


def dodge(s: State, band: Band, x: int, y: int, gap: int, dice: wb.Dice) -> wb.Move:
    """Step to the square farthest from the enemy, shunning the edges. Rest when far enough."""
    best, best_score = wb.Move(Kind.HOLD), -1.0 * FAR
    for across, up in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if gap <= 2 and is_on_board(x + across, y + up):
            room = min(x + across, y + up, SIZE - 1 - x - across, SIZE - 1 - y - up, 2)
            score = 2 * gap_to_enemies(s, band, x + across, y + up) + room + dice.fraction()
            if score > best_score:
                best, best_score = wb.Move(Kind.MOVE, across, up), score
    return best


def standing(s: State, rules: Rules, seat: int) -> float:
    """From the fighting power that each side has left, which tells about as its square."""
    power = wb.floats(2)
    for band in s.bands:
        if band.on_board() or (band.arrives > s.length and band.rank[0] > 0):
            power[band.seat] += might(band) / (2 if band.alone else 1)
    own, other = power[seat] * power[seat], power[1 - seat] * power[1 - seat]
    return own / (own + other) if own + other > 0 else 0.5
