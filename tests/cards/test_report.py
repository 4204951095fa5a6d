"""The card report, on planted faults and on sound sets."""

import json

import numpy as np
import pytest

import workbench as wb
from tests.cards.starter import GAME, with_more
from workbench.study.cards.things import things_of
from workbench.study.cards.worth import Fit, Handout, PriceLine, random_gifts
from workbench.study.running import ambient
from workbench.ui.pages.study_html import study_html

PLANTED = with_more(
    {"name": "Relic", "kind": "treasure", "cost": 4},
    {"name": "Lock", "kind": "treasure", "cost": 3, "coins": 1, "partner": "Key", "bonus": 9},
    {"name": "Key", "kind": "treasure", "cost": 3, "coins": 1},
).variant(**{"Gold.cost": 3})


@pytest.fixture(scope="module")
def planted():
    return wb.card_report(PLANTED, "keen", 1_000, progress=False)


@pytest.mark.slow
def test_it_finds_the_cheap_card_and_the_cost_that_mends_it(planted):
    assert set(planted.too_strong) - {"Smith"} == {"Gold"}  # a Smith now draws Gold
    gold = planted["Gold"]
    assert gold.effect.low > 0.2
    assert gold.taken.value > 0.9
    assert 5 <= gold.fair_cost <= 8
    assert gold.is_confirmed
    assert gold.at_fair_cost.effect.high < gold.effect.low
    assert planted.mended.fields["Gold.cost"].value == gold.fair_cost


@pytest.mark.slow
def test_it_finds_the_dead_card_and_the_combination(planted):
    assert (planted["Relic"].verdict, planted["Relic"].fair_cost) == ("never worth it", None)
    assert [pair.names for pair in planted.pairs] == [("Lock", "Key")]


@pytest.mark.slow
def test_it_is_not_fooled_by_a_card_that_only_winners_can_afford():
    game = with_more({"name": "Crown <b>", "kind": "prize", "cost": 11})
    rich, poor = (
        "buy one Crown <b>; Castle; Gold; one Smith; Silver",
        "buy Crown <b>; Manor; one Silver",
    )
    report = wb.card_report(game, [rich, poor], 600, progress=False)
    crown = report["Crown <b>"]
    assert crown.won_when_taken.low > 0.7
    assert crown.effect.value <= 0
    assert crown.verdict == "never worth it"
    assert "<b>" not in study_html(report)


@pytest.mark.slow
def test_the_command_passes_the_sound_set_and_fails_a_faulty_one(command):
    arguments = "cards", GAME._home.address, "--bots", "keen", "--games", 500, "--json", "--strict"
    sound, faulty = command(*arguments), command(*arguments, "--set", "Smith.cost=99")
    assert (sound.code, faulty.code) == (0, 1)
    cards = json.loads(sound.out)["cards"]
    assert {each["verdict"] for each in cards.values()} == {"sound"}
    assert cards["Castle"]["effect"]["low"] > 0.3
    assert json.loads(faulty.out)["cards"]["Smith"]["verdict"] == "never worth it"


@pytest.mark.slow
def test_it_judges_the_moves_of_a_kind_and_named_variants():
    moves = wb.card_report(GAME, "keen", 600, of="buy", progress=False)
    assert moves["buy Castle"].verdict == "too strong"
    assert moves["buy Hut"].forced.high < 0
    perks = {"same": GAME, "shorter": GAME.variant(rounds=5)}
    variants = wb.card_report(GAME, "keen", 600, of=perks, progress=False)
    assert (variants["same"].effect.value, variants["same"].verdict) == (0, "never worth it")
    assert variants["shorter"].effect.value != 0


@pytest.mark.slow
def test_an_interrupt_keeps_what_was_found():
    class Impatient(ambient.Observer):
        def show(self, draft):
            self.wants_stop = draft()["Silver"].effect.games > 0

    token = ambient.observer.set(Impatient())
    report = wb.card_report(GAME, "keen", 200)
    ambient.observer.reset(token)
    assert not report.complete
    assert (report["Silver"].verdict, report["Broom"].verdict) == ("sound", "not measured")


def test_sound_sets_are_seldom_flagged_and_intervals_cover():
    """Synthetic games, in which each card is worth just what it costs."""
    costs, chance = np.array([2, 3, 3, 4, 4, 5, 6, 8]), np.random.default_rng(1)
    worths, flagged, missed = np.append(0.015 * costs, 0), 0, 0
    for _ in range(100):
        handout = Handout.of(random_gifts(2_000, 2, len(costs), chance), True, chance)
        first_wins = chance.random(2_000) < 0.5 + worths[handout.gifts].sum(axis=2) @ [1, -1]
        fit = Fit(handout, handout.gifts, len(costs), np.column_stack([first_wins, ~first_wins]))
        found = [fit.estimate(card, "", None) for card in range(len(costs))]
        line = PriceLine.through(list(zip(costs, found, strict=True)))
        flagged += any(line.side(*pair, len(costs)) for pair in zip(costs, found, strict=True))
        missed += sum(truth not in each for truth, each in zip(worths, found, strict=False))
    assert flagged <= 5
    assert 15 < missed < 60


def test_herotable_offers_its_traits():
    things = things_of(wb.game("herotable"), None)
    assert [each.name for each in things] == ["bows", "cavalry", "ninja", "no skirmish"]
    assert all(without != having for without, having in (each.variants for each in things))


def test_a_game_with_nothing_to_judge_says_what_to_give():
    with pytest.raises(wb.BadInput, match="Name a kind of move"):
        wb.card_report(wb.game("hearts"))
