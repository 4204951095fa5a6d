"""Bands out of sight, under `visibility`; and what a side can guess of the enemy's orders."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.bots import next_order
from workbench.games.herotable.ground import NOBODY, is_on_board, is_watching
from workbench.games.herotable.orders import next_to_command
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import UNSEEN, Band, Kind, Question, Stage, State

FIGHTING_STYLES = 3
TRIES_TO_HIDE = 20
ANSWERS_TO = {
    Question.INTERRUPTED: (Kind.PRESS_ON, Kind.ABORT),
    Question.SHOCKED: (Kind.TAKE_CONFUSION, Kind.RETREAT),
    Question.SCATTERING: (Kind.FIGHT_ALONE, Kind.GO_WITH_THEM),
}


def conceal(s: State, rules: Rules, seat: int) -> None:
    """What is hidden here depends on who stands where. The state declares the other secrets."""
    if not rules.visibility:
        return
    for band in s.bands:
        if band.seat != seat:
            if not band.seen:
                forget_band(rules, band)
            band.from_x, band.from_y = band.x, band.y
    forget_watchers(s, rules, seat)


def forget_watchers(s: State, rules: Rules, seat: int) -> None:
    """A side must not learn that a hidden enemy is watching it, or is confused."""
    for band in s.bands:
        if band.on_board() and band.seat != seat and not band.seen:
            s.began_confused[band.seat] = False
        elif band.on_board() and band.seat == seat and s.stage != Stage.PLACING:
            band.seen = any(other.seen and is_watching(rules, other, band) for other in s.bands)


def forget_band(rules: Rules, band: Band) -> None:
    """Only the roster is known of a band that is out of sight, and whether it must answer."""
    status, question = band.status, band.question
    wb.copy_into(band, rules.field.bands[band.index])
    band.status, band.question, band.seen = status, question, False
    band.x = band.y = UNSEEN


def imagine(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    """The enemy's orders are those that one of the scripted bots would write now."""
    for band in s.bands:
        if band.seat != seat and band.on_board() and not band.seen:
            hide_somewhere(s, rules, band, dice)
    for side in range(2):
        if side != seat:
            imagine_side(s, rules, side, dice)


def hide_somewhere(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    for _ in range(TRIES_TO_HIDE):
        band.x, band.y = dice.below(SIZE), dice.below(SIZE)
        if not any(o.x != UNSEEN and is_watching(rules, o, band) for o in s.bands):
            break
    band.from_x, band.from_y = band.x, band.y


def imagine_side(s: State, rules: Rules, side: int, dice: wb.Dice) -> None:
    if s.stage == Stage.PLACING:
        return
    has_written = s.stage != Stage.COMMAND or not wb.is_waiting(s, side)
    s.writing[side] = NOBODY if has_written else next_to_command(s, side, NOBODY)
    style = dice.below(FIGHTING_STYLES)
    for band in s.bands:
        if band.seat == side and band.on_board():
            if has_written:
                imagine_orders(s, rules, band, style, dice)
            if band.question != Question.NONE and not wb.is_waiting(s, side):
                band.plan.answer = dice.choice(ANSWERS_TO[band.question])


def imagine_orders(s: State, rules: Rules, band: Band, style: int, dice: wb.Dice) -> None:
    for _ in range(rules.max_orders):
        order = next_order(s, rules, band, style, dice)
        if order.kind == Kind.DONE:
            break
        band.plan.orders.append(order)


def invariants(s: State, rules: Rules) -> None:
    for band in s.bands:
        assert min(band.exhaustion, band.casualties, band.confusion, band.limit_break) >= 0
        assert len(band.plan.orders) <= rules.max_orders
        assert not band.on_board() or is_on_board(band.x, band.y)
    assert s.segment <= rules.max_segments
