"""Every table, chart and verdict leads with what the game counts as its outcome."""

import re
import shutil

import numpy as np
import pytest

import workbench as wb
from tests.paths import STORED
from tests.study.classroom.test_classroom import keep
from workbench import classroom
from workbench.study.classroom.by_player import by_player
from workbench.ui.charts.data import Axes, chart_data
from workbench.ui.pages.summaries import comparison_table

QUIET = {"bots": "random", "progress": False}


class Rules(wb.Rules):
    players: int = wb.rule(3, "How many play.", low=1, high=4)
    escape: int = wb.rule(2, "The wolf escapes on this roll or less.", low=0, high=6)


class State(wb.State):
    wolf: int


def setup(s, rules, dice):
    s.wolf = dice.below(rules.players)


def legal_moves(s, rules, moves):
    moves.add(0, 0)
    moves.add(0, 1)


def apply(s, rules, move, dice):
    escapes = dice.roll(6) <= rules.escape
    s.end(0 if escapes else 1)
    for seat in range(rules.players):
        if (seat == s.wolf) == escapes:
            s.win(seat, s.ending)


def hunt(**parts):
    """One seat is dealt the wolf, and a die says whether it escapes."""
    logic = {"setup": setup, "legal_moves": legal_moves, "apply": apply}
    seats = {"seats": lambda rules: rules.players, "endings": ("escaped", "caught")}
    return wb.define("hunt", rules=Rules, state=State, **logic, **seats, **parts)


SIDES = [wb.Side("Wolf", endings=["escaped"]), wb.Side("Hunters", endings="caught")]
HUNT, BY_SEAT = hunt(outcome=SIDES), hunt()
SOLO = BY_SEAT.variant("solo", players=1)


def first_row(text):
    return text.split("\n\n")[1].splitlines()[1]


def test_results_lead_with_the_sides():
    results = wb.simulate(HUNT, games=600, **QUIET)
    assert first_row(repr(results)).startswith("Wolf wins")
    assert list(results.outcome) == ["side_wolf", "side_hunters", "draws"]
    assert 1 / 3 in results.win_rate("Wolf")
    assert (results.table.outcome == "Wolf").mean() == results.win_rate("Wolf").value
    plain = results.to_dict()
    assert plain["outcome"]["side_hunters"] == results.win_rate("Hunters").to_dict()
    assert (len(plain["seats"]), plain["draws"]["value"]) == (3, 0)
    assert Axes.of([results]).win_rows == ("Wolf", "Hunters", "Draw")
    assert sum(chart_data([results])["wins"]["value"]) == pytest.approx(1)


def test_a_side_may_be_some_seats():
    game = hunt(outcome=[wb.Side("Pair", seats=[0, 1]), wb.Side("Loner", seats=[2])])
    results = wb.simulate(game, games=100, **QUIET)
    assert results.win_rate("Pair").value == (results.table.won_0 | results.table.won_1).mean()


@pytest.mark.parametrize("game", [SOLO, hunt(outcome="won-lost")], ids=["alone", "together"])
def test_a_game_against_the_rules_is_won_or_lost(game):
    results = wb.simulate(game, games=100, **QUIET)
    assert [figure.name for figure in results.outcome.values()] == ["Games won", "Games lost"]
    assert "draw" not in repr(results).lower()
    assert results.to_dict()["draws"] == results.to_dict()["outcome"]["lost"]
    assert wb.compare(results, results)["draws"].name == "Games lost"


def test_losses_are_never_compared_with_draws():
    rows = wb.compare(SOLO, BY_SEAT, games=50, **QUIET).rows
    assert (rows["lost"].verdict, rows["draws"].verdict) == ("only before", "only after")


def test_a_seat_that_changes_its_meaning_is_named_for_both():
    sweep = wb.sweep(BY_SEAT, players=[1, 2], games=20, **QUIET)
    assert re.search(r"Games won / Seat 0 wins +Seat 1 wins +Games lost +Draws", repr(sweep))


def test_studies_lead_with_the_sides():
    comparison = wb.compare(HUNT, HUNT.variant(escape=5), games=200, **QUIET)
    assert comparison.verdict.startswith("Clear differences: Wolf wins (higher), Hunters win (")
    sweep = wb.sweep(HUNT, escape=[1, 5], games=200, **QUIET)
    assert re.match(r"Wolf wins: from 1\d\.\d+% at escape=1 to 8\d\.\d+% at esc", sweep.verdict)
    skill = wb.skill(HUNT, budgets=[2], games=40, progress=False)
    assert skill.verdict.startswith("Played by search:2 alone: Wolf wins ")
    audit = wb.audit(HUNT.variant(escape=3), games=100, **QUIET)
    assert next(iter(audit.estimates)) == "Wolf wins"
    assert re.match(r"The sides .*Wolf.*Hunters", audit.verdict)
    tuning = wb.tune(HUNT, "sides within 15 points", "escape", games=200, **QUIET)
    assert tuning.best.rules.escape == 3
    assert "Its outcome: Wolf wins" in tuning.verdict


