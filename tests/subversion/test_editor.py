"""The editor, sent the messages that the browser sends."""

import time
from pathlib import Path

import pytest

import workbench as wb
from tests.subversion.table import BASE
from workbench.bots import arena
from workbench.games.subversion import maps
from workbench.games.subversion.maps.graph import survey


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
        editor._receive(*(step if isinstance(step, tuple) else (step, None)))
    return editor._sheet.bottom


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
    do(editor, "undo", "undo", "redo")
    assert (editor.map.nodes[3, 2].amount, survey(editor.map).faults) == (44, [])


def test_an_edit_compiles_nothing_and_is_tried(edit):
    arena.prepare(BASE, BASE.quick_bot)
    editor = edit("triad")
    do(editor, ("select", [[2, -4]]), ("amount", "70"))
    assert arena.is_compiled(editor.game, BASE.quick_bot)
    until(lambda: editor._trial and editor._trial.done)
    assert "Unfair: Blue" in editor._sheet.fairness


def test_a_seed_is_searched_for(edit):
    editor = edit()
    do(editor, ("symmetric", False), "search")
    until(lambda: "fairest" in editor._sheet.bottom)
    assert editor.map == maps.generate(editor._settings.seed, symmetric=False)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([("file", "bad.json"), "open"], "bad.json is not valid JSON"),
        ([("file", "none.json"), "open"], "Cannot read none.json"),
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
    assert "Red, player 2 of 2, has no node" in do(editor, ("erase", [[5, 0]]), "save")
    assert not Path("my-map.json").exists()
    again = edit()
    assert again.map == editor.map != edit("ladder").map
    do(again, "undo")
    assert edit().map == again.map == maps.load("duel")


def test_a_damaged_draft_is_set_aside(edit):
    do(edit(), ("erase", [[0, 0]]))
    next(Path(".map-drafts").iterdir()).write_text("{")
    assert "could not be read" in edit()._sheet.bottom
    assert [path.suffix for path in Path(".map-drafts").iterdir()] == [".damaged"]


def test_only_the_open_file_is_ever_replaced(edit):
    Path("my-map.json").write_text("precious")
    editor = edit()
    do(editor, "save", ("title", "Second"), "save", ("export", ".svg"), ("export", ".tmx"))
    assert Path("my-map.json").read_text() == "precious"
    assert maps.load("my-map-2.json").name == maps.load("my-map-2.tmx").name == "Second"
    assert Path("my-map-2.svg").exists()


def test_the_lab_edits_the_map():
    lab = wb.lab(BASE, bots="rusher", games=10)
    editor = lab._controls["map"].editor._editor
    do(editor, ("start", "triad"))
    until(lambda: lab.results is not None and lab.results.game.seats == 3)
    editor.close()
    lab.close()
