from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.games.goblins.tribes import BASE
from workbench import goblins
from workbench.bots.learning.recipe import untrained
from workbench.bots.learning.training import shipped_bot


def simulate(game, bot, games=1000):
    return wb.simulate(game, bot, games, seed=1, workers=1, progress=False)


@pytest.fixture(scope="module")
def results():
    return simulate(BASE, "balanced")


def test_the_house_values_meet_their_targets(results):
    assert 0.35 < results.win_rate(0).low < results.win_rate(0).high < 0.65
    assert 6 <= results.table.length.median() <= 15
    assert simulate(BASE, "random").win_rate(0).high < 0.1


@pytest.mark.slow
def test_the_search_does_at_least_as_well_as_its_guide():
    guide, search = (simulate(BASE, bot, 16).win_rate(0) for bot in ("balanced", "search"))
    assert search.value >= guide.value


def test_survival_agrees_with_the_table(results):
    table = results.table
    for cycle, alive in goblins.survival(results).items():
        dead = (table.ending == "destroyed") & (table.length <= cycle)
        assert alive.value == pytest.approx(1 - dead.mean())


def test_survival_allows_for_the_luck_of_training_even_when_reopened(tmp_path):
    skilled = shipped_bot(BASE)
    unequal = replace(skilled, trainings=(skilled.trainings[0], untrained(0, ())))
    results = simulate(BASE, unequal, 301)
    for suffix in (".csv", ".parquet"):
        results.save(path := tmp_path / f"tribes{suffix}")
        alive = list(goblins.survival(wb.Results.load(path)).values())[-1]
        by_game = results.estimate("Alive", results.table.ending != "destroyed")
        assert (alive.low, alive.high) == pytest.approx((by_game.low, by_game.high))
        assert alive.high - alive.low > 0.5


def test_the_fan_agrees_with_the_games():
    results = simulate(BASE.variant(max_cycles=4), "balanced", 21)
    sizes = []
    for index in range(results.games):
        states = [frame.state for frame in results.replay(index)._frames]
        sizes.append(next((s for s in states if s.length > 3), states[-1]).population())
    assert goblins.population(results)["50%"][3] == pytest.approx(np.median(sizes), abs=2)


def test_groups_share_out_all_the_games(results):
    wins = results.table.won_0.sum()
    for groups in (
        goblins.by_throw(results),
        goblins.by_throw(results, "females"),
        goblins.by_assignment(results),
        goblins.by_assignment(results, 4),
    ):
        assert sum(rate.games for rate in groups.values()) == results.games
        assert sum(rate.games * rate.value for rate in groups.values()) == pytest.approx(wins)
    causes = goblins.causes(results).values()
    assert sum(share.value for share in causes) == pytest.approx(1)
    assert {share.games for share in causes} == {(results.table.ending == "destroyed").sum()}


def test_assignment_by_lot_tries_every_pair_of_toughs():
    assert len(goblins.by_assignment(simulate(BASE.variant(assign_by_lot=True), "balanced"))) == 27


def test_saved_results_keep_their_studies(results, tmp_path):
    results.save(tmp_path / "games.parquet")
    loaded = wb.Results.load(tmp_path / "games.parquet")
    assert goblins.population(loaded).equals(goblins.population(results))


def test_other_games_are_refused():
    with pytest.raises(wb.BadInput, match="games of goblins"):
        goblins.survival(simulate(wb.game("tic-tac-toe"), "random", 2))


def test_causes_counts_the_tribes_that_lost_anyone_to_each():
    results = simulate(BASE.variant(mood_limit=2, max_cycles=4), "balanced", 20)
    dead = np.array([results.replay(index).view(0)["dead"] for index in range(20)])
    shares = [share.value for share in goblins.causes(results, of="any").values()]
    assert shares == pytest.approx((dead > 0).mean(axis=0))
