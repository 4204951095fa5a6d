import itertools
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import workbench as wb
from tests.games.goblins.tribes import BASE, EXAMPLE, QUIET, play, rewritten, settled
from workbench.engine.table_dice import TableDice
from workbench.games.goblins import lair, opening, people, secrets, toughs
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import Cause, Feature, Role, Stage, corner_points


def texts(match):
    return [shape.geometry["text"] for shape in match.scene(0).shapes if shape.kind == "text"]


def test_every_throw_gives_the_exact_means():
    rules, tribes = BASE.rules, []
    for throw in itertools.product(range(1, 7), repeat=4):
        s = State()
        opening.throw_dice(s, rules, TableDice(1, typed=throw))
        for die in s.throw:
            die.passage = corner_points(die.face, 0)
        lair.open_lair(s, rules)
        exits = sum(site[Feature.EXIT] for site in s.works.lair)
        tribes.append((s.males, s.females, s.young[0], s.sick, exits > 1))
    exact = [5.244599, 4.099537, 2.900463, 1.755401, 0.305556]
    assert np.mean(tribes, axis=0) == pytest.approx(exact, abs=1e-6)


def test_the_cycles_roll_gives_the_exact_means():
    sheets = []
    for rolls in itertools.product(range(1, 7), repeat=2):
        sheets.append(s := State(sick=20))
        people.cycle_roll(s, BASE.rules, TableDice(1, typed=rolls))
    assert mean(s.dead[Cause.FRAILTY] for s in sheets) == pytest.approx(4.472222)
    assert mean(s.active() for s in sheets) == pytest.approx(2.527778)


@pytest.mark.parametrize(
    ("plan", "turns"),
    [
        ("opposition, hunt, gather", 5.293585),
        ("explore, opposition, gather", 3.660216),
        ("explore, hunt, opposition", 2.939147),
        (QUIET, 2.008),
    ],
)
def test_turns_to_the_first_reckoning(plan, turns):
    game = EXAMPLE.variant(plans=[plan], max_cycles=4, first_nosh=200, larder=500)
    results = wb.simulate(game, "balanced", 5000, seed=1, workers=1, progress=False)
    found = results.mean("first_reckoning")
    assert found.games > 4990
    assert found.versus(turns, among=20) == "not clearly different from"


def test_the_designers_example():
    s = wb.Match(EXAMPLE)._state
    assert (s.population(), s.active(), s.weak(), s.young[0]) == (14, 9, 5, 4)
    assert [(t.calling, t.dice) for t in s.toughs[:2]] == [(Role.SHAMAN, [4]), (Role.LEADER, [4])]
    assert (s.works.trees, s.discoveries) == ([5, 0], 1)
    spent = [sum(site) for site in s.works.lair]
    assert np.add(spent, s.works.points).tolist() == [10, 8, 6, 6, 4, 6, 8, 8]
    assert [site[Feature.EXIT] for site in s.works.lair[4:]] == [0, 0, 0, 1]


def test_corners_are_those_of_a_real_die():
    for top in range(1, 7):
        sides = set(range(1, 7)) - {top, 7 - top}
        touching = {a + b for a, b in itertools.combinations(sides, 2) if a + b != 7}
        assert {corner_points(top, corner) for corner in range(4)} == touching


def test_a_real_throw_may_be_typed_in_any_order():
    match = wb.Match(BASE.variant(pick_corners=True), rolls=[1, 4, 5, 4])
    assert [die["face"] for die in match.view(0)["throw"]] == [5, 4, 4, 1]
    assert sorted(match.moves()) == [f"die 1: passage of {n}" for n in (10, 4, 5, 9)]
    typed = BASE.variant(throw=" 1, 4 5;4 ", passages=[8, 6, 4, 8])
    assert [die.passage for die in wb.Match(typed)._state.throw] == [4, 6, 8, 8]


def test_a_cave_with_too_few_points_still_gets_its_room():
    s = wb.Match(EXAMPLE.variant(throw="6 4 4 1", passages="9 11 8 8"))._state
    assert [site[Feature.CUBE] for site in s.works.lair[:2]] == [6, 4]
    assert s.works.points[:2] == [0, 0]


