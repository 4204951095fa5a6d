"""Skills: Noggin raises Mining and Crafting, whose levels open skills to study."""

import workbench as wb
from workbench.games.goblins.chronicle import record, tell_tribe_of_skill
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import LASTING, NOBODY, TOP_RATING, Event, Kind
from workbench.games.goblins.wording import tell_tribe


@wb.move(secret=True)
def train(s: State, rules: Rules, tree: int) -> None:
    """Spend Noggin on a level of Mining or Crafting."""
    wb.require(s.works.noggin >= rules.training_cost)
    wb.require(tree in range(2) and s.works.trees[tree] < TOP_RATING)
    tell_tribe(s, rules, wb.Move(Kind.TRAIN, tree))
    s.works.noggin -= rules.training_cost
    s.works.trees[tree] += 1


@wb.move(secret=True)
def learn(s: State, rules: Rules, skill: int) -> None:
    """Spend Noggin to begin on a skill. One is studied at a time."""
    wb.require(s.works.project == NOBODY and skill in range(rules.book.skill_count))
    wb.require(s.works.noggin >= rules.book.skills[skill].cost and is_open(s, rules, skill))
    s.works.noggin -= rules.book.skills[skill].cost
    s.works.project, s.works.turns_left = skill, rules.book.skills[skill].turns
    tell_tribe_of_skill(rules, skill, False)


def is_open(s: State, rules: Rules, number: int) -> bool:
    """Whether the tribe has the level, and the earlier skill, that a skill needs."""
    skill, works = rules.book.skills[number], s.works
    rooted = skill.needs == NOBODY or works.learned[skill.needs]
    return rooted and not works.learned[number] and works.trees[skill.tree] >= skill.level


def study(s: State, rules: Rules) -> None:
    works = s.works
    if works.project == NOBODY:
        return
    works.turns_left -= 1
    if works.turns_left == 0:
        master(s, rules, works.project)
        if rules.mode == "solo":
            record(s, rules, Event.LEARNED, works.project)
        else:
            tell_tribe_of_skill(rules, works.project, True)
        works.project = NOBODY


def master(s: State, rules: Rules, skill: int) -> None:
    s.works.learned[skill] = True
    for perk in range(LASTING):
        s.works.perks[perk] += rules.book.skills[skill].perks[perk]
