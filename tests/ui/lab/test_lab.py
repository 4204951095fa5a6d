import json
import re
from urllib.request import ProxyHandler, build_opener

import pytest

import workbench as wb
from tests.ui.board.test_board import stumble
from tests.ui.driver import attributes, send, text, until
from tests.ui.race import RACE
from workbench.ui.lab import measuring

GAMES = 60


@pytest.fixture
def open_lab():
    labs = []

    def opened(game=RACE, **options):
        labs.append(wb.lab(game, **{"games": GAMES} | options))
        return labs[-1]

    yield opened
    for lab in labs:
        lab.close()


def settled(lab):
    status = lab._figures.status
    until(lambda: attributes(status, "phase")[0] in ("done", "failed"))
    return text(status)


def set_rule(lab, name, value):
    lab._controls[name].entry.value = value


def test_it_opens_the_manual(open_lab, monkeypatch, tmp_path):
    opened = []
    (tmp_path / "index.html").write_text("The first page", encoding="utf-8")
    monkeypatch.setattr("workbench.ui.manual.site", lambda: tmp_path)
    monkeypatch.setattr("webbrowser.open", opened.append)
    said = send(open_lab()._header, "manual")["remark"]
    until(lambda: opened)
    assert opened[0] in said
    assert build_opener(ProxyHandler({})).open(opened[0]).read() == b"The first page"


def test_each_kind_of_rule_gets_its_control_origin_and_help(open_lab):
    controls = open_lab()._controls
    assert [type(control.entry or control.editor).__name__ for control in controls.values()] == [
        *("IntSlider", "IntSlider", "FloatSlider", "Checkbox", "Dropdown", "TextEditor")
    ]
    assert (controls["goal"].entry.min, controls["goal"].entry.max) == (2, 40)
    assert ">stated<" in controls["goal"]._label.value
    assert "Does &lt;b&gt;nothing" in controls["mood"].widget.children[1].value


def test_the_charts_hold_what_simulate_gives_for_both_sides(open_lab):
    lab = open_lab()
    set_rule(lab, "handicap", 6)
    settled(lab)
    sides = [wb.simulate(game, games=GAMES, progress=False) for game in (lab.game, RACE)]
    assert lab.game.changes == {"handicap": 6}
    assert lab.results.table.equals(sides[0].table)
    rates = [rate for s in sides for rate in (s.win_rate(0), s.win_rate(1), s.draw_rate())]
    wins = lab._figures.charts.data["wins"]
    assert wins["value"] == [rate.value for rate in rates]
    assert wins["low"] == [rate.low for rate in rates]
    assert sum(lab._figures.charts.data["lengths"]["share"]) == pytest.approx(2)
    assert "was 0" in lab._controls["handicap"]._label.value
    set_rule(lab, "handicap", 0)
    assert "was" not in lab._controls["handicap"]._label.value


def test_quick_figures_come_before_the_search_bots(open_lab):
    lab = open_lab()
    settled(lab)
    lines = []
    lab._figures.status.observe(lambda _: lines.append(text(lab._figures.status)), "html")
    set_rule(lab, "goal", 20)
    assert settled(lab).startswith(f"{GAMES} games by search.")
    assert "First figures" in lines[1]
    assert "by first" in lines[1]


def test_a_change_cancels_the_run_and_none_of_its_figures_follow(open_lab):
    lab = open_lab(games=1_000_000)
    until(lambda: lab.results is not None and lab.results.bots[0] != "first")
    stale = list(lab._measurer._runs)
    set_rule(lab, "goal", 30)
    assert lab.results is None
    assert all(run.wait(60) and run.played < run.games for run in stale)
    assert until(lambda: lab.results).game.changes == {"goal": 30}


def test_games_already_played_are_not_played_again(open_lab, monkeypatch):
    lab = open_lab()
    settled(lab)
    set_rule(lab, "goal", 20)
    settled(lab)
    monkeypatch.setattr(measuring.Run, "_play", lambda *_: None)
    set_rule(lab, "goal", 12)
    settled(lab)
    assert lab.results.games == GAMES