def test_a_lone_male_takes_both_dice():
    match = wb.Match(BASE.variant(throw="1 1 1 1", doubt=0))
    for move in ("die 1: grunt", "die 2: mining", "die 3: crafting"):
        match.play(move)
    assert match.moves() == ["die 4: level"]
    lot = wb.Match(EXAMPLE.variant(throw="1 1 1 1", passages=()).variant(doubt=0))._state
    assert lot.toughs[0].dice == [1, 1]


def test_every_purchase_changes_the_sheets_figures():
    match = wb.Match(EXAMPLE.variant(passages="4 6 11 9"))

    def figures(position):
        return [
            t
            for t in texts(position)
            if t.startswith(("defence", "seams", "0 fresh")) or "cubes" in t
        ]

    bought = set()
    for move in match.moves()[:-2]:
        after = match.copy()
        after.play(move)
        assert figures(after) != figures(match), move
        bought.add(move.partition(": ")[2])
    assert len(bought) == len(Feature)


def test_big_water_and_exits_exclude_each_other():
    match = wb.Match(EXAMPLE)
    assert "passage D: big water" not in match.moves()
    assert "passage C: exit" in match.moves()
    match.play("passage C: big water")
    assert "passage C: exit" not in match.moves()


def test_there_are_19_plans_and_each_has_opposition():
    plans = settled().moves()
    assert len(plans) == 19
    assert all("opposition" in plan for plan in plans)


def test_a_d20_above_the_rating_is_no_reckoning():
    match = settled()
    assert "Chance of a reckoning: 30%" in texts(match)
    assert play(match.copy(), QUIET, 7).reckonings == 0
    assert play(match, QUIET, 6, 1, 20).reckonings == 1


@pytest.mark.parametrize(("after", "rating"), [("reset", 0), ("halve", 3), ("keep", 6)])
def test_after_a_reckoning(after, rating):
    match = settled(EXAMPLE.variant(after_reckoning=after, ferocity=0))
    assert play(match, QUIET, 1).opposition == rating


def test_a_reckoning_replaces_the_action_that_it_fits():
    match = settled(EXAMPLE.variant(ferocity=0))
    s = play(match, "opposition, hunt, opposition", 1)
    assert s.nosh() == 30 - 12
    assert "Reckoning!" in match.log(0)[-1].text


@pytest.mark.parametrize(("roll", "degree"), [(15, 2), (14, 1), (10, 1), (9, 0)])
def test_a_check_is_met_missed_by_five_or_missed_by_more(roll, degree):
    assert play(settled(), "opposition, hunt, opposition", 20, roll).trouble.degree == degree


def test_the_last_level_turns_a_failure_and_kills_the_tough():
    match = settled()
    play(match, "opposition, hunt, opposition", 20, 1)
    assert match.moves()[1:] == ["give up a level of shaman 1", "give up a level of leader 2"]
    s = play(match, "give up a level of shaman 1")
    assert (s.trouble.degree, s.males, toughs.count_toughs(s)) == (1, 4, 1)


@pytest.mark.parametrize(("tough", "degree"), [("leader 2", 2), ("shaman 1", 1)])
def test_a_level_counts_double_in_its_own_field(tough, degree):
    match = settled(mood=-10, males=20, females=20, stored=0)
    play(match, QUIET, 20)
    assert "Rebellion!" in texts(match)
    assert play(match, f"give up a level of {tough}").trouble.degree == degree


def test_later_dice_go_to_other_abilities_and_stay_below_the_class():
    match = settled(works={"noggin": 99})
    for roll in (1, 1, 5):
        s = play(match, "promote shaman 1", roll)
    shaman = s.toughs[0]
    assert shaman.score(Role.SHAMAN) == 6
    assert shaman.abilities[3] != Role.SHAMAN
    match = rewritten(match)
    match._state.toughs[0].dice[:] = [1, 1, 1, 1]
    assert play(match, "promote shaman 1", 6).toughs[0].dice[-1] == 3


