"""The sheet: all that changes during a game."""

import workbench as wb
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.terms import (
    CAUSES,
    DICE,
    FEATURES,
    LASTING,
    LONGEST_CYCLE,
    LONGEST_GESTATION,
    LONGEST_YOUTH,
    MOST_FINDS,
    MOST_LEVELS,
    MOST_SKILLS,
    MOST_TOUGHS,
    NOBODY,
    SITES,
    SQUARES,
    Event,
    Stage,
)

TURNS_CHARTED = 100
ENTRIES_KEPT = 32
"""More than one move can write, so that the positions of a match hold its whole chronicle."""


def the_tribe(sheet: wb.Record, rules: Rules, seat: int) -> bool:
    return rules.mode == "solo" or 0 <= seat < rules.tribe_seats


def the_environment(sheet: wb.Record, rules: Rules, seat: int) -> bool:
    return rules.mode == "solo" or seat == rules.tribe_seats


class Die(wb.Record):
    face: wb.Int8
    quarter: wb.Int8  # of the sheet, clockwise from the top left
    across: wb.Int8  # cubes from the middle of the sheet
    down: wb.Int8
    corner: wb.Int8
    corners: wb.Int8  # how many the player may pick from, starting at `corner`
    passage: wb.Int8  # points; 0 until the corner is known
    role: wb.Int8 = NOBODY


class Tough(wb.Record):
    """A slot on the sheet, which is empty while it has no dice."""

    name: wb.Int16
    calling: wb.Int8  # its class, which is also the number of its ability
    owner: wb.Int8
    outsider: bool
    ogre: bool
    wounds: wb.Int8
    dice: list[wb.Int8] = wb.pile(MOST_LEVELS)  # one for each level
    abilities: list[wb.Int8] = wb.pile(MOST_LEVELS)  # where each of those went

    def level(self) -> int:
        return len(self.dice)

    def score(self, ability: int) -> int:
        total = 0
        for level in range(len(self.dice)):
            if self.abilities[level] == ability:
                total += self.dice[level]
        return total


class Works(wb.Record):
    """What the tribe develops. An environment knows it only as its spies last saw it."""

    lair: list[list[wb.Int16]] = wb.array(SITES, FEATURES)
    points: list[wb.Int8] = wb.array(SITES)  # still to spend
    trees: list[wb.Int8] = wb.array(2)  # Mining and Crafting
    learned: list[bool] = wb.array(MOST_SKILLS)
    perks: list[wb.Int16] = wb.array(LASTING)  # from skills
    project: wb.Int8 = NOBODY
    turns_left: wb.Int8
    noggin: int


class Trouble(wb.Record):
    """The check in hand, which a Tough's levels may yet turn."""

    event: Event  # ROW for an action or a reckoning
    action: wb.Int8
    reckoning: bool
    row: wb.Int16
    roll: wb.Int8
    score: wb.Int16 = wb.secret(seen_by=the_tribe)
    difficulty: wb.Int8
    degree: wb.Int8
    toll: wb.Int16  # how many die if it stays a failure


class Entry(wb.Record):
    """A line of the chronicle, as numbers."""

    turn: wb.Int16
    event: Event
    subject: wb.Int16  # a row, a skill, a square or a Tough's name
    number: wb.Int16
    nosh: int
    dead: wb.Int16
    hurt: wb.Int16


class State(wb.State):
    """`length` is the cycle."""

    stage: Stage
    name: list[wb.Int16] = wb.array(2)
    throw: list[Die] = wb.array(DICE)
    turn: wb.Int16  # how many are finished
    plan: wb.Int8 = NOBODY
    rise: wb.Int8
    opposition: wb.Int8
    d20: wb.Int8
    struck: wb.Int8 = NOBODY  # the action that this turn's reckoning replaces
    severity: wb.Int8  # its place on its table
    blissful: bool
    trouble: Trouble

    males: wb.Int16  # with the Toughs, outsiders aside
    females: wb.Int16
    sick: wb.Int16
    young: list[wb.Int16] = wb.array(LONGEST_YOUTH * LONGEST_CYCLE + 1)  # by age in turns
    on_the_way: list[wb.Int16] = wb.array(LONGEST_GESTATION)  # by turns still to wait
    broodiness: int  # hundredths of a pup
    toughs: list[Tough] = wb.array(MOST_TOUGHS)
    names_used: wb.Int16
    fresh: int
    stored: int
    deficit: int
    mood: wb.Int8
    discoveries: wb.Int8
    loot: wb.Int16
    perks: list[wb.Int16] = wb.array(LASTING)  # from events and finds
    finds: list[wb.Int16] = wb.pile(MOST_FINDS)  # rows
    find_squares: list[wb.Int8] = wb.pile(MOST_FINDS)
    works: Works = wb.secret(seen_by=the_tribe, shown_as=lambda s: s.spied)
    spied: Works

    lurking: list[wb.Int8] = wb.array(SQUARES, seen_by=the_environment)
    menace: wb.Int16 = wb.secret(seen_by=the_environment)  # what it has to spend
    unexplained: wb.Int16  # the rises, less the cost of all that has come to light
    searched: list[wb.Int16] = wb.array(SQUARES)  # the turn of each square's last search
    scouting: wb.Int8 = NOBODY

    born: int
    joined: int
    dead: list[int] = wb.array(CAUSES)
    last_cause: wb.Int8
    reckonings: wb.Int16
    first_reckoning: wb.Int16  # its turn, from 1
    cycle_dice: list[wb.Int8] = wb.array(2)  # the higher, then the lower
    entries: int
    chronicle: list[Entry] = wb.array(ENTRIES_KEPT)  # a ring
    past_population: list[wb.Int16] = wb.pile(TURNS_CHARTED)
    past_nosh: list[int] = wb.pile(TURNS_CHARTED)
    past_mood: list[wb.Int8] = wb.pile(TURNS_CHARTED)
    past_opposition: list[wb.Int8] = wb.pile(TURNS_CHARTED)

    def active(self) -> int:
        return self.males + self.females

    def weak(self) -> int:
        return self.sick + sum(self.young)

    def population(self) -> int:
        return self.males + self.females + self.sick + sum(self.young)

    def nosh(self) -> int:
        return self.fresh + self.stored - self.deficit

    def perk(self, effect: int) -> int:
        return max(0, self.perks[effect] + self.works.perks[effect])

    def mark_charts(self) -> None:
        if len(self.past_mood) == TURNS_CHARTED:
            del self.past_population[0], self.past_nosh[0]
            del self.past_mood[0], self.past_opposition[0]
        self.past_population.append(self.population())
        self.past_nosh.append(self.nosh())
        self.past_mood.append(self.mood)
        self.past_opposition.append(self.opposition)
