"""Herotable on paper."""

import workbench as wb
from workbench.games.herotable.battle import SIDES, SIZE, Heroband
from workbench.games.herotable.drawing import MARGIN, draw_field, initials
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.scene import ground_of
from workbench.parts import sheets

ORDER_SHEETS = 12


def _dice(score: str, per_die: int) -> str:
    return f"a die for every {per_die} {score}"


def rulebook(rules: Rules) -> dict[str, str]:
    ideas = [
        info.description
        for name, info in Rules.model_fields.items()
        if getattr(rules, name) is True and not info.default
    ]
    spite = "counts" if rules.spite_in_total else "adds nothing"
    return {
        "Setting up": (
            "Bands whose cards name a square begin there. The defender puts the others on the four "
            f"middle squares, up to two on each. The attacker stands {rules.distance} squares "
            "away, on one side. Late bands come on at the edge nearest their allies."
        ),
        "Orders": (
            f"In each phase, secretly write up to {rules.max_orders} orders for each band. A move "
            f"takes {rules.straight_segments} segments, or {rules.diagonal_segments} diagonally; "
            "so do a charge at an enemy within 1 square, and avoiding one. Melee, hold and prepare "
            f"take 1. A shot needs bows and a range of up to {rules.missile_range}, and takes "
            f"{rules.shot_segments}, or less after preparing. A band with no order holds. Play "
            f"until every list is done, for up to {rules.max_segments} segments."
        ),
        "A segment": (
            "A confused band holds, and loses a point of confusion; the others advance their "
            "orders. Finished moves take effect, and enemies that share a square are in a melee. "
            "Then other finished orders take effect. A band attacked in mid-order goes on with "
            f"{rules.interruption_dice} dice fewer, or loses its list. Roll every bout, then "
            "shocks. Last, either side may stop the phase, unless it began it confused, for "
            f"{rules.stop_confusion} confusion on each of its bands. Toss a coin for any tie."
        ),
        "Fighting": (
            f"Pools are of d{rules.die_sides}. Each {rules.spite_face} is spite: it {spite}, and "
            f"costs the enemy {rules.spite_harm} exhaustion whatever else happens. [melee_roll: "
            f"In a melee, roll Rank and {_dice('Strength', rules.strength_per_die)}.] [melee_harm: "
            "The lower total takes the difference, less Defense.] Allies add their totals, average "
            "their Defense and share the harm. [missile_harm: A shot rolls Rank and "
            f"{_dice('Skill', rules.skill_per_missile_die)}, less the target's Defense.] "
            "Enemies within 1 square before and after a segment, and not in "
            f"a melee, skirmish: roll {_dice('Skill', rules.skill_per_skirmish_die)}, with Rank if "
            f"not moving, and the loser takes {rules.skirmish_harm}."
        ),
        "Harm": (
            "Exhaustion and casualties come off Strength and Skill. [roll_shocks: Roll a die for "
            f"each point taken: a {rules.shock_face} is a shock.] Take 1 confusion for each, in "
            "the next phase, or retreat. [scatters: A band that is shocked while its harm exceeds "
            "its Strength scatters.] [rest: A band that holds unharmed clears its exhaustion, if "
            f"it has {rules.rest_needs} or more, for {rules.rest_casualties} casualties.]"
        ),
        "Also in play": " ".join(filter(None, ideas)),
        "Winning": (
            "[holds_field: A side with no band on the board loses.] "
            f"After {rules.max_phases} phases it is a draw."
        ),
    }


def _card(band: Heroband, letter: str) -> tuple[str, str]:
    lines = [
        f"{band.side.title()} {letter}" + f", on {band.square}" * bool(band.square),
        f"Rank {band.rank}, Strength {band.strength}",
        f"Skill {band.skill}, Defense {band.defense}",
        ", ".join((*band.traits, *band.feats)),
        f"Arrives in phase {band.arrives}" * (band.arrives > 1),
        "Exhaustion:",
        f"Casualties: {band.casualties or ''}",
    ]
    return band.name, "\n".join(filter(None, lines))


def printables(rules: Rules) -> dict[str, wb.Scene]:
    field, bands = wb.Scene(SIZE + MARGIN, SIZE + MARGIN), rules.battle.bands
    draw_field(field, ground_of(rules))
    letters = initials([band.name for band in bands], [band.side for band in bands])
    lettered = list(zip(bands, letters, strict=True))
    seats = [SIDES.index(band.side) ^ rules.attacker_seat for band in bands]
    lines = "\n".join(f"{order}. ______________" for order in range(1, rules.max_orders + 1))
    orders = [("Orders", f"Band ___ Phase ___\n{lines}")] * ORDER_SHEETS
    return {
        "The field": sheets.fitted(field),
        **sheets.counters("Bands", list(zip(seats, letters, strict=True)), 12),
        **sheets.cards("Cards", [_card(*each) for each in lettered] + orders),
    }
