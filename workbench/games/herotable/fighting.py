"""Steps 7 and 8 of a segment: every bout is rolled, and only then does any of it tell."""

import workbench as wb
from workbench.games.herotable.bouts import melee, missile_harm, skirmish
from workbench.games.herotable.ground import NOBODY, distance_to, is_enemy
from workbench.games.herotable.movement import is_moving
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import MOST_BANDS, Band, Kind, Question, State, Status
from workbench.games.herotable.story import tell_harm, tell_rest
from workbench.parts import pools

MOST_PAIRS = MOST_BANDS * MOST_BANDS // 4
MOST_EXHAUSTION = 999


def fight(s: State, rules: Rules, dice: wb.Dice) -> None:
    marched = sum(band.harm for band in s.bands)  # left out of the total, which both sides see
    fought_over = wb.empty_list(MOST_BANDS)
    for band in s.bands:
        if band.in_melee and band.square() not in fought_over:
            fought_over.append(band.square())
            melee(s, rules, band.square(), dice)
            s.first_melee = s.first_melee or s.clock
    for band in s.bands:
        if band.shooting_at != NOBODY:
            harm = missile_harm(s, rules, band, s.bands[band.shooting_at], dice)
            s.bands[band.shooting_at].harm += harm
            s.missile_harm += harm
    pair_skirmishers(s, rules, dice)
    s.harm_dealt += sum(band.harm for band in s.bands) - marched
    for band in s.bands:
        if band.on_board():
            wear_down(s, rules, band, dice)


def can_skirmish(band: Band, other: Band) -> bool:
    """Whether two bands are near enough, and free, to skirmish."""
    if band.in_melee or other.in_melee or not (band.skirmishes and other.skirmishes):
        return False
    before = max(abs(band.from_x - other.from_x), abs(band.from_y - other.from_y))
    return before <= 1 and distance_to(band, other.x, other.y) <= 1


def pair_skirmishers(s: State, rules: Rules, dice: wb.Dice) -> None:
    """A band skirmishes once a segment. Where it has a choice of enemies, chance pairs them."""
    pairs = wb.empty_list(MOST_PAIRS)
    for band in s.bands:
        if band.on_board() and band.seat == 0:
            for other in s.bands:
                if is_enemy(band, other) and can_skirmish(band, other):
                    pairs.append(band.index * MOST_BANDS + other.index)
    dice.shuffle(pairs)
    paired = wb.empty_list(MOST_BANDS)
    for pair in pairs:
        one, other = s.bands[pair // MOST_BANDS], s.bands[pair % MOST_BANDS]
        if one.index not in paired and other.index not in paired:
            paired.extend((one.index, other.index))
            skirmish(s, rules, one, other, is_moving(one), is_moving(other), dice)


def wear_down(s: State, rules: Rules, band: Band, dice: wb.Dice) -> None:
    if band.in_melee:
        band.prepared = False
    if band.harm == 0:
        holding = band.dazed or band.plan.doing == Kind.HOLD
        if holding and not band.in_melee and band.exhaustion >= rules.rest_needs:
            rest(rules, band)
        return
    band.exhaustion = min(band.exhaustion + band.harm, MOST_EXHAUSTION)
    band.shocks = roll_shocks(rules, band.harm, dice)
    if band.shocks > 0:
        band.limit_break += band.shocks * rules.limit_break
        if band.alone or fells_hero(rules, band.shocks, dice):
            band.status, band.left_in = Status.FALLEN, s.length
        else:
            band.question = Question.SCATTERING if scatters(band) else Question.SHOCKED
    tell_harm(rules, band)


def rest(rules: Rules, band: Band) -> None:
    """What a rest does: it clears exhaustion, at the price of casualties."""
    tell_rest(rules, band)
    band.exhaustion = 0
    band.casualties += rules.rest_casualties


def roll_shocks(rules: Rules, harm: int, dice: wb.Dice) -> int:
    """How many shocks this much harm causes."""
    return pools.showing(harm, rules.die_sides, rules.shock_face, dice)


def fells_hero(rules: Rules, shocks: int, dice: wb.Dice) -> bool:
    """Whether these shocks bring down a band's hero."""
    return rules.hero_risk > 0 and any(dice.chance(rules.hero_risk) for _ in range(shocks))


def scatters(band: Band) -> bool:
    """Whether a shock scatters this band."""
    return band.exhaustion + band.casualties > band.strength
