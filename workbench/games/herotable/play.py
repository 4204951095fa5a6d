"""A battle from start to end: command phases and action phases, by turns."""

import workbench as wb
from workbench.games.herotable.answers import (
    abort,
    ask_the_interrupted,
    carry_out_answers,
    fight_alone,
    go_on,
    go_with_them,
    next_to_answer,
    press_on,
    retreat,
    stop,
    take_confusion,
)
from workbench.games.herotable.deployment import bring_reinforcements, place_the_bands
from workbench.games.herotable.fighting import fight
from workbench.games.herotable.ground import NOBODY, look_around
from workbench.games.herotable.movement import advance_orders
from workbench.games.herotable.orders import is_done, next_to_command
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Ending, Stage, State
from workbench.games.herotable.story import tell_stop

BOTH = 0, 1


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.bands = rules.field.bands


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    yield from place_the_bands(s, rules)
    while not s.over:
        yield from command_phase(s, rules, dice)
        yield from action_phase(s, rules, dice)
        if not s.over and s.length >= rules.max_phases:
            s.end(Ending.TURN_LIMIT)


def command_phase(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """An order under way keeps its progress; the rest of each list is struck out."""
    s.stage, s.segment = Stage.COMMAND, 0
    s.length += 1
    wb.log("Command phase {}.", s.length)
    bring_reinforcements(s, rules, dice)
    look_around(s, rules)
    wb.fill(s.began_confused, False)
    for band in s.bands:
        band.plan.orders.clear()
        band.plan.repeating = band.shield_wall = False
        band.confusion, band.confusion_to_come = band.confusion + band.confusion_to_come, 0
        s.began_confused[band.seat] |= band.on_board() and band.confusion > 0
    for seat in BOTH:
        s.writing[seat] = next_to_command(s, seat, NOBODY)
    yield wb.together(BOTH, until=lambda seat: s.writing[seat] == NOBODY)


def action_phase(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """It runs until every list is done, or a side calls an emergency stop."""
    is_finished = False
    while not (is_finished or s.over):
        yield from segment(s, rules, dice)
        all_done = all(is_done(band) for band in s.bands if band.on_board())
        is_finished = all_done or s.segment >= rules.max_segments
        for seat in BOTH:
            if s.stopping[seat] and not is_finished:
                call_stop(s, rules, seat)
        is_finished |= any(s.stopping)
        wb.fill(s.stopping, False)
        see_who_holds_the_field(s)


def segment(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    s.segment += 1
    s.clock += 1
    wb.log("Segment {}.", s.segment)
    advance_orders(s, rules, dice)
    ask_the_interrupted(s)
    s.stage = Stage.INTERRUPTION
    yield wb.together(BOTH, press_on, abort, until=lambda seat: next_to_answer(s, seat) == NOBODY)
    carry_out_answers(s, rules, dice)
    fight(s, rules, dice)
    s.stage = Stage.AFTERMATH
    yield wb.together(BOTH, take_confusion, retreat, fight_alone, go_with_them, until=(go_on, stop))
    carry_out_answers(s, rules, dice)
    look_around(s, rules)


def call_stop(s: State, rules: Rules, seat: int) -> None:
    tell_stop(rules, seat)
    s.stops += 1
    for band in s.bands:
        if band.seat == seat and band.on_board():
            band.confusion_to_come += rules.stop_confusion


def see_who_holds_the_field(s: State) -> None:
    first_holds, second_holds = holds_field(s, 0), holds_field(s, 1)
    if first_holds != second_holds:
        s.win(0 if first_holds else 1, Ending.FIELD_HELD)
    elif not first_holds:
        s.end(Ending.BOTH_GONE)


def holds_field(s: State, seat: int) -> bool:
    """Whether a side still has a band on the board."""
    return any(band.seat == seat and band.on_board() for band in s.bands)
