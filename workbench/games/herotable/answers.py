"""Steps 6 and 9 of a segment: what a band is asked, and how its side secretly answers."""

import workbench as wb
from workbench.games.herotable.ground import NOBODY
from workbench.games.herotable.movement import begin_order
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, Kind, Question, State, Status
from workbench.games.herotable.story import tell_answer


def ask_the_interrupted(s: State) -> None:
    for band in s.bands:
        if band.in_melee:
            interrupt(band)
        if band.shooting_at != NOBODY:
            interrupt(s.bands[band.shooting_at])


def interrupt(band: Band) -> None:
    if band.plan.busy and not band.dazed:
        band.question = Question.INTERRUPTED


def next_to_answer(s: State, seat: int) -> int:
    for band in s.bands:
        if band.seat == seat and band.question != Question.NONE and band.plan.answer == Kind.HOLD:
            return band.index
    return NOBODY


def question(s: State) -> int:
    """The one that is put to the player now."""
    index = next_to_answer(s, s.player)
    return Question.NONE if index == NOBODY else s.bands[index].question


def answer(s: State, choice: Kind) -> None:
    s.bands[next_to_answer(s, s.player)].plan.answer = choice


@wb.move
def press_on(s: State) -> None:
    """Go on with the order, with fewer dice."""
    answer(s, Kind.PRESS_ON)


@wb.move
def abort(s: State) -> None:
    """Abort the order, lose the list, and defend."""
    answer(s, Kind.ABORT)


@wb.move
def take_confusion(s: State) -> None:
    """Take a point of confusion for each shock, in the next phase."""
    wb.require(question(s) == Question.SHOCKED)
    answer(s, Kind.TAKE_CONFUSION)


@wb.move
def retreat(s: State) -> None:
    """Retreat at once."""
    wb.require(question(s) == Question.SHOCKED)
    answer(s, Kind.RETREAT)


@wb.move
def fight_alone(s: State) -> None:
    """The band scatters, and its hero fights on alone."""
    wb.require(question(s) == Question.SCATTERING)
    answer(s, Kind.FIGHT_ALONE)


@wb.move
def go_with_them(s: State) -> None:
    """The band scatters, and its hero goes with it."""
    wb.require(question(s) == Question.SCATTERING)
    answer(s, Kind.GO_WITH_THEM)


@wb.move("go on")
def go_on(s: State) -> None:
    """Let the phase go on."""
    wb.require(question(s) == Question.NONE)


@wb.move("emergency stop")
def stop(s: State) -> None:
    """End the phase, and confuse each of your bands."""
    wb.require(not s.began_confused[s.player] and question(s) == Question.NONE)
    s.stopping[s.player] = True


def carry_out_answers(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Both sides have answered in secret; now it all happens together."""
    for band in s.bands:
        if band.question == Question.NONE:
            continue
        tell_answer(rules, band)
        match band.plan.answer:
            case Kind.PRESS_ON:
                band.penalty = rules.interruption_dice
            case Kind.ABORT:
                band.plan.orders.clear()
                band.plan.busy = band.plan.fleeing = False
                band.plan.doing = Kind.MELEE
            case Kind.TAKE_CONFUSION:
                band.confusion_to_come += band.shocks
            case Kind.FIGHT_ALONE:
                band.alone = True
            case Kind.GO_WITH_THEM:
                band.status, band.left_in = Status.SCATTERED, s.length
    for band in s.bands:
        if band.question != Question.NONE and band.plan.answer == Kind.RETREAT:
            band.plan.orders.clear()
            band.plan.order, band.plan.fleeing = wb.Move(Kind.AVOID), True
            band.plan.repeating = False
            begin_order(s, rules, band, dice)
        band.question, band.plan.answer = Question.NONE, Kind.HOLD
