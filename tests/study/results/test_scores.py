"""Games that end with a score: declaring it, playing for it, and the figures that come of it."""

import json
import math

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests import toys
from tests.paths import STORED
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena
from workbench.ui.charts.data import chart_data
from workbench.ui.pages.static_html import outcome_html

SAFE, BOLD = range(2)


class Rules(wb.Rules):
    players: int = wb.rule(3, "Seats.", low=1, high=4)
    unit: float = wb.rule(1.0, "What a point is worth.", low=-1000.0, high=1000.0)


class State(wb.State):
    points: list[int] = wb.array(4)


def setup(s, rules, dice):
    s.player = 0


def legal_moves(s, rules, moves):
    moves.add(SAFE)
    moves.add(BOLD)


def apply(s, rules, move, dice):
    s.points[s.player] = 2 if move.kind == SAFE else 12 * (dice.roll(3) == 1)
    if s.player < rules.players - 1:
        s.player += 1
        return
    s.end()
    for seat in range(rules.players):
        if s.points[seat] > 0:
            s.win(seat)


def score(s, rules, seat):
    return s.points[seat] * rules.unit


def wager(**parts):
    """Each seat takes 2 points and wins, or tries for 12 with one chance in three."""
    sound = {"rules": Rules, "state": State, "setup": setup, "legal_moves": legal_moves}
    sound |= {"apply": apply, "score": score, "seats": lambda rules: rules.players}
    return wb.define("wager", kinds=("safe", "bold"), **(sound | parts))


def play(game, games=200, bots="random"):
    return wb.simulate(game, bots, games, progress=False)


@pytest.mark.parametrize(
    ("parts", "unit", "best"),
    [
        ({}, 1.0, "bold"),
        ({}, 0.001, "bold"),
        ({}, 1000.0, "bold"),
        ({"best_score": "lowest"}, 1.0, "safe"),
        ({"best_score": "lowest"}, -1.0, "bold"),
        ({"played_for": "win"}, 1.0, "safe"),
    ],
)
def test_the_search_plays_for_what_the_game_is_played_for_on_any_scale(parts, unit, best):
    game = wager(**parts).variant(players=1, unit=unit)
    chosen = {decide(wb.Match(game, seed), "search:1000", compiled=False) for seed in range(8)}
    assert chosen == {best}


def test_both_speeds_and_a_match_give_the_same_scores():
    game = wager()
    fast, slow = (Arena(game, "search:20", 1, compiled=each) for each in (True, False))
    scores = fast.play(0, 20).scores
    assert len(np.unique(scores)) == 3
    assert scores.tolist() == slow.play(0, 20).scores.tolist()
    match = fast.replay(7)
    assert match.scores == tuple(scores[7])
    assert match.at(1).scores == ()


@pytest.mark.parametrize("best", ["highest", "lowest"])
@pytest.mark.parametrize("teams", [[[0], [1], [2], [3]], [[0, 2], [1, 3]]])
def test_margins_and_places_are_against_rivals(best, teams):
    sides = [wb.Side(f"Team {n}", seats=seats) for n, seats in enumerate(teams)]
    outcome = sides if len(teams) == 2 else "seats"
    game = wager(best_score=best, outcome=outcome, seats=4)
    sign = 1 if best == "highest" else -1
    for row in play(game.variant(players=4), 60).table.to_dict("records"):
        merit = [sign * row[f"score_{seat}"] for seat in range(4)]
        tops = sorted(max(merit[seat] for seat in team) for team in teams)
        assert row["winning_margin"] == tops[-1] - tops[-2]
        for seat in range(4):
            rivals = [max(merit[each] for each in team) for team in teams if seat not in team]
            assert row[f"margin_{seat}"] == merit[seat] - max(rivals)
            assert row[f"place_{seat}"] == 1 + sum(rival > merit[seat] for rival in rivals)


def test_estimates_hold_the_true_values():
    results = play(wager().variant(players=2), 4000)
    assert 3 in results.score("Seat 1")
    assert 0 in results.margin(0)
    assert 1 + 11 / 36 in results.place(0)
    assert 11 / 3 in results.margin()
    assert results.mean("score_1") == results.score(1)


def test_a_seat_that_is_always_first_can_only_be_worse():
    place = play(wager().variant(unit=0.0)).place(0)
    assert place.low == place.value == 1 < place.high


def test_a_game_with_no_rival_or_no_score_says_so():
    alone, plain = play(wager().variant(players=1)), play(wager(score=None))
    assert [key for key in alone.figures if key[:5] in ("score", "margi", "place")] == ["score_0"]
    with pytest.raises(wb.BadInput, match="Nobody has a rival"):
        alone.margin()
    with pytest.raises(wb.BadInput, match="have no scores"):
        plain.score(0)
    assert plain.to_dict()["scores"] == []


