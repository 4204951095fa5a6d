"""The flow of a battle: placing, then command and action phases by turns."""

import workbench as wb
from workbench.games.herotable.deployment import bring_reinforcements, next_to_place, offer_places
from workbench.games.herotable.fighting import ask_the_interrupted, carry_out_answers, fight
from workbench.games.herotable.ground import NOBODY, look_around
from workbench.games.herotable.movement import advance_orders
from workbench.games.herotable.orders import is_done, next_to_command, offer_orders
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Ending, Kind, Question, Stage, State, Status
from workbench.games.herotable.story import tell_stop


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    wb.copy_into(s.bands, rules.field.bands)
    continue_placing(s, rules, dice)


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.stage == Stage.PLACING:
        offer_places(s, rules, moves)
    elif s.stage == Stage.COMMAND:
        offer_orders(s, rules, s.bands[s.writing], moves)
    elif next_to_answer(s, s.player) != NOBODY:
        first = first_answer(s.bands[next_to_answer(s, s.player)].question)
        moves.add(first)
        moves.add(first + 1)
    else:
        moves.add(Kind.GO_ON)
        if not s.began_confused[s.player]:
            moves.add(Kind.STOP)


def first_answer(question: int) -> int:
    """Each question has two answers, which follow one another among the kinds."""
    if question == Question.INTERRUPTED:
        return Kind.PRESS_ON
    return Kind.TAKE_CONFUSION if question == Question.SHOCKED else Kind.FIGHT_ALONE


def next_to_answer(s: State, seat: int) -> int:
    for band in s.bands:
        if band.seat == seat and band.question != Question.NONE and band.plan.answer == Kind.HOLD:
            return band.index
    return NOBODY


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if s.stage == Stage.PLACING:
        place(s, rules, move, dice)
    elif s.stage == Stage.COMMAND:
        write_order(s, rules, move, dice)
    elif move.kind == Kind.GO_ON or move.kind == Kind.STOP:
        s.stopping[s.player] = move.kind == Kind.STOP
        s.player = 1 - s.player
        if s.player == 0:
            end_segment(s, rules, dice)
    else:
        s.bands[next_to_answer(s, s.player)].plan.answer = move.kind  # type: ignore[assignment]
        if s.stage == Stage.INTERRUPTION:
            continue_interruptions(s, rules, dice)


def place(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if move.kind == Kind.APPROACH:
        s.approach_x, s.approach_y = move.a, move.b
    else:
        band = s.bands[next_to_place(s, rules)]
        band.x, band.y, band.status = move.a, move.b, Status.FIGHTING
        continue_placing(s, rules, dice)


def continue_placing(s: State, rules: Rules, dice: wb.Dice) -> None:
    if next_to_place(s, rules) == NOBODY:
        begin_command_phase(s, rules, dice)
    else:
        s.player = s.bands[next_to_place(s, rules)].seat


def begin_command_phase(s: State, rules: Rules, dice: wb.Dice) -> None:
    """An order under way keeps its progress; the rest of each list is struck out."""
    s.stage, s.segment, s.player = Stage.COMMAND, 0, 0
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
    s.writing = next_to_command(s, 0, NOBODY)


def write_order(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    plan = s.bands[s.writing].plan
    if move.kind == Kind.CANCEL:
        plan.busy = plan.fleeing = False
    elif move.kind != Kind.DONE:
        plan.orders.append(move)
    elif next_to_command(s, s.player, s.writing) != NOBODY:
        s.writing = next_to_command(s, s.player, s.writing)
    elif s.player == 0:
        s.player, s.writing = 1, next_to_command(s, 1, NOBODY)
    else:
        s.writing = 0
        begin_segment(s, rules, dice)


def begin_segment(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.segment += 1
    s.clock += 1
    wb.log("Segment {}.", s.segment)
    advance_orders(s, rules, dice)
    ask_the_interrupted(s)
    s.stage = Stage.INTERRUPTION
    continue_interruptions(s, rules, dice)


def continue_interruptions(s: State, rules: Rules, dice: wb.Dice) -> None:
    for seat in range(2):
        if next_to_answer(s, seat) != NOBODY:
            s.player = seat
            return
    carry_out_answers(s, rules, dice)
    fight(s, rules, dice)
    s.stage, s.player = Stage.AFTERMATH, 0


def end_segment(s: State, rules: Rules, dice: wb.Dice) -> None:
    carry_out_answers(s, rules, dice)
    look_around(s, rules)
    finished = s.segment >= rules.max_segments or all_lists_done(s)
    for seat in range(2):
        if s.stopping[seat] and not finished:
            call_stop(s, rules, seat)
    finished |= s.stopping[0] or s.stopping[1]
    wb.fill(s.stopping, False)
    first_holds, second_holds = holds_field(s, 0), holds_field(s, 1)
    if first_holds != second_holds:
        s.win(0 if first_holds else 1, Ending.FIELD_HELD)
    elif not first_holds:
        s.end(Ending.BOTH_GONE)
    elif not finished:
        begin_segment(s, rules, dice)
    elif s.length >= rules.max_phases:
        s.end(Ending.TURN_LIMIT)
    else:
        begin_command_phase(s, rules, dice)


def all_lists_done(s: State) -> bool:
    return all(is_done(band) for band in s.bands if band.on_board())


def call_stop(s: State, rules: Rules, seat: int) -> None:
    tell_stop(rules, seat)
    s.stops += 1
    for band in s.bands:
        if band.seat == seat and band.on_board():
            band.confusion_to_come += rules.stop_confusion


def holds_field(s: State, seat: int) -> bool:
    """Whether a side still has a band on the board."""
    return any(band.seat == seat and band.on_board() for band in s.bands)
