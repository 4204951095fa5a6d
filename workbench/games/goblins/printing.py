"""The goblins on paper: the rules in force, a blank sheet, and the tables."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import workbench as wb
from workbench.games.goblins import checks, lair, people, play, toughs, wilderness
from workbench.games.goblins.chronicle import DEGREES, effects_text
from workbench.games.goblins.decisions import FEATURE_NOTES
from workbench.games.goblins.drawing import write
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.terms import (
    ABILITIES,
    DICE,
    MOST_TOUGHS,
    NOBODY,
    SPAN,
    SQUARES,
    TOP_RATING,
    Action,
    Feature,
    fits,
    square_name,
    word,
)
from workbench.parts import sheets

_LINE = 4.1
"""Millimetres from one line of a table to the next."""
_BOXES = (
    *("Males", "Females", "Sick", "Young, by age", "On the way", "Born"),
    *("Fresh Nosh", "Stored Nosh", "Deficit", "Noggin", "Room", "Armour class"),
    *("Mining", "Crafting", "Discoveries", "Defence", "Cover", "Cycle and turn"),
)


def _features(rules: Rules) -> str:
    places = {(True, True): "", (True, False): ", caves only", (False, True): ", passages only"}
    return "; ".join(
        f"{word(each)} {rules.opening.costs[each]} "
        f"({FEATURE_NOTES[each]}{places[fits(each, 0), fits(each, DICE)]})"
        for each in Feature
    )


def rulebook(rules: Rules) -> dict[str, str]:
    after = {"reset": "goes back to 0", "halve": "is halved", "keep": "stays as it is"}
    return {
        "The throw": (
            "Throw four dice on the cave grid. From the highest down, they are the males, females, "
            "children and sick; the last two are the weak. Two dice become Toughs (two of level 1, "
            "or one of level 2), with the die as their score. The others go to two of Mining, "
            f"Crafting and Discoveries. Begin with {rules.first_nosh} stored Nosh."
        ),
        "The lair": (
            "Each die lies in a cave. The two side faces at its outward corner are points for a "
            "passage, and the other two for the cave. A cave gets at least its die's number in "
            "cubes, each passage a section, and the lowest dice's passages an exit. Spend the "
            f"rest: {_features(rules)}. A passage has one water at most, and big water no exit."
        ),
        "A turn": (
            "Declare three phases, at least one of them opposition. First: Steal, Explore or "
            f"+{rules.first_rise}. Second: Hunt, Build or +{rules.second_rise}. Third: Gather, "
            f"Procrastinate or +{rules.third_rise}. Raise the opposition, up to {TOP_RATING}, and "
            "roll a d20: at or below it, a reckoning replaces one action, drawn by their risks. "
            "For each other action roll d20 + the best Tough's score + any bonus against its "
            f"difficulty. Missing by up to {rules.partial_margin} is a partial success. Then roll "
            f"a d6 on its table, and take {rules.harvest}% of the Nosh shown. Build adds half of "
            "Mining and seams together, and digs a further third of Mining; Explore adds branches; "
            "Hunt adds wolves and a third of Crafting. A find is d6 + Discoveries, or the next new "
            "row below."
        ),
        "A reckoning": (
            f"Its row is d6 + the opposition + notoriety: 1 for each {rules.notoriety} goblins and "
            f"{rules.rumour} for each past cycle, less a sixth of the best Strength. Its losses "
            f"are {rules.ferocity}% of the shares shown, of {rules.bloodlust} + the active goblins "
            f"(inside, + everyone). Spare up to {checks.MOST_SHELTER}%: 8 for each point of armour "
            f"class below {lair.UNARMOURED}, 1 for each of Wisdom and health, and inside 1 for "
            "each warning and 5 for each way out. Inside, 3 cover are a point of armour class. "
            f"Check against {rules.reckoning_difficulty} + the row, adding weapons, and outside "
            "Dexterity and wolves, or inside Intelligence, a third of defence and 2 a trap. A "
            "partial success loses two thirds, and a success one third. The Tough who led takes "
            f"a wound for each loss. "
            f"[opposition_after_reckoning: The opposition {after[rules.after_reckoning]}.]"
        ),
        "Nosh and mood": (
            "[appetite: After the phases, each active goblin eats 1 Nosh, the weak a half, and an "
            f"ogre {people.OGRE_APPETITE}.] Store up to {rules.larder}; half of the rest rots. At "
            f"{rules.hunger_limit} whole meals behind, they eat one goblin, and another for each "
            f"{2 * rules.nosh_per_life} owed; each pays {rules.nosh_per_life}. Mood falls by 2 for "
            f"any deficit and by 1 for each {rules.crowding}% over the room, and a bad mood rises "
            f"by 1 with a meal in hand. At −{rules.mood_limit} a rebellion kills "
            f"{rules.rebellion_toll}% of the active, and mood goes to 0. At +{rules.mood_limit} "
            f"they do no action, {play.BLISS_LITTERS}% of the females conceive, and mood falls by "
            f"{play.BLISS_COST}."
        ),
        "Breeding and the cycle": (
            f"Each fed turn, {rules.fertility}% of the females conceive. Each point of Charisma "
            "adds a fortieth to all breeding; divide it by 1 + the mood lost to crowding, + 1 if "
            f"hungry. Pups are born after {rules.gestation} turns"
            + f", and grow up {rules.maturing * rules.turns_per_cycle} turns later"
            * bool(rules.maturing)
            + ". Roll each new adult's sex. Each turn, one of the sick recovers for every 4 Wisdom "
            f"and health. Every {rules.turns_per_cycle} turns, add 1 to Discoveries and roll 2d6. "
            "[cycle_roll: The higher die of the weak die, the sick first, and the lower, plus the "
            "Shaman's level, become active.] "
            f"Each {rules.nosh_per_life} Nosh still owed then starves one."
        ),
        "Toughs": (
            f"Before declaring, spend Noggin: {rules.tough_cost} + the number of Toughs for a new "
            f"one, if a male is spare; {rules.level_cost} + his level for a level; "
            f"{rules.training_cost} for a level of Mining or Crafting; or on one skill at a time. "
            f"Each of the first {rules.class_dice} levels adds a d6 to the class's ability, and "
            "later ones to another, up to the class's score. Hit points are "
            f"{toughs.BASE_HIT_POINTS} + those dice; at half of them a Tough adds half his score, "
            "and he heals 1 a turn. Each level given up turns a bad outcome one step, or "
            f"{rules.own_field_steps} in the class's field; the last kills him. Hunger and "
            "rebellion are halved by one step, and stopped by two. Grunt: Strength, exploring. "
            "Hunter: Dexterity, starvation. Scavenger: Constitution, and Shaman: Wisdom, "
            "reckonings outside. Saboteur: Intelligence, reckonings inside. Leader: Charisma, "
            "rebellion. Toughs die last."
        ),
        "Reading the tables": (
            "Nosh, killed and hurt are shares of the active goblins, rounded up; the hurt join the "
            "sick. Litters are a share of the females, and they and pups go on the way. Dig is "
            "cubes of room, and digging adds to every dig. Recruits are adults, and an ogre is a "
            "Grunt of level 2 who is not counted. Tunnels are ways out, and once there is any "
            "trap each hole is one too. A bonus named after an action lasts, as a skill's do."
        ),
        "The environment": (
            "Each rise is menace for the environment, which before each turn may spend it on its "
            f"secret wilderness. A site costs {rules.site_cost}, and yields "
            f"{wilderness.SITE_YIELD} a cycle. A threat costs {rules.threat_cost}, and once adds "
            f"{rules.threat_strength} to a reckoning's row, or twice that from beside the lair. A "
            f"spy costs {rules.spy_cost}, sees the tribe's lair and skills, and halves the traps "
            "seen. The environment picks the action that a reckoning strikes. Explore clears one "
            "named square, on a partial success the four beside it too, and on a success all "
            f"eight. Each thing found gives {wilderness.FINDERS_NOGGIN} Noggin, and a site a Nosh "
            "for each active goblin."
        )
        * (rules.mode != "solo"),
        "The group": (
            f"Each of the {rules.players} players has a Tough, and alone may give up its levels. "
            "They declare in rotation. The referee is the environment."
        )
        * (rules.mode == "group"),
        "The end": (
            f"The tribe wins with {rules.target_population} goblins. It loses with none, or after "
            f"{rules.max_cycles} cycles."
        ),
    }


def _page() -> wb.Scene:
    return sheets.fitted(wb.Scene(sheets.WIDTH, sheets.HEIGHT), 1)


def _box(page: wb.Scene, x: float, y: float, width: float, height: float, label: str = "") -> None:
    page.rect(x, y, width, height, fill="none", stroke="muted", stroke_width=0.7)
    if label:
        write(page, x + 1, y + 2.4, label, 2.6, fill="muted")


def _sheet() -> wb.Scene:
    page = _page()
    _box(page, 0, 0, sheets.WIDTH, 11, "Name")
    for place, label in enumerate(_BOXES):
        _box(page, 30 * (place % 6), 13 + 16 * (place // 6), 30, 16, label)
    tracks = {
        "Opposition": range(TOP_RATING + 1),
        "Mood, from aggressive to happy": range(-people.TOP_MOOD, people.TOP_MOOD + 1),
    }
    for row, (label, values) in enumerate(tracks.items()):
        y, step = 68 + 15 * row, sheets.WIDTH / len(values)
        write(page, 0, y - 2.5, label, 3, True)
        for place, value in enumerate(values):
            _box(page, step * place, y, step, 8, str(value))
    for row in range(MOST_TOUGHS):
        for place, label in enumerate(("Tough", "Class and level", "Dice", "Hit points")):
            _box(page, 45 * place, 95 + 8 * row, 45, 8, label * (row == 0))
    _box(page, 0, 162, 60, 72, "Skills, finds and lasting effects")
    _box(page, 60, 162, 120, 72, "Chronicle")
    return page


def _grids() -> wb.Scene:
    page = _page()
    for step in range(0, 181, 6):
        page.line([(step, 0), (step, 150)], stroke="line", stroke_width=0.7)
        if step <= 150:
            page.line([(0, step), (180, step)], stroke="line", stroke_width=0.7)
    write(page, 0, 154, "One square is 10 feet. Below: the wilderness, and the legend.", 3)
    for square in range(SQUARES):
        label = "the lair" if square == SQUARES // 2 else square_name(square)
        _box(page, 15 * (square % SPAN), 159 + 15 * (square // SPAN), 15, 15, label)
    _box(page, 80, 159, 100, 75, "Legend")
    return page


def _rows(rules: Rules, index: Sequence[int], lowest: int, label: str = "") -> Iterator[str]:
    for row, group in groupby(range(lowest, len(index)), index.__getitem__):
        first, *rest = group
        words, numbers = rules.texts.rows[row], rules.book.rows[row]
        effects = ", ".join(["inside"] * numbers.inside + effects_text(numbers.effects))
        rolls = f"{first}–{rest[-1]}" if rest else first
        yield f"{label}{rolls}: {words.line} ({effects or 'nothing'})"


def _tables(rules: Rules) -> Iterator[tuple[str, list[str]]]:
    for action, task in zip(Action, rules.book.tasks, strict=True):
        title = "No action at all"
        rows: list[str] = []
        if action != Action.OPPOSITION:
            title = (
                f"{word(action).title()}: {ABILITIES[task.ability].title()} against "
                f"{task.difficulty}; risk {task.risk}"
            )
            for degree in (2, 1, 0):
                rows += _rows(rules, task.outcomes[degree], 1, f"{DEGREES[degree].capitalize()} ")
        yield title, [*rows, *_rows(rules, task.reckonings, 2, "Reckoning ")]
    yield "Discoveries", list(_rows(rules, rules.book.finds, 1))
    skills = []
    for words, skill in zip(rules.texts.skills, rules.book.skills, strict=False):
        after = "" if skill.needs == NOBODY else f", after {rules.texts.skills[skill.needs].name}"
        skills.append(
            f"{words.name} ({words.table.title()} {skill.level}{after}; Noggin {skill.cost}; "
            f"turns {skill.turns}): {', '.join(effects_text(skill.perks))}"
        )
    yield "Skills", skills


def printables(rules: Rules) -> dict[str, wb.Scene]:
    pages, y = [_page()], 2.0
    for title, rows in _tables(rules):
        lines = [(0, title)]
        for row in rows:
            lines += [(5 if more else 2, n) for more, n in enumerate(textwrap.wrap(row, 112))]
        for number, (indent, line) in enumerate(lines):
            # A table starts on a new page if that keeps it whole.
            if y > 2 and y + _LINE * (1 if number else len(lines)) > sheets.HEIGHT:
                pages.append(_page())
                y = 2.0
            write(pages[-1], indent, y, line, 2.8 if number else 3.4, not number, fill="black")
            y += _LINE
        y += _LINE
    tables = {f"The tables ({n} of {len(pages)})": page for n, page in enumerate(pages, 1)}
    return {"The sheet": _sheet(), "The caves": _grids(), **tables}