def test_a_rule_that_raises_shows_its_error_and_no_figure(open_lab):
    lab = open_lab(RACE.variant(stride=stumble), seed=9)
    message = settled(lab)
    assert "s.points[7]" in message
    assert "seed 9" in message.lower()
    assert lab.results is None
    assert lab._figures.charts.data["wins"]["value"] == []


def test_a_faulty_value_stays_on_screen_until_it_is_mended(open_lab):
    lab = open_lab()
    editor = lab._controls["notes"].editor.widget
    send(editor, "type", "[1, 2")
    assert "not JSON" in text(editor)
    assert "[1, 2<" in editor.html
    send(editor, "type", '["x"]')
    assert "notes[0]" in settled(lab)
    with pytest.raises(wb.BadInput, match="notes"):
        _ = lab.game
    send(editor, "type", "[3]")
    assert lab.game.changes == {"notes": [3]}


def test_a_preset_moves_the_controls_and_reset_moves_them_back(open_lab):
    lab = open_lab()
    send(lab._header, "preset", "long")
    assert (lab.game.name, lab._controls["goal"].entry.value) == ("long", 30)
    send(lab._header, "reset")
    assert (lab.game, lab._controls["goal"].entry.value) == (RACE, 12)


def test_the_board_follows_the_rules_but_keeps_a_game_under_way(open_lab):
    lab = open_lab()
    board = lab._board
    set_rule(lab, "goal", 20)
    assert board.match.game == lab.game
    send(board.widget, "move", "hide 1")
    set_rule(lab, "goal", 30)
    assert board.match.game.rules.goal == 20
    assert "The rules have changed" in text(board.widget)
    send(board.widget, "new")
    assert (board.match.game, board.match.history) == (lab.game, [])


def test_a_clicked_game_of_either_side_opens_on_a_board(open_lab):
    lab = open_lab(RACE.preset("long"))
    settled(lab)
    dots = lab._figures.charts.data["games"]
    for row, goal in ((3, 30), (-1, 12)):
        click = {"series": dots["series"][row], "game": dots["game"][row]}
        lab._figures.charts._handle_custom_msg(click, [])
        match = lab._replays.board.match
        assert (match.game.rules.goal, match.length) == (goal, dots["length"][row])


def test_a_variant_is_kept_as_python_a_rules_file_and_a_scenario(open_lab, tmp_path):
    lab = open_lab(wb.game("connect-four"), bots="random")
    keeping = lab._keeping.widget
    set_rule(lab, "connect", 3)
    variant, names = lab.game, {"wb": wb}
    exec(text(keeping).partition("Copy")[2], names)
    assert names["game"] == variant

    send(lab._header, "file save as", str(tmp_path / "three"))
    set_rule(lab, "connect", 5)
    send(lab._header, "file save as", str(tmp_path / "five"))
    assert "absent.toml" in send(lab._header, "file open", str(tmp_path / "absent.toml"))["error"]
    assert lab.game.rules.connect == 5
    send(lab._header, "file open", str(tmp_path / "three"))
    assert (lab.game, lab._controls["connect"].entry.value) == (variant, 3)

    settled(lab)
    send(keeping, "question", "Is three too easy?")
    send(keeping, "scenario", str(tmp_path / "three"))
    until(lambda: "Measuring" not in text(keeping))
    assert "Is three too easy?" in str(json.loads((tmp_path / "three.ipynb").read_text()))


def test_a_sliders_rounding_error_is_no_change(open_lab):
    game = RACE.variant(fortune=wb.rule(0.7, "A chance.", low=0.05, high=1.0))
    lab = open_lab(game)
    lab._controls["fortune"].entry.value = 0.7000000000000002
    assert lab.game == game


def test_the_verdict_is_a_sentence_about_the_change(open_lab):
    lab = open_lab(bots="first")
    set_rule(lab, "luck", 0.25)
    assert "With luck at 0.25, no figure clearly differs after 60 games by first." in settled(lab)
    set_rule(lab, "luck", 0.5)
    set_rule(lab, "handicap", 10)
    assert re.search(r"With handicap at 10: Blue wins falls from [\d.]+% to [\d.]+%", settled(lab))
