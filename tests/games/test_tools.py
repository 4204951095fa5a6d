"""A game from outside Workbench gets every kind of tool that ours have."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.ui.driver import send, text
from workbench import course
from workbench.ui import app

OUTSIDE = Path(__file__).with_name("outside")
MOVES = ["put out 1", "put out 2", "put out 1"]


@pytest.fixture(params=["installed", "file"])
def address(request, monkeypatch, tmp_path):
    """What `wb.game` is given: an installed game's name, or a file with its tools beside it."""
    monkeypatch.chdir(tmp_path)
    if request.param == "installed":
        monkeypatch.syspath_prepend(OUTSIDE)
        yield "lanterns"
        for name in [name for name in sys.modules if name.partition(".")[0] == "lanterns"]:
            del sys.modules[name]
    else:
        file = shutil.copytree(OUTSIDE / "lanterns", tmp_path / "mine") / "game.py"
        file.write_text(file.read_text().replace('"lanterns.tools:', '"tools:'))
        yield str(file)


def finished(game):
    match = wb.Match(game)
    for move in MOVES:
        match.play(move)
    return match


def test_no_tool_is_loaded_until_it_is_needed(address):
    def loaded():
        return {name for name in sys.modules if name.endswith(".tools")}

    before = loaded()
    game = finished(wb.game(address)).game
    assert loaded() == before
    game.tool("lesson")
    assert len(loaded() - before) == 1


def test_the_lab_shows_its_editor(address):
    lab = wb.lab(wb.game(address))
    lab._controls["row"].editor.widget.value = "red red"
    assert list(lab.game.rules.row) == ["red", "red"]
    lab.close()


def test_the_app_has_its_page(address):
    bar, page = app._page("0", "Colours", [address], [])
    assert ">Colours</a>" in bar.data
    assert page.value == "red, gold, blue, green"


def test_the_board_saves_its_report_once_the_game_is_over(address):
    match = finished(wb.game(address))
    early, late = (wb.play(each, ["human", "human"]) for each in (match.at(1), match))
    assert "Save the story" not in text(early.widget)
    assert "Save the story" in text(late.widget)
    send(late.widget, "report 0", "story.txt")
    assert Path("story.txt").read_text() == "put out 1, then put out 2, then put out 1"
    early.close()
    late.close()


def test_its_logs_go_out_and_come_back(address, command):
    game = wb.game(address)
    path = wb.export_games([finished(game)], "games.jsonl")
    with path.open("a") as file:
        for bad in ({"moves": MOVES[:1]}, {"moves": ["put out 3"]}, {"turns": []}):
            print(json.dumps(bad), file=file)
    logs = wb.import_games(game, path)
    assert (logs.accepted, list(logs.table.ending)) == (1, ["win"])
    assert logs.replay(0).history == MOVES
    for rejection, word in zip(logs.rejected, ("over", "put out 3", "'moves'"), strict=True):
        assert word in rejection.reason

    assert command("import", address, path, "--out", "out").code == 0
    assert wb.Match.load("out/game-00000.json", game).history == MOVES
    assert "Real games of Lanterns" in Path("out/report.html").read_text()

    results = wb.simulate(game, "random", 3, progress=False)
    again = wb.import_games(game, wb.export_games(results, "bots.jsonl"))
    assert again.replay(2).history == results.replay(2).history


def test_its_lesson_is_marked(address):
    game = None if address == "lanterns" else wb.game(address)
    assert course.check("lanterns.1", 1, game)
    assert "Work back from the end" in course.check("lanterns.1", 2, game).text


def redefined(game, **tools):
    parts = vars(game._definition) | tools
    return wb.define(parts.pop("name"), **parts)


def test_a_tool_may_be_the_object_itself_and_never_changes_the_game():
    plain = wb.game("tic-tac-toe")
    report = wb.Report("story.txt", lambda match, seat: "")
    game = redefined(plain, reports={"Story": report}, lesson={})
    assert game.tool("reports", "Story") is report
    assert (game, game.fingerprint) == (plain, plain.fingerprint)


@pytest.mark.parametrize("reference", ["absent:LESSON", "json:LESSON", "json.LESSON"])
def test_a_tool_that_cannot_be_loaded_is_named(reference):
    with pytest.raises(wb.BadInput, match=f"Cannot load '{reference}', in Tic-tac-toe's lesson"):
        redefined(wb.game("tic-tac-toe"), lesson=reference).tool("lesson")


class Reach(wb.Record):
    lines: int
    pips: int


def test_a_tool_runs_a_variants_rules_on_copies():
    base = wb.game("tic-tac-toe")
    has_line = base.functions["has_line"]

    def count(s, rules, reach, dice):
        s.cells[0] = 1
        reach.lines += has_line(s, 0)
        reach.pips = dice.roll(1000)

    s, blank = wb.Match(base).state(0), Reach()
    usual = wb.run_rules(base, count, s, blank, seed=1)
    changed = wb.run_rules(base.variant(has_line=lambda s, seat: True), count, s, blank, seed=1)
    assert (usual.lines, changed.lines) == (0, 1)
    assert usual.pips == changed.pips != wb.run_rules(base, count, s, blank, seed=2).pips
    assert (s, blank) == (wb.Match(base).state(0), Reach())


def test_a_tool_reads_a_match_without_changing_it(address):
    game = wb.game(address)
    match = finished(game)
    assert [s.lit for s in match.states()] == [4, 3, 1, 0]
    for s in (*match.states(), match.state(0)):
        s.lit = 9
    assert match == finished(game) == wb.Match.from_dict(match.to_dict(), game)
