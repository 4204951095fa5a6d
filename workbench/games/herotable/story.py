"""The lines of the log. What happens out of the enemy's sight is told only to a band's own side."""

import workbench as wb
from workbench.games.herotable.battle import FEATS, SIDES
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import Band, Kind, Question, State, Status
from workbench.parts import squares

ANSWERS = {
    Kind.PRESS_ON: "go on with the order",
    Kind.ABORT: "abort and defend",
    Kind.TAKE_CONFUSION: "take the confusion",
    Kind.RETREAT: "retreat",
    Kind.FIGHT_ALONE: "the hero fights on alone",
    Kind.GO_WITH_THEM: "the hero goes with them",
}


def seat_names(rules: Rules) -> list[str]:
    return [SIDES[seat ^ rules.attacker_seat].title() for seat in range(2)]


def _tell(rules: Rules, band: Band, text: str) -> None:
    # What a band in sight does, or fails to do, shows its order.
    audience = None if band.seen else band.seat
    wb.log(f"{rules.battle.name_of(band.index)}: {text}", to=audience, reveal=band.seen)


@wb.narration
def tell_arrival(rules: Rules, band: Band) -> None:
    wb.log(f"{rules.battle.name_of(band.index)}: arriving at the edge.")


@wb.narration
def tell_moves(s: State, rules: Rules) -> None:
    for band in s.bands:
        if band.plan.finishing and band.status == Status.RETREATED:
            _tell(rules, band, "off the field.")
        elif band.on_board() and (band.x, band.y) != (band.from_x, band.from_y):
            _tell(rules, band, f"to {squares.name(band.x, band.y)}.")


@wb.narration
def tell_lost_shot(rules: Rules, band: Band) -> None:
    _tell(
        rules,
        band,
        "the shot is lost" + (" in the melee." if band.in_melee else ", with no target."),
    )


@wb.narration
def tell_feat(rules: Rules, band: Band, feat: int) -> None:
    _tell(rules, band, f"{FEATS[feat]}!")


@wb.narration
def tell_roll(rules: Rules, band: Band, bout: str, total: int, spite: int, enemy: int = -1) -> None:
    against = f" against {rules.battle.name_of(enemy)}" if enemy >= 0 else ""
    wb.log(
        f"{rules.battle.name_of(band.index)}: {bout}{against}, {total}"
        + f" and {spite} spite" * bool(spite)
        + "."
    )


@wb.narration
def tell_harm(rules: Rules, band: Band) -> None:
    text = f"{band.harm} exhaustion" + f", {band.shocks} shock{'s' * (band.shocks > 1)}" * bool(
        band.shocks
    )
    if band.status == Status.FALLEN:
        text += ". The hero falls"
    elif band.question == Question.SCATTERING:
        text += ". The band scatters"
    _tell(rules, band, text + ".")


@wb.narration
def tell_rest(rules: Rules, band: Band) -> None:
    _tell(rules, band, f"a rest clears {band.exhaustion} exhaustion.")


@wb.narration
def tell_answer(rules: Rules, band: Band) -> None:
    _tell(rules, band, f"{ANSWERS[Kind(band.plan.answer)]}.")


@wb.narration
def tell_stop(rules: Rules, seat: int) -> None:
    wb.log(f"{seat_names(rules)[seat]} calls an emergency stop.")
