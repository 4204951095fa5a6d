"""Orders are secret until they happen; with `visibility`, so are the bands out of sight."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.bots import next_order
from workbench.games.herotable.ground import NOBODY, is_on_board, is_watching
from workbench.games.herotable.orders import next_to_command
from workbench.games.herotable.play import first_answer
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import UNSEEN, Band, Kind, Question, Stage, State

FIGHTING_STYLES = 3
TRIES_TO_HIDE = 20


def is_secret(s: State, rules: Rules, move: wb.Move) -> bool:
    return s.stage != Stage.PLACING


def conceal(s: State, rules: Rules, seat: int) -> None:
    for band in s.bands:
        if band.seat != seat:
            wb.reset(band.plan)
            if not band.seen:
                forget_band(rules, band)
            if rules.visibility:
                band.from_x, band.from_y = band.x, band.y
    for side in range(2):
        if side != seat:
            s.stopping[side] = False
    if s.player != seat:
        s.writing = 0
    if rules.visibility:
        s.harm_dealt = 0  # it counts forced marches, which may be out of sight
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
    if s.stage == Stage.COMMAND and s.player != seat:
        s.writing = next_to_command(s, s.player, NOBODY)


def hide_somewhere(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    for _ in range(TRIES_TO_HIDE):
        band.x, band.y = dice.below(SIZE), dice.below(SIZE)
        if not any(o.x != UNSEEN and is_watching(rules, o, band) for o in s.bands):
            break
    band.from_x, band.from_y = band.x, band.y


def imagine_side(s: State, rules: Rules, side: int, dice: wb.Dice) -> None:
    has_written = s.stage != Stage.PLACING and (s.stage != Stage.COMMAND or side < s.player)
    style = dice.below(FIGHTING_STYLES)
    for band in s.bands:
        if band.seat == side and band.on_board():
            if has_written:
                imagine_orders(s, rules, band, style, dice)
            if band.question != Question.NONE and side < s.player:
                band.plan.answer = first_answer(band.question) + dice.below(2)  # type: ignore[assignment]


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
