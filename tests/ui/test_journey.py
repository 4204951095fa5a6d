"""The start notebook from top to bottom, in JupyterLab in Chromium, with the network blocked."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import chart_columns, click_game, drag

START = "notebooks/start.ipynb"
AGAINST_SEARCH = """import workbench as wb

decoys = wb.game("decoys")
wb.play(decoys, ["human", "search"])"""
BROKEN_RULE = """def can_attack(s, rules, spy, target):
    return s.sides[5].number > 0

wb.lab(decoys.variant("broken", can_attack=can_attack), "veteran")"""


def test_the_start_notebook(notebook):
    notebook.open(START)
    play_against_the_bot(notebook.run("wb.play(", AGAINST_SEARCH))
    lab = notebook.run("lab = wb.lab(", 'lab = wb.lab(decoys, "search")\nlab')
    drag_a_slider(lab)
    paint_a_wall(lab)
    comparison = notebook.run("def can_attack", with_quick_bots(notebook, "def can_attack"))
    expect(comparison).to_contain_text("ranged against decoys")
    expect(comparison.locator("tr.wb-clear").first).to_be_visible()
    step_through_the_longest_game(comparison)
    expect(notebook.run("results.replay(")).to_contain_text("Orange's secrets")

    broken = notebook.run("def can_attack", BROKEN_RULE)
    expect(broken.locator(".wb-progress .wb-error")).to_contain_text("s.sides[5].number")
    expect(broken.locator(".wb-progress .wb-error")).to_contain_text("seed 0", ignore_case=True)
    expect(notebook.run("results.replay(", "6 * 7")).to_contain_text("42")


def test_a_shared_screen_with_real_dice_outlives_a_reload(notebook, page):
    notebook.create(
        "import workbench as wb\n"
        'wb.play(wb.game("decoys").preset("chance"), "human", real_dice=True)',
        'wb.simulate(wb.game("decoys"), "rusher", 30, progress=False)',
    )
    board = notebook.run("wb.play")
    for name, spy in (("Blue", "A"), ("Orange", "W")):
        expect(board).to_contain_text(re.compile(f"Pass the screen to . {name}"))
        assert "is the Spy" not in board.inner_html()
        board.get_by_role("button", name=f"I am {name}").click()
        board.locator(f'[data-move="{spy} is the Spy"]').click()
        board.get_by_role("button", name="Number 2").click()
    expect(board.get_by_label("Roll", exact=True)).to_be_focused()
    page.keyboard.type("3\n")
    board.get_by_role("button", name="I am Blue").click()
    expect(board).to_contain_text("4 points left")

    results = notebook.run("wb.simulate")
    expect(results.locator("[data-ready]")).to_be_visible()
    wins = chart_columns(results, "wins")["value"]
    assert sum(wins) == pytest.approx(1)
    notebook.reload()
    expect(page.locator("[data-ready]")).to_be_visible()
    assert chart_columns(page, "wins")["value"] == wins
    page.get_by_role("button", name="End turn", exact=True).click()
    expect(page.get_by_label("Roll", exact=True)).to_be_visible()


def with_quick_bots(notebook, containing):
    """A cell of the start notebook, with quicker bots. nbval runs it as it is written."""
    cells = nbformat.read(notebook.server.folder / START, as_version=4).cells
    source = next(cell.source for cell in cells if containing in cell.source)
    return source.replace("games=2000", 'bots="veteran", games=400')


def play_against_the_bot(board):
    def move(name):
        return board.locator(f'[data-move="{name}"]').first

    move("B is the Spy").click()
    move("number 1").click()
    expect(move("B to b2")).to_be_hidden()
    board.locator('[data-select="piece 1"]').click()
    for square in ("b2", "b3", "b4"):
        move(f"B to {square}").click()
    move("end turn").click()
    expect(board).to_contain_text("Turn 2 of 60: 3 points left. Pick a piece")
    expect(board).to_contain_text("Blue's Spy captures b4")
    assert not re.search("[UVW] is the Spy|Orange's secrets", board.inner_html())
    board.get_by_role("button", name="Suspicion").click()
    expect(board).to_contain_text("Suspicion of Orange")

    keyboard = board.page.keyboard
    board.locator('[data-select="piece 1"]').click()
    keyboard.press("ArrowUp")
    keyboard.press("Enter")
    expect(board.locator(".wb-now")).to_contain_text("B to b5")
    keyboard.press("u")
    expect(board).to_contain_text("Turn 2 of 60: 3 points left")
    keyboard.press("h")
    expect(board).to_contain_text("bot would play")


def drag_a_slider(lab):
    done = lab.locator('[data-phase="done"]')
    lab.get_by_label("Games").select_option("50")
    expect(done).to_contain_text("50 games by search")
    expect(lab.locator("[data-ready]")).to_be_visible()
    rule = lab.locator(".wb-rule--move_points")
    rule.scroll_into_view_if_needed()
    track = rule.locator(".noUi-base").bounding_box()
    six = track["x"] + track["width"] * (6 - 1) / (10 - 1)
    drag(lab.page, rule.locator(".noUi-handle"), (six, track["y"]))
    expect(rule.locator(".widget-readout")).to_have_text("6")
    expect(rule).to_contain_text("was 3")
    lab.get_by_role("tab", name="Python and files").click()
    expect(lab.locator("pre:visible")).to_contain_text("move_points=6")
    expect(done).to_contain_text("unchanged rules")
    expect(lab.locator(".wb-maps svg")).to_have_count(2)
    games = chart_columns(lab, "games")
    fast, unchanged = (
        sum(
            length
            for length, side in zip(games["length"], games["series"], strict=True)
            if side == n
        )
        for n in (0, 1)
    )
    assert 0 < fast < unchanged


def paint_a_wall(lab):
    def cell(name):
        return lab.locator(f'[data-paint="{name}"]')

    lab.get_by_label("Bots").select_option("rusher")
    lab.get_by_role("tab", name="Layout").click()
    drag(lab.page, cell("0,1"), cell("8,1"))
    expect(lab.locator(".wb-progress")).to_contain_text("no way to the Exit")
    assert chart_columns(lab, "wins")["value"] == []
    lab.get_by_role("button", name="Open", exact=True).click()
    cell("4,1").click()
    expect(lab.get_by_label("Grid")).to_have_value(re.compile(r"# # # # \. # # # #"))
    expect(lab.locator('[data-phase="done"]')).to_contain_text("50 games by rusher")
    grid = lab.get_by_label("Grid")
    grid.fill(grid.input_value().replace("#", "."))
    grid.press("End")
    grid.press("Enter")
    assert grid.input_value().endswith("\n\n")
    lab.get_by_role("button", name="Apply").click()
    expect(lab.locator(".wb-rule--layout")).not_to_contain_text("changed")


def step_through_the_longest_game(comparison):
    expect(comparison.locator("[data-ready]")).to_be_visible()
    lengths = chart_columns(comparison, "games")["length"]
    click_game(comparison, lengths.index(max(lengths)))
    board = comparison.locator(".wb-board")
    expect(board.locator(".wb-status")).to_contain_text(f"after {max(lengths)} turns")
    board.get_by_title("To the start").click()
    expect(board).to_contain_text("Looking back: 0 of")
    board.page.keyboard.press("]")
    expect(board.locator(".wb-now")).to_contain_text("is the Spy")
    board.get_by_role("slider").fill("12")
    expect(board).to_contain_text("Looking back: 12 of")


def test_a_long_wait_in_a_cell_is_named_until_it_ends(notebook):
    notebook.create(
        "import pathlib, time, workbench as wb\n"
        "def has_line(s, seat):\n"
        "    while not pathlib.Path('seen').exists():\n"
        "        time.sleep(0.1)\n"
        "    return True\n"
        "wb.Match(wb.game('tic-tac-toe').variant(has_line=has_line)).play('b2')"
    )
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    sign = notebook.page.locator(".jp-OutputArea").get_by_role("status")
    expect(sign).to_contain_text("Running the rules…")
    (notebook.server.folder / "seen").touch()
    expect(sign).to_have_count(0)
