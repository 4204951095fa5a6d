"""The lab on a laptop's screen: what a person sees, and what is on disk afterwards."""

import re

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import click_game, downloaded, drag, is_beside, open_file, save_as

LAB = 'import workbench as wb\nwb.lab(wb.game("decoys"), bots="rusher")'


@pytest.fixture
def lab(notebook, page):
    page.set_viewport_size({"width": 1366, "height": 700})
    for draft in notebook.server.folder.glob(".workbench-drafts/*"):
        draft.unlink()
    notebook.create(LAB)
    output = notebook.run("wb.lab")
    expect(output.locator('.wb-progress[data-phase="done"]')).to_be_visible()
    return output


def set_rule(lab, name, value):
    readout = lab.locator(f".wb-rule--{name} .widget-readout")
    readout.fill(str(value))
    readout.press("Enter")
    expect(lab.locator(f".wb-rule--{name}")).to_contain_text("was")


def test_the_verdict_is_in_view_and_nothing_moves_under_the_mouse(lab, page):
    verdict = lab.locator(".wb-progress .wb-answer")
    set_rule(lab, "move_points", 6)
    expect(verdict).to_contain_text(re.compile(r"^With move_points at 6: .* falls from [\d.]+ to"))
    expect(verdict).to_be_in_viewport(ratio=1)
    lab.locator(".wb-rule--points_spread").evaluate(
        "rule => rule.scrollIntoView({block: 'center'})"
    )
    expect(verdict).to_be_in_viewport(ratio=1)

    expect(lab.locator("[data-ready]")).to_be_visible()
    click_game(lab, 0)
    expect(lab.locator(".wb-replays .wb-drawing")).to_be_in_viewport(ratio=0.6)

    lab.get_by_role("tab", name="Layout").click()
    first, last = (lab.locator(f'[data-paint="{name}"]') for name in ("0,1", "8,1"))
    first.hover()
    first.evaluate(
        """cell => {
            window.tops = new Set();
            setInterval(() => tops.add(cell.getBoundingClientRect().top), 10);
        }"""
    )
    drag(page, first, last)
    expect(verdict).to_contain_text("no way to the Exit")
    page.keyboard.press("Control+z")
    expect(verdict).to_contain_text("With move_points at 6")
    assert page.evaluate("tops.size") == 1
    expect(lab.locator(".wb-echo", has_text="With move_points at 6")).to_be_in_viewport(ratio=0.9)


def test_rules_are_saved_to_one_file_and_unsaved_ones_outlive_a_restart(lab, notebook, page):
    def saved():
        return wb.game(notebook.server.folder / "mine.toml").changes

    set_rule(lab, "move_points", 4)
    save_as(lab, "mine")
    expect(lab).to_contain_text("Saved mine.toml")
    set_rule(lab, "pieces", 2)
    lab.get_by_role("button", name="Save rules").click()
    expect(lab).to_contain_text("Saved mine.toml")
    assert saved() == {"move_points": 4, "pieces": 2}
    set_rule(lab, "max_turns", 30)
    expect(lab.get_by_text("unsaved", exact=True)).to_be_visible()

    notebook.restart()
    expect(lab.get_by_role("alert")).to_contain_text("Run the cell again")
    expect(lab.get_by_role("alert").locator("div")).to_be_in_viewport()
    lab = notebook.run("wb.lab")
    expect(lab).to_contain_text("Your unsaved work is back")
    expect(lab.locator(".wb-rule--max_turns .widget-readout")).to_have_text("30")
    name, content = downloaded(lab.get_by_role("button", name="Download").first)
    assert (name, b"max_turns = 30" in content) == ("mine.toml", True)
    assert saved() == {"move_points": 4, "pieces": 2}

    wb.game("decoys").preset("fast").save(notebook.server.folder / "fast.toml")
    open_file(lab, "fast.toml")
    expect(lab.locator(".wb-rule--move_points .widget-readout")).to_have_text("6")
    save_as(lab, "mine")
    assert is_beside(lab.locator(".wb-question"), lab.get_by_label("Save: file name"))
    assert saved() == {"move_points": 4, "pieces": 2}


def test_after_each_reload_the_tabs_work_and_a_scenario_is_what_the_form_shows(lab, notebook, page):
    set_rule(lab, "move_points", 5)
    lab.get_by_role("tab", name="Python and files").click()
    lab.get_by_label("What does it ask?").fill("Is five too many?")
    lab.get_by_role("tab", name="Studies").click()
    for _ in range(4):
        notebook.reload()
        page.get_by_role("tab", name="Layout").click()
        expect(page.get_by_label("Grid")).to_be_visible()
        page.get_by_role("tab", name="Python and files").click()
        expect(page.get_by_label("What does it ask?")).to_have_value("Is five too many?")
    expect(page.locator(".wb-stopped")).to_have_count(0)

    page.get_by_role("tab", name="Studies").click()
    page.get_by_role("button", name="Precise figures").click()
    page.get_by_role("button", name="Run", exact=True).dblclick(delay=150)
    expect(page.locator(".wb-lab-studies [data-phase=done]")).to_contain_text("Done.")

    page.get_by_role("tab", name="Python and files").click()
    page.get_by_role("button", name="Save as scenario").dblclick(delay=150)
    expect(page.get_by_text("workbench scenario run decoys-scenario.ipynb")).to_be_visible()
    expect(page.locator(".wb-remark")).to_have_count(0)
    assert len(list(notebook.server.folder.glob("decoys-scenario*.ipynb"))) == 1
    page.get_by_role("link", name="decoys-scenario.ipynb").click()
    expect(page.get_by_role("heading", name="Is five too many?")).to_be_visible()


def test_a_replaceable_rule_is_listed_and_copied(lab, page):
    page.context.grant_permissions(["clipboard-read"])
    lab.get_by_role("tab", name="Rules in code").click()
    rule = lab.locator(".wb-function", has_text="def can_attack(")
    rule.locator("summary").click()
    rule.get_by_role("button", name="Copy").click()
    expect(lab.get_by_text("Copied.")).to_be_visible()
    game, names = wb.game("decoys"), {}
    exec(page.evaluate("navigator.clipboard.readText()"), names)
    assert names["can_attack"].__doc__ == game.functions["can_attack"].__doc__
