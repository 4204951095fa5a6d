"""Many variants at once, an effect by the value of a rule, and a difference change by change."""

import json

import numpy as np
import pydantic
import pytest

import workbench as wb
from workbench.study.comparing.attribution import attribute, mixtures
from workbench.study.comparing.by_rule import effects_and_gap
from workbench.study.results.contrast import contrast, is_clear


class Rules(wb.Rules):
    players: int = wb.rule(2, "Players.", low=2, high=4)
    big: bool = wb.rule(False, "Adds 30 points to the first seat's chance.")
    idle: int = wb.rule(0, "Does nothing.", low=0, high=9)
    lock: bool = wb.rule(False, "With the key, adds 20 points.")
    key: bool = wb.rule(False, "With the lock, adds 20 points.")
    crowd: bool = wb.rule(False, "Adds 25 points, at three players only.")
    left: int = wb.rule(0, "Equals right.", low=0, high=1)
    right: int = wb.rule(0, "Equals left.", low=0, high=1)

    @pydantic.model_validator(mode="after")
    def _even(self):
        if self.left != self.right:
            raise ValueError("left and right differ")
        return self


def bonus(s, rules):
    return 0.0


@wb.move
def toss(s, rules, dice):
    chance = 0.2 + 0.3 * rules.big + 0.2 * (rules.lock and rules.key) + bonus(s, rules)
    s.win(0 if dice.chance(chance + 0.25 * (rules.crowd and rules.players == 3)) else 1)


TOSS = wb.define("toss", rules=Rules, state=wb.State, moves=[toss], seats=lambda r: r.players)
QUIET = {"bots": "random", "games": 2000, "progress": False}


def lucky(s, rules):
    return rules.luck + s.spare


LUCKY = TOSS.variant(
    "lucky", bonus=lucky, luck=wb.rule(0.1, "Luck.", low=0.0, high=1.0), spare=wb.state_field(0)
)


def test_many_variants_are_each_set_against_the_first():
    played = wb.simulate(TOSS, **QUIET)
    variants = [played, TOSS.variant("v", big=True), TOSS.variant("v", idle=3)]
    many = wb.compare(variants, progress=False)
    assert list(many.variants) == ["toss", "v", "v 2"]
    assert many.changed == {"v": ["won_0", "won_1"]}
    alone, among = wb.compare(played, variants[1], progress=False)["won_0"], many["v"]["won_0"]
    assert among.low < alone.low < 0.3 < alone.high < among.high
    assert many["v", "v 2"]["won_0"].verdict == "lower"
    assert many.table.loc["v", "won_0"].verdict == "higher"
    assert "v moves “Seat 0 wins” from" in many.verdict
    assert "No clear difference in v 2." in many.verdict
    assert "▲" in repr(many)


def test_why_finds_a_cause_a_pair_and_an_idle_change():
    after = LUCKY.variant(big=True, idle=3, lock=True, key=True)
    comparison = wb.compare(TOSS, after, **QUIET)
    why = comparison.why(progress=False)
    truth = {"bonus": 0.1, "big": 0.3, "idle": 0, "lock": 0.1, "key": 0.1}
    assert why.shares.keys() == truth.keys()
    assert all(value in why.shares[name] for name, value in truth.items())
    assert sum(each.value for each in why.shares.values()) == pytest.approx(
        comparison["won_0"].value
    )
    assert (why.causes[0], set(why.causes)) == ("big", {"big", "bonus", "lock", "key"})
    assert why.together == [("lock", "key")]
    assert why.alone["lock"].value == 0
    assert "only work together: lock no → yes and key no → yes." in repr(why).replace("\n", " ")


def test_changes_that_cannot_be_parted_are_weighed_as_one():
    why = wb.compare(TOSS, TOSS.variant(left=1, big=True, right=1), **QUIET).why(progress=False)
    assert (list(why.shares), why.causes) == (["big", "left + right"], ["big"])


def test_by_gives_the_effect_at_each_value_and_whether_they_differ():
    only_at_three = wb.compare(TOSS, TOSS.variant(crowd=True), by="players", **QUIET)
    effects = only_at_three.effects("won_0")
    assert [truth in effects[n] for n, truth in ((2, 0), (3, 0.25), (4, 0))] == [True] * 3
    assert only_at_three.differ == ["won_0", "won_1"]
    assert only_at_three[3]["won_0"].verdict == "higher"
    assert "The effect depends on players" in repr(only_at_three)
    everywhere = wb.compare(TOSS, TOSS.variant(big=True), by={"players": [2, 4]}, **QUIET)
    assert (everywhere.changed, everywhere.differ) == (["won_0", "won_1"], [])
    assert "does not clearly depend on players" in everywhere.verdict