class Metrics(wb.Record):
    score_0: float = wb.metric("A name that the scores need too.")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_scores_are_saved_and_saved_over(suffix, tmp_path):
    results = play(wager(metrics=Metrics, best_score="lowest").variant(unit=0.1))
    for _ in range(2):
        results.save(tmp_path / f"games.{suffix}")
    loaded = wb.Results.load(tmp_path / f"games.{suffix}")
    pd.testing.assert_frame_equal(loaded.table, results.table)
    assert loaded.to_dict() == results.to_dict()
    assert (loaded.mean("score_0").games, loaded.score(0).games) == (0, 200)


def test_a_file_with_a_blank_score_is_refused(tmp_path):
    play(wager()).save(path := tmp_path / "games.csv")
    table = pd.read_csv(path)
    table.loc[3, "score_1"] = math.nan
    table.to_csv(path, index=False)
    with pytest.raises(wb.BadInput, match="game 3 has no valid score"):
        wb.Results.load(path)


def test_results_from_before_a_game_had_scores_open_whole():
    old = wb.Results.load(STORED / "results-v1-kuhn-poker.csv")
    assert [old.replay(index).scores[0] for index in range(5)] == list(old.table.chips)
    rows = wb.compare(old, wb.game("kuhn-poker"), progress=False).rows
    assert (rows["chips"].verdict, rows["score_0"].verdict) == ("only before", "only after")


def test_another_score_is_another_game():
    def score(s, rules, seat):
        return 0

    games = [wager(), wager(score=score), wager(score=None), wager().variant(score=score)]
    assert len({game.fingerprint for game in games}) == 4
    assert len({wager(), wager(best_score="lowest"), wager(played_for="win")}) == 3


def test_studies_name_scores_and_lead_with_those_that_are_played_for():
    game = wager()
    comparison = wb.compare(game, game.variant(unit=2.0), "random", 500, progress=False)
    assert comparison["Score: Seat 1"].verdict == comparison["winning margin"].verdict == "higher"
    assert "place_0" not in comparison.changed
    assert len(comparison.outcome_changes) == 3
    for played_for, is_led in (("score", True), ("win", False)):
        swept = wb.sweep(wager(played_for=played_for), unit=[1.0, 3.0], bots="random", games=200)
        assert ("Score: Seat 0: from" in swept.verdict) == is_led
        assert swept.figure("score_0")["unit=3"].value > 6
    with pytest.raises(AssertionError):
        wb.expect(comparison.after.score(0), below=4)


def safe(s, rules, moves, dice):
    return moves[SAFE]


def bold(s, rules, moves, dice):
    return moves[BOLD]


@pytest.mark.parametrize(("played_for", "better"), [("score", "bold"), ("win", "safe")])
def test_skill_is_judged_by_what_is_played_for(played_for, better):
    game = wager(played_for=played_for, bots={"safe": safe, "bold": bold}).variant(players=2)
    assert wb.skill(game, bots=["safe", "bold"], games=1000, progress=False).dominant == better


@pytest.mark.parametrize("unit", [1.0, 0.37, 1000.0, 0.0])
def test_charts_hold_every_score_and_every_game(unit):
    series = [play(wager().variant(unit=unit, players=players)) for players in (3, 2)]
    data = chart_data(series)
    means = [side.score(seat).value for side in series for seat in range(len(side.bots))]
    assert data["scores"]["value"] == means
    assert sum(data["spread"]["share"]) == pytest.approx(2)
    assert min(data["spread"]["left"]) <= 0 <= 12 * unit <= max(data["spread"]["right"])
    json.dumps(chart_data([play(wager(), 1), play(wager(score=None), 1)]), allow_nan=False)


def test_the_ending_gives_the_scores_and_keeps_names_as_text():
    game = wager(seat_names=["<b>", "Bo"]).variant(players=2, unit=-0.25)
    ending = outcome_html(toys.played(game, "safe", "safe"))
    assert ending.endswith("Scores: -0.5 for &lt;b&gt;, -0.5 for Bo")


def test_the_command_prints_scores(command):
    printed = command("simulate", "kuhn-poker", "--bots", "random", "--games", "4000", "--json")
    first, second = json.loads(printed.out)["scores"]
    assert 0 < first["low"] < 1 / 8 < first["high"]
    assert second["value"] == -first["value"]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"best_score": "low"}, '"highest" or "lowest"'),
        ({"played_for": "fun"}, '"score" or "win"'),
        ({"score": None, "played_for": "score"}, "has no `score`"),
        ({"score": setup.__name__}, "score must be a function"),
        ({"standing": score, "search": wb.Search(by_standing=True)}, "leave out"),
    ],
)
def test_a_bad_declaration_is_refused(parts, message):
    with pytest.raises(wb.BadInput, match=message):
        wager(**parts)
