"""One bout of each kind of fighting. The battle and the bout calculator both call these."""

import workbench as wb
from workbench.games.herotable.battle import SIZE
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import FACES_KEPT, HIGH, Band, Feat, State
from workbench.games.herotable.story import tell_roll


def usable(band: Band, score: int) -> int:
    """What is left of a score after exhaustion and casualties. A lone hero has only Rank."""
    return 0 if band.alone else max(0, score - band.exhaustion - band.casualties)


def defense_of(rules: Rules, band: Band) -> int:
    """A band's Defense, with its shield wall."""
    return band.defense + rules.shield_wall_defense * band.shield_wall


def roll_pool(rules: Rules, band: Band, size: int, dice: wb.Dice) -> tuple[int, int]:
    """Roll a band's dice, and give their total and the exhaustion that their spite causes."""
    total = spite = 0
    band.faces.clear()
    band.rank_roll = 0
    for _ in range(size):
        face = dice.roll(rules.die_sides)
        if len(band.faces) < FACES_KEPT:
            band.faces.append(face)
        if face == rules.spite_face:
            spite += rules.spite_harm
        if face != rules.spite_face or rules.spite_in_total:
            total += face
    return total, spite


def roll_rank(rules: Rules, band: Band, dice: wb.Dice) -> int:
    """Roll a band's Rank dice, which make no spite. A full limit break rolls them twice."""
    times = 1
    if rules.limit_break and band.limit_break >= rules.limit_break_cost:
        band.limit_break -= rules.limit_break_cost
        times = 2
    for _ in range(times):
        for sides in band.rank:
            if sides:
                band.rank_roll += dice.roll(sides)
    return band.rank_roll


def advantage(rules: Rules, band: Band, enemy: Band) -> int:
    """Extra dice for high ground and for a confused enemy, less those for pressing on."""
    ground = rules.field.ground
    higher = ground[band.square()] == HIGH and ground[enemy.square()] != HIGH
    confused = rules.flanking and enemy.dazed
    return rules.high_ground_dice * higher + rules.confusion_dice * confused - band.penalty


def melee_bonus(s: State, rules: Rules, band: Band) -> int:
    """Extra dice in a melee, for holding a hill, for flanking and for a confused enemy."""
    flanks = confused = climbed = False
    for other in s.bands:
        if other.in_melee and other.square() == band.square():
            if other.seat == band.seat:
                flanks |= band.came_from != 0 and other.came_from != band.came_from
            else:
                confused |= other.dazed
                climbed |= rules.field.ground[other.from_y * SIZE + other.from_x] != HIGH
    held_hill = rules.field.ground[band.square()] == HIGH and band.came_from == 0
    extra = rules.high_ground_dice * (held_hill and climbed) - band.penalty
    if rules.flanking:
        extra += rules.flanking_dice * flanks + rules.confusion_dice * confused
    return extra


def melee_roll(s: State, rules: Rules, band: Band, dice: wb.Dice) -> tuple[int, int]:
    """A band's total and spite in a melee: Rank, and a die for each point of Strength."""
    score = usable(band, band.strength) + rules.skill_in_melee * usable(band, band.skill) // 2
    size = score // rules.strength_per_die + melee_bonus(s, rules, band)
    total, spite = roll_pool(rules, band, size, dice)
    return total + roll_rank(rules, band, dice), spite


def melee_harm(rules: Rules, own_total: int, enemy_total: int, defense: int, spite: int) -> int:
    """The harm that a side takes in a melee. Spite gets through any armour, win or lose."""
    return max(0, enemy_total - own_total - defense) + spite


def melee(s: State, rules: Rules, square: int, dice: wb.Dice) -> None:
    """Everyone in the square fights. Allies add their totals and average their Defense."""
    totals, spites, defenses, counts = wb.ints(2), wb.ints(2), wb.ints(2), wb.ints(2)
    for band in s.bands:
        if band.in_melee and band.square() == square:
            total, spite = melee_roll(s, rules, band, dice)
            tell_roll(rules, band, "melee", total, spite)
            totals[band.seat] += total
            spites[band.seat] += spite
            defenses[band.seat] += defense_of(rules, band)
            counts[band.seat] += 1
    for seat in range(2):
        defense = defenses[seat] // counts[seat]
        harm = melee_harm(rules, totals[seat], totals[1 - seat], defense, spites[1 - seat])
        share_harm(s, square, seat, harm, counts[seat], dice)
        s.spite_dealt += spites[seat]


def share_harm(s: State, square: int, seat: int, harm: int, allies: int, dice: wb.Dice) -> None:
    """As evenly as can be. Chance picks those who take the odd points."""
    each, odd = divmod(harm, allies)
    for band in s.bands:
        if band.in_melee and band.square() == square and band.seat == seat:
            extra = 1 if odd > 0 and dice.below(allies) < odd else 0
            band.harm += each + extra
            odd, allies = odd - extra, allies - 1


def missile_harm(s: State, rules: Rules, archer: Band, target: Band, dice: wb.Dice) -> int:
    """Exhaustion that one volley causes. The target does not roll."""
    size = usable(archer, archer.skill) // rules.skill_per_missile_die
    if archer.plan.is_doing_feat(Feat.VOLLEY):
        size += rules.volley_dice
    total, spite = roll_pool(rules, archer, size + advantage(rules, archer, target), dice)
    total += roll_rank(rules, archer, dice)
    tell_roll(rules, archer, "shot", total, spite, target.index)
    s.spite_dealt += spite
    return max(0, total - defense_of(rules, target)) + spite


def skirmish_roll(
    rules: Rules, band: Band, enemy: Band, moving: bool, dice: wb.Dice
) -> tuple[int, int]:
    """A band's total and spite in a skirmish: Skill dice, and Rank if it stands still."""
    size = usable(band, band.skill) // rules.skill_per_skirmish_die + advantage(rules, band, enemy)
    total, spite = roll_pool(rules, band, size, dice)
    total += 0 if moving else roll_rank(rules, band, dice)
    tell_roll(rules, band, "skirmish", total, spite, enemy.index)
    return total, spite


def skirmish(
    s: State,
    rules: Rules,
    one: Band,
    other: Band,
    one_moves: bool,
    other_moves: bool,
    dice: wb.Dice,
) -> None:
    """Settle a skirmish. The loser's harm is the same at any margin, and Defense is no help."""
    total, spite = skirmish_roll(rules, one, other, one_moves, dice)
    other_total, other_spite = skirmish_roll(rules, other, one, other_moves, dice)
    one.harm += other_spite + rules.skirmish_harm * (total < other_total)
    other.harm += spite + rules.skirmish_harm * (other_total < total)
    s.spite_dealt += spite + other_spite
