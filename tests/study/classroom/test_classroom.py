"""People's playtests, blind tests and hand-ins, from the board to the teacher's page."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.paths import ROOT, STORED
from tests.ui.driver import attributes, send, text
from workbench import classroom
from workbench.ui.pages.study_html import study_html

NOUGHTS = wb.game("tic-tac-toe")
MISERE = NOUGHTS.preset("misere")
DIG = ROOT / "notebooks" / "lessons" / "dig.py"
QUICK = {"bots": "random", "bot_games": 2000, "progress": False}


def finish(board, rating, player="", comment=""):
    while moves := attributes(board.widget, "move"):
        send(board.widget, "move", moves[0])
    for action, value in (("player", player), ("rating", rating), ("keep", comment)):
        send(board.widget, action, value)


def keep(game, folder, rating=3, player="", comment=""):
    board = wb.play(game, "human", playtests=folder)
    finish(board, str(rating), player, comment)
    return board


def has_line(s, seat):
    return s.cells[4] == seat


def test_people_are_set_beside_bots_variant_by_variant(tmp_path):
    for number in range(12):
        keep(NOUGHTS, tmp_path / "monday", 5 - number % 2, f"P{number}", "<b>fun</b>")
        keep(MISERE, tmp_path, 1 + number % 2, f"P{number}")
    loaded = classroom.load_playtests(tmp_path, **QUICK)
    assert loaded.table.groupby("variant").rating.mean().tolist() == [4.5, 1.5]
    assert "clearly rate Tic-tac-toe above Tic-tac-toe (misere)" in loaded.verdict
    assert loaded.estimates["Tic-tac-toe (misere): Crosses wins"].value == 1
    assert loaded.replay(loaded.table.file[0]).ending == "win"
    page = study_html(loaded)
    assert "&lt;b&gt;fun" in page
    assert "<b>fun" not in page


def test_one_keen_player_is_one_vote_and_a_copied_file_is_one_game(tmp_path):
    for _ in range(6):
        board = keep(NOUGHTS, tmp_path, 5, "Keen")
        keep(MISERE, tmp_path, 1, " keen ")
    send(board.widget, "keep", "On second thoughts…")
    shutil.copy(next(tmp_path.iterdir()), tmp_path / "copy.JSON.txt")
    loaded = classroom.load_playtests(tmp_path, **QUICK)
    assert len(loaded.table) == 12
    assert "On second thoughts…" in set(loaded.table.comment)
    assert "No variant is clearly rated above" in loaded.verdict


def test_another_ending_or_another_player_never_replaces_a_kept_playtest(tmp_path):
    board = keep(NOUGHTS, tmp_path, 5, "Ada", "First.")
    send(board.widget, "undo")
    send(board.widget, "move", attributes(board.widget, "move")[-1])
    finish(board, "2", "Ada", "Second.")
    finish(board, "3", "Ben", "Third.")
    send(board.widget, "rating", "4")
    assert "It is kept" not in text(board.widget)
    send(board.widget, "keep", "Third.")
    kept = [json.loads(path.read_text()) for path in tmp_path.iterdir()]
    remarks = sorted((each["comment"], each["rating"]) for each in kept)
    assert remarks == [("First.", 5), ("Second.", 2), ("Third.", 4)]


def test_a_damaged_playtest_is_named_and_the_rest_load(tmp_path):
    keep(NOUGHTS, tmp_path)
    good = next(tmp_path.iterdir()).read_text(encoding="utf-8")
    (tmp_path / "cut.json").write_text(good[:200])
    (tmp_path / "stars.json").write_text(json.dumps(json.loads(good) | {"rating": 9}))
    (tmp_path / "cheat.json").write_text(good.replace('"a3"', '"b3"'))
    (tmp_path / "._litter.json").write_bytes(b"\0\5")
    loaded = classroom.load_playtests(tmp_path, **QUICK)
    assert len(loaded.table) == 1
    assert list(loaded.problems) == ["cheat.json", "cut.json", "stars.json"]
    assert "stars.json, rating: " in repr(loaded)
    with pytest.raises(wb.BadInput, match="There is no folder"):
        classroom.load_playtests(tmp_path / "elsewhere")


def test_a_playtest_of_a_variant_with_code_needs_that_variant(tmp_path):
    centre = NOUGHTS.variant("centre", has_line=has_line)
    other = NOUGHTS.variant(has_line=lambda s, seat: seat == s.cells[4])
    keep(centre, tmp_path)
    assert "games=[...]" in repr(classroom.load_playtests(tmp_path, **QUICK))
    assert "other code" in repr(classroom.load_playtests(tmp_path, other, **QUICK))
    assert len(classroom.load_playtests(tmp_path, [other, centre], **QUICK).table) == 1


def test_an_undo_is_noted_and_a_bot_of_ones_own_may_sit(tmp_path):
    board = wb.play(NOUGHTS, "human", playtests=tmp_path)
    send(board.widget, "move", "b2")
    send(board.widget, "undo")
    finish(board, "3")
    assert classroom.load_playtests(tmp_path, **QUICK).table.helped[0]
    board = wb.play(NOUGHTS, ["human", lambda view, moves: moves[0]])
    assert "lambda#" in text(board.widget)


def test_a_blind_test_deals_both_variants_and_never_names_them(tmp_path):
    firsts = {classroom.blind_playtest(NOUGHTS, MISERE).match.game.name for _ in range(30)}
    assert firsts == {"tic-tac-toe", "misere"}
    board, shown = classroom.blind_playtest(NOUGHTS, MISERE, tmp_path, "human"), []
    board.widget.observe(lambda change: shown.append(change.new), "html")
    for _ in range(2):
        finish(board, "4")
        send(board.widget, "new")
    assert not any("misere" in html or "Save game" in html for html in shown)
    table = classroom.load_playtests(tmp_path, **QUICK).table
    assert (table.variant.nunique(), table.blind.all()) == (2, True)
    with pytest.raises(wb.BadInput, match="same rules"):
        classroom.blind_playtest(NOUGHTS, NOUGHTS.variant("again"))


@pytest.fixture
def handed_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classroom.hand_in(MISERE, "=First student", aim="Slower <games>.", evidence="Two\nlines.")
    path = classroom.hand_in(NOUGHTS.variant("centre", has_line=has_line), "Second")
    marked = path.read_text().replace('code = """\n', 'code = """\nopen("ran", "w").close()\n')
    path.write_text(marked)
    return tmp_path


def test_code_runs_only_when_the_teacher_says_so(handed_in):
    loaded = classroom.load_hand_ins(handed_in, **QUICK)
    assert loaded.variants == {"first-student-tic-tac-toe.toml": MISERE}
    assert "s.cells[4] == seat" in loaded.waiting["second-tic-tac-toe.toml"]
    assert not (handed_in / "ran").exists()
    loaded = classroom.load_hand_ins(handed_in, run_code=list(loaded.waiting), **QUICK)
    assert (handed_in / "ran").exists()
    assert loaded.variants["second-tic-tac-toe.toml"] == NOUGHTS.variant(has_line=has_line)
    assert "2 clearly changed a figure" in loaded.verdict


def test_the_marking_sheet_has_the_rubric_and_runs_no_formula(handed_in):
    loaded = classroom.load_hand_ins(handed_in, rubric={"Flair": "Has some."}, **QUICK)
    with loaded.save_marking_sheet("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        first, _ = csv.DictReader(file)
    assert first["Student"] == "'=First student"
    assert (first["Changes"], first["Flair (0 to 2)"]) == ("line_loses off → on", "")
    assert "Slower &lt;games&gt;." in study_html(loaded)
    with pytest.raises(wb.BadInput, match="may hold marks"):
        loaded.save_marking_sheet("marks.csv")


def test_faulty_hand_ins_are_named_and_the_rest_load(handed_in):
    values, code = (path.read_text() for path in sorted(handed_in.glob("*.toml")))
    Path("typo.toml").write_text(values.replace("line_loses", "line_looses"))
    Path("quits.toml").write_text(code.replace('open("ran", "w").close()', "raise SystemExit"))
    Path("crashes.toml").write_text(code.replace("cells[4]", "cells[40]"))
    loaded = classroom.load_hand_ins(handed_in, run_code=True, **QUICK)
    assert sorted(loaded.problems) == ["crashes.toml", "quits.toml", "typo.toml"]
    assert "s.cells[40]" in loaded.problems["crashes.toml"]
    assert len(loaded.variants) == 2


def test_a_game_of_ones_own_travels_in_the_file(tmp_path):
    mine = wb.game(DIG).variant("fair", head_start=2)
    classroom.hand_in(mine, "Third", tmp_path / "third.toml")
    assert list(classroom.load_hand_ins(tmp_path, **QUICK).waiting) == ["third.toml"]
    for trust in ({"games": mine.base}, {"run_code": True}):
        assert classroom.load_hand_ins(tmp_path, **trust, **QUICK).variants == {"third.toml": mine}


def test_a_hand_in_never_replaces_another_kind_of_file(tmp_path):
    rules = MISERE.save(tmp_path / "rules.toml")
    with pytest.raises(wb.BadInput, match="is not a saved hand-in"):
        classroom.hand_in(MISERE, "First", rules)
    with pytest.raises(wb.BadInput, match="needs your name"):
        classroom.hand_in(MISERE, " ", tmp_path / "nobody.toml")


def test_stored_playtests_and_hand_ins_open():
    playtests = classroom.load_playtests(STORED / "classroom-v1", **QUICK)
    assert playtests.table[["player", "rating", "comment"]].to_numpy().tolist() == [
        ["A player", 4, "Tense."]
    ]
    hand_ins = classroom.load_hand_ins(STORED / "classroom-v1", run_code=True, **QUICK)
    assert [game.name for game in hand_ins.variants.values()] == ["centre", "fair", "misere"]