def test_a_seat_that_one_variant_lacks_still_has_its_row():
    two = BY_SEAT.variant(players=2)
    comparison = wb.compare(two, BY_SEAT, games=50, **QUIET)
    assert re.search(r"Seat 2 wins +n/a +[\d.]+% +n/a +only after", repr(comparison))
    assert "Seat 2 wins" in comparison_table(comparison, "ab")
    assert len(Axes.of([comparison.before, comparison.after]).ways) == 4


def test_hand_ins_stand_side_by_side_with_every_way_to_win(tmp_path):
    eights = wb.game("crazy-eights")
    classroom.hand_in(eights.variant(players=eights.seats + 1), "Ann", tmp_path / "a" / "ann.toml")
    table = repr(classroom.load_hand_ins(tmp_path / "a", bot_games=20, **QUIET))
    assert f"Seat {eights.seats} wins" in table.split("Side by side")[1].splitlines()[1]
    ballot = wb.game("resistance").preset("secret-ballot")
    classroom.hand_in(ballot, "Ben", tmp_path / "b" / "ben.toml")
    work = classroom.load_hand_ins(tmp_path / "b", bots="logician", bot_games=600, progress=False)
    assert re.search(r"Side by side:\n +Changes +Rebels win +Spies win", repr(work))
    assert "The outcome clearly moved for Ben (Rebels win" in work.verdict


def test_playtests_lead_with_the_sides_and_count_a_keen_player_once(tmp_path):
    for _ in range(8):
        keep(HUNT, tmp_path, player="Keen")
    loaded = classroom.load_playtests(tmp_path, HUNT, bot_games=20, **QUIET)
    assert "Hunt: Wolf wins" in loaded.verdict
    assert set(loaded.table.winner) <= {"Wolf", "Hunters"}
    wolf = loaded.estimates["Hunt: Wolf wins"]
    assert wolf.high - wolf.low > 0.9


def test_players_with_one_game_each_are_as_sure_as_separate_games():
    won = np.arange(40) < 15
    apart, together = (by_player(won, who, is_share=True) for who in (range(40), won.tolist()))
    assert apart.high - apart.low < 0.3 < 0.8 < together.high - together.low


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_a_saved_file_keeps_its_outcome(name, tmp_path):
    results = wb.simulate(HUNT, games=30, **QUIET)
    for _ in range(2):
        results.save(tmp_path / name)
    assert wb.Results.load(tmp_path / name).outcome == results.outcome


def test_a_released_file_takes_the_outcome_that_its_game_declares():
    results = wb.Results.load(STORED / "results-v1-resistance.csv")
    assert results.win_rate("Rebels").value == results.mean("rebels_win").value


def test_a_baseline_that_goes_by_labels_is_still_recognised(tmp_path, monkeypatch):
    shutil.copy(STORED / "outcomes-v1.baseline.toml", tmp_path / "q.baseline.toml")
    (tmp_path / "q.ipynb").touch()
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "q.ipynb"))
    goblins, resistance = wb.game("goblins"), wb.game("resistance")
    assert wb.expect(wb.simulate(resistance, "logician", 400, 1))
    assert wb.expect(wb.simulate(goblins, "balanced", 400, 1))
    with pytest.raises(AssertionError, match="goblins: Games lost: moved from"):
        wb.expect(wb.simulate(goblins, "random", 100, 1).draw_rate())


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (lambda: "teams", 'must be "seats", "won-lost" or a list'),
        (lambda: SIDES[:1], "two or more"),
        (lambda: [SIDES[0], wb.Side("H", endings="cought")], "Did you mean 'caught'"),
        (lambda: [SIDES[0], wb.Side("H", seats=[3])], "has no seat 3"),
        (lambda: [SIDES[0], wb.Side("wolf", seats=[0])], "same name"),
        (lambda: [wb.Side("A", seats=[0]), wb.Side("B", seats=[0])], "Seat 0 is on two sides"),
        (lambda: [wb.Side("A"), SIDES[0]], "either seats= or endings="),
    ],
)
def test_a_bad_outcome_is_refused_when_the_game_is_defined(outcome, message):
    with pytest.raises(wb.BadInput, match=message):
        hunt(outcome=outcome())
