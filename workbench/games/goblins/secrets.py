"""What each side can work out of the other's hidden developments."""

import workbench as wb
from workbench.games.goblins import lair, skills, toughs, wilderness
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State, the_environment, the_tribe
from workbench.games.goblins.terms import (
    CLASSES,
    HOME,
    NOBODY,
    SQUARES,
    TOP_RATING,
    Feature,
    Lurker,
    Stage,
)


def imagine(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    if not the_environment(s, rules, seat):
        imagine_wilderness(s, rules, dice)
    if not the_tribe(s, rules, seat) and s.stage > Stage.BUILDING:
        imagine_works(s, rules, dice)


def imagine_wilderness(s: State, rules: Rules, dice: wb.Dice) -> None:
    """The rises that have not come to light were spent somewhere, or saved."""
    s.menace = s.unexplained
    for _ in range(SQUARES):
        square, lurker = dice.below(SQUARES), 1 + dice.below(2)
        cost = wilderness.lurker_cost(rules, lurker)
        is_free = square != HOME and s.lurking[square] == Lurker.NOTHING
        if is_free and cost <= s.menace and s.searched[square] <= s.turn:
            s.lurking[square] = lurker
            s.menace -= cost


def imagine_works(s: State, rules: Rules, dice: wb.Dice) -> None:
    """The lair was finished somehow, has kept up with the tribe, and hides a skill or two."""
    lair.spend_the_rest(s, rules)
    wb.fill(s.works.points, 0)
    lair.dig(s, dice.below(1 + max(0, s.population() - lair.room(s))))
    s.works.noggin = dice.below(rules.tough_cost + 1)
    for _ in range(s.turn // 4):
        skill = dice.below(rules.book.skill_count)
        if skill != s.works.project and skills.is_open(s, rules, skill):
            skills.master(s, rules, skill)


def invariants(s: State, rules: Rules) -> None:
    counts = [s.males, s.females, s.sick, s.fresh, s.stored, s.deficit, s.menace, s.works.noggin]
    assert min(*counts, *s.young, *s.on_the_way, *s.dead, *s.works.points) >= 0
    founders = sum(die.face for die in s.throw)
    assert s.population() == founders + s.born + s.joined - sum(s.dead), "a goblin is unaccounted"
    assert toughs.count_toughs(s) <= s.males, "there are more Toughs than males"
    for tough in s.toughs:
        assert all(tough.score(other) <= tough.score(tough.calling) for other in range(CLASSES))
        assert 0 <= tough.wounds < toughs.full_hit_points(tough)
    assert 0 <= s.opposition <= TOP_RATING
    assert s.stage < Stage.BUILDING or lair.total(s, Feature.EXIT) > 0
    assert (s.works.project == NOBODY) == (s.works.turns_left == 0)
