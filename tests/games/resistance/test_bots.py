import pytest

import workbench as wb
from tests.games.resistance.tables import BASE, COURT, EVERYTHING
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.engine.state.moves import Moves
from workbench.games.resistance.bots import instinct


def figure(game, bots, metric):
    return wb.simulate(game, bots, 1500, seed=1).mean(metric)


@pytest.mark.slow
def test_logicians_beat_spies_that_trusting_rebels_lose_to():
    assert figure(BASE, "always", "rebels_win").low > 0.5
    assert figure(BASE, "trusting", "rebels_win").high < 0.1


def test_each_kind_of_spy_sabotages_in_its_own_way():
    game = BASE.variant(players=8)
    assert figure(game, "always", "early_sabotage").value == 1
    assert figure(game, "always", "collisions").value == 1
    assert figure(game, "lie-low", "early_sabotage").value == 0
    assert figure(game, "convention", "early_sabotage").value == 1
    assert figure(game, "convention", "collisions").value == 0


def test_the_assassin_finds_a_careless_merlin_and_a_careful_one_still_steers():
    played = {
        cover: wb.simulate(
            BASE.variant(players=7, merlin=True, merlin_cover=cover), "logician", 2500, 1
        )
        for cover in (0, BASE.rules.merlin_cover, 1)
    }
    careless, careful, idle = (results.mean("merlin_found") for results in played.values())
    assert careless.low > 0.75
    assert careful.high < 0.5
    assert idle.value == pytest.approx(1 / 4, abs=0.04)
    _, steered, unsteered = (r.ending_rate("missions_failed") for r in played.values())
    assert steered.value < unsteered.value


def test_win_rates_by_side_and_role_agree_with_those_by_seat():
    results = wb.simulate(COURT, "logician", 200, seed=1)
    table = results.table
    assert (table.rebels_win == (table.ending == "missions_won")).all()
    assert (table.merlin_wins + table.mordred_wins == 1).all()
    assert (table.seat_0_as_rebel.fillna(table.seat_0_as_spy) == table.won_0).all()
    assert results.mean("oberon_wins").games == 0


def test_the_playout_bot_reads_only_its_own_part_of_an_imagined_world():
    whole = Arena(EVERYTHING, "logician", 1).replay(0)
    for step in range(len(whole.history)):
        match = whole.at(step)
        choices = [
            instinct(s, EVERYTHING.rules, Moves(match._legal()), wb.Dice(_key=step))
            for s in (match._state, match.state(match.player))
        ]
        assert choices[0] == choices[1]


def test_a_bots_memory_does_not_change_its_moves():
    whole = Arena(COURT.variant(table_talk=True), "logician", 2).replay(0)
    afresh = [decide(whole.at(step), "logician") for step in range(len(whole.history))]
    assert afresh == whole.history