def test_a_sweep_takes_functions_and_variants():
    usual, own = TOSS.functions["bonus"], LUCKY.functions["bonus"]
    start = TOSS.variant(luck=wb.rule(0.1, "Luck.", low=0.0, high=1.0), spare=wb.state_field(0))
    swept = wb.sweep(start, bonus=[usual, own], **QUIET)
    assert 0.1 in wb.compare(swept[usual], swept["lucky"]).why("won_0").shares["bonus"]
    both = wb.sweep([TOSS, LUCKY], big=[False, True], **QUIET)
    assert both[LUCKY, True].win_rate(0).value == pytest.approx(0.6, abs=0.04)
    assert list(both.table.variant) == ["toss", "toss", "lucky", "lucky"]
    assert "variant \\ big" in repr(both)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wb.compare([TOSS]), "two variants or more"),
        (lambda: wb.compare([TOSS, TOSS], "random"), "by itself"),
        (lambda: wb.compare(TOSS), "or a list"),
        (lambda: wb.compare(TOSS, LUCKY, by="player"), "Did you mean 'players'"),
        (lambda: wb.compare(TOSS, TOSS.variant(players=3), by="players"), "differ in players"),
        (lambda: wb.compare(TOSS, LUCKY, by="left"), "left and right differ"),
        (lambda: wb.compare(TOSS, TOSS, **QUIET).why(), "differ in 0 changes"),
        (lambda: wb.sweep(TOSS, bonus=[1, 2]), "list of functions"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(wb.BadInput, match=message):
        call()


def test_the_command(command):
    given = "compare", "connect-four", "--bots", "random", "--games", 200
    found = json.loads(command(*given, "connect=3", "rows=5,columns=5", "--json").out)
    assert [each["name"] for each in found["variants"]] == [
        "connect-four",
        "connect=3",
        "rows=5,columns=5",
    ]
    assert found["variants"][1]["changes"]["length"]["verdict"] == "lower"
    assert (
        "connect"
        in json.loads(command(*given, "connect=3,rows=7", "--why", "--json").out)["causes"]
    )
    assert command(*given, "absent").code == 2


def games_at(random, chances, count=300):
    """Half of the luck is shared, as between variants on one seed."""
    shared = random.random(count)
    return [np.where(random.random(count) < 0.5, shared, random.random(count)) < p for p in chances]


@pytest.mark.parametrize("count", [3, 7])
def test_shares_of_pairwise_effects_are_exact_in_any_number_of_orders(count):
    def worth(made):
        return np.full(400, sum(made) + 6.0 * ({0, 2} <= made))

    found = attribute({each: worth(each) for each in mixtures(count)}, is_share=False)
    assert [each.value for each in found.shares] == pytest.approx([3, 1, 5, *range(3, count)])
    assert found.groups == [[0, 2]]


def test_a_figure_of_some_games_has_the_difference_of_its_means():
    before, after = np.array([1, np.nan, 3, np.nan]), np.array([np.nan, 5, 6, 10])
    assert contrast([(1, after), (-1, before)], 1, is_share=False).value == pytest.approx(5)


def test_null_cases_find_something_in_at_most_one_try_of_twenty():
    random, tries, alarms = np.random.default_rng(1), 100, np.zeros(4)
    for _ in range(tries):
        idle = attribute(
            dict(zip(mixtures(3), games_at(random, [0.3] * 8), strict=True)), is_share=True
        )
        chances = [0.2 + 0.2 * len(each) for each in mixtures(3)]
        adding = attribute(
            dict(zip(mixtures(3), games_at(random, chances), strict=True)), is_share=True
        )
        runs = games_at(random, [0.2, 0.4, 0.3, 0.5, 0.6, 0.8])
        _, differs = effects_and_gap([*zip(runs[::2], runs[1::2], strict=True)], 1, is_share=True)
        effects, gap = effects_and_gap(
            [games_at(random, [p, p]) for p in (0.1, 0.5)], 1, is_share=True
        )
        alarms += [
            any(map(is_clear, [*idle.shares, *idle.alone, *idle.joint.values()])),
            bool(adding.groups),
            differs,
            gap or any(map(is_clear, effects)),
        ]
    assert (alarms <= 0.05 * tries).all(), alarms
