import json
from functools import cache

import pytest

import workbench as wb
from tests.study.audit.planted import DASH, STUMBLE
from workbench.study.audit import unused
from workbench.study.audit.report import TITLES
from workbench.study.audit.survey import take_survey
from workbench.study.running.runner import Runner


@pytest.fixture(autouse=True)
def brief_league(monkeypatch):
    monkeypatch.setattr("workbench.study.audit.dominance.MOST_DECISIONS", 2_000)
    monkeypatch.setattr("workbench.study.audit.dominance.MOST_GAMES", 100)
    monkeypatch.setattr("workbench.bots.vocabulary.POSITIONS", 300)


@cache
def audited(seed=0, bots="search:40", **changes):
    return wb.audit(DASH.variant(**changes), bots, 300, seed, progress=False)


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_game_has_no_problems(seed):
    assert audited(seed).problems == []
    assert audited(seed).verdict == "No problem found in 12 checks."


def test_each_finding_is_a_sentence_a_chart_and_a_game():
    audit = audited(0)
    assert list(audit.findings) == list(TITLES)
    for finding in audit.findings.values():
        assert finding.text.endswith(".")
        assert finding._chart.text()
        assert finding.example.over
    assert json.loads(json.dumps(audit.to_dict(), allow_nan=False))["games"] == 300


def test_its_figures_are_those_of_the_same_games_simulated():
    results = wb.simulate(DASH, "search:40", 300, progress=False)
    figures = audited(0).estimates
    assert figures["Seat 0 wins"] == results.win_rate(0)
    assert figures["Length (moves)"] == results.mean("length")
    assert (figures["Branching"].value, figures["Real decisions"].value) == (4, 1)


def test_a_forced_win_for_the_first_player_is_found():
    audit = audited(fault="forced")
    assert "forced win for Seat 0" in audit.verdict
    assert audit["balance"].example.winners == (0,)
    assert audit.estimates["Lead changes a game"].value == 0
    assert audit.estimates["Decisiveness"].value == 1
    assert "forced win for Seat 0" in audited(trap=True)["balance"].text


def test_a_useless_move_is_found():
    audit = audited(fault="useless")
    assert audit.problems == ["unused_moves"]
    assert audit["unused_moves"].names == ("stumble",)


def test_a_move_that_a_weak_search_picks_by_mistake_is_shown_to_be_worthless(monkeypatch):
    monkeypatch.setattr(unused.Use, "is_shunned", False)
    finding = wb.audit(DASH.variant(fault="useless"), "search:30", 400, progress=False)[
        "unused_moves"
    ]
    assert finding.names == ("stumble",)
    assert "a bot that may never use it still scores" in finding.text


def test_a_fold_is_not_useless_and_a_hidden_deal_does_not_settle_a_game_early():
    audit = wb.audit(wb.game("kuhn-poker"), "search:100", 300, progress=False)
    assert audit.problems == []
    assert "only to give a game up: “fold”" in audit["unused_moves"].text
    assert "sees every secret" in audit["decisiveness"].text
    assert min(figure.low for figure in audit.estimates.values()) >= 0


def test_a_move_that_is_played_when_nothing_else_is_legal_is_not_useless():
    with Runner("", progress=False) as runner:
        survey = take_survey(runner, DASH.variant(fault="useless"), "bold", 60, 0)
        assert "stumble" in unused.unused_moves(survey, runner).names
        for trace in survey.traces:
            trace.kind[:2], trace.offered[:2] = STUMBLE, 1 << STUMBLE
        finding = unused.unused_moves(survey, runner)
    assert "stumble" not in finding.names
    assert "only when nothing else is legal: “stumble”" in finding.text


def test_unequal_bots_are_not_taken_for_unequal_seats():
    finding = audited(bots=("bold", "random"))["balance"]
    assert finding.status == "note"
    assert finding.text.startswith("The bots differ")


def test_the_verdict_counts_only_the_checks_that_were_made():
    verdict = wb.audit(DASH, "bold", 3, progress=False).verdict
    assert verdict == "No problem found in 9 checks. 3 could not be made."


def test_a_game_without_chance_is_not_told_about_its_dice():
    audit = wb.audit(wb.game("tic-tac-toe"), "search:10", 60, progress=False)
    assert audit["skill"].text.endswith("so there is no luck to measure.")
    assert "Luck" not in audit.estimates


def test_a_coin_toss_is_found():
    audit = audited(fault="toss")
    assert audit.problems == ["skill"]
    assert "coin toss" in audit["skill"].text


def test_an_endless_stall_is_found_and_shown():
    audit = audited(fault="stall")
    assert audit.problems == ["completion"]
    assert "had not ended after 600 moves" in audit["completion"].text
    assert not audit["completion"].example.over
    assert audit["balance"].text.startswith("Not measured")


def test_a_stall_that_a_limit_ends_is_found():
    finding = audited(fault="limit")["completion"]
    assert (finding.status, finding.example.ending) == ("problem", "limit")


def test_rules_that_never_came_into_play_are_named():
    names = audited(0)["idle_rules"].names
    assert names == ("limit", "forfeit", "stumble", "lucky_number", "forfeit")


def test_a_head_start_removes_drama_and_settles_games_early():
    close, lopsided = audited(0).estimates, audited(handicap=7).estimates
    for figure in ("Lead changes a game", "Comebacks"):
        assert lopsided[figure].high < close[figure].low
    assert lopsided["Drama"].value < close["Drama"].low
    assert lopsided["Decisiveness"].low > close["Decisiveness"].high


def test_bots_that_never_vary_leave_everything_to_the_dice():
    assert audited(bots="bold").estimates["Luck"].value == 1


@pytest.mark.parametrize(
    "changes",
    [{"table": "solo", "goal": 19}, {"table": "solo", "bots": "search"}, {"table": "together"}],
)
def test_a_game_against_the_rules_has_a_win_rate_and_no_false_alarms(changes):
    audit = audited(**changes)
    assert audit.problems == []
    assert audit["balance"].text.startswith("Against the game")


def test_a_solo_game_that_cannot_be_lost_is_found():
    assert "almost always" in audited(table="solo", goal=6)["balance"].text


def test_teams_that_are_dealt_are_weighed_by_side():
    audit = audited(table="teams")
    sides = [audit.estimates[f"the side of {size} wins"].value for size in (1, 2)]
    assert sum(sides) == pytest.approx(1)
    assert audit.problems == []


def test_the_command_prints_json_writes_a_page_and_can_be_strict(command, tmp_path):
    quick = ("audit", "tic-tac-toe", "--bots", "search:400", "--games", 60)
    done = command(*quick, "--json", "--out", "audit.html")
    assert (done.code, json.loads(done.out)["problems"]) == (0, ["completion"])
    assert "wb-replay" in (tmp_path / "audit.html").read_text()
    strict = command(*quick, "--strict")
    assert strict.code == 1
    assert "Completion [problem]" in strict.out
    assert command(*quick, "--out", "audit.pdf").code == 2
    assert command("audit", "tic-tac-toe", "--games", 0).code == 2
