"""The editor, sent the messages that the browser sends."""

import io
import time
import zipfile
from pathlib import Path

import pytest

import workbench as wb
from tests.games.subversion.table import BASE
from tests.ui.driver import send
from workbench.bots.compiling import is_compiled, prepare
from workbench.games.subversion import maps
from workbench.games.subversion.maps.graph import survey
from workbench.ui.kit.paths import drafts_folder


@pytest.fixture
def edit():
    opened = []

    def edit(*source):
        opened.append(wb.edit_map(*source))
        return opened[-1]

    yield edit
    for editor in opened:
        editor.close()


def do(editor, *steps):
    for step in steps:
        send(editor._sheet, *(step if isinstance(step, tuple) else (step, None)))
    return editor._sheet.said


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("symmetry", "players"),
    [("mirror", 2), ("half turn", 2), ("third turns", 3), ("two mirrors", 4)],
)
def test_one_start_drawn_with_symmetry_makes_a_whole_map(edit, symmetry, players):
    editor = edit("new.json")
    do(editor, ("players", players), ("symmetry", symmetry), ("node", [0, 0]), ("owner", 0))
    do(editor, ("node", [3, 2]), ("route", [[3, 2], [0, 2], [0, 0]]))
    assert survey(editor.map).faults == []
    assert editor.game.seats == players
    do(editor, ("tool", "select"), ("select", [[3, 2]]), ("amount", "44"), ("move", [1, 0]))
    assert [site.amount for site in editor.map.nodes.values()] == [10] + [44] * players
    assert len(survey(editor.map).faults) > players
    do(editor, "file undo", "file undo", "file redo")
    assert (editor.map.nodes[3, 2].amount, survey(editor.map).faults) == (44, [])


def test_an_edit_compiles_nothing_and_is_tried(edit):
    prepare(BASE, BASE.quick_bot)
    editor = edit("triad")
    do(editor, ("select", [[2, -4]]), ("amount", "70"))
    assert is_compiled(editor.game, BASE.quick_bot)
    until(lambda: editor._trial and editor._trial.done)
    assert "Unfair: Blue" in editor._sheet.fairness


def test_a_seed_is_searched_for(edit):
    editor = edit()
    do(editor, ("symmetric", False), "search")
    until(lambda: "fairest" in editor._sheet.top)
    assert editor.map == maps.generate(editor._settings.seed, symmetric=False)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([("file open", "bad.json")], "bad.json is not valid JSON"),
        ([("file open", "none.json")], "Cannot read none.json"),
        ([("route", [[0, 9], [1990, 9]])], "up to 2,000 tiles"),
        ([("select", [[5, 0]]), ("name", "a")], "both called"),
        ([("select", [[5, 0]]), ("amount", "")], "whole number from 1 to 999"),
        ([("owner", 3)], "Choose more players first"),
    ],
)
def test_bad_input_leaves_the_map_as_it_was(edit, steps, message):
    Path("bad.json").write_text("{")
    editor = edit()
    assert message in do(editor, *steps)
    assert editor.map == maps.load("duel")


def test_an_unplayable_draft_comes_back_but_is_not_saved(edit):
    editor = edit()
    assert "Red, player 2 of 2, has no node" in do(
        editor, ("erase", [[5, 0]]), ("file save as", "my-map")
    )
    assert not Path("my-map.json").exists()
    again = edit()
    assert again.map == editor.map != edit("ladder").map
    do(again, "file undo")
    assert edit().map == again.map == maps.load("duel")


def test_a_damaged_draft_is_set_aside(edit):
    do(edit(), ("erase", [[0, 0]]))
    next(drafts_folder().glob("*.json")).write_text("{")
    assert "could not be read" in edit()._sheet.top
    assert [path.read_text() for path in drafts_folder().glob("*.damaged")] == ["{"]


def test_each_map_has_its_own_file_draft_and_history(edit):
    maps.save(maps.load("duel"), "mine.json")
    maps.save(maps.load("ladder"), "fair.json")
    editor = edit("mine.json")
    do(editor, ("title", "Mine"), ("file open", "fair"), "file undo", "file save")
    assert maps.load("fair.json") == maps.load("ladder")
    do(editor, ("title", "Fair"), "file save", ("title", "Fairer"))
    again = edit("mine.json")
    assert again.map.name == "Mine"
    do(again, "file save", ("file open", "fair.json"))
    assert again.map.name == "Fairer"
    assert [maps.load(name).name for name in ("mine.json", "fair.json")] == ["Mine", "Fair"]


def test_a_tiled_file_is_saved_as_itself_but_tileds_own_work_only_when_told(edit):
    path = maps.save(maps.load("duel"), "duel.tmx")
    do(edit("duel.tmx"), ("title", "Ours"), "file save")
    assert maps.load(path).name == "Ours"
    path.write_text(path.read_text().replace("<map ", '<map tiledversion="1.11" '))
    editor = edit("duel.tmx")
    do(editor, ("title", "Theirs"), "file save")
    assert maps.load(path).name == "Ours"
    do(editor, "file save as replace")
    assert maps.load(path).name == "Theirs"


def test_an_export_asks_before_it_replaces_and_can_be_downloaded(edit):
    Path("my-map.svg").write_text("precious")
    editor = edit()
    do(editor, ("file export .svg", "my-map"))
    assert "Replace it" in editor._sheet.top
    assert Path("my-map.svg").read_text() == "precious"
    answer = send(editor._sheet, "file export .tmx download", "my-map")
    names = zipfile.ZipFile(io.BytesIO(answer["files"][0])).namelist()
    assert (answer["download"], names) == ("my-map.zip", ["my-map.tmx", "subversion-pointy.png"])


def test_a_draft_of_the_last_release_is_offered(edit):
    maps.save(maps.load("wheel"), ".map-drafts/0123.json")
    editor = edit()
    do(editor, ("file menu", "file open"))
    assert ".map-drafts/0123.json" in editor._sheet.top


def test_the_lab_edits_the_map():
    lab = wb.lab(BASE, bots="rusher", games=10)
    editor = lab._controls["map"].editor
    do(editor, ("start", "triad"))
    until(lambda: lab.results is not None and lab.results.game.seats == 3)
    editor.close()
    lab.close()