def test_toughs_need_males_and_die_last():
    assert "recruit a grunt" in settled(males=3, works={"noggin": 99}).moves()
    assert "recruit a grunt" not in settled(males=2, works={"noggin": 99}).moves()
    s = settled()._state
    people.kill(s, BASE.rules, 12, Cause.OUTSIDE)
    assert (s.population(), toughs.count_toughs(s)) == (2, 2)


def test_deaths_take_the_sick_first_and_the_shaman_adds_a_level():
    s = settled()._state
    people.cycle_roll(s, BASE.rules, TableDice(1, typed=[1, 2]))
    assert (s.sick, sum(s.young), s.active()) == (0, 1, 11)


@pytest.mark.parametrize(("maturing", "young"), [(1, 0), (0, 4)])
def test_the_young_grow_up_after_a_cycle_or_never(maturing, young):
    rules, s = BASE.variant(maturing=maturing, fertility=0).rules, settled()._state
    for _ in range(5):
        assert sum(s.young) == 4
        people.grow(s, rules, TableDice(1))
    assert sum(s.young) == young


def test_too_happy_they_only_breed():
    s = play(settled(mood=9), "opposition, hunt, gather", 20)
    assert s.nosh() == 30 - 12
    assert sum(s.on_the_way) > 0


def test_too_hungry_they_eat_each_other():
    match = settled(stored=0, deficit=20)
    play(match, QUIET, 20)
    assert play(match, "let it happen").dead[Cause.CANNIBALISM] == 5


def test_an_open_deficit_kills_the_weak_at_the_cycles_end():
    match = settled(EXAMPLE.variant(maturing=0), stored=6, turn=4, sick=9)
    play(match, QUIET, 20, 1, 1)
    s = play(match, "let it happen")
    assert (s.dead[Cause.FAMINE], s.deficit) == (3, 0)


def test_a_skill_needs_its_level_and_takes_its_turns():
    match = settled(works={"noggin": 20})
    assert not {"learn Tools", "learn Tunnels"} & set(match.moves())
    match.play("learn Cold store")
    assert [any(play(match, QUIET, 20).works.learned) for _ in range(2)] == [False, True]


def test_the_three_endings():
    won, stalled, lost = settled(males=100, stored=200), settled(turn=199), settled()
    play(won, QUIET, 20)
    play(stalled, QUIET, 20)
    assert (won.ending, won.winners, stalled.ending, stalled.winners) == (
        "split",
        (0,),
        "stalled",
        (),
    )
    while not lost.over:
        play(lost, "let it happen" if lost._state.stage == Stage.TROUBLE else QUIET)
    assert (lost.ending, lost._state.population()) == ("destroyed", 0)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    rules=st.fixed_dictionaries(
        {
            "mode": st.sampled_from(["solo", "two-player", "group"]),
            "players": st.integers(2, 6),
            "maturing": st.integers(0, 4),
            "ferocity": st.sampled_from([0, 30, 100, 300]),
            "fertility": st.sampled_from([0, 12, 100]),
            "harvest": st.sampled_from([10, 100, 300]),
            "after_reckoning": st.sampled_from(["reset", "halve", "keep"]),
            "throw": st.sampled_from(["", "1 1 1 1", "2 1 1 1", "6 6 6 6"]),
            "assign_by_lot": st.booleans(),
            "tough_cost": st.sampled_from([1, 5]),
        }
    ),
    random=st.randoms(use_true_random=True),
)
def test_counts_stay_positive_and_every_goblin_and_tough_is_accounted_for(rules, random):
    game = BASE.variant(max_cycles=6, **rules)
    match = wb.Match(game, random.randrange(1000))
    while not match.over:
        moves = match.moves()
        match.play(moves[0] if random.random() < 0.3 else random.choice(moves))
        secrets.invariants(match._state, game.rules)


@pytest.mark.parametrize("change", [{"females": 5}, {"stored": -1}, {"males": 1, "females": 8}])
def test_the_invariants_notice_a_wrong_sheet(change):
    with pytest.raises(AssertionError):
        secrets.invariants(settled(**change)._state, BASE.rules)
