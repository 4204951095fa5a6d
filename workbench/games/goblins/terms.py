"""The game's vocabulary, shared by the rules, the tables and the sheet."""

from enum import IntEnum

from workbench.parts import squares

DICE, PHASES, SIDE_FACES = 4, 3, 14
SITES = 2 * DICE
"""The four caves, from the highest die down, and then their four passages."""
SPAN = 5
SQUARES = SPAN * SPAN
HOME = SQUARES // 2
"""The wilderness is SPAN squares a side, with the lair in the middle."""
NOBODY = -1
TOP_RATING = 20
MOST_TOUGHS, MOST_LEVELS, MOST_PLAYERS = 8, 9, 6
MOST_CYCLES, LONGEST_CYCLE, LONGEST_YOUTH, LONGEST_GESTATION = 100, 6, 4, 6
MOST_SKILLS, MOST_FINDS = 20, SQUARES - 1

CORNERS = ((5, 8, 9, 6), (4, 9, 10, 5), (3, 8, 11, 6))
"""The two side faces at each corner in turn, added, for a top of 1 or 6, 2 or 5, and 3 or 4."""


class Kind(IntEnum):
    """For bots and the board: the moves and questions, by the names that the rules give them."""

    CORNER, ASSIGN, JOIN, BUY, FURNISH, MOVE_IN = range(6)
    DECLARE, RECRUIT, PROMOTE, TRAIN, LEARN = range(6, 11)
    SEARCH, GIVE_UP, ACCEPT = range(11, 14)
    PLACE, SPY, WAIT, RECKON = range(14, 18)


class Stage(IntEnum):
    CORNERS = 0
    ASSIGNING = 1
    JOINING = 2
    BUILDING = 3
    PLOTTING = 4
    DECLARING = 5
    RECKONING = 6
    SEARCHING = 7
    TROUBLE = 8


class Ending(IntEnum):
    SPLIT = 0
    DESTROYED = 1
    STALLED = 2


class Action(IntEnum):
    STEAL = 0
    EXPLORE = 1
    HUNT = 2
    BUILD = 3
    GATHER = 4
    PROCRASTINATE = 5
    OPPOSITION = 6


class Degree(IntEnum):
    FAILURE = 0
    PARTIAL = 1
    SUCCESS = 2


class Role(IntEnum):
    """What a die of the throw becomes. The first six are the classes, and index their abilities."""

    GRUNT = 0
    HUNTER = 1
    SCAVENGER = 2
    SABOTEUR = 3
    SHAMAN = 4
    LEADER = 5
    MINING = 6
    CRAFTING = 7
    DISCOVERIES = 8
    LEVEL = 9  # a second level for the first Tough


class Feature(IntEnum):
    EXIT = 0
    SECTION = 1
    CUBE = 2
    NARROWS = 3
    ALCOVE = 4
    SLOPE = 5
    STEEP_SLOPE = 6
    BOULDERS = 7
    FLOWSTONE = 8
    HOLE = 9
    BRANCH = 10
    TWIST = 11
    SMALL_WATER = 12
    MEDIUM_WATER = 13
    BIG_WATER = 14


class Effect(IntEnum):
    """What a row of the tables can do. The head of tables.toml explains each."""

    # These last. The first six add to the check of the action with the same number.
    STEAL = 0
    EXPLORE = 1
    HUNT = 2
    BUILD = 3
    GATHER = 4
    PROCRASTINATE = 5
    FORAGE = 6
    STORE = 7
    DEFENCE = 8
    ARMOUR = 9
    WEAPONS = 10
    TRAPS = 11
    DIGGING = 12
    HEALTH = 13
    WOLVES = 14
    TUNNELS = 15
    # These happen once.
    NOSH = 16
    NOGGIN = 17
    MOOD = 18
    OPPOSITION = 19
    KILLED = 20
    HURT = 21
    SPOILT = 22
    RECRUITS = 23
    PUPS = 24
    LITTERS = 25
    DIG = 26
    DISCOVERIES = 27
    FINDS = 28
    LOOT = 29
    OGRE = 30


class Cause(IntEnum):
    OUTSIDE = 0
    INSIDE = 1
    MISHAP = 2
    FRAILTY = 3
    FAMINE = 4
    CANNIBALISM = 5
    REBELLION = 6
    SACRIFICE = 7


class Event(IntEnum):
    """A line of the chronicle. All but ROW take their words from the tables' `lines`."""

    ROW = 0
    FOUNDING = 1
    QUIET = 2
    BLISS = 3
    REBELLION = 4
    CANNIBALISM = 5
    FAMINE = 6
    CYCLE = 7
    RECRUIT = 8
    LEVEL_GIVEN = 9
    TOUGH_DIES = 10
    LEARNED = 11
    SITE_FOUND = 12
    THREAT_FOUND = 13
    THREAT_LOOSED = 14
    SPIED = 15
    SPLIT = 16
    DESTROYED = 17
    STALLED = 18


class Lurker(IntEnum):
    NOTHING = 0
    SITE = 1
    THREAT = 2


ACTIONS, CLASSES, LASTING = int(Action.OPPOSITION), int(Role.MINING), int(Effect.NOSH)
ROLES, FEATURES, EFFECTS, CAUSES = len(Role), len(Feature), len(Effect), len(Cause)
PLANS = 3**PHASES
"""A plan is a digit for each phase: its first action, its second, or opposition. 19 are legal."""
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def word(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def action_in(plan: int, phase: int) -> int:
    choice = (plan // 9, plan // 3 % 3, plan % 3)[phase]
    return ACTIONS if choice == 2 else 2 * phase + choice


def has_opposition(plan: int) -> bool:
    return plan // 9 == 2 or plan // 3 % 3 == 2 or plan % 3 == 2


def corner_points(top: int, corner: int) -> int:
    return CORNERS[min(top, 7 - top) - 1][corner % 4]


def plan_name(plan: int) -> str:
    return ", ".join(word(Action(action_in(plan, phase))) for phase in range(PHASES))


def key_of(site: int) -> str:
    """Caves are numbered, and their passages lettered."""
    return "1234ABCD"[site]


def site_name(site: int) -> str:
    return f"{'cave' if site < DICE else 'passage'} {key_of(site)}"


def square_name(square: int) -> str:
    return squares.name(square % SPAN, square // SPAN)


def fits(feature: int, site: int) -> bool:
    """Whether a feature belongs in a cave, or in a passage."""
    if feature == Feature.CUBE:
        return site < DICE
    return site >= DICE or Feature.NARROWS <= feature <= Feature.HOLE
